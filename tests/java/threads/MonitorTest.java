// stress-interval: 1000
package threads;

import static java.lang.Thread.State.BLOCKED;
import static java.lang.Thread.State.TIMED_WAITING;
import static java.lang.Thread.State.WAITING;
import static support.Check.equal;
import static support.Check.eventually;
import static support.Check.that;
import static support.Check.throwsExactly;
import static support.Threads.awaitState;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import support.Check;
import support.Threads;

/** JLS 17.1 and 17.2: mutual exclusion, re-entry, wait sets, and monitors whose objects move. */
public class MonitorTest {
    static int staticCount;
    int count;

    public static void main(String[] args) {
        Check.run(MonitorTest.class, args);
    }

    static synchronized void bumpStatic() {
        staticCount++;
    }

    synchronized void bump() {
        count++;
    }

    static void testMutualExclusion() throws Exception {
        MonitorTest counter = new MonitorTest();
        Threads.inParallel(4, thread -> {
            for (int i = 0; i < 50_000; i++) {
                bumpStatic();
                synchronized (counter) {
                    int before = counter.count;
                    if (i % 5000 == 0) {
                        Thread.yield();
                    }
                    counter.count = before + 1;
                }
                counter.bump();
            }
        });
        equal(200_000, staticCount);
        equal(400_000, counter.count);
    }

    static void testFreshLocksUnderContentionHashingAndCollection() throws Exception {
        MonitorTest[] counters = new MonitorTest[2000];
        java.util.Arrays.setAll(counters, i -> new MonitorTest());
        int[][] hashes = new int[4][counters.length];
        Threads.inParallel(4, thread -> {
            for (int i = 0; i < counters.length; i++) {
                hashes[thread][i] = counters[i].hashCode();
                synchronized (counters[i]) {
                    int[] before = {counters[i].count};
                    if (i % 500 == thread) {
                        System.gc();
                    } else if (i % 64 == 0) {
                        Thread.yield();
                    }
                    counters[i].count = before[0] + 1;
                }
            }
        });
        for (int i = 0; i < counters.length; i++) {
            equal(4, counters[i].count);
            for (int[] seen : hashes) {
                equal(counters[i].hashCode(), seen[i]);
            }
        }
    }

    static void holding(Object[] locks, int depth, Check.Action action) throws Throwable {
        if (depth == 0) {
            action.run();
            return;
        }
        Object lock = locks[depth % locks.length];
        synchronized (lock) {
            holding(locks, depth - 1, action);
            that(Thread.holdsLock(lock), "an inner exit leaves the outer hold");
        }
    }

    static void testThousandsOfNestedLocks() throws Throwable {
        for (int distinct : new int[] {1, 2, 1500}) {
            Object[] locks = new Object[distinct];
            java.util.Arrays.setAll(locks, i -> new Object());
            holding(locks, 1500, System::gc);
            that(java.util.Arrays.stream(locks).noneMatch(Thread::holdsLock), "all are released");
        }
    }

    static void testWaitReleasesEveryHoldOfOneMonitorOnly() throws Throwable {
        Object[] locks = {new Object(), new Object()};
        boolean[] signalled = {false};
        Thread waiter = Threads.start(() -> holding(locks, 7, () -> {
            while (!signalled[0]) {
                locks[0].wait();
            }
        }));
        awaitState(waiter, WAITING);
        Thread contender = Threads.start(() -> holding(locks, 1,
                () -> that(signalled[0], "the other monitor stayed held")));
        awaitState(contender, BLOCKED);
        System.gc();
        synchronized (locks[0]) {
            signalled[0] = true;
            locks[0].notify();
            awaitState(waiter, BLOCKED);
            System.gc();
        }
        waiter.join();
        contender.join();
    }

    static void testNotifyAllWakesEveryWaiter() throws Exception {
        MonitorTest gate = new MonitorTest();
        AtomicInteger passed = new AtomicInteger();
        for (int i = 0; i < 8; i++) {
            awaitState(Threads.start(() -> {
                synchronized (gate) {
                    while (gate.count == 0) {
                        gate.wait(Long.MAX_VALUE);
                    }
                }
                passed.incrementAndGet();
            }), TIMED_WAITING);
        }
        synchronized (gate) {
            gate.count = 1;
            gate.notifyAll();
        }
        eventually("all pass", () -> passed.get() == 8);
    }

    static void testNotificationIsNotLostToAnInterrupt() throws Exception {
        for (int round = 0; round < 20; round++) {
            Object lock = new Object();
            AtomicInteger notified = new AtomicInteger();
            Thread[] waiters = new Thread[2];
            for (int i = 0; i < waiters.length; i++) {
                waiters[i] = Threads.start(() -> {
                    synchronized (lock) {
                        try {
                            lock.wait();
                            notified.incrementAndGet();
                        } catch (InterruptedException e) {
                            that(Thread.holdsLock(lock), "the monitor is held again");
                        }
                    }
                });
                awaitState(waiters[i], WAITING);
            }
            synchronized (lock) {
                waiters[0].interrupt();
                lock.notify();
            }
            eventually("a waiter returns normally", () -> notified.get() > 0);
            waiters[1].interrupt();
        }
    }

    static void testBoundedBuffer() throws Exception {
        ArrayDeque<Integer> buffer = new ArrayDeque<>();
        AtomicLong consumed = new AtomicLong();
        Threads.inParallel(4, thread -> {
            boolean produces = thread < 2;
            for (int i = 1; i <= 2000; i++) {
                synchronized (buffer) {
                    while (buffer.size() == (produces ? 4 : 0)) {
                        buffer.wait();
                    }
                    if (produces) {
                        buffer.add(i);
                    } else {
                        consumed.addAndGet(buffer.remove());
                    }
                    buffer.notifyAll();
                }
            }
        });
        equal(2000L * 2001, consumed.get());
    }

    static void testTimedWaitReturnsHoldingTheMonitor() throws Exception {
        Object lock = new Object();
        synchronized (lock) {
            lock.wait(2);
            lock.wait(0, 1);
            that(Thread.holdsLock(lock), "the monitor is held again");
            throwsExactly(IllegalArgumentException.class, "timeout value is negative", () -> lock.wait(-1));
        }
    }

    static void testOnlyTheOwnerMayWaitOrNotify() throws Exception {
        Object lock = new Object();
        Check.Action misuse = () -> {
            that(!Thread.holdsLock(lock), "not the owner");
            for (Check.Action action : new Check.Action[] {lock::wait, lock::notify, lock::notifyAll}) {
                throwsExactly(IllegalMonitorStateException.class, "current thread is not owner", action);
            }
        };
        Threads.start(misuse).join();
        synchronized (lock) {
            Threads.start(misuse).join();
            lock.wait(1);
            Threads.start(misuse).join();
        }
        throwsExactly(NullPointerException.class, () -> Thread.holdsLock(null));
    }
}
