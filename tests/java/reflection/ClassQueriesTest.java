package reflection;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import support.Check;
import support.ClassBuilder;

/** What Class and its members say about themselves. */
public class ClassQueriesTest {
    protected abstract static class Box<T extends Comparable<T>> implements Comparable<Box<T>>, Cloneable {
        private static final int[] ZEBRA = {};
        protected transient Map<String, ? super T> apple;
        volatile long mango;

        Box() {}
        private Box(int size, String... labels) throws IOException {}
        public abstract <E extends Exception> List<T> open(T[] key) throws E, IOException;
        @Override public synchronized int compareTo(Box<T> other) { return 0; }
    }

    private sealed interface Shape permits Point, Unit {}
    record Point(int x, List<String> tags, double weight) implements Shape {}
    enum Unit implements Shape { METRE }

    final Object fromInitialiser = new Object() {};

    public static void main(String[] args) {
        Check.run(ClassQueriesTest.class, args);
    }

    static void testPrimitivesAndArrays() {
        equal("[int, void, class [[J, class [Ljava.lang.String;]",
                List.of(int.class, void.class, long[][].class, String[].class).toString());
        equal("public abstract final", Modifier.toString(int.class.getModifiers()));
        equal("private abstract final", Modifier.toString(Shape[].class.getModifiers()));
        same(null, int.class.getSuperclass());
        same(null, Runnable.class.getSuperclass());
        same(Object.class, String[].class.getSuperclass());
        same(long[].class, long[][].class.getComponentType());
        equal(new Class<?>[] {Cloneable.class, java.io.Serializable.class}, int[].class.getInterfaces());
        equal(0, int[].class.getDeclaredMethods().length + int[].class.getFields().length
                + int.class.getConstructors().length
                + int.class.getInterfaces().length + int[].class.getDeclaredClasses().length);
        that(int.class.isAssignableFrom(int.class) && !long.class.isAssignableFrom(int.class)
                && !Object.class.isAssignableFrom(int.class)
                && Object.class.isAssignableFrom(Runnable.class) && !int.class.isInstance(1),
                "primitives are assignable only to themselves");
    }

    static void testMemberClasses() {
        equal("protected abstract static", Modifier.toString(Box.class.getModifiers()));
        equal("reflection.ClassQueriesTest.Box", Box.class.getCanonicalName());
        same(ClassQueriesTest.class, Box.class.getDeclaringClass());
        same(null, ClassQueriesTest.class.getDeclaringClass());
        equal(Set.of(Box.class, Shape.class, Point.class, Unit.class),
                Set.of(ClassQueriesTest.class.getDeclaredClasses()));
    }

    static void testLocalAndAnonymousClasses() {
        class Local {}
        equal("Local", Local.class.getSimpleName());
        equal("testLocalAndAnonymousClasses", Local.class.getEnclosingMethod().getName());
        same(null, Local.class.getDeclaringClass());
        Class<?> anonymous = new ClassQueriesTest().fromInitialiser.getClass();
        that(anonymous.isAnonymousClass() && Local.class.isLocalClass(), "each is of its kind");
        equal("", anonymous.getSimpleName());
        same(null, anonymous.getEnclosingMethod());
        same(ClassQueriesTest.class, anonymous.getEnclosingClass());
    }

    static void testFieldsComeInDeclarationOrder() {
        equal(List.of("private static final int[] Box.ZEBRA",
                "protected transient java.util.Map<java.lang.String, ? super T> Box.apple",
                "volatile long Box.mango"),
                Arrays.stream(Box.class.getDeclaredFields()).map(field -> shorten(field.toGenericString())).toList());
    }

    static String shorten(String text) {
        return text.replace("reflection.ClassQueriesTest$", "");
    }

    static void testMethodsAndConstructors() throws Exception {
        equal(3, Box.class.getDeclaredMethods().length);
        equal(2, Box.class.getDeclaredConstructors().length);
        equal(0, Box.class.getConstructors().length);
        equal("public abstract <E extends java.lang.Exception> java.util.List<T> Box.open(T[]) "
                + "throws E,java.io.IOException",
                shorten(Box.class.getMethod("open", Comparable[].class).toGenericString()));
        equal("private Box(int,java.lang.String...) throws java.io.IOException",
                shorten(Box.class.getDeclaredConstructor(int.class, String[].class).toGenericString()));
        Method bridge = Box.class.getMethod("compareTo", Object.class);
        that(bridge.isBridge() && bridge.isSynthetic(), "the bridge is marked");
        equal("java.lang.Comparable<Box<T>>", shorten(Box.class.getGenericInterfaces()[0].toString()));
        throwsExactly(NoSuchMethodException.class, () -> Box.class.getDeclaredMethod("<clinit>"));
    }

    static void testRecordsEnumsAndSealedTypes() throws Exception {
        that(Point.class.isRecord() && !Box.class.isRecord() && Unit.class.isEnum(), "each is of its kind");
        equal("[int x, java.util.List tags, double weight]", Arrays.toString(Point.class.getRecordComponents()));
        equal("java.util.List<java.lang.String>", Point.class.getRecordComponents()[1].getGenericType().toString());
        equal("tags", Point.class.getDeclaredConstructors()[0].getParameters()[1].getName());
        Point point = new Point(3, List.of("a"), Double.NaN);
        equal(3, Point.class.getRecordComponents()[0].getAccessor().invoke(point));
        equal("Point[x=3, tags=[a], weight=NaN]", point.toString());
        equal(Set.of(point), Set.of(new Point(3, List.of("a"), Double.NaN)));
        equal(new Class<?>[] {Point.class, Unit.class}, Shape.class.getPermittedSubclasses());
        same(null, Box.class.getPermittedSubclasses());
        equal(TimeUnit.values(), TimeUnit.class.getEnumConstants());
    }

    static void testOnlyListingMembersLinksAClass() throws Exception {
        Class<?> unsound = new ClassBuilder("final class R extends java/lang/Record").field("private final x I")
                .with(writer -> writer.visitRecordComponent("x", "I", null).visitEnd())
                .method("public x()I", "aconst_null; areturn").load();
        equal("x", unsound.getRecordComponents()[0].getAccessor().getName());
        equal(0, unsound.getDeclaredClasses().length + unsound.getAnnotations().length);
        throwsExactly(VerifyError.class, unsound::getDeclaredMethods);
        throwsExactly(VerifyError.class, unsound::getDeclaredFields);
    }

    static void testMembersWithMissingTypes() {
        throwsExactly(NoClassDefFoundError.class, "Gone",
                () -> new ClassBuilder("class C").method("native m(LGone;)V").load().getDeclaredMethods());
        throwsExactly(NoClassDefFoundError.class,
                () -> new ClassBuilder("class C").field("f LGone;").load().getDeclaredFields());
    }
}
