/* thread_list.c: keeps the list of threads and their counts. */
#include "threads/thread_list.h"
#include "base/lock.h"
#include "base/map.h"
#include "gc/barrier.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include "threads/park.h"
#include "threads/safepoint.h"

ThreadList thread_list;
ThreadCounts thread_counts;

static Map threads_by_id;

/* Returns with LOCK_THREADS held. */
MAY_GC static void lock_unfrozen_list(Thread *t)
{
    for (;;) {
        uint32_t pause = safepoint_pause_number();
        lock_acquire(LOCK_THREADS);
        if (!thread_list.is_frozen)
            return;
        lock_release(LOCK_THREADS);
        if (t)
            safepoint_block(t);
        else
            safepoint_await_end(pause);
    }
}

MAY_GC void thread_list_add(Thread *t, Thread *added)
{
    lock_unfrozen_list(t);
    added->list_index = thread_list.threads.count;
    VECTOR_PUSH(&thread_list.threads, added);
    lock_release(LOCK_THREADS);
}

MAY_GC void thread_list_remove(Thread *t, Thread *removed)
{
    lock_unfrozen_list(t);
    Thread *last = VECTOR_POP(&thread_list.threads);
    last->list_index = removed->list_index;
    thread_list.threads.items[last->list_index] = last;
    thread_counts.departed_allocated_bytes += removed->mutator.allocated_bytes;
    lock_release(LOCK_THREADS);
}

static const void *id_key(int64_t id)
{
    return (const void *)(uintptr_t)id;
}

Thread *thread_with_id(int64_t id)
{
    return id ? map_get(&threads_by_id, id_key(id)) : nullptr;
}

void thread_count_in(Thread *thread)
{
    const Object *object = ref_decode(thread->object);
    LOCK_SCOPE(LOCK_THREADS);
    thread->is_daemon = OBJECT_FIELD(object, bool, offset_of.Thread_daemon);
    thread->id = OBJECT_FIELD(object, int64_t, offset_of.Thread_tid);
    if (thread->id) /* JNI can make a Thread without running its constructor */
        map_put(&threads_by_id, id_key(thread->id), thread);
    thread->is_counted = true;
    thread_counts.started++;
    thread_counts.live++;
    thread_counts.peak = MAX(thread_counts.peak, thread_counts.live);
    thread_counts.non_daemons += !thread->is_daemon;
}

void thread_count_out(Thread *thread)
{
    if (!thread->is_counted)
        return;
    LOCK_SCOPE(LOCK_THREADS);
    thread->is_counted = false;
    if (thread->id)
        map_remove(&threads_by_id, id_key(thread->id));
    thread_counts.live--;
    thread_counts.non_daemons -= !thread->is_daemon;
    if (!thread->is_daemon && thread_counts.non_daemons <= 1)
        park_wake(&thread_counts.non_daemons, PARK_ALL);
}

MAY_GC void thread_await_last_non_daemon(Thread *t)
{
    uint32_t own = t->is_counted && !t->is_daemon;
    thread_enter_safe(t);
    for (uint32_t count; (count = atomic_load_u32(&thread_counts.non_daemons)) > own;)
        park_while(&thread_counts.non_daemons, count, NO_DEADLINE);
    thread_leave_safe(t);
}

MAY_GC THROWS Object *thread_array_from(Thread *t, HandleVector *objects)
{
    Object *array = array_new_of(t, known.Thread, (int32_t)objects->count);
    for (uint32_t i = 0; array && i < objects->count; i++)
        array_store_ref(array, (int32_t)i, handle_get(objects->items[i]));
    VECTOR_FREE(objects);
    return array;
}

MAY_GC THROWS Object *thread_list_objects(Thread *t)
{
    HANDLE_SCOPE(t);
    HandleVector objects = {};
    lock_acquire(LOCK_THREADS);
    THREADS_FOR_EACH (thread) {
        if (thread->is_counted)
            VECTOR_PUSH(&objects, handle_new(t, ref_decode(thread->object)));
    }
    lock_release(LOCK_THREADS);
    return thread_array_from(t, &objects);
}
