/* safepoint.c: stops and resumes the world. Stoppers take turns by ticket. */
#include "threads/safepoint.h"
#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "runtime/backtrace.h"
#include "runtime/exception.h"
#include "threads/mapped_fault.h"
#include "threads/park.h"
#include "threads/scheduler.h"
#include "threads/thread_list.h"
#include "threads/thread_status.h"
#include <errno.h>
#include <inttypes.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SPINS_BEFORE_YIELDING = 40, YIELDS_BEFORE_PARKING = 200, SPINS_BEFORE_PARKING = 400 };

SafepointTotals safepoint_totals;

static volatile uint32_t next_ticket, current_ticket;
static volatile uint32_t held_count;  /* threads that a pause stopped at a poll, and that are not yet RUNNING again */
static Thread *volatile awaited;      /* the thread on whose state the stopper is parked */
static Thread *volatile last_arrival; /* at the present pause */

/* The stopper's own. */
static struct {
    const char *reason;
    int64_t begin_nanos, stopped_nanos, last_end_nanos;
    Text slowest; /* for the log */
} pause_times;

/* Registration takes microseconds while the process has one thread, as it has when a launcher loads us, and
 * milliseconds afterwards. */
__attribute__((constructor)) static void register_for_fences(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0)
        fail_startup("Tenure needs the membarrier system call of Linux 4.14 or later: %s", strerror(errno));
}

void safepoint_fence_all(void)
{
    GUARANTEE(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0);
}

void safepoint_change_requests(Thread *thread, uint32_t added, uint32_t withdrawn)
{
    thread->requests = (thread->requests | added) & ~withdrawn;
    thread->poll_limit = thread->requests ? UINTPTR_MAX : (uintptr_t)thread->stack.limit;
}

void safepoint_arrive(Thread *t)
{
    mapped_fault_uncover(t);
    if (log_is_enabled(LOG_SAFEPOINT, LEVEL_INFO) && t->requests & REQUEST_PAUSE)
        last_arrival = t;
    atomic_fence(); /* pairs with the one in await_safe */
    if (awaited == t)
        park_wake(&t->state, 1);
}

static void hold_during_pause(Thread *t)
{
    for (;;) {
        uint32_t ticket = atomic_load_u32(&current_ticket);
        if (!(t->requests & REQUEST_PAUSE))
            return;
        park_while(&current_ticket, ticket, NO_DEADLINE);
    }
}

MAY_GC void safepoint_block(Thread *t)
{
    ASSERT(!lock_any_held());
    mapped_fault_uncover(t);
    while (t->requests & REQUEST_TURN) {
        thread_enter_safe(t);
        scheduler_await_turn(t);
        t->state = THREAD_RUNNING;
        atomic_fence();
    }
    for (uint32_t requests; (requests = t->requests) & (REQUEST_PAUSE | REQUEST_SUSPEND);) {
        bool is_paused = requests & REQUEST_PAUSE;
        if (is_paused)
            atomic_add_u32(&held_count, 1);
        thread_enter_safe(t);
        if (is_paused)
            hold_during_pause(t);
        else
            event_await(t, EVENT_RESUME, NO_DEADLINE);
        t->state = THREAD_RUNNING;
        if (is_paused && atomic_add_u32(&held_count, (uint32_t)-1) == 1 && next_ticket != current_ticket)
            park_wake(&held_count, 1);
        atomic_fence();
    }
    t->mutator.roots_are_old = false;
}

COLD MAY_GC static void raise_fault(Thread *t)
{
    lock_acquire(LOCK_THREADS);
    safepoint_change_requests(t, 0, REQUEST_FAULT);
    lock_release(LOCK_THREADS);
    exception_raise(t, JAVA_LANG "InternalError", "a fault occurred in a recent unsafe memory access operation");
}

MAY_GC THROWS bool safepoint_poll(Thread *t)
{
    safepoint_block(t);
    if (t->requests & REQUEST_FAULT) {
        raise_fault(t);
        return false;
    }
    if (!(t->requests & REQUEST_THROW))
        return true;
    LOCK_SCOPE(LOCK_THREADS);
    exception_throw(t, ref_decode(t->stop_exception));
    t->stop_exception = 0;
    safepoint_change_requests(t, 0, REQUEST_THROW);
    return false;
}

uint32_t safepoint_pause_number(void)
{
    return atomic_load_u32(&current_ticket);
}

void safepoint_await_end(uint32_t pause_number)
{
    park_while(&current_ticket, pause_number, NO_DEADLINE);
}

MAY_GC bool safepoint_await_other_pause(Thread *t)
{
    uint32_t ticket = atomic_load_u32(&current_ticket);
    if (next_ticket == ticket)
        return false;
    thread_enter_safe(t);
    safepoint_await_end(ticket);
    thread_leave_safe(t);
    return true;
}

