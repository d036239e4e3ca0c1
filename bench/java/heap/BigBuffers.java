package heap;

import java.util.Random;
import support.Parallel;
import support.Report;

/** Buffers of 1 KB to 4 MB replace each other at random. Scale: live megabytes, roughly. */
public final class BigBuffers {
    private static final int PAGE_BYTES = 4096;

    public static void main(String[] args) throws Exception {
        int slots = Math.max(1, Integer.parseInt(args[0]) * 2 / Parallel.THREADS);
        Report.result("pages", Parallel.run(Parallel.THREADS, shard -> churn(new Random(shard), new byte[slots][0])));
    }

    private static long churn(Random random, byte[][] buffers) {
        long sum = 0;
        for (int i = 0; i < buffers.length * 150; i++) {
            int leastBytes = 1024 << random.nextInt(12);
            byte[] fresh = new byte[leastBytes + random.nextInt(leastBytes)];
            for (int at = 0; at < fresh.length; at += PAGE_BYTES) {
                fresh[at] = (byte) i;
            }
            int slot = random.nextInt(buffers.length);
            for (int at = 0; at < buffers[slot].length; at += PAGE_BYTES) {
                sum += buffers[slot][at];
            }
            buffers[slot] = fresh;
        }
        return sum;
    }
}
