/* jvm_thread.c: the natives of java.lang.Thread, of Object's monitor and hash, and of parking.
 * The hot ones are builtins; libjava also needs each JVM_* function that it names. */
#include "base/flags.h"
#include "gc/barrier.h"
#include "linker/loader.h"
#include "native/builtin.h"
#include "native/entry.h"
#include "runtime/allocate.h"
#include "runtime/backtrace.h"
#include "runtime/exception.h"
#include "threads/monitor.h"
#include "threads/thread_list.h"
#include "threads/thread_status.h"

/* ---- Builtins */

static IntrinsicResult try_current_thread(Thread *t, Arguments arguments)
{
    return INTRINSIC_DONE((Slot){.bits = t->object});
}

static Slot current_thread(Thread *t, Arguments arguments)
{
    return try_current_thread(t, arguments).value;
}

static int32_t hash_or_zero(Thread *t, Object *object)
{
    return object ? thread_identity_hash(t, object) : 0;
}

static IntrinsicResult try_identity_hash(Thread *t, Arguments arguments)
{
    return INTRINSIC_DONE(slot_of_int(hash_or_zero(t, argument_object(arguments, 0))));
}

static Slot identity_hash(Thread *t, Arguments arguments)
{
    return try_identity_hash(t, arguments).value;
}

static IntrinsicResult try_holds_lock(Thread *t, Arguments arguments)
{
    Object *object = argument_object(arguments, 0);
    return object ? INTRINSIC_DONE(slot_of_int(monitor_is_held(t, object))) : INTRINSIC_DECLINED;
}

MAY_GC THROWS static bool check_holds_lock(Thread *t, Object *object)
{
    if (!object)
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
    return object && monitor_is_held(t, object);
}

MAY_GC THROWS static Slot holds_lock(Thread *t, Arguments arguments)
{
    return slot_of_int(check_holds_lock(t, argument_object(arguments, 0)));
}

MAY_GC THROWS static Slot object_wait(Thread *t, Arguments arguments)
{
    monitor_wait(t, argument_handle(arguments, 0), argument(arguments, 1).j);
    return SLOT_VOID;
}

static IntrinsicResult try_notify(Thread *t, Arguments arguments)
{
    return (IntrinsicResult){SLOT_VOID, monitor_notify(t, argument_object(arguments, 0), false)};
}

static IntrinsicResult try_notify_all(Thread *t, Arguments arguments)
{
    return (IntrinsicResult){SLOT_VOID, monitor_notify(t, argument_object(arguments, 0), true)};
}

MAY_GC THROWS static Slot notify(Thread *t, Arguments arguments)
{
    if (!try_notify(t, arguments).is_done)
        monitor_raise_not_owner(t);
    return SLOT_VOID;
}

MAY_GC THROWS static Slot notify_all(Thread *t, Arguments arguments)
{
    if (!try_notify_all(t, arguments).is_done)
        monitor_raise_not_owner(t);
    return SLOT_VOID;
}

static IntrinsicResult try_park(Thread *t, Arguments arguments)
{
    return (IntrinsicResult){SLOT_VOID, event_take(t, EVENT_PERMIT)};
}

MAY_GC static Slot park(Thread *t, Arguments arguments)
{
    if (!try_park(t, arguments).is_done)
        thread_park(t, argument(arguments, 1).i, argument(arguments, 2).j);
    return SLOT_VOID;
}

static IntrinsicResult try_unpark(Thread *t, Arguments arguments)
{
    Object *object = argument_object(arguments, 1);
    if (object && class_is_subtype(object_class(object), known.Thread))
        thread_unpark(object);
    return INTRINSIC_DONE(SLOT_VOID);
}

static Slot unpark(Thread *t, Arguments arguments)
{
    return try_unpark(t, arguments).value;
}

static IntrinsicResult spin_wait(Thread *t, Arguments arguments)
{
    atomic_spin_pause();
    return INTRINSIC_DONE(SLOT_VOID);
}

BUILTINS("java/lang/Object", {"hashCode", "()I", identity_hash, try_identity_hash},
         {"wait", "(J)V", object_wait, nullptr}, {"notify", "()V", notify, try_notify},
         {"notifyAll", "()V", notify_all, try_notify_all});
BUILTINS("java/lang/System", {"identityHashCode", "(Ljava/lang/Object;)I", identity_hash, try_identity_hash});
BUILTINS("java/lang/Thread", {"currentThread", "()Ljava/lang/Thread;", current_thread, try_current_thread},
         {"holdsLock", "(Ljava/lang/Object;)Z", holds_lock, try_holds_lock}, {"onSpinWait", "()V", nullptr, spin_wait});
