/* steps_call.h: calls. `count` is the number of argument slots, a constant in all but the _N steps. */
#ifndef TENURE_INTERP_STEPS_CALL_H
#define TENURE_INTERP_STEPS_CALL_H
#include "interp/dispatch.h"
#include "interp/steps_control.h"
#include "interp/steps_memory.h"
#include "linker/call_link.h"

static ALWAYS_INLINE const Unit *call_end(size_t count)
{
    return ip + LIST_SOURCES + count + 2;
}

/* Copies the arguments into what will be the callee's first locals. The slack below the stack limit holds them. */
static ALWAYS_INLINE Frame *gather(size_t count)
{
    Frame *callee = frame - call_end(count)[-1];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        ((Slot *)callee)[-1 - (ptrdiff_t)i].bits = OPERAND(LIST_SOURCES + i).bits;
    return callee;
}

static ALWAYS_INLINE void jump_into(MetaAddress entry)
{
    frame->entry = entry;
    ip = meta_pointer(entry);
    dispatch();
}

static NOINLINE void push_past_limit(Frame *callee, MetaAddress entry)
{
    set_anchor();
    if (!slow_may_use_reserve(self, callee, code_at_entry(entry)))
        return leave_to(slow_call_limit);
    frame = callee;
    jump_into(entry);
}

static ALWAYS_INLINE void push_frame(Frame *callee, MetaAddress entry, size_t count)
{
    callee->return_ip = (MetaAddress)(uintptr_t)call_end(count);
    if (is_past_limit(callee))
        return push_past_limit(callee, entry);
    frame = callee;
    jump_into(entry);
}

/* For a call that needed no frame. */
static ALWAYS_INLINE void complete_call(Slot result, size_t count, Handler *next)
{
    ip = call_end(count);
    OPERAND(-2).bits = result.bits;
    next();
}

static ALWAYS_INLINE void call_on(Ref receiver, MetaAddress entry, size_t count, Handler *next)
{
    if (__builtin_constant_p(count) && count == 1 && code_at_entry(entry)->getter_offset)
        return complete_call(slot_of_int(HEAP_CELL(int32_t, receiver, code_at_entry(entry)->getter_offset)), count,
                             next);
    push_frame(gather(count), entry, count);
}

static ALWAYS_INLINE void call_static(size_t count, Handler *next)
{
    push_frame(gather(count), WORD(LIST_WORD), count);
}

static ALWAYS_INLINE void call_direct(size_t count, Handler *next)
{
    Ref receiver = OPERAND(LIST_SOURCES).ref;
    if (UNLIKELY(!receiver))
        return leave_to(slow_null_pointer);
    call_on(receiver, WORD(LIST_WORD), count, next);
}

static ALWAYS_INLINE void call_selected(bool is_interface, size_t count, Handler *next)
{
    Ref receiver = OPERAND(LIST_SOURCES).ref;
    if (UNLIKELY(!receiver))
        return leave_to(slow_null_pointer);
    const Class *cls = class_at(receiver);
    MetaAddress entry =
        is_interface ? dispatch_find_interface(cls, WORD(LIST_WORD)) : cls->virtual_cache[WORD(LIST_WORD)];
    if (UNLIKELY(!entry))
        return leave_to(slow_select);
    call_on(receiver, entry, count, next);
}

static ALWAYS_INLINE void call_virtual_method(size_t count, Handler *next)
{
    call_selected(false, count, next);
}

static ALWAYS_INLINE void call_interface_method(size_t count, Handler *next)
{
    call_selected(true, count, next);
}

static ALWAYS_INLINE IntrinsicResult run_intrinsic(MetaAddress entry, const Frame *holder)
{
    return code_at_entry(entry)->intrinsic(self, (Arguments){frame_slot(holder, 0)});
}

static NOINLINE void call_after_declining(void)
{
    size_t count = ip[1];
    Frame *callee = gather(count);
    if (is_past_limit(callee))
        return push_frame(callee, WORD(LIST_WORD), count);
    callee->return_ip = meta_address(call_end(count));
    callee->entry = WORD(LIST_WORD);
    frame = callee;
    ip = code_at_entry(frame->entry)->instructions + 1; /* past TRY_INTRINSIC */
    dispatch();
}

