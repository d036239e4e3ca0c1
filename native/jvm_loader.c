/* jvm_loader.c: the JVM_* functions that find and define classes. libjava passes names in internal form. */
#include "linker/access.h"
#include "linker/define.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "native/jni_table.h"
#include "runtime/java_string.h"
#include <string.h>

/* As in java.lang.invoke.MethodHandleNatives.Constants. */
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

static const Symbol *acquire_name(const char *name)
{
    return name ? symbol_acquire_string(name) : nullptr;
}

MAY_GC THROWS static bool check_name_length(Thread *t, const Symbol *name)
{
    if (!name || name->length <= UINT16_MAX)
        return true;
    exception_raise(t, JAVA_LANG "NoClassDefFoundError", "Class name exceeds maximum length of %d: %s", UINT16_MAX,
                    name->chars);
    return false;
}

JNIEXPORT jclass JNICALL JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                                   jsize length, jobject protection_domain, const char *source)
{
    ENTER_JNI(t, env);
    AUTO_RELEASE const Symbol *symbol = acquire_name(name);
    if (!check_name_length(t, symbol))
        return nullptr;
    Bytes file = {(const uint8_t *)bytes, (uint32_t)length};
    return jni_local_class(
        t, loader_define(t, loader_of(jni_object(loader)), symbol, file, jni_handle(protection_domain), source));
}

JNIEXPORT jclass JNICALL JVM_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                         jsize length, jobject protection_domain)
{
    return JVM_DefineClassWithSource(env, name, loader, bytes, length, protection_domain, nullptr);
}

/* MethodHandles.Lookup has checked the flags, and that the class is in the lookup class's package. */
JNIEXPORT jclass JNICALL JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes,
                                               jsize length, jobject protection_domain, jboolean initialize,
                                               int options, jobject class_data)
{
    ENTER_VM(t, env);
    Class *lookup_class = jni_class(lookup);
    AUTO_RELEASE const Symbol *symbol = acquire_name(name);
    Definition definition = {
        .loader = lookup_class->loader,
        .name = symbol,
        .bytes = {(const uint8_t *)bytes, (uint32_t)length},
        .source = "__JVM_LookupDefineClass__",
        .protection_domain = jni_handle(protection_domain),
        .class_data = jni_handle(class_data),
        .nest_host = options & NESTMATE_CLASS ? class_nest_host(t, lookup_class) : nullptr,
        .is_hidden = options & HIDDEN_CLASS,
        .is_weak = (options & (HIDDEN_CLASS | STRONG_LOADER_LINK)) == HIDDEN_CLASS,
        .honours_annotations = options & ACCESS_VM_ANNOTATIONS,
    };
    Class *cls = !exception_pending(t) && check_name_length(t, symbol) ? class_define(t, &definition) : nullptr;
    jclass mirror = jni_local_class(t, cls);
    return cls && (initialize ? class_initialize(t, cls) : class_link(t, cls)) ? mirror : nullptr;
}

JNIEXPORT jclass JNICALL JVM_FindClassFromBootLoader(JNIEnv *env, const char *name)
{
    ENTER_VM(t, env);
    AUTO_RELEASE const Symbol *symbol = acquire_name(name);
    return symbol ? jni_local_class(t, loader_try_load(t, loader_boot(), symbol)) : nullptr;
}

JNIEXPORT jclass JNICALL JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader,
                                                 jclass caller)
{
    ENTER_VM(t, env);
    AUTO_RELEASE const Symbol *symbol = acquire_name(name);
    Loader *initiator = loader_of(jni_object(loader));
    Class *cls = loader_try_load(t, initiator, symbol);
    if (!cls && !exception_pending(t))
        exception_raise(t, JAVA_LANG "ClassNotFoundException", "%s", name);
    if (!cls || (caller && !class_check_package_access(t, initiator, jni_class(caller), cls)))
        return nullptr;
    return !initialize || class_initialize(t, cls) ? jni_local_class(t, cls) : nullptr;
}

JNIEXPORT jclass JNICALL JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name)
{
    ENTER_VM(t, env);
    if (!name)
        return nullptr;
    AUTO_RELEASE const Symbol *symbol = string_to_internal_name(jni_object(name));
    return jni_local_class(t, loader_find(loader_of(jni_object(loader)), symbol));
}

JNIEXPORT jclass JNICALL JVM_FindPrimitiveClass(JNIEnv *env, const char *name)
{
    ENTER_VM(t, env);
    for (BasicType type = TYPE_BOOLEAN; type < TYPE_COUNT; type++) {
        if (known.primitive[type] && !strcmp(known.primitive[type]->name->chars, name))
            return jni_local_class(t, known.primitive[type]);
    }
    exception_raise(t, JAVA_LANG "ClassNotFoundException", "%s", name);
    return nullptr;
}
