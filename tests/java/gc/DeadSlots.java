package gc;

import java.util.concurrent.Semaphore;
import support.Threads;

/** Frames that hold the watched array in a slot that is never read again. Each tells whether it was freed. */
final class DeadSlots {
    private DeadSlots() {}

    static boolean inScope() {
        byte[] array = Probe.allocate();
        array[0] = 1;
        return Probe.isFreed();
    }

    static boolean outOfScope() {
        {
            byte[] array = Probe.allocate();
            array[0] = 1;
        }
        return Probe.isFreed();
    }

    static boolean reusedByAnInt() {
        {
            byte[] array = Probe.allocate();
            array[0] = 1;
        }
        int reuse = 0x12345679;
        return Probe.isFreed() && reuse > 0;
    }

    static boolean argument() {
        return receive(Probe.allocate());
    }

    private static boolean receive(byte[] array) {
        array[0] = 1;
        return Probe.isFreed();
    }

    static boolean writtenBeforeItsNextRead() {
        byte[] array = Probe.allocate();
        boolean freed = Probe.isFreed();
        array = new byte[1];
        return freed && array.length == 1;
    }

    static boolean inABlockedThread() throws Exception {
        Semaphore release = new Semaphore(0);
        Thread holder = Threads.start(() -> {
            byte[] array = Probe.allocate();
            array[0] = 1;
            release.acquire();
        });
        support.Check.eventually("the holder blocks", release::hasQueuedThreads);
        boolean freed = Probe.isFreed();
        release.release();
        holder.join();
        return freed;
    }
}
