// flags: -Xmx112m
// tenure-only
// not-in: keep-dead-locals
package gc;

import static support.Check.equal;
import static support.Check.that;

import support.Check;

/** A slot that will not be read again is no root. */
public class DeadSlotsAreFreedTest {
    public static void main(String[] args) {
        Check.run(DeadSlotsAreFreedTest.class, args);
    }

    static void testDeadSlots() throws Exception {
        that(DeadSlots.inScope(), "freed in scope");
        that(DeadSlots.outOfScope(), "freed out of scope");
        that(DeadSlots.reusedByAnInt(), "freed once an int has its slot");
        that(DeadSlots.argument(), "freed as an argument");
        that(DeadSlots.writtenBeforeItsNextRead(), "freed before the next store");
        that(DeadSlots.inABlockedThread(), "freed in a blocked thread");
    }

    static boolean freedOnBranch(boolean reads) {
        byte[] array = Probe.allocate();
        if (reads) {
            return Probe.isFreed() || array.length == 0;
        }
        return Probe.isFreed();
    }

    static void testLivenessIsPerBranch() {
        equal(false, freedOnBranch(true));
        equal(true, freedOnBranch(false));
    }

    static void testAllocationReclaimsADeadSlot() {
        byte[] first = Probe.allocate();
        first[0] = 1;
        byte[] second = new byte[64 << 20];
        equal((byte) 0, second[0], "the heap has room for only one of the two");
    }

    static void testReleasedMonitorIsDead() {
        byte[] array = Probe.allocate();
        synchronized (array) {
            array[0] = 1;
        }
        that(Probe.isFreed(), "freed after the synchronized block");
    }

    static final class Owner {
        final byte[] array = Probe.allocate();

        boolean isFreed() {
            return Probe.isFreed();
        }
    }

    static void testUnusedReceiverIsDead() {
        that(new Owner().isFreed(), "freed while a method of its owner runs");
    }
}
