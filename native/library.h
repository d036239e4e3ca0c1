/* library.h: the JDK's native libraries that the VM loads for itself. */
#ifndef TENURE_NATIVE_LIBRARY_H
#define TENURE_NATIVE_LIBRARY_H
#include <jni.h>

/* The home that holds this libjvm.so in lib/server; or, under -XXaltjvm, the launcher's. */
const char *library_find_java_home(void);

/* Loads lib/libjava.so, or ends in fail_startup. */
void library_load_libjava(void);

/* The address of a symbol of libjava, or NULL. */
void *library_find_in_libjava(const char *name);

/* Decodes text from the command line or the operating system as the class library does. For a SAFE thread. */
jstring library_new_platform_string(JNIEnv *env, const char *chars);
#endif
