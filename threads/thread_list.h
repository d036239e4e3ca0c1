/* thread_list.h: the threads that a pause must stop, and their counts.
 * Invariant: the list does not change while it is frozen, which it is from the start of a pause to its end.
 * Locking: LOCK_THREADS guards both. */
#ifndef TENURE_THREADS_THREAD_LIST_H
#define TENURE_THREADS_THREAD_LIST_H
#include "base/vector.h"
#include "threads/thread.h"

typedef struct {
    VECTOR(Thread *) threads;
    bool is_frozen;
} ThreadList;

extern ThreadList thread_list;

/* For use under LOCK_THREADS, or while the world is stopped. */
#define THREADS_FOR_EACH(thread)                                                                          \
    for (Thread **thread##_at = thread_list.threads.items, *thread;                                       \
         thread##_at != thread_list.threads.items + thread_list.threads.count && (thread = *thread##_at); \
         thread##_at++)

/* Both wait out a pause. `t` is the caller, or NULL if that is not attached yet. */
MAY_GC void thread_list_add(Thread *t, Thread *added);
MAY_GC void thread_list_remove(Thread *t, Thread *removed);

/* Of the threads that have a java.lang.Thread and have not terminated. */
typedef struct {
    uint32_t live, peak;
    volatile uint32_t non_daemons;
    uint64_t started;
    uint64_t departed_allocated_bytes; /* by the threads that have left the list */
} ThreadCounts;

extern ThreadCounts thread_counts;

void thread_count_in(Thread *thread);
void thread_count_out(Thread *thread);

/* The counted thread that has this Thread.getId, or NULL. Under LOCK_THREADS, or while the world is stopped. */
Thread *thread_with_id(int64_t id);

typedef VECTOR(Handle) HandleVector;

/* A new java.lang.Thread[]. Frees the vector. */
MAY_GC THROWS Object *thread_array_from(Thread *t, HandleVector *objects);

/* A new java.lang.Thread[] of those that are alive. */
MAY_GC THROWS Object *thread_list_objects(Thread *t);
#endif
