/* thread.c: the life of a thread, from its start or attachment to its end. */
#include "threads/thread.h"
#include "base/flags.h"
#include "base/memory.h"
#include "base/os_thread.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/native_method.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"
#include "threads/schedule_fork.h"
#include "threads/schedule_log.h"
#include "threads/thread_list.h"
#include "threads/thread_memory.h"
#include "threads/thread_status.h"
#include "threads/yield_point.h"
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { NORMAL_PRIORITY = 5, KERNEL_NAME_UNITS = 15 };

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

static Handle system_group;

int32_t thread_make_identity_hash(Thread *t, Object *object)
{
    uint32_t hash;
    do {
        /* Knuth's MMIX generator, whose high bits are the good ones. */
        t->hash_state = t->hash_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        hash = (uint32_t)(t->hash_state >> 33);
    } while (!hash);
    uint32_t earlier = atomic_exchange_if_u32(&object->hash, 0, hash);
    return (int32_t)(earlier ? earlier : hash);
}

Thread *thread_of_object(const Object *object)
{
    return atomic_load_pointer(&OBJECT_FIELD(object, Thread *, offset_of.Thread_eetop));
}

Handle thread_system_group(void)
{
    return system_group;
}

void thread_publish_name(const Object *name)
{
    char chars[3 * KERNEL_NAME_UNITS + 1];
    string_copy_utf8(name, 0, MIN(string_length(name), KERNEL_NAME_UNITS), chars);
    prctl(PR_SET_NAME, chars);
}

/* A SAFE thread in the list, or NULL. `t` is NULL if the caller is not attached. */
MAY_GC static Thread *enlist_new_thread(Thread *t, size_t stack_bytes)
{
    static volatile uint64_t serial;
    Thread *added = mem_is_exhausted() ? nullptr : thread_allocate(stack_bytes);
    if (!added)
        return nullptr;
    added->jni_functions = jni_function_table();
    added->hash_state = (atomic_add_u64(&serial, 1) + 1) * GOLDEN_RATIO;
    thread_list_add(t, added);
    return added;
}

static void set_alive(Object *object, Thread *thread)
{
    atomic_store_pointer(&OBJECT_FIELD(object, Thread *, offset_of.Thread_eetop), thread);
}

Thread *thread_attach(void)
{
    Thread *t = enlist_new_thread(nullptr, 0);
    if (t) {
        if (scheduler_is_on)
            scheduler_attach(t);
        thread_bind(t);
        thread_leave_safe(t);
    }
    return t;
}

MAY_GC THROWS static bool run_constructor(Thread *t, Handle object, Handle group, const char *name)
{
    Handle string = name ? handle_new(t, string_from_utf8(t, name)) : NULL_HANDLE;
    if (exception_pending(t))
        return false;
    const Symbol *descriptor = name ? SYMBOL("(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
                                    : SYMBOL("(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    call_named(t, known.Thread, SYMBOL("<init>"), descriptor, object, group, string);
    return !exception_pending(t);
}

MAY_GC THROWS static bool join_group(Thread *t, Handle object)
{
    Handle group = handle_new(t, object_load_ref(handle_get(object), offset_of.Thread_group));
    call_named(t, known.ThreadGroup, SYMBOL("add"), SYMBOL("(Ljava/lang/Thread;)V"), group, object);
    return !exception_pending(t);
}

static void remember_system_group(const Object *group)
{
    for (const Object *parent; (parent = object_load_ref(group, offset_of.ThreadGroup_parent));)
        group = parent;
    system_group = global_handle_new(GLOBAL_STRONG, group);
}

MAY_GC THROWS bool thread_create_object(Thread *t, Handle group, const char *name, bool is_daemon)
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_instantiate(t, known.Thread, JAVA_LANG "InstantiationError"));
    if (exception_pending(t))
        return false;
    /* The constructor takes the current thread for the parent, and copies its priority. */
    t->object = *object.place;
    set_alive(handle_get(object), t);
    OBJECT_FIELD(handle_get(object), int32_t, offset_of.Thread_priority) = NORMAL_PRIORITY;
    if (!run_constructor(t, object, group, name))
        return false;
    OBJECT_FIELD(handle_get(object), bool, offset_of.Thread_daemon) = is_daemon;
    thread_set_status(t, STATUS_RUNNABLE);
    thread_count_in(t);
    if (system_group.place)
        return join_group(t, object);
    remember_system_group(handle_get(group));
    return true;
}

MAY_GC static void call_run(Thread *t)
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, ref_decode(t->object));
    thread_publish_name(object_load_ref(handle_get(object), offset_of.Thread_name));
    if (t->service)
        t->service(t);
    else if (!OBJECT_FIELD(handle_get(object), bool, offset_of.Thread_stillborn))
        call_named(t, known.Thread, SYMBOL("run"), SYMBOL("()V"), object);
}

