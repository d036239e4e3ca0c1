// tenure-only
// not-in: stress compiled deoptimized interpreted keep-dead-locals
package stress;

import static support.Check.*;

import support.Check;
import support.Child;

/** The stress flags for runs whose threads are really parallel. */
public final class ParallelStressTest {
    private static final String SUBJECTS = Subjects.class.getName();

    public static void main(String[] args) {
        Check.run(ParallelStressTest.class, args);
    }

    static void testChaosExposesALostUpdateAndSparesAGuardedOne() throws Exception {
        Child.run("-XX:+ChaosScheduling", SUBJECTS, "overtakes").exits(0).stdoutHas("lost in a few rounds");
        Child.run("-XX:+ChaosScheduling", "-XX:GCStressInterval=500", SUBJECTS, "guardedUpdate").exits(0);
    }

    static void testStressCollectionsAreYoungOrFullAsAsked() throws Exception {
        for (int every = 0; every <= 1; every++) {
            String log = Child.run("-XX:GCStressInterval=2000", "-XX:GCStressFullEvery=" + every, "-Xlog:gc", SUBJECTS,
                    "guardedUpdate").exits(0).stdout;
            equal(every == 0, log.contains("Pause Young (GC Stress)"), "young collections");
            equal(every == 1, log.contains("Pause Full (GC Stress)"), "full collections");
        }
    }

    static void testEveryNthAllocationFailsAndTheSeedShiftsThem() throws Exception {
        String option = "-XX:AllocationFailureInterval=4";
        String first = Child.run(option, "-XX:ScheduleSeed=0", Allocator.class.getName()).exits(0).stdout;
        equal("...X...X...X", first);
        Child.run(option, Allocator.class.getName()).stdoutIs(first);
        Child.run(option, "-XX:ScheduleSeed=1", Allocator.class.getName()).stdoutIs("..X...X...X.");
    }

    public static final class Allocator {
        static volatile Object sink;

        public static void main(String[] args) {
            for (int i = 0; i < 12; i++) {
                try {
                    sink = i % 2 == 0 ? new Object() : new int[i];
                    System.out.write('.');
                } catch (OutOfMemoryError e) {
                    System.out.write('X');
                }
            }
            System.out.flush();
        }
    }
}
