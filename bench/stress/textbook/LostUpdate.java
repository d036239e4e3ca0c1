package textbook;

import java.util.concurrent.atomic.AtomicInteger;
import support.Race;

/** Two threads increment a volatile field. */
public final class LostUpdate {
    private volatile int count;
    private final AtomicInteger atomicCount = new AtomicInteger();

    public static void main(String[] arguments) throws Exception {
        LostUpdate shared = new LostUpdate();
        Race.Task task = Race.isRepaired(arguments) ? shared.atomicCount::incrementAndGet : () -> shared.count++;
        Race.run(task, task);
        Race.check(shared.count + shared.atomicCount.get() == 2, "an increment was lost");
    }
}
