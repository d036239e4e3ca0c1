package apps;

import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import java.util.Random;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** Threads share a bounded Caffeine cache of Guava collections. Scale: thousands of look-ups. */
public final class Caffeine {
    private static final int KEYS = 20_000;

    public static void main(String[] args) throws Exception {
        LoadingCache<Integer, Multiset<String>> cache = com.github.benmanes.caffeine.cache.Caffeine.newBuilder()
            .maximumSize(KEYS / 4).recordStats().build(Caffeine::countWords);
        Report.result("values", Parallel.run(Integer.parseInt(args[0]), seed -> {
            Random random = new Random(seed);
            Checksum checksum = new Checksum();
            for (int i = 0; i < 1000; i++) {
                int key = random.nextInt(1 + random.nextInt(1 + random.nextInt(KEYS)));
                if (i % 50 == 0) {
                    cache.invalidate(key);
                }
                checksum.add(Hashing.murmur3_32_fixed().hashUnencodedChars(cache.get(key).iterator().next()).asInt());
            }
            return checksum.value();
        }));
        Report.result("requests", cache.stats().requestCount());
    }

    private static Multiset<String> countWords(int key) {
        return ImmutableSortedMultiset.copyOf(Splitter.on(' ').split(Text.words(new Random(key), 6)));
    }
}
