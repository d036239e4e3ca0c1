// tenure-only
// not-in: stress compiled-stress keep-dead-locals compiled deoptimized interpreted
package gc;

import static support.Check.equal;
import static support.Check.that;

import support.Check;
import support.Child;

/** The profile names the variables that alone point to dead data, and keeps none of that data alive. */
public class DeadSlotProfileTest {
    static final int MB = 1 << 20;

    public static void main(String[] args) {
        Check.run(DeadSlotProfileTest.class, args);
    }

    static final class Program {
        static byte[] shared = new byte[MB];
        static int turn;

        static void collectAtTimes(boolean isFull) {
            if (turn % 1000 == 999) {
                Runnable collect = isFull ? System::gc : Garbage::untilCollected;
                collect.run();
            }
        }

        static byte[] make(int megabytes) {
            return new byte[turn % 1000 == 999 ? megabytes * MB : 0];
        }

        static int young() {
            byte[] buffer = make(3);
            int length = buffer.length;
            collectAtTimes(false);
            return length;
        }

        static int old() {
            Object[] graph = {make(8), new Object[] {make(4), shared}};
            Garbage.sink = graph;
            Garbage.sink = null;
            collectAtTimes(true);
            int length = graph.length;
            collectAtTimes(true);
            return length + make(20).length;
        }

        /** Compiled, both variables are one value, which the second still needs. */
        static int aliased() {
            byte[] first = make(2);
            byte[] second = first;
            collectAtTimes(true);
            return second.length + (second.length > 0 ? second[MB] : 0);
        }

        public static void main(String[] args) {
            long sum = 0;
            for (turn = 0; turn < 4000; turn++) {
                sum += young() + old() + aliased();
            }
            System.out.println("sum " + sum);
        }
    }

    static long deadBytes(GcLog log, String variable, String method) {
        return log.most("\\[gc,deadslots\\] Dead bytes=(\\d+) variable=" + variable + " at=gc.DeadSlotProfileTest.Program."
                + method + "\\(DeadSlotProfileTest.java:\\d+\\)");
    }

    static void testVariablesAreNamedInEveryEngine() throws Exception {
        for (String engine : new String[] {"-Xint", "-Xcomp", "-XX:FullCompileThreshold=100", "-XX:+DeoptimizeALot"}) {
            GcLog log = new GcLog(Child.run(engine, "-Xbatch", "-Xms28m", "-Xmx28m", "-XX:+ProfileDeadSlots",
                    "-XX:+VerifyAfterGC", Program.class.getName()).exits(0).stdoutHas("sum 104865600").stdout);
            equal(3L * MB + 16, deadBytes(log, "buffer", "young"), engine);
            equal(12L * MB + 2 * 16 + 2 * 24, deadBytes(log, "graph", "old"), engine);
            that(deadBytes(log, "\\w+", "aliased") < 0, "what is still needed is not dead");
        }
    }

    static void testOnlyNamingTheTagsSwitchesTheProfileOn() throws Exception {
        that(!GcLog.of("", "soft").text().contains("Dead "), "gc* leaves it off");
        Child.run("-Xlog:gc+deadslots", Program.class.getName()).exits(0).stdoutHas("variable=graph");
    }

    static void testKeepingDeadLocalsContradictsIt() throws Exception {
        GcLog.launch("-XX:+KeepDeadLocals -XX:+ProfileDeadSlots", "max").exits(1).says("KeepDeadLocals")
                .says("ProfileDeadSlots");
    }
}
