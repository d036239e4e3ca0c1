// stress-interval: 1000
package reflection;

import static java.lang.annotation.RetentionPolicy.RUNTIME;
import static support.Check.equal;
import static support.Check.same;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import support.Check;

/** Annotations in every place that a class file keeps them, with every kind of element. */
public class AnnotationTest {
    @Retention(RUNTIME) @Inherited @interface Tag { int value() default -1; }
    @Retention(RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { int value(); }
    @interface Invisible {}

    @Retention(RUNTIME)
    @interface Everything {
        boolean z(); byte b(); char c(); short s(); long j(); float f(); double d();
        String text(); Class<?> type(); ElementType kind(); Tag[] tags();
    }

    @Tag(1) @Invisible
    static class Subject extends @Use(2) Object {
        @Tag(3) @Use(4) String field;
        @Tag(5) Subject(@Tag(6) int parameter) {}
        @Tag @Use(7) String method(int plain, @Tag(8) int tagged) { return ""; }
    }

    static class Heir extends Subject {
        Heir() { super(0); }
    }

    @Everything(z = true, b = -1, c = '\u4e16', s = -2, j = 1L << 40, f = .5f, d = -0.0, text = "\0\ud83d\ude00",
            type = int[].class,
            kind = ElementType.FIELD, tags = {@Tag(1), @Tag})
    record Annotated(@Tag(9) @Use(10) String component) {}

    public static void main(String[] args) {
        Check.run(AnnotationTest.class, args);
    }

    static int tag(AnnotatedElement element) {
        return element.getAnnotation(Tag.class).value();
    }

    static int use(AnnotatedElement element) {
        return element.getAnnotation(Use.class).value();
    }

    static void testEveryPlace() throws Exception {
        var field = Subject.class.getDeclaredField("field");
        var constructor = Subject.class.getDeclaredConstructor(int.class);
        var component = Annotated.class.getRecordComponents()[0];
        Method method = Subject.class.getDeclaredMethod("method", int.class, int.class);
        equal(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
                List.of(tag(Subject.class), use(Subject.class.getAnnotatedSuperclass()), tag(field),
                use(field.getAnnotatedType()), tag(constructor), tag(constructor.getParameters()[0]),
                use(method.getAnnotatedReturnType()),
                tag(method.getParameters()[1]), tag(component), use(component.getAnnotatedType())));
        equal(-1, tag(method));
        equal(0, method.getParameterAnnotations()[0].length);
    }

    static void testRetentionAndInheritance() {
        equal(1, Subject.class.getAnnotations().length);
        equal(1, tag(Heir.class));
        same(null, Heir.class.getDeclaredAnnotation(Tag.class));
        equal(0, int.class.getAnnotations().length + Subject[].class.getAnnotations().length);
    }

    static void testEveryKindOfElement() {
        Everything all = Annotated.class.getAnnotation(Everything.class);
        equal(List.of(true, (byte) -1, '\u4e16', (short) -2, 1L << 40, .5f, -0.0, "\0\ud83d\ude00", int[].class,
                ElementType.FIELD, -1),
                List.of(all.z(), all.b(), all.c(), all.s(), all.j(), all.f(), all.d(), all.text(), all.type(),
                all.kind(), all.tags()[1].value()));
        equal(Subject.class.getAnnotation(Tag.class), all.tags()[0]);
    }
}
