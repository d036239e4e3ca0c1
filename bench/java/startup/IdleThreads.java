package startup;

import java.util.concurrent.CountDownLatch;
import support.Report;

/** Starts threads that wait for ever, and exits once all are waiting. The scale is their number. */
public final class IdleThreads {
    private IdleThreads() {}

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        CountDownLatch started = new CountDownLatch(count);
        CountDownLatch never = new CountDownLatch(1);
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                started.countDown();
                try {
                    never.await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
            thread.setDaemon(true);
            thread.start();
        }
        started.await();
        Report.result("threads", Thread.activeCount());
    }
}
