package heap;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import support.Parallel;
import support.Report;

/** Caches whose entries live long enough to be promoted, then die. Scale: live megabytes, roughly. */
public final class LruCache {
    public static void main(String[] args) throws Exception {
        int capacity = Integer.parseInt(args[0]) * 5000 / Parallel.THREADS;
        Report.result("hits", Parallel.run(Parallel.THREADS, shard -> serve(new Random(shard), capacity)));
    }

    private static long serve(Random random, int capacity) {
        Map<Integer, long[]> cache = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, long[]> eldest) {
                return size() > capacity;
            }
        };
        long sum = 0;
        for (long request = 0; request < capacity * 30L; request++) {
            long[] value = cache.computeIfAbsent(random.nextInt(capacity * 3), key -> new long[4 + key % 24]);
            sum += value[0];
            value[0] = request;
        }
        return sum;
    }
}
