/* call.c: a call from C pushes an entry frame on the thread's region, and runs the interpreter until it returns there.
 */
#include "runtime/call.h"
#include "base/lock.h"
#include "interp/dispatch.h"
#include "interp/interpreter.h"
#include "linker/initialize.h"
#include "linker/resolve.h"
#include "object/domain.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include "runtime/compiled_frame.h"
#include "runtime/exception.h"
#include <stdarg.h>

enum { ENTRY_FRAME_SLOTS = sizeof(EntryFrame) / sizeof(Slot) };

MetaAddress bridge_exit_ip;
static MetaAddress entry_exit_ip;

/* The end of an imaginary call site, whose result goes in its frame's last slot, and then `op`. */
static MetaAddress make_exit(Unit frame_slots, Op op)
{
    const Unit units[] = {unit_of_slot(frame_slots - 2), frame_slots, op};
    return meta_address((Unit *)arena_copy(&known.Object->domain->arena, units, sizeof(units)) + 2);
}

static char *stack_bottom(const Thread *t)
{
    FrameAnchor at = t->anchor;
    if (!at.frame)
        return t->stack.top;
    return (char *)(anchor_is_compiled(at) ? saved_registers(at)
                                           : frame_slot(at.frame, frame_code(at.frame)->slot_count));
}

MAY_GC THROWS static Slot call_code(Thread *t, const Code *code, const Slot *arguments)
{
    ASSERT_MAY_GC(t);
    ASSERT(!lock_any_held());
    if (!code)
        return SLOT_VOID;
    FrameAnchor outer = t->anchor;
    EntryFrame *entry = (EntryFrame *)stack_bottom(t) - 1;
    if (UNLIKELY(!entry_exit_ip)) { /* the boot's first call, before there are other threads */
        entry_exit_ip = make_exit(ENTRY_FRAME_SLOTS, OP_EXIT);
        bridge_exit_ip = make_exit(BRIDGE_SLOTS, OP_EXIT_TO_COMPILED);
    }
    Frame *frame = &entry->frame - ENTRY_FRAME_SLOTS;
    if (UNLIKELY((char *)frame < t->stack.limit || (char *)__builtin_frame_address(0) < t->native_stack_limit)) {
        exception_raise_stack_overflow(t);
        return SLOT_VOID;
    }
    *entry = (EntryFrame){.outer_ip = outer.ip, .outer_position = outer.frame ? frame_position(t, outer.frame) : 0};
    *frame = (Frame){entry_exit_ip, code_entry(code)};
    for (uint32_t slot = 0; slot < code->body->method->argument_slots; slot++)
        *frame_slot(frame, slot) = arguments[slot];
    t->anchor = (FrameAnchor){frame, code->instructions};
    interpreter_run(t);
    t->anchor = outer;
    return entry->result;
}

MAY_GC THROWS Slot call_exact(Thread *t, Method *method, const Slot *arguments)
{
    return call_code(t, code_of_method(t, method), arguments);
}

MAY_GC THROWS Slot call_virtual(Thread *t, Method *resolved, const Slot *arguments)
{
    return call_code(t, dispatch_select(t, object_class(ref_decode(arguments[0].ref)), resolved), arguments);
}

static Method *find_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Method *method = class_lookup_method(cls, name, descriptor);
    if (!method)
        fatal("the class library has no method %s.%s%s", cls->name->chars, name->chars, descriptor->chars);
    return method;
}

static void read_parameters(const Symbol *descriptor, va_list list, Slot *slot)
{
    for (const char *parameter = descriptor->chars + 1; *parameter != ')'; parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        if (type == TYPE_REFERENCE)
            *slot = slot_of_object(handle_get(va_arg(list, Handle)));
        else if (type == TYPE_LONG)
            *slot = slot_of_long(va_arg(list, int64_t));
        else if (type == TYPE_DOUBLE)
            *slot = slot_of_double(va_arg(list, double));
        else if (type == TYPE_FLOAT)
            *slot = slot_of_float((float)va_arg(list, double));
        else
            *slot = slot_of_int(va_arg(list, int));
        slot += basic_type_info[type].slots;
    }
}

MAY_GC THROWS Slot call_named(Thread *t, Class *cls, const Symbol *name, const Symbol *descriptor, ...)
{
    Method *method = find_method(cls, name, descriptor);
    bool is_static = method_is_static(method);
    if (is_static && !class_initialize(t, method->holder))
        return SLOT_VOID;
    Slot arguments[method->argument_slots + 1];
    va_list list;
    va_start(list, descriptor);
    if (!is_static)
        arguments[0] = slot_of_object(handle_get(va_arg(list, Handle)));
    read_parameters(descriptor, list, arguments + !is_static);
    va_end(list);
    return is_static ? call_exact(t, method, arguments) : call_virtual(t, method, arguments);
}

MAY_GC THROWS Object *call_constructor(Thread *t, Class *cls, const Symbol *descriptor, ...)
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_instantiate(t, cls, JAVA_LANG "InstantiationError"));
    if (exception_pending(t))
        return nullptr;
    Method *constructor = find_method(cls, SYMBOL("<init>"), descriptor);
    Slot arguments[constructor->argument_slots];
    arguments[0] = slot_of_object(handle_get(object));
    va_list list;
    va_start(list, descriptor);
    read_parameters(descriptor, list, arguments + 1);
    va_end(list);
    call_exact(t, constructor, arguments);
    return exception_pending(t) ? nullptr : handle_get(object);
}
