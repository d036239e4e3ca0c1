package kernels;

import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Creates, composes and calls lambdas and method references, with and without boxing. */
public final class Lambdas extends Kernel {
    private static int fold(int start, IntUnaryOperator map, IntBinaryOperator combine) {
        int result = start;
        for (int i = 0; i < 8; i++) {
            result = combine.applyAsInt(result, map.applyAsInt(i));
        }
        return result;
    }

    @Override
    long round(int seed) {
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            int captured = seed + i;
            IntUnaryOperator scale = x -> x * captured;
            Function<Integer, Integer> boxed = x -> x ^ captured;
            sum += fold(i, scale, Integer::sum) + fold(i, scale.andThen(Kernel::next), Math::max)
                + boxed.andThen(Integer::bitCount).apply(i);
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        new Lambdas().run(args);
    }
}
