// stress-interval: 20000
package threads;

import static support.Check.equal;
import static support.Check.that;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import support.Check;
import support.Threads;

/** 5,000 threads are alive at once, and the objects in their frames survive a collection. */
public class ManyThreadsTest {
    static final int COUNT = 5000;

    public static void main(String[] args) {
        Check.run(ManyThreadsTest.class, args);
    }

    static void testFiveThousandLiveThreads() throws Exception {
        CountDownLatch started = new CountDownLatch(COUNT);
        CountDownLatch release = new CountDownLatch(1);
        AtomicLong sum = new AtomicLong();
        Thread[] threads = new Thread[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int number = i + 1;
            threads[i] = Threads.start(() -> {
                int[] own = {number};
                started.countDown();
                release.await();
                sum.addAndGet(own[0]);
            });
        }
        started.await();
        that(Thread.activeCount() > COUNT, "all are alive");
        System.gc();
        release.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        equal((long) COUNT * (COUNT + 1) / 2, sum.get());
    }
}
