// flags: -Xbatch -XX:+IgnoreUnrecognizedVMOptions -XX:FullCompileThreshold=2000
package tiers;

import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.util.Arrays;
import java.util.function.IntConsumer;
import support.Check;
import support.Threads;

/** Each method is optimised for tame arguments, and then given those that its optimisations did not expect. */
public class OptimisedCornersTest {
    static Object leaked;

    static final class Pair {
        int first;
        byte second;
        Pair inner;

        Pair(int first, int second) {
            this.first = first;
            this.second = (byte) second;
        }
    }

    static int sumAtMostTen(Iterable<Integer> numbers) {
        int sum = 0;
        for (int number : numbers) {
            if ((sum += number) > 10) {
                break;
            }
        }
        return sum;
    }

    /** The iterators of the two kinds of set count in different fields at one offset. */
    static void testFieldsOfTwoClassesAtOneOffsetStayApart() {
        Iterable<Integer> two = java.util.Set.of(1, 2);
        Iterable<Integer> none = java.util.Set.of();
        for (int i = 0; i < 20_000; i++) {
            equal(i % 5 == 0 ? 0 : 3, sumAtMostTen(i % 5 == 0 ? none : two));
        }
    }

    public static void main(String[] args) {
        Check.run(OptimisedCornersTest.class, args);
    }

    static void warm(IntConsumer call) {
        for (int i = 0; i < 4000; i++) {
            call.accept(i);
        }
    }

    static Object[] boxAndLeave(int small, long large, boolean leaves) {
        Integer first = small;
        Long total = 0L;
        for (int i = 0; i < 3; i++) {
            total += large;
        }
        return leaves ? new Object[] {first, total, first} : null;
    }

    static void testBoxesThatWereNeverMadeComeFromTheCache() {
        warm(i -> boxAndLeave(i, i, false));
        Object[] boxes = boxAndLeave(-128, 42, true);
        that(boxes[0] == Integer.valueOf(-128) && boxes[1] == Long.valueOf(126), "small boxes are the cache's");
        boxes = boxAndLeave(1000, 1L << 32, true);
        that(boxes[0] == boxes[2], "one box is one object");
        equal(1000, boxes[0]);
        equal(3L << 32, boxes[1]);
    }

    static int compareBoxes(int a, int b, long c) {
        Integer first = a;
        Integer second = b;
        Long third = c;
        return (first == second ? 1 : 0) + (third == Long.valueOf(c) ? 2 : 0);
    }

    static void testBoxesAreTheSameObjectOnlyWithinTheCache() {
        warm(i -> compareBoxes(i & 255, i & 511, i & 255));
        equal(3, compareBoxes(127, 127, -128));
        equal(0, compareBoxes(128, 128, 1L << 32));
        equal(2, compareBoxes(-129, -129, 127));
    }

    static double[] extremes(double a, double b) {
        return new double[] {Math.min(a, b), Math.max(a, b), Math.min((float) a, (float) b),
            Math.max((float) a, (float) b), Math.floor(a), Math.ceil(a), Math.rint(a), Math.fma(a, a, b),
            Math.fma((float) a, 2f, (float) b), Math.pow(a, 2)};
    }

    static void testMathKeepsNanAndTheSignOfZero() {
        warm(i -> extremes(i / 3.0, 700));
        equal("[-0.0, 0.0, -0.0, 0.0, -0.0, -0.0, -0.0, 0.0, 0.0, 0.0]", Arrays.toString(extremes(-0.0, 0.0)));
        equal("[-0.0, 0.0, -0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]", Arrays.toString(extremes(0.0, -0.0)));
        equal("[NaN, NaN, NaN, NaN, 2.0, 3.0, 2.0, NaN, NaN, 6.25]", Arrays.toString(extremes(2.5, Double.NaN)));
        equal("[-0.5, 1.0, -0.5, 1.0, -1.0, -0.0, -0.0, 1.25, 0.0, 0.25]", Arrays.toString(extremes(-0.5, 1)));
        equal(0x1p-60, extremes(1 + 0x1p-30, -1 - 0x1p-29)[7]);
    }

    static String rounded(double x) {
        return Math.round(x) + " " + Math.round((float) x);
    }

    static void testRoundingTakesHalvesUpAndSaturates() {
        warm(i -> rounded(i / 3.0));
        double[] values = {0.5, -0.5, 2.5, -2.5, Math.nextDown(0.5), Math.nextDown(-0.5), -1e-30, 0x1p52 + 1, 0x1p23 + 1,
            Double.MAX_VALUE, Double.NEGATIVE_INFINITY, Double.NaN};
        equal("[1 1, 0 0, 3 3, -2 -2, 0 1, -1 0, 0 0, 4503599627370497 2147483647, 8388609 8388609, "
                + "9223372036854775807 2147483647, -9223372036854775808 -2147483648, 0 0]",
                Arrays.stream(values).mapToObj(OptimisedCornersTest::rounded).toList().toString());
    }

