/* array_copy.c: System.arraycopy. The intrinsic does every copy that cannot fail part-way; the builtin does the rest.
 */
#include "native/array_copy.h"
#include "base/bytes.h"
#include "gc/barrier.h"
#include "native/entry.h"
#include "native/intrinsic.h"
#include "runtime/exception.h"
#include <string.h>

typedef struct {
    Bytes16 first, second;
} Bytes32;

enum { LIBRARY_COPY_BYTES = 256 };

/* The barrier keeps the compiler from turning a loop of these into memmove, which may copy by bytes. */
static inline void move_block(char *target, const char *source)
{
    Bytes16 first = ((const Bytes16 *)source)[0], second = ((const Bytes16 *)source)[1];
    ((Bytes16 *)target)[0] = first;
    ((Bytes16 *)target)[1] = second;
    atomic_order();
}

static NOINLINE void move_long(char *target, const char *source, size_t size_bytes)
{
    size_t last = size_bytes - sizeof(Bytes32);
    if ((uintptr_t)target - (uintptr_t)source >= size_bytes) {
        Bytes32 tail = *(const Bytes32 *)(source + last);
        for (size_t at = 0; at < last; at += sizeof(Bytes32))
            move_block(target + at, source + at);
        *(Bytes32 *)(target + last) = tail;
    } else {
        Bytes32 head = *(const Bytes32 *)source;
        for (ptrdiff_t at = (ptrdiff_t)last; at > 0; at -= (ptrdiff_t)sizeof(Bytes32))
            move_block(target + at, source + at);
        *(Bytes32 *)target = head;
    }
}

static ALWAYS_INLINE void move(char *target, const char *source, size_t size_bytes)
{
    if (size_bytes <= SHORT_MOVE_BYTES)
        bytes_move_short(target, source, size_bytes);
    else
        move_long(target, source, size_bytes);
}

void elements_move(void *target, const void *source, size_t size_bytes)
{
    move(target, source, size_bytes);
}

static ALWAYS_INLINE void copy_unchecked(const Object *source, int32_t from, Object *target, int32_t to, int32_t count)
{
    const Class *cls = object_class(target);
    int size_log2 = cls->element_size_log2;
    char *first = ARRAY_ELEMENTS(target, char) + ((size_t)to << size_log2);
    const char *origin = ARRAY_ELEMENTS(source, char) + ((size_t)from << size_log2);
    if (size_log2 == 0 && count >= LIBRARY_COPY_BYTES) {
        memmove(first, origin, (size_t)count);
        return;
    }
    move(first, origin, (size_t)count << size_log2);
    if (cls->shape == SHAPE_REFERENCE_ARRAY)
        card_mark_elements((const Ref *)first, (size_t)count);
}

void array_copy_unchecked(const Object *source, int32_t from, Object *target, int32_t to, int32_t count)
{
    copy_unchecked(source, from, target, to, count);
}

static bool elements_need_no_check(const Class *source, const Class *target)
{
    return class_is_array(target) && (source == target || class_is_subtype(source, target));
}

INTRINSIC(arraycopy_unchecked)
{
    Object *source = argument_object(arguments, 0), *target = argument_object(arguments, 2);
    int32_t from = argument_int(arguments, 1), to = argument_int(arguments, 3), count = argument_int(arguments, 4);
    if (!source || !target || !elements_need_no_check(object_class(source), object_class(target)) ||
        !range_is_within(from, count, array_length(source)) || !range_is_within(to, count, array_length(target)))
        return INTRINSIC_DECLINED;
    copy_unchecked(source, from, target, to, count);
    return done_void();
}

static const char *element_kind(const Class *array_class)
{
    return array_class->shape == SHAPE_REFERENCE_ARRAY ? "object array"
                                                       : basic_type_info[array_class->component->basic_type].name;
}

