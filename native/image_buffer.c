/* image_buffer.c: stands in for libjimage, so that the class library reads its resources from the VM's own mapping of
 * lib/modules. That spares a program that asks for any resource a second mapping, a FileChannel and libstdc++. */
#include "linker/boot_path.h"
#include "runtime/options.h"
#include <jni.h>
#include <string.h>

/* Marks the library as statically linked (JNI specification, chapter 5). */
JNIEXPORT jint JNICALL JNI_OnLoad_jimage(JavaVM *vm, void *reserved)
{
    return JNI_VERSION_1_8;
}

/* Null for any other image, which the library then maps itself. */
JNIEXPORT jobject JNICALL Java_jdk_internal_jimage_NativeImageBuffer_getNativeMap(JNIEnv *env, jclass cls, jstring path)
{
    const char *chars = (*env)->GetStringUTFChars(env, path, nullptr);
    if (!chars)
        return nullptr;
    size_t home_length = strlen(options.java_home);
    bool is_ours =
        strncmp(chars, options.java_home, home_length) == 0 && strcmp(chars + home_length, "/lib/modules") == 0;
    (*env)->ReleaseStringUTFChars(env, path, chars);
    Bytes image = boot_path_image_bytes();
    return is_ours ? (*env)->NewDirectByteBuffer(env, (void *)image.data, image.length) : nullptr;
}
