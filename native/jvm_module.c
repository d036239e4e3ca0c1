/* jvm_module.c: the JVM_* functions through which java.lang.Module declares modules to the VM, and BootLoader asks
 * for the boot loader's packages. Only the JDK can call them, and it passes no null where it means none. */
#include "base/lock.h"
#include "base/vector.h"
#include "gc/barrier.h"
#include "linker/registry.h"
#include "native/entry.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <string.h>

#define ILLEGAL_ARGUMENT JAVA_LANG "IllegalArgumentException"

static bool is_in_java_namespace(const Symbol *package)
{
    return has_prefix(package->chars, "java/") || !strcmp(package->chars, "java");
}

MAY_GC THROWS static void define_checked(Thread *t, Object *module, const ModuleDeclaration *declaration)
{
    Loader *loader = loader_of(object_load_ref(module, offset_of.Module_loader));
    TEXT(problem);
    for (uint32_t i = 0; !loader_is_jdk(loader) && i < declaration->package_count; i++) {
        if (is_in_java_namespace(declaration->packages[i])) {
            descriptor_print_class_name(&problem, declaration->packages[i]->chars);
            exception_raise(t, ILLEGAL_ARGUMENT, "Module %s tried to define prohibited package name: %s",
                            declaration->name->chars, problem.chars);
            return;
        }
    }
    if (!module_define(loader, module, declaration, &problem))
        exception_raise(t, JAVA_LANG "IllegalStateException", "%s", problem.chars);
}

JNIEXPORT void JNICALL JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version,
                                        jstring location, jobjectArray packages)
{
    ENTER_VM(t, env);
    AUTO_RELEASE const Symbol *name = string_to_symbol(object_load_ref(jni_object(module), offset_of.Module_name));
    AUTO_RELEASE const Symbol *version_name = version ? string_to_symbol(jni_object(version)) : nullptr;
    AUTO_FREE char *location_chars = string_to_utf8(jni_object(location));
    int32_t count = packages ? array_length(jni_object(packages)) : 0;
    AUTO_FREE const Symbol **package_names = mem_alloc_zeroed((size_t)count + 1, sizeof(Symbol *));
    for (int32_t i = 0; i < count; i++)
        package_names[i] = string_to_internal_name(array_load_ref(jni_object(packages), i));
    define_checked(t, jni_object(module),
                   &(ModuleDeclaration){name, version_name, location_chars, package_names, (uint32_t)count, is_open});
    for (int32_t i = 0; i < count; i++)
        symbol_release(package_names[i]);
}

JNIEXPORT void JNICALL JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module)
{
    ENTER_VM(t, env);
    module_define_boot_unnamed(jni_object(module));
}

MAY_GC THROWS static Module *find_module(Thread *t, jobject object)
{
    Module *module = module_of(jni_object(object));
    if (!module)
        exception_raise(t, ILLEGAL_ARGUMENT, "The module was not defined to the VM");
    return module;
}

/* A null `to` stands for all unnamed modules. */
JNIEXPORT void JNICALL JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to)
{
    ENTER_VM(t, env);
    Module *module = find_module(t, from);
    Module *other = module && to ? find_module(t, to) : nullptr;
    if (!exception_pending(t))
        module_add_reads(module, other);
}

/* NULL with nothing pending if the module exports everything anyway. */
MAY_GC THROWS static Package *find_package_to_export(Thread *t, jobject from, jstring package_name)
{
    const Module *module = find_module(t, from);
    if (!module || module->is_open)
        return nullptr;
    AUTO_RELEASE const Symbol *name = string_to_internal_name(jni_object(package_name));
    Package *package = package_find(module->loader, name);
    if (package && package->module == module)
        return package;
    exception_raise(t, ILLEGAL_ARGUMENT, "Package %s not found in module %s", name->chars, module->name->chars);
    return nullptr;
}

JNIEXPORT void JNICALL JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package_name, jobject to)
{
    ENTER_VM(t, env);
    Package *package = find_package_to_export(t, from, package_name);
    Module *target = package ? find_module(t, to) : nullptr;
    if (target)
        package_export(package, target);
}

JNIEXPORT void JNICALL JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package_name)
{
    ENTER_VM(t, env);
    Package *package = find_package_to_export(t, from, package_name);
    if (package)
        package_export(package, nullptr);
}

JNIEXPORT void JNICALL JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package_name)
{
    ENTER_VM(t, env);
    Package *package = find_package_to_export(t, from, package_name);
    if (package)
        package->is_exported_to_all = true;
}

/* Where the boot loader has found classes of the package, or null if it has loaded none. */
JNIEXPORT jstring JNICALL JVM_GetSystemPackage(JNIEnv *env, jstring package_name)
{
    ENTER_VM(t, env);
    AUTO_RELEASE const Symbol *name = string_to_symbol(jni_object(package_name));
    const Package *package = package_find(loader_boot(), name);
    if (!package || !package->boot_source)
        return nullptr;
    const char *location = package->module->location;
    return jni_local(t, string_from_utf8(t, location ? location : package->boot_source));
}

typedef VECTOR(const Symbol *) Names;

static Names list_loaded_boot_packages(void)
{
    Names names = {};
    LOCK_SCOPE(LOCK_MODULES);
    MAP_FOR_EACH (entry, &loader_boot()->packages) {
        if (((const Package *)entry->value)->boot_source)
            VECTOR_PUSH(&names, entry->key);
    }
    return names;
}

JNIEXPORT jobjectArray JNICALL JVM_GetSystemPackages(JNIEnv *env)
{
    ENTER_VM(t, env);
    Names names = list_loaded_boot_packages();
    jobjectArray array = jni_local(t, array_new_of(t, known.String, (int32_t)names.count));
    for (uint32_t i = 0; i < names.count && !exception_pending(t); i++) {
        const Object *name = string_from_utf8(t, names.items[i]->chars);
        array_store_ref(jni_object(array), (int32_t)i, name);
    }
    VECTOR_FREE(&names);
    return exception_pending(t) ? nullptr : array;
}
