// flags: -Djava.library.path=@CMAKE_BINARY_DIR@/tests/jni
// stress-interval: 200
package jni;

import static support.Check.*;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import support.Check;

/** Arrays, strings and buffers through JNI. The natives are in tests/jni/data.c. */
public final class DataTest {
    static {
        System.loadLibrary("jnitest");
    }

    private static final int COMMIT = 1;
    private static final int ABORT = 2;

    static native boolean[] sliceBoolean(boolean[] array, int start, int count);
    static native byte[] sliceByte(byte[] array, int start, int count);
    static native char[] sliceChar(char[] array, int start, int count);
    static native short[] sliceShort(short[] array, int start, int count);
    static native int[] sliceInt(int[] array, int start, int count);
    static native long[] sliceLong(long[] array, int start, int count);
    static native float[] sliceFloat(float[] array, int start, int count);
    static native double[] sliceDouble(double[] array, int start, int count);
    static native void shiftBoolean(boolean[] array, int releaseMode);
    static native void shiftByte(byte[] array, int releaseMode);
    static native void shiftChar(char[] array, int releaseMode);
    static native void shiftShort(short[] array, int releaseMode);
    static native void shiftInt(int[] array, int releaseMode);
    static native void shiftLong(long[] array, int releaseMode);
    static native void shiftFloat(float[] array, int releaseMode);
    static native void shiftDouble(double[] array, int releaseMode);
    static native void clear(int[] array, int start, int count);
    static native Object[] filled(int length, Class<?> component, Object element);
    static native Object load(Object[] array, int index);
    static native void store(Object[] array, int index, Object element);
    static native String copyThroughChars(String string);
    static native String copyThroughCritical(String string);
    static native byte[] encode(String string);
    static native String substring(String string, int start, int count);
    static native String substringThroughUtf(String string, int start, int count);
    static native void addCritical(int[] sums, int[] terms);
    static native void holdCritical(char[] array, String string);
    static native boolean isHolding();
    static native void letGo();
    static native ByteBuffer wrapGreeting();
    static native int firstByte(Object buffer);
    static native long capacity(Object buffer);

    static void testArraysOfEveryType() {
        boolean[] booleans = {true, false, true};
        equal(new boolean[] {false, true}, sliceBoolean(booleans, 1, 2));
        shiftBoolean(booleans, 0);
        equal(new boolean[] {false, false, true}, booleans);
        byte[] bytes = {1, -2, 3};
        equal(new byte[] {-2, 3}, sliceByte(bytes, 1, 2));
        shiftByte(bytes, 0);
        equal(new byte[] {-2, -2, 3}, bytes);
        char[] chars = {'a', '\uffff', 'c'};
        equal(new char[] {'\uffff', 'c'}, sliceChar(chars, 1, 2));
        shiftChar(chars, 0);
        equal(new char[] {'\uffff', '\uffff', 'c'}, chars);
        short[] shorts = {1, -2, 3};
        equal(new short[] {-2, 3}, sliceShort(shorts, 1, 2));
        shiftShort(shorts, 0);
        equal(new short[] {-2, -2, 3}, shorts);
        int[] ints = {1, -2, 3};
        equal(new int[] {-2, 3}, sliceInt(ints, 1, 2));
        shiftInt(ints, 0);
        equal(new int[] {-2, -2, 3}, ints);
        long[] longs = {1, -2L << 40, 3};
        equal(new long[] {-2L << 40, 3}, sliceLong(longs, 1, 2));
        shiftLong(longs, 0);
        equal(new long[] {-2L << 40, -2L << 40, 3}, longs);
        float[] floats = {1, -2.5f, 3};
        equal(new float[] {-2.5f, 3}, sliceFloat(floats, 1, 2));
        shiftFloat(floats, 0);
        equal(new float[] {-2.5f, -2.5f, 3}, floats);
        double[] doubles = {1, -2.5, 3};
        equal(new double[] {-2.5, 3}, sliceDouble(doubles, 1, 2));
        shiftDouble(doubles, 0);
        equal(new double[] {-2.5, -2.5, 3}, doubles);
    }

