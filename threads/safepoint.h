/* safepoint.h: stopping the world, and the state changes that make it possible.
 * A thread stores its state and then loads its poll; the stopper stores the polls and then loads the states. One of
 * them must see the other's store. The stopper pays for both fences, with safepoint_fence_all. */
#ifndef TENURE_THREADS_SAFEPOINT_H
#define TENURE_THREADS_SAFEPOINT_H
#include "threads/thread.h"

/* Why a thread's poll is armed. */
typedef enum {
    REQUEST_PAUSE = 1 << 0,
    REQUEST_SUSPEND = 1 << 1, /* Thread.suspend */
    REQUEST_THROW = 1 << 2,   /* Thread.stop */
    REQUEST_FAULT = 1 << 3,   /* see mapped_fault.h */
    REQUEST_TURN = 1 << 7,    /* see scheduler.h */
} Request;

static inline bool safepoint_is_requested(const Thread *t)
{
    return UNLIKELY(t->poll_limit == UINTPTR_MAX);
}

/* Waits, as a SAFE thread, until the world resumes. The poll stays armed while an exception is due. */
MAY_GC void safepoint_block(Thread *t);

/* For polls in Java code: the same, and then throws what Thread.stop has sent, or a fault's error. */
MAY_GC THROWS bool safepoint_poll(Thread *t);

/* Tells a stopper that `t` has become SAFE. */
void safepoint_arrive(Thread *t);

/* RUNNING to SAFE, and back. */
MAY_GC static inline void thread_enter_safe(Thread *t)
{
    ASSERT_MAY_GC(t);
    ASSERT(t->state == THREAD_RUNNING);
    atomic_store_u32(&t->state, THREAD_SAFE);
    if (safepoint_is_requested(t))
        safepoint_arrive(t);
}

MAY_GC static inline void thread_leave_safe(Thread *t)
{
    ASSERT(t->state == THREAD_SAFE);
    t->state = THREAD_RUNNING;
    if (safepoint_is_requested(t))
        safepoint_block(t);
    t->mutator.roots_are_old = false;
    atomic_order();
}

/* Between these, every other thread is SAFE and none starts or leaves. `reason` is for the log. The VM's exit
 * stops the other threads for good by never ending its pause. */
MAY_GC void safepoint_begin(Thread *t, const char *reason);
void safepoint_end(Thread *t);

/* If another thread has asked for a pause, waits for that to end and returns true. */
MAY_GC bool safepoint_await_other_pause(Thread *t);

/* For a pthread that is not attached: waits until the pause that had this number, if there was one, has ended. */
uint32_t safepoint_pause_number(void);
void safepoint_await_end(uint32_t pause_number);

/* Adds and withdraws requests. The caller holds LOCK_THREADS. */
void safepoint_change_requests(Thread *thread, uint32_t added, uint32_t withdrawn);

/* Acts as a full fence in every thread of the process. */
void safepoint_fence_all(void);

typedef struct {
    int64_t count, stopping_nanos, total_nanos;
} SafepointTotals;

extern SafepointTotals safepoint_totals;
#endif
