// flags: -Xmx48m
// stress-interval: 1000
package gc;

import static gc.Garbage.collectUntil;
import static java.lang.ref.Reference.reachabilityFence;
import static support.Check.equal;
import static support.Check.same;
import static support.Check.that;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;

/** Soft, weak, final and phantom references, in the order of strength that java.lang.ref specifies. */
public class ReferenceTest {
    static final AtomicInteger FINALIZED = new AtomicInteger();
    static volatile Phoenix risen;
    static volatile Object held;

    public static void main(String[] args) {
        Check.run(ReferenceTest.class, args);
    }

    static void testWeakReferenceFollowsItsReferentUntilItDies() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new Object();
        WeakReference<Object> weak = new WeakReference<>(held, queue);
        Garbage.untilCollected();
        same(held, weak.get());
        System.gc();
        same(held, weak.get());
        same(null, queue.poll());
        held = null;
        System.gc();
        same(null, weak.get());
        same(weak, queue.remove());
    }

    static void testEveryReferenceIsEnqueuedOnce() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Set<Reference<?>> waiting = new HashSet<>();
        for (int i = 0; i < 5000; i++) {
            waiting.add(i % 2 == 0
                    ? new WeakReference<>(new int[100], queue) : new PhantomReference<>(new int[100], queue));
        }
        Garbage.untilCollected();
        System.gc();
        while (!waiting.isEmpty()) {
            Reference<?> next = queue.remove();
            that(waiting.remove(next) && next.refersTo(null), "cleared, and not seen before");
        }
    }

    static void testClearedReferenceIsNotEnqueued() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new Object();
        WeakReference<Object> cleared = new WeakReference<>(held, queue);
        WeakReference<Object> other = new WeakReference<>(held, queue);
        cleared.clear();
        held = null;
        System.gc();
        same(other, queue.remove());
        same(null, queue.remove(10));
        reachabilityFence(cleared);
    }

    static void testSoftReachabilityKeepsWeakReferences() {
        SoftReference<Object[]> soft = new SoftReference<>(new Object[] {new Object()});
        WeakReference<Object> weak = new WeakReference<>(soft.get()[0]);
        System.gc();
        that(soft.get() != null, "a fresh soft reference outlives a collection of a roomy heap");
        same(soft.get()[0], weak.get());
    }

    static void testSoftReferencesGiveWayBeforeMemoryRunsOut() {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            cache.add(new SoftReference<>(new byte[100_000]));
        }
        same(null, cache.get(0).get());
    }

    static final class Tagged extends WeakReference<Object> {
        final Object tag = new int[] {7};

        Tagged() {
            super(new Object());
        }
    }

    static void testOtherFieldsOfAReferenceAreStrong() {
        Tagged tagged = new Tagged();
        System.gc();
        same(null, tagged.get());
        equal(new int[] {7}, tagged.tag);
    }

    static final class Phoenix {
        final int[] payload = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            FINALIZED.incrementAndGet();
            risen = this;
            throw new IllegalStateException("ignored");
        }
    }

    static void testWeakGoesBeforeFinalizationAndPhantomAfter() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        held = new Phoenix();
        WeakReference<Object> weak = new WeakReference<>(held);
        PhantomReference<Object> phantom = new PhantomReference<>(held, queue);
        held = null;
        collectUntil("the finalizer runs", () -> risen != null);
        System.gc();
        same(null, weak.get());
        that(phantom.refersTo(risen), "the phantom reference still has the resurrected object");
        equal(new int[] {42}, risen.payload);
        risen = null;
        collectUntil("the phantom reference is enqueued", () -> queue.poll() == phantom);
        equal(1, FINALIZED.get());
    }

    static class Counted implements Cloneable {
        static final AtomicInteger COUNT = new AtomicInteger();

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            COUNT.incrementAndGet();
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static void testHeirsClonesAndReflectedObjectsAreFinalized() throws Exception {
        new Counted() {}.copy();
        Counted.class.getDeclaredConstructor().newInstance();
        collectUntil("three finalizers run", () -> Counted.COUNT.get() == 3);
    }

    static void testCleaner() throws Exception {
        AtomicInteger cleaned = new AtomicInteger();
        Cleaner.create().register(new Object(), cleaned::incrementAndGet);
        collectUntil("the action runs", () -> cleaned.get() == 1);
    }

    static void testDirectBuffersAreReclaimedAtTheirLimit() {
        for (int i = 0; i < 16; i++) {
            equal((byte) 0, java.nio.ByteBuffer.allocateDirect(8 << 20).get(i));
        }
    }

    static void testWeakHashMap() throws Exception {
        held = new Object();
        Map<Object, String> map = new WeakHashMap<>(Map.of(held, "kept"));
        map.put(new Object(), "dropped");
        collectUntil("one entry is left", () -> map.size() == 1);
        equal("kept", map.get(held));
    }
}
