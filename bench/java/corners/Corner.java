package corners;

import java.util.HashMap;
import java.util.Map;
import support.Report;

/** Times one feature, named by the property "workload", once it is warm. Scale: the size of its input. */
public final class Corner {
    private static final long WARM_UP_NANOS = 1_000_000_000;
    private static final long MEASURED_NANOS = 500_000_000;

    /** Gives the same result each time. */
    interface Round {
        long run() throws Throwable;
    }

    interface Feature {
        Round prepare(int size) throws Throwable;
    }

    private Corner() {}

    private static long repeat(Round round, long expected, long nanos) throws Throwable {
        long count = 0;
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; count++) {
            if (round.run() != expected) {
                throw new AssertionError("round " + count + " gave another result");
            }
        }
        return count;
    }

    public static void main(String[] args) throws Throwable {
        Map<String, Feature> features = new HashMap<>(Machinery.FEATURES);
        features.putAll(Threading.FEATURES);
        features.putAll(InputOutput.FEATURES);
        features.putAll(Library.FEATURES);
        features.putAll(Calling.FEATURES);
        features.putAll(Cryptography.FEATURES);
        String name = System.getProperty("workload");
        Round round = features.get(name).prepare(Integer.parseInt(args[0]));
        long result = round.run();
        Report.result(name, result);
        repeat(round, result, WARM_UP_NANOS);
        long cpu = Report.cpuNanos();
        long start = System.nanoTime();
        long count = repeat(round, result, MEASURED_NANOS);
        Report.times(System.nanoTime() - start, Report.cpuNanos() - cpu, count);
    }
}
