/* jni_kernel.c: the native half of java/kernels/Jni.java and java/corners/Calling.java. */
#include <jni.h>

static jfieldID offset_field;
static jmethodID twice_method;

JNIEXPORT void JNICALL Java_kernels_Jni_findMembers(JNIEnv *env, jclass kernel)
{
    offset_field = (*env)->GetFieldID(env, kernel, "offset", "I");
    if (offset_field)
        twice_method = (*env)->GetMethodID(env, kernel, "twice", "(I)I");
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

JNIEXPORT jint JNICALL Java_corners_Calling_increment(JNIEnv *env, jclass cls, jintArray numbers)
{
    (void)cls;
    jint length = (*env)->GetArrayLength(env, numbers);
    jint *elements = (*env)->GetIntArrayElements(env, numbers, nullptr);
    if (!elements)
        return 0;
    for (jint i = 0; i < length; i++)
        elements[i]++;
    (*env)->ReleaseIntArrayElements(env, numbers, elements, 0);
    return length;
}

JNIEXPORT void JNICALL Java_corners_Calling_fill(JNIEnv *env, jclass cls, jobject list, jint count)
{
    (void)cls;
    jmethodID add = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, list), "add", "(Ljava/lang/Object;)Z");
    for (jint i = 0; i < count && !(*env)->ExceptionCheck(env); i++) {
        jstring text = (*env)->NewStringUTF(env, "from native code");
        if (text)
            (*env)->CallBooleanMethod(env, list, add, text);
        (*env)->DeleteLocalRef(env, text);
    }
}
