package memory;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** The orders in which other threads may see a thread's reads and writes (JLS 17.4). */
public class Ordering {
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    /** The control: x86 buffers stores, so a run that never sees 0, 0 here has had no real races. */
    @JCStressTest
    @Outcome(id = "0, 0", expect = ACCEPTABLE_INTERESTING)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class PlainStoreBuffering {
        int x;
        int y;

        @Actor
        public void first(II_Result r) {
            x = 1;
            r.r1 = y;
        }

        @Actor
        public void second(II_Result r) {
            y = 1;
            r.r2 = x;
        }
    }

    /** Volatile accesses have one total order. */
    @JCStressTest
    @Outcome(id = "0, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class VolatileStoreBuffering {
        volatile int x;
        volatile int y;

        @Actor
        public void first(II_Result r) {
            x = 1;
            r.r1 = y;
        }

        @Actor
        public void second(II_Result r) {
            y = 1;
            r.r2 = x;
        }
    }

    /** So have those of array elements, which go through Unsafe. */
    @JCStressTest
    @Outcome(id = "0, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class ElementStoreBuffering {
        final AtomicIntegerArray cells = new AtomicIntegerArray(2);

        @Actor
        public void first(II_Result r) {
            cells.set(0, 1);
            r.r1 = cells.get(1);
        }

        @Actor
        public void second(II_Result r) {
            cells.set(1, 1);
            r.r2 = cells.get(0);
        }
    }

    /** A full fence orders a store before a load. */
    @JCStressTest
    @Outcome(id = "0, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class FencedStoreBuffering {
        int x;
        int y;

        @Actor
        public void first(II_Result r) {
            x = 1;
            VarHandle.fullFence();
            r.r1 = y;
        }

        @Actor
        public void second(II_Result r) {
            y = 1;
            VarHandle.fullFence();
            r.r2 = x;
        }
    }

    /** A load from before a volatile one may not stand in for a load after it. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class VolatileMessage {
        int data;
        int early;
        volatile int flag;

        @Actor
        public void first() {
            data = 1;
            flag = 1;
        }

        @Actor
        public void second(II_Result r) {
            early = data;
            r.r1 = flag;
            r.r2 = data;
        }
    }

    /** The same for release and acquire. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class ReleasedMessage {
        int data;
        int early;
        final int[] flag = new int[1];

        @Actor
        public void first() {
            data = 1;
            INTS.setRelease(flag, 0, 1);
        }

        @Actor
        public void second(II_Result r) {
            early = data;
            r.r1 = (int) INTS.getAcquire(flag, 0);
            r.r2 = data;
        }
    }

    /** A store before a volatile one is not dead because another follows. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class OverwrittenMessage {
        int data;
        volatile int flag;

        @Actor
        public void first() {
            data = 1;
            flag = 1;
            data = 2;
        }

        @Actor
        public void second(II_Result r) {
            r.r1 = flag;
            r.r2 = data;
        }
    }

    /** The same for a monitor. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class LockedMessage {
        int data;
        int early;
        int flag;

        @Actor
        public void first() {
            data = 1;
            synchronized (this) {
                flag = 1;
            }
        }

        @Actor
        public void second(II_Result r) {
            early = data;
            synchronized (this) {
                r.r1 = flag;
            }
            r.r2 = data;
        }
    }

    /** Opaque reads of one place never go back in time. */
    @JCStressTest
    @Outcome(id = "1, 0", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class OpaqueCoherence {
        final int[] cell = new int[1];
        int[] alias = cell;

        @Actor
        public void first() {
            INTS.setOpaque(cell, 0, 1);
        }

        @Actor
        public void second(II_Result r) {
            INTS.getOpaque(cell, 0);
            r.r1 = (int) INTS.getOpaque(alias, 0);
            r.r2 = (int) INTS.getOpaque(cell, 0);
        }
    }
}
