package heap;

import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;
import support.Parallel;
import support.Report;

/** Weak maps whose keys die both young and old. Scale: live megabytes, roughly. */
public final class WeakMaps {
    private record Key(long id) {}

    public static void main(String[] args) throws Exception {
        int keys = Integer.parseInt(args[0]) * 8000 / Parallel.THREADS;
        Report.result("values", Parallel.run(Parallel.THREADS, shard -> churn(new Random(shard), new Key[keys])));
    }

    /** Looks up only keys that it holds, so the result does not depend on when the others are cleared. */
    private static long churn(Random random, Key[] held) {
        Map<Key, long[]> map = new WeakHashMap<>();
        long sum = 0;
        for (long id = 0; id < held.length * 20L; id++) {
            Key key = new Key(id);
            map.put(key, new long[] {id});
            if (id % 2 == 0) {
                int slot = random.nextInt(held.length);
                sum += held[slot] == null ? 0 : map.get(held[slot])[0];
                held[slot] = key;
            }
        }
        return sum;
    }
}
