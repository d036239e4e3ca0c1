/* initialize.c: initialises a class (JVMS 5.5).
 * A thread claims a class by a CAS on its state, which stands in for the JVMS's lock. Threads that must wait for
 * another share one monitor, which the initialiser touches only if somebody is waiting. Recording a failure needs
 * neither stack nor heap, so a class never stays claimed. */
#include "linker/initialize.h"
#include "base/atomics.h"
#include "base/log.h"
#include "base/memory.h"
#include "gc/barrier.h"
#include "linker/loader.h"
#include "object/known.h"
#include "object/revision.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/monitor.h"
#include "threads/thread_status.h"
#include "threads/yield_point.h"
#include <inttypes.h>

#define INITIALIZER_ERROR JAVA_LANG "ExceptionInInitializerError"

/* What the cause of each later NoClassDefFoundError says. */
typedef struct InitializationFailure {
    const char *message;
    /* The exception's stack trace; or the exception itself, which keeps more alive, if no Java code could be run. */
    Ref *trace;
} InitializationFailure;

static Ref *waiting_room;
static uint32_t waiter_count;

void initialization_start(Object *monitor)
{
    waiting_room = domain_add_root(known.Object->domain, monitor);
}

MAY_GC static void await_other_thread(Thread *t, const Class *cls)
{
    atomic_add_u32(&waiter_count, 1); /* before reading the state; finish does the reverse */
    monitor_enter(t, (Handle){waiting_room}, 0);
    t->awaited_class = cls;
    while (atomic_load_u8(&cls->state) == CLASS_INITIALIZING)
        monitor_wait_uninterruptibly(t, (Handle){waiting_room});
    t->awaited_class = nullptr;
    monitor_exit(t, ref_decode(*waiting_room));
    atomic_add_u32(&waiter_count, UINT32_MAX);
}

MAY_GC static void finish(Thread *t, Class *cls, ClassState state)
{
    cls->initializer = nullptr;
    atomic_store_u8(&cls->state, state);
    atomic_fence();
    if (!atomic_load_u32(&waiter_count))
        return;
    monitor_enter(t, (Handle){waiting_room}, 0);
    monitor_notify(t, ref_decode(*waiting_room), true);
    monitor_exit(t, ref_decode(*waiting_room));
}

static void store_primitive(Object *mirror, const Field *field, uint64_t bits)
{
    switch (basic_type_info[field->type].size_log2) {
    case 0:
        OBJECT_FIELD(mirror, uint8_t, field->offset) = (uint8_t)(field->type == TYPE_BOOLEAN ? bits & 1 : bits);
        break;
    case 1:
        OBJECT_FIELD(mirror, uint16_t, field->offset) = (uint16_t)bits;
        break;
    case 2:
        OBJECT_FIELD(mirror, uint32_t, field->offset) = (uint32_t)bits;
        break;
    default:
        OBJECT_FIELD(mirror, uint64_t, field->offset) = bits;
    }
}

/* Step 6. */
MAY_GC THROWS static bool assign_constant_values(Thread *t, const Class *cls)
{
    for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++) {
        uint32_t index = field->info->constant_value;
        if (index && field->type != TYPE_REFERENCE) {
            store_primitive(class_mirror(cls), field, constant_number(cls->file, index));
        } else if (index) {
            HANDLE_SCOPE(t);
            pool_keep(t, cls->pool);
            const Object *string = string_intern_symbol(t, constant_text(cls->file, index));
            if (!string)
                return false;
            object_store_ref(class_mirror(cls), field->offset, string);
        }
    }
    return true;
}

/* Step 7. */
MAY_GC THROWS static bool initialize_superinterfaces(Thread *t, const Class *cls)
{
    for (uint32_t i = 0; cls->inherits_defaults && i < cls->interface_count; i++) {
        Class *interface = cls->interfaces[i];
        if (!initialize_superinterfaces(t, interface) ||
            (interface->declares_defaults && !class_initialize(t, interface)))
            return false;
    }
    return true;
}

MAY_GC THROWS static bool initialize_supertypes(Thread *t, const Class *cls)
{
    if (class_is_interface(cls) || !cls->super)
        return true;
    return class_initialize(t, cls->super) && initialize_superinterfaces(t, cls);
}

/* Step 9. */
MAY_GC THROWS static bool run_initializer(Thread *t, const Class *cls)
{
    static uint32_t logged_count;
    Method *method = class_declared_method(cls, SYMBOL("<clinit>"), SYMBOL("()V"));
    if (method && !method_is_static(method))
        method = nullptr;
    LOG(LOG_CLASS_INIT, LEVEL_INFO, "%u Initializing '%s'%s (0x%016" PRIxPTR ")", atomic_add_u32(&logged_count, 1),
        cls->name->chars, method ? "" : "(no method)", (uintptr_t)cls);
    LINKING_SCOPE(t, cls->is_trusted);
    if (method)
        call_exact(t, method, &SLOT_VOID);
    return !exception_pending(t);
}

