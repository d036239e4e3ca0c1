// stress-interval: 200
package threads;

import static java.lang.Thread.State.BLOCKED;
import static java.lang.Thread.State.TIMED_WAITING;
import static java.lang.Thread.State.WAITING;
import static support.Check.same;
import static support.Check.that;
import static support.Check.throwsExactly;
import static support.Threads.awaitState;

import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.Pipe;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import support.Check;
import support.Threads;

/** Interrupts and parking permits, given before and during each way of blocking. */
public class InterruptTest {
    public static void main(String[] args) {
        Check.run(InterruptTest.class, args);
    }

    static void interruptible(Thread.State state, String message, Check.Action block) throws Throwable {
        Check.Action expectInterrupt = () -> {
            throwsExactly(InterruptedException.class, message, block);
            that(!Thread.interrupted(), "the status is cleared");
        };
        Thread.currentThread().interrupt();
        expectInterrupt.run();
        Thread blocked = Threads.start(expectInterrupt);
        awaitState(blocked, state);
        blocked.interrupt();
        blocked.join();
    }

    static synchronized void waitForever() throws InterruptedException {
        InterruptTest.class.wait();
    }

    static void testBlockingCallsThrow() throws Throwable {
        interruptible(TIMED_WAITING, "sleep interrupted", () -> Thread.sleep(Long.MAX_VALUE));
        interruptible(WAITING, null, InterruptTest::waitForever);
        interruptible(WAITING, null, Thread.currentThread()::join);
        interruptible(WAITING, null, new Semaphore(0)::acquire);
    }

    static void testSleepChecksItsArgumentAndTheStatus() {
        throwsExactly(IllegalArgumentException.class, "timeout value is negative", () -> Thread.sleep(-1));
        Thread.currentThread().interrupt();
        throwsExactly(InterruptedException.class, () -> Thread.sleep(0));
    }

    static void testEnteringAMonitorIsNotInterruptible() throws Exception {
        Object lock = new Object();
        AtomicBoolean released = new AtomicBoolean();
        Thread blocked;
        synchronized (lock) {
            blocked = Threads.start(() -> {
                synchronized (lock) {
                    that(released.get() && Thread.interrupted(), "entered after the release, still interrupted");
                }
            });
            awaitState(blocked, BLOCKED);
            blocked.interrupt();
            Thread.sleep(5);
            released.set(true);
        }
        blocked.join();
    }

    static void testParkReturnsWhileInterrupted() {
        Thread.currentThread().interrupt();
        LockSupport.park();
        LockSupport.park();
        that(Thread.interrupted(), "park leaves the status set");
    }

    static void testPermitOutlastsOtherWaysOfBlocking() throws Exception {
        Threads.start(() -> {
            LockSupport.unpark(Thread.currentThread());
            Thread.sleep(1);
            synchronized (InterruptTest.class) {
                InterruptTest.class.wait(1);
            }
            System.gc();
            LockSupport.park();
            same(Thread.State.RUNNABLE, Thread.currentThread().getState());
        }).join();
    }

    static void testEachFormOfPark() throws Exception {
        Object blocker = new Object();
        Runnable[] parks = {() -> LockSupport.park(blocker), () -> LockSupport.parkNanos(blocker, Long.MAX_VALUE),
            () -> LockSupport.parkUntil(blocker, Long.MAX_VALUE)};
        for (Runnable park : parks) {
            AtomicBoolean done = new AtomicBoolean();
            Thread parked = Threads.start(() -> {
                LockSupport.parkNanos(1000);
                LockSupport.parkUntil(1);
                while (!done.get()) {
                    park.run();
                }
            });
            Check.eventually("the blocker shows", () -> LockSupport.getBlocker(parked) == blocker);
            awaitState(parked, park == parks[0] ? WAITING : TIMED_WAITING);
            done.set(true);
            LockSupport.unpark(parked);
            parked.join();
        }
    }

    static void testThreadsThatAreNotAliveAcceptSignals() throws Exception {
        Thread unstarted = new Thread();
        LockSupport.unpark(unstarted);
        unstarted.interrupt();
        that(unstarted.isInterrupted(), "the status is recorded");
        for (int i = 0; i < 100; i++) {
            Thread ending = Threads.start(() -> {});
            do {
                ending.interrupt();
                LockSupport.unpark(ending);
                Thread.yield();
            } while (ending.isAlive());
        }
    }

    static void testBlockedChannelIsClosed() throws Exception {
        Pipe pipe = Pipe.open();
        Thread reader = Threads.start(() -> throwsExactly(ClosedByInterruptException.class,
                () -> pipe.source().read(ByteBuffer.allocate(1))));
        Check.eventually("the reader is in the system call", () -> {
            StackTraceElement[] trace = reader.getStackTrace();
            return trace.length > 0 && trace[0].getMethodName().equals("read0");
        });
        System.gc();
        reader.interrupt();
        reader.join();
        pipe.sink().close();
    }
}
