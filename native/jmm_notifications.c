/* jmm_notifications.c: tells listeners of collections, and of pools that pass their thresholds. A thread, started by
 * the first request for either, does the calls. Usage is compared after each collection and each change of threshold.
 * The queue needs no lock: it is filled in pauses, and read by that thread while it is RUNNING. */
#include "base/clock.h"
#include "base/memory.h"
#include "native/jmm.h"
#include "runtime/after_collection.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/park.h"

/* The class library sets each high threshold and its low one to the same value. */
typedef enum { USAGE_HIGH = 901, USAGE_LOW, COLLECTION_HIGH, COLLECTION_LOW } ThresholdKind;

enum { QUEUE_LENGTH = 256 }; /* a listener that falls this far behind misses the oldest collections */

typedef struct {
    Handle sensor;                    /* a sun.management.Sensor */
    volatile int64_t threshold_bytes; /* 0 is none */
    bool is_on;
} Watch;

typedef struct {
    Collector collector;
    CollectorStatistics statistics;
} Collection;

static Watch usage_watches[JMM_POOL_COUNT], collection_watches[JMM_POOL_COUNT];
static volatile bool has_listeners[COLLECTOR_COUNT];

static Collection *queue;
static uint64_t queued_count, taken_count, seen_counts[COLLECTOR_COUNT];
static volatile uint32_t changes;

static void announce_change(void)
{
    atomic_add_u32(&changes, 1);
    park_wake(&changes, 1);
}

static void queue_new_collections(void)
{
    HeapStatistics statistics = heap_statistics();
    for (Collector collector = 0; collector < COLLECTOR_COUNT; collector++) {
        if (statistics.collectors[collector].count != seen_counts[collector])
            queue[queued_count++ % QUEUE_LENGTH] = (Collection){collector, statistics.collectors[collector]};
        seen_counts[collector] = statistics.collectors[collector].count;
    }
    if (queued_count - taken_count > QUEUE_LENGTH)
        taken_count = queued_count - QUEUE_LENGTH;
    announce_change();
}

/* A usage watch fires once as the usage rises; a collection watch after each collection that leaves too much. */
MAY_GC static void check_watch(Thread *t, Watch *watch, int pool, HeapUsage usage, bool repeats)
{
    int64_t threshold_bytes = watch->threshold_bytes;
    bool was_on = watch->is_on;
    watch->is_on = threshold_bytes && (int64_t)usage.used_bytes >= threshold_bytes;
    if (!watch->sensor.place || (watch->is_on == was_on && !(repeats && was_on)))
        return;
    HANDLE_SCOPE(t);
    Class *sensor_class = jmm_class(t, SYMBOL("sun/management/Sensor"));
    Handle usage_object = handle_new(t, sensor_class ? jmm_new_usage(t, pool, usage) : nullptr);
    if (!exception_pending(t) && watch->is_on)
        call_named(t, sensor_class, SYMBOL("trigger"), SYMBOL("(ILjava/lang/management/MemoryUsage;)V"), watch->sensor,
                   1, usage_object);
    else if (!exception_pending(t))
        call_named(t, sensor_class, SYMBOL("clear"), SYMBOL("()V"), watch->sensor);
    exception_take(t); /* one listener's failure must not silence the others */
}

MAY_GC THROWS static Handle new_string_unless_failed(Thread *t, const char *chars)
{
    return handle_new(t, exception_pending(t) ? nullptr : string_from_utf8(t, chars));
}

MAY_GC static void notify_listeners(Thread *t, const Collection *collection)
{
    HANDLE_SCOPE(t);
    Collector collector = collection->collector;
    Handle bean = jmm_manager_bean(collector);
    Handle info = handle_new(t, jmm_new_collection_info(t, collector, &collection->statistics));
    Handle name = new_string_unless_failed(t, jmm_manager_name(collector));
    Handle action = new_string_unless_failed(t, collector == COLLECTOR_YOUNG ? "end of minor GC" : "end of major GC");
    Handle cause = new_string_unless_failed(t, collection->statistics.cause);
    int64_t wall_nanos = clock_wall_nanos() - clock_uptime_nanos() + collection->statistics.end_nanos;
    if (!exception_pending(t))
        call_named(t, object_class(handle_get(bean)), SYMBOL("createGCNotification"),
                   SYMBOL("(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"),
                   bean, wall_nanos / NANOS_PER_MILLI, name, action, cause, info);
    exception_take(t);
}

MAY_GC static void report_collection(Thread *t, Collection collection)
{
    if (has_listeners[collection.collector])
        notify_listeners(t, &collection);
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        if (jmm_manages(collection.collector, pool))
            check_watch(t, &collection_watches[pool], pool, collection.statistics.after[pool], true);
    }
}

MAY_GC NORETURN static void run_notifier(Thread *t)
{
    for (;;) {
        uint32_t seen = atomic_load_u32(&changes);
        while (taken_count != queued_count)
            report_collection(t, queue[taken_count++ % QUEUE_LENGTH]);
        HeapStatistics statistics = heap_statistics();
        for (int pool = 0; pool < JMM_POOL_COUNT; pool++)
            check_watch(t, &usage_watches[pool], pool, jmm_pool_usage(&statistics, pool), false);
        thread_enter_safe(t);
        park_while(&changes, seen, NO_DEADLINE);
        thread_leave_safe(t);
    }
}

MAY_GC THROWS static void ensure_notifier(Thread *t)
{
    static volatile uint32_t is_started;
    if (!atomic_cas_u32(&is_started, false, true))
        return;
    if (!queue)
        queue = mem_alloc_zeroed(QUEUE_LENGTH, sizeof(Collection));
    HeapStatistics statistics = heap_statistics();
    for (Collector collector = 0; collector < COLLECTOR_COUNT; collector++)
        seen_counts[collector] = statistics.collectors[collector].count;
    after_collection_observer = queue_new_collections;
    is_started = thread_start_service(t, "Notification Thread", run_notifier);
}

static Watch *watch_of(jobject pool, ThresholdKind kind)
{
    return &(kind < COLLECTION_HIGH ? usage_watches : collection_watches)[jmm_pool_of(pool)];
}

void jmm_set_sensor(JNIEnv *env, jobject pool, jint kind, jobject sensor)
{
    ENTER_VM(t, env);
    Watch *watch = watch_of(pool, kind);
    if (!watch->sensor.place)
        atomic_store_pointer(&watch->sensor.place, global_handle_new(GLOBAL_STRONG, jni_object(sensor)).place);
}

/* Returns the former threshold. */
jlong jmm_set_threshold(JNIEnv *env, jobject pool, jint kind, jlong bytes)
{
    ENTER_VM(t, env);
    Watch *watch = watch_of(pool, kind);
    int64_t former_bytes = watch->threshold_bytes;
    watch->threshold_bytes = bytes;
    if (!exception_pending(t))
        ensure_notifier(t);
    announce_change();
    return former_bytes;
}

void jmm_set_collection_notifications(JNIEnv *env, jobject manager, jboolean is_enabled)
{
    ENTER_VM(t, env);
    has_listeners[jmm_manager_of(manager)] = is_enabled;
    ensure_notifier(t);
}
