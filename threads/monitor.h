/* monitor.h: Java monitors (JLS 17.1). `frame` is the position of the frame that locks, or 0 from C code.
 *
 *   header:   free  --CAS-->  LOCKED  --store-->  free          thin: the owner is whoever has it on its lock stack
 *             free  --CAS-->  INFLATED  <--store--  LOCKED      the lock is in a Monitor, until a pause deflates it
 *
 * Only its owner writes a LOCKED header, so letting go takes no atomic instruction. A contender instead counts itself
 * in monitor_contenders and fences all threads: then it sees the header free, or the owner sees the count. */
#ifndef TENURE_THREADS_MONITOR_H
#define TENURE_THREADS_MONITOR_H
#include "threads/thread.h"

/* The low bits of HeldLock.frame. */
enum {
    HELD_AGAIN = 1,    /* an older entry has the same object */
    HELD_INFLATED = 2, /* on the oldest entry of an object whose header is INFLATED */
    HELD_RELEASED = 4, /* between monitor_try_exit and monitor_exit: the header is free, and contenders may wait */
    HELD_FLAGS = 7,
};

enum { MONITOR_CONTENDER_SLOTS = 256 };

/* By the low bits of the reference: the thin locks that have threads blocked on them. */
extern volatile uint32_t monitor_contenders[MONITOR_CONTENDER_SLOTS];

static inline Ref monitor_key(const Object *object)
{
    return (Ref)((size_t)((const char *)object - heap_base) >> REF_SHIFT);
}

/* The latest entry for an object, or NULL. */
static inline HeldLock *lock_stack_find(const LockStack *locks, Ref ref)
{
    for (HeldLock *held = locks->top - 1; held->object; held--) {
        if (held->object == ref)
            return held;
    }
    return nullptr;
}

/* The uncontended cases, which neither collect nor throw; `ref` is the reference to `object`. False leaves the work
 * to monitor_enter, or to monitor_exit, which must then come before any safepoint. */
static inline bool monitor_try_enter(Thread *t, Object *object, Ref ref, uint32_t frame)
{
    HeldLock *top = t->locks.top;
    if (UNLIKELY(top == t->locks.limit))
        return false;
    uint32_t word = atomic_load_u32(&object->class_word);
    if (UNLIKELY(word & HEADER_LOCK_MASK)) {
        if (!lock_stack_find(&t->locks, ref))
            return false;
        frame |= HELD_AGAIN;
    } else if (UNLIKELY(!atomic_cas_u32(&object->class_word, word, word | HEADER_LOCKED))) {
        return false;
    }
    *top = (HeldLock){ref, frame};
    t->locks.top = top + 1;
    return true;
}

static inline bool monitor_try_exit(Thread *t, Object *object, Ref ref)
{
    HeldLock *held = t->locks.top - 1;
    if (UNLIKELY(held->object != ref))
        return false;
    if (LIKELY(!(held->frame & HELD_FLAGS))) {
        atomic_store_u32(&object->class_word, object->class_word & ~(uint32_t)HEADER_LOCKED);
        if (UNLIKELY(monitor_contenders[ref % MONITOR_CONTENDER_SLOTS])) {
            held->frame |= HELD_RELEASED;
            return false;
        }
    } else if (!(held->frame & HELD_AGAIN)) {
        return false;
    }
    t->locks.top = held;
    return true;
}

/* The next step after monitor_try_enter: takes an inflated monitor if it is free. */
bool monitor_try_enter_inflated(Thread *t, Object *object, uint32_t frame);

MAY_GC void monitor_enter(Thread *t, Handle object, uint32_t frame);

/* Undoes the latest acquisition of the object's monitor. False, with nothing pending, if `t` does not hold it. */
bool monitor_exit(Thread *t, Object *object);
void monitor_exit_all(Thread *t);

/* The object of the latest acquisition that `frame` made and has not undone, or NULL. */
Object *monitor_last_held_by_frame(Thread *t, uint32_t frame);

static inline uint32_t held_lock_position(const HeldLock *held)
{
    return held->frame & ~(uint32_t)HELD_FLAGS;
}

bool monitor_is_held(Thread *t, Object *object);

/* Object.wait; 0 waits for ever. */
MAY_GC THROWS bool monitor_wait(Thread *t, Handle object, int64_t timeout_millis);

/* For the VM's own waits on a monitor that it holds: leaves the interrupt status alone. */
MAY_GC void monitor_wait_uninterruptibly(Thread *t, Handle object);

/* False, with nothing pending, if `t` does not hold the monitor. */
bool monitor_notify(Thread *t, Object *object, bool all);

/* Raises the IllegalMonitorStateException for that. */
MAY_GC void monitor_raise_not_owner(Thread *t);
#endif
