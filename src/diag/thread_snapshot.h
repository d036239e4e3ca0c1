/* thread_snapshot.h: one thread's state, stack and locks, as they were during a pause. */
#ifndef TENURE_DIAG_THREAD_SNAPSHOT_H
#define TENURE_DIAG_THREAD_SNAPSHOT_H
#include "diag/lock_graph.h"
#include "runtime/backtrace.h"

enum { LOCKED_BY_JNI = -1 };

typedef struct {
    Handle object;
    int32_t depth; /* the index in the trace of the frame that locked it, or LOCKED_BY_JNI */
} LockedMonitor;

/* The handles are in the scope of the thread that took the snapshot. */
typedef struct {
    Handle object, awaited_lock, awaited_owner;
    ThreadStatus status;
    bool is_suspended, is_in_native;
    Delays blocked, waited;
    Backtrace trace;
    VECTOR(LockedMonitor) monitors; /* newest first; one that the thread waits on is among them */
    VECTOR(Handle) synchronizers;
} ThreadSnapshot;

/* While the world is stopped. Leaves out the synchronizers, and the monitors of frames past `max_depth`. */
ThreadSnapshot thread_snapshot_take(Thread *t, const LockGraph *graph, Thread *thread, uint32_t max_depth);
void thread_snapshot_free(ThreadSnapshot *snapshot);

/* In the same pause: walks the heap for the synchronizers that these threads own. Passes over empty snapshots. */
void thread_snapshots_add_synchronizers(Thread *t, ThreadSnapshot *snapshots, uint32_t count);

/* The processor time that a thread has used, or just its user time. Under LOCK_THREADS, in a pause, or for oneself. */
int64_t thread_cpu_nanos(const Thread *thread, bool includes_system_time);
#endif
