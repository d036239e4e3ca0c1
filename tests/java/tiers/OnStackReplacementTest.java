// flags: -Xbatch
package tiers;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import support.Check;
import support.Threads;

/** Each loop here runs long in a method that is called once, so only on-stack replacement can speed it up. */
public class OnStackReplacementTest {
    static final int TURNS = 100_000;
    static int counter;

    public static void main(String[] args) {
        Check.run(OnStackReplacementTest.class, args);
    }

    static String carryLocals(byte small, long large, float single, double wide, String text, int[] cells) {
        Object last = null;
        for (int i = 0; i < TURNS; i++) {
            large += small;
            single += 1;
            wide -= 0.5;
            cells[i & 1]++;
            last = i % 1000 == 999 ? new int[] {i} : last;
        }
        return small + " " + large + " " + single + " " + wide + " " + text + " " + cells[1] + " " + ((int[]) last)[0];
    }

    static void testLocalsOfEveryTypeCarryOver() {
        equal("-3 1099511327776 100001.0 -49999.75 kept 50000 99999",
                carryLocals((byte) -3, 1L << 40, 1, 0.25, "kept", new int[2]));
    }

    static void testNestedLoops() {
        long sum = 0;
        for (int outer = 0; outer < 300; outer++) {
            for (int middle = 0; middle < outer; middle++) {
                for (int inner = 0; inner < 10; inner++) {
                    sum += middle;
                }
            }
        }
        equal(10L * 300 * 299 * 298 / 6, sum);
    }

    static void testValuesOnTheOperandStackCarryOver() {
        long start = 7;
        equal(7L + TURNS, start + switch (counter & 0) {
            case 0 -> {
                int turns = 0;
                while (turns < TURNS) {
                    turns++;
                }
                yield turns;
            }
            default -> 0;
        });
    }

    static synchronized void overrunUnderLocks(Object lock, int[] cells) {
        synchronized (lock) {
            for (int i = 0; ; i++) {
                cells[i] = Thread.holdsLock(lock) ? 1 : 0;
            }
        }
    }

    static void testExceptionReleasesLocksTakenBeforeTheLoop() {
        Object lock = new Object();
        int[] cells = new int[TURNS];
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> overrunUnderLocks(lock, cells));
        equal(TURNS, java.util.Arrays.stream(cells).sum());
        that(!Thread.holdsLock(lock) && !Thread.holdsLock(OnStackReplacementTest.class), "both locks are free");
    }

    static void testThreadsEnterOneLoopTogether() throws Exception {
        Object lock = new Object();
        counter = 0;
        Threads.inParallel(4, index -> {
            for (int i = 0; i < TURNS; i++) {
                synchronized (lock) {
                    counter += index;
                }
            }
        });
        equal(6 * TURNS, counter);
    }

    static void testLoopThatTakesNewPathsLate() {
        long sum = 0;
        for (int i = 0; i < 4 * TURNS; i++) {
            if (i < TURNS) {
                sum += 1;
            } else if (i < 2 * TURNS) {
                sum += 10;
            } else {
                sum += Integer.signum(i) * 100;
            }
        }
        equal(211L * TURNS, sum);
    }
}
