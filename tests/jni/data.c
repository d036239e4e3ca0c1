/* data.c: the natives of jni.DataTest: arrays, strings, critical sections and direct buffers. */
#include "natives.h"
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define TEST DataTest

enum { MAX_ELEMENTS = 64 };

/* The first goes through a region; the second sets element 0 to element 1 in a copy of the elements. */
#define DEFINE_ARRAY_NATIVES(Name, Type, descriptor, member)               \
    NATIVE(jarray, slice##Name, jarray array, jint start, jint count)      \
    {                                                                      \
        Type buffer[MAX_ELEMENTS];                                         \
        JNI(Get##Name##ArrayRegion, array, start, count, buffer);          \
        if (JNI(ExceptionCheck))                                           \
            return nullptr;                                                \
        jarray slice = JNI(New##Name##Array, count);                       \
        JNI(Set##Name##ArrayRegion, slice, 0, count, buffer);              \
        return slice;                                                      \
    }                                                                      \
    NATIVE(void, shift##Name, jarray array, jint mode)                     \
    {                                                                      \
        Type *elements = JNI(Get##Name##ArrayElements, array, nullptr);    \
        if (JNI(GetArrayLength, array) > 1)                                \
            elements[0] = elements[1];                                     \
        JNI(Release##Name##ArrayElements, array, elements, mode);          \
        if (mode == JNI_COMMIT) {                                          \
            elements[1] = 0;                                               \
            JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT); \
        }                                                                  \
    }

PRIMITIVES(DEFINE_ARRAY_NATIVES)

NATIVE(void, clear, jintArray array, jint start, jint count)
{
    JNI(SetIntArrayRegion, array, start, count, (jint[MAX_ELEMENTS]){});
}

NATIVE(jobjectArray, filled, jint length, jclass component, jobject element)
{
    return JNI(NewObjectArray, length, component, element);
}

NATIVE(jobject, load, jobjectArray array, jint index)
{
    return JNI(GetObjectArrayElement, array, index);
}

NATIVE(void, store, jobjectArray array, jint index, jobject element)
{
    JNI(SetObjectArrayElement, array, index, element);
}

NATIVE(jstring, copyThroughChars, jstring string)
{
    const jchar *units = JNI(GetStringChars, string, nullptr);
    jstring copy = JNI(NewString, units, JNI(GetStringLength, string));
    JNI(ReleaseStringChars, string, units);
    return copy;
}

NATIVE(jstring, copyThroughCritical, jstring string)
{
    jchar buffer[MAX_ELEMENTS];
    jsize length = JNI(GetStringLength, string);
    const jchar *units = JNI(GetStringCritical, string, nullptr);
    memcpy(buffer, units, length * sizeof(jchar));
    JNI(ReleaseStringCritical, string, units);
    return JNI(NewString, buffer, length);
}

/* With the terminating 0. */
NATIVE(jbyteArray, encode, jstring string)
{
    jsize size = JNI(GetStringUTFLength, string) + 1;
    const char *chars = JNI(GetStringUTFChars, string, nullptr);
    jbyteArray bytes = JNI(NewByteArray, size);
    JNI(SetByteArrayRegion, bytes, 0, size, (const jbyte *)chars);
    JNI(ReleaseStringUTFChars, string, chars);
    return bytes;
}

NATIVE(jstring, substring, jstring string, jint start, jint count)
{
    jchar buffer[MAX_ELEMENTS];
    JNI(GetStringRegion, string, start, count, buffer);
    return JNI(ExceptionCheck) ? nullptr : JNI(NewString, buffer, count);
}

NATIVE(jstring, substringThroughUtf, jstring string, jint start, jint count)
{
    char buffer[3 * MAX_ELEMENTS] = "";
    JNI(GetStringUTFRegion, string, start, count, buffer);
    return JNI(ExceptionCheck) ? nullptr : JNI(NewStringUTF, buffer);
}

NATIVE(void, addCritical, jintArray sums, jintArray terms)
{
    jsize length = JNI(GetArrayLength, sums);
    jint *sum = JNI(GetPrimitiveArrayCritical, sums, nullptr);
    jint *term = JNI(GetPrimitiveArrayCritical, terms, nullptr);
    for (jsize i = 0; i < length; i++)
        sum[i] += term[i];
    JNI(ReleasePrimitiveArrayCritical, terms, term, JNI_ABORT);
    JNI(ReleasePrimitiveArrayCritical, sums, sum, 0);
}

static atomic_bool is_holding;

/* Stays in both kinds of critical section until letGo, and only then copies the string into the array. */
NATIVE(void, holdCritical, jcharArray array, jstring string)
{
    jsize length = JNI(GetStringLength, string);
    jchar *elements = JNI(GetPrimitiveArrayCritical, array, nullptr);
    const jchar *units = JNI(GetStringCritical, string, nullptr);
    for (is_holding = 1; is_holding;)
        usleep(1000);
    memcpy(elements, units, length * sizeof(jchar));
    JNI(ReleaseStringCritical, string, units);
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

NATIVE(jboolean, isHolding)
{
    return is_holding;
}

NATIVE(void, letGo)
{
    is_holding = 0;
}

NATIVE(jobject, wrapGreeting)
{
    static char greeting[] = "hello";
    return JNI(NewDirectByteBuffer, greeting, sizeof(greeting) - 1);
}

NATIVE(jint, firstByte, jobject buffer)
{
    const jbyte *bytes = JNI(GetDirectBufferAddress, buffer);
    return bytes ? bytes[0] : -1;
}

NATIVE(jlong, capacity, jobject buffer)
{
    return JNI(GetDirectBufferCapacity, buffer);
}
