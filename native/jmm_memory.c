/* jmm_memory.c: memory pools and their managers. Monitoring tools match on names, so these are the Serial collector's.
 */
#include "base/clock.h"
#include "base/flags.h"
#include "diag/memory_report.h"
#include "gc/barrier.h"
#include "linker/loader.h"
#include "native/jmm.h"
#include "runtime/allocate.h"
#include "runtime/box.h"
#include "runtime/call.h"
#include "runtime/java_string.h"

#define MEMORY_USAGE SYMBOL("java/lang/management/MemoryUsage")
#define FACTORY SYMBOL("sun/management/ManagementFactoryHelper")
#define COLLECTOR_BEAN SYMBOL("com/sun/management/internal/GarbageCollectorExtImpl")

enum { WHOLE_HEAP = -1 };

static const char *const pool_names[JMM_POOL_COUNT] = {
    [POOL_NURSERY] = "Eden Space",      [POOL_SURVIVOR] = "Survivor Space", [POOL_OLD] = "Tenured Gen",
    [JMM_POOL_METASPACE] = "Metaspace", [JMM_POOL_CODE] = "CodeCache",
};

static const struct {
    const char *name;
    uint32_t pools; /* a bit each */
} managers[JMM_MANAGER_COUNT] = {
    [COLLECTOR_YOUNG] = {"Copy", 1 << POOL_NURSERY | 1 << POOL_SURVIVOR},
    [COLLECTOR_FULL] = {"MarkSweepCompact", (1 << POOL_COUNT) - 1},
    [JMM_MANAGER_METASPACE] = {"Metaspace Manager", 1 << JMM_POOL_METASPACE},
    [JMM_MANAGER_CODE] = {"CodeCacheManager", 1 << JMM_POOL_CODE},
};

/* Global handles, made on first use. */
static Handle pool_beans[JMM_POOL_COUNT], manager_beans[JMM_MANAGER_COUNT];

static size_t peak_bytes[JMM_POOL_COUNT]; /* the highest readings of the pools outside the heap */

static int index_of(const Handle *beans, int count, jobject bean)
{
    while (count-- && !(bean && handle_get(beans[count]) == jni_object(bean)))
        continue;
    return count;
}

int jmm_pool_of(jobject bean)
{
    return index_of(pool_beans, JMM_POOL_COUNT, bean);
}

int jmm_manager_of(jobject bean)
{
    return index_of(manager_beans, JMM_MANAGER_COUNT, bean);
}

Handle jmm_manager_bean(int manager)
{
    return manager_beans[manager];
}

const char *jmm_manager_name(int manager)
{
    return managers[manager].name;
}

bool jmm_manages(int manager, int pool)
{
    return managers[manager].pools >> pool & 1;
}

MAY_GC THROWS static Object *new_pool_bean(Thread *t, int pool)
{
    Class *factory = jmm_class(t, FACTORY);
    Handle name = handle_new(t, factory ? string_from_utf8(t, pool_names[pool]) : nullptr);
    if (exception_pending(t))
        return nullptr;
    bool is_heap = pool < POOL_COUNT;
    int64_t usage_threshold = pool == POOL_OLD || !is_heap ? 0 : -1; /* -1 if the pool can have none */
    int64_t collection_threshold = is_heap ? 0 : -1;
    return ref_decode(call_named(t, factory, SYMBOL("createMemoryPool"),
                                 SYMBOL("(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;"), name,
                                 is_heap, usage_threshold, collection_threshold)
                          .ref);
}

MAY_GC THROWS static Object *new_manager_bean(Thread *t, int manager)
{
    Class *cls = nullptr;
    if (manager < COLLECTOR_COUNT) {
        cls = loader_try_load(t, loader_boot(), COLLECTOR_BEAN); /* absent without the module jdk.management */
        if (!cls && !exception_pending(t))
            cls = jmm_class(t, SYMBOL("sun/management/GarbageCollectorImpl"));
    } else {
        cls = jmm_class(t, SYMBOL("sun/management/MemoryManagerImpl"));
    }
    Handle name = handle_new(t, cls ? string_from_utf8(t, managers[manager].name) : nullptr);
    return exception_pending(t) ? nullptr : call_constructor(t, cls, SYMBOL("(Ljava/lang/String;)V"), name);
}

typedef struct {
    Handle *beans;
    int count;
    MAY_GC THROWS Object *(*create)(Thread *t, int index);
} BeanKind;

