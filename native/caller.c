/* caller.c: the natives that ask who is calling: Reflection.getCallerClass, and the security manager's stack walks. */
#include "base/vector.h"
#include "gc/barrier.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "native/entry.h"
#include "native/intrinsic.h"
#include "runtime/allocate.h"
#include "runtime/call_plumbing.h"
#include "runtime/exception.h"
#include "runtime/stack_walk.h"

typedef VECTOR(Handle) HandleList;

/* The newest frame is getCallerClass itself, and the next is the method that asks. */
MAY_GC THROWS static Object *caller_mirror(Thread *t)
{
    FrameCursor cursor = frame_first(t);
    if (cursor.body)
        frame_next(&cursor);
    if (!cursor.body)
        return nullptr;
    if (!(cursor.body->method->vm_annotations & VM_CALLER_SENSITIVE)) {
        exception_raise(t, JAVA_LANG "InternalError", "CallerSensitive annotation expected at frame 1");
        return nullptr;
    }
    do
        frame_next(&cursor);
    while (cursor.body && method_is_call_plumbing(cursor.body->method));
    return cursor.body ? class_mirror(cursor.body->method->holder) : nullptr;
}

MAY_GC THROWS static Slot get_caller_class(Thread *t, Arguments arguments)
{
    return slot_of_object(caller_mirror(t));
}

BUILTINS("jdk/internal/reflect/Reflection", {"getCallerClass", "()Ljava/lang/Class;", get_caller_class, nullptr});

JNIEXPORT jclass JNICALL JVM_GetCallerClass(JNIEnv *env)
{
    ENTER_VM(t, env);
    return jni_local(t, caller_mirror(t));
}

JNIEXPORT jobject JNICALL JVM_LatestUserDefinedLoader(JNIEnv *env)
{
    ENTER_VM(t, env);
    FRAMES_FOR_EACH (cursor, t) {
        const Class *cls = cursor.body->method->holder;
        if (!loader_is_jdk(cls->loader) && !class_is_reflective_accessor(cls))
            return jni_local(t, loader_object(cls->loader));
    }
    return nullptr;
}

/* Frees the list. */
MAY_GC THROWS static Object *list_to_array(Thread *t, HandleList *list, const Symbol *component_name)
{
    Class *component = loader_load(t, loader_boot(), component_name);
    Object *array = component ? array_new_of(t, component, (int32_t)list->count) : nullptr;
    for (uint32_t i = 0; array && i < list->count; i++)
        array_store_ref(array, (int32_t)i, handle_get(list->items[i]));
    VECTOR_FREE(list);
    return array;
}

JNIEXPORT jobjectArray JNICALL JVM_GetClassContext(JNIEnv *env)
{
    ENTER_VM(t, env);
    HandleList mirrors = {};
    FRAMES_FOR_EACH (cursor, t) {
        const Method *method = cursor.body->method;
        if (!(method->access & ACC_NATIVE) && !method_is_call_plumbing(method))
            VECTOR_PUSH(&mirrors, (Handle){method->holder->mirror});
    }
    return jni_local(t, list_to_array(t, &mirrors, known.Class->name));
}

MAY_GC THROWS static Object *new_access_context(Thread *t, Handle domains, bool is_privileged,
                                                Handle privileged_context)
{
    Class *cls =
        known.AccessControlContext ?: loader_load(t, loader_boot(), SYMBOL("java/security/AccessControlContext"));
    Object *context = cls && class_initialize(t, cls) ? object_new(t, cls) : nullptr;
    if (!context)
        return nullptr;
    object_store_ref(context, offset_of.AccessControlContext_context, handle_get(domains));
    object_store_ref(context, offset_of.AccessControlContext_privilegedContext, handle_get(privileged_context));
    OBJECT_FIELD(context, bool, offset_of.AccessControlContext_isPrivileged) = is_privileged;
    OBJECT_FIELD(context, bool, offset_of.AccessControlContext_isAuthorized) = true;
    return context;
}

/* The protection domains on the stack, down to the newest executePrivileged(action, context, caller), whose frame
 * stands for its `caller`. NULL if all of that is privileged system code. */
MAY_GC THROWS static Object *stack_access_context(Thread *t)
{
    HANDLE_SCOPE(t);
    HandleList domains = {};
    Handle privileged_context = NULL_HANDLE;
    bool is_privileged = false;
    const Object *previous = nullptr;
    for (FrameCursor cursor = frame_first(t); cursor.body && !is_privileged; frame_next(&cursor)) {
        const Method *method = cursor.body->method;
        const Object *mirror = class_mirror(method->holder);
        is_privileged = method->name == SYMBOL("executePrivileged") &&
                        method->holder->name == SYMBOL("java/security/AccessController");
        if (is_privileged) {
            privileged_context = handle_new(t, ref_decode(frame_parameter(&cursor, 1).ref));
            mirror = ref_decode(frame_parameter(&cursor, 2).ref);
        }
        const Object *domain = mirror ? object_load_ref(mirror, offset_of.Class_protection_domain) : nullptr;
        if (domain && domain != previous) {
            VECTOR_PUSH(&domains, handle_new(t, domain));
            previous = domain;
        }
    }
    if (!domains.count && is_privileged && !handle_get(privileged_context))
        return nullptr;
    Handle array = NULL_HANDLE;
    if (domains.count)
        array = handle_new(t, list_to_array(t, &domains, SYMBOL("java/security/ProtectionDomain")));
    return exception_pending(t) ? nullptr : new_access_context(t, array, is_privileged, privileged_context);
}

MAY_GC THROWS static Slot get_stack_access_context(Thread *t, Arguments arguments)
{
    return slot_of_object(stack_access_context(t));
}

JNIEXPORT jobject JNICALL JVM_GetStackAccessControlContext(JNIEnv *env, jclass controller)
{
    ENTER_VM(t, env);
    return jni_local(t, stack_access_context(t));
}

static Object *inherited_access_context(Thread *t)
{
    return object_load_ref(ref_decode(t->object), offset_of.Thread_inheritedAccessControlContext);
}

static Slot get_inherited_access_context(Thread *t, Arguments arguments)
{
    return slot_of_object(inherited_access_context(t));
}

JNIEXPORT jobject JNICALL JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass controller)
{
    ENTER_VM(t, env);
    return jni_local(t, inherited_access_context(t));
}

/* The argument of ensureMaterializedForStackWalk needs only to be passed to a native method. */
BUILTINS("java/security/AccessController",
         {"getStackAccessControlContext", "()Ljava/security/AccessControlContext;", get_stack_access_context, nullptr},
         {"getInheritedAccessControlContext", "()Ljava/security/AccessControlContext;", get_inherited_access_context,
          nullptr},
         {"ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", builtin_do_nothing, nullptr});
