package tiers;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Random;
import jdk.internal.misc.Unsafe;

/** As VectorLoops, for loops over buffers, array views and Unsafe's memory. */
final class RawLoops {
    private static final int LENGTH = 1600;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private RawLoops() {
    }

    static int viewed(byte[] bytes, int start, int end) {
        int sum = 1;
        for (int i = start; i <= end; i += 4) {
            sum += (int) INTS.get(bytes, i);
        }
        return sum;
    }

    static long direct(ByteBuffer buffer, int start, int end) {
        long sum = 0;
        for (int i = start; i < end; i++) {
            sum += buffer.get(i);
        }
        return sum;
    }

    static void floats(FloatBuffer buffer, int start, int end) {
        for (int i = start; i < end; i++) {
            buffer.put(i, start * 0.5f);
        }
    }

    /** The base is an array or null, and the counter may be negative. */
    static void either(Object base, long offset, int start, int end) {
        for (int i = start; i < end; i += 2) {
            long place = offset + i * 4;
            UNSAFE.putLongUnaligned(base, place, UNSAFE.getLongUnaligned(base, place) + 0x1234_5678_9AL);
        }
    }

    /** Each turn may read what the last one wrote. */
    static void overlapping(long to, long from, int end) {
        for (int i = 0; i < end; i++) {
            UNSAFE.putByte(to + i, (byte) (UNSAFE.getByte(from + i) + 1));
        }
    }

    public static void main(String[] args) {
        Random random = new Random(2);
        byte[] bytes = new byte[LENGTH];
        ByteBuffer buffer = ByteBuffer.allocateDirect(LENGTH).order(ByteOrder.nativeOrder());
        long memory = UNSAFE.allocateMemory(LENGTH);
        long[] digests = new long[5];
        for (int round = 0; round < 5000; round++) {
            random.nextBytes(bytes);
            buffer.put(0, bytes);
            UNSAFE.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, memory, LENGTH);
            int start = random.nextInt(60);
            int end = LENGTH - 4 - random.nextInt(round % 7 == 0 ? LENGTH : 100);
            long result = 0;
            switch (round % digests.length) {
                case 0 -> result = viewed(bytes, start, end);
                case 1 -> result = direct(buffer, start, end);
                case 2 -> floats(buffer.asFloatBuffer(), start, end / 4);
                case 3 -> either(round % 2 == 0 ? bytes : null,
                        (round % 2 == 0 ? Unsafe.ARRAY_BYTE_BASE_OFFSET : memory) + 120, start - 30, end / 4 - 32);
                default -> overlapping(memory + round % 3, memory, end);
            }
            result += Arrays.hashCode(bytes) + buffer.hashCode();
            UNSAFE.copyMemory(null, memory, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, LENGTH);
            digests[round % digests.length] = 31 * digests[round % digests.length] + result + Arrays.hashCode(bytes);
        }
        System.out.println("digests " + Arrays.toString(digests));
    }
}