static void *run_thread(void *thread)
{
    Thread *t = thread;
    thread_bind(t);
    thread_leave_safe(t);
    call_run(t);
    thread_detach(t);
    return nullptr;
}

bool thread_create_pthread(Thread *child)
{
    return os_thread_start((OsThread){run_thread, child, .stack_bytes = thread_native_stack_bytes(child)}) == 0;
}

MAY_GC static bool launch(Thread *t, Thread *child, Handle object)
{
    child->object = *object.place;
    child->mutator.roots_are_old = false;
    child->is_started_by_vm = true;
    set_alive(handle_get(object), child);
    thread_set_status(child, STATUS_RUNNABLE);
    thread_count_in(child);
    if (yield_points.are_on)
        yield_points_note_start(t);
    if (scheduler_is_on && scheduler_add(t, child))
        return true;
    thread_enter_safe(t);
    bool is_created = thread_create_pthread(child);
    thread_leave_safe(t);
    if (is_created)
        return true;
    thread_count_out(child);
    thread_set_status(child, STATUS_NEW);
    set_alive(handle_get(object), nullptr);
    thread_list_remove(t, child);
    if (scheduler_is_on)
        scheduler_remove(t, child);
    thread_free(child);
    return false;
}

MAY_GC THROWS static bool start(Thread *t, Handle object, void (*service)(Thread *t))
{
    int64_t stack_bytes = OBJECT_FIELD(handle_get(object), int64_t, offset_of.Thread_stackSize);
    Thread *child = enlist_new_thread(t, (size_t)MAX(stack_bytes, 0));
    if (child) {
        child->service = service;
        if (launch(t, child, object))
            return true;
    }
    exception_raise_out_of_memory(
        t, "unable to create native thread: possibly out of memory or process/resource limits reached");
    return false;
}

MAY_GC THROWS bool thread_start(Thread *t, Handle object)
{
    if (!thread_of_object(handle_get(object)))
        return start(t, object, nullptr);
    exception_raise(t, JAVA_LANG "IllegalThreadStateException", nullptr);
    return false;
}

MAY_GC THROWS bool thread_start_service(Thread *t, const char *name, void (*service)(Thread *t))
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_new(t, known.Thread));
    if (exception_pending(t) || !run_constructor(t, object, system_group, name))
        return false;
    OBJECT_FIELD(handle_get(object), bool, offset_of.Thread_daemon) = true;
    /* It runs the code of many callers, and must not keep the loader of the first. */
    object_store_ref(handle_get(object), offset_of.Thread_contextClassLoader, nullptr);
    object_store_ref(handle_get(object), offset_of.Thread_inheritedAccessControlContext, nullptr);
    return join_group(t, object) && start(t, object, service);
}

MAY_GC static void dispatch_uncaught(Thread *t, Handle object, Handle exception)
{
    call_named(t, known.Thread, SYMBOL("dispatchUncaughtException"), SYMBOL("(Ljava/lang/Throwable;)V"), object,
               exception);
    if (!exception_pending(t))
        return;
    TEXT(message);
    class_print_name(&message, object_class(exception_take(t)));
    text_append(&message, " thrown from the UncaughtExceptionHandler in thread ");
    thread_print_name(&message, t);
    fprintf(stderr, "\nException: %s\n", text_chars(&message));
}

MAY_GC static void report_uncaught(Thread *t, Handle object)
{
    Handle exception = handle_new(t, exception_take(t));
    const Class *cls = object_class(handle_get(exception));
    bool ends_run = flags.ExitOnUncaughtException && !class_extends_boot_class(cls, SYMBOL(JAVA_LANG "ThreadDeath"));
    if (ends_run && scheduler_is_on)
        schedule_log_uncaught(t, handle_get(exception));
    if (!ends_run || !schedule_is_forked)
        dispatch_uncaught(t, object, exception);
    if (ends_run) {
        fflush(nullptr);
        _exit(1);
    }
}

MAY_GC static void terminate(Thread *t)
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, ref_decode(t->object));
    if (t->is_counted) {
        if (exception_pending(t))
            report_uncaught(t, object);
        call_named(t, known.Thread, SYMBOL("exit"), SYMBOL("()V"), object);
    }
    exception_take(t);
    monitor_exit_all(t);
    /* Thread.join waits on the object for as long as `eetop` is set. */
    monitor_enter(t, object, 0);
    thread_set_status(t, STATUS_TERMINATED);
    set_alive(handle_get(object), nullptr);
    thread_count_out(t);
    monitor_notify(t, handle_get(object), true);
}

MAY_GC void thread_detach(Thread *t)
{
    if (t->object)
        terminate(t);
    monitor_exit_all(t);
    heap_retire_buffers(t);
    thread_list_remove(t, t);
    if (scheduler_is_on)
        scheduler_remove(t, t);
    thread_unbind(t);
    thread_free(t);
}
