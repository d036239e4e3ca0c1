// flags: -Xbatch -Xmx64m
package tiers;

import static support.Check.equal;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;

/** What the back end does on its own account: addresses that it keeps, and arguments that do not fit below rsp. */
public class MachineCodeTest {
    static final int WARM = 50_000;
    static final int LENGTH = 64;

    public static void main(String[] args) {
        Check.run(MachineCodeTest.class, args);
    }

    /** Goes round the arrays until told to stop, with no call in the loop, and returns how many steps it took. */
    static long circle(int[] counts, Object[] marks, Object mark, AtomicInteger progress, int goal) {
        long steps = 0;
        do {
            counts[(int) steps & LENGTH - 1]++;
            marks[(int) steps & LENGTH - 1] = mark;
            steps++;
        } while (progress.get() < goal || steps < LENGTH);
        return steps;
    }

    static void testALoopFollowsArraysThatMoveAtItsPoll() throws Exception {
        AtomicInteger progress = new AtomicInteger();
        for (int i = 0; i < WARM / LENGTH * 2; i++) {
            circle(new int[LENGTH], new Object[LENGTH], "warm", progress, 0);
        }
        for (int goal = 1; goal <= 4; goal++) {
            Object[] garbage = {new byte[4096]};
            int[] counts = new int[LENGTH];
            Object[] marks = new Object[LENGTH];
            Object mark = new Object();
            Thread collector = new Thread(() -> {
                garbage[0] = null;
                System.gc();
                System.gc();
                progress.incrementAndGet();
            });
            collector.start();
            long steps = circle(counts, marks, mark, progress, goal);
            collector.join();
            equal(steps, Arrays.stream(counts).asLongStream().sum());
            equal((long) LENGTH, Arrays.stream(marks).filter(each -> each == mark).count());
        }
    }

    static int neighbours(int[] numbers, int before) {
        return numbers[before + 1] + numbers[before + 2];
    }

    static void testAnIndexMayBeTheSumOfANegativeNumberAndAConstant() {
        int[] numbers = {1, 20, 300};
        for (int i = 0; i < WARM; i++) {
            equal(i % 2 == 0 ? 21 : 320, neighbours(numbers, i % 2 - 1));
        }
    }

    static double weigh(long a, long b, long c, long d, long e, long f, long g, int h, String i, double j, int depth) {
        if (depth > 0) {
            return weigh(b, c, d, e, f, g, a, h + 1, i, j * 2, depth - 1) + a;
        }
        return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + h + i.length() + j;
    }

    static void testArgumentsBeyondTheRedZoneArriveInEveryTier() {
        for (int i = 0; i < WARM; i++) {
            equal(28 + 140 + 7 + i + 3 + 64.0, weigh(1, 2, 3, 4, 5, 6, 7, i, "far", 0.5, 7));
        }
    }
}
