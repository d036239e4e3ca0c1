package textbook;

import java.lang.ref.WeakReference;
import support.Race;

/** A weak reference is read twice, and a collection may come between. */
public final class WeakTwice {
    private final WeakReference<StringBuilder> cache = new WeakReference<>(new StringBuilder("entry"));

    private int length() {
        return cache.get() == null ? 0 : cache.get().length();
    }

    private int repairedLength() {
        StringBuilder entry = cache.get();
        return entry == null ? 0 : entry.length();
    }

    public static void main(String[] arguments) throws Exception {
        WeakTwice owner = new WeakTwice();
        Race.run(Race.isRepaired(arguments) ? owner::repairedLength : owner::length);
    }
}
