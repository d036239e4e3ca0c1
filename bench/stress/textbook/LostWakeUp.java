package textbook;

import support.Race;

/** The condition is tested outside the lock, so the notify can come before the wait. */
public final class LostWakeUp {
    private volatile boolean isReady;

    private synchronized void announce() {
        isReady = true;
        notifyAll();
    }

    private synchronized void pause(boolean testsAgain) throws InterruptedException {
        if (!testsAgain || !isReady) {
            wait();
        }
    }

    public static void main(String[] arguments) throws Exception {
        LostWakeUp signal = new LostWakeUp();
        Race.run(() -> {
            while (!signal.isReady) {
                signal.pause(Race.isRepaired(arguments));
            }
        }, signal::announce);
    }
}
