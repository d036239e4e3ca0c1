/* references.c: the natives of jni.ReferenceTest: local, global and weak references. */
#include "natives.h"
#include <stdint.h>

#define TEST ReferenceTest

enum { ARRAY_BYTES = 1 << 20 };

NATIVE(jlong, newGlobal, jobject object, jboolean is_weak)
{
    return (intptr_t)(is_weak ? JNI(NewWeakGlobalRef, object) : JNI(NewGlobalRef, object));
}

NATIVE(void, deleteGlobal, jlong reference, jboolean is_weak)
{
    (is_weak ? (*env)->DeleteWeakGlobalRef : (*env)->DeleteGlobalRef)(env, (jobject)reference);
}

NATIVE(jobject, read, jlong reference)
{
    return JNI(NewLocalRef, (jobject)reference);
}

NATIVE(jboolean, refersTo, jlong reference, jobject object)
{
    return JNI(IsSameObject, (jobject)reference, object);
}

NATIVE(jint, typeOf, jlong reference)
{
    return JNI(GetObjectRefType, (jobject)reference);
}

NATIVE(jint, typeOfLocal, jobject object)
{
    return JNI(GetObjectRefType, JNI(NewLocalRef, object));
}

/* Makes `count` references, deleting each after the next is made, and returns how many places they took. */
NATIVE(jint, placesForSlidingWindow, jint count)
{
    enum { MAX_PLACES = 100 };
    jobject places[MAX_PLACES];
    jint place_count = 0;
    jobject previous = nullptr;
    for (jint i = 0; i < count && place_count < MAX_PLACES; i++) {
        jobject next = JNI(NewLocalRef, self);
        JNI(DeleteLocalRef, previous);
        previous = next;
        jint at = 0;
        while (at < place_count && places[at] != next)
            at++;
        if (at == place_count)
            places[place_count++] = next;
    }
    return JNI(IsSameObject, previous, self) ? place_count : MAX_PLACES;
}

NATIVE(jboolean, churn, jint megabytes, jboolean in_frames)
{
    for (jint i = 0; i < megabytes; i++) {
        if (in_frames && JNI(PushLocalFrame, 1) != JNI_OK)
            return JNI_FALSE;
        jobject array = JNI(NewByteArray, ARRAY_BYTES);
        if (!array)
            return JNI_FALSE;
        if (in_frames)
            JNI(PopLocalFrame, nullptr);
        else
            JNI(DeleteLocalRef, array);
    }
    return JNI_TRUE;
}

NATIVE(void, leaveFrameOpen)
{
    JNI(PushLocalFrame, 1);
    JNI(NewByteArray, ARRAY_BYTES);
}

/* Holds each element in a local reference, among deleted ones, while `runnable` runs; returns a copy made of them. */
NATIVE(jobjectArray, copyAcross, jobjectArray array, jobject runnable)
{
    jsize length = JNI(GetArrayLength, array);
    jobject elements[length];
    JNI(DeleteLocalRef, JNI(NewLocalRef, array));
    if (JNI(PushLocalFrame, length) != JNI_OK || JNI(EnsureLocalCapacity, length + 8) != JNI_OK)
        return nullptr;
    for (jsize i = 0; i < length; i++) {
        jobject first = JNI(GetObjectArrayElement, array, i);
        elements[i] = JNI(NewLocalRef, first);
        JNI(DeleteLocalRef, first);
        JNI(SetObjectArrayElement, array, i, nullptr);
    }
    run_runnable(env, runnable);
    jobjectArray copy = JNI(NewObjectArray, length, JNI(FindClass, "java/lang/Object"), nullptr);
    for (jsize i = 0; i < length; i++)
        JNI(SetObjectArrayElement, copy, i, elements[i]);
    copy = JNI(PopLocalFrame, copy);
    JNI(NewStringUTF, "takes a place that the frame had");
    return copy;
}

NATIVE(jboolean, refusesNegativeCapacity)
{
    return JNI(PushLocalFrame, -1) < 0 && JNI(EnsureLocalCapacity, -1) < 0;
}

NATIVE(void, deleteArguments, jobject object)
{
    JNI(DeleteLocalRef, object);
    JNI(DeleteLocalRef, self);
}