MAY_GC THROWS static bool check_types(Thread *t, const Class *source, const Class *target)
{
    TEXT(text);
    if (!class_is_array(source) || !class_is_array(target)) {
        text_append(&text, class_is_array(source) ? "destination type " : "source type ");
        class_print_name(&text, class_is_array(source) ? target : source);
        text_append(&text, " is not an array");
    } else if (source->component->basic_type != target->component->basic_type) {
        text_printf(&text, "type mismatch: can not copy %s[] into %s[]", element_kind(source), element_kind(target));
    } else {
        return true;
    }
    exception_raise(t, JAVA_LANG "ArrayStoreException", "arraycopy: %s", text_chars(&text));
    return false;
}

MAY_GC static void raise_bad_index(Thread *t, const char *role, int64_t index, const Object *array)
{
    exception_raise(t, JAVA_LANG "ArrayIndexOutOfBoundsException", "arraycopy: %s index %ld out of bounds for %s[%d]",
                    role, index, element_kind(object_class(array)), array_length(array));
}

MAY_GC THROWS static bool check_bounds(Thread *t, const Object *source, int32_t from, const Object *target, int32_t to,
                                       int32_t count)
{
    if (from < 0)
        raise_bad_index(t, "source", from, source);
    else if (to < 0)
        raise_bad_index(t, "destination", to, target);
    else if (count < 0)
        exception_raise(t, JAVA_LANG "ArrayIndexOutOfBoundsException", "arraycopy: length %d is negative", count);
    else if (!range_is_within(from, count, array_length(source)))
        raise_bad_index(t, "last source", (int64_t)from + count, source);
    else if (!range_is_within(to, count, array_length(target)))
        raise_bad_index(t, "last destination", (int64_t)to + count, target);
    return !exception_pending(t);
}

MAY_GC static void raise_bad_element(Thread *t, const Class *source, const Class *target)
{
    bool could_fit = class_is_subtype(target, source);
    TEXT(text);
    text_append(&text, could_fit ? "element type mismatch: can not cast one of the elements of "
                                 : "type mismatch: can not copy ");
    class_print_name(&text, source);
    text_append(&text, could_fit ? "[] to the type of the destination array, " : "[] into ");
    class_print_name(&text, target);
    exception_raise(t, JAVA_LANG "ArrayStoreException", "arraycopy: %s%s", text_chars(&text), could_fit ? "" : "[]");
}

/* The arrays have different classes, so they do not overlap. The elements before a misfit stay copied. */
MAY_GC THROWS static void copy_checked(Thread *t, const Object *source, int32_t from, Object *target, int32_t to,
                                       int32_t count)
{
    const Class *bound = object_class(target)->component;
    const volatile Ref *origin = ARRAY_ELEMENTS(source, Ref) + from;
    Ref *first = ARRAY_ELEMENTS(target, Ref) + to;
    int32_t copied = 0;
    for (; copied < count; copied++) {
        Ref element = origin[copied];
        if (element && !class_is_subtype(object_class(ref_decode_nonnull(element)), bound))
            break;
        first[copied] = element;
    }
    card_mark_elements(first, (size_t)copied);
    if (copied < count)
        raise_bad_element(t, object_class(source)->component, bound);
}

MAY_GC THROWS static void array_copy(Thread *t, Object *source, int32_t from, Object *target, int32_t to, int32_t count)
{
    if (!source || !target) {
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
        return;
    }
    if (!check_types(t, object_class(source), object_class(target)) ||
        !check_bounds(t, source, from, target, to, count))
        return;
    if (elements_need_no_check(object_class(source), object_class(target)))
        array_copy_unchecked(source, from, target, to, count);
    else
        copy_checked(t, source, from, target, to, count);
}

MAY_GC THROWS static Slot arraycopy(Thread *t, Arguments arguments)
{
    array_copy(t, argument_object(arguments, 0), argument_int(arguments, 1), argument_object(arguments, 2),
               argument_int(arguments, 3), argument_int(arguments, 4));
    return SLOT_VOID;
}

BUILTINS("java/lang/System",
         {"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arraycopy, arraycopy_unchecked});

JNIEXPORT void JNICALL JVM_ArrayCopy(JNIEnv *env, jclass system, jobject source, jint from, jobject target, jint to,
                                     jint count)
{
    ENTER_VM(t, env);
    array_copy(t, jni_object(source), from, jni_object(target), to, count);
}
