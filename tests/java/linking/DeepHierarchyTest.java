// full
// tenure-only
// not-in: stress keep-dead-locals
package linking;

import static support.Check.throwsExactly;

import java.lang.invoke.MethodHandles;
import support.Check;
import support.ClassBuilder;
import support.Loader;
import support.Threads;

/** Superclasses are initialised by recursion in the VM, which must not run off the C stack. */
public class DeepHierarchyTest {
    static final int DEPTH = 12_000;

    public static void main(String[] args) {
        Check.run(DeepHierarchyTest.class, args);
    }

    static void testInitialisationOverflowsCleanly() throws Exception {
        Loader loader = new Loader(new ClassBuilder("class C0"));
        for (int i = 1; i <= DEPTH; i++) {
            loader.define(null, new ClassBuilder("class C" + i + " extends C" + (i - 1)).bytes());
        }
        Threads.start(100_000, () -> throwsExactly(StackOverflowError.class, () -> Class.forName("C" + DEPTH, true, loader))).join();
    }

    /** Each interface extends the two before it, so there are far too many paths to try them all. */
    static void testFieldLookUpVisitsAnInterfaceOnce() throws Throwable {
        Loader loader = new Loader(new ClassBuilder("abstract interface I0"), new ClassBuilder("abstract interface I1"));
        for (int i = 2; i <= 200; i++) {
            loader.define(null, new ClassBuilder("abstract interface I" + i + " implements I" + (i - 1) + " I" + (i - 2)).bytes());
        }
        Class<?> last = loader.loadClass("I200");
        throwsExactly(NoSuchFieldException.class, () -> MethodHandles.privateLookupIn(last, MethodHandles.lookup())
                .findStaticGetter(last, "absent", int.class));
    }
}
