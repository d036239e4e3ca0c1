package threads;

import static support.Check.equal;
import static support.Check.that;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import java.util.function.Predicate;
import support.Check;
import support.Threads;

/** JLS 17.4 to 17.7: litmus tests whose forbidden outcomes must never be seen. */
public class MemoryModelTest {
    static final int TRIALS = 40_000;
    static final int BATCH = 200;

    static final class Frozen {
        final int[] values = {42};
    }

    /** One trial's memory; first and second are what the two threads saw. */
    static final class Trial {
        volatile int x;
        volatile int y;
        volatile long wide;
        int plainX;
        int plainY;
        Frozen published;
        final byte[] bytes = new byte[2];
        byte left;
        byte right;
        long first;
        long second;
    }

    public static void main(String[] args) {
        Check.run(MemoryModelTest.class, args);
    }

    /** Two threads go through the trials side by side, meeting after each batch so that they keep overlapping. */
    static void litmus(Consumer<Trial> one, Consumer<Trial> other,
            Predicate<Trial> forbidden) throws InterruptedException {
        Trial[] trials = new Trial[TRIALS];
        java.util.Arrays.setAll(trials, i -> new Trial());
        AtomicIntegerArray reached = new AtomicIntegerArray(2);
        Threads.inParallel(2, thread -> {
            Consumer<Trial> actor = thread == 0 ? one : other;
            for (int i = 0; i < TRIALS; i++) {
                if (i % BATCH == 0) {
                    reached.set(thread, i);
                    while (reached.get(1 - thread) < i) {
                        Thread.yield();
                    }
                }
                actor.accept(trials[i]);
            }
        });
        equal(0L, java.util.Arrays.stream(trials).filter(forbidden).count(), "forbidden outcomes");
    }

    static void testVolatileStoresAreNotBufferedPastLoads() throws Exception {
        litmus(t -> { t.x = 1; t.first = t.y; }, t -> { t.y = 1; t.second = t.x; }, t -> t.first + t.second == 0);
    }

    static void testFullFenceOrdersPlainAccesses() throws Exception {
        litmus(t -> { t.plainX = 1; VarHandle.fullFence(); t.first = t.plainY; },
                t -> { t.plainY = 1; VarHandle.fullFence(); t.second = t.plainX; }, t -> t.first + t.second == 0);
    }

    static void testVolatilePublishesPlainWrites() throws Exception {
        litmus(t -> { t.plainX = 1; t.y = 1; }, t -> { t.plainY = t.plainX; t.first = t.y; t.second = t.plainX; },
                t -> t.first > t.second);
    }

    static void testFinalFieldsSurviveARacyPublication() throws Exception {
        litmus(t -> t.published = new Frozen(), t -> {
            Frozen seen = t.published;
            t.second = seen == null ? 42 : seen.values[0];
        }, t -> t.second != 42);
    }

    static void testNothingTears() throws Exception {
        litmus(t -> { t.wide = -1; t.bytes[0] = 1; t.left = 1; },
                t -> { t.second = t.wide; t.bytes[1] = 1; t.right = 1; },
                t -> (t.second != 0 && t.second != -1) || t.bytes[0] + t.bytes[1] + t.left + t.right != 4);
    }

    static void testStartAndJoinOrderPlainAccesses() throws Exception {
        Trial trial = new Trial();
        for (int i = 0; i < 100; i++) {
            trial.plainX = i;
            Threads.start(() -> trial.plainY = trial.plainX + 1).join();
            that(trial.plainY == i + 1, "the child saw the write before start, and the parent the one before the end");
        }
    }
}