    static void testReleaseModes() {
        int[] numbers = {1, 2};
        shiftInt(numbers, ABORT);
        equal(new int[] {1, 2}, numbers);
        shiftInt(numbers, COMMIT);
        equal(new int[] {2, 2}, numbers);
        shiftInt(new int[0], 0);
    }

    static void testRegionsAreChecked() {
        int[] numbers = {1, 2, 3};
        equal(new int[0], sliceInt(numbers, 3, 0));
        Class<? extends Throwable> error = ArrayIndexOutOfBoundsException.class;
        throwsExactly(error, "Array region 2..4 out of bounds for length 3", () -> clear(numbers, 2, 2));
        throwsExactly(error, "Array region -1..0 out of bounds for length 3", () -> sliceInt(numbers, -1, 1));
        throwsExactly(error, "Array region 2147483647..2147483649 out of bounds for length 3",
            () -> sliceInt(numbers, Integer.MAX_VALUE, 2));
        throwsExactly(error, "Length -1 is negative", () -> clear(numbers, 1, -1));
        equal(new int[] {1, 2, 3}, numbers);
    }

    static void testObjectArrays() {
        Object[] strings = filled(2, String.class, "a");
        same(String[].class, strings.getClass());
        store(strings, 1, null);
        equal(new String[] {"a", null}, strings);
        equal("a", load(strings, 0));
        throwsExactly(NegativeArraySizeException.class, () -> filled(-1, String.class, null));
        throwsExactly(ArrayIndexOutOfBoundsException.class, "Index 2 out of bounds for length 2",
            () -> load(strings, 2));
        throwsExactly(ArrayIndexOutOfBoundsException.class, () -> store(strings, -1, "b"));
        throwsExactly(ArrayStoreException.class,
            "type mismatch: can not store java.lang.Integer to java.lang.String[1]", () -> store(strings, 1, 5));
        throwsExactly(ArrayStoreException.class, "type mismatch: can not store java.lang.String to int[0][]",
            () -> store(new int[1][], 0, ""));
    }

    static void testStrings() {
        for (String string : List.of("", "ascii", "nul\0é", "wide\u20ac", "\ud83d\ude00\ud800")) {
            equal(string, copyThroughChars(string));
            equal(string, copyThroughCritical(string));
            for (int start = 0; start <= string.length(); start++) {
                equal(string.substring(start), substring(string, start, string.length() - start));
                equal(string.substring(start), substringThroughUtf(string, start, string.length() - start));
            }
        }
        equal("61c080c3a9eda0bdedb88000", java.util.HexFormat.of().formatHex(encode("a\0é\ud83d\ude00")));
        for (int length = 1; length < 20; length++) {
            for (int at = 0; at < length; at++) {
                for (char wide : new char[] {'\0', '\u0080'}) {
                    equal(length + 2, encode("\1".repeat(at) + wide + "\177".repeat(length - at - 1)).length);
                }
            }
        }
        throwsExactly(StringIndexOutOfBoundsException.class, () -> substring("abc", 2, 2));
        throwsExactly(StringIndexOutOfBoundsException.class, () -> substringThroughUtf("abc", 1, -1));
    }

    static void testCriticalSectionsNest() {
        int[] sums = {1, 2};
        addCritical(sums, new int[] {10, 20});
        addCritical(sums, sums);
        equal(new int[] {22, 44}, sums);
    }

    static void testDirectBuffers() {
        ByteBuffer greeting = wrapGreeting();
        equal("hello", StandardCharsets.US_ASCII.decode(greeting).toString());
        equal((int) 'e', firstByte(greeting.position(1).slice()));
        equal(4L, capacity(ByteBuffer.allocateDirect(16).asIntBuffer()));
        for (Object other : new Object[] {ByteBuffer.allocate(1), "no buffer"}) {
            equal(-1, firstByte(other));
            equal(-1L, capacity(other));
        }
    }

    public static void main(String[] args) {
        Check.run(DataTest.class, args);
    }
}
