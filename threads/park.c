/* park.c: parking, on futexes. */
#include "threads/park.h"
#include "base/clock.h"
#include "base/machine.h"
#include "threads/scheduler.h"
#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdckdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define IS_PARKED (UINT32_C(1) << 31) /* in Thread.events: a sender must wake it */

enum {
    SPIN_NANOS = 30000, /* about what it takes to wake a thread on an idle processor */
    PAUSES_PER_CLOCK_READING = 16,
    MAX_SPIN_FAILURES = 7,
};

Deadline deadline_after(int64_t count, int64_t unit_nanos)
{
    int64_t nanos;
    if (ckd_mul(&nanos, count, unit_nanos) || ckd_add(&nanos, nanos, clock_monotonic_nanos()))
        return NO_DEADLINE;
    return (Deadline){nanos, false};
}

Deadline deadline_at_wall_millis(int64_t millis)
{
    int64_t nanos;
    return ckd_mul(&nanos, MAX(millis, 0), NANOS_PER_MILLI) ? NO_DEADLINE : (Deadline){nanos, true};
}

bool park_in_kernel(volatile uint32_t *word, uint32_t value, Deadline deadline)
{
    struct timespec time = {deadline.nanos / NANOS_PER_SECOND, deadline.nanos % NANOS_PER_SECOND};
    int operation = FUTEX_WAIT_BITSET_PRIVATE | (deadline.is_wall_time ? FUTEX_CLOCK_REALTIME : 0);
    int saved_errno = errno; /* JNI code reads errno after calls that may have stopped for a pause */
    bool is_in_time = syscall(SYS_futex, word, operation, value, deadline.nanos == INT64_MAX ? nullptr : &time, nullptr,
                              FUTEX_BITSET_MATCH_ANY) == 0 ||
                      errno != ETIMEDOUT;
    errno = saved_errno;
    return is_in_time;
}

void park_wake_in_kernel(volatile uint32_t *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count);
}

/* For a helper thread that has no seat, and so must wait in real time. */
static Deadline real_deadline(Deadline deadline)
{
    int64_t left_nanos = deadline.nanos - (deadline.is_wall_time ? clock_wall_nanos() : clock_monotonic_nanos());
    return (Deadline){clock_real_nanos() + MIN(MAX(left_nanos, 0), INT64_MAX / 2), false};
}

/* The calling thread, if its waits are the seeded scheduler's. Those of a pause are not: it keeps the turn. */
static Thread *scheduled_thread(void)
{
    Thread *t = UNLIKELY(scheduler_is_on) ? thread_current() : nullptr;
    return t && t->state == THREAD_SAFE ? t : nullptr;
}

bool park_while(volatile uint32_t *word, uint32_t value, Deadline deadline)
{
    Thread *t = scheduled_thread();
    if (t)
        return scheduler_park(t, word, value, deadline);
    if (UNLIKELY(scheduler_is_on) && deadline.nanos != INT64_MAX)
        deadline = real_deadline(deadline);
    t = thread_current();
    if (!t || t->state != THREAD_SAFE)
        return park_in_kernel(word, value, deadline);
    t->is_asleep = true;
    bool is_in_time = park_in_kernel(word, value, deadline);
    t->is_asleep = false;
    atomic_fence(); /* pairs with the one in all_fall_asleep */
    return is_in_time;
}

void park_wake(volatile uint32_t *word, int count)
{
    if (UNLIKELY(scheduler_is_on))
        scheduler_wake();
    park_wake_in_kernel(word, count);
}

void park_yield(void)
{
    Thread *t = scheduled_thread();
    if (t)
        scheduler_yield(t);
    else
        sched_yield();
}

bool park_may_spin(void)
{
    static volatile uint32_t processors;
    if (!processors)
        processors = (uint32_t)machine_processor_count();
    return processors > 1 && !scheduler_is_on;
}

/* Sets and clears bits of the thread's events, and returns the old ones. */
static uint32_t change_events(Thread *thread, uint32_t set, uint32_t cleared)
{
    uint32_t old = thread->events;
    while (!atomic_cas_u32(&thread->events, old, (old | set) & ~cleared))
        old = thread->events;
    return old;
}

void event_send(Thread *thread, uint32_t events)
{
    if (change_events(thread, events, IS_PARKED) & IS_PARKED)
        park_wake(&thread->events, 1);
}

uint32_t event_take(Thread *t, uint32_t events)
{
    return t->events & events ? change_events(t, 0, events) & events : 0;
}

/* A hand-over between two spinning threads is some fifty times quicker than one through the kernel. A spin that fails
 * has wasted its time, so each failure in a row doubles the number of waits that do without. */
static void spin_for_events(Thread *t, uint32_t events, Deadline deadline)
{
    if (t->spins_to_skip) {
        t->spins_to_skip--;
        return;
    }
    int64_t end_nanos = clock_monotonic_nanos() + SPIN_NANOS;
    if (!park_may_spin() || deadline.nanos < end_nanos)
        return;
    for (uint32_t pauses = 1; !(t->events & events); pauses++) {
        atomic_spin_pause();
        if (pauses % PAUSES_PER_CLOCK_READING == 0 && clock_monotonic_nanos() > end_nanos) {
            t->spin_failures = MIN(t->spin_failures + 1, MAX_SPIN_FAILURES);
            t->spins_to_skip = (uint8_t)((2 << t->spin_failures) - 1);
            return;
        }
    }
    t->spin_failures = 0;
}

uint32_t event_await(Thread *t, uint32_t events, Deadline deadline)
{
    if (events != EVENT_INTERRUPT && !(t->events & events))
        spin_for_events(t, events, deadline);
    for (;;) {
        uint32_t seen = t->events;
        if (seen & events)
            break;
        if (atomic_cas_u32(&t->events, seen, seen | IS_PARKED) && !park_while(&t->events, seen | IS_PARKED, deadline))
            break;
    }
    return change_events(t, 0, events | IS_PARKED) & events;
}
