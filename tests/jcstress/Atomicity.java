package memory;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** What must happen whole or not at all. */
public class Atomicity {
    /** Monitors exclude each other, also while one inflates. */
    @JCStressTest
    @Outcome(id = "2", expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Monitor {
        int count;

        @Actor
        public void first() {
            synchronized (this) {
                count++;
            }
        }

        @Actor
        public void second() {
            synchronized (this) {
                count++;
            }
        }

        @Arbiter
        public void afterwards(I_Result r) {
            r.r1 = count;
        }
    }

    /** So do the library's locks. */
    @JCStressTest
    @Outcome(id = "2", expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Lock {
        final ReentrantLock lock = new ReentrantLock();
        int count;

        @Actor
        public void first() {
            lock.lock();
            count++;
            lock.unlock();
        }

        @Actor
        public void second() {
            lock.lock();
            count++;
            lock.unlock();
        }

        @Arbiter
        public void afterwards(I_Result r) {
            r.r1 = count;
        }
    }

    /** Each addition sees a different count. */
    @JCStressTest
    @Outcome(id = {"0, 1", "1, 0"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Addition {
        final AtomicInteger count = new AtomicInteger();

        @Actor
        public void first(II_Result r) {
            r.r1 = count.getAndIncrement();
        }

        @Actor
        public void second(II_Result r) {
            r.r2 = count.getAndIncrement();
        }
    }

    /** One exchange wins. */
    @JCStressTest
    @Outcome(id = {"true, false", "false, true"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Exchange {
        final AtomicInteger owner = new AtomicInteger();

        @Actor
        public void first(ZZ_Result r) {
            r.r1 = owner.compareAndSet(0, 1);
        }

        @Actor
        public void second(ZZ_Result r) {
            r.r2 = owner.compareAndSet(0, 2);
        }
    }

    /** A volatile long does not tear (JLS 17.7). */
    @JCStressTest
    @Outcome(id = {"0", "-1"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Long {
        byte padding;
        volatile long value;

        @Actor
        public void first() {
            value = -1;
        }

        @Actor
        public void second(J_Result r) {
            r.r1 = value;
        }
    }

    /** A store leaves its neighbours alone (JLS 17.6). */
    @JCStressTest
    @Outcome(id = "2, 2", expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Neighbours {
        final byte[] bytes = new byte[2];
        byte left;
        byte right;

        @Actor
        public void first() {
            bytes[0] = 1;
            left = 1;
        }

        @Actor
        public void second() {
            bytes[1] = 1;
            right = 1;
        }

        @Arbiter
        public void afterwards(II_Result r) {
            r.r1 = bytes[0] + bytes[1];
            r.r2 = left + right;
        }
    }

    /** The hash and the lock share a header, and both threads get one hash. */
    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class Header {
        int unlocked;
        int locked;

        @Actor
        public void first() {
            unlocked = System.identityHashCode(this);
        }

        @Actor
        public void second() {
            synchronized (this) {
                locked = System.identityHashCode(this);
            }
        }

        @Arbiter
        public void afterwards(I_Result r) {
            r.r1 = locked - unlocked;
        }
    }
}
