package kernels;

import java.util.concurrent.locks.ReentrantLock;
import support.Parallel;

/** Four threads fight over a monitor and a ReentrantLock, and meet through wait and notifyAll. */
public final class ContendedLocks extends Kernel {
    private final Object monitor = new Object();
    private final ReentrantLock lock = new ReentrantLock();
    private long underMonitor;
    private long underLock;
    private long arrivals;

    private synchronized void meet() throws InterruptedException {
        long everyone = (arrivals / Parallel.THREADS + 1) * Parallel.THREADS;
        if (++arrivals == everyone) {
            notifyAll();
        }
        while (arrivals < everyone) {
            wait();
        }
    }

    private long fight(int seed) throws InterruptedException {
        for (int bout = 0; bout < 4; bout++) {
            meet();
            for (int i = 0; i < 8000; i++) {
                synchronized (monitor) {
                    underMonitor += next(seed + i);
                }
            }
            for (int i = 0; i < 2000; i++) {
                lock.lock();
                try {
                    underLock += i;
                } finally {
                    lock.unlock();
                }
            }
        }
        return seed;
    }

    @Override
    long round(int seed) throws Exception {
        Parallel.run(Parallel.THREADS, thread -> fight(seed + thread));
        return underMonitor + underLock;
    }

    public static void main(String[] args) throws Throwable {
        new ContendedLocks().run(args);
    }
}
