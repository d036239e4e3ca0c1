/* invocation.h: the process's one JavaVM (JNI specification, chapter 5). */
#ifndef TENURE_NATIVE_INVOCATION_H
#define TENURE_NATIVE_INVOCATION_H
#include <jni.h>

JavaVM *jni_java_vm(void);
bool jni_version_is_supported(jint version);

/* The options "vfprintf", "exit" and "abort" of JNI_CreateJavaVM. The last two may be NULL. */
typedef struct {
    int (*print)(FILE *stream, const char *format, va_list arguments);
    void (*exit)(jint status);
    void (*abort)(void);
} EmbedderHooks;

extern EmbedderHooks embedder_hooks;
#endif
