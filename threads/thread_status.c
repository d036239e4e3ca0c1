/* thread_status.c: thread states as Java sees them, sleeping, parking and interrupts (JLS 17.2.3, 17.3). */
#include "threads/thread_status.h"
#include "base/clock.h"
#include "base/lock.h"
#include "object/known.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/safepoint.h"
#include "threads/scheduler.h"
#include "threads/spurious_wake.h"

enum { STATUS_WAITING_BIT = 0x80 };

bool thread_delays_are_timed;

static Delays *delays_in_status(Thread *thread, ThreadStatus status)
{
    if (status == STATUS_BLOCKED)
        return &thread->blocked;
    return status & STATUS_WAITING_BIT ? &thread->waited : nullptr;
}

void thread_set_status(Thread *thread, ThreadStatus status)
{
    if (status == thread->status)
        return;
    int64_t now = thread_delays_are_timed ? clock_monotonic_nanos() : 0;
    if (now && thread->status_since_nanos)
        delays_in_status(thread, thread->status)->nanos += now - thread->status_since_nanos;
    Delays *delays = delays_in_status(thread, status);
    if (delays)
        delays->count++;
    thread->status_since_nanos = delays ? now : 0;
    thread->status = status;
    if (thread->object)
        atomic_store_u32(&OBJECT_FIELD(ref_decode(thread->object), uint32_t, offset_of.Thread_threadStatus), status);
}

Delays thread_delays(const Thread *thread, bool is_blocked)
{
    Delays delays = is_blocked ? thread->blocked : thread->waited;
    if (thread->status_since_nanos && is_blocked == (thread->status == STATUS_BLOCKED))
        delays.nanos += clock_monotonic_nanos() - thread->status_since_nanos;
    return delays;
}

void thread_print_name(Text *text, const Thread *thread)
{
    const Object *object = ref_decode(thread->object);
    AUTO_FREE char *name = object ? string_to_utf8(object_load_ref(object, offset_of.Thread_name)) : nullptr;
    text_printf(text, "\"%s\"", name ?: "");
}

static volatile uint8_t *interrupted_field(const Thread *t)
{
    return &OBJECT_FIELD(ref_decode_nonnull(t->object), volatile uint8_t, offset_of.Thread_interrupted);
}

bool thread_is_interrupted(const Thread *t)
{
    return (t->object && *interrupted_field(t)) || (t->requests & REQUEST_THROW);
}

MAY_GC void thread_raise_interrupt(Thread *t, const char *message)
{
    if (!safepoint_poll(t))
        return;
    atomic_swap_u8(interrupted_field(t), false);
    exception_raise(t, JAVA_LANG "InterruptedException", message ? "%s" : nullptr, message);
}

MAY_GC uint32_t thread_await_interruptibly(Thread *t, uint32_t events, Deadline deadline)
{
    uint32_t taken = EVENT_INTERRUPT;
    while (taken == EVENT_INTERRUPT && !thread_is_interrupted(t)) {
        thread_enter_safe(t);
        taken = event_await(t, events | EVENT_INTERRUPT, deadline);
        thread_leave_safe(t);
    }
    return taken & events;
}

MAY_GC THROWS bool thread_sleep(Thread *t, int64_t millis)
{
    if (millis < 0) {
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "timeout value is negative");
        return false;
    }
    if (millis == 0) {
        thread_enter_safe(t);
        park_yield();
        thread_leave_safe(t);
    } else if (!thread_is_interrupted(t)) {
        thread_set_status(t, STATUS_SLEEPING);
        thread_await_interruptibly(t, 0, deadline_after(millis, NANOS_PER_MILLI));
        thread_set_status(t, STATUS_RUNNABLE);
    }
    if (thread_is_interrupted(t))
        thread_raise_interrupt(t, "sleep interrupted");
    return !exception_pending(t);
}

MAY_GC void thread_park(Thread *t, bool is_absolute, int64_t time)
{
    if (time < 0 || (is_absolute && time == 0))
        return;
    if (UNLIKELY(scheduler_is_on) && !thread_is_interrupted(t) && spurious_wake_choose(t, nullptr, time))
        return;
    Deadline deadline = is_absolute ? deadline_at_wall_millis(time) : time ? deadline_after(time, 1) : NO_DEADLINE;
    thread_set_status(t, time ? STATUS_PARKED_TIMED : STATUS_PARKED);
    thread_await_interruptibly(t, EVENT_PERMIT, deadline);
    thread_set_status(t, STATUS_RUNNABLE);
}

static void send_if_alive(const Object *object, uint32_t events)
{
    if (UNLIKELY(scheduler_is_on))
        spurious_wake_note_unpark(object);
    Thread *thread = thread_of_object(object);
    if (thread)
        event_send(thread, events);
}

void thread_unpark(const Object *object)
{
    send_if_alive(object, EVENT_PERMIT);
}

void thread_wake_for_interrupt(const Object *object)
{
    send_if_alive(object, EVENT_INTERRUPT | EVENT_PERMIT);
}

/* A thread takes LOCK_THREADS between clearing `eetop` and being reused, so the request reaches the right one. */
static void change_requests_if_alive(const Object *object, uint32_t added, uint32_t withdrawn)
{
    LOCK_SCOPE(LOCK_THREADS);
    Thread *thread = thread_of_object(object);
    if (thread)
        safepoint_change_requests(thread, added, withdrawn);
}

MAY_GC void thread_suspend(Thread *t, Handle object)
{
    /* In a pause, so that the thread has stopped by the time this returns. */
    safepoint_begin(t, "ThreadSuspend");
    change_requests_if_alive(handle_get(object), REQUEST_SUSPEND, 0);
    safepoint_end(t);
    safepoint_block(t);
}

void thread_resume(const Object *object)
{
    change_requests_if_alive(object, 0, REQUEST_SUSPEND);
    send_if_alive(object, EVENT_RESUME);
}

THROWS void thread_stop(Thread *t, Object *object, const Object *exception)
{
    LOCK_SCOPE(LOCK_THREADS);
    Thread *thread = thread_of_object(object);
    if (!thread) {
        OBJECT_FIELD(object, bool, offset_of.Thread_stillborn) = true;
    } else if (thread == t) {
        exception_throw(t, exception);
    } else {
        thread->stop_exception = ref_encode(exception);
        thread->mutator.roots_are_old = false;
        safepoint_change_requests(thread, REQUEST_THROW, 0);
        event_send(thread, EVENT_INTERRUPT);
    }
}
