#include "interp/slow_paths.h"
#include "interp/dispatch.h"
#include "interp/fusion.h"
#include "linker/initialize.h"
#include "linker/resolve.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include "runtime/check.h"
#include "runtime/compiler.h"
#include "runtime/exception.h"
#include "runtime/stack_walk.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

/* How far below a @ReservedStackAccess method the reserve still applies. */
enum { RESERVED_CALL_DEPTH = 8 };

Op anchor_complete(Thread *t, Slot result)
{
    if (exception_pending(t))
        return OP_EXIT;
    Decoded decoded = op_decode(anchor_ip(t));
    if (decoded.destination)
        *frame_operand(t->anchor.frame, *decoded.destination) = result;
    t->anchor.ip = anchor_ip(t) + decoded.length;
    return anchor_retry(t);
}

static Object *source_object(const Thread *t, uint32_t number)
{
    return ref_decode(anchor_source(t, number)->ref);
}

static uint32_t immediate_word(const Thread *t)
{
    return unit_word(op_decode(anchor_ip(t)).immediates);
}

MAY_GC THROWS Op slow_select(Thread *t)
{
    const Code *code = frame_code(t->anchor.frame);
    const MethodBody *body = code->body;
    const Site *site = anchor_site(t);
    uint32_t index = code_pool_index(code, site);
    Opcode opcode = body->bytecode->code[site->pc];
    Method *resolved = resolve_method(t, body, index, opcode);
    if (!resolved)
        return OP_EXIT;
    Class *receiver = object_class(source_object(t, 0));
    if (opcode == BC_INVOKEINTERFACE)
        dispatch_select_interface(t, receiver, resolved_class(body->pool, body->pool->file->constants[index].first),
                                  resolved);
    else
        dispatch_select(t, receiver, resolved);
    return anchor_retry(t);
}

MAY_GC THROWS Op slow_handle_target(Thread *t)
{
    Decoded decoded = op_decode(anchor_ip(t));
    const Object *member_name = source_object(t, decoded.source_count - 1);
    if (decoded.op == OP_INVOKE_BASIC)
        member_name = object_load_ref(object_load_ref(source_object(t, 0), offset_of.MethodHandle_form),
                                      offset_of.LambdaForm_vmentry);
    Method *target = member_name_method(member_name);
    if (!class_link(t, target->holder))
        return OP_EXIT;
    const Code *code = decoded.op == OP_LINK_TO_SELECTED ? dispatch_select(t, object_class(source_object(t, 0)), target)
                                                         : code_of_method(t, target);
    if (!code)
        return OP_EXIT;
    t->anchor.frame->entry = code_entry(code);
    t->anchor.ip = code->instructions;
    return anchor_retry(t);
}

MAY_GC THROWS Op slow_poll(Thread *t)
{
    safepoint_poll(t);
    return anchor_retry(t);
}

MAY_GC THROWS Op slow_report_count(Thread *t)
{
    if (unit_word(anchor_ip(t) + 1) > 1)
        fusion_catch_up(frame_code(t->anchor.frame));
    compiler_note_count(t, frame_code(t->anchor.frame), (Unit *)anchor_ip(t));
    return anchor_retry(t) == OP_ENTER_COMPILED ? OP_ENTER_COMPILED : anchor_complete(t, SLOT_VOID);
}

MAY_GC THROWS Op slow_check_stack(Thread *t)
{
    if (frame_overflows(t, t->anchor.frame))
        exception_raise_stack_overflow(t);
    return anchor_complete(t, SLOT_VOID);
}

bool slow_may_use_reserve(Thread *t, const Frame *callee, const Code *code)
{
    if (safepoint_is_requested(t) || (const char *)callee < t->stack.limit - STACK_RESERVE_BYTES)
        return false;
    uint32_t annotations = code->body->method->vm_annotations;
    int depth = 0;
    for (FrameCursor frame = frame_first(t); frame.body && depth < RESERVED_CALL_DEPTH; frame_next(&frame), depth++)
        annotations |= frame.body->method->vm_annotations;
    return annotations & VM_RESERVED_STACK_ACCESS;
}

