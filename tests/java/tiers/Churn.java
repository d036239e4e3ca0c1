package tiers;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import support.Check;
import support.Loader;
import support.Threads;

/** Keeps more code hot, in several threads, than the smallest code cache holds. */
public class Churn implements LongUnaryOperator {
    @Override
    public long applyAsLong(long value) {
        return Long.parseLong(new StringBuilder().append(value).toString()) + 1;
    }

    public static void main(String[] args) throws Exception {
        List<LongUnaryOperator> copies = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            copies.add((LongUnaryOperator) Loader.copyOf(Churn.class).getConstructor().newInstance());
        }
        Threads.inParallel(3, index -> {
            long value = 0;
            for (int round = 0; round < 3; round++) {
                for (LongUnaryOperator copy : copies) {
                    for (int i = 0; i < 200; i++) {
                        value = copy.applyAsLong(value);
                    }
                }
            }
            Check.equal(3L * 200 * 200, value);
            System.out.println("reached " + value);
        });
    }
}
