// flags: -XX:MaxMetaspaceSize=24m
package linking;

import static linking.Shapes.type;
import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** Class definition at its limits: little metadata space, deep hierarchies and many dimensions. */
public class LoaderLimitsTest {
    /** Together, classes of 60 KB this many are well over MaxMetaspaceSize. */
    static final int TOO_MANY = 800;

    public static void main(String[] args) {
        Check.run(LoaderLimitsTest.class, args);
    }

    static byte[] bulky(String header) {
        return type(header).method("static bulk()V", code -> {
            for (int i = 0; i < 60_000; i++) {
                code.visitInsn(0);
            }
            code.visitInsn(0xB1);
        }).bytes();
    }

    static void testFailedDefinitionsDoNotLeak() {
        Loader loader = new Loader();
        byte[] orphan = bulky("class p/C extends p/Gone");
        for (int i = 0; i < TOO_MANY; i++) {
            throwsExactly(NoClassDefFoundError.class, "p/Gone", () -> loader.define(null, orphan));
        }
        loader.define(null, type("class p/Gone").bytes());
        equal("p.Gone", loader.define(null, orphan).getSuperclass().getName());
    }

    static void testFullMetaspaceIsAnErrorThatDeadLoadersCure() {
        byte[] classFile = bulky("class C");
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (kept.size() < TOO_MANY) {
                kept.add(new Loader().define(null, classFile));
            }
            Check.fail("the limit was ignored");
        } catch (OutOfMemoryError e) {
            kept.clear();
            equal("Metaspace", e.getMessage());
        }
        for (int i = 0; i < TOO_MANY; i++) {
            equal("C", new Loader().define(null, classFile).getName());
        }
    }

    static void testSubtypesOfADeepHierarchyAndItsArrays() {
        Loader loader = new Loader();
        Class<?>[] chain = new Class<?>[20];
        for (int i = 0; i < chain.length; i++) {
            String parent = i == 0 ? "java/lang/Object" : "C" + (i - 1);
            chain[i] = loader.define(null, new ClassBuilder("class C" + i + " extends " + parent
                    + (i == 10 ? " implements java/util/List" : "")).bytes());
        }
        Class<?> iterable = Iterable.class;
        for (int dimensions = 0; dimensions < 10; dimensions++) {
            for (int lower = 0; lower < chain.length; lower++) {
                equal(lower >= 10, iterable.isAssignableFrom(chain[lower]));
                for (int upper = 0; upper < chain.length; upper++) {
                    equal(upper <= lower, chain[upper].isAssignableFrom(chain[lower]));
                }
            }
            java.util.Arrays.setAll(chain, i -> chain[i].arrayType());
            iterable = iterable.arrayType();
        }
    }

    static void testArrayOfTheMostDimensions() throws Exception {
        Class<?> deepest = Class.forName("[".repeat(255) + "I");
        for (String element : List.of("java.lang.Object", "java.lang.Cloneable", "java.io.Serializable")) {
            that(Class.forName("[".repeat(254) + "L" + element + ";").isAssignableFrom(deepest), "an int[] is a " + element);
            that(!Class.forName("[".repeat(255) + "L" + element + ";").isAssignableFrom(deepest), "an int is no " + element);
        }
        throwsExactly(IllegalArgumentException.class, () -> Array.newInstance(deepest, 0));
    }
}
