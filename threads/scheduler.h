/* scheduler.h: -XX:ScheduleSeed runs one thread at a time, and makes the whole run a function of the seed.
 * Invariant: only the thread that has the *turn* is RUNNING. It keeps the turn until it parks, ends or is switched out
 * at a yield point; and in native code too, unless it blocks there (schedule_outside.h). */
#ifndef TENURE_THREADS_SCHEDULER_H
#define TENURE_THREADS_SCHEDULER_H
#include "threads/park.h"

/* None of the functions but the first two may be called unless this is set. */
extern bool scheduler_is_on;

/* Before the heap is made: takes over the clock, and fixes whatever would depend on the machine or on timings. */
void scheduler_initialize(void);

/* After the boot: from here on the seed decides. */
void scheduler_begin_program(Thread *t);

/* Give a seat to a thread that attaches itself, or that `t` starts. Its first turn comes in thread_leave_safe.
 * The second returns true for a thread that only serves the collector: that gets its pthread with its first turn. */
void scheduler_attach(Thread *t);
bool scheduler_add(Thread *t, Thread *added);

/* For the thread that is leaving, which passes the turn on; or for one that could not be started. */
void scheduler_remove(Thread *t, Thread *removed);

/* Answers REQUEST_TURN. `t` is SAFE. */
void scheduler_await_turn(Thread *t);

/* The parking interface, for a SAFE thread. scheduler_wake may be called from anywhere, a signal handler included. */
bool scheduler_park(Thread *t, volatile uint32_t *word, uint32_t value, Deadline deadline);
void scheduler_wake(void);
void scheduler_yield(Thread *t);

/* Bytes that the seed decides, in place of the kernel's random ones. */
void scheduler_draw_bytes(uint8_t *bytes, size_t count);

/* Which of the threads in a wait set a notify wakes. */
Thread *scheduler_choose_waiter(Thread *t, Thread *first);

/* What diag/ does for the scheduler, while no other thread runs. */
typedef struct {
    /* Whether `thread` has closed a cycle of threads that wait for one another for ever. */
    bool (*closes_cycle)(Thread *thread);
    /* Prints the reason and the state of every thread, and exits with 1. `t` is RUNNING. */
    void (*report)(Thread *t, const char *reason);
} DeadlockHooks;

extern DeadlockHooks scheduler_deadlock_hooks;

/* Whether the thread is parked, with no time-out and no wake-up on its way. */
bool scheduler_is_stuck(const Thread *thread);

/* Whether the thread belongs to the VM or the library rather than to the program. */
bool scheduler_is_background(const Thread *thread);
#endif
