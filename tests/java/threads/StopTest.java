package threads;

import static support.Check.equal;
import static support.Check.eventually;
import static support.Check.that;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import support.Check;
import support.Threads;

/** The deprecated Thread.stop, suspend and resume. */
@SuppressWarnings({"deprecation", "removal"})
public class StopTest {
    static volatile long spins;

    public static void main(String[] names) {
        Check.run(StopTest.class, names);
    }

    static void checkStops(Thread.State state, Check.Action endless) throws Exception {
        Object lock = new Object();
        CountDownLatch inside = new CountDownLatch(1);
        AtomicReference<String> outcome = new AtomicReference<>();
        Thread thread = Threads.start(() -> {
            StringBuilder readOnlyByHandler = new StringBuilder("stopped");
            try {
                synchronized (lock) {
                    inside.countDown();
                    endless.run();
                }
            } catch (ThreadDeath death) {
                outcome.set(readOnlyByHandler + ", holding " + Thread.holdsLock(lock));
            }
        });
        inside.await();
        Threads.awaitState(thread, state);
        System.gc();
        thread.stop();
        thread.join();
        equal("stopped, holding false", outcome.get());
    }

    static void testStopEndsALoopWithNoCalls() throws Exception {
        checkStops(Thread.State.RUNNABLE, () -> {
            while (true) {
                spins++;
            }
        });
    }

    static void testStopEndsEachKindOfWait() throws Exception {
        checkStops(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        checkStops(Thread.State.WAITING, () -> Thread.currentThread().join());
        checkStops(Thread.State.WAITING, () -> {
            while (true) {
                LockSupport.park();
            }
        });
    }

    static void testSuspendedThreadStandsStillThroughCollections() throws Exception {
        AtomicLong steps = new AtomicLong();
        Thread thread = Threads.start(() -> {
            while (!Thread.interrupted()) {
                steps.incrementAndGet();
            }
        });
        eventually("it runs", () -> steps.get() > 0);
        thread.suspend();
        long seen = steps.get();
        System.gc();
        that(ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).isSuspended(), "it is suspended");
        equal(seen, steps.get());
        thread.resume();
        eventually("it runs again", () -> steps.get() > seen);
        thread.interrupt();
        thread.join();
    }

    static void testSuspendedContenderDoesNotHoldUpTheOthers() throws Exception {
        Object lock = new Object();
        Check.Action contend = () -> {
            synchronized (lock) {
                spins++;
            }
        };
        Thread suspended;
        Thread other;
        synchronized (lock) {
            suspended = Threads.start(contend);
            Threads.awaitState(suspended, Thread.State.BLOCKED);
            other = Threads.start(contend);
            Threads.awaitState(other, Thread.State.BLOCKED);
            suspended.suspend();
        }
        other.join();
        suspended.resume();
        suspended.join();
    }
}
