/* thread_snapshot.c: takes snapshots of threads, and reads their clocks. */
#include "diag/thread_snapshot.h"
#include "base/clock.h"
#include "gc/census.h"
#include "object/known.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"
#include "threads/thread_status.h"
#include <time.h>

/* The low bits of a Linux CPU clock's id say what it counts. */
enum { CPU_CLOCK_KIND_MASK = 3, CPU_CLOCK_USER_TIME = 1 };

static void add_monitors(Thread *t, Thread *thread, ThreadSnapshot *snapshot, uint32_t max_depth)
{
    FrameCursor cursor = frame_first(thread);
    uint32_t depth = 0;
    for (HeldLock *held = thread->locks.top; held-- != thread->locks.base;) {
        uint32_t position = held_lock_position(held);
        for (; position && cursor.body && cursor.position > position; frame_next(&cursor))
            depth += !method_is_hidden(cursor.body->method);
        if (position && depth >= max_depth)
            continue;
        bool has_frame = position && depth < snapshot->trace.count;
        VECTOR_PUSH(&snapshot->monitors, (LockedMonitor){handle_new(t, ref_decode(held->object)),
                                                         has_frame ? (int32_t)depth : LOCKED_BY_JNI});
    }
}

ThreadSnapshot thread_snapshot_take(Thread *t, const LockGraph *graph, Thread *thread, uint32_t max_depth)
{
    const MethodBody *newest = frame_first(thread).body;
    ThreadSnapshot snapshot = {
        .object = handle_new(t, ref_decode(thread->object)),
        .awaited_lock = handle_new(t, thread_awaited_lock(thread)),
        .awaited_owner = handle_new(t, lock_graph_awaited_owner(graph, thread)),
        .status = thread->status,
        .is_suspended = thread->requests & REQUEST_SUSPEND,
        .is_in_native = thread != t && thread->status == STATUS_RUNNABLE && (!newest || !newest->bytecode),
        .blocked = thread_delays(thread, true),
        .waited = thread_delays(thread, false),
    };
    if (max_depth)
        backtrace_capture(t, thread, max_depth, &snapshot.trace);
    add_monitors(t, thread, &snapshot, max_depth);
    return snapshot;
}

void thread_snapshot_free(ThreadSnapshot *snapshot)
{
    VECTOR_FREE(&snapshot->trace);
    VECTOR_FREE(&snapshot->monitors);
    VECTOR_FREE(&snapshot->synchronizers);
}

typedef VECTOR(Object *) Objects;

static void find_owned(void *lists, uint32_t worker, Object *const *objects, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (synchronizer_owner(objects[i]))
            VECTOR_PUSH((Objects *)lists + worker, objects[i]);
    }
}

void thread_snapshots_add_synchronizers(Thread *t, ThreadSnapshot *snapshots, uint32_t count)
{
    if (!known.AbstractOwnableSynchronizer)
        return;
    Map by_thread = {};
    for (uint32_t i = 0; i < count; i++) {
        if (snapshots[i].object.place)
            map_put(&by_thread, handle_get(snapshots[i].object), &snapshots[i]);
    }
    Objects lists[CENSUS_MAX_WORKERS] = {};
    census_find(known.AbstractOwnableSynchronizer, find_owned, lists);
    for (Objects *list = lists; list != lists + CENSUS_MAX_WORKERS; list++) {
        VECTOR_FOR_EACH (synchronizer, list) {
            ThreadSnapshot *snapshot = map_get(&by_thread, synchronizer_owner(*synchronizer));
            if (snapshot)
                VECTOR_PUSH(&snapshot->synchronizers, handle_new(t, *synchronizer));
        }
        VECTOR_FREE(list);
    }
    map_free(&by_thread);
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec time = {};
    clock_gettime(clock, &time);
    return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
}

int64_t thread_cpu_nanos(const Thread *thread, bool includes_system_time)
{
    clockid_t clock;
    if (!atomic_load_u32(&thread->native_id) || pthread_getcpuclockid(thread->pthread, &clock) != 0)
        return 0;
    /* User time is sampled at ticks, and so can run ahead of the exact total. */
    int64_t user_nanos =
        includes_system_time ? INT64_MAX : read_clock((clock & ~CPU_CLOCK_KIND_MASK) | CPU_CLOCK_USER_TIME);
    int64_t total_nanos = read_clock(clock);
    return MIN(user_nanos, total_nanos);
}
