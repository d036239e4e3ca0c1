package textbook;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import support.Race;

/** A test and an update of a concurrent map are each atomic, but not together. */
public final class CheckThenAct {
    public static void main(String[] arguments) throws Exception {
        Map<String, Integer> sessions = new ConcurrentHashMap<>();
        AtomicInteger opened = new AtomicInteger();
        Race.Task task = () -> {
            if (Race.isRepaired(arguments)) {
                sessions.computeIfAbsent("user", key -> opened.incrementAndGet());
            } else if (!sessions.containsKey("user")) {
                sessions.put("user", opened.incrementAndGet());
            }
        };
        Race.run(task, task);
        Race.check(opened.get() == 1, "two sessions were opened");
    }
}
