/* reflective_array.c: the natives of java.lang.reflect.Array. libjava numbers primitive types as BasicType does. */
#include "classfile/syntax.h"
#include "gc/barrier.h"
#include "linker/loader.h"
#include "native/intrinsic.h"
#include "native/jni_table.h"
#include "native/reflective_value.h"
#include "runtime/allocate.h"
#include <string.h>

/* The checks collect only in order to throw. */
MAY_GC THROWS static Object *check_array(Thread *t, jobject reference, bool must_be_primitive)
{
    Object *array = jni_object(reference);
    if (!array)
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
    else if (!class_is_array(object_class(array)))
        refuse_argument(t, "Argument is not an array");
    else if (must_be_primitive && !class_is_primitive(object_class(array)->component))
        refuse_argument(t, "Argument is not an array of primitive type");
    return exception_pending(t) ? nullptr : array;
}

MAY_GC THROWS static void *find_element(Thread *t, Object *array, jint index)
{
    void *element = array ? array_range(array, object_class(array)->element_size_log2, index, 1) : nullptr;
    if (array && !element)
        exception_raise(t, JAVA_LANG "ArrayIndexOutOfBoundsException", nullptr);
    return element;
}

static BasicType element_type(const Object *array)
{
    return object_class(array)->component->basic_type;
}

static void store_primitive(const Object *array, void *element, Slot value)
{
    memcpy(element, &value, (size_t)1 << object_class(array)->element_size_log2);
}

static bool can_hold(const Object *array, const Object *value)
{
    return !value || class_is_subtype(object_class(value), object_class(array)->component);
}

JNIEXPORT jint JNICALL JVM_GetArrayLength(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    const Object *array = check_array(t, reference, false);
    return array ? array_length(array) : 0;
}

JNIEXPORT jobject JNICALL JVM_GetArrayElement(JNIEnv *env, jobject reference, jint index)
{
    ENTER_VM(t, env);
    Object *array = check_array(t, reference, false);
    const void *element = find_element(t, array, index);
    if (!element)
        return nullptr;
    BasicType type = element_type(array);
    return jni_local(t, type == TYPE_REFERENCE ? array_load_ref(array, index)
                                               : box_new(t, type, primitive_load(element, type)));
}

JNIEXPORT jvalue JNICALL JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jint wanted)
{
    ENTER_VM(t, env);
    Object *array = check_array(t, reference, true);
    const void *element = find_element(t, array, index);
    if (!element)
        return (jvalue){.j = 0};
    Slot value = primitive_load(element, element_type(array));
    value_widen(t, element_type(array), wanted, &value);
    return (jvalue){.j = value.j};
}

JNIEXPORT void JNICALL JVM_SetArrayElement(JNIEnv *env, jobject reference, jint index, jobject boxed)
{
    ENTER_VM(t, env);
    Object *array = check_array(t, reference, false);
    const Object *object = jni_object(boxed);
    if (array && !object && element_type(array) != TYPE_REFERENCE) {
        refuse_argument(t, nullptr);
        return;
    }
    void *element = find_element(t, array, index);
    if (!element)
        return;
    Slot value;
    if (element_type(array) != TYPE_REFERENCE) {
        if (value_unbox(t, object, element_type(array), &value))
            store_primitive(array, element, value);
    } else if (can_hold(array, object)) {
        array_store_ref(array, index, object);
    } else {
        refuse_argument(t, "array element type mismatch");
    }
}

JNIEXPORT void JNICALL JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jvalue given,
                                                    unsigned char type)
{
    ENTER_VM(t, env);
    Object *array = check_array(t, reference, true);
    void *element = find_element(t, array, index);
    Slot value = jni_to_slot(type, (uint64_t)given.j);
    if (element && value_widen(t, type, element_type(array), &value))
        store_primitive(array, element, value);
}

MAY_GC THROWS static Object *new_array(Thread *t, const Object *component, const int32_t *counts, int dimensions)
{
    if (!component) {
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
        return nullptr;
    }
    Class *cls = mirror_class(component);
    for (int i = 0; i < dimensions; i++) {
        if (counts[i] < 0)
            return array_new(t, known.array_of[TYPE_INT], counts[i]); /* a bad length is reported before a bad type */
    }
    for (int i = 0; cls && i < dimensions; i++)
        cls = class_array_of(t, cls);
    return cls ? array_new_multi(t, cls, counts, dimensions) : nullptr;
}

JNIEXPORT jobject JNICALL JVM_NewArray(JNIEnv *env, jclass component, jint length)
{
    ENTER_VM(t, env);
    return jni_local(t, new_array(t, jni_object(component), &length, 1));
}

JNIEXPORT jobject JNICALL JVM_NewMultiArray(JNIEnv *env, jclass component, jintArray lengths)
{
    ENTER_VM(t, env);
    const Object *array = check_array(t, lengths, true);
    if (!array)
        return nullptr;
    int32_t dimensions = array_length(array);
    if (dimensions == 0 || dimensions > MAX_ARRAY_DIMENSIONS) {
        refuse_argument(t, "Wrong number of dimensions");
        return nullptr;
    }
    int32_t counts[MAX_ARRAY_DIMENSIONS];
    memcpy(counts, ARRAY_ELEMENTS(array, int32_t), dimensions * sizeof(int32_t));
    return jni_local(t, new_array(t, jni_object(component), counts, dimensions));
}

INTRINSIC(new_array_in_buffer)
{
    const Object *component = argument_object(arguments, 0);
    const Class *array_class = component ? atomic_load_pointer(&mirror_class(component)->array_class) : nullptr;
    int32_t length = argument_int(arguments, 1);
    return done_object(array_class && length >= 0 ? array_try_new(t, array_class, length) : nullptr);
}

INTRINSIC(get_length)
{
    const Object *array = argument_object(arguments, 0);
    return array && class_is_array(object_class(array)) ? done_int(array_length(array)) : INTRINSIC_DECLINED;
}

static Ref *reference_element(Arguments arguments)
{
    const Object *array = argument_object(arguments, 0);
    bool has_references = array && object_class(array)->shape == SHAPE_REFERENCE_ARRAY;
    return has_references ? argument_range(arguments, 0, basic_type_info[TYPE_REFERENCE].size_log2, 1) : nullptr;
}

INTRINSIC(get_reference)
{
    const Ref *element = reference_element(arguments);
    return element ? INTRINSIC_DONE((Slot){.bits = *element}) : INTRINSIC_DECLINED;
}

INTRINSIC(set_reference)
{
    Object *array = argument_object(arguments, 0);
    const Object *value = argument_object(arguments, 2);
    if (!reference_element(arguments) || !can_hold(array, value))
        return INTRINSIC_DECLINED;
    array_store_ref(array, argument_int(arguments, 1), value);
    return done_void();
}

BUILTINS("java/lang/reflect/Array",
         {"newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", nullptr, new_array_in_buffer},
         {"newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;", nullptr, new_array_in_buffer},
         {"getLength", "(Ljava/lang/Object;)I", nullptr, get_length},
         {"get", "(Ljava/lang/Object;I)Ljava/lang/Object;", nullptr, get_reference},
         {"set", "(Ljava/lang/Object;ILjava/lang/Object;)V", nullptr, set_reference});
