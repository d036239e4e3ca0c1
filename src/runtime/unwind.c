/* unwind.c: see unwind.h. */
#include "runtime/unwind.h"
#include "interp/frame.h"
#include "linker/resolve.h"
#include "runtime/compiled_frame.h"
#include "runtime/deoptimize.h"
#include "runtime/exception.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

/* If the handler's class cannot be resolved, that error takes the exception's place, and is not caught here. */
MAY_GC static bool catches_pending(Thread *t, ConstantPool *pool, const Catch *handler)
{
    if (!handler->class_index)
        return true;
    const Class *caught = resolved_class(pool, handler->class_index);
    if (!caught) {
        HANDLE_SCOPE(t);
        Handle exception = handle_new(t, exception_take(t));
        caught = resolve_class(t, pool, handler->class_index);
        if (!caught)
            return false;
        exception_throw(t, handle_get(exception));
    }
    return class_is_subtype(object_class(exception_peek(t)), caught);
}

/* JVMS 2.11.10: any monitor but a synchronized method's own should have been released by a handler, and that one
 * not. A large frame that overflowed the stack had yet to lock. */
MAY_GC static void release_monitors(Thread *t, const Frame *frame)
{
    uint32_t position = frame_position(t, frame);
    uint32_t released = 0;
    for (Object *held; (held = monitor_last_held_by_frame(t, position)); released++)
        monitor_exit(t, held);
    const Code *code = frame_code(frame);
    uint32_t own = code->body->method->access & ACC_SYNCHRONIZED ? 1 : 0;
    if (released > own || (released < own && !frame_overflows(t, frame))) {
        exception_take(t);
        exception_raise(t, JAVA_LANG "IllegalMonitorStateException", nullptr);
    }
}

static const Catch *handlers_at(const Code *code, const Unit *ip)
{
    return code->catches +
           (code->body->bytecode && code->body->bytecode->handler_count ? code_site(code, ip)->catches : 0);
}

/* Whether the exception passes through a compiled frame with no handler to run and no monitor to release. */
static bool passes_through(Thread *t, FrameAnchor at)
{
    const CompiledSite *site = anchor_compiled_site(at);
    const Class *thrown = object_class(exception_peek(t));
    for (const Scope *scope = site_scope(site); scope; scope = scope_caller(site, scope)) {
        const Code *code = code_at_entry(scope->entry);
        for (const Catch *handler = handlers_at(code, code->instructions + scope->offset); handler->target; handler++) {
            const Class *caught =
                handler->class_index ? resolved_class(code->body->pool, handler->class_index) : nullptr;
            if (!caught || class_is_subtype(thrown, caught))
                return false;
        }
    }
    for (const HeldLock *held = t->locks.base; held < t->locks.top; held++)
        if (held_lock_position(held) >= frame_position(t, at.frame))
            return false;
    return true;
}

MAY_GC static bool enter_handler(Thread *t, Frame *frame)
{
    const Code *code = frame_code(frame);
    for (const Catch *handler = handlers_at(code, t->anchor.ip); handler->target; handler++) {
        if (catches_pending(t, code->body->pool, handler)) {
            *frame_slot(frame, code->local_count) = slot_of_object(exception_take(t));
            t->anchor.ip = meta_pointer(handler->target);
            return true;
        }
    }
    if (t->locks.top != t->locks.base || (code->body->method->access & ACC_SYNCHRONIZED))
        release_monitors(t, frame);
    return false;
}

static bool takes_exceptions(const CompiledSite *site)
{
    return site->kind == SITE_CALL && site->reason == CALL_TAKES_EXCEPTIONS && !site_method(site)->is_invalid;
}

static bool is_at_entry_frame(const Thread *t)
{
    return !anchor_is_compiled(t->anchor) && !t->anchor.frame->entry;
}

MAY_GC void unwind_to_handler(Thread *t)
{
    /* A handler can lie before its range, which makes a loop with no branch in it. */
    if (safepoint_is_requested(t) && !is_at_entry_frame(t))
        safepoint_block(t);
    while (!is_at_entry_frame(t)) {
        FrameAnchor at = t->anchor;
        if (!anchor_is_compiled(at) && enter_handler(t, at.frame))
            return;
        if (anchor_is_compiled(at) && takes_exceptions(anchor_compiled_site(at)))
            return;
        if (anchor_is_compiled(at) && !passes_through(t, at))
            deoptimize(t);
        else
            t->anchor = frame_caller(t, at, false);
    }
    t->anchor.ip = (const Unit *)t->anchor.ip + 1;
}
