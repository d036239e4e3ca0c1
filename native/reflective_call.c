/* reflective_call.c: Method.invoke and Constructor.newInstance, once Java has checked access. */
#include "classfile/syntax.h"
#include "linker/initialize.h"
#include "native/builtin.h"
#include "native/entry.h"
#include "native/reflected.h"
#include "native/reflective_value.h"
#include "runtime/allocate.h"
#include "runtime/call.h"

/* Collects only in order to throw. */
MAY_GC THROWS static bool convert_arguments(Thread *t, const Object *types, const Object *values, Slot *slot)
{
    int32_t count = values ? array_length(values) : 0;
    if (count != array_length(types))
        return refuse_argument(t, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = mirror_class(array_load_ref(types, i));
        const Object *value = array_load_ref(values, i);
        if (class_is_primitive(type)) {
            if (!value_unbox(t, value, type->basic_type, slot))
                return false;
        } else if (!value || class_is_subtype(object_class(value), type)) {
            *slot = slot_of_object(value);
        } else {
            return refuse_argument(t, "argument type mismatch");
        }
        slot += basic_type_info[type->basic_type].slots;
    }
    return true;
}

MAY_GC THROWS static bool check_receiver(Thread *t, const Method *method, const Object *receiver)
{
    if (!receiver) {
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
        return false;
    }
    return class_is_subtype(object_class(receiver), method->holder) ||
           refuse_argument(t, "object is not an instance of declaring class");
}

MAY_GC THROWS static bool check_completed(Thread *t)
{
    if (!exception_pending(t))
        return true;
    exception_wrap(t, "java/lang/reflect/InvocationTargetException", nullptr);
    return false;
}

MAY_GC THROWS static Object *invoke(Thread *t, Handle reflected, Handle receiver, Handle values)
{
    Method *method = reflected_method(handle_get(reflected));
    bool is_static = method_is_static(method);
    if (!class_initialize(t, method->holder) || (!is_static && !check_receiver(t, method, handle_get(receiver))))
        return nullptr;
    Slot arguments[MAX_ARGUMENT_SLOTS];
    arguments[0] = slot_of_object(handle_get(receiver));
    const Object *types = object_load_ref(handle_get(reflected), offset_of.Method_parameterTypes);
    if (!convert_arguments(t, types, handle_get(values), arguments + !is_static))
        return nullptr;
    Slot result = is_static ? call_exact(t, method, arguments) : call_virtual(t, method, arguments);
    if (!check_completed(t) || method->result_type == TYPE_VOID)
        return nullptr;
    return method->result_type == TYPE_REFERENCE ? ref_decode(result.ref) : box_new(t, method->result_type, result);
}

MAY_GC THROWS static Object *construct(Thread *t, Handle reflected, Handle values)
{
    Method *constructor = reflected_method(handle_get(reflected));
    Object *blank = object_instantiate(t, constructor->holder, JAVA_LANG "InstantiationException");
    if (!blank)
        return nullptr;
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, blank);
    Slot arguments[MAX_ARGUMENT_SLOTS];
    arguments[0] = slot_of_object(blank);
    const Object *types = object_load_ref(handle_get(reflected), offset_of.Constructor_parameterTypes);
    if (!convert_arguments(t, types, handle_get(values), arguments + 1))
        return nullptr;
    call_exact(t, constructor, arguments);
    return check_completed(t) ? handle_get(object) : nullptr;
}

MAY_GC THROWS static Slot invoke_builtin(Thread *t, Arguments arguments)
{
    return slot_of_object(
        invoke(t, argument_handle(arguments, 0), argument_handle(arguments, 1), argument_handle(arguments, 2)));
}

MAY_GC THROWS static Slot construct_builtin(Thread *t, Arguments arguments)
{
    return slot_of_object(construct(t, argument_handle(arguments, 0), argument_handle(arguments, 1)));
}

BUILTINS("jdk/internal/reflect/NativeMethodAccessorImpl",
         {"invoke0", "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
          invoke_builtin, nullptr});
BUILTINS("jdk/internal/reflect/NativeConstructorAccessorImpl",
         {"newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", construct_builtin,
          nullptr});

JNIEXPORT jobject JNICALL JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver, jobjectArray values)
{
    ENTER_VM(t, env);
    return jni_local(t, invoke(t, jni_handle(method), jni_handle(receiver), jni_handle(values)));
}

JNIEXPORT jobject JNICALL JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor, jobjectArray values)
{
    ENTER_VM(t, env);
    return jni_local(t, construct(t, jni_handle(constructor), jni_handle(values)));
}
