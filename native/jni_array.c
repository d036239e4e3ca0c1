/* jni_array.c: the JNI functions for arrays and direct buffers. Get<Type>ArrayElements copies; a critical section
 * pins the array, and so holds off no collection. */
#include "gc/barrier.h"
#include "linker/describe.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "native/array_copy.h"
#include "native/intrinsic.h"
#include "native/jni_table.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/check.h"
#include <inttypes.h>

static jsize JNICALL get_array_length(JNIEnv *env, jarray array)
{
    ENTER_VM(t, env);
    return array_length(jni_object(array));
}

static jobjectArray JNICALL new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial)
{
    ENTER_JNI(t, env);
    Object *array = class_initialize(t, jni_class(component)) ? array_new_of(t, jni_class(component), length) : nullptr;
    Object *element = jni_object(initial);
    for (jsize i = 0; array && element && i < length; i++)
        array_store_ref(array, i, element);
    return jni_local(t, array);
}

MAY_GC THROWS static bool check_index(Thread *t, const Object *array, jsize index)
{
    if (LIKELY(range_is_within(index, 1, array_length(array))))
        return true;
    check_raise(t, CHECK_INDEX, index, array_length(array));
    return false;
}

static jobject JNICALL get_object_array_element(JNIEnv *env, jobjectArray reference, jsize index)
{
    ENTER_JNI(t, env);
    Object *array = jni_object(reference);
    return check_index(t, array, index) ? jni_local(t, array_load_ref(array, index)) : nullptr;
}

MAY_GC COLD static void raise_array_store(Thread *t, const Class *array_class, jsize index, const Class *value_class)
{
    SCRATCH_ARENA(words);
    TEXT(brackets);
    for (int dimension = 1; dimension < array_class->dimensions; dimension++)
        text_append(&brackets, "[]");
    exception_raise(t, JAVA_LANG "ArrayStoreException", "type mismatch: can not store %s to %s[%d]%s",
                    describe_class(&words, value_class), describe_class(&words, class_element(array_class)), index,
                    text_chars(&brackets));
}

static void JNICALL set_object_array_element(JNIEnv *env, jobjectArray reference, jsize index, jobject element)
{
    ENTER_JNI(t, env);
    Object *array = jni_object(reference);
    Object *value = jni_object(element);
    if (!check_index(t, array, index))
        return;
    if (value && !class_is_subtype(object_class(value), object_class(array)->component))
        raise_array_store(t, object_class(array), index, object_class(value));
    else
        array_store_ref(array, index, value);
}

static jarray new_primitive_array(JNIEnv *env, BasicType type, jsize length)
{
    ENTER_JNI(t, env);
    return jni_local(t, array_new(t, known.array_of[type], length));
}

static size_t elements_bytes(const Object *array, jsize count)
{
    return (size_t)count << object_class(array)->element_size_log2;
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy)
{
    ENTER_JNI(t, env);
    const Object *array = jni_object(reference);
    size_t size_bytes = elements_bytes(array, array_length(array));
    void *copy = jni_allocate(t, size_bytes);
    if (copy)
        elements_move(copy, ARRAY_ELEMENTS(array, uint8_t), size_bytes);
    jni_report_copy(is_copy, size_bytes != 0);
    return copy;
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode)
{
    if (mode != JNI_ABORT) {
        ENTER_VM(t, env);
        Object *array = jni_object(reference);
        elements_move(ARRAY_ELEMENTS(array, uint8_t), copy, elements_bytes(array, array_length(array)));
    }
    if (mode != JNI_COMMIT)
        mem_free(copy);
}

MAY_GC THROWS static ALWAYS_INLINE void *find_region(Thread *t, const Object *array, jsize start, jsize count)
{
    if (LIKELY(range_is_within(start, count, array_length(array))))
        return ARRAY_ELEMENTS(array, uint8_t) + elements_bytes(array, start);
    if (count < 0)
        exception_raise(t, JAVA_LANG "ArrayIndexOutOfBoundsException", "Length %d is negative", count);
    else
        exception_raise(t, JAVA_LANG "ArrayIndexOutOfBoundsException",
                        "Array region %d..%" PRId64 " out of bounds for length %d", start, (int64_t)start + count,
                        array_length(array));
    return nullptr;
}

