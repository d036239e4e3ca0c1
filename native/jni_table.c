/* jni_table.c: puts the JNI function table together, with the functions for exceptions, monitors and the VM. */
#include "native/jni_table.h"
#include "base/flags.h"
#include "linker/loader.h"
#include "native/invocation.h"
#include "native/jni_check.h"
#include "runtime/call.h"
#include "threads/monitor.h"
#include "threads/thread_status.h"
#include <stdlib.h>

MAY_GC THROWS void *jni_allocate(Thread *t, size_t size_bytes)
{
    void *block = mem_try_alloc(size_bytes ?: 1);
    if (!block)
        exception_raise_out_of_memory(t, "No native memory for a JNI copy");
    return block;
}

static jint JNICALL get_version(JNIEnv *env)
{
    return JNI_VERSION_10;
}

static jint JNICALL get_java_vm(JNIEnv *env, JavaVM **vm)
{
    *vm = jni_java_vm();
    return JNI_OK;
}

static jint JNICALL throw_object(JNIEnv *env, jthrowable exception)
{
    ENTER_JNI(t, env);
    if (!jni_object(exception))
        return JNI_ERR;
    exception_throw(t, jni_object(exception));
    return JNI_OK;
}

static jint JNICALL throw_new(JNIEnv *env, jclass cls, const char *message)
{
    ENTER_JNI(t, env);
    const Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Class *exception_class = jni_class(cls);
    if (!class_declared_method(exception_class, SYMBOL("<init>"), descriptor)) {
        exception_raise(t, JAVA_LANG "NoSuchMethodError", "%s.<init>%s", exception_class->name->chars,
                        descriptor->chars);
        return JNI_ERR;
    }
    exception_raise_class(t, exception_class, message);
    return JNI_OK;
}

static jthrowable JNICALL exception_occurred(JNIEnv *env)
{
    ENTER_VM(t, env);
    return jni_local(t, exception_peek(t));
}

/* A collection may move the exception meanwhile, but leaves the reference non-null. */
static jboolean JNICALL exception_check(JNIEnv *env)
{
    return exception_pending(thread_of_env(env));
}

static void JNICALL exception_clear(JNIEnv *env)
{
    ENTER_VM(t, env);
    exception_take(t);
}

static void JNICALL exception_describe(JNIEnv *env)
{
    ENTER_VM(t, env);
    HANDLE_SCOPE(t);
    Object *exception = exception_take(t);
    if (!exception || class_extends_boot_class(object_class(exception), SYMBOL("java/lang/ThreadDeath")))
        return;
    TEXT(name);
    thread_print_name(&name, t);
    fprintf(stderr, "Exception in thread %s ", text_chars(&name));
    call_named(t, known.Throwable, SYMBOL("printStackTrace"), SYMBOL("()V"), handle_new(t, exception));
    exception_take(t);
}

static void JNICALL fatal_error(JNIEnv *env, const char *message)
{
    fprintf(stderr, "FATAL ERROR in native method: %s\n", message);
    abort(); /* the crash report shows the stacks */
}

MAY_GC THROWS static bool check_not_null(Thread *t, jobject object)
{
    if (jni_object(object))
        return true;
    exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
    return false;
}

static jint JNICALL enter_monitor(JNIEnv *env, jobject object)
{
    ENTER_JNI(t, env);
    if (!check_not_null(t, object))
        return JNI_ERR;
    monitor_enter(t, jni_handle(object), 0);
    return JNI_OK;
}

static jint JNICALL exit_monitor(JNIEnv *env, jobject object)
{
    ENTER_JNI(t, env);
    if (!check_not_null(t, object))
        return JNI_ERR;
    if (monitor_exit(t, jni_object(object)))
        return JNI_OK;
    monitor_raise_not_owner(t);
    return JNI_ERR;
}

static JniTable table = {
    .GetVersion = get_version,
    .GetJavaVM = get_java_vm,
    .Throw = throw_object,
    .ThrowNew = throw_new,
    .ExceptionOccurred = exception_occurred,
    .ExceptionCheck = exception_check,
    .ExceptionClear = exception_clear,
    .ExceptionDescribe = exception_describe,
    .FatalError = fatal_error,
    .MonitorEnter = enter_monitor,
    .MonitorExit = exit_monitor,
};

static const JniTable *chosen_table;

static void install_parts(void)
{
    jni_install_arrays(&table);
    jni_install_calls(&table);
    jni_install_classes(&table);
    jni_install_fields(&table);
    jni_install_references(&table);
    jni_install_strings(&table);
    chosen_table = flags.CheckJNICalls ? jni_check_table(&table) : &table;
}

const void *jni_function_table(void)
{
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install_parts);
    return chosen_table;
}
