package support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs numbered jobs on a pool of threads. The result does not depend on the schedule. */
public final class Parallel {
    /** Fixed, so that every machine does the same work. */
    public static final int THREADS = 4;

    public interface Job {
        long run(int index) throws Exception;
    }

    private Parallel() {}

    /** Returns the checksum of the results of jobs 0 to {@code count - 1}, in that order. */
    public static long run(int count, Job job) throws InterruptedException, ExecutionException {
        return run(THREADS, count, job);
    }

    public static long run(int threads, int count, Job job) throws InterruptedException, ExecutionException {
        List<Callable<Long>> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            tasks.add(() -> job.run(index));
        }
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            Checksum checksum = new Checksum();
            for (Future<Long> result : pool.invokeAll(tasks)) {
                checksum.add(result.get());
            }
            return checksum.value();
        } finally {
            pool.shutdown();
        }
    }
}
