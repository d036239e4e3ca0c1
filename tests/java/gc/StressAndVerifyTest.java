// tenure-only
// not-in: stress keep-dead-locals
package gc;

import static support.Check.equal;
import static support.Check.that;

import jdk.internal.misc.Unsafe;
import support.Check;
import support.Child;

/** GCStressInterval really collects, and verification catches corruption planted with Unsafe. */
public class StressAndVerifyTest {
    static final class Corrupter {
        static final Unsafe UNSAFE = Unsafe.getUnsafe();
        static final long FIELD = UNSAFE.objectFieldOffset(Corrupter.class, "field");
        static final Corrupter OLD = new Corrupter();
        static Corrupter young;

        Object field;

        public static void main(String[] args) {
            OLD.field = new long[4];
            System.gc();
            young = new Corrupter();
            young.field = new long[4];
            switch (args[0]) {
                case "wild" -> UNSAFE.putInt(OLD, FIELD, 0x7654321);
                case "interior" -> UNSAFE.putInt(OLD, FIELD, UNSAFE.getInt(OLD, FIELD) + 1);
                case "header" -> UNSAFE.putInt(young.field, 0L, 0x41414100);
                case "no-barrier" -> UNSAFE.putInt(OLD, FIELD, UNSAFE.getInt(young, FIELD));
                default -> UNSAFE.putReference(OLD, FIELD, young.field);
            }
            System.gc();
        }
    }

    public static void main(String[] args) {
        Check.run(StressAndVerifyTest.class, args);
    }

    static void testStressCollectsAtEveryNthAllocation() throws Exception {
        int before = GcLog.of("-XX:GCStressInterval=1000", "objects 0").pauses("");
        GcLog log = GcLog.of("-XX:GCStressInterval=1000", "objects 160000");
        equal(160, log.pauses("") - before);
        that(log.pauses("Young (GC Stress)") >= 140 && log.pauses("Full (GC Stress)") >= 20, "both kinds run");
    }

    static void testVerificationRunsAroundEachPause() throws Exception {
        GcLog log = GcLog.of("-XX:+VerifyBeforeGC -XX:+VerifyAfterGC", "soft");
        equal(2 * log.pauses(""), log.numbers("Verified (\\d+) old").length);
        that(log.most("Verified (\\d+) old") > 1000, "it sees the objects of the boot");
    }

    static Child corrupt(String how) throws Exception {
        ProcessBuilder command = Child.command("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-XX:+VerifyBeforeGC", Corrupter.class.getName(), how);
        return Child.run(command.directory(support.Scratch.path("").toFile()));
    }

    static void testPlantedCorruptionIsCaught() throws Exception {
        corrupt("none").exits(0);
        String holder = "Heap verification failed before GC: offset 8 of the " + Corrupter.class.getName();
        corrupt("wild").exits(134).says(holder).says("holds 0x7654321, which is in no block");
        corrupt("interior").exits(134).says(holder).says("is not the start of an object");
        corrupt("header").exits(134).says(holder).says("names no loaded class");
        corrupt("no-barrier").exits(134).says(holder).says("the card is clean");
    }
}
