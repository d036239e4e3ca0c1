/* classes.c: the natives of jni.ClassTest: classes, members and their reflected forms. */
#include "natives.h"

#define TEST ClassTest

static jboolean on_load_saw_class_path;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_OK)
        return JNI_ERR;
    on_load_saw_class_path = JNI(FindClass, "support/Check") != nullptr;
    return JNI_VERSION_10;
}

NATIVE(jboolean, onLoadSawClassPath)
{
    return on_load_saw_class_path;
}

NATIVE(jint, version)
{
    return JNI(GetVersion);
}

NATIVE(jint, emptyTableEntries)
{
    void *const *entries = (void *const *)*env;
    jint count = 0;
    for (size_t i = 4; i < sizeof(**env) / sizeof(void *); i++)
        count += !entries[i];
    return count;
}

NATIVE(jclass, find, jstring name)
{
    return JNI(FindClass, CHARS(name));
}

NATIVE(jclass, define, jstring name, jobject loader, jbyteArray file)
{
    jbyte *bytes = JNI(GetByteArrayElements, file, nullptr);
    jclass cls = JNI(DefineClass, name ? CHARS(name) : nullptr, loader, bytes, JNI(GetArrayLength, file));
    JNI(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
    return cls;
}

NATIVE(void, defineWhileThrowing, jthrowable pending, jobject loader, jbyteArray file)
{
    jsize length = JNI(GetArrayLength, file);
    jbyte *bytes = JNI(GetByteArrayElements, file, nullptr);
    JNI(Throw, pending);
    JNI(DefineClass, nullptr, loader, bytes, length);
    JNI(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
}

NATIVE(jclass, superclass, jclass cls)
{
    return JNI(GetSuperclass, cls);
}

NATIVE(jclass, classOf, jobject object)
{
    return JNI(GetObjectClass, object);
}

NATIVE(jboolean, isAssignable, jclass cls, jclass super)
{
    return JNI(IsAssignableFrom, cls, super);
}

NATIVE(jboolean, isInstance, jobject object, jclass cls)
{
    return JNI(IsInstanceOf, object, cls);
}

NATIVE(jobject, moduleOf, jobject cls)
{
    return JNI(GetModule, cls);
}

NATIVE(jobject, method, jclass cls, jstring name, jstring descriptor, jboolean is_static)
{
    jmethodID id =
        (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, cls, CHARS(name), CHARS(descriptor));
    jobject method = id ? JNI(ToReflectedMethod, cls, id, is_static) : nullptr;
    return method && JNI(FromReflectedMethod, method) == id ? method : nullptr;
}

NATIVE(jobject, field, jclass cls, jstring name, jstring descriptor, jboolean is_static)
{
    jfieldID id = (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, cls, CHARS(name), CHARS(descriptor));
    jobject field = id ? JNI(ToReflectedField, cls, id, is_static) : nullptr;
    return field && JNI(FromReflectedField, field) == id ? field : nullptr;
}

#define SWAP_FIELDS(Name, Type, descriptor, member)                                   \
    {                                                                                 \
        jfieldID own = JNI(GetFieldID, cls, #member, descriptor);                     \
        jfieldID shared = JNI(GetStaticFieldID, cls, "static" #Name, descriptor);     \
        Type value = JNI(Get##Name##Field, object, own);                              \
        JNI(Set##Name##Field, object, own, JNI(GetStatic##Name##Field, cls, shared)); \
        JNI(SetStatic##Name##Field, cls, shared, value);                              \
    }

NATIVE(void, swapWithStatics, jobject object)
{
    jclass cls = JNI(GetObjectClass, object);
    VALUES(SWAP_FIELDS)
}
