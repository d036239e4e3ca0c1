/* steps_control.h: branches, switches, returns, throws and monitors. */
#ifndef TENURE_INTERP_STEPS_CONTROL_H
#define TENURE_INTERP_STEPS_CONTROL_H
#include "interp/steps.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"
#include "threads/yield_point.h"

static ALWAYS_INLINE bool is_past_limit(const Frame *checked)
{
    return UNLIKELY((uintptr_t)checked < self->poll_limit);
}

/* Only a branch that goes backwards has the maps to stop with. */
static NOINLINE void jump_past_limit(const Unit *target)
{
    if (target <= ip && safepoint_is_requested(self))
        return leave_to(slow_poll);
    ip = target;
    dispatch();
}

static ALWAYS_INLINE void branch(bool is_taken, Handler *next, int length)
{
    if (!is_taken)
        return advance(next, length);
    const Unit *target = meta_pointer(WORD(length - 2));
    if (is_past_limit(frame))
        return jump_past_limit(target);
    ip = target;
    dispatch();
}

#define BRANCH(name, left, relation, right)        \
    STEP(name)                                     \
    {                                              \
        branch(left relation right, next, length); \
    }

#define INTEGER_BRANCH_STEPS(T, left, right) \
    BRANCH(IF_EQ_##T, left, ==, right)       \
    BRANCH(IF_NE_##T, left, !=, right)       \
    BRANCH(IF_LT_##T, left, <, right)        \
    BRANCH(IF_GE_##T, left, >=, right) BRANCH(IF_GT_##T, left, >, right) BRANCH(IF_LE_##T, left, <=, right)

INTEGER_BRANCH_STEPS(I32, OPERAND(1).i, OPERAND(2).i)
INTEGER_BRANCH_STEPS(I64, OPERAND(1).j, OPERAND(2).j)
INTEGER_BRANCH_STEPS(I32_IMM, OPERAND(1).i, (int32_t)WORD(2))
INTEGER_BRANCH_STEPS(I64_IMM, OPERAND(1).j, (int32_t)WORD(2))

#define FLOATING_BRANCH_STEPS(T, left, right)        \
    BRANCH(IF_EQ_##T, left, ==, right)               \
    BRANCH(IF_NE_##T, left, !=, right)               \
    BRANCH(IF_LT_##T, left, <, right)                \
    BRANCH(IF_NOT_LT_##T, (left < right), ==, false) \
    BRANCH(IF_LE_##T, left, <=, right) BRANCH(IF_NOT_LE_##T, (left <= right), ==, false)

FLOATING_BRANCH_STEPS(F32, OPERAND(1).f, OPERAND(2).f)
FLOATING_BRANCH_STEPS(F64, OPERAND(1).d, OPERAND(2).d)

STEP(GOTO)
{
    branch(true, next, length);
}

/* Target 0 is the default. */
static ALWAYS_INLINE void switch_to(size_t target)
{
    ip = meta_pointer(WORD(SWITCH_TARGETS + 2 * target));
    dispatch();
}

STEP(TABLE_SWITCH)
{
    uint32_t index = OPERAND(1).i - WORD(SWITCH_LOWEST);
    switch_to(index < WORD(SWITCH_COUNT) ? index + 1 : 0);
}

STEP(LOOKUP_SWITCH)
{
    int32_t key = OPERAND(1).i;
    size_t cases = WORD(SWITCH_COUNT);
    const Unit *keys = ip + SWITCH_TARGETS + 2 * (cases + 1);
    size_t found = 0;
    for (size_t count = cases; count > 1; count -= count / 2)
        found += (int32_t)unit_word(keys + 2 * (found + count / 2)) <= key ? count / 2 : 0;
    switch_to(cases && (int32_t)unit_word(keys + 2 * found) == key ? found + 1 : 0);
}

STEP(POLL)
{
    if (safepoint_is_requested(self))
        return leave_to(slow_poll);
    advance(next, length);
}

STEP(YIELD_POINT)
{
    if (!yield_point_passes(self, (YieldPoint *)(ip + 1)))
        return leave_to(slow_yield_point);
    advance(next, length);
}

static ALWAYS_INLINE void pop_frame(void)
{
    ip = meta_pointer(frame->return_ip);
    frame += ip[-1];
}

static ALWAYS_INLINE void return_value(Slot value)
{
    pop_frame();
    OPERAND(-2).bits = value.bits;
    dispatch();
}

STEP(RETURN)
{
    return_value(OPERAND(1));
}

STEP(RETURN_BOOLEAN)
{
    return_value(slot_of_int(OPERAND(1).i & 1));
}

STEP(RETURN_CONST)
{
    return_value((Slot){.bits = WORD(1)});
}

STEP(RETURN_VOID)
{
    pop_frame();
    dispatch();
}

STEP(EXIT)
{
}

STEP(THROW)
{
    if (UNLIKELY(!OPERAND(1).ref))
        return leave_to(slow_null_pointer);
    self->mutator.pending_exception = OPERAND(1).ref;
    throw_pending();
}

STEP(CHECK_STACK)
{
    leave_to(slow_check_stack);
}

static NOINLINE void enter_inflated(Ref object, int length)
{
    if (!monitor_try_enter_inflated(self, object_at(object), frame_position(self, frame)))
        return leave_to(slow_monitor_enter);
    ip += length;
    dispatch();
}

/* Only an exit that must throw needs the slow path. */
static NOINLINE void exit_any_monitor(Ref object, int length)
{
    if (!monitor_exit(self, object_at(object)))
        return leave_to(slow_monitor_exit);
    ip += length;
    dispatch();
}

STEP(MONITOR_ENTER)
{
    Ref object = OPERAND(1).ref;
    if (UNLIKELY(!object))
        return leave_to(slow_null_pointer);
    if (UNLIKELY(!monitor_try_enter(self, object_at(object), object, frame_position(self, frame))))
        return enter_inflated(object, length);
    advance(next, length);
}

STEP(MONITOR_EXIT)
{
    Ref object = OPERAND(1).ref;
    if (UNLIKELY(!object))
        return leave_to(slow_null_pointer);
    if (UNLIKELY(!monitor_try_exit(self, object_at(object), object)))
        return exit_any_monitor(object, length);
    advance(next, length);
}

/* The position of the frame that took the latest monitor; 0 if C code did; 1, which is no frame's, if none is held. */
static ALWAYS_INLINE uint32_t latest_locker(void)
{
    return !self->locks.top[-1].object ? 1 : align_down(self->locks.top[-1].frame, sizeof(Frame));
}

STEP(UNLOCK_METHOD)
{
    Ref object = self->locks.top[-1].object;
    if (UNLIKELY(latest_locker() != frame_position(self, frame)))
        return leave_to(slow_unlock_method);
    if (UNLIKELY(!monitor_try_exit(self, object_at(object), object)))
        return exit_any_monitor(object, length);
    advance(next, length);
}

STEP(CHECK_UNLOCKED)
{
    uint32_t locker = latest_locker();
    if (UNLIKELY(!locker || locker == frame_position(self, frame)))
        return leave_to(slow_check_unlocked);
    advance(next, length);
}
#endif