BUILTINS("jdk/internal/misc/Unsafe", {"park", "(ZJ)V", park, try_park},
         {"unpark", "(Ljava/lang/Object;)V", unpark, try_unpark});

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass thread_class)
{
    ENTER_VM(t, env);
    return jni_local(t, ref_decode(t->object));
}

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object)
{
    ENTER_VM(t, env);
    return hash_or_zero(t, jni_object(object));
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass thread_class, jobject object)
{
    ENTER_VM(t, env);
    return check_holds_lock(t, jni_object(object));
}

/* ---- The rest of java.lang.Thread */

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(t, env);
    thread_start(t, jni_handle(thread));
}

/* The early updates of 17 import this. */
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject thread)
{
    ENTER_VM(t, env);
    return thread_of_object(jni_object(thread)) != nullptr;
}

JNIEXPORT void JVM_Yield(JNIEnv *env, jclass thread_class)
{
    park_yield();
}

JNIEXPORT void JVM_Sleep(JNIEnv *env, jclass thread_class, jlong millis)
{
    ENTER_VM(t, env);
    thread_sleep(t, millis);
}

JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject thread)
{
    ENTER_VM(t, env);
    thread_wake_for_interrupt(jni_object(thread));
}

JNIEXPORT void JVM_StopThread(JNIEnv *env, jobject thread, jobject exception)
{
    ENTER_VM(t, env);
    if (exception)
        thread_stop(t, jni_object(thread), jni_object(exception));
    else
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
}

JNIEXPORT void JVM_SuspendThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(t, env);
    thread_suspend(t, jni_handle(thread));
}

JNIEXPORT void JVM_ResumeThread(JNIEnv *env, jobject thread)
{
    ENTER_VM(t, env);
    thread_resume(jni_object(thread));
}

/* The kernel is not told: only a privileged process could raise a priority again. */
JNIEXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject thread, jint priority)
{
    ENTER_VM(t, env);
    OBJECT_FIELD(jni_object(thread), int32_t, offset_of.Thread_priority) = priority;
}

JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject thread, jstring name)
{
    ENTER_VM(t, env);
    if (thread_of_object(jni_object(thread)) == t && t->is_started_by_vm)
        thread_publish_name(jni_object(name));
}

JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass thread_class)
{
    ENTER_VM(t, env);
    return jni_local(t, thread_list_objects(t));
}

MAY_GC static void capture_traces(Thread *t, Handle threads, Backtrace *traces)
{
    uint32_t max_depth = flags.MaxJavaStackTraceDepth > 0 ? (uint32_t)flags.MaxJavaStackTraceDepth : UINT32_MAX;
    safepoint_begin(t, "ThreadDump");
    for (int32_t i = 0; i < array_length(handle_get(threads)); i++) {
        Object *object = array_load_ref(handle_get(threads), i);
        Thread *thread = object ? thread_of_object(object) : nullptr;
        if (thread)
            backtrace_capture(t, thread, max_depth, &traces[i]);
    }
    safepoint_end(t);
}

/* The entry of a thread that is not alive is null. */
MAY_GC THROWS static Object *dump_threads(Thread *t, Handle threads)
{
    HANDLE_SCOPE(t);
    int32_t count = array_length(handle_get(threads));
    Class *trace_class = loader_load(t, loader_boot(), SYMBOL("[Ljava/lang/StackTraceElement;"));
    Handle result = handle_new(t, trace_class ? array_new_of(t, trace_class, count) : nullptr);
    if (exception_pending(t))
        return nullptr;
    AUTO_FREE Backtrace *traces = mem_alloc_zeroed((size_t)count, sizeof(Backtrace));
    capture_traces(t, threads, traces);
    for (int32_t i = 0; i < count; i++) {
        Object *object = array_load_ref(handle_get(threads), i);
        if (!exception_pending(t) && (traces[i].count || (object && thread_of_object(object)))) {
            Object *elements = backtrace_to_elements(t, &traces[i]);
            array_store_ref(handle_get(result), i, elements);
        }
        VECTOR_FREE(&traces[i]);
    }
    return exception_pending(t) ? nullptr : handle_get(result);
}

JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass thread_class, jobjectArray threads)
{
    ENTER_VM(t, env);
    return jni_local(t, dump_threads(t, jni_handle(threads)));
}
