/* jmm_threads.c: ThreadMXBean. The class library has checked the lengths of the arrays, and most ids. */
#include "base/clock.h"
#include "base/lock.h"
#include "diag/thread_snapshot.h"
#include "gc/barrier.h"
#include "native/jmm.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "threads/thread_list.h"
#include "threads/thread_status.h"

#define THREAD_INFO SYMBOL("java/lang/management/ThreadInfo")

enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000, NOT_ALIVE = -1 };

typedef struct {
    Handle ids; /* null for every thread */
    uint32_t max_depth;
    bool with_monitors, with_synchronizers;
} Query;

/* The snapshot of an id that is not alive is all zeros. */
typedef VECTOR(ThreadSnapshot) Snapshots;

static Snapshots take_snapshots_in_pause(Thread *t, const Query *query)
{
    Snapshots snapshots = {};
    LockGraph graph = lock_graph_build();
    const Object *ids = handle_get(query->ids);
    uint32_t count = ids ? (uint32_t)array_length(ids) : thread_list.threads.count;
    for (uint32_t i = 0; i < count; i++) {
        Thread *thread = ids ? thread_with_id(ARRAY_ELEMENTS(ids, int64_t)[i]) : thread_list.threads.items[i];
        if (thread && thread->is_counted)
            VECTOR_PUSH(&snapshots, thread_snapshot_take(t, &graph, thread, query->max_depth));
        else if (ids)
            VECTOR_PUSH(&snapshots, (ThreadSnapshot){});
    }
    lock_graph_free(&graph);
    if (query->with_synchronizers)
        thread_snapshots_add_synchronizers(t, snapshots.items, snapshots.count);
    return snapshots;
}

static int64_t delay_millis(Delays delays)
{
    return thread_delays_are_timed ? delays.nanos / NANOS_PER_MILLI : -1;
}

/* A thread does not hold the monitor that it is waiting on. */
static void drop_unwanted_monitors(ThreadSnapshot *snapshot, bool with_monitors)
{
    const Object *released = status_is_parked(snapshot->status) ? nullptr : handle_get(snapshot->awaited_lock);
    uint32_t kept = 0;
    VECTOR_FOR_EACH (monitor, &snapshot->monitors) {
        if (with_monitors && handle_get(monitor->object) != released)
            snapshot->monitors.items[kept++] = *monitor;
    }
    snapshot->monitors.count = kept;
}

MAY_GC THROWS static Handle new_array_unless_failed(Thread *t, BasicType type, uint32_t length)
{
    return handle_new(t, exception_pending(t) ? nullptr : array_new(t, known.array_of[type], (int32_t)length));
}

