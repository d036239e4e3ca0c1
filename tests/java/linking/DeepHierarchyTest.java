// full
// tenure-only
// not-in: stress keep-dead-locals
package linking;

import static support.Check.throwsExactly;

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
}
