/* monitor.c: contention, inflation, and wait sets (JLS 17.2).
 * A thread's lock stack is the only record of what it owns and how many times. It keeps its entries through a wait. */
#include "threads/monitor.h"
#include "base/clock.h"
#include "runtime/exception.h"
#include "threads/monitor_table.h"
#include "threads/safepoint.h"
#include "threads/scheduler.h"
#include "threads/spurious_wake.h"
#include "threads/thread_memory.h"
#include "threads/thread_status.h"
#include <string.h>

/* A spinner looks at the lock ever more rarely, which leaves the cache line with the owner. */
enum { FIRST_SPIN_PAUSES = 4, LAST_SPIN_PAUSES = 512, MAX_SPIN_FAILURES = 5 };
enum { YIELDING_PAUSES = 128 };

static bool is_inflated(const Object *object)
{
    return atomic_load_u32(&object->class_word) & HEADER_INFLATED;
}

static bool try_mark_free_header(Object *object, uint32_t mark)
{
    uint32_t word = atomic_load_u32(&object->class_word);
    return !(word & HEADER_LOCK_MASK) && atomic_cas_u32(&object->class_word, word, word | mark);
}

/* Takes the lock of a pending Monitor, if the thin owner has let go. */
static bool try_inflate(Object *object, Monitor *monitor)
{
    if (!try_mark_free_header(object, HEADER_INFLATED))
        return false;
    monitor_table_confirm(monitor);
    return true;
}

static bool try_lock(Monitor *monitor, MonitorLock held)
{
    return monitor->lock == MONITOR_FREE && atomic_cas_u32(&monitor->lock, MONITOR_FREE, held);
}

/* Doubles `*pauses`, and spins that long. False when it is time to park instead. */
static bool back_off(const Thread *t, int *pauses, int last_pauses)
{
    *pauses = *pauses ? 2 * *pauses : FIRST_SPIN_PAUSES;
    if (*pauses > last_pauses || !park_may_spin())
        return false;
    for (int i = 0; i < *pauses && !safepoint_is_requested(t); i++)
        atomic_spin_pause();
    return true;
}

/* Each spin that fails halves the next on this Monitor, and each that succeeds doubles it again. */
static bool spin_for_lock(const Thread *t, Monitor *monitor, MonitorLock held)
{
    uint8_t failures = monitor->spin_failures;
    int pauses = 0;
    while (!try_lock(monitor, held)) {
        if (!back_off(t, &pauses, LAST_SPIN_PAUSES >> failures)) {
            monitor->spin_failures = MIN(failures + 1, MAX_SPIN_FAILURES);
            return false;
        }
    }
    if (pauses && failures)
        monitor->spin_failures = failures - 1;
    return true;
}

static void queue_append(WaitQueue *queue, Thread *thread)
{
    thread->waiter.queue = queue;
    thread->waiter.previous = queue->last;
    thread->waiter.next = nullptr;
    *(queue->last ? &queue->last->waiter.next : &queue->first) = thread;
    queue->last = thread;
}

static void queue_remove(Thread *thread)
{
    Waiter *waiter = &thread->waiter;
    *(waiter->previous ? &waiter->previous->waiter.next : &waiter->queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->waiter.previous : &waiter->queue->last) = waiter->previous;
    waiter->queue = nullptr;
}

static void unlock(Monitor *monitor)
{
    Thread *notified = monitor->notified.first;
    if (notified)
        queue_remove(notified);
    if (atomic_swap_u32(&monitor->lock, MONITOR_FREE) == MONITOR_HELD_WITH_PARKED)
        park_wake(&monitor->lock, 1);
    if (notified)
        event_send(notified, EVENT_NOTIFY);
}

/* The caller is one of the Monitor's users. It takes the lock while RUNNING, so a pause finds each owner on record.
 * A thread that has parked cannot know whether others still are, so it takes the lock as if they were. */
MAY_GC static void block_for_lock(Thread *t, Monitor *monitor)
{
    while (atomic_swap_u32(&monitor->lock, MONITOR_HELD_WITH_PARKED) != MONITOR_FREE) {
        thread_enter_safe(t);
        park_while(&monitor->lock, MONITOR_HELD_WITH_PARKED, NO_DEADLINE);
        if (t->requests & REQUEST_SUSPEND)
            park_wake(&monitor->lock, PARK_ALL); /* or the wake-up would be lost with this thread */
        thread_leave_safe(t);
        if (spin_for_lock(t, monitor, MONITOR_HELD_WITH_PARKED))
            return;
    }
}

