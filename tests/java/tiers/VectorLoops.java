package tiers;

import java.util.Arrays;
import java.util.Random;

/** Runs loops that can be vectorised on seeded ranges, some overlapping or out of bounds, and prints a digest of each. */
final class VectorLoops {
    private VectorLoops() {
    }

    static void ints(int[] to, int[] from, int start, int end, int shift) {
        for (int i = start; i < end; i++) {
            to[i] += (from[i + shift] * 31 ^ from[i + shift] >>> 7) - (to[i] >> 3);
        }
    }

    static void longs(long[] to, long[] from, int start, int end, int shift) {
        for (int i = start; i <= end; i++) {
            to[i + shift] = (from[i] << 33 | from[i] >>> 5) + 0x123456789L;
        }
    }

    static void bytes(byte[] to, byte[] from, int start, int end, int shift) {
        for (int i = start; i < end; i++) {
            to[i] = (byte) ((to[i] ^ from[i + shift]) + 77);
        }
    }

    static void chars(char[] to, char[] from, int start, int end, int shift) {
        for (int i = start; i < end; i++) {
            to[i] = (char) (from[i + shift] * 301 + (to[i] << 2));
        }
    }

    static void doubles(double[] to, double[] from, int start, int end, int shift) {
        for (int i = start; i < end; i++) {
            to[i] = Math.sqrt(from[i + shift] * from[i + shift] + 0.1) / 3 - to[i];
        }
    }

    static void floats(float[] to, float[] from, int start, int end, int shift) {
        for (int i = start; i < end; i++) {
            to[i] = from[i + shift] * 0.3f - to[i] / 7;
        }
    }

    static int product(int[] left, int[] right, int start, int end, int shift) {
        int sum = 5;
        for (int i = start; i < end; i++) {
            sum += left[i] * right[i + shift];
        }
        return sum;
    }

    static long total(long[] values, int start, int end) {
        long sum = -1;
        for (int i = start; i < end; i++) {
            sum += values[i];
        }
        return sum;
    }

