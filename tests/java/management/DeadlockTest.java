package management;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.eventually;
import static support.Check.matches;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.ObjectName;
import support.Check;

/** Deadlock detection, and the thread dump that reports it. The deadlocked threads are daemons, and stay so. */
public class DeadlockTest {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

    public static void main(String[] names) {
        Check.run(DeadlockTest.class, names);
    }

    static void holding(Object lock, Runnable action) {
        if (lock instanceof ReentrantLock ownable) {
            ownable.lock();
            action.run();
        } else {
            synchronized (lock) {
                action.run();
            }
        }
    }

    /** Each thread takes one lock and then wants the next. */
    static void deadlock(String name, Object... locks) {
        CountDownLatch allHeld = new CountDownLatch(locks.length);
        for (int i = 0; i < locks.length; i++) {
            Object own = locks[i];
            Object next = locks[(i + 1) % locks.length];
            Thread thread = new Thread(() -> holding(own, () -> {
                allHeld.countDown();
                while (allHeld.getCount() > 0) {
                    Thread.yield();
                }
                holding(next, () -> Check.fail("it got the second lock"));
            }), name + i);
            thread.setDaemon(true);
            thread.start();
        }
    }

    static List<String> namesOf(long[] ids) {
        return ids == null ? List.of()
                : Arrays.stream(BEAN.getThreadInfo(ids)).map(info -> info.getThreadName()).sorted().toList();
    }

    static void testCyclesAreFoundThroughBothKindsOfLock() throws Exception {
        equal(null, BEAN.findDeadlockedThreads());

        deadlock("mixed", new ReentrantLock(), new Object());
        eventually("a mixed cycle", () -> namesOf(BEAN.findDeadlockedThreads()).equals(List.of("mixed0", "mixed1")));
        equal(null, BEAN.findMonitorDeadlockedThreads());

        deadlock("plain", new Object(), new Object(), DeadlockTest.class);
        eventually("a cycle of monitors",
                () -> namesOf(BEAN.findMonitorDeadlockedThreads()).equals(List.of("plain0", "plain1", "plain2")));
        equal(5, BEAN.findDeadlockedThreads().length);

        String dump = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint", new Object[] {null},
                new String[] {String[].class.getName()});
        matches("(?s).*\"plain1\" #\\d+ daemon prio=5 os_prio=0 cpu=\\S+ms elapsed=\\S+s tid=0x\\p{XDigit}{16} "
                + "nid=0x\\p{XDigit}+ waiting for monitor entry +\\[0x\\p{XDigit}{16}\\]\n"
                + "   java.lang.Thread.State: BLOCKED \\(on object monitor\\)\n"
                + "\tat management.DeadlockTest.holding\\(DeadlockTest.java:\\d+\\)\n"
                + "\t- waiting to lock <(0x\\p{XDigit}{16})> \\(a java.lang.Class for management.DeadlockTest\\)\n"
                + ".*\t- locked <\\1> .*", dump);
        contains("\t- parking to wait for  <0x", dump);
        contains("Found one Java-level deadlock:\n=============================\n", dump);
        contains("\"mixed1\":\n  waiting for ownable synchronizer 0x", dump);
        contains("  which is held by \"plain0\"\n", dump);
        contains("Found 2 deadlocks.", dump);
    }
}
