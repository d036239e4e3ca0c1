package textbook;

import support.Race;

/** Producers and consumers share one wait set, and notify may wake the wrong kind. */
public final class NotifyOne {
    private boolean isFull;

    private synchronized void change(boolean fills, boolean wakesAll) throws InterruptedException {
        while (isFull == fills) {
            wait();
        }
        isFull = fills;
        if (wakesAll) {
            notifyAll();
        } else {
            notify();
        }
    }

    public static void main(String[] arguments) throws Exception {
        NotifyOne slot = new NotifyOne();
        Race.Task producer = () -> slot.change(true, Race.isRepaired(arguments));
        Race.Task consumer = () -> slot.change(false, Race.isRepaired(arguments));
        Race.run(producer, consumer, producer, consumer);
    }
}
