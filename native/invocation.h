/* invocation.h: the process's one JavaVM (JNI specification, chapter 5). */
#ifndef TENURE_NATIVE_INVOCATION_H
#define TENURE_NATIVE_INVOCATION_H
#include <jni.h>
#include <stdbool.h>

JavaVM *jni_java_vm(void);
bool jni_version_is_supported(jint version);
#endif