static void begin_using(Thread *t, Monitor *monitor)
{
    atomic_add_u32(&monitor->users, 1);
    t->awaited_object = monitor->object;
}

static void end_using(Thread *t, Monitor *monitor)
{
    t->awaited_object = 0;
    atomic_add_u32(&monitor->users, (uint32_t)-1);
    thread_set_status(t, STATUS_RUNNABLE);
}

/* Returns the lock stack's new entry, less the frame. */
MAY_GC static HeldLock acquire(Thread *t, Object *object)
{
    Ref ref = monitor_key(object);
    if (try_mark_free_header(object, HEADER_LOCKED))
        return (HeldLock){ref, 0};
    if (lock_stack_find(&t->locks, ref))
        return (HeldLock){ref, HELD_AGAIN};

    for (int pauses = 0; !is_inflated(object) && back_off(t, &pauses, LAST_SPIN_PAUSES);) {
        if (try_mark_free_header(object, HEADER_LOCKED))
            return (HeldLock){ref, 0};
    }
    Monitor *monitor;
    if (is_inflated(object)) {
        monitor = monitor_table_find(ref);
        if (spin_for_lock(t, monitor, MONITOR_HELD))
            return (HeldLock){ref, HELD_INFLATED};
    } else {
        bool is_new;
        monitor = monitor_table_ensure(ref, &is_new);
        if (is_new)
            safepoint_fence_all(); /* pairs with the store and the load in monitor_try_exit */
        if (try_inflate(object, monitor))
            return (HeldLock){ref, HELD_INFLATED};
    }
    begin_using(t, monitor);
    thread_set_status(t, STATUS_BLOCKED);
    block_for_lock(t, monitor);
    end_using(t, monitor);
    return (HeldLock){monitor->object, HELD_INFLATED};
}

bool monitor_try_enter_inflated(Thread *t, Object *object, uint32_t frame)
{
    Ref ref = monitor_key(object);
    if (t->locks.top == t->locks.limit || !is_inflated(object))
        return false;
    if (!try_lock(monitor_table_find(ref), MONITOR_HELD)) {
        /* A busy lock is often free for an instant. Taking it then would pass its cache line back and forth. */
        back_off(t, &(int){YIELDING_PAUSES / 2}, YIELDING_PAUSES);
        return false;
    }
    *t->locks.top++ = (HeldLock){ref, frame | HELD_INFLATED};
    return true;
}

MAY_GC void monitor_enter(Thread *t, Handle object, uint32_t frame)
{
    ASSERT_MAY_GC(t);
    if (t->locks.top == t->locks.limit)
        lock_stack_grow(&t->locks);
    HeldLock held = acquire(t, handle_get(object));
    *t->locks.top++ = (HeldLock){held.object, held.frame | frame};
}

static void release(Object *object, HeldLock held)
{
    if (held.frame & HELD_AGAIN)
        return;
    if (held.frame & HELD_INFLATED) {
        unlock(monitor_table_find(held.object));
        return;
    }
    if (!(held.frame & HELD_RELEASED))
        atomic_store_u32(&object->class_word, object->class_word & ~(uint32_t)HEADER_LOCKED);
    if (!monitor_contenders[held.object % MONITOR_CONTENDER_SLOTS])
        return;
    /* If another thread has locked the header meanwhile, this falls to that thread. */
    Monitor *monitor = monitor_table_find(held.object);
    if (monitor && try_inflate(object, monitor))
        unlock(monitor);
}

bool monitor_exit(Thread *t, Object *object)
{
    HeldLock *held = lock_stack_find(&t->locks, monitor_key(object));
    if (!held)
        return false;
    release(object, *held);
    if (held != --t->locks.top)
        memmove(held, held + 1, (size_t)(t->locks.top - held) * sizeof(HeldLock));
    return true;
}

void monitor_exit_all(Thread *t)
{
    while (t->locks.top != t->locks.base)
        monitor_exit(t, ref_decode_nonnull(t->locks.top[-1].object));
}

Object *monitor_last_held_by_frame(Thread *t, uint32_t frame)
{
    for (HeldLock *held = t->locks.top; held-- != t->locks.base;) {
        uint32_t position = held_lock_position(held);
        if (position == frame)
            return ref_decode_nonnull(held->object);
        if (position && position < frame)
            break; /* an older frame's, as are all before it */
    }
    return nullptr;
}

bool monitor_is_held(Thread *t, Object *object)
{
    return (object->class_word & HEADER_LOCK_MASK) && lock_stack_find(&t->locks, monitor_key(object));
}

