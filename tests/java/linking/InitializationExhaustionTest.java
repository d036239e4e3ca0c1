// flags: -Xmx16m
package linking;

import static support.Check.contains;
import static support.Check.throwsExactly;

import support.Check;
import support.Threads;

/** An initialiser that runs out of stack or heap leaves its class failed, never claimed, and the reason on record. */
public class InitializationExhaustionTest {
    public static void main(String[] args) {
        Check.run(InitializationExhaustionTest.class, args);
    }

    static int descend() {
        return descend() + 1;
    }

    static class Bottomless {
        static int depth = descend();
    }

    static class Greedy {
        static int size = fill();

        static int fill() {
            for (Object[] chain = null;;) {
                chain = new Object[] {chain, new long[1000]};
            }
        }
    }

    static void failsInAnotherThread(String reason, Check.Action use) throws Exception {
        Threads.inParallel(1, thread -> contains(reason, String.valueOf(throwsExactly(NoClassDefFoundError.class, use).getCause())));
    }

    static void testStackOverflow() throws Exception {
        throwsExactly(StackOverflowError.class, () -> Bottomless.depth++);
        failsInAnotherThread("Exception java.lang.StackOverflowError [in thread \"main\"]", () -> Bottomless.depth++);
    }

    static void testFullHeap() throws Exception {
        throwsExactly(OutOfMemoryError.class, () -> Greedy.size++);
        failsInAnotherThread("Exception java.lang.OutOfMemoryError: Java heap space", () -> Greedy.size++);
    }
}
