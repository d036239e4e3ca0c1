package textbook;

import support.Race;

/** A wait stands under an if, which only a spurious wake-up shows to be wrong. */
public final class WaitWithoutLoop {
    private String result;

    private synchronized void put() {
        result = "done";
        notifyAll();
    }

    private synchronized void take(boolean loops) throws InterruptedException {
        if (result == null) {
            do {
                wait();
            } while (loops && result == null);
        }
        Race.check(result != null, "there is no result yet");
    }

    public static void main(String[] arguments) throws Exception {
        WaitWithoutLoop box = new WaitWithoutLoop();
        Race.run(() -> box.take(Race.isRepaired(arguments)), box::put);
    }
}
