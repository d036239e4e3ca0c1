package kernels;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Fills, searches, sorts and walks the JDK's maps, lists and queues. */
public final class Containers extends Kernel {
    private static long tally(Map<Integer, Integer> counts, List<Integer> keys) {
        for (Integer key : keys) {
            counts.put(key, counts.getOrDefault(key, 0) + 1);
        }
        long sum = 0;
        for (Map.Entry<Integer, Integer> entry : counts.entrySet()) {
            sum += entry.getKey() * entry.getValue() * entry.getValue();
        }
        return sum;
    }

    @Override
    long round(int seed) {
        List<Integer> keys = new ArrayList<>();
        for (int i = 0, state = seed; i < 600; i++) {
            state = next(state);
            keys.add(state >>> 23);
        }
        long sum = tally(new HashMap<>(), keys) + tally(new TreeMap<>(), keys) + tally(new ConcurrentHashMap<>(), keys);
        for (PriorityQueue<Integer> queue = new PriorityQueue<>(keys); queue.size() > 400;) {
            sum = sum * 3 + queue.poll();
        }
        Collections.sort(keys);
        return sum + keys.hashCode();
    }

    public static void main(String[] args) throws Throwable {
        new Containers().run(args);
    }
}
