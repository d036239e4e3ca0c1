/* intrinsics_array.c: java.util.Arrays' fills, copies, comparisons and hashes. One intrinsic serves every element type
 * where it can: the array's class gives the size. */
#include "gc/barrier.h"
#include "native/array_copy.h"
#include "native/intrinsic.h"
#include "native/polynomial_hash.h"
#include "runtime/allocate.h"

#define OBJECT "Ljava/lang/Object;"

static inline int size_log2_of(const Object *array)
{
    return object_class(array)->element_size_log2;
}

/* Each store covers whole elements. */
static void fill_bytes(uint8_t *target, size_t size_bytes, int size_log2, uint64_t element)
{
    typedef uint64_t Pair __attribute__((vector_size(16), aligned(1)));
    static const uint64_t repeaters[] = {0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1};
    uint64_t word = (element & UINT64_MAX >> (64 - (8 << size_log2))) * repeaters[size_log2];
    if (size_log2 == 0) {
        memset(target, (uint8_t)word, size_bytes);
    } else if (size_bytes >= sizeof(Pair)) {
        for (size_t at = 0; at < size_bytes - sizeof(Pair); at += sizeof(Pair))
            *(volatile Pair *)(target + at) = (Pair){word, word};
        *(volatile Pair *)(target + size_bytes - sizeof(Pair)) = (Pair){word, word};
    } else {
        if (size_bytes & 8)
            memcpy(target, &word, 8);
        if (size_bytes & 4)
            memcpy(target + (size_bytes & 8), &word, 4);
        if (size_bytes & 2)
            memcpy(target + (size_bytes & 12), &word, 2);
    }
}

static IntrinsicResult fill_elements(Object *array, int32_t start, int32_t count, Slot value)
{
    const Class *cls = object_class(array);
    void *target = array_range(array, cls->element_size_log2, start, count);
    bool stores_object = cls->shape == SHAPE_REFERENCE_ARRAY && value.ref;
    if (!target || (stores_object && !class_is_subtype(object_class(ref_decode(value.ref)), cls->component)))
        return INTRINSIC_DECLINED;
    fill_bytes(target, (size_t)count << cls->element_size_log2, cls->element_size_log2, value.bits);
    if (stores_object)
        card_mark_elements(target, (size_t)count);
    return done_void();
}

INTRINSIC(fill)
{
    Object *array = argument_object(arguments, 0);
    return array ? fill_elements(array, 0, array_length(array), argument(arguments, 1)) : INTRINSIC_DECLINED;
}

INTRINSIC(fill_range)
{
    Object *array = argument_object(arguments, 0);
    int32_t start = argument_int(arguments, 1);
    return array ? fill_elements(array, start, argument_int(arguments, 2) - start, argument(arguments, 3))
                 : INTRINSIC_DECLINED;
}

static IntrinsicResult copy_elements(Thread *t, const Object *array, int32_t start, int32_t end)
{
    if (!array || (uint32_t)start > (uint32_t)array_length(array) || end < start)
        return INTRINSIC_DECLINED;
    Object *copy = array_try_new(t, object_class(array), end - start);
    if (copy)
        array_copy_unchecked(array, start, copy, 0, MIN(end, array_length(array)) - start);
    return done_object(copy);
}

INTRINSIC(copy_of)
{
    return copy_elements(t, argument_object(arguments, 0), 0, argument_int(arguments, 1));
}

INTRINSIC(copy_of_range)
{
    return copy_elements(t, argument_object(arguments, 0), argument_int(arguments, 1), argument_int(arguments, 2));
}

static bool is_nan_at(const Object *array, int32_t index)
{
    const Class *cls = object_class(array);
    return (cls == known.array_of[TYPE_FLOAT] && __builtin_isnan(ARRAY_ELEMENTS(array, float)[index])) ||
           (cls == known.array_of[TYPE_DOUBLE] && __builtin_isnan(ARRAY_ELEMENTS(array, double)[index]));
}

/* The index of the first of `count` elements that differs, or -1. Only NaNs can be equal with different bits. */
static IntrinsicResult find_mismatch(const Object *first, int32_t first_start, const Object *second,
                                     int32_t second_start, int32_t count)
{
    int size_log2 = first ? size_log2_of(first) : 0;
    const void *left = array_range(first, size_log2, first_start, count);
    const void *right = array_range(second, size_log2, second_start, count);
    if (!left || !right)
        return INTRINSIC_DECLINED;
    int32_t index = (int32_t)(bytes_mismatch(left, right, (size_t)count << size_log2) >> size_log2);
    if (index == count)
        return done_int(-1);
    return is_nan_at(first, first_start + index) ? INTRINSIC_DECLINED : done_int(index);
}

INTRINSIC(mismatch)
{
    return find_mismatch(argument_object(arguments, 0), 0, argument_object(arguments, 1), 0,
                         argument_int(arguments, 2));
}

