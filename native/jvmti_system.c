/* jvmti_system.c: JVMTI's functions on properties, search paths and the names of native methods. */
#include "classfile/class_source.h"
#include "linker/loader.h"
#include "native/agents.h"
#include "native/jvmti_environment.h"
#include "native/library.h"
#include "runtime/options.h"
#include <sys/stat.h>

static jvmtiError JNICALL get_system_property(jvmtiEnv *env, const char *key, char **value)
{
    if (!key || !value)
        return JVMTI_ERROR_NULL_POINTER;
    return options_property(key) ? jvmti_return_string(options_property(key), value) : JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError extend_path_property(const char *key, const char *segment)
{
    TEXT(path);
    const char *before = options_property(key) ?: "";
    text_printf(&path, "%s%s%s", before, *before ? ":" : "", segment);
    options_set_property(key, path.chars);
    return JVMTI_ERROR_NONE;
}

/* In the live phase, a segment must be a jar. */
static jvmtiError check_jar(const char *segment)
{
    jvmtiError error = jvmti_check_live();
    struct stat status;
    ClassSource *jar =
        !error && stat(segment, &status) == 0 && S_ISREG(status.st_mode) ? class_source_open(segment) : nullptr;
    if (!jar)
        return error ?: JVMTI_ERROR_ILLEGAL_ARGUMENT;
    class_source_close(jar);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL add_to_bootstrap_search(jvmtiEnv *env, const char *segment)
{
    if (!segment)
        return JVMTI_ERROR_NULL_POINTER;
    if (jvmti_phase != JVMTI_PHASE_ONLOAD)
        return check_jar(segment) ?: loader_append_boot_path(segment) ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
    extend_path_property("jdk.boot.class.path.append", segment);
    options.boot_class_path = mem_copy_string(options_property("jdk.boot.class.path.append"));
    return JVMTI_ERROR_NONE;
}

static jvmtiError append_to_system_loader(JNIEnv *jni, const char *segment)
{
    jclass loaders = (*jni)->FindClass(jni, "java/lang/ClassLoader");
    jfieldID system = (*jni)->GetStaticFieldID(jni, loaders, "scl", "Ljava/lang/ClassLoader;");
    jobject loader = (*jni)->GetStaticObjectField(jni, loaders, system);
    jmethodID append = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, loader),
                                           "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
    if (!append)
        return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
    jstring path = library_new_platform_string(jni, segment);
    if (path)
        (*jni)->CallVoidMethod(jni, loader, append, path);
    return (*jni)->ExceptionCheck(jni) ? JVMTI_ERROR_INTERNAL : JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL add_to_system_search(jvmtiEnv *env, const char *segment)
{
    if (!segment)
        return JVMTI_ERROR_NULL_POINTER;
    if (jvmti_phase == JVMTI_PHASE_ONLOAD)
        return extend_path_property("java.class.path", segment);
    jvmtiError error = check_jar(segment);
    if (error)
        return error;
    JNIEnv *jni = env_of_thread(thread_current());
    error = append_to_system_loader(jni, segment);
    (*jni)->ExceptionClear(jni);
    return error;
}

static jvmtiError JNICALL set_native_method_prefixes(jvmtiEnv *env, jint count, char **prefixes)
{
    if (!environment_of(env)->capabilities.can_set_native_method_prefix)
        return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    for (jint i = 0; i < count; i++)
        if (!prefixes || !prefixes[i])
            return JVMTI_ERROR_NULL_POINTER;
    char **copies = mem_alloc_zeroed((size_t)count + 1, sizeof(char *));
    for (jint i = 0; i < count; i++)
        copies[i] = mem_copy_string(prefixes[i]);
    atomic_store_pointer(&environment_of(env)->native_prefixes, copies);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_native_method_prefix(jvmtiEnv *env, const char *prefix)
{
    return set_native_method_prefixes(env, prefix != nullptr, (char **)&prefix);
}

/* The last transformer put its prefix outermost. */
static const char *strip_prefixes(const Environment *environment, const char *name)
{
    if (!environment)
        return name;
    name = strip_prefixes(environment->next, name);
    char *const *first = atomic_load_pointer(&environment->native_prefixes), *const *end = first;
    while (end && *end)
        end++;
    for (; end != first; end--)
        if (has_prefix(name, end[-1]))
            name += strlen(end[-1]);
    return name;
}

const char *jvmti_strip_native_prefixes(const char *name)
{
    return strip_prefixes(atomic_load_pointer(&jvmti_environments), name);
}

void jvmti_add_system_functions(struct jvmtiInterface_1_ *table)
{
    table->GetSystemProperty = get_system_property;
    table->AddToBootstrapClassLoaderSearch = add_to_bootstrap_search;
    table->AddToSystemClassLoaderSearch = add_to_system_search;
    table->SetNativeMethodPrefix = set_native_method_prefix;
    table->SetNativeMethodPrefixes = set_native_method_prefixes;
}
