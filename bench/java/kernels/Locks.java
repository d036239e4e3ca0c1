package kernels;

import java.util.concurrent.locks.ReentrantLock;

/** One thread takes monitors, nested and not, and a ReentrantLock. */
public final class Locks extends Kernel {
    private static final class Counter {
        long value;

        synchronized void add(int amount) {
            value += amount;
        }
    }

    private final Counter[] counters = {new Counter(), new Counter(), new Counter(), new Counter()};
    private final ReentrantLock lock = new ReentrantLock();
    private long guarded;

    @Override
    long round(int seed) {
        for (int i = 0; i < 10_000; i++) {
            Counter counter = counters[i & 3];
            counter.add(seed);
            synchronized (counter) {
                counter.add(i);
                counters[(i + 1) & 3].add(1);
            }
            lock.lock();
            try {
                guarded += counter.value;
            } finally {
                lock.unlock();
            }
        }
        return guarded;
    }

    public static void main(String[] args) throws Throwable {
        new Locks().run(args);
    }
}