/* Null, with nothing pending, if it cannot be had. */
MAY_GC static Object *get_stack_trace(Thread *t, Handle exception)
{
    Slot trace =
        call_named(t, known.Throwable, SYMBOL("getStackTrace"), SYMBOL("()[Ljava/lang/StackTraceElement;"), exception);
    return exception_take(t) ? nullptr : ref_decode(trace.ref);
}

static const char *describe_failure(Thread *t, const Object *exception, Arena *arena)
{
    AUTO_FREE char *detail = string_to_utf8(object_load_ref(exception, offset_of.Throwable_detailMessage));
    TEXT(message);
    text_append(&message, "Exception ");
    class_print_name(&message, object_class(exception));
    if (detail)
        text_printf(&message, ": %s", detail);
    text_append(&message, " [in thread ");
    thread_print_name(&message, t);
    text_append(&message, "]");
    return arena_copy(arena, message.chars, message.length + 1);
}

/* Steps 7 and 12, with the exception taken off the thread. */
MAY_GC static void fail(Thread *t, Class *cls, Handle exception)
{
    InitializationFailure *failure = ARENA_NEW(&cls->domain->arena, InitializationFailure, 1);
    failure->message = describe_failure(t, handle_get(exception), &cls->domain->arena);
    failure->trace = domain_add_root(cls->domain, handle_get(exception));
    cls->failure = failure;
    finish(t, cls, CLASS_FAILED);
    /* Short of stack or heap, more Java code could only spoil other classes too. */
    if (!exception_is_vm_error(handle_get(exception))) {
        Object *trace = get_stack_trace(t, exception);
        domain_set_root(failure->trace, trace);
    }
}

/* Null, with nothing pending, if it cannot be made. */
MAY_GC static Object *make_cause(Thread *t, const InitializationFailure *failure)
{
    HANDLE_SCOPE(t);
    Handle trace = handle_new(t, ref_decode(*failure->trace));
    if (handle_get(trace) && !class_is_array(object_class(handle_get(trace))))
        handle_set(trace, get_stack_trace(t, trace));
    exception_raise(t, INITIALIZER_ERROR, "%s", failure->message);
    Handle cause = handle_new(t, exception_take(t));
    if (!class_extends_boot_class(object_class(handle_get(cause)), SYMBOL(INITIALIZER_ERROR)))
        return nullptr;
    if (handle_get(trace))
        call_named(t, known.Throwable, SYMBOL("setStackTrace"), SYMBOL("([Ljava/lang/StackTraceElement;)V"), cause,
                   trace);
    exception_take(t);
    return handle_get(cause);
}

/* Step 5. */
COLD MAY_GC static void raise_earlier_failure(Thread *t, const Class *cls)
{
    TEXT(message);
    text_append(&message, "Could not initialize class ");
    class_print_name(&message, cls);
    exception_throw(t, make_cause(t, cls->failure));
    (exception_pending(t) ? exception_wrap : exception_raise)(t, JAVA_LANG "NoClassDefFoundError", "%s", message.chars);
}

/* Step 11. */
MAY_GC static void throw_for_initializer(Thread *t, Handle exception)
{
    if (class_is_subtype(object_class(handle_get(exception)), known.Error)) {
        exception_throw(t, handle_get(exception));
        return;
    }
    Class *wrapper = loader_load(t, loader_boot(), SYMBOL(INITIALIZER_ERROR));
    const Object *error =
        wrapper ? call_constructor(t, wrapper, SYMBOL("(Ljava/lang/Throwable;)V"), exception) : nullptr;
    if (!exception_pending(t))
        exception_throw(t, error);
}

MAY_GC THROWS static bool initialize_claimed(Thread *t, Class *cls)
{
    cls->initializer = t;
    if (assign_constant_values(t, cls) && initialize_supertypes(t, cls) && run_initializer(t, cls)) {
        finish(t, cls, CLASS_INITIALIZED);
        return true;
    }
    Handle exception = handle_new(t, exception_take(t));
    fail(t, cls, exception);
    throw_for_initializer(t, exception);
    return false;
}

MAY_GC THROWS bool class_run_initialization(Thread *t, Class *cls)
{
    if (atomic_load_pointer(&cls->initializer) == t)
        return true;
    HANDLE_SCOPE(t);
    handle_new(t, class_mirror(cls)); /* keeps the class loaded */
    if (!native_stack_check(t) || !class_link(t, cls))
        return false;
    for (;;) {
        switch (atomic_exchange_if_u8(&cls->state, CLASS_LINKED, CLASS_INITIALIZING)) {
        case CLASS_LINKED:
            return initialize_claimed(t, cls);
        case CLASS_INITIALIZING:
            await_other_thread(t, cls);
            break;
        case CLASS_FAILED:
            raise_earlier_failure(t, cls);
            return false;
        default:
            return true;
        }
    }
}
