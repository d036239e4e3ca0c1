/* compiled_site.c: what compiled code leaves to C. */
#include "gc/barrier.h"
#include "interp/slow_paths.h"
#include "runtime/allocate.h"
#include "runtime/check.h"
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"
#include "runtime/deoptimize.h"
#include "runtime/exception.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"
#include <string.h>

static Slot operand(const Thread *t, int number)
{
    return compiled_frame_read(t->anchor, anchor_compiled_site(t->anchor)->operands[number]);
}

static uint32_t locker_position(const Thread *t)
{
    return frame_position(t, t->anchor.frame) + site_scope(anchor_compiled_site(t->anchor))->depth * sizeof(Frame);
}

static bool call_returns_reference(const Scope *scope)
{
    const Code *code = code_at_entry(scope->entry);
    uint32_t index = code_pool_index(code, code_site(code, code->instructions + scope->offset));
    return descriptor_type(descriptor_result(constant_member_descriptor(code->body->pool->file, index)->chars)) ==
           TYPE_REFERENCE;
}

MAY_GC THROWS static void leave_after(Thread *t, Slot result, bool is_reference)
{
    HANDLE_SCOPE(t);
    const Scope *scope = site_scope(anchor_compiled_site(t->anchor));
    const Unit *ip = code_at_entry(scope->entry)->instructions + scope->offset;
    Handle object = handle_new(t, is_reference ? ref_decode(result.ref) : nullptr);
    if (!deoptimize(t))
        return;
    t->anchor.ip = ip;
    anchor_complete(t, is_reference ? slot_of_object(handle_get(object)) : result);
}

MAY_GC THROWS static void leave_before(Thread *t)
{
    /* At a loop's head, the interpreter must take one turn itself before it may come back to compiled code. */
    if (deoptimize(t) && op_unfused(*anchor_ip(t)) == OP_COUNT_LOOP)
        anchor_complete(t, SLOT_VOID);
}

/* See PREMARKED_ELEMENTS. */
static Slot premark(const Object *object)
{
    if (object && object_class(object)->shape == SHAPE_REFERENCE_ARRAY)
        card_mark_elements(ARRAY_ELEMENTS(object, Ref), MIN(array_length(object), PREMARKED_ELEMENTS));
    else if (object && !class_is_array(object_class(object)))
        card_mark(object);
    return slot_of_object(object);
}

MAY_GC static void lock(Thread *t)
{
    HANDLE_SCOPE(t);
    monitor_enter(t, handle_new(t, ref_decode(operand(t, 0).ref)), locker_position(t));
}

/* What goes wrong on the way stays pending. */
MAY_GC THROWS static Object *new_exception(Thread *t, Check check)
{
    check_raise(t, check, operand(t, 0).i, operand(t, 1).i);
    return object_class(exception_peek(t)) == check_exception_class(check) ? exception_take(t) : nullptr;
}

MAY_GC THROWS static Object *new_multi_array(Thread *t)
{
    const Object *array = ref_decode_nonnull(operand(t, 1).ref);
    int32_t counts[UINT8_MAX];
    memcpy(counts, ARRAY_ELEMENTS(array, int32_t), array_length(array) * sizeof(int32_t));
    return array_new_multi(t, meta_pointer(operand(t, 0).i), counts, array_length(array));
}

MAY_GC THROWS static void register_finalizer(Thread *t)
{
    HANDLE_SCOPE(t);
    object_register_finalizer(t, handle_new(t, ref_decode(operand(t, 0).ref)));
}

static bool runs_instruction_again(const CompiledSite *site)
{
    if (site->kind == SITE_NEW || site->kind == SITE_NEW_ARRAY)
        return site->reason == NEW_IS_PART;
    return site->kind < SITE_CALL || site->kind == SITE_NEW_EXCEPTION;
}

MAY_GC THROWS bool compiled_site_run(Thread *t, const char *const *return_address)
{
    enum { RAX = 0 };
    t->anchor = anchor_at_site(return_address, *return_address);
    const CompiledSite *site = anchor_compiled_site(t->anchor);
    CompiledMethod *method = site_method(site);
    Slot result = SLOT_VOID;
    bool must_leave = false;
    switch ((SiteKind)site->kind) {
    case SITE_TRAP:
        compiler_note_trap(method, site);
        must_leave = true;
        break;
    case SITE_POLL:
        if (safepoint_is_requested(t))
            safepoint_poll(t);
        break;
    case SITE_HOT:
        must_leave = compiler_note_hot(t, method);
        break;
    case SITE_CALL:
        leave_after(t, saved_registers(t->anchor)[RAX], call_returns_reference(site_scope(site)));
        return false;
    case SITE_NEW:
        result = premark(object_new_at_site(t, meta_pointer(operand(t, 0).i), site->reason == NEW_IS_PRETENURED));
        must_leave = method->is_outdated;
        break;
    case SITE_NEW_ARRAY:
        result = premark(
            array_new_at_site(t, meta_pointer(operand(t, 0).i), operand(t, 1).i, site->reason == NEW_IS_PRETENURED));
        must_leave = method->is_outdated;
        break;
    case SITE_LOCK:
        lock(t);
        break;
    case SITE_UNLOCK:
        if (!monitor_exit(t, ref_decode(operand(t, 0).ref)))
            monitor_raise_not_owner(t);
        break;
    case SITE_THROW:
        exception_throw(t, ref_decode(operand(t, 0).ref));
        break;
    case SITE_NEW_EXCEPTION:
        result = slot_of_object(new_exception(t, site->reason));
        break;
    case SITE_NEW_MULTI_ARRAY:
        result = slot_of_object(new_multi_array(t));
        break;
    case SITE_REGISTER_FINALIZER:
        register_finalizer(t);
        break;
    }
    if (exception_pending(t))
        return false;
    if (!must_leave && !method->is_invalid) {
        if (result.ref)
            saved_registers(t->anchor)[site->result_register] = result;
        return true;
    }
    if (runs_instruction_again(site))
        leave_before(t);
    else
        leave_after(t, result, true);
    return false;
}