INTRINSIC(mismatch_range)
{
    return find_mismatch(argument_object(arguments, 0), argument_int(arguments, 1), argument_object(arguments, 2),
                         argument_int(arguments, 3), argument_int(arguments, 4));
}

INTRINSIC(equals)
{
    const Object *first = argument_object(arguments, 0), *second = argument_object(arguments, 1);
    if (!first || !second || first == second || array_length(first) != array_length(second))
        return done_int(first == second);
    IntrinsicResult index = find_mismatch(first, 0, second, 0, array_length(first));
    return index.is_done ? done_int(index.value.i < 0) : index;
}

/* (first, start, end, second, start, end): where the common part first differs. */
static IntrinsicResult find_range_mismatch(Arguments arguments, int32_t *length_difference)
{
    int32_t first_count = argument_int(arguments, 2) - argument_int(arguments, 1);
    int32_t second_count = argument_int(arguments, 5) - argument_int(arguments, 4);
    if (!argument_range(arguments, 0, 0, first_count) || !argument_range(arguments, 3, 0, second_count))
        return INTRINSIC_DECLINED;
    *length_difference = first_count - second_count;
    return find_mismatch(argument_object(arguments, 0), argument_int(arguments, 1), argument_object(arguments, 3),
                         argument_int(arguments, 4), MIN(first_count, second_count));
}

INTRINSIC(equals_range)
{
    int32_t length_difference = 0;
    IntrinsicResult index = find_range_mismatch(arguments, &length_difference);
    return index.is_done ? done_int(index.value.i < 0 && !length_difference) : index;
}

INTRINSIC(compare_unsigned_bytes)
{
    int32_t length_difference = 0;
    IntrinsicResult index = find_range_mismatch(arguments, &length_difference);
    if (!index.is_done || index.value.i < 0)
        return index.is_done ? done_int(length_difference) : index;
    const uint8_t *first = ARRAY_ELEMENTS(argument_receiver(arguments), uint8_t) + argument_int(arguments, 1);
    const uint8_t *second =
        ARRAY_ELEMENTS(ref_decode_nonnull(argument(arguments, 3).ref), uint8_t) + argument_int(arguments, 4);
    return done_int(first[index.value.i] - second[index.value.i]);
}

#define HASH_INTRINSIC(name, kind)                                                                      \
    INTRINSIC(name)                                                                                     \
    {                                                                                                   \
        const Object *array = argument_object(arguments, 0);                                            \
        if (!array || array_length(array) > INTRINSIC_MAX_ELEMENTS)                                     \
            return INTRINSIC_DECLINED;                                                                  \
        return done_int(polynomial_hash(1, ARRAY_ELEMENTS(array, uint8_t), array_length(array), kind)); \
    }

HASH_INTRINSIC(hash_bytes, HASH_BYTES)
HASH_INTRINSIC(hash_chars, HASH_CHARS)
HASH_INTRINSIC(hash_shorts, HASH_SHORTS)
HASH_INTRINSIC(hash_ints, HASH_INTS)

#define FILLS_AND_COPIES(T)                                                                    \
    {"fill", "([" T T ")V", nullptr, fill}, {"fill", "([" T "II" T ")V", nullptr, fill_range}, \
        {"copyOf", "([" T "I)[" T, nullptr, copy_of},                                          \
    {                                                                                          \
        "copyOfRange", "([" T "II)[" T, nullptr, copy_of_range                                 \
    }

#define PRIMITIVE_METHODS(T)                                             \
    FILLS_AND_COPIES(T), {"equals", "([" T "[" T ")Z", nullptr, equals}, \
    {                                                                    \
        "equals", "([" T "II[" T "II)Z", nullptr, equals_range           \
    }
#define MISMATCHES(T)                                             \
    {"mismatch", "([" T "[" T "I)I", nullptr, mismatch},          \
    {                                                             \
        "mismatch", "([" T "I[" T "II)I", nullptr, mismatch_range \
    }

BUILTINS("java/util/Arrays", PRIMITIVE_METHODS("B"), PRIMITIVE_METHODS("C"), PRIMITIVE_METHODS("S"),
         PRIMITIVE_METHODS("I"), PRIMITIVE_METHODS("J"), PRIMITIVE_METHODS("Z"), PRIMITIVE_METHODS("F"),
         PRIMITIVE_METHODS("D"), FILLS_AND_COPIES(OBJECT),
         {"compareUnsigned", "([BII[BII)I", nullptr, compare_unsigned_bytes},
         {"hashCode", "([B)I", nullptr, hash_bytes}, {"hashCode", "([C)I", nullptr, hash_chars},
         {"hashCode", "([S)I", nullptr, hash_shorts}, {"hashCode", "([I)I", nullptr, hash_ints});
BUILTINS("jdk/internal/util/ArraysSupport", MISMATCHES("B"), MISMATCHES("C"), MISMATCHES("S"), MISMATCHES("I"),
         MISMATCHES("J"), MISMATCHES("Z"), MISMATCHES("F"), MISMATCHES("D"));
