/* intrinsics_number.c: bit operations, boxing, and the checks of indexes and nulls. */
#include "native/intrinsic.h"
#include "runtime/allocate.h"
#include "runtime/box.h"
#include <math.h>

#define OBJECT "Ljava/lang/Object;"

/* The arguments in these slots, as unsigned numbers. */
#define WORD(slot) argument(arguments, slot).ref
#define WIDE(slot) argument(arguments, slot).bits

/* Baseline x86-64 has no popcnt, and the library's routine costs a call. */
static inline int32_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

#define COMPARE(a, b) slot_of_int(((a) > (b)) - ((a) < (b)))

INTRINSIC_VALUE(int_bit_count, slot_of_int(count_bits(WORD(0))))
INTRINSIC_VALUE(int_leading_zeros, slot_of_int(WORD(0) ? __builtin_clz(WORD(0)) : 32))
INTRINSIC_VALUE(int_trailing_zeros, slot_of_int(WORD(0) ? __builtin_ctz(WORD(0)) : 32))
INTRINSIC_VALUE(int_rotate_left, slot_of_int((int32_t)(WORD(0) << (WORD(1) & 31) | WORD(0) >> (-WORD(1) & 31))))
INTRINSIC_VALUE(int_rotate_right, slot_of_int((int32_t)(WORD(0) >> (WORD(1) & 31) | WORD(0) << (-WORD(1) & 31))))
INTRINSIC_VALUE(int_reverse_bytes, slot_of_int((int32_t)__builtin_bswap32(WORD(0))))
INTRINSIC_VALUE(int_compare, COMPARE(argument_int(arguments, 0), argument_int(arguments, 1)))
INTRINSIC_VALUE(int_compare_unsigned, COMPARE(WORD(0), WORD(1)))
INTRINSIC_VALUE(long_bit_count, slot_of_int(count_bits(WIDE(0))))
INTRINSIC_VALUE(long_leading_zeros, slot_of_int(WIDE(0) ? __builtin_clzll(WIDE(0)) : 64))
INTRINSIC_VALUE(long_trailing_zeros, slot_of_int(WIDE(0) ? __builtin_ctzll(WIDE(0)) : 64))
INTRINSIC_VALUE(long_rotate_left, slot_of_long((int64_t)(WIDE(0) << (WORD(2) & 63) | WIDE(0) >> (-WORD(2) & 63))))
INTRINSIC_VALUE(long_rotate_right, slot_of_long((int64_t)(WIDE(0) >> (WORD(2) & 63) | WIDE(0) << (-WORD(2) & 63))))
INTRINSIC_VALUE(long_reverse_bytes, slot_of_long((int64_t)__builtin_bswap64(WIDE(0))))
INTRINSIC_VALUE(long_compare, COMPARE(argument(arguments, 0).j, argument(arguments, 2).j))
INTRINSIC_VALUE(long_compare_unsigned, COMPARE(WIDE(0), WIDE(2)))

