/* lock_graph.h: which thread waits for which, through monitors and java.util.concurrent's ownable locks.
 * All of it is for while the world is stopped. */
#ifndef TENURE_DIAG_LOCK_GRAPH_H
#define TENURE_DIAG_LOCK_GRAPH_H
#include "base/map.h"
#include "base/vector.h"
#include "threads/thread.h"

typedef struct {
    Map monitor_owners; /* Object to Thread */
} LockGraph;

LockGraph lock_graph_build(void);
void lock_graph_free(LockGraph *graph);

/* The object whose monitor the thread is entering or waiting on, or the blocker that it is parked for; or NULL. */
Object *thread_awaited_lock(const Thread *thread);

/* The java.lang.Thread that owns that lock, or NULL. */
Object *lock_graph_awaited_owner(const LockGraph *graph, const Thread *thread);

/* The thread that `thread` needs a lock from, or NULL. A thread in Object.wait needs none until it is notified. */
Thread *lock_graph_successor(const LockGraph *graph, const Thread *thread, bool follows_synchronizers);

typedef VECTOR(Thread *) ThreadVector;

/* Appends one thread of each cycle. */
void lock_graph_find_cycles(const LockGraph *graph, bool follows_synchronizers, ThreadVector *cycles);

/* The java.lang.Thread that owns the object, if that is an AbstractOwnableSynchronizer; or NULL. */
Object *synchronizer_owner(const Object *object);

static inline bool status_is_parked(ThreadStatus status)
{
    return status == STATUS_PARKED || status == STATUS_PARKED_TIMED;
}
#endif
