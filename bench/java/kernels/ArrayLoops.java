package kernels;

import java.util.Arrays;

/** Loops over arrays of primitives: a sieve, a sort, a histogram, a matrix product and copies. */
public final class ArrayLoops extends Kernel {
    private static final int ORDER = 32;

    private final boolean[] composite = new boolean[20_000];
    private final int[] numbers = new int[ORDER * ORDER * 2];
    private final int[][] matrix = new int[ORDER][ORDER];

    private int sieve() {
        Arrays.fill(composite, false);
        int primes = 0;
        for (int i = 2; i < composite.length; i++) {
            if (!composite[i]) {
                primes++;
                for (int multiple = 2 * i; multiple < composite.length; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        return primes;
    }

    private long square() {
        long sum = 0;
        for (int[] row : matrix) {
            int[] product = new int[ORDER];
            for (int k = 0; k < ORDER; k++) {
                for (int column = 0; column < ORDER; column++) {
                    product[column] += row[k] * matrix[k][column];
                }
            }
            sum += Arrays.hashCode(product);
        }
        return sum;
    }

    @Override
    long round(int seed) {
        byte[] histogram = new byte[256];
        for (int i = 0, state = seed; i < numbers.length; i++) {
            numbers[i] = state = next(state);
            histogram[state >>> 24]++;
        }
        for (int row = 0; row < ORDER; row++) {
            System.arraycopy(numbers, row * ORDER, matrix[row], 0, ORDER);
        }
        Arrays.sort(numbers);
        return sieve() + square() + Arrays.hashCode(histogram) + Arrays.hashCode(numbers);
    }

    public static void main(String[] args) throws Throwable {
        new ArrayLoops().run(args);
    }
}