    static void fill(int[] cells, int from, int to, int offset) {
        for (int i = from; i < to; i++) {
            cells[i + offset] = i;
        }
    }

    static void testTurnsBeforeABadIndexStillHappen() {
        int[] cells = new int[64];
        warm(i -> fill(cells, 0, 60, 2));
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> fill(cells, 100, 200, -90));
        equal(153, cells[63]);
        fill(cells, Integer.MIN_VALUE, Integer.MIN_VALUE + 3, Integer.MIN_VALUE);
        equal(Integer.MIN_VALUE + 2, cells[2]);
        fill(cells, Integer.MAX_VALUE - 40, Integer.MAX_VALUE, 40 - Integer.MAX_VALUE);
        equal(Integer.MAX_VALUE - 1, cells[39]);
        fill(null, 5, 5, 0);
    }

    static void mark(int[] cells, int count) {
        for (int i = 0; i < count; i++) {
            cells[i * 512] = 1;
        }
    }

    static void testIndexThatWrapsBackIntoTheArrayThrows() {
        int[] cells = new int[512 * 20];
        warm(i -> mark(cells, 20));
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> mark(cells, (1 << 23) + 2));
    }

    static int sumEveryThird(int[] cells, int from, int to) {
        int sum = 0;
        for (int i = from; i <= to; i += 3) {
            sum += cells[i - from];
        }
        return sum;
    }

    static void testCounterThatWrapsAroundGoesOn() {
        int[] cells = new int[300];
        warm(i -> sumEveryThird(cells, 7, 299));
        throwsExactly(ArrayIndexOutOfBoundsException.class,
                () -> sumEveryThird(cells, Integer.MAX_VALUE - 100, Integer.MAX_VALUE - 1));
    }

    static int countDown(long from, long to) {
        int turns = 0;
        for (long i = from; i > to; i--) {
            turns++;
        }
        return turns;
    }

    static void testUnrolledLoopMakesEveryNumberOfTurns() {
        warm(i -> countDown(100, 0));
        for (int turns = 0; turns < 30; turns++) {
            equal(turns, countDown(turns, 0));
            equal(turns, countDown(Long.MAX_VALUE, Long.MAX_VALUE - turns));
            equal(turns, countDown(Long.MIN_VALUE + turns, Long.MIN_VALUE));
        }
    }

    static int sumIfPair(Object object, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += object instanceof Pair pair ? pair.inner.first : 1;
        }
        return sum;
    }

    static void testLoadStaysBehindItsClassTest() {
        Pair pair = new Pair(0, 0);
        pair.inner = new Pair(2, 0);
        warm(i -> sumIfPair(i % 16 == 0 ? "" : i % 16 == 1 ? null : pair, 20));
        equal(40, sumIfPair(pair, 20));
        equal(20, sumIfPair(new long[] {-1, -1}, 20));
        equal(20, sumIfPair(null, 20));
    }

    static int accumulate(int count, int leakAt) {
        Pair total = new Pair(0, 0);
        for (int i = 0; i < count; i++) {
            total = i % 3 == 0 ? new Pair(total.first + i, total.second + 100) : total;
            total.first++;
            if (i == leakAt) {
                leaked = total;
            }
        }
        return total.first * 1000 + total.second;
    }

    static void testObjectThatALoopReplacesIsRebuilt() {
        warm(i -> accumulate(10, -1));
        equal(28_000 - 112, accumulate(10, -1));
        equal(28_000 - 112, accumulate(10, 4));
        equal(9, ((Pair) leaked).first);
        equal((byte) -56, ((Pair) leaked).second);
    }

    static int writeThroughEither(boolean takesFirst) {
        Pair first = new Pair(1, 0);
        Pair either = takesFirst ? first : new Pair(2, 0);
        either.first = 5;
        return first.first;
    }

    static void testMergedObjectKeepsItsIdentity() {
        warm(i -> writeThroughEither(i % 2 == 0));
        equal(5, writeThroughEither(true));
        equal(1, writeThroughEither(false));
    }

    static boolean lockNested(int value) {
        Pair outer = new Pair(value, 0);
        Pair inner = new Pair(value, 0);
        outer.inner = inner;
        synchronized (outer) {
            synchronized (inner) {
                inner.first++;
                if (value < 0) {
                    leaked = outer;
                    return Thread.holdsLock(outer) && Thread.holdsLock(outer.inner) && outer.inner == inner;
                }
            }
        }
        return inner.first > value;
    }

    static void testLocksThatWereLeftOutAreTakenOnDeoptimising() {
        warm(OptimisedCornersTest::lockNested);
        that(lockNested(-8), "both objects are locked, and each is rebuilt once");
        Pair outer = (Pair) leaked;
        equal(-7, outer.inner.first);
        that(!Thread.holdsLock(outer) && !Thread.holdsLock(outer.inner), "both are released");
    }

    static final boolean[] BOOLEANS = new boolean[3];
    static final byte[] BYTES = new byte[3];
    static final char[] CHARS = new char[3];
    static final short[] SHORTS = new short[3];
    static final int[] INTS = new int[16];
    static final long[] LONGS = new long[3];
    static final float[] FLOATS = new float[3];
    static final double[] DOUBLES = new double[3];
    static final Number[] NUMBERS = new Number[16];
    static final int[][] NO_ROWS = {};

    static void storeInConstants(int index, int value) {
        BOOLEANS[index] = value % 2 != 0;
        BYTES[index] = (byte) value;
        CHARS[index] = (char) value;
        SHORTS[index] = (short) value;
        INTS[15 - index] = value;
        LONGS[index] = (long) value << 31;
        FLOATS[index] = value;
        DOUBLES[index] = value;
        NUMBERS[15 - index] = value;
    }

    static Object[] cloneConstants() {
        return new Object[] {BOOLEANS.clone(), BYTES.clone(), CHARS.clone(), SHORTS.clone(), INTS.clone(), LONGS.clone(),
            FLOATS.clone(), DOUBLES.clone(), NUMBERS.clone(), NO_ROWS.clone()};
    }

    static void testClonesOfConstantArraysHaveTheirPresentContents() {
        Object[] originals = {BOOLEANS, BYTES, CHARS, SHORTS, INTS, LONGS, FLOATS, DOUBLES, NUMBERS, NO_ROWS};
        warm(i -> {
            storeInConstants(i % 3, -12_345 * i);
            Object[] copies = cloneConstants();
            that(Arrays.deepEquals(originals, copies), "the copies are equal");
            for (int kind = 0; kind < copies.length; kind++) {
                that(copies[kind] != originals[kind] && copies[kind].getClass() == originals[kind].getClass(),
                        "a copy is another array of the same class");
            }
        });
    }

    static String cloneBetweenStores(int value, boolean leaves) {
        storeInConstants(1, value);
        boolean[] booleans = BOOLEANS.clone();
        byte[] bytes = BYTES.clone();
        char[] chars = CHARS.clone();
        short[] shorts = SHORTS.clone();
        int[] ints = INTS.clone();
        long[] longs = LONGS.clone();
        float[] floats = FLOATS.clone();
        double[] doubles = DOUBLES.clone();
        Number[] numbers = NUMBERS.clone();
        storeInConstants(1, 0);
        return leaves ? booleans[1] + " " + bytes[1] + " " + (int) chars[1] + " " + shorts[1] + " " + ints[14] + " "
                + longs[1] + " " + floats[1] + " " + doubles[1] + " " + numbers[14] : null;
    }

    static void testClonesThatWereNeverMadeMissLaterStores() {
        warm(i -> cloneBetweenStores(i, false));
        String expected = "true -3 65533 -3 -3 -6442450944 -3.0 -3.0 -3";
        warm(i -> equal(expected, cloneBetweenStores(-3, true)));
    }

    static int lockAgainBelow(Object outer, Object inner, int[] count, Runnable innermost) {
        synchronized (outer) {
            synchronized (inner) {
                synchronized (outer) {
                    synchronized (inner) {
                        innermost.run();
                    }
                }
                return Thread.holdsLock(outer) && Thread.holdsLock(inner) ? ++count[0] : -1;
            }
        }
    }

    /** Waiting inflates the lock while it is held twice, and later turns find it inflated. */
    static void testLockIsEnteredAgainBelowAnother() {
        Object outer = new Object();
        Object inner = new Object();
        int[] count = {0};
        Runnable[] actions = {() -> {}, () -> {}, () -> {}, System::gc, () -> {
            try {
                outer.wait(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }};
        warm(i -> lockAgainBelow(outer, inner, count, actions[i % 3]));
        for (int i = 0; i < 3 * actions.length; i++) {
            equal(count[0] + 1, lockAgainBelow(outer, inner, count, actions[i % actions.length]));
            that(!Thread.holdsLock(outer) && !Thread.holdsLock(inner), "both locks are free");
        }
        equal(4015, count[0]);
    }

    /** Each thread has a lock of its own below the one that they share, which it must not take for that one. */
    static void testLockThatAnotherThreadHoldsIsNotEnteredAgain() throws Exception {
        Object shared = new Object();
        int[] count = {0};
        Threads.inParallel(3, index -> {
            Object own = new Object();
            warm(i -> lockAgainBelow(own, shared, count, () -> {
                int before = count[0];
                if (i % 50 == 0) {
                    Thread.yield();
                }
                equal(before, count[0]);
            }));
        });
        equal(3 * 4000, count[0]);
    }
}
