package management;

import static support.Check.equal;
import static support.Check.eventually;
import static support.Check.that;

import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import support.Check;
import support.Threads;

/** ThreadMXBean: states, locks and their owners, and the counters of each thread. */
public class ThreadBeanTest {
    static final com.sun.management.ThreadMXBean BEAN =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    public static void main(String[] names) {
        Check.run(ThreadBeanTest.class, names);
    }

    static ThreadInfo fullInfo(Thread thread) {
        return BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
    }

    static void testBlockedThreadNamesItsLockAndTheOwner() throws Exception {
        Object lock = new Object();
        Thread blocked;
        synchronized (lock) {
            blocked = Threads.start(() -> {
                synchronized (lock) {
                    sink = lock;
                }
            });
            eventually("it blocks", () -> BEAN.getThreadInfo(blocked.getId()).getLockOwnerName() != null);
            ThreadInfo info = BEAN.getThreadInfo(blocked.getId());
            equal(Thread.State.BLOCKED, info.getThreadState());
            equal(lock.toString(), info.getLockName());
            equal(Thread.currentThread().getId(), info.getLockOwnerId());
            that(info.getBlockedCount() >= 1, "the block is counted");
            equal(0, info.getStackTrace().length);
        }
        blocked.join();
        equal(null, BEAN.getThreadInfo(blocked.getId()));
        equal(-1L, BEAN.getThreadCpuTime(blocked.getId()));
    }

    static void waitHolding(Object outer, Object inner) throws InterruptedException {
        synchronized (outer) {
            synchronized (inner) {
                inner.wait();
            }
        }
    }

    static void testWaitingThreadHoldsOnlyItsOtherMonitors() throws Exception {
        Object outer = new Object();
        Object inner = new Object();
        Thread waiter = Threads.start(() -> waitHolding(outer, inner));
        Threads.awaitState(waiter, Thread.State.WAITING);
        ThreadInfo info = fullInfo(waiter);
        equal(inner.toString(), info.getLockName());
        equal(1L, info.getWaitedCount());
        equal(1, info.getLockedMonitors().length);
        MonitorInfo monitor = info.getLockedMonitors()[0];
        equal(outer.toString(), monitor.toString());
        equal("waitHolding", monitor.getLockedStackFrame().getMethodName());
        equal(monitor.getLockedStackFrame(), info.getStackTrace()[monitor.getLockedStackDepth()]);
        equal(1, BEAN.getThreadInfo(waiter.getId(), 1).getStackTrace().length);
        synchronized (inner) {
            inner.notify();
        }
        waiter.join();
    }

    static void testParkedThreadNamesTheOwnerOfItsLock() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Thread parked = Threads.start(lock::lock);
        Threads.awaitState(parked, Thread.State.WAITING);
        ThreadInfo info = fullInfo(parked);
        equal(Thread.currentThread().getName(), info.getLockOwnerName());
        equal(0, info.getLockedSynchronizers().length);
        equal("[" + info.getLockName() + "]", Arrays.toString(fullInfo(Thread.currentThread()).getLockedSynchronizers()));
        lock.unlock();
        parked.join();
    }

    static void testCountsFollowStartsAndExits() throws Exception {
        BEAN.resetPeakThreadCount();
        int live = BEAN.getThreadCount();
        long started = BEAN.getTotalStartedThreadCount();
        CountDownLatch release = new CountDownLatch(1);
        Thread thread = Threads.start(release::await);
        equal(live + 1, BEAN.getThreadCount());
        equal(live + 1, BEAN.getAllThreadIds().length);
        equal(live + 1, BEAN.dumpAllThreads(false, false).length);
        release.countDown();
        thread.join();
        equal(live, BEAN.getThreadCount());
        equal(live + 1, BEAN.getPeakThreadCount());
        equal(started + 1, BEAN.getTotalStartedThreadCount());
        equal(live - 1, BEAN.getDaemonThreadCount());
    }

    static void testCpuTimeAdvances() throws Exception {
        long id = Thread.currentThread().getId();
        long before = BEAN.getCurrentThreadCpuTime();
        eventually("it advances", () -> BEAN.getThreadCpuTime(id) > before);
        that(BEAN.getThreadUserTime(new long[] {id})[0] >= 0, "user time is known");
        BEAN.setThreadCpuTimeEnabled(false);
        equal(-1L, BEAN.getCurrentThreadCpuTime());
        BEAN.setThreadCpuTimeEnabled(true);
    }

    static void testIdsMustBePositive() {
        Check.throwsExactly(IllegalArgumentException.class,
                () -> ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {0}, true, true));
    }

    static void testAllocationIsCounted() {
        long before = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100; i++) {
            sink = new byte[10_000];
        }
        long allocated = BEAN.getThreadAllocatedBytes(Thread.currentThread().getId()) - before;
        that(allocated >= 1_000_000 && allocated < 1_200_000, "about a megabyte, not " + allocated);
    }

    static void testWaitsAreTimedOnlyOnRequest() throws Exception {
        long id = Thread.currentThread().getId();
        equal(-1L, BEAN.getThreadInfo(id).getWaitedTime());
        BEAN.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(5);
        that(BEAN.getThreadInfo(id).getWaitedTime() > 0, "the sleep is timed");
        BEAN.setThreadContentionMonitoringEnabled(false);
    }
}
