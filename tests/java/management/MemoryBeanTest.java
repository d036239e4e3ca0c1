// flags: -Xms24m -Xmx64m -XX:+UseSerialGC -XX:ParallelGCThreads=3
package management;

import static support.Check.equal;
import static support.Check.eventually;
import static support.Check.that;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import support.Check;

/** The memory, pool and collector beans, which carry the names of HotSpot's Serial collector. */
public class MemoryBeanTest {
    static final int BLOCK_BYTES = 8 << 20;
    static volatile Object sink;

    public static void main(String[] names) {
        Check.run(MemoryBeanTest.class, names);
    }

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals(name)).findAny().get();
    }

    static GarbageCollectorMXBean collector(int index) {
        return ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).get(index);
    }

    static void testCollectorsManageTheirPools() {
        equal("Copy", collector(0).getName());
        equal(List.of("Eden Space", "Survivor Space"), List.of(collector(0).getMemoryPoolNames()));
        equal("MarkSweepCompact", collector(1).getName());
        equal(List.of("Eden Space", "Survivor Space", "Tenured Gen"), List.of(collector(1).getMemoryPoolNames()));
        equal(List.of("MarkSweepCompact"), List.of(pool("Tenured Gen").getMemoryManagerNames()));
        equal(MemoryType.NON_HEAP, pool("Metaspace").getType());
        equal(null, pool("Metaspace").getCollectionUsage());
        that(pool("Metaspace").getUsage().getUsed() > 0, "classes take room");
        that(ManagementFactory.getMemoryPoolMXBeans().stream().anyMatch(pool -> pool.getName().startsWith("Code")),
                "compiled code has a pool");
    }

    static void testPoolsDivideTheInitialHeap() {
        long eden = pool("Eden Space").getUsage().getInit();
        long old = pool("Tenured Gen").getUsage().getInit();
        that(eden > 0 && old > 0, "each generation has a part");
        equal(24L << 20, eden + 2 * pool("Survivor Space").getUsage().getInit() + old);
        equal(old, pool("Tenured Gen").getPeakUsage().getInit());
    }

    static void testUsageShowsALiveArray() {
        sink = new byte[BLOCK_BYTES];
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        equal(Runtime.getRuntime().maxMemory(), heap.getMax());
        that(heap.getUsed() >= BLOCK_BYTES, "the heap holds it");
        MemoryPoolMXBean old = pool("Tenured Gen");
        that(old.getCollectionUsage().getUsed() >= BLOCK_BYTES, "it survived");
        sink = null;
        System.gc();
        that(old.getUsage().getUsed() < BLOCK_BYTES, "it is gone");
        that(old.getPeakUsage().getUsed() >= BLOCK_BYTES, "the peak remembers it");
        old.resetPeakUsage();
        that(old.getPeakUsage().getUsed() < BLOCK_BYTES, "the peak forgets it");
    }

    static void testCollectionsAreCountedAndDescribed() {
        long fullCount = collector(1).getCollectionCount();
        System.gc();
        GcInfo info = collector(1).getLastGcInfo();
        that(info.getId() > fullCount && info.getId() <= collector(1).getCollectionCount(), "it is the latest");
        that(info.getStartTime() <= info.getEndTime(), "it ends after it starts");
        equal(System.getProperty("java.vm.name").contains("Tenure") ? 3 : 1, info.get("GcThreadCount"));
        equal(0L, info.getMemoryUsageAfterGc().get("Eden Space").getUsed());

        long youngCount = collector(0).getCollectionCount();
        for (int i = 0; i < 10_000; i++) {
            sink = new byte[10_000];
        }
        that(collector(0).getCollectionCount() > youngCount, "100 MB do not fit without a young collection");
    }

    static void testListenersHearOfCollections() throws Exception {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        NotificationListener listener = (notification, handback) -> {
            var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
            heard.add(info.getGcName() + ", " + info.getGcAction() + ", " + info.getGcCause());
        };
        NotificationEmitter emitter = (NotificationEmitter) collector(1);
        emitter.addNotificationListener(listener, null, null);
        System.gc();
        eventually("it is told", () -> heard.contains("MarkSweepCompact, end of major GC, System.gc()"));
        emitter.removeNotificationListener(listener);
    }

    static void testListenersHearOfThresholds() throws Exception {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
                .addNotificationListener((notification, handback) -> heard.add(notification.getType()), null, null);
        sink = null;
        System.gc();
        MemoryPoolMXBean old = pool("Tenured Gen");
        old.setUsageThreshold(BLOCK_BYTES);
        old.setCollectionUsageThreshold(BLOCK_BYTES);
        equal(0L, old.getUsageThresholdCount());
        sink = new byte[BLOCK_BYTES];
        System.gc();
        eventually("both fire", () -> heard.equals(Set.of(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED,
                MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED)));
        equal(1L, old.getUsageThresholdCount());
        old.setUsageThreshold(0);
        old.setCollectionUsageThreshold(0);
    }
}
