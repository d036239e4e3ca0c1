/* jvm_archive.c: the class library's hooks for HotSpot's class-data archive. The boot snapshot holds no objects, so
 * Tenure answers that there is none, and the library then builds everything itself. */
#include "native/entry.h"
#include "runtime/exception.h"

static void raise_unsupported(JNIEnv *env)
{
    ENTER_VM(t, env);
    exception_raise(t, JAVA_LANG "UnsupportedOperationException", "Tenure has no class-data archive");
}

JNIEXPORT jboolean JNICALL JVM_IsSharingEnabled(JNIEnv *env)
{
    return JNI_FALSE;
}

JNIEXPORT jboolean JNICALL JVM_IsCDSDumpingEnabled(JNIEnv *env)
{
    return JNI_FALSE;
}

JNIEXPORT jboolean JNICALL JVM_IsDumpingClassList(JNIEnv *env)
{
    return JNI_FALSE;
}

/* 0 lets the library choose its own salt for the order of immutable sets and maps. */
JNIEXPORT jlong JNICALL JVM_GetRandomSeedForDumping(void)
{
    return 0;
}

/* Leaves the class's static fields null. */
JNIEXPORT void JNICALL JVM_InitializeFromArchive(JNIEnv *env, jclass cls)
{
}

/* The library calls the rest only when one of the answers above is yes, or at a tool's request. */

JNIEXPORT void JNICALL JVM_DefineArchivedModules(JNIEnv *env, jobject platform_loader, jobject system_loader)
{
    raise_unsupported(env);
}

JNIEXPORT jclass JNICALL JVM_LookupLambdaProxyClassFromArchive(JNIEnv *env, jclass caller, jstring name,
                                                               jobject factory_type, jobject interface_type,
                                                               jobject implementation, jobject dynamic_type)
{
    raise_unsupported(env);
    return nullptr;
}

JNIEXPORT void JNICALL JVM_RegisterLambdaProxyClassForArchiving(JNIEnv *env, jclass caller, jstring name,
                                                                jobject factory_type, jobject interface_type,
                                                                jobject implementation, jobject dynamic_type,
                                                                jclass proxy)
{
    raise_unsupported(env);
}

JNIEXPORT void JNICALL JVM_LogLambdaFormInvoker(JNIEnv *env, jstring line)
{
    raise_unsupported(env);
}

JNIEXPORT void JNICALL JVM_DumpClassListToFile(JNIEnv *env, jstring path)
{
    raise_unsupported(env);
}

JNIEXPORT void JNICALL JVM_DumpDynamicArchive(JNIEnv *env, jstring path)
{
    raise_unsupported(env);
}
