package textbook;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import support.Race;

/** Three philosophers each take the ReentrantLock on their left first. */
public final class Philosophers {
    private static Race.Task dine(Lock first, Lock second) {
        return () -> {
            first.lock();
            second.lock();
            second.unlock();
            first.unlock();
        };
    }

    public static void main(String[] arguments) throws Exception {
        Lock a = new ReentrantLock();
        Lock b = new ReentrantLock();
        Lock c = new ReentrantLock();
        Race.run(dine(a, b), dine(b, c), Race.isRepaired(arguments) ? dine(a, c) : dine(c, a));
    }
}
