package support;

/** Starts one thread for each task, with nothing to steer their order. */
public final class Race {
    public interface Task {
        void run() throws Exception;
    }

    private Race() {}

    public static Thread start(Task task) {
        Thread thread = new Thread() {
            @Override
            public void run() {
                try {
                    task.run();
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }
        };
        thread.start();
        return thread;
    }

    public static void run(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            threads[i] = start(tasks[i]);
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void check(boolean condition, String complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }

    /** A driver whose bug is its own is repaired by the argument {@code repaired}. */
    public static boolean isRepaired(String[] arguments) {
        return arguments.length > 0 && arguments[0].equals("repaired");
    }
}