    /** The bits above a byte matter here, so lanes of bytes would be wrong. */
    static void halves(byte[] to, byte[] from, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = (byte) ((to[i] + from[i]) >> 1);
        }
    }

    static long widened(int[] values, byte[] weights, int start, int end) {
        long sum = 3;
        for (int i = start; i < end; i++) {
            sum += values[i] - (long) (weights[i] & 0xFF);
        }
        return sum;
    }

    static int greatest(char[] left, int[] right, int start, int end) {
        int greatest = Integer.MIN_VALUE + start;
        for (int i = start; i < end; i++) {
            greatest = Math.max(greatest, Math.min(-right[i], left[i] - 70_000));
        }
        return greatest;
    }

    static long parity(long[] values, int start, int end) {
        long parity = end;
        for (int i = start; i < end; i++) {
            parity ^= values[i] << 1;
        }
        return parity;
    }

    static int common(int[] values, int start, int end) {
        int bits = ~1;
        for (int i = start; i < end; i++) {
            bits &= values[i] | values[i] << 1 | values[i] << 2 | 0xF0F;
        }
        return bits;
    }

    static void signs(double[] to, double[] from, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = -Math.abs(from[i] - Math.floor(to[i] * 9) / 7);
        }
    }

    static void converted(float[] to, byte[] from, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = -(float) (from[i] * 1_000_001);
        }
    }

    static void scaled(double[] to, long[] from, int[] divisors, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = (double) (from[i] * 3 >> 2) / divisors[i];
        }
    }

    static void truncated(int[] to, float[] from, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] ^= (int) (from[i] * (to[i] & 0xF000_0003) / (to[i] & 3));
        }
    }

    static void rounded(long[] to, double[] from, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] ^= Math.round(from[i]);
        }
    }

    static int bits(long[] words, int start, int end) {
        int sum = start;
        for (int i = start; i < end; i++) {
            sum += Long.bitCount(words[i]);
        }
        return sum;
    }

    /** The sum is narrower than the lanes. */
    static int copied(long[] to, int[] from, int start, int end) {
        int sum = 7;
        for (int i = start; i < end; i++) {
            to[i] += from[i];
            sum += from[i];
        }
        return sum;
    }

    static double highest(double[] values, int start, int end) {
        double highest = -start;
        for (int i = start; i < end; i++) {
            highest = Math.max(highest, values[i]);
        }
        return highest;
    }

    static float lowest(float[] values, int start, int end) {
        float lowest = start;
        for (int i = start; i < end; i++) {
            lowest = Math.min(-values[i], lowest);
        }
        return lowest;
    }

    static void clamped(double[] to, double[] from, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = Math.min(Math.max(from[i], -0.0), -from[i]);
        }
    }

    /** Never throws, so its checks stay before the loop. */
    static void wrapped(int[] values, int start, int shift) {
        for (int i = start; i < start + 200; i++) {
            values[i + shift] += 3;
        }
    }

    public static void main(String[] args) {
        final int length = 400;
        Random random = new Random(1);
        int[][] ints = {random.ints(length).toArray(), random.ints(length).toArray()};
        long[][] longs = {random.longs(length).toArray(), random.longs(length).toArray()};
        double[][] doubles = {random.doubles(length).toArray(), random.doubles(length).toArray()};
        double[] extremes = random.doubles(length).map(x -> Math.scalb(x - 0.5, random.nextInt(80))).toArray();
        System.arraycopy(new double[] {Double.NaN, 1 / 0.0, -1 / 0.0, 0x1p63, -0.5, 2.5}, 0, extremes, 100, 6);
        byte[][] bytes = new byte[2][length];
        char[][] chars = new char[2][length];
        float[][] floats = new float[2][length];
        for (int i = 0; i < 2 * length; i++) {
            bytes[i % 2][i / 2] = (byte) random.nextInt();
            chars[i % 2][i / 2] = (char) random.nextInt();
            floats[i % 2][i / 2] = random.nextFloat();
        }
        // The greatest is a zero, whose sign depends on the range, or at the very end NaN.
        double[] zeros = random.doubles(length).map(x -> x < 0.5 ? -0.0 : -x).toArray();
        zeros[30] = 0.0;
        zeros[length - 20] = Double.NaN;
        float[] floatZeros = new float[length];
        for (int i = 0; i < length; i++) {
            floatZeros[i] = (float) zeros[i];
        }
        long[] digests = new long[23];
        for (int round = 0; round < 23_000; round++) {
            int kind = round % digests.length;
            int to = random.nextInt(2);
            int from = random.nextInt(2);
            int start = random.nextInt(60) - 1;
            int end = length + 3 - random.nextInt(round % 7 == 0 ? length : 100);
            int shift = round % 101 == 0 ? Integer.MAX_VALUE - 50 : random.nextInt(7) - 3;
            long result = 0;
            int origin = round < 22_000 ? 0 : Integer.MIN_VALUE;
            wrapped(ints[to], origin + 1, origin + kind);
            try {
                switch (kind) {
                    case 0 -> ints(ints[to], ints[from], start, end, shift);
                    case 1 -> longs(longs[to], longs[from], start, end, shift);
                    case 2 -> bytes(bytes[to], bytes[from], start, end, shift);
                    case 3 -> chars(chars[to], chars[from], start, end, shift);
                    case 4 -> doubles(doubles[to], doubles[from], start, end, shift);
                    case 5 -> floats(floats[to], floats[from], start, end, shift);
                    case 6 -> result = product(ints[to], ints[from], start, end, shift);
                    case 7 -> result = total(longs[to], start, end);
                    case 8 -> halves(bytes[to], bytes[from], start, end);
                    case 9 -> result = widened(ints[to], bytes[from], start, end);
                    case 10 -> result = greatest(chars[to], ints[from], start, end);
                    case 11 -> result = parity(longs[to], start, end);
                    case 12 -> result = common(ints[to], start + 1, start + 20 + to * 30);
                    case 13 -> signs(doubles[to], doubles[from], start, end);
                    case 14 -> converted(floats[to], bytes[from], start, end);
                    case 15 -> truncated(ints[to], floats[from], start, end);
                    case 16 -> rounded(longs[to], extremes, start, end);
                    case 17 -> result = bits(longs[to], start, end);
                    case 18 -> result = copied(longs[to], ints[from], start, end);
                    case 19 -> result = Double.hashCode(highest(to == 0 ? zeros : extremes, start + 200 * to * from, end));
                    case 20 -> result = Float.hashCode(lowest(to == 0 ? floatZeros : floats[from], start, end));
                    case 21 -> clamped(doubles[to], from == 0 ? zeros : extremes, start, end);
                    default -> scaled(doubles[to], longs[from], ints[from], start, end);
                }
            } catch (ArrayIndexOutOfBoundsException expected) {
                result = expected.getMessage().hashCode();
            }
            Object[] written = {ints[to], longs[to], bytes[to], chars[to], doubles[to], floats[to]};
            digests[kind] = 31 * digests[kind] + result + Arrays.deepHashCode(written);
        }
        System.out.println("digests " + Arrays.toString(digests));
    }
}
