/* safepoint.h: stopping the world, and the state changes that make it possible. */
#ifndef TENURE_THREADS_SAFEPOINT_H
#define TENURE_THREADS_SAFEPOINT_H
#include "threads/thread.h"

static inline bool safepoint_is_requested(const Thread *t)
{
    return UNLIKELY(t->poll_limit == UINTPTR_MAX);
}

/* Waits, as a SAFE thread, until the world resumes. */
MAY_GC void safepoint_block(Thread *t);

/* RUNNING to SAFE, and back. */
MAY_GC void thread_enter_safe(Thread *t);
MAY_GC void thread_leave_safe(Thread *t);

/* Between these, every other thread is SAFE and none starts or leaves. `reason` is for the log. */
MAY_GC void safepoint_begin(Thread *t, const char *reason);
void safepoint_end(Thread *t);
#endif