static ALWAYS_INLINE void call_static_intrinsic(size_t count, Handler *next)
{
    IntrinsicResult result = run_intrinsic(WORD(LIST_WORD), gather(count));
    if (UNLIKELY(!result.is_done))
        return call_after_declining();
    complete_call(result.value, __builtin_constant_p(count) ? count : ip[1], next);
}

static ALWAYS_INLINE void call_direct_intrinsic(size_t count, Handler *next)
{
    if (UNLIKELY(!OPERAND(LIST_SOURCES).ref))
        return leave_to(slow_null_pointer);
    call_static_intrinsic(count, next);
}

#define CALL_STEPS(name, call) \
    STEP(name##_1)             \
    {                          \
        call(1, next);         \
    }                          \
    STEP(name##_2)             \
    {                          \
        call(2, next);         \
    }                          \
    STEP(name##_3)             \
    {                          \
        call(3, next);         \
    }                          \
    STEP(name##_4)             \
    {                          \
        call(4, next);         \
    }                          \
    STEP(name##_N)             \
    {                          \
        call(ip[1], next);     \
    }

CALL_STEPS(CALL_STATIC, call_static)
CALL_STEPS(CALL_DIRECT, call_direct)
CALL_STEPS(CALL_VIRTUAL, call_virtual_method)
CALL_STEPS(CALL_INTERFACE, call_interface_method)
CALL_STEPS(CALL_STATIC_INTRINSIC, call_static_intrinsic)
CALL_STEPS(CALL_DIRECT_INTRINSIC, call_direct_intrinsic)

STEP(CALL_STATIC_0)
{
    call_static(0, next);
}

STEP(CALL_LINKED)
{
    size_t count = ip[1];
    const CallLink *link = meta_pointer(WORD(LIST_WORD));
    Frame *callee = gather(count);
    if (link->appendix)
        frame_slot(callee, count)->bits = *link->appendix;
    push_frame(callee, code_entry(link->target->body->code), count);
}

STEP(CALL_HANDLE)
{
    if (UNLIKELY(!OPERAND(LIST_SOURCES).ref))
        return leave_to(slow_null_pointer);
    step_CALL_LINKED(next, length);
}

STEP(TRY_INTRINSIC)
{
    IntrinsicResult result = run_intrinsic(frame->entry, frame);
    if (result.is_done)
        return return_value(result.value);
    advance(next, length);
}

static ALWAYS_INLINE void finish_native(Slot result, Handler *next)
{
    if (exception_pending(self))
        return throw_pending();
    complete_call(result, ip[1], next);
}

STEP(RUN_BUILTIN)
{
    set_anchor();
    finish_native(slow_run_builtin(self), next);
}

STEP(RUN_JNI)
{
    set_anchor();
    finish_native(native_call_jni(self, frame_code(frame)->body->method, (Arguments){frame_slot(frame, 0)}), next);
}

static ALWAYS_INLINE void hand_frame_to(const Method *target)
{
    const Code *code = target->body->code;
    if (UNLIKELY(!code))
        return leave_to(slow_handle_target);
    jump_into(code_entry(code));
}

STEP(INVOKE_BASIC)
{
    Ref form = HEAP_CELL(Ref, frame_slot(frame, 0)->ref, offset_of.MethodHandle_form);
    hand_frame_to(member_name_method(object_at(HEAP_CELL(Ref, form, offset_of.LambdaForm_vmentry))));
}

static ALWAYS_INLINE const Method *last_argument_method(void)
{
    return member_name_method(object_at(frame_slot(frame, ip[1] - 1)->ref));
}

STEP(LINK_TO_DIRECT)
{
    const Method *target = last_argument_method();
    if (UNLIKELY(!method_is_static(target) && !frame_slot(frame, 0)->ref))
        return leave_to(slow_null_pointer);
    hand_frame_to(target);
}

STEP(LINK_TO_SELECTED)
{
    Ref receiver = frame_slot(frame, 0)->ref;
    if (UNLIKELY(!receiver))
        return leave_to(slow_null_pointer);
    MetaAddress entry = dispatch_find(class_at(receiver), last_argument_method());
    if (UNLIKELY(!entry))
        return leave_to(slow_handle_target);
    jump_into(entry);
}
#endif
