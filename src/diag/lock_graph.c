/* lock_graph.c: finds the owners of locks, and cycles among them. A thread has at most one successor. */
#include "diag/lock_graph.h"
#include "object/known.h"
#include "threads/thread_list.h"

LockGraph lock_graph_build(void)
{
    LockGraph graph = {};
    THREADS_FOR_EACH (thread) {
        for (HeldLock *held = thread->locks.base; held != thread->locks.top; held++) {
            if (held->object != thread->awaited_object)
                map_put(&graph.monitor_owners, ref_decode(held->object), thread);
        }
    }
    return graph;
}

void lock_graph_free(LockGraph *graph)
{
    map_free(&graph->monitor_owners);
}

Object *synchronizer_owner(const Object *object)
{
    const Class *ownable = known.AbstractOwnableSynchronizer;
    if (!ownable || !class_is_subtype(object_class(object), ownable))
        return nullptr;
    return object_load_ref(object, offset_of.AbstractOwnableSynchronizer_exclusiveOwnerThread);
}

Object *thread_awaited_lock(const Thread *thread)
{
    if (status_is_parked(thread->status))
        return object_load_ref(ref_decode(thread->object), offset_of.Thread_parkBlocker);
    return ref_decode(thread->awaited_object);
}

Object *lock_graph_awaited_owner(const LockGraph *graph, const Thread *thread)
{
    Object *lock = thread_awaited_lock(thread);
    if (!lock)
        return nullptr;
    if (status_is_parked(thread->status))
        return synchronizer_owner(lock);
    Thread *owner = map_get(&graph->monitor_owners, lock);
    return owner ? ref_decode(owner->object) : nullptr;
}

Thread *lock_graph_successor(const LockGraph *graph, const Thread *thread, bool follows_synchronizers)
{
    if (thread->status != STATUS_BLOCKED && !(follows_synchronizers && status_is_parked(thread->status)))
        return nullptr;
    Object *owner = lock_graph_awaited_owner(graph, thread);
    return owner ? thread_of_object(owner) : nullptr;
}

void lock_graph_find_cycles(const LockGraph *graph, bool follows_synchronizers, ThreadVector *cycles)
{
    /* By list_index: the thread whose walk first came here. A walk that meets its own trail has closed a cycle. */
    AUTO_FREE Thread **walked_by = mem_alloc_zeroed(thread_list.threads.count, sizeof(Thread *));
    THREADS_FOR_EACH (start) {
        Thread *thread = start;
        while (thread && !walked_by[thread->list_index]) {
            walked_by[thread->list_index] = start;
            thread = lock_graph_successor(graph, thread, follows_synchronizers);
        }
        if (thread && walked_by[thread->list_index] == start)
            VECTOR_PUSH(cycles, thread);
    }
}
