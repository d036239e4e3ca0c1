// flags: -Xmx24m
// stress-interval: 50000
package gc;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import support.Check;
import support.Threads;

/** OutOfMemoryError can be caught, and the heap is whole afterwards. */
public class OutOfMemoryTest {
    record Link(Link next, Object payload) {}

    public static void main(String[] args) {
        Check.run(OutOfMemoryTest.class, args);
    }

    /** Fills the heap, lets go of it all, and returns how many payloads fitted. */
    static int fill(Supplier<Object> payload) {
        Link chain = null;
        int count = 0;
        try {
            for (;; count++) {
                chain = new Link(chain, payload.get());
            }
        } catch (OutOfMemoryError expected) {
            int intact = 0;
            for (; chain != null; chain = chain.next) {
                intact++;
            }
            return intact == count ? count : -1;
        }
    }

    static void testHeapFillsAndRecoversWithEverySize() {
        for (int size : new int[] {100, 20_000, 3_000_000, 100}) {
            int count = fill(() -> new byte[size]);
            that((long) count * size > 9 << 20, "much of the heap held data, and all of that stayed intact");
        }
    }

    static void testOtherWaysOfAllocating() {
        long[] original = new long[1000];
        String text = "x".repeat(4000);
        that(fill(original::clone) > 1000, "clone");
        that(fill(() -> new int[20][100]) > 1000, "multianewarray");
        that(fill(() -> text.concat(text)) > 1000, "concat");
        that(fill(() -> java.lang.reflect.Array.newInstance(String.class, 2000)) > 1000, "reflection");
    }

    static void testSeveralThreadsRunOutAtOnce() throws Exception {
        Supplier<Object> payload = () -> new byte[2000];
        int[] counts = {-1, -1, -1};
        java.util.concurrent.atomic.AtomicInteger ready = new java.util.concurrent.atomic.AtomicInteger();
        Threads.inParallel(3, thread -> {
            // Nothing but the payloads may be allocated once the first thread starts to fill the heap.
            for (ready.incrementAndGet(); ready.get() < 3; ) {
                Thread.yield();
            }
            counts[thread] = fill(payload);
        });
        that(java.util.Arrays.stream(counts).allMatch(count -> count >= 0),
                "each thread recovered with its data intact");
    }

    static void testImpossibleRequests() {
        throwsExactly(OutOfMemoryError.class, "Java heap space", () -> Garbage.sink = new byte[100 << 20]);
        throwsExactly(OutOfMemoryError.class, "Java heap space", () -> Garbage.sink = new long[Integer.MAX_VALUE - 8]);
        throwsExactly(OutOfMemoryError.class, "Java heap space", () -> Garbage.sink = new int[50_000][50_000]);
        throwsExactly(OutOfMemoryError.class, "Requested array size exceeds VM limit",
                () -> Garbage.sink = new byte[Integer.MAX_VALUE]);
        throwsExactly(OutOfMemoryError.class, () -> ByteBuffer.allocateDirect(100 << 20));
        equal(8 << 20, new byte[8 << 20].length);
    }

    static void testRuntimeReportsTheLimit() {
        Runtime runtime = Runtime.getRuntime();
        that(runtime.maxMemory() > 20 << 20 && runtime.maxMemory() <= 24 << 20, "the maximum follows -Xmx");
        that(runtime.freeMemory() <= runtime.totalMemory() && runtime.totalMemory() <= runtime.maxMemory(),
                "free <= total <= max");
    }
}
