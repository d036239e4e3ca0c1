// flags: -Xbatch -XX:+IgnoreUnrecognizedVMOptions -XX:FullCompileThreshold=2000 -XX:-OmitStackTraceInFastThrow
package tiers;

import static support.Check.contains;
import static support.Check.equal;
import static support.Check.throwsExactly;

import support.Check;

/** Checks that fail so often that compiled code throws and catches for itself. */
public class HotExceptionsTest {
    static final int ROUNDS = 6000;

    static final int[] CELLS = {1, 2, 3};
    static final Object[] NAMES = new String[1];
    static final Object[] THINGS = {"text", 5, null};

    public static void main(String[] args) {
        Check.run(HotExceptionsTest.class, args);
    }

    static int attempt(int kind, int i) {
        switch (kind) {
            case 0:
                return CELLS[i + 2];
            case 1:
                return 7 / (1 - i);
            case 2:
                return ((String) THINGS[i]).length();
            case 3:
                NAMES[0] = THINGS[i];
                return 0;
            case 4:
                return new long[-4 * i].length;
            default:
                return THINGS[2 * i].hashCode();
        }
    }

    static String describe(int kind, int i) {
        try {
            attempt(kind, i);
            return "none";
        } catch (RuntimeException failure) {
            return failure.getStackTrace()[0].getMethodName() + " " + failure;
        }
    }

    static void testEachKeepsItsMessageAndItsTrace() {
        String[] expected = {
            "attempt java.lang.ArrayIndexOutOfBoundsException: Index 3 out of bounds for length 3",
            "attempt java.lang.ArithmeticException: / by zero",
            "attempt java.lang.ClassCastException: class java.lang.Integer cannot be cast to class java.lang.String",
            "attempt java.lang.ArrayStoreException: java.lang.Integer",
            "attempt java.lang.NegativeArraySizeException: -4",
            "attempt java.lang.NullPointerException: Cannot invoke \"Object.hashCode()\""};
        for (int i = 0; i < ROUNDS; i++) {
            equal("none", describe(i % 6, 0));
            contains(expected[i % 6], describe(i % 6, 1));
        }
    }

    static int tally(Object lock, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            try {
                sum += 100;
                synchronized (lock) {
                    sum += CELLS[i & 3] / (i & 1);
                }
            } catch (ArithmeticException ignored) {
                sum += 10;
            } catch (IndexOutOfBoundsException ignored) {
                sum += 1000;
            }
        }
        return sum;
    }

    static void testHandlersThatIgnoreTheExceptionSeeTheLatestValues() {
        Object lock = new Object();
        for (int i = 0; i < ROUNDS / 4; i++) {
            equal(2 * (400 + 10 + 2 + 10 + 1000), tally(lock, 8));
            equal(false, Thread.holdsLock(lock));
        }
    }

    static long[][][] cube(int x, int y) {
        return new long[x][y][];
    }

    static void testArraysOfSeveralDimensionsCheckEveryCount() {
        for (int i = 0; i < ROUNDS; i++) {
            long[][][] cube = cube(2, i & 3);
            equal(i & 3, cube[1].length);
            equal(false, cube[0] == cube[1]);
        }
        equal(null, cube(1, 1)[0][0]);
        throwsExactly(NegativeArraySizeException.class, () -> cube(0, -1));
    }
}
