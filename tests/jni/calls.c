/* calls.c: the natives of jni.CallTest: arguments and results both ways, binding, exceptions and attached threads. */
#include "natives.h"
#include <pthread.h>

#define TEST CallTest

/* A way of calling is kind * FORM_COUNT + form. */
enum { VARIADIC, LIST, ARRAY, FORM_COUNT };
enum { VIRTUAL, NONVIRTUAL, STATIC };

/* Calls `echo`, or `echoStatic`, in one of the nine ways. */
#define DEFINE_ECHO(Name, Type, descriptor, member)                                                              \
    static Type echo_list_##Name(JNIEnv *env, int kind, jclass cls, jobject target, jmethodID id, ...)           \
    {                                                                                                            \
        va_list list;                                                                                            \
        va_start(list, id);                                                                                      \
        Type result = kind == STATIC    ? JNI(CallStatic##Name##MethodV, cls, id, list)                          \
                      : kind == VIRTUAL ? JNI(Call##Name##MethodV, target, id, list)                             \
                                        : JNI(CallNonvirtual##Name##MethodV, target, cls, id, list);             \
        va_end(list);                                                                                            \
        return result;                                                                                           \
    }                                                                                                            \
    NATIVE(Type, call##Name, jint way, jclass cls, jobject target, Type value)                                   \
    {                                                                                                            \
        int kind = way / FORM_COUNT;                                                                             \
        jmethodID id = kind == STATIC ? JNI(GetStaticMethodID, cls, "echoStatic", "(" descriptor ")" descriptor) \
                                      : JNI(GetMethodID, cls, "echo", "(" descriptor ")" descriptor);            \
        jvalue argument = {.j = -1};                                                                             \
        argument.member = value;                                                                                 \
        if (way % FORM_COUNT == LIST)                                                                            \
            return echo_list_##Name(env, kind, cls, target, id, value);                                          \
        if (way % FORM_COUNT == ARRAY)                                                                           \
            return kind == STATIC    ? JNI(CallStatic##Name##MethodA, cls, id, &argument)                        \
                   : kind == VIRTUAL ? JNI(Call##Name##MethodA, target, id, &argument)                           \
                                     : JNI(CallNonvirtual##Name##MethodA, target, cls, id, &argument);           \
        return kind == STATIC    ? JNI(CallStatic##Name##Method, cls, id, value)                                 \
               : kind == VIRTUAL ? JNI(Call##Name##Method, target, id, value)                                    \
                                 : JNI(CallNonvirtual##Name##Method, target, cls, id, value);                    \
    }

VALUES(DEFINE_ECHO)

static void note_list(JNIEnv *env, int kind, jclass cls, jobject target, jmethodID id, ...)
{
    va_list list;
    va_start(list, id);
    if (kind == STATIC)
        JNI(CallStaticVoidMethodV, cls, id, list);
    else if (kind == VIRTUAL)
        JNI(CallVoidMethodV, target, id, list);
    else
        JNI(CallNonvirtualVoidMethodV, target, cls, id, list);
    va_end(list);
}

NATIVE(void, noteInEveryWay, jclass cls, jobject target)
{
    jmethodID note = JNI(GetMethodID, cls, "note", "(I)V");
    jmethodID note_static = JNI(GetStaticMethodID, cls, "noteStatic", "(I)V");
    JNI(CallVoidMethod, target, note, 1);
    note_list(env, VIRTUAL, cls, target, note, 2);
    JNI(CallVoidMethodA, target, note, &(jvalue){.i = 3});
    JNI(CallNonvirtualVoidMethod, target, cls, note, 4);
    note_list(env, NONVIRTUAL, cls, target, note, 5);
    JNI(CallNonvirtualVoidMethodA, target, cls, note, &(jvalue){.i = 6});
    JNI(CallStaticVoidMethod, cls, note_static, 7);
    note_list(env, STATIC, cls, target, note_static, 8);
    JNI(CallStaticVoidMethodA, cls, note_static, &(jvalue){.i = 9});
}

static jobject construct_list(JNIEnv *env, jclass cls, jmethodID id, ...)
{
    va_list list;
    va_start(list, id);
    jobject object = JNI(NewObjectV, cls, id, list);
    va_end(list);
    return object;
}

NATIVE(jobject, construct, jint form, jclass cls, jstring text)
{
    jmethodID id = JNI(GetMethodID, cls, "<init>", "(Ljava/lang/String;)V");
    if (form == LIST)
        return construct_list(env, cls, id, text);
    return form == ARRAY ? JNI(NewObjectA, cls, id, &(jvalue){.l = text}) : JNI(NewObject, cls, id, text);
}

NATIVE(jobject, allocate, jclass cls)
{
    return JNI(AllocObject, cls);
}

#define GROUP(n) jbyte b##n, jdouble d##n, jobject l##n, jfloat f##n, jlong j##n, jchar c##n
#define GROUP_VALUES(n) b##n, d##n, l##n, f##n, j##n, c##n
#define GROUP_DESCRIPTOR "BDLjava/lang/Object;FJC"

/* Four words go on the stack. */
NATIVE(jobject, relayFew, GROUP(0), GROUP(1))
{
    jmethodID id = JNI(GetStaticMethodID, self, "few", "(" GROUP_DESCRIPTOR GROUP_DESCRIPTOR ")Ljava/util/List;");
    return JNI(CallStaticObjectMethod, self, id, GROUP_VALUES(0), GROUP_VALUES(1));
}

/* One word goes on the stack. */
NATIVE(jobject, relaySix, jint i, jfloat f, jlong j, jobject l, jdouble d, jchar c, jobject absent)
{
    jmethodID id = JNI(GetStaticMethodID, self, "six", "(IFJLjava/lang/Object;DC)Ljava/util/List;");
    return absent ? nullptr : JNI(CallStaticObjectMethod, self, id, i, f, j, l, d, c);
}

/* Both kinds of register run out. */
NATIVE(jobject, relayMany, GROUP(0), GROUP(1), GROUP(2), GROUP(3), GROUP(4))
{
    jmethodID id = JNI(GetStaticMethodID, self, "many",
                       "(" GROUP_DESCRIPTOR GROUP_DESCRIPTOR GROUP_DESCRIPTOR GROUP_DESCRIPTOR GROUP_DESCRIPTOR
                       ")Ljava/util/List;");
    return JNI(CallStaticObjectMethod, self, id, GROUP_VALUES(0), GROUP_VALUES(1), GROUP_VALUES(2), GROUP_VALUES(3),
               GROUP_VALUES(4));
}

/* The ABI leaves the upper bits of a narrow result undefined, which returning a wider type imitates. */
#define DEFINE_NARROWING(Name, ...)      \
    NATIVE(jlong, low##Name, jlong bits) \
    {                                    \
        return bits;                     \
    }

DEFINE_NARROWING(Boolean)
DEFINE_NARROWING(Byte)
DEFINE_NARROWING(Char)
DEFINE_NARROWING(Short)
DEFINE_NARROWING(Int)

NATIVE(jboolean, isNull, jobject object)
{
    return object == nullptr;
}

NATIVE(jobject, receiverAfter, jobject runnable)
{
    run_runnable(env, runnable);
    return self;
}

NATIVE(jint, overloaded__I, jint value)
{
    return 1;
}

NATIVE(jint, overloaded___3Ljava_lang_String_2, jobject strings)
{
    return 2;
}

NATIVE(jint, overloaded__)
{
    return 3;
}

NATIVE(jint, odd_1name_000e9_00024)
{
    return 4;
}

static jint JNICALL one(JNIEnv *env, jclass cls)
{
    return 1;
}

static jint JNICALL two(JNIEnv *env, jclass cls)
{
    return 2;
}

NATIVE(jint, register, jclass cls, jstring name, jint result)
{
    const char *chars = CHARS(name);
    JNINativeMethod row = {(char *)chars, "()I", result == 1 ? one : two};
    return JNI(RegisterNatives, cls, &row, 1);
}

NATIVE(jint, unregister, jclass cls)
{
    return JNI(UnregisterNatives, cls);
}

NATIVE(void, run, jobject runnable)
{
    run_runnable(env, runnable);
}

NATIVE(jthrowable, caught, jobject runnable)
{
    run_runnable(env, runnable);
    jthrowable thrown = JNI(ExceptionCheck) ? JNI(ExceptionOccurred) : nullptr;
    JNI(ExceptionClear);
    return JNI(ExceptionOccurred) ? nullptr : thrown;
}

NATIVE(jobject, raise, jthrowable exception)
{
    JNI(Throw, exception);
    return exception;
}

NATIVE(void, raiseNew, jclass cls, jstring message)
{
    JNI(ThrowNew, cls, message ? CHARS(message) : nullptr);
}

NATIVE(void, raiseAndGoOn, jthrowable exception)
{
    JNI(Throw, exception);
    JNI(DeleteLocalRef, JNI(NewStringUTF, "made with an exception pending"));
}

NATIVE(void, describe, jthrowable exception)
{
    JNI(Throw, exception);
    JNI(ExceptionDescribe);
}

NATIVE(void, giveUp)
{
    JNI(FatalError, "the reason");
}

NATIVE(jint, enter, jobject object)
{
    return JNI(MonitorEnter, object);
}

NATIVE(jint, exit, jobject object)
{
    return JNI(MonitorExit, object);
}

NATIVE(void, runLocked, jobject object, jobject runnable)
{
    JNI(MonitorEnter, object);
    run_runnable(env, runnable);
    JNI(MonitorExit, object);
}

typedef struct {
    JavaVM *vm;
    jobject runnable, lock;
    jboolean as_daemon, was_correct;
} Visit;

/* Leaves with the monitor held, which detaching must release. */
static void *visit_vm(void *argument)
{
    Visit *visit = argument;
    JavaVM *vm = visit->vm;
    JNIEnv *env;
    JavaVMAttachArgs how = {JNI_VERSION_10, "visitor", nullptr};
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_EDETACHED ||
        (visit->as_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &how))
        return nullptr;
    jboolean sees_class_path = JNI(FindClass, "jni/CallTest") != nullptr;
    JNI(MonitorEnter, visit->lock);
    run_runnable(env, visit->runnable);
    visit->was_correct = (*vm)->DetachCurrentThread(vm) == JNI_OK && sees_class_path;
    return nullptr;
}

NATIVE(jboolean, runAttached, jboolean as_daemon, jobject lock, jobject runnable)
{
    Visit visit = {.runnable = JNI(NewGlobalRef, runnable), .lock = JNI(NewGlobalRef, lock), .as_daemon = as_daemon};
    pthread_t thread;
    if (JNI(GetJavaVM, &visit.vm) == JNI_OK && pthread_create(&thread, nullptr, visit_vm, &visit) == 0)
        pthread_join(thread, nullptr);
    JNI(DeleteGlobalRef, visit.runnable);
    JNI(DeleteGlobalRef, visit.lock);
    return visit.was_correct;
}
