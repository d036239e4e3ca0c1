package support;

/** Daemon threads whose exceptions fail the test. */
public final class Threads {
    public interface Worker {
        void run(int index) throws Throwable;
    }

    private Threads() {}

    public static Thread start(Check.Action action) {
        return start(0, action);
    }

    public static Thread start(long stackBytes, Check.Action action) {
        Thread thread = new Thread(null, () -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                Check.unexpected(thrown);
            }
        }, "worker", stackBytes);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Runs {@code count} workers at once and waits for them all. */
    public static void inParallel(int count, Worker worker) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = start(() -> worker.run(index));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void awaitState(Thread thread, Thread.State state) throws Exception {
        Check.eventually("the thread is " + state, () -> thread.getState() == state);
    }
}
