// stress-interval: 10000
package library;

import static support.Check.equal;
import static support.Check.same;
import static support.Check.throwsExactly;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;
import support.Check;

/** System.arraycopy and the methods of Arrays that a VM may replace with its own code. */
public class ArraysTest {
    public static void main(String[] args) {
        Check.run(ArraysTest.class, args);
    }

    static void testOverlappingCopiesOfEveryWidth() {
        Random random = new Random(1);
        for (Class<?> type : new Class<?>[] {byte.class, short.class, int.class, long.class, double.class,
                Object.class}) {
            for (int length = 0; length <= 70; length++) {
                int from = random.nextInt(10);
                int to = random.nextInt(10);
                Object actual = Array.newInstance(type, 80);
                Object expected = Array.newInstance(type, 80);
                for (int i = 0; i < 80; i++) {
                    Array.set(actual, i, (byte) -i);
                    Array.set(expected, i, (byte) -(i >= to && i < to + length ? i - to + from : i));
                }
                System.arraycopy(actual, from, actual, to, length);
                equal(expected, actual);
            }
        }
    }

    static void outside(String message, Object array, int from, int to, int length) {
        throwsExactly(ArrayIndexOutOfBoundsException.class, "arraycopy: " + message,
                () -> System.arraycopy(array, from, array, to, length));
    }

    static void testCopyBounds() {
        outside("source index -1 out of bounds for int[3]", new int[3], -1, 0, 0);
        outside("destination index -1 out of bounds for object array[3]", new String[3], 0, -1, 1);
        outside("length -1 is negative", new byte[3], 0, 0, -1);
        outside("last source index 4 out of bounds for long[3]", new long[3], 4, 0, 0);
        outside("last destination index 4 out of bounds for char[3]", new char[3], 0, 2, 2);
        outside("last source index 2147483648 out of bounds for object array[3]", new Object[3], 1, 0,
                Integer.MAX_VALUE);
        System.arraycopy(new int[3], 3, new int[0], 0, 0);
    }

    static void mismatched(String message, Object source, Object destination) {
        throwsExactly(ArrayStoreException.class, "arraycopy: " + message,
                () -> System.arraycopy(source, 0, destination, 0, 2));
    }

    static void testCopyTypes() {
        mismatched("source type java.lang.String is not an array", "text", new int[2]);
        mismatched("destination type java.lang.String is not an array", new int[2], "text");
        mismatched("type mismatch: can not copy boolean[] into byte[]", new boolean[0], new byte[0]);
        mismatched("type mismatch: can not copy int[] into object array[]", new int[2], new Object[2]);
        mismatched("type mismatch: can not copy object array[] into int[]", new Object[2], new int[2]);
        mismatched("type mismatch: can not copy java.lang.Integer[] into java.lang.String[]", new Integer[] {1, 2},
                new String[2]);
        String[] partial = {"x", "y"};
        mismatched("element type mismatch: can not cast one of the elements of java.lang.Object[] "
                + "to the type of the destination array, "
                + "java.lang.String", new Object[] {"a", 1}, partial);
        equal(new String[] {"a", "y"}, partial);
        System.arraycopy(new Integer[2], 0, partial, 0, 2);
        equal(new String[2], partial);
    }

    static void testDifferenceIsFoundAtEveryPosition() {
        for (int length = 1; length <= 40; length++) {
            for (int at = 0; at < length; at++) {
                byte[] bytes = new byte[length];
                char[] chars = new char[length];
                int[] ints = new int[length];
                long[] longs = new long[length];
                bytes[at] = -128;
                chars[at] = 0x8000;
                ints[at] = 1 << 31;
                longs[at] = 1L << 63;
                equal(new int[] {at, at, at, at, -128, 128, -1}, new int[] {Arrays.mismatch(bytes, new byte[length]),
                    Arrays.mismatch(chars, new char[length]), Arrays.mismatch(ints, new int[length]),
                    Arrays.mismatch(longs, new long[length]),
                    Arrays.compare(bytes, new byte[length]), Arrays.compareUnsigned(bytes, new byte[length]),
                    Arrays.mismatch(bytes, at + 1, length, new byte[length], 0, length - at - 1)});
                equal(false, Arrays.equals(bytes, new byte[length]) || Arrays.equals(chars, new char[length]));
            }
        }
    }

    static void testEqualityCorners() {
        equal(new boolean[] {true, false, false, true, false},
                new boolean[] {Arrays.equals((byte[]) null, null), Arrays.equals(new char[0], null),
            Arrays.equals(new byte[1], new byte[2]),
            Arrays.equals(new double[] {Double.NaN, 1}, new double[] {Double.longBitsToDouble(-1), 1}),
            Arrays.equals(new float[] {1, 0f}, new float[] {1, -0f})});
    }

    static void testFillCopyAndHash() {
        short[] shorts = new short[5];
        Arrays.fill(shorts, 1, 4, (short) -2);
        equal(new short[] {0, -2, -2, -2, 0}, shorts);
        throwsExactly(ArrayStoreException.class, () -> Arrays.fill(new String[1], 1));
        equal(new String[] {"b", null}, Arrays.copyOfRange(new String[] {"a", "b"}, 1, 3));
        same(String[].class, Arrays.copyOf(new Object[] {"a"}, 2, String[].class).getClass());
        throwsExactly(ArrayStoreException.class, () -> Arrays.copyOf(new Object[] {1}, 1, String[].class));
        throwsExactly(NegativeArraySizeException.class, () -> Arrays.copyOf(new Object[1], -1));
        throwsExactly(IllegalArgumentException.class, "2 > 1", () -> Arrays.copyOfRange(new byte[3], 2, 1));
        equal(31 * (31 - 1) + 2, Arrays.hashCode(new byte[] {-1, 2}));
        throwsExactly(IndexOutOfBoundsException.class, "Index 0 out of bounds for length -1",
                () -> java.util.Objects.checkIndex(0, -1));
    }
}
