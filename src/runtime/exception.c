/* exception.c: makes the exceptions that the VM throws.
 * Most are built by their Java constructors. StackOverflowError and OutOfMemoryError are filled in directly, since
 * there may be no stack or no heap to run one. */
#include "runtime/exception.h"
#include "base/atomics.h"
#include "base/log.h"
#include "gc/barrier.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/domain.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/java_string.h"
#include <string.h>

enum { SPARE_ERROR_COUNT = 4, CLASS_CACHE_SIZE = 64 };

static bool is_ready;
static Class *out_of_memory_class, *stack_overflow_class;

/* For a full heap: each spare is thrown once, with a stack trace. After them the last resort is thrown, without. */
static Ref *spare_errors[SPARE_ERROR_COUNT], *last_resort_error;
static uint32_t spare_errors_taken;

static void require_ready(const char *class_name, const char *message)
{
    if (LIKELY(is_ready))
        return;
    TEXT(name);
    descriptor_print_class_name(&name, class_name);
    fail_startup("%s%s%s", text_chars(&name), message ? ": " : "", message ?: "");
}

/* Boot classes never unload, so any entry of the cache is good to compare with. */
MAY_GC THROWS static Class *load_exception_class(Thread *t, const char *class_name)
{
    static Class *cache[CLASS_CACHE_SIZE];
    Class **entry = &cache[(uintptr_t)class_name / 8 % CLASS_CACHE_SIZE];
    Class *cls = atomic_load_pointer(entry);
    if (cls && strcmp(cls->name->chars, class_name) == 0)
        return cls;
    cls = loader_load(t, loader_boot(), symbol_intern(class_name));
    if (cls)
        atomic_store_pointer(entry, cls);
    return cls;
}

MAY_GC THROWS static Object *construct(Thread *t, Class *cls, const char *message)
{
    LOG(LOG_EXCEPTIONS, LEVEL_INFO, "Exception <a '%s'%s%s>", cls->name->chars, message ? ": " : "", message ?: "");
    if (!message)
        return call_constructor(t, cls, SYMBOL("()V"));
    HANDLE_SCOPE(t);
    Handle text = handle_new(t, string_from_utf8(t, message));
    return exception_pending(t) ? nullptr : call_constructor(t, cls, SYMBOL("(Ljava/lang/String;)V"), text);
}

static void throw_if_made(Thread *t, const Object *exception)
{
    if (!exception_pending(t))
        exception_throw(t, exception);
}

MAY_GC void exception_raise_class(Thread *t, Class *cls, const char *message)
{
    ASSERT(!exception_pending(t));
    require_ready(cls->name->chars, message);
    throw_if_made(t, construct(t, cls, message));
}

static const char *prepare_message(Text *text, const char *class_name, const char *format, va_list arguments)
{
    if (format)
        text_vprintf(text, format, arguments);
    const char *message = format ? text_chars(text) : nullptr;
    require_ready(class_name, message);
    return message;
}

MAY_GC void exception_raise(Thread *t, const char *class_name, const char *format, ...)
{
    TEXT(text);
    va_list arguments;
    va_start(arguments, format);
    const char *message = prepare_message(&text, class_name, format, arguments);
    va_end(arguments);
    Class *cls = load_exception_class(t, class_name);
    if (cls)
        exception_raise_class(t, cls, message);
}

MAY_GC THROWS static Object *construct_with_cause(Thread *t, Class *cls, const char *message, Handle cause)
{
    const Symbol *from_cause = SYMBOL("(Ljava/lang/Throwable;)V");
    if (!message && class_declared_method(cls, SYMBOL("<init>"), from_cause))
        return call_constructor(t, cls, from_cause, cause);
    Object *exception = construct(t, cls, message);
    if (exception_pending(t))
        return nullptr;
    object_store_ref(exception, offset_of.Throwable_cause, handle_get(cause));
    return exception;
}

MAY_GC void exception_wrap(Thread *t, const char *class_name, const char *format, ...)
{
    TEXT(text);
    va_list arguments;
    va_start(arguments, format);
    const char *message = prepare_message(&text, class_name, format, arguments);
    va_end(arguments);
    HANDLE_SCOPE(t);
    Handle cause = handle_new(t, exception_take(t));
    Class *cls = load_exception_class(t, class_name);
    if (cls)
        throw_if_made(t, construct_with_cause(t, cls, message, cause));
}

