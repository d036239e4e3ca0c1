/* compiled_site.c: what compiled code leaves to C. */
#include "gc/barrier.h"
#include "interp/slow_paths.h"
#include "runtime/allocate.h"
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"
#include "runtime/deoptimize.h"
#include "runtime/exception.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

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
    Handle object = handle_new(t, is_reference ? ref_decode(result.ref) : NULL);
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
        result = premark(object_new(t, meta_pointer(operand(t, 0).i)));
        break;
    case SITE_NEW_ARRAY:
        result = premark(array_new(t, meta_pointer(operand(t, 0).i), operand(t, 1).i));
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
    }
    if (exception_pending(t))
        return false;
    if (!must_leave && !method->is_invalid) {
        if (result.ref)
            saved_registers(t->anchor)[site->result_register] = result;
        return true;
    }
    if (site->kind < SITE_CALL)
        leave_before(t);
    else
        leave_after(t, result, true);
    return false;
}
