/* steps_bridge.h: the ways between the interpreter, which runs on the C stack, and compiled code, which has rsp in the
 * Java stack. Handlers keep nothing on the C stack, so going back is resetting rsp to Thread.interpreter_sp and
 * jumping to one. See runtime/compiled_frame.h for the frames. */
#ifndef TENURE_INTERP_STEPS_BRIDGE_H
#define TENURE_INTERP_STEPS_BRIDGE_H
#include "interp/bridge_offsets.h"
#include "interp/steps_call.h"
#include "runtime/compiled_frame.h"
#include "runtime/deoptimize.h"

static Handler *const handler_table[OP_COUNT];

static_assert(offsetof(Thread, interpreter_sp) == THREAD_INTERPRETER_SP, "bridges.S agrees");
static_assert(REGISTER_COUNT * sizeof(Slot) == SAVED_REGISTER_BYTES, "bridges.S agrees");

/* bridges.S jumps to these three. */

void bridge_return_value(Frame *callee, Slot result)
{
    handlers = handler_table;
    frame = callee;
    return_value(result);
}

/* The first few are moved whether or not they are in use, which saves a branch that is hard to predict. */
static ALWAYS_INLINE void move_slots_down(Frame *to, const Frame *from, size_t count)
{
    enum { USUAL_SLOTS = 4 };
    while (UNLIKELY(count-- > USUAL_SLOTS))
        *(volatile uint64_t *)frame_slot(to, count) = frame_slot(from, count)->bits;
#pragma GCC unroll 4
    for (int slot = USUAL_SLOTS - 1; slot >= 0; slot--)
        *(volatile uint64_t *)frame_slot(to, slot) = frame_slot(from, slot)->bits;
}

void bridge_interpret(Frame *bridge, MetaAddress entry)
{
    handlers = handler_table;
    size_t slots = code_at_entry(entry)->argument_slots;
    for (size_t slot = NEAR_ARGUMENT_SLOTS; UNLIKELY(slot < slots); slot++)
        *frame_slot(bridge, slot) = far_arguments(self)[slot];
    frame = bridged_frame(bridge);
    if (UNLIKELY(frame)) { /* a prologue has refused the interpreter's call */
        for (size_t slot = 0; slot < slots; slot++)
            *(volatile uint64_t *)frame_slot(frame, slot) = frame_slot(bridge, slot)->bits;
    } else {
        frame = bridge - BRIDGE_SLOTS;
        move_slots_down(frame, bridge, slots);
        frame->return_ip = bridge_exit_ip;
    }
    jump_into(entry);
}

void bridge_resume(void)
{
    handlers = handler_table;
    if (exception_pending(self))
        unwind_to_handler(self);
    resume_at_anchor();
}

void bridge_call(Frame *callee, const void *target, MetaAddress entry);

/* rsp must be 8 past a multiple of 16 on entry. */
static ALWAYS_INLINE Frame *compiled_frame_below(Frame *interpreted)
{
    return (Frame *)(align_down((uintptr_t)(interpreted - 1), 16) - sizeof(Frame));
}

static ALWAYS_INLINE void enter_compiled(const void *target, size_t slots)
{
    Frame *callee = compiled_frame_below(frame);
    for (; UNLIKELY(slots > NEAR_ARGUMENT_SLOTS); slots--)
        far_arguments(self)[slots - 1] = *frame_slot(frame, slots - 1);
    move_slots_down(callee, frame, slots);
    ((size_t *)callee)[1] = (char *)frame - (char *)callee;
    bridge_call(callee, target, frame->entry);
}

STEP(EXIT_TO_COMPILED)
{
    bridge_exit(frame, *frame_slot(frame, 0));
}
#endif