static void get_region(JNIEnv *env, jarray reference, jsize start, jsize count, void *buffer)
{
    ENTER_JNI(t, env);
    const Object *array = jni_object(reference);
    const void *region = find_region(t, array, start, count);
    if (region && count)
        elements_move(buffer, region, elements_bytes(array, count));
}

static void set_region(JNIEnv *env, jarray reference, jsize start, jsize count, const void *buffer)
{
    ENTER_JNI(t, env);
    const Object *array = jni_object(reference);
    void *region = find_region(t, array, start, count);
    if (region && count)
        elements_move(region, buffer, elements_bytes(array, count));
}

static void *JNICALL get_critical(JNIEnv *env, jarray reference, jboolean *is_copy)
{
    ENTER_VM(t, env);
    Object *array = jni_object(reference);
    heap_pin(array);
    jni_report_copy(is_copy, false);
    return ARRAY_ELEMENTS(array, uint8_t);
}

/* The specification ignores the mode when the elements were no copy. */
static void JNICALL release_critical(JNIEnv *env, jarray reference, void *elements, jint mode)
{
    ENTER_VM(t, env);
    heap_unpin(jni_object(reference));
}

static jobject JNICALL new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity)
{
    ENTER_JNI(t, env);
    if (capacity > INT32_MAX) {
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "capacity > Integer.MAX_VALUE: %ld", capacity);
        return nullptr;
    }
    Class *cls = loader_load(t, loader_boot(), SYMBOL("java/nio/DirectByteBuffer"));
    int size = (int)MAX(capacity, INT32_MIN);
    return cls ? jni_local(t, call_constructor(t, cls, SYMBOL("(JI)V"), (int64_t)address, size)) : nullptr;
}

static bool is_direct_buffer(const Object *object)
{
    return object && known.DirectBuffer && class_is_subtype(object_class(object), known.DirectBuffer);
}

static void *JNICALL get_direct_buffer_address(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    const Object *buffer = jni_object(reference);
    return is_direct_buffer(buffer) ? OBJECT_FIELD(buffer, void *, offset_of.Buffer_address) : nullptr;
}

static jlong JNICALL get_direct_buffer_capacity(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    const Object *buffer = jni_object(reference);
    return is_direct_buffer(buffer) ? OBJECT_FIELD(buffer, int32_t, offset_of.Buffer_capacity) : -1;
}

#define DEFINE_ARRAY_FUNCTIONS(Name, Type, type, member)                                                           \
    static jarray JNICALL New##Name##Array(JNIEnv *env, jsize length)                                              \
    {                                                                                                              \
        return new_primitive_array(env, type, length);                                                             \
    }                                                                                                              \
    static Type *JNICALL Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy)                    \
    {                                                                                                              \
        return get_elements(env, array, is_copy);                                                                  \
    }                                                                                                              \
    static void JNICALL Release##Name##ArrayElements(JNIEnv *env, jarray array, Type copy[], jint mode)            \
    {                                                                                                              \
        release_elements(env, array, copy, mode);                                                                  \
    }                                                                                                              \
    static void JNICALL Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, Type buffer[]) \
    {                                                                                                              \
        get_region(env, array, start, count, buffer);                                                              \
    }                                                                                                              \
    static void JNICALL Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count,                \
                                               const Type *buffer)                                                 \
    {                                                                                                              \
        set_region(env, array, start, count, buffer);                                                              \
    }

JNI_PRIMITIVES(DEFINE_ARRAY_FUNCTIONS)

#define INSTALL_ARRAY_FUNCTIONS(Name, ...)                              \
    table->New##Name##Array = New##Name##Array;                         \
    table->Get##Name##ArrayElements = Get##Name##ArrayElements;         \
    table->Release##Name##ArrayElements = Release##Name##ArrayElements; \
    table->Get##Name##ArrayRegion = Get##Name##ArrayRegion;             \
    table->Set##Name##ArrayRegion = Set##Name##ArrayRegion;

void jni_install_arrays(JniTable *table)
{
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
    JNI_PRIMITIVES(INSTALL_ARRAY_FUNCTIONS)
}
