package gc;

import java.lang.ref.WeakReference;

/** Makes collections happen. */
final class Garbage {
    static volatile Object sink;

    private Garbage() {}

    /** Allocates until a weak reference to a new object is cleared, or more than the heap holds has been allocated. */
    static void untilCollected() {
        WeakReference<Object> sentinel = new WeakReference<>(new Object());
        for (long left = Runtime.getRuntime().maxMemory(); left >= 0 && !sentinel.refersTo(null); left -= 4096) {
            sink = new byte[4096];
        }
    }

    /** Collects until the condition holds: for what needs the reference handler, or more than one collection. */
    static void collectUntil(String claim, support.Check.Condition condition) throws Exception {
        support.Check.eventually(claim, () -> {
            System.gc();
            return condition.holds();
        });
    }
}
