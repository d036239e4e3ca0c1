package linking;

import static linking.Shapes.create;
import static linking.Shapes.running;
import static linking.Shapes.type;
import static support.Check.equal;
import static support.Check.matches;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.reflect.Field;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** Classes defined through a Lookup, hidden or not. */
public class HiddenClassTest {
    static int initialisations;

    public static void main(String[] args) {
        Check.run(HiddenClassTest.class, args);
    }

    private static String secret() {
        return "secret";
    }

    static Class<?> hide(ClassBuilder builder, ClassOption... options) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(builder.bytes(), false, options).lookupClass();
    }

    static void testNameCannotBeLookedUp() throws Exception {
        Class<?> hidden = hide(type("class linking/Ghost"));
        that(hidden.isHidden() && !hidden.arrayType().isHidden(), "only the class itself is hidden");
        matches("linking\\.Ghost/0x[0-9a-f]+", hidden.getName());
        matches("Llinking/Ghost\\.0x[0-9a-f]+;", hidden.descriptorString());
        matches("\\[Llinking\\.Ghost/0x[0-9a-f]+;", hidden.arrayType().getName());
        same(null, hidden.getCanonicalName());
        same(HiddenClassTest.class.getClassLoader(), hidden.getClassLoader());
        throwsExactly(ClassNotFoundException.class, () -> Class.forName(hidden.getName()));
        throwsExactly(ClassNotFoundException.class, () -> Class.forName("linking.Ghost"));
        that(!hidden.getName().equals(hide(type("class linking/Ghost")).getName()), "each definition has its own name");
    }

    static void testOwnNameMeansItself() throws Throwable {
        Class<?> hidden = hide(running(type("class linking/Ghost"),
                create("linking/Ghost") + "checkcast linking/Ghost"));
        same(hidden, Loader.call(hidden, "run").getClass());
    }

    static void testNestmateOptionGrantsPrivateAccess() throws Throwable {
        ClassBuilder spy = running(type("class linking/Ghost"),
                "invokestatic linking/HiddenClassTest.secret()Ljava/lang/String;");
        Class<?> mate = hide(spy, ClassOption.NESTMATE);
        equal("secret", Loader.call(mate, "run"));
        same(HiddenClassTest.class, mate.getNestHost());
        equal(new Class<?>[] {HiddenClassTest.class}, mate.getNestMembers());
        throwsExactly(IllegalAccessError.class, () -> Loader.call(hide(spy), "run"));
    }

    static void testInitialisationIsOptional() throws Exception {
        byte[] counting = type("class linking/Ghost").method("static <clinit>()V", """
                getstatic linking/HiddenClassTest.initialisations I; iconst_1; iadd
                putstatic linking/HiddenClassTest.initialisations I; return""").bytes();
        MethodHandles.lookup().defineHiddenClass(counting, false);
        equal(0, initialisations);
        MethodHandles.lookup().defineHiddenClass(counting, true);
        equal(1, initialisations);
    }

    static void testClassData() throws Exception {
        Lookup lookup = MethodHandles.lookup()
                .defineHiddenClassWithClassData(type("class linking/Ghost").bytes(), new int[] {7}, true);
        System.gc();
        equal(new int[] {7}, MethodHandles.classData(lookup, "_", int[].class));
    }

    static void testFinalFieldsCannotBeSetByReflection() throws Exception {
        Class<?> hidden = hide(type("public class linking/Ghost").field("final f I"));
        Field field = hidden.getDeclaredField("f");
        field.setAccessible(true);
        throwsExactly(IllegalAccessException.class, () -> field.set(hidden.getConstructor().newInstance(), 1));
    }

    static void testFramesAreLeftOutOfTraces() throws Throwable {
        Class<?> hidden = hide(type("public class linking/Ghost implements java/lang/Runnable")
                .method("public run()V", create("java/lang/IllegalStateException") + "athrow"));
        try {
            ((Runnable) hidden.getConstructor().newInstance()).run();
            Check.fail("nothing was thrown");
        } catch (IllegalStateException e) {
            equal("testFramesAreLeftOutOfTraces", e.getStackTrace()[0].getMethodName());
        }
    }

    static void testLookupDefinesAnOrdinaryClass() throws Exception {
        Class<?> defined = MethodHandles.lookup().defineClass(type("class linking/Injected").bytes());
        same(defined, Class.forName("linking.Injected"));
        same(HiddenClassTest.class.getProtectionDomain(), defined.getProtectionDomain());
    }
}
