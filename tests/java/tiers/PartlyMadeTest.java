// tenure-only
// not-in: stress compiled compiled-stress deoptimized interpreted keep-dead-locals
package tiers;

import static support.Check.equal;

import java.time.DayOfWeek;
import support.Check;
import support.Child;

/** Code that is thrown away while it allocates, as the first step of an instruction, still takes the other steps. */
public class PartlyMadeTest {
    static class Allocator {
        static volatile Object kept;

        static int faults(int turn) {
            DayOfWeek[] days = DayOfWeek.values();
            int[][] rows = new int[2][3];
            Long box = turn + 1000L;
            kept = new Object[] {days, rows, box};
            return days[turn % 7] == null || rows[1].length != 3 || box != turn + 1000L ? 1 : 0;
        }

        public static void main(String[] args) {
            int faults = 0;
            for (int turn = 0; turn < 20_000_000; turn++) {
                faults += faults(turn);
            }
            System.out.print(faults);
        }
    }

    public static void main(String[] args) {
        Check.run(PartlyMadeTest.class, args);
    }

    static void testClonesRowsAndBoxesAreWhole() throws Exception {
        equal("0", Child.run("-Xmn1m", "-XX:+DeoptimizeALot", "-XX:DeoptimizeALotMillis=2", "-XX:FullCompileThreshold=100",
                Allocator.class.getName()).exits(0).stdout);
    }
}