/* With `stackTrace` and `suppressedExceptions` null, Throwable takes its trace from `backtrace` and records no
 * suppressed exceptions. */
MAY_GC THROWS static Object *new_unconstructed(Thread *t, Class *cls, const char *message)
{
    HANDLE_SCOPE(t);
    Handle text = handle_new(t, message ? string_from_utf8(t, message) : nullptr);
    Object *error = exception_pending(t) ? nullptr : object_new(t, cls);
    if (error)
        object_store_ref(error, offset_of.Throwable_detailMessage, handle_get(text));
    return error;
}

MAY_GC static void raise_unconstructed(Thread *t, Class *cls, const char *message)
{
    HANDLE_SCOPE(t);
    exception_take(t);
    Handle error = handle_new(t, new_unconstructed(t, cls, message));
    if (exception_pending(t))
        return;
    backtrace_fill_throwable(t, error);
    exception_throw(t, handle_get(error));
}

MAY_GC void (*exception_exhaustion_observer)(Thread *t, const char *message);

MAY_GC void exception_report_exhaustion(Thread *t, const char *message)
{
    if (exception_exhaustion_observer)
        exception_exhaustion_observer(t, message);
}

MAY_GC void exception_raise_out_of_memory(Thread *t, const char *message)
{
    require_ready(JAVA_LANG "OutOfMemoryError", message);
    raise_unconstructed(t, out_of_memory_class, message);
}

MAY_GC void exception_raise_stack_overflow(Thread *t)
{
    require_ready(JAVA_LANG "StackOverflowError", nullptr);
    raise_unconstructed(t, stack_overflow_class, nullptr);
}

void exception_raise_heap_exhausted(Thread *t)
{
    require_ready(JAVA_LANG "OutOfMemoryError", "Java heap space");
    uint32_t index = atomic_load_u32(&spare_errors_taken);
    if (index >= SPARE_ERROR_COUNT || (index = atomic_add_u32(&spare_errors_taken, 1)) >= SPARE_ERROR_COUNT) {
        exception_throw(t, ref_decode(*last_resort_error));
        return;
    }
    Object *error = ref_decode(*spare_errors[index]);
    domain_set_root(spare_errors[index], nullptr);
    backtrace_fill_reserved(t, error);
    exception_throw(t, error);
}

MAY_GC THROWS static Ref *new_heap_error(Thread *t)
{
    Object *error = new_unconstructed(t, out_of_memory_class, "Java heap space");
    return error ? domain_add_root(out_of_memory_class->domain, error) : nullptr;
}

MAY_GC THROWS static Class *initialized_class(Thread *t, const char *class_name)
{
    Class *cls = load_exception_class(t, class_name);
    return cls && class_initialize(t, cls) ? cls : nullptr;
}

MAY_GC THROWS bool exception_bootstrap(Thread *t)
{
    out_of_memory_class = initialized_class(t, JAVA_LANG "OutOfMemoryError");
    stack_overflow_class = out_of_memory_class ? initialized_class(t, JAVA_LANG "StackOverflowError") : nullptr;
    last_resort_error = stack_overflow_class ? new_heap_error(t) : nullptr;
    if (!last_resort_error)
        return false;
    for (int i = 0; i < SPARE_ERROR_COUNT; i++) {
        spare_errors[i] = new_heap_error(t);
        if (!spare_errors[i] || !backtrace_reserve(t, (Handle){spare_errors[i]}))
            return false;
    }
    is_ready = true;
    return true;
}

bool exception_is_vm_error(const Object *exception)
{
    return class_extends_boot_class(object_class(exception), SYMBOL(JAVA_LANG "VirtualMachineError"));
}

MAY_GC THROWS bool native_stack_check(Thread *t)
{
    if (LIKELY((char *)__builtin_frame_address(0) >= t->native_stack_limit))
        return true;
    exception_raise_stack_overflow(t);
    return false;
}
