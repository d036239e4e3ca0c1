package heap;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import support.Parallel;
import support.Report;

/** Threads wait under 1,000 frames of references while a few allocate. Scale: tens of threads. */
public final class DeepStacks {
    private static final int DEPTH = 1000;

    private final Semaphore turns = new Semaphore(Parallel.THREADS);
    private final CountDownLatch deep;
    private final CountDownLatch finished;

    private DeepStacks(int threads) {
        deep = new CountDownLatch(threads);
        finished = new CountDownLatch(threads);
    }

    public static void main(String[] args) throws Exception {
        int threads = Integer.parseInt(args[0]) * 10;
        DeepStacks stacks = new DeepStacks(threads);
        Report.result("frames", Parallel.run(threads, threads, thread -> stacks.descend(DEPTH, new int[] {thread})));
    }

    private long descend(int depth, int[] above) throws InterruptedException {
        int[] here = {above[0] + depth};
        return (depth == 0 ? allocateInTurn() : descend(depth - 1, here)) + here[0] + above[0];
    }

    private long allocateInTurn() throws InterruptedException {
        long sum = 0;
        deep.countDown();
        deep.await();
        turns.acquire();
        try {
            long[][] recent = new long[64][0];
            for (int i = 0; i < 200_000; i++) {
                sum += recent[i % recent.length].length;
                recent[i % recent.length] = new long[i % 13];
            }
        } finally {
            turns.release();
            finished.countDown();
        }
        finished.await();
        return sum;
    }
}