MAY_GC static void await_turn(Thread *t)
{
    uint32_t ticket = atomic_add_u32(&next_ticket, 1);
    if (ticket != atomic_load_u32(&current_ticket)) {
        thread_enter_safe(t);
        for (uint32_t seen; (seen = atomic_load_u32(&current_ticket)) != ticket;)
            safepoint_await_end(seen);
        /* Not thread_leave_safe: a suspension must wait, since this thread holds up every later pause. */
        t->state = THREAD_RUNNING;
    }
    /* Pauses in quick succession would starve the threads that the last one stopped. */
    for (uint32_t held; (held = atomic_load_u32(&held_count)) != 0;)
        park_while(&held_count, held, NO_DEADLINE);
}

/* Returns whether it had to wait. */
static bool await_safe(Thread *thread, int *spins_left)
{
    if (atomic_load_u32(&thread->state) == THREAD_SAFE)
        return false;
    while (atomic_load_u32(&thread->state) != THREAD_SAFE) {
        if (*spins_left > 0) {
            --*spins_left;
            atomic_spin_pause();
            continue;
        }
        awaited = thread;
        atomic_fence();
        park_while(&thread->state, THREAD_RUNNING, NO_DEADLINE);
        awaited = nullptr;
    }
    return true;
}

/* Most pauses find every thread asleep, or about to be. A thread seen asleep cannot miss the request, so they need no
 * fence on other processors. Yielding lets a thread that was preempted reach its poll, and spares a wake-up. */
static bool all_fall_asleep(const Thread *t, Thread **slowest)
{
    atomic_fence();
    int yields_left = YIELDS_BEFORE_PARKING;
    THREADS_FOR_EACH (thread) {
        for (int spins = 0; thread != t && !thread->is_asleep; spins++) {
            bool is_safe = atomic_load_u32(&thread->state) == THREAD_SAFE;
            *slowest = is_safe ? *slowest : thread;
            if (spins < SPINS_BEFORE_YIELDING)
                atomic_spin_pause();
            else if (is_safe || !yields_left--)
                return false;
            else
                sched_yield();
        }
    }
    return true;
}

/* Returns the last thread that it had to wait for, or NULL. */
static Thread *await_all_safe(const Thread *t)
{
    Thread *slowest = nullptr;
    if (all_fall_asleep(t, &slowest))
        return slowest;
    safepoint_fence_all();
    int spins_left = park_may_spin() ? SPINS_BEFORE_PARKING : 0;
    THREADS_FOR_EACH (thread) {
        if (thread != t && await_safe(thread, &spins_left))
            slowest = thread;
    }
    return slowest;
}

/* Before the pause can move its name, or unload its method. */
static void describe_slowest(Text *text, Thread *thread)
{
    text_append(text, ", Slowest thread: ");
    thread_print_name(text, thread);
    FrameCursor newest = frame_first(thread);
    if (newest.body) {
        text_append(text, " at ");
        backtrace_print_frame(text, (BacktraceFrame){meta_address(newest.body), newest.pc});
    }
}

static void set_frozen(Thread *t, bool is_frozen)
{
    LOCK_SCOPE(LOCK_THREADS);
    thread_list.is_frozen = is_frozen;
    last_arrival = nullptr;
    THREADS_FOR_EACH (thread) {
        if (thread != t)
            safepoint_change_requests(thread, is_frozen ? REQUEST_PAUSE : 0, is_frozen ? 0 : REQUEST_PAUSE);
    }
}

MAY_GC void safepoint_begin(Thread *t, const char *reason)
{
    ASSERT_MAY_GC(t);
    ASSERT(!lock_any_held());
    mapped_fault_uncover(t);
    await_turn(t);
    pause_times.reason = reason;
    pause_times.begin_nanos = clock_uptime_nanos();
    set_frozen(t, true);
    Thread *slowest = await_all_safe(t);
    pause_times.stopped_nanos = clock_uptime_nanos();
    if (log_is_enabled(LOG_SAFEPOINT, LEVEL_INFO) && (slowest = slowest ?: last_arrival))
        describe_slowest(&pause_times.slowest, slowest);
}

static void record_pause(void)
{
    int64_t now = clock_uptime_nanos();
    int64_t stopping_nanos = pause_times.stopped_nanos - pause_times.begin_nanos;
    safepoint_totals.count++;
    safepoint_totals.stopping_nanos += stopping_nanos;
    safepoint_totals.total_nanos += now - pause_times.begin_nanos;
    LOG(LOG_SAFEPOINT, LEVEL_INFO,
        "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64 " ns, At safepoint: %" PRId64
        " ns, Total: %" PRId64 " ns%s",
        pause_times.reason, pause_times.begin_nanos - pause_times.last_end_nanos, stopping_nanos,
        now - pause_times.stopped_nanos, now - pause_times.begin_nanos, text_chars(&pause_times.slowest));
    text_free(&pause_times.slowest);
    pause_times.last_end_nanos = now;
}

void safepoint_end(Thread *t)
{
    record_pause();
    t->mutator.roots_are_old = false;
    set_frozen(t, false);
    atomic_add_u32(&current_ticket, 1);
    park_wake(&current_ticket, PARK_ALL);
}
