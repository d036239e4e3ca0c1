// flags: -Xmx112m -XX:+KeepDeadLocals
// tenure-only
// not-in: keep-dead-locals
package gc;

import static support.Check.that;

import support.Check;

/** With -XX:+KeepDeadLocals a slot is a root until it is overwritten, as in HotSpot's interpreter. */
public class KeepDeadLocalsTest {
    public static void main(String[] args) {
        Check.run(KeepDeadLocalsTest.class, args);
    }

    static void testDeadSlotsAreKept() throws Exception {
        that(!DeadSlots.inScope(), "kept in scope");
        that(!DeadSlots.outOfScope(), "kept out of scope");
        that(!DeadSlots.argument(), "kept as an argument");
        that(!DeadSlots.writtenBeforeItsNextRead(), "kept until the next store");
        that(!DeadSlots.inABlockedThread(), "kept in a blocked thread");
    }

    static void testOverwrittenSlotIsFreed() {
        that(DeadSlots.reusedByAnInt(), "freed once an int has its slot");
    }
}
