/* jni_kernel.c: the native half of java/kernels/Jni.java. */
#include <jni.h>

static jfieldID offset_field;
static jmethodID twice_method;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
    (void)reserved;
    JNIEnv *env = nullptr;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    jclass kernel = (*env)->FindClass(env, "kernels/Jni");
    if (!kernel)
        return JNI_ERR;
    offset_field = (*env)->GetFieldID(env, kernel, "offset", "I");
    if (!offset_field)
        return JNI_ERR;
    twice_method = (*env)->GetMethodID(env, kernel, "twice", "(I)I");
    return twice_method ? JNI_VERSION_1_8 : JNI_ERR;
}

JNIEXPORT jint JNICALL Java_kernels_Jni_add(JNIEnv *env, jclass kernel, jint a, jint b)
{
    (void)env;
    (void)kernel;
    return a + b;
}

JNIEXPORT jlong JNICALL Java_kernels_Jni_sum(JNIEnv *env, jclass kernel, jintArray array)
{
    (void)kernel;
    jsize length = (*env)->GetArrayLength(env, array);
    jint *numbers = (*env)->GetPrimitiveArrayCritical(env, array, nullptr);
    if (!numbers)
        return 0;
    jlong sum = 0;
    for (jsize i = 0; i < length; i++)
        sum += numbers[i];
    (*env)->ReleasePrimitiveArrayCritical(env, array, numbers, JNI_ABORT);
    return sum;
}

JNIEXPORT jint JNICALL Java_kernels_Jni_firstByte(JNIEnv *env, jclass kernel, jstring text)
{
    (void)kernel;
    const char *bytes = (*env)->GetStringUTFChars(env, text, nullptr);
    if (!bytes)
        return 0;
    jint first = (unsigned char)bytes[0];
    (*env)->ReleaseStringUTFChars(env, text, bytes);
    return first;
}

JNIEXPORT jint JNICALL Java_kernels_Jni_callBack(JNIEnv *env, jobject self, jint value)
{
    return (*env)->CallIntMethod(env, self, twice_method, value + (*env)->GetIntField(env, self, offset_field));
}
