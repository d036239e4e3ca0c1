/* misuse.c: the mistakes that CheckedCallTest expects -Xcheck:jni to report. */
#include "natives.h"
#include <pthread.h>
#include <string.h>

#define TEST CheckedCallTest
#define IS(name) (strcmp(mistake, name) == 0)

static jobject kept;

NATIVE(void, keep, jobject object)
{
    kept = JNI(NewLocalRef, object);
}

NATIVE(jobject, returnAsString, jobject object)
{
    return object;
}

static void *use_env(void *other_env)
{
    JNIEnv *env = other_env;
    return JNI(FindClass, "java/lang/Object");
}

static void misuse_references(JNIEnv *env, const char *mistake, jobject object)
{
    pthread_t thread;
    if (IS("stale local"))
        JNI(GetObjectClass, kept);
    if (IS("deleted local") || IS("deleted global")) {
        jobject deleted = IS("deleted local") ? JNI(NewLocalRef, object) : JNI(NewGlobalRef, object);
        (IS("deleted local") ? (*env)->DeleteLocalRef : (*env)->DeleteGlobalRef)(env, deleted);
        JNI(GetObjectClass, deleted);
    }
    if (IS("local deleted as global"))
        JNI(DeleteGlobalRef, object);
    if (IS("object as class"))
        JNI(GetSuperclass, object);
    if (IS("null string"))
        JNI(GetStringLength, nullptr);
    if (IS("bad text"))
        JNI(NewStringUTF, "caf\xE9");
    if (IS("unattached thread") && pthread_create(&thread, nullptr, use_env, env) == 0)
        pthread_join(thread, nullptr);
}

static void misuse_members(JNIEnv *env, const char *mistake, jclass cls, jobject object)
{
    jfieldID text = JNI(GetStaticFieldID, cls, "text", "Ljava/lang/String;");
    jmethodID take = JNI(GetStaticMethodID, cls, "take", "(DLjava/lang/String;)I");
    if (IS("field type"))
        JNI(GetStaticIntField, cls, text);
    if (IS("static field"))
        JNI(GetObjectField, object, text);
    if (IS("field value"))
        JNI(SetStaticObjectField, cls, text, object);
    if (IS("null method"))
        JNI(CallVoidMethod, object, nullptr);
    if (IS("result type"))
        JNI(CallStaticLongMethod, cls, take, 1.0, nullptr);
    if (IS("argument"))
        JNI(CallStaticIntMethod, cls, take, 1.0, object);
    if (IS("unchecked call") || IS("none"))
        JNI(CallStaticIntMethod, cls, take, 1.0, JNI(NewStringUTF, "caf\xC3\xA9"));
    if (IS("none"))
        JNI(ExceptionCheck);
    if (IS("pending exception"))
        JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), "");
    JNI(GetSuperclass, cls);
    JNI(ExceptionClear);
}

static void misuse_array(JNIEnv *env, const char *mistake, jintArray array)
{
    if (IS("element type"))
        JNI(GetLongArrayElements, array, nullptr);
    jint *elements = JNI(GetIntArrayElements, array, nullptr);
    elements[IS("overrun") ? JNI(GetArrayLength, array) : 0] = 7;
    JNI(ReleaseIntArrayElements, array, elements, 0);
    if (IS("double release"))
        JNI(ReleaseIntArrayElements, array, elements, 0);
    void *pinned = JNI(GetPrimitiveArrayCritical, array, nullptr);
    if (IS("critical call"))
        JNI(GetArrayLength, array);
    if (!IS("open critical"))
        JNI(ReleasePrimitiveArrayCritical, array, pinned, 0);
}

NATIVE(void, commit, jstring name, jintArray array)
{
    const char *mistake = CHARS(name);
    misuse_references(env, mistake, array);
    misuse_members(env, mistake, self, array);
    misuse_array(env, mistake, array);
}