MAY_GC THROWS static Object *bean_at(Thread *t, BeanKind kind, int index)
{
    Handle *bean = &kind.beans[index];
    if (!atomic_load_pointer(&bean->place)) {
        Object *object = kind.create(t, index);
        if (exception_pending(t))
            return nullptr;
        Handle made = global_handle_new(GLOBAL_STRONG, object);
        if (!atomic_cas_pointer(&bean->place, nullptr, made.place))
            global_handle_free(GLOBAL_STRONG, made);
    }
    return handle_get(*bean);
}

/* `chosen` has a bit for each bean. */
MAY_GC THROWS static Object *new_bean_array(Thread *t, const Symbol *interface, BeanKind kind, uint32_t chosen)
{
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, jmm_new_array(t, interface, __builtin_popcount(chosen)));
    for (int index = 0, filled = 0; index < kind.count && !exception_pending(t); index++) {
        if (chosen >> index & 1) {
            Object *bean = bean_at(t, kind, index);
            array_store_ref(handle_get(array), filled++, bean);
        }
    }
    return exception_pending(t) ? nullptr : handle_get(array);
}

jobjectArray jmm_get_pools(JNIEnv *env, jobject manager_bean)
{
    ENTER_VM(t, env);
    int manager = jmm_manager_of(manager_bean);
    uint32_t chosen = manager < 0 ? (1 << JMM_POOL_COUNT) - 1 : managers[manager].pools;
    BeanKind kind = {pool_beans, JMM_POOL_COUNT, new_pool_bean};
    return jni_local(t, new_bean_array(t, SYMBOL("java/lang/management/MemoryPoolMXBean"), kind, chosen));
}

jobjectArray jmm_get_managers(JNIEnv *env, jobject pool_bean)
{
    ENTER_VM(t, env);
    int pool = jmm_pool_of(pool_bean);
    uint32_t chosen = 0;
    for (int manager = 0; manager < JMM_MANAGER_COUNT; manager++)
        chosen |= (uint32_t)(pool < 0 || jmm_manages(manager, pool)) << manager;
    BeanKind kind = {manager_beans, JMM_MANAGER_COUNT, new_manager_bean};
    return jni_local(t, new_bean_array(t, SYMBOL("java/lang/management/MemoryManagerMXBean"), kind, chosen));
}

static HeapUsage native_usage(int pool, bool is_peak)
{
    HeapUsage usage =
        pool == JMM_POOL_CODE ? code_cache_usage() : (HeapUsage){metadata_used_bytes(), 0, flags.MaxMetaspaceSize};
    peak_bytes[pool] = MAX(peak_bytes[pool], usage.used_bytes);
    usage.used_bytes = usage.committed_bytes = is_peak ? peak_bytes[pool] : usage.used_bytes;
    return usage;
}

HeapUsage jmm_pool_usage(const HeapStatistics *statistics, int pool)
{
    return pool >= POOL_COUNT ? native_usage(pool, false) : statistics->pools[pool];
}

void jmm_reset_peak(int pool)
{
    if (pool >= POOL_COUNT)
        peak_bytes[pool] = 0;
    else
        heap_reset_peak(pool);
}

/* Metadata and code begin with no memory. A maximum of 0 is none. */
MAY_GC THROWS Object *jmm_new_usage(Thread *t, int pool, HeapUsage usage)
{
    Class *cls = jmm_class(t, MEMORY_USAGE);
    size_t initial_bytes = pool == WHOLE_HEAP  ? flags.InitialHeapSize
                           : pool < POOL_COUNT ? pool_initial_bytes(pool)
                                               : 0;
    int64_t used = (int64_t)usage.used_bytes;
    int64_t committed = MAX((int64_t)usage.committed_bytes, used);
    int64_t max = usage.max_bytes ? MAX((int64_t)usage.max_bytes, committed) : -1;
    return cls ? call_constructor(t, cls, SYMBOL("(JJJJ)V"), (int64_t)initial_bytes, used, committed, max) : nullptr;
}

jobject jmm_get_usage(JNIEnv *env, jboolean is_heap)
{
    ENTER_VM(t, env);
    if (is_heap)
        return jni_local(t, jmm_new_usage(t, WHOLE_HEAP, heap_usage()));
    HeapUsage metadata = native_usage(JMM_POOL_METASPACE, false), code = native_usage(JMM_POOL_CODE, false);
    HeapUsage total = {metadata.used_bytes + code.used_bytes, 0,
                       metadata.max_bytes ? metadata.max_bytes + code.max_bytes : 0};
    return jni_local(t, jmm_new_usage(t, JMM_POOL_METASPACE, total));
}

