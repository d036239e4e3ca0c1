/* jvmti_classes.c: JVMTI's functions that list, redefine and retransform classes. */
#include "base/lock.h"
#include "linker/redefine.h"
#include "linker/registry.h"
#include "native/jvmti_environment.h"

typedef VECTOR(jclass) Mirrors;

/* NULL if the reference is not to a class. */
static Class *class_or_null(jclass reference)
{
    const Object *object = jni_object(reference);
    return object && object_class(object) == known.Class ? mirror_class(object) : nullptr;
}

static void add_with_arrays(Thread *t, const Class *cls, Mirrors *mirrors)
{
    for (; cls; cls = cls->array_class)
        VECTOR_PUSH(mirrors, jni_local_class(t, cls));
}

static jvmtiError return_mirrors(Mirrors *mirrors, jint *count, jclass **classes)
{
    *count = (jint)mirrors->count;
    *classes = mirrors->items;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_loaded_classes(jvmtiEnv *env, jint *count, jclass **classes)
{
    jvmtiError error = count && classes ? jvmti_check_live() : JVMTI_ERROR_NULL_POINTER;
    if (error)
        return error;
    ENTER_VM_FROM_AGENT(t);
    LOCK_SCOPE(LOCK_LOADERS);
    LOCK_SCOPE(LOCK_DOMAINS);
    Mirrors mirrors = {};
    CLASSES_FOR_EACH (cls)
        if (!class_is_primitive(cls))
            VECTOR_PUSH(&mirrors, jni_local_class(t, cls));
    return return_mirrors(&mirrors, count, classes);
}

static jvmtiError JNICALL get_class_loader_classes(jvmtiEnv *env, jobject loader, jint *count, jclass **classes)
{
    jvmtiError error = count && classes ? jvmti_check_live() : JVMTI_ERROR_NULL_POINTER;
    if (error)
        return error;
    ENTER_VM_FROM_AGENT(t);
    if (jni_object(loader) && object_class(jni_object(loader))->shape != SHAPE_LOADER)
        return JVMTI_ERROR_INVALID_OBJECT;
    const Loader *initiator = loader_of(jni_object(loader));
    LOCK_SCOPE(LOCK_LOADERS);
    Mirrors mirrors = {};
    MAP_FOR_EACH (entry, &initiator->classes)
        add_with_arrays(t, entry->value, &mirrors);
    for (BasicType type = 0; type < TYPE_COUNT; type++)
        if (known.array_of[type] && class_is_primitive(known.array_of[type]->component))
            add_with_arrays(t, known.array_of[type], &mirrors);
    return return_mirrors(&mirrors, count, classes);
}

static jvmtiError JNICALL is_modifiable_class(jvmtiEnv *env, jclass mirror, jboolean *is_modifiable)
{
    jvmtiError error = is_modifiable ? jvmti_check_live() : JVMTI_ERROR_NULL_POINTER;
    if (error)
        return error;
    ENTER_VM_FROM_AGENT(t);
    const Class *cls = class_or_null(mirror);
    if (!cls)
        return JVMTI_ERROR_INVALID_CLASS;
    *is_modifiable = class_is_modifiable(cls);
    return JVMTI_ERROR_NONE;
}

static const jvmtiError verdict_errors[] = {
    [REDEFINE_OK] = JVMTI_ERROR_NONE,
    [REDEFINE_INVALID_CLASS] = JVMTI_ERROR_INVALID_CLASS,
    [REDEFINE_OUT_OF_MEMORY] = JVMTI_ERROR_OUT_OF_MEMORY,
    [REDEFINE_BAD_FORMAT] = JVMTI_ERROR_INVALID_CLASS_FORMAT,
    [REDEFINE_BAD_VERSION] = JVMTI_ERROR_UNSUPPORTED_VERSION,
    [REDEFINE_UNSOUND] = JVMTI_ERROR_FAILS_VERIFICATION,
    [REDEFINE_NAME_CHANGED] = JVMTI_ERROR_NAMES_DONT_MATCH,
    [REDEFINE_HIERARCHY_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED,
    [REDEFINE_MODIFIERS_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED,
    [REDEFINE_ATTRIBUTE_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
    [REDEFINE_FIELDS_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [REDEFINE_METHOD_ADDED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED,
    [REDEFINE_METHOD_DELETED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED,
    [REDEFINE_METHOD_MODIFIERS_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED,
};

/* Fills in the class and its basis. A retransformation has no `definitions`. */
static jvmtiError read_request(const jvmtiClassDefinition *definitions, const jclass *mirrors, jint index,
                               Redefinition *request, Arena *scratch)
{
    request->cls = class_or_null(definitions ? definitions[index].klass : mirrors[index]);
    if (!request->cls)
        return JVMTI_ERROR_INVALID_CLASS;
    if (!class_is_modifiable(request->cls))
        return JVMTI_ERROR_UNMODIFIABLE_CLASS;
    request->basis = definitions
                         ? (Bytes){definitions[index].class_bytes, (uint32_t)definitions[index].class_byte_count}
                         : pool_basis(request->cls->pool, scratch);
    if (!request->basis.data)
        return JVMTI_ERROR_NULL_POINTER;
    return (jint)request->basis.length < 0 ? JVMTI_ERROR_INVALID_CLASS_FORMAT : JVMTI_ERROR_NONE;
}

MAY_GC static void transform(Thread *t, Redefinition *request, bool is_retransformation, Arena *scratch)
{
    HANDLE_SCOPE(t);
    const Class *cls = request->cls;
    Definition definition = {
        .loader = cls->loader,
        .name = cls->name,
        .bytes = request->basis,
        .basis = request->basis,
        .protection_domain = handle_new(t, object_load_ref(class_mirror(cls), offset_of.Class_protection_domain)),
    };
    jvmti_transform(t, &definition, cls, is_retransformation, scratch);
    request->bytes = definition.bytes;
    request->basis = definition.basis;
}

static jvmtiError redefine(jint count, const jvmtiClassDefinition *definitions, const jclass *mirrors)
{
    jvmtiError error = definitions || mirrors ? jvmti_check_live() : JVMTI_ERROR_NULL_POINTER;
    if (error || count <= 0)
        return count < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : error;
    ENTER_VM_FROM_AGENT(t);
    SCRATCH_ARENA(scratch);
    Redefinition *requests = ARENA_NEW(&scratch, Redefinition, count);
    for (jint i = 0; i < count && !error; i++)
        error = read_request(definitions, mirrors, i, &requests[i], &scratch);
    HANDLE_SCOPE(t);
    for (jint i = 0; i < count && !error; i++)
        pool_keep(t, requests[i].cls->pool); /* it has the basis */
    for (jint i = 0; i < count && !error; i++)
        transform(t, &requests[i], !definitions, &scratch);
    return error ?: verdict_errors[classes_redefine(t, requests, (uint32_t)count)];
}

static jvmtiError JNICALL redefine_classes(jvmtiEnv *env, jint count, const jvmtiClassDefinition *definitions)
{
    return environment_of(env)->capabilities.can_redefine_classes ? redefine(count, definitions, nullptr)
                                                                  : JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
}

static jvmtiError JNICALL retransform_classes(jvmtiEnv *env, jint count, const jclass *mirrors)
{
    return environment_of(env)->capabilities.can_retransform_classes ? redefine(count, nullptr, mirrors)
                                                                     : JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
}

static jvmtiError JNICALL get_named_module(jvmtiEnv *env, jobject loader, const char *package_name, jobject *module)
{
    jvmtiError error = package_name && module ? jvmti_check_live() : JVMTI_ERROR_NULL_POINTER;
    if (error)
        return error;
    ENTER_VM_FROM_AGENT(t);
    if (jni_object(loader) && object_class(jni_object(loader))->shape != SHAPE_LOADER)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    AUTO_RELEASE const Symbol *name = symbol_acquire_string(package_name);
    const Package *package = package_find(loader_of(jni_object(loader)), name);
    *module = package && package->module->name ? jni_local(t, module_object(package->module)) : nullptr;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_object_size(jvmtiEnv *env, jobject object, jlong *size_bytes)
{
    jvmtiError error = size_bytes ? jvmti_check_live() : JVMTI_ERROR_NULL_POINTER;
    if (error)
        return error;
    ENTER_VM_FROM_AGENT(t);
    if (!jni_object(object))
        return JVMTI_ERROR_INVALID_OBJECT;
    *size_bytes = (jlong)object_size_bytes(jni_object(object));
    return JVMTI_ERROR_NONE;
}

void jvmti_add_class_functions(struct jvmtiInterface_1_ *table)
{
    table->GetLoadedClasses = get_loaded_classes;
    table->GetClassLoaderClasses = get_class_loader_classes;
    table->IsModifiableClass = is_modifiable_class;
    table->RedefineClasses = redefine_classes;
    table->RetransformClasses = retransform_classes;
    table->GetNamedModule = get_named_module;
    table->GetObjectSize = get_object_size;
}