MAY_GC THROWS static Object *new_thread_info(Thread *t, const ThreadSnapshot *snapshot)
{
    HANDLE_SCOPE(t);
    Handle trace = handle_new(t, backtrace_to_elements(t, &snapshot->trace));
    Handle monitors = new_array_unless_failed(t, TYPE_REFERENCE, snapshot->monitors.count);
    Handle depths = new_array_unless_failed(t, TYPE_INT, snapshot->monitors.count);
    Handle synchronizers = new_array_unless_failed(t, TYPE_REFERENCE, snapshot->synchronizers.count);
    Class *info_class = exception_pending(t) ? nullptr : jmm_class(t, THREAD_INFO);
    if (!info_class)
        return nullptr;
    for (int32_t i = 0; i < (int32_t)snapshot->monitors.count; i++) {
        array_store_ref(handle_get(monitors), i, handle_get(snapshot->monitors.items[i].object));
        ARRAY_ELEMENTS(handle_get(depths), int32_t)[i] = snapshot->monitors.items[i].depth;
    }
    for (int32_t i = 0; i < (int32_t)snapshot->synchronizers.count; i++)
        array_store_ref(handle_get(synchronizers), i, handle_get(snapshot->synchronizers.items[i]));
    int state = (int)snapshot->status | (snapshot->is_suspended ? STATE_SUSPENDED : 0) |
                (snapshot->is_in_native ? STATE_IN_NATIVE : 0);
    return call_constructor(t, info_class,
                            SYMBOL("(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                   "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"),
                            snapshot->object, state, snapshot->awaited_lock, snapshot->awaited_owner,
                            snapshot->blocked.count, delay_millis(snapshot->blocked), snapshot->waited.count,
                            delay_millis(snapshot->waited), trace, monitors, depths, synchronizers);
}

/* Fills `infos`, or a new array if that is null, and returns it. */
MAY_GC THROWS static Object *answer_query(Thread *t, Query query, Handle infos)
{
    HANDLE_SCOPE(t);
    safepoint_begin(t, "ThreadDump");
    Snapshots snapshots = take_snapshots_in_pause(t, &query);
    safepoint_end(t);
    if (!infos.place)
        infos = handle_new(t, jmm_new_array(t, THREAD_INFO, (int32_t)snapshots.count));
    VECTOR_FOR_EACH (snapshot, &snapshots) {
        if (snapshot->object.place && !exception_pending(t)) {
            drop_unwanted_monitors(snapshot, query.with_monitors);
            Object *info = new_thread_info(t, snapshot);
            array_store_ref(handle_get(infos), (int32_t)(snapshot - snapshots.items), info);
        }
        thread_snapshot_free(snapshot);
    }
    VECTOR_FREE(&snapshots);
    return exception_pending(t) ? nullptr : handle_get(infos);
}

/* A depth of -1 stands for the whole stack. */
jint jmm_get_thread_info(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos)
{
    ENTER_VM(t, env);
    Query query = {.ids = jni_handle(ids), .max_depth = (uint32_t)max_depth};
    return answer_query(t, query, jni_handle(infos)) ? JNI_OK : JNI_ERR;
}

jobjectArray jmm_dump_threads(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                              jint max_depth)
{
    ENTER_VM(t, env);
    for (int32_t i = 0; ids && i < array_length(jni_object(ids)); i++) {
        if (ARRAY_ELEMENTS(jni_object(ids), int64_t)[i] <= 0) {
            exception_raise(t, JAVA_LANG "IllegalArgumentException", "Invalid thread ID entry");
            return nullptr;
        }
    }
    Query query = {jni_handle(ids), (uint32_t)max_depth, with_monitors, with_synchronizers};
    return jni_local(t, answer_query(t, query, NULL_HANDLE));
}

MAY_GC THROWS static Object *find_deadlocks(Thread *t, bool follows_synchronizers)
{
    safepoint_begin(t, "FindDeadlocks");
    HANDLE_SCOPE(t);
    HandleVector deadlocked = {};
    LockGraph graph = lock_graph_build();
    ThreadVector cycles = {};
    lock_graph_find_cycles(&graph, follows_synchronizers, &cycles);
    VECTOR_FOR_EACH (first, &cycles) {
        Thread *thread = *first;
        do {
            VECTOR_PUSH(&deadlocked, handle_new(t, ref_decode(thread->object)));
            thread = lock_graph_successor(&graph, thread, follows_synchronizers);
        } while (thread != *first);
    }
    VECTOR_FREE(&cycles);
    lock_graph_free(&graph);
    safepoint_end(t);
    return deadlocked.count ? thread_array_from(t, &deadlocked) : nullptr;
}

jobjectArray jmm_find_deadlocks(JNIEnv *env, jboolean is_monitors_only)
{
    ENTER_VM(t, env);
    return jni_local(t, find_deadlocks(t, !is_monitors_only));
}

jobjectArray jmm_find_monitor_deadlocks(JNIEnv *env)
{
    return jmm_find_deadlocks(env, true);
}

typedef enum { METER_USER_TIME, METER_TOTAL_TIME, METER_ALLOCATION } Meter;

static int64_t read_meter(Thread *t, int64_t id, Meter meter)
{
    if (!id && meter == METER_ALLOCATION)
        return (int64_t)heap_thread_allocated_bytes(t);
    if (!id)
        return thread_cpu_nanos(t, meter == METER_TOTAL_TIME);
    LOCK_SCOPE(LOCK_THREADS);
    Thread *thread = thread_with_id(id);
    if (!thread)
        return NOT_ALIVE;
    return meter == METER_ALLOCATION ? (int64_t)heap_thread_allocated_bytes(thread)
                                     : thread_cpu_nanos(thread, meter == METER_TOTAL_TIME);
}

static void read_meters(JNIEnv *env, jlongArray ids, jlongArray results, Meter meter)
{
    ENTER_VM(t, env);
    const int64_t *id = ARRAY_ELEMENTS(jni_object(ids), int64_t);
    for (int32_t i = 0; i < array_length(jni_object(ids)); i++)
        ARRAY_ELEMENTS(jni_object(results), int64_t)[i] = read_meter(t, id[i], meter);
}

jlong jmm_get_cpu_time(JNIEnv *env, jlong id, jboolean includes_system_time)
{
    return read_meter(thread_of_env(env), id, includes_system_time ? METER_TOTAL_TIME : METER_USER_TIME);
}

jlong jmm_get_total_cpu_time(JNIEnv *env, jlong id)
{
    return jmm_get_cpu_time(env, id, true);
}

void jmm_get_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean includes_system_time)
{
    read_meters(env, ids, times, includes_system_time ? METER_TOTAL_TIME : METER_USER_TIME);
}

jlong jmm_get_allocated_bytes(JNIEnv *env, jlong id)
{
    ENTER_VM(t, env);
    return read_meter(t, id, METER_ALLOCATION);
}

void jmm_get_each_allocated_bytes(JNIEnv *env, jlongArray ids, jlongArray sizes)
{
    read_meters(env, ids, sizes, METER_ALLOCATION);
}

jlong jmm_get_total_allocated_bytes(JNIEnv *env)
{
    static uint64_t highest; /* readings of running threads are approximate, and the total must never fall */
    ENTER_VM(t, env);
    LOCK_SCOPE(LOCK_THREADS);
    uint64_t total = thread_counts.departed_allocated_bytes;
    THREADS_FOR_EACH (thread)
        total += heap_thread_allocated_bytes(thread);
    highest = MAX(highest, total);
    return (jlong)highest;
}

MAY_GC void jmm_reset_delay_times(Thread *t, int64_t id)
{
    safepoint_begin(t, "ResetContentionTimes");
    THREADS_FOR_EACH (thread) {
        if (!id || thread->id == id)
            thread->blocked.nanos = thread->waited.nanos = thread->status_since_nanos = 0;
    }
    safepoint_end(t);
}
