/* steps_profile.h: counting for the compiler. */
#ifndef TENURE_INTERP_STEPS_PROFILE_H
#define TENURE_INTERP_STEPS_PROFILE_H
#include "interp/steps_bridge.h"
#include "runtime/compiler.h"

static ALWAYS_INLINE uint32_t count_run(void)
{
    return ++*(UnalignedWord *)(ip + 1);
}

STEP(COUNT_ENTRY)
{
    if (UNLIKELY((count_run() & ENTRY_REPORT_MASK) == 1))
        return leave_to(slow_report_count);
    advance(next, length);
}

/* Near the stack's limit, or with a pause due, the interpreter runs the method, and its own checks apply. */
STEP(ENTER_COMPILED)
{
    const Code *code = frame_code(frame);
    const void *target = *(const void *const volatile *)&code->machine_entry;
    if (is_past_limit(frame - BRIDGE_SLOTS - 1) || UNLIKELY(target == interpret_stub))
        return advance(next, length);
    enter_compiled(target, code->argument_slots);
}

static NOINLINE void replace_on_stack(const void *target)
{
    for (HeldLock *held = self->locks.base; held < self->locks.top; held++)
        if (held_lock_position(held) == frame_position(self, frame))
            held->frame += (frame - compiled_frame_below(frame)) * sizeof(Frame);
    enter_compiled(target, frame_code(frame)->slot_count);
}

STEP(COUNT_LOOP)
{
    MetaAddress target = *(const volatile UnalignedWord *)(ip + 3);
    if (UNLIKELY(target) && !is_past_limit(frame))
        return replace_on_stack(meta_pointer(target));
    if (UNLIKELY((count_run() & LOOP_REPORT_MASK) == 1))
        return leave_to(slow_report_count);
    advance(next, length);
}

STEP(COUNT_BLOCK)
{
    count_run();
    advance(next, length);
}

STEP(PROFILE_RECEIVER)
{
    ReceiverProfile *profile = (ReceiverProfile *)(ip + 2);
    Ref object = OPERAND(1).ref;
    if (LIKELY(object))
        profile_add_receiver(profile, class_at(object));
    else
        profile->has_seen_null = true;
    advance(next, length);
}
#endif