jobject jmm_get_pool_usage(JNIEnv *env, jobject bean)
{
    ENTER_VM(t, env);
    int pool = jmm_pool_of(bean);
    HeapStatistics statistics = heap_statistics();
    return jni_local(t, jmm_new_usage(t, pool, jmm_pool_usage(&statistics, pool)));
}

jobject jmm_get_pool_peak(JNIEnv *env, jobject bean)
{
    ENTER_VM(t, env);
    int pool = jmm_pool_of(bean);
    HeapUsage peak = pool >= POOL_COUNT ? native_usage(pool, true) : heap_statistics().peaks[pool];
    return jni_local(t, jmm_new_usage(t, pool, peak));
}

jobject jmm_get_pool_usage_after_collection(JNIEnv *env, jobject bean)
{
    ENTER_VM(t, env);
    int pool = jmm_pool_of(bean);
    if (pool >= POOL_COUNT)
        return nullptr;
    HeapStatistics statistics = heap_statistics();
    const CollectorStatistics *young = &statistics.collectors[COLLECTOR_YOUNG];
    const CollectorStatistics *full = &statistics.collectors[COLLECTOR_FULL];
    bool is_young_latest = jmm_manages(COLLECTOR_YOUNG, pool) && young->end_nanos > full->end_nanos;
    return jni_local(t, jmm_new_usage(t, pool, (is_young_latest ? young : full)->after[pool]));
}

jint jmm_get_extra_info(JNIEnv *env, jobject manager, JmmExtraInfo *infos, jint capacity)
{
    if (capacity < JMM_EXTRA_COUNT)
        return 0;
    infos[0] = (JmmExtraInfo){"GcThreadCount", 'I', "Number of GC threads"};
    return JMM_EXTRA_COUNT;
}

/* Collections keep no record of the other pools, which therefore show their present usage. */
MAY_GC THROWS static void store_usages(Thread *t, Handle array, const HeapUsage *heap_pools)
{
    for (int pool = 0; pool < JMM_POOL_COUNT && !exception_pending(t); pool++) {
        Object *usage = jmm_new_usage(t, pool, pool < POOL_COUNT ? heap_pools[pool] : native_usage(pool, false));
        array_store_ref(handle_get(array), pool, usage);
    }
}

void jmm_get_last_collection(JNIEnv *env, jobject manager, JmmCollection *collection)
{
    ENTER_VM(t, env);
    CollectorStatistics last = heap_statistics().collectors[jmm_manager_of(manager)];
    store_usages(t, jni_handle(collection->usages_before), last.before);
    store_usages(t, jni_handle(collection->usages_after), last.after);
    collection->index = exception_pending(t) ? 0 : (jlong)last.count;
    collection->start_millis = last.start_nanos / NANOS_PER_MILLI;
    collection->end_millis = last.end_nanos / NANOS_PER_MILLI;
    collection->extra_count = JMM_EXTRA_COUNT;
    collection->extras[0].i = (jint)flags.ParallelGCThreads;
}

MAY_GC THROWS static Handle new_usages(Thread *t, const HeapUsage *heap_pools)
{
    Handle array = handle_new(t, exception_pending(t) ? nullptr : jmm_new_array(t, MEMORY_USAGE, JMM_POOL_COUNT));
    store_usages(t, array, heap_pools);
    return array;
}

MAY_GC THROWS Object *jmm_new_collection_info(Thread *t, Collector collector, const CollectorStatistics *collection)
{
    HANDLE_SCOPE(t);
    Handle bean = manager_beans[collector];
    Slot builder_slot = call_named(t, object_class(handle_get(bean)), SYMBOL("getGcInfoBuilder"),
                                   SYMBOL("()Lcom/sun/management/internal/GcInfoBuilder;"), bean);
    if (exception_pending(t))
        return nullptr;
    Handle builder = handle_new(t, ref_decode(builder_slot.ref));
    Handle before = new_usages(t, collection->before), after = new_usages(t, collection->after);
    Handle extras = handle_new(t, exception_pending(t) ? nullptr : array_new_of(t, known.Object, JMM_EXTRA_COUNT));
    Class *info_class = exception_pending(t) ? nullptr : jmm_class(t, SYMBOL("com/sun/management/GcInfo"));
    Object *thread_count = info_class ? box_new(t, TYPE_INT, slot_of_int((jint)flags.ParallelGCThreads)) : nullptr;
    if (!thread_count)
        return nullptr;
    array_store_ref(handle_get(extras), 0, thread_count);
    return call_constructor(t, info_class,
                            SYMBOL("(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                                   "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"),
                            builder, (int64_t)collection->count, collection->start_nanos / NANOS_PER_MILLI,
                            collection->end_nanos / NANOS_PER_MILLI, before, after, extras);
}
