/* throwable.c: the natives of Throwable, StackTraceElement and NullPointerException. */
#include "base/flags.h"
#include "native/builtin.h"
#include "native/entry.h"
#include "runtime/backtrace.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/null_message.h"

MAY_GC static Slot fill_in_stack_trace(Thread *t, Arguments arguments)
{
    backtrace_fill_throwable(t, argument_handle(arguments, 0));
    return argument(arguments, 0);
}

BUILTINS("java/lang/Throwable", {"fillInStackTrace", "(I)Ljava/lang/Throwable;", fill_in_stack_trace, nullptr});

JNIEXPORT void JNICALL JVM_FillInStackTrace(JNIEnv *env, jobject throwable)
{
    ENTER_VM(t, env);
    backtrace_fill_throwable(t, jni_handle(throwable));
}

/* The caller holds the Throwable's monitor, so its trace does not change. */
JNIEXPORT void JNICALL JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject throwable)
{
    ENTER_VM(t, env);
    uint32_t depth = backtrace_depth(jni_object(throwable));
    if ((uint32_t)array_length(jni_object(elements)) != depth) {
        exception_raise(t, JAVA_LANG "IndexOutOfBoundsException", "The stack trace has %u frames", depth);
        return;
    }
    Handle element = handle_new(t, nullptr);
    for (uint32_t i = 0; i < depth; i++) {
        handle_set(element, array_load_ref(jni_object(elements), (int32_t)i));
        if (!backtrace_fill_element(t, element, backtrace_frame(jni_object(throwable), i)))
            return;
    }
}

JNIEXPORT jstring JNICALL JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception)
{
    ENTER_VM(t, env);
    if (!flags.ShowCodeDetailsInExceptionMessages || !backtrace_starts_at_origin(jni_object(exception)))
        return nullptr;
    BacktraceFrame origin = backtrace_frame(jni_object(exception), 0);
    TEXT(message);
    if (!null_message_print(&message, meta_pointer(origin.body), origin.pc))
        return nullptr;
    return jni_local(t, string_from_utf8(t, text_chars(&message)));
}
