/* boot.c: the order of start-up is the class library's: each step needs the ones before it. */
#include "runtime/boot.h"
#include "base/flags.h"
#include "gc/heap.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/compiler.h"
#include "runtime/exception.h"
#include "runtime/heap_profiles.h"
#include "runtime/java_string.h"
#include "runtime/options.h"
#include "threads/scheduler.h"
#include "threads/spurious_wake.h"
#include <unistd.h>

enum { MAX_CAUSES_SHOWN = 8 };

static Handle main_thread_group;

/* As printStackTrace would, which cannot run yet. */
static void print_throwable(Text *text, const Object *throwable)
{
    class_print_name(text, object_class(throwable));
    AUTO_FREE char *message = string_to_utf8(object_load_ref(throwable, offset_of.Throwable_detailMessage));
    if (message)
        text_printf(text, ": %s", message);
    for (uint32_t i = 0; i < backtrace_depth(throwable); i++) {
        text_append(text, "\n\tat ");
        backtrace_print_frame(text, backtrace_frame(throwable, i));
    }
}

void boot_fail_if_pending(Thread *t)
{
    if (!exception_pending(t))
        return;
    TEXT(report);
    const Object *throwable = exception_peek(t);
    for (int shown = 0; throwable && shown < MAX_CAUSES_SHOWN; shown++) {
        text_append(&report, shown ? "\nCaused by: " : "");
        print_throwable(&report, throwable);
        const Object *cause = object_load_ref(throwable, offset_of.Throwable_cause);
        throwable = cause == throwable ? nullptr : cause;
    }
    fail_startup("%s", report.chars);
}

MAY_GC static Class *initialize(Thread *t, const char *name)
{
    Class *cls = loader_load(t, loader_boot(), symbol_intern(name));
    if (cls)
        class_initialize(t, cls);
    boot_fail_if_pending(t);
    return cls;
}

/* A primitive static field, until the next collection. */
static void *static_field(const Class *cls, const char *name, const char *descriptor)
{
    const Field *field = class_declared_field(cls, symbol_intern(name), symbol_intern(descriptor));
    if (!field)
        fail_startup("This JDK is not one that Tenure knows: %s has no field %s", cls->name->chars, name);
    return (char *)class_mirror(cls) + field->offset;
}

MAY_GC static void create_main_thread(Thread *t)
{
    HANDLE_SCOPE(t);
    Handle system_group = handle_new(t, call_constructor(t, known.ThreadGroup, SYMBOL("()V")));
    boot_fail_if_pending(t);
    Handle name = handle_new(t, string_from_utf8(t, "main"));
    boot_fail_if_pending(t);
    Object *group =
        call_constructor(t, known.ThreadGroup, SYMBOL("(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"),
                         NULL_HANDLE, system_group, name);
    boot_fail_if_pending(t);
    main_thread_group = global_handle_new(GLOBAL_STRONG, group);
    initialize(t, "java/lang/Thread");
    thread_create_object(t, main_thread_group, "main", false);
    boot_fail_if_pending(t);
}

/* The class's initialiser stores zeros, for the VM to overwrite. */
MAY_GC static void set_unsafe_constants(Thread *t)
{
    const Class *constants = initialize(t, "jdk/internal/misc/UnsafeConstants");
    *(int32_t *)static_field(constants, "ADDRESS_SIZE0", "I") = sizeof(void *);
    *(int32_t *)static_field(constants, "PAGE_SIZE", "I") = getpagesize();
    *(uint8_t *)static_field(constants, "UNALIGNED_ACCESS", "Z") = true;
}

/* After 15 reflective calls of a method the library would generate a class to make them, which costs more than it
 * saves until that class is compiled. -Dsun.reflect.inflationThreshold still overrides this. */
MAY_GC static void keep_reflection_native(Thread *t)
{
    enum { CALLS_BEFORE_INFLATION = 20000 };
    const Class *factory = initialize(t, "jdk/internal/reflect/ReflectionFactory");
    *(int32_t *)static_field(factory, "inflationThreshold", "I") =
        flags.UseCompiler ? CALLS_BEFORE_INFLATION : INT32_MAX;
}

MAY_GC static void start_module_system(Thread *t)
{
    /* The library reports a failure itself, on standard output. */
    Slot status = call_named(t, known.System, SYMBOL("initPhase2"), SYMBOL("(ZZ)I"), false, TENURE_DEBUG);
    boot_fail_if_pending(t);
    if (status.i != 0)
        _exit(1);
}

Thread *boot_create_vm(void)
{
    scheduler_initialize();
    heap_profiles_configure();
    heap_initialize();
    compiler_initialize();
    Thread *t = thread_attach();
    if (!t)
        fail_startup("There is not enough memory for the main thread's stack");
    return t;
}

MAY_GC void boot_start_library(Thread *t)
{
    HANDLE_SCOPE(t);
    linker_bootstrap(t, options.java_home);
    initialize(t, "java/lang/String");
    initialize(t, "java/lang/System");
    initialize(t, "java/lang/Class");
    create_main_thread(t);
    initialize(t, "java/lang/Module");
    set_unsafe_constants(t);
    initialize(t, "java/lang/reflect/Method");
    initialize(t, "java/lang/ref/Finalizer"); /* starts the Reference Handler and the Finalizer */
    call_named(t, known.System, SYMBOL("initPhase1"), SYMBOL("()V"));
    boot_fail_if_pending(t);
    exception_bootstrap(t);
    boot_fail_if_pending(t);
    keep_reflection_native(t);
    start_module_system(t);
}

MAY_GC void boot_start_system_loader(Thread *t)
{
    call_named(t, known.System, SYMBOL("initPhase3"), SYMBOL("()V"));
    boot_fail_if_pending(t);
}

MAY_GC THROWS bool boot_load_module(Thread *t, const char *name)
{
    HANDLE_SCOPE(t);
    Class *modules = loader_load(t, loader_boot(), SYMBOL("jdk/internal/module/Modules"));
    Handle string = handle_new(t, modules ? string_from_utf8(t, name) : nullptr);
    if (!exception_pending(t))
        call_named(t, modules, SYMBOL("loadModule"), SYMBOL("(Ljava/lang/String;)Ljava/lang/Module;"), string);
    return !exception_pending(t);
}

Handle boot_main_thread_group(void)
{
    return main_thread_group;
}

MAY_GC void boot_run_shutdown(Thread *t)
{
    HANDLE_SCOPE(t);
    thread_await_last_non_daemon(t);
    spurious_wake_check_debts(t);
    exception_take(t);
    Class *shutdown = loader_load(t, loader_boot(), SYMBOL("java/lang/Shutdown"));
    if (shutdown)
        call_named(t, shutdown, SYMBOL("shutdown"), SYMBOL("()V"));
    exception_take(t); /* nobody is left to report it to */
}
