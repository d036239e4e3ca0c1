/* entry.h: the way in for native code: each JNI and JVM_* function that touches the heap starts with ENTER_VM. */
#ifndef TENURE_NATIVE_ENTRY_H
#define TENURE_NATIVE_ENTRY_H
#include "object/known.h"
#include "runtime/native_method.h"
#include "threads/safepoint.h"
#include <jni.h>

static inline Thread *thread_of_env(JNIEnv *env)
{
    return (Thread *)((char *)env - offsetof(Thread, jni_functions));
}

static inline JNIEnv *env_of_thread(Thread *t)
{
    return (JNIEnv *)&t->jni_functions;
}

MAY_GC static inline Thread *entry_begin(JNIEnv *env)
{
    Thread *t = thread_of_env(env);
    thread_leave_safe(t);
    return t;
}

static inline void entry_end(Thread **t)
{
    thread_enter_safe(*t);
}

/* Declares `Thread *t`, RUNNING until the scope closes. It opens no handle scope: a handle made here lasts as long as
 * the native method's local references do, and a result of jni_local must be made outside any HANDLE_SCOPE. */
#define ENTER_VM(t, env) Thread *t __attribute__((cleanup(entry_end), unused)) = entry_begin(env)

static inline Handle jni_handle(jobject reference)
{
    return (Handle){(Ref *)reference};
}

static inline Object *jni_object(jobject reference)
{
    return handle_get(jni_handle(reference));
}

static inline Class *jni_class(jclass reference)
{
    return mirror_class(jni_object(reference));
}

/* A new local reference; NULL for null. */
jobject jni_local(Thread *t, const Object *object);

static inline jclass jni_local_class(Thread *t, const Class *cls)
{
    return cls ? jni_local(t, class_mirror(cls)) : nullptr;
}
#endif