#define BOX_INTRINSIC(name, Box, Value, member, type)                     \
    INTRINSIC(name)                                                       \
    {                                                                     \
        Value value = (Value)argument(arguments, 0).member;               \
        const Object *cache = box_cache(type);                            \
        Object *box = cache ? box_in_cache(cache, type, value) : nullptr; \
        if (cache && !box && (box = object_try_new(t, known.Box)))        \
            OBJECT_FIELD(box, Value, offset_of.Box##_value) = value;      \
        return done_object(box);                                          \
    }

BOX_INTRINSIC(box_int, Integer, int32_t, i, TYPE_INT)
BOX_INTRINSIC(box_long, Long, int64_t, j, TYPE_LONG)
BOX_INTRINSIC(box_char, Character, uint16_t, i, TYPE_CHAR)

INTRINSIC(box_double)
{
    Object *box = object_try_new(t, known.Double);
    if (box)
        OBJECT_FIELD(box, uint64_t, offset_of.Double_value) = WIDE(0);
    return done_object(box);
}

BUILTINS("java/lang/Integer", {"bitCount", "(I)I", nullptr, int_bit_count},
         {"numberOfLeadingZeros", "(I)I", nullptr, int_leading_zeros},
         {"numberOfTrailingZeros", "(I)I", nullptr, int_trailing_zeros},
         {"rotateLeft", "(II)I", nullptr, int_rotate_left}, {"rotateRight", "(II)I", nullptr, int_rotate_right},
         {"reverseBytes", "(I)I", nullptr, int_reverse_bytes}, {"compare", "(II)I", nullptr, int_compare},
         {"compareUnsigned", "(II)I", nullptr, int_compare_unsigned},
         {"valueOf", "(I)Ljava/lang/Integer;", nullptr, box_int});
BUILTINS("java/lang/Long", {"bitCount", "(J)I", nullptr, long_bit_count},
         {"numberOfLeadingZeros", "(J)I", nullptr, long_leading_zeros},
         {"numberOfTrailingZeros", "(J)I", nullptr, long_trailing_zeros},
         {"rotateLeft", "(JI)J", nullptr, long_rotate_left}, {"rotateRight", "(JI)J", nullptr, long_rotate_right},
         {"reverseBytes", "(J)J", nullptr, long_reverse_bytes}, {"compare", "(JJ)I", nullptr, long_compare},
         {"compareUnsigned", "(JJ)I", nullptr, long_compare_unsigned},
         {"valueOf", "(J)Ljava/lang/Long;", nullptr, box_long});
BUILTINS("java/lang/Character", {"valueOf", "(C)Ljava/lang/Character;", nullptr, box_char});

/* A slot holds a number's bits whatever its type. */
static Slot same_bits(Thread *t, Arguments arguments)
{
    return argument(arguments, 0);
}

INTRINSIC_VALUE(same_bits_directly, argument(arguments, 0))
INTRINSIC_VALUE(canonical_float_bits,
                isnan(argument(arguments, 0).f) ? slot_of_int(0x7FC00000) : argument(arguments, 0))
INTRINSIC_VALUE(canonical_double_bits,
                isnan(argument(arguments, 0).d) ? slot_of_long(0x7FF8000000000000) : argument(arguments, 0))

BUILTINS("java/lang/Float", {"floatToRawIntBits", "(F)I", same_bits, same_bits_directly},
         {"intBitsToFloat", "(I)F", same_bits, same_bits_directly},
         {"floatToIntBits", "(F)I", nullptr, canonical_float_bits});
BUILTINS("java/lang/Double", {"doubleToRawLongBits", "(D)J", same_bits, same_bits_directly},
         {"longBitsToDouble", "(J)D", same_bits, same_bits_directly},
         {"doubleToLongBits", "(D)J", nullptr, canonical_double_bits},
         {"valueOf", "(D)Ljava/lang/Double;", nullptr, box_double});

/* Each check returns its first argument. */
static inline IntrinsicResult passed_if(bool condition, Arguments arguments)
{
    return (IntrinsicResult){argument(arguments, 0), condition};
}

INTRINSIC(require_non_null)
{
    return passed_if(WORD(0), arguments);
}

INTRINSIC(check_index)
{
    return passed_if(argument_int(arguments, 0) >= 0 && argument_int(arguments, 0) < argument_int(arguments, 1),
                     arguments);
}

INTRINSIC(check_long_index)
{
    return passed_if(argument(arguments, 0).j >= 0 && argument(arguments, 0).j < argument(arguments, 2).j, arguments);
}

INTRINSIC(check_from_to)
{
    return passed_if(WORD(0) <= WORD(1) && WORD(1) <= WORD(2) && WORD(2) <= INT32_MAX, arguments);
}

INTRINSIC(check_from_size)
{
    return passed_if((uint64_t)WORD(0) + WORD(1) <= WORD(2) && WORD(2) <= INT32_MAX, arguments);
}

#define INDEX_CHECKS(formatter)                                               \
    {"checkIndex", "(II" formatter ")I", nullptr, check_index},               \
        {"checkIndex", "(JJ" formatter ")J", nullptr, check_long_index},      \
        {"checkFromToIndex", "(III" formatter ")I", nullptr, check_from_to},  \
    {                                                                         \
        "checkFromIndexSize", "(III" formatter ")I", nullptr, check_from_size \
    }

BUILTINS("java/util/Objects", INDEX_CHECKS(""), {"requireNonNull", "(" OBJECT ")" OBJECT, nullptr, require_non_null},
         {"requireNonNull", "(" OBJECT "Ljava/lang/String;)" OBJECT, nullptr, require_non_null});
BUILTINS("jdk/internal/util/Preconditions", INDEX_CHECKS("Ljava/util/function/BiFunction;"));
