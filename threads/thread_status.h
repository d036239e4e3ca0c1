/* thread_status.h: what a thread is doing, as Thread.getState and ThreadMXBean report it, and the ways in which
 * threads hold one another up: sleep, park, interrupts, and the deprecated stop and suspend. */
#ifndef TENURE_THREADS_THREAD_STATUS_H
#define TENURE_THREADS_THREAD_STATUS_H
#include "base/text.h"
#include "threads/park.h"

/* Whether the time that threads spend blocked and waiting is measured. */
extern bool thread_delays_are_timed;

/* The caller is RUNNING. It is `thread` itself, or starts it, or has ended its Object.wait. */
void thread_set_status(Thread *thread, ThreadStatus status);

/* The thread's delays of either kind, the present one included. */
Delays thread_delays(const Thread *thread, bool is_blocked);

/* Appends the thread's name in quotes, which is empty until it has one. The caller is RUNNING. */
void thread_print_name(Text *text, const Thread *thread);

/* Whether the thread should not wait: it is interrupted, or a Thread.stop is due. */
bool thread_is_interrupted(const Thread *t);

/* Throws for that. An InterruptedException, with `message` if that is not NULL, clears the interrupt. */
MAY_GC void thread_raise_interrupt(Thread *t, const char *message);

/* Waits until one of `events`, which it returns, or until the thread is interrupted or the deadline passes. */
MAY_GC uint32_t thread_await_interruptibly(Thread *t, uint32_t events, Deadline deadline);

MAY_GC THROWS bool thread_sleep(Thread *t, int64_t millis);

/* Unsafe.park, after a first look for the permit. */
MAY_GC void thread_park(Thread *t, bool is_absolute, int64_t time);

/* These take a java.lang.Thread, and do nothing unless it is alive. */
void thread_unpark(const Object *object);
void thread_wake_for_interrupt(const Object *object);
MAY_GC void thread_suspend(Thread *t, Handle object);
void thread_resume(const Object *object);

/* Makes the thread throw at its next poll or wait. One that has not started will never run. */
THROWS void thread_stop(Thread *t, Object *object, const Object *exception);
#endif
