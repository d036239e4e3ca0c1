package natives;

import static support.Check.that;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import support.Check;
import support.Child;

/** Sorts of primitives, against the sort of their boxes. */
public class SortTest {
    static final Random RANDOM = new Random(7);
    static final double[] CORNERS = {Double.NaN, 0.0, -0.0, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, -1};

    public static void main(String[] args) {
        Check.run(SortTest.class, args);
    }

    static void check(int count, IntToLongFunction key) {
        long[] longs = IntStream.range(0, count + 2).mapToLong(key).toArray();
        int[] ints = new int[longs.length];
        double[] doubles = new double[longs.length];
        float[] floats = new float[longs.length];
        for (int i = 0; i < longs.length; i++) {
            ints[i] = (int) (longs[i] >> 32);
            doubles[i] = longs[i] % 7 == 0 ? CORNERS[i % CORNERS.length] : longs[i];
            floats[i] = (float) doubles[i];
        }
        Object[][] boxes = {
            Arrays.stream(longs).boxed().toArray(), Arrays.stream(ints).boxed().toArray(),
            Arrays.stream(doubles).boxed().toArray(), Arrays.stream(doubles).mapToObj(x -> (float) x).toArray()};
        for (Object[] each : boxes) {
            Arrays.sort(each, 1, count + 1);
        }
        Arrays.sort(longs, 1, count + 1);
        Arrays.sort(ints, 1, count + 1);
        Arrays.sort(doubles, 1, count + 1);
        Arrays.sort(floats, 1, count + 1);
        for (int i = 0; i < longs.length; i++) {
            boolean agree = (Long) boxes[0][i] == longs[i] && (Integer) boxes[1][i] == ints[i]
                && Double.compare((Double) boxes[2][i], doubles[i]) == 0
                && Float.compare((Float) boxes[3][i], floats[i]) == 0;
            that(agree, "the sorts agree");
        }
    }

    static void testEveryShortLength() {
        for (int count = 0; count < 300; count += count < 140 ? 1 : 7) {
            check(count, i -> RANDOM.nextLong());
        }
    }

    static void testFewDistinctKeysAndTheExtremes() {
        check(3000, i -> (long) RANDOM.nextInt(3) << 32);
        check(3000, i -> RANDOM.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE);
        check(3000, i -> i % 20 == 3 ? RANDOM.nextLong() : Long.MAX_VALUE);
    }

    static void testSoItIsWithoutAvx512() throws Exception {
        ProcessBuilder command = Child.command(SortTest.class.getName(), "testEveryShortLength",
                "testFewDistinctKeysAndTheExtremes", "testRunsAndPatterns");
        command.environment().put("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX512F");
        Child.run(command).exits(0);
    }

    static void testRunsAndPatterns() {
        check(5000, i -> (long) -i << 32);
        check(5000, i -> (long) (i % 16) << 32);
        check(5000, i -> RANDOM.nextLong() >> RANDOM.nextInt(40));
    }
}