MAY_GC THROWS Op slow_call_limit(Thread *t)
{
    if (safepoint_is_requested(t))
        return slow_poll(t);
    if (frame_overflows(t, t->anchor.frame))
        exception_raise_stack_overflow(t);
    return anchor_retry(t);
}

MAY_GC THROWS Slot slow_run_builtin(Thread *t)
{
    HANDLE_SCOPE(t);
    return frame_code(t->anchor.frame)->builtin(t, (Arguments){frame_slot(t->anchor.frame, 0)});
}

MAY_GC THROWS Op slow_new(Thread *t)
{
    uint32_t word = immediate_word(t);
    return anchor_complete(t, slot_of_object(object_new_at_site(t, class_of_new(word), new_is_pretenured(word))));
}

MAY_GC THROWS Op slow_new_array(Thread *t)
{
    uint32_t word = immediate_word(t);
    Object *array = array_new_at_site(t, class_of_new(word), anchor_source(t, 0)->i, new_is_pretenured(word));
    return anchor_complete(t, slot_of_object(array));
}

MAY_GC THROWS Op slow_new_multi_array(Thread *t)
{
    const Code *code = frame_code(t->anchor.frame);
    Class *cls = resolve_class(t, code->body->pool, code_pool_index(code, anchor_site(t)));
    if (!cls)
        return OP_EXIT;
    int32_t counts[UINT8_MAX];
    int dimensions = (int)op_decode(anchor_ip(t)).source_count;
    for (int i = 0; i < dimensions; i++)
        counts[i] = anchor_source(t, i)->i;
    return anchor_complete(t, slot_of_object(array_new_multi(t, cls, counts, dimensions)));
}

MAY_GC THROWS Op slow_register_finalizer(Thread *t)
{
    object_register_finalizer(t, (Handle){&anchor_source(t, 0)->ref});
    return anchor_complete(t, SLOT_VOID);
}

MAY_GC THROWS Op slow_monitor_enter(Thread *t)
{
    monitor_enter(t, (Handle){&anchor_source(t, 0)->ref}, frame_position(t, t->anchor.frame));
    return anchor_complete(t, SLOT_VOID);
}

MAY_GC THROWS static Op exit_monitor(Thread *t, Object *object)
{
    if (!object || !monitor_exit(t, object))
        exception_raise(t, JAVA_LANG "IllegalMonitorStateException", nullptr);
    return anchor_complete(t, SLOT_VOID);
}

MAY_GC THROWS Op slow_monitor_exit(Thread *t)
{
    return exit_monitor(t, source_object(t, 0));
}

MAY_GC THROWS Op slow_unlock_method(Thread *t)
{
    return exit_monitor(t, monitor_last_held_by_frame(t, frame_position(t, t->anchor.frame)));
}

/* JVMS 2.11.10: a method releases what it locks. The unwinder releases what this one did not. */
MAY_GC THROWS Op slow_check_unlocked(Thread *t)
{
    if (monitor_last_held_by_frame(t, frame_position(t, t->anchor.frame)))
        exception_raise(t, JAVA_LANG "IllegalMonitorStateException", nullptr);
    return anchor_complete(t, SLOT_VOID);
}

MAY_GC THROWS Op slow_null_pointer(Thread *t)
{
    check_raise(t, CHECK_NULL, 0, 0);
    return OP_EXIT;
}

MAY_GC THROWS Op slow_division_by_zero(Thread *t)
{
    check_raise(t, CHECK_DIVISOR, 0, 0);
    return OP_EXIT;
}

MAY_GC THROWS Op slow_array_index(Thread *t)
{
    check_raise(t, CHECK_INDEX, anchor_source(t, 1)->i, array_length(source_object(t, 0)));
    return OP_EXIT;
}

MAY_GC THROWS Op slow_array_store(Thread *t)
{
    check_raise(t, CHECK_STORE, meta_address(object_class(source_object(t, 2))), 0);
    return OP_EXIT;
}

MAY_GC THROWS Op slow_class_cast(Thread *t)
{
    check_raise(t, CHECK_CAST, meta_address(object_class(source_object(t, 0))), immediate_word(t));
    return OP_EXIT;
}
