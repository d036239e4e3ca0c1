package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Starting, blocking, waking and inspecting threads. */
final class Threading {
    static final Map<String, Feature> FEATURES = Map.of(
        "futures", count -> () -> IntStream.range(0, count)
            .map(i -> CompletableFuture.supplyAsync(() -> i).thenApply(x -> x + 1).join()).sum(),
        "thread-start", count -> () -> startAndJoin(count),
        "wait-notify", turns -> () -> waitAndNotify(10 * turns),
        "parking", turns -> () -> parkAndUnpark(10 * turns),
        "monitor-contention", count -> () -> contend(1000 * count),
        "volatile-stores", count -> () -> storeVolatile(100 * count),
        "thread-dump", Threading::threadDump);

    private static volatile int published;

    private Threading() {}

    private static long startAndJoin(int count) throws InterruptedException {
        AtomicInteger done = new AtomicInteger();
        Thread[] threads = new Thread[count];
        Arrays.setAll(threads, i -> new Thread(done::incrementAndGet));
        Arrays.stream(threads).forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        return done.get();
    }

    private static void takeTurns(int[] turn, int first, int end) {
        synchronized (turn) {
            for (int mine = first; mine < end; mine += 2) {
                while (turn[0] != mine) {
                    try {
                        turn.wait();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                }
                turn[0]++;
                turn.notify();
            }
        }
    }

    private static long waitAndNotify(int turns) throws InterruptedException {
        int[] turn = {0};
        Thread other = new Thread(() -> takeTurns(turn, 1, turns));
        other.start();
        takeTurns(turn, 0, turns);
        other.join();
        return turn[0];
    }

    private static void takeTurns(AtomicInteger turn, int first, int end, Thread other) {
        for (int mine = first; mine < end; mine += 2) {
            while (turn.get() != mine) {
                LockSupport.park();
            }
            turn.incrementAndGet();
            LockSupport.unpark(other);
        }
    }

    private static long parkAndUnpark(int turns) throws InterruptedException {
        AtomicInteger turn = new AtomicInteger();
        Thread self = Thread.currentThread();
        Thread other = new Thread(() -> takeTurns(turn, 1, turns, self));
        other.start();
        takeTurns(turn, 0, turns, other);
        other.join();
        return turn.get();
    }

    private static long contend(int count) {
        Map<Integer, Integer> shared = Collections.synchronizedMap(new HashMap<>());
        IntStream.range(0, count).parallel().forEach(i -> shared.merge(i % 100, 1, Integer::sum));
        return shared.hashCode();
    }

    private static long storeVolatile(int count) {
        for (int i = 0; i < count; i++) {
            published = i;
        }
        return published;
    }

    private static Round threadDump(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            Thread idle = new Thread(() -> {
                started.countDown();
                while (true) {
                    LockSupport.park();
                }
            }, "idle");
            idle.setDaemon(true);
            idle.start();
        }
        started.await();
        return () -> Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(true, true))
            .filter(info -> info.getThreadName().equals("idle")).count();
    }
}
