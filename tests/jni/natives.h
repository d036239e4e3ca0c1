/* natives.h: shorthands for the test library. Its functions mostly pass one JNI function on, and Java checks. */
#ifndef TENURE_TESTS_JNI_NATIVES_H
#define TENURE_TESTS_JNI_NATIVES_H
#include <jni.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

/* A native method of the class in package `jni` that the file names as TEST. */
#define NATIVE(Type, name, ...) NATIVE_OF(TEST, Type, name __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE_OF(...) NATIVE_EXPANDED(__VA_ARGS__)
#define NATIVE_EXPANDED(test, Type, name, ...) \
    JNIEXPORT Type JNICALL Java_jni_##test##_##name(JNIEnv *env, jobject self __VA_OPT__(, ) __VA_ARGS__)

/*  in function names    C type    descriptor    member of jvalue */
#define PRIMITIVES(X)            \
    X(Boolean, jboolean, "Z", z) \
    X(Byte, jbyte, "B", b)       \
    X(Char, jchar, "C", c)       \
    X(Short, jshort, "S", s)     \
    X(Int, jint, "I", i)         \
    X(Long, jlong, "J", j)       \
    X(Float, jfloat, "F", f)     \
    X(Double, jdouble, "D", d)
#define VALUES(X) PRIMITIVES(X) X(Object, jobject, "Ljava/lang/Object;", l)

typedef struct {
    char chars[256];
} Name;

/* The characters of a short string, good until the enclosing block ends. */
#define CHARS(string) name_read(env, string, &(Name){""})

static inline const char *name_read(JNIEnv *env, jstring string, Name *name)
{
    JNI(GetStringUTFRegion, string, 0, JNI(GetStringLength, string), name->chars);
    return name->chars;
}

static inline void run_runnable(JNIEnv *env, jobject runnable)
{
    JNI(CallVoidMethod, runnable, JNI(GetMethodID, JNI(GetObjectClass, runnable), "run", "()V"));
}
#endif