MAY_GC void monitor_raise_not_owner(Thread *t)
{
    exception_raise(t, JAVA_LANG "IllegalMonitorStateException", "current thread is not owner");
}

static Monitor *inflate_own(Thread *t, Object *object)
{
    Ref ref = monitor_key(object);
    if (is_inflated(object))
        return monitor_table_find(ref);
    bool is_new;
    Monitor *monitor = monitor_table_ensure(ref, &is_new);
    atomic_store_u32(&object->class_word, object->class_word ^ (HEADER_LOCKED | HEADER_INFLATED));
    monitor_table_confirm(monitor);
    HeldLock *held = t->locks.top - 1;
    while (held->object != ref || (held->frame & HELD_AGAIN))
        held--;
    held->frame |= HELD_INFLATED;
    return monitor;
}

/* Waits for EVENT_NOTIFY, which may be left over from an earlier wait. False if the wait has ended without it. */
MAY_GC static bool await_notify_event(Thread *t, Deadline deadline, bool is_interruptible)
{
    if (is_interruptible)
        return thread_await_interruptibly(t, EVENT_NOTIFY, deadline);
    thread_enter_safe(t);
    bool has_event = event_await(t, EVENT_NOTIFY, deadline);
    thread_leave_safe(t);
    return has_event;
}

/* Returns whether the thread was notified. */
MAY_GC static bool wait_on(Thread *t, Object *object, int64_t timeout_millis, bool is_interruptible)
{
    Deadline deadline = timeout_millis ? deadline_after(timeout_millis, NANOS_PER_MILLI) : NO_DEADLINE;
    Monitor *monitor = inflate_own(t, object);
    begin_using(t, monitor);
    thread_set_status(t, timeout_millis ? STATUS_WAITING_TIMED : STATUS_WAITING);
    t->waiter.is_waiting = true;
    queue_append(&monitor->waiting, t);
    unlock(monitor);

    while (await_notify_event(t, deadline, is_interruptible) && t->waiter.is_waiting)
        continue;
    bool is_notified = !t->waiter.is_waiting || !atomic_cas_u32(&t->waiter.is_waiting, true, false);

    if (!spin_for_lock(t, monitor, MONITOR_HELD)) {
        if (!is_notified)
            thread_set_status(t, STATUS_BLOCKED);
        block_for_lock(t, monitor);
    }
    if (t->waiter.queue)
        queue_remove(t);
    end_using(t, monitor);
    return is_notified;
}

MAY_GC THROWS bool monitor_wait(Thread *t, Handle object, int64_t timeout_millis)
{
    if (timeout_millis < 0) {
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "timeout value is negative");
        return false;
    }
    if (!monitor_is_held(t, handle_get(object))) {
        monitor_raise_not_owner(t);
        return false;
    }
    if (UNLIKELY(scheduler_is_on) && !thread_is_interrupted(t) &&
        spurious_wake_choose(t, handle_get(object), timeout_millis))
        return true;
    /* JLS 17.2.4: a thread that is both notified and interrupted returns, so the notification is not lost. */
    if (!thread_is_interrupted(t) && wait_on(t, handle_get(object), timeout_millis, true))
        return true;
    if (thread_is_interrupted(t))
        thread_raise_interrupt(t, nullptr);
    return !exception_pending(t);
}

MAY_GC void monitor_wait_uninterruptibly(Thread *t, Handle object)
{
    ASSERT(monitor_is_held(t, handle_get(object)));
    wait_on(t, handle_get(object), 0, false);
}

bool monitor_notify(Thread *t, Object *object, bool all)
{
    if (!monitor_is_held(t, object))
        return false;
    if (UNLIKELY(scheduler_is_on))
        spurious_wake_note_notify(object);
    if (!is_inflated(object))
        return true;
    Monitor *monitor = monitor_table_find(monitor_key(object));
    for (Thread *waiter; (waiter = monitor->waiting.first);) {
        if (UNLIKELY(scheduler_is_on) && !all)
            waiter = scheduler_choose_waiter(t, waiter);
        queue_remove(waiter);
        if (!atomic_cas_u32(&waiter->waiter.is_waiting, true, false))
            continue;
        /* Waking it now would only have it block on the lock; but a seed must be free to choose who gets that. */
        thread_set_status(waiter, STATUS_BLOCKED);
        if (UNLIKELY(scheduler_is_on))
            event_send(waiter, EVENT_NOTIFY);
        else
            queue_append(&monitor->notified, waiter);
        if (!all)
            break;
    }
    return true;
}
