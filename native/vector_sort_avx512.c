/* vector_sort_avx512.c: vector_quicksort.h on vectors of 64 bytes. */
#include <immintrin.h>

#define WITH_AVX512 __attribute__((target("avx512f,popcnt,bmi2")))
#define VECTOR_FUNCTION static ALWAYS_INLINE WITH_AVX512
#define EITHER(operation, ...) \
    (wide ? _mm512_##operation##_epi64(__VA_ARGS__) : _mm512_##operation##_epi32(__VA_ARGS__))

typedef __m512i Vector;

#include "native/vector_quicksort.h"

VECTOR_FUNCTION Vector repeated(bool wide, int64_t key)
{
    return wide ? _mm512_set1_epi64(key) : _mm512_set1_epi32((int32_t)key);
}

VECTOR_FUNCTION __mmask16 first_lanes(ptrdiff_t count)
{
    return (__mmask16)_bzhi_u32(UINT16_MAX, (uint32_t)MIN(MAX(count, 0), 16));
}

VECTOR_FUNCTION Vector flipped(bool wide, Vector keys, int flip)
{
    Vector numbers = wide ? _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)
                          : _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return EITHER(permutexvar, numbers ^ repeated(wide, flip), keys);
}

VECTOR_FUNCTION Vector least(bool wide, Vector a, Vector b)
{
    return EITHER(min, a, b);
}

VECTOR_FUNCTION Vector greatest(bool wide, Vector a, Vector b)
{
    return EITHER(max, a, b);
}

VECTOR_FUNCTION Vector blended(bool wide, int bit, Vector clear, Vector set)
{
    return EITHER(mask_blend, (__mmask16)(UINT16_MAX / ((1 << bit) + 1) << bit), clear, set);
}

VECTOR_FUNCTION Vector load_first(bool wide, const void *keys, ptrdiff_t count, Vector rest)
{
    return EITHER(mask_loadu, rest, first_lanes(count), keys);
}

VECTOR_FUNCTION void store_first(bool wide, void *keys, ptrdiff_t count, Vector vector)
{
    EITHER(mask_storeu, keys, first_lanes(count), vector);
}

VECTOR_FUNCTION void place(bool wide, Gap *gap, Vector keys, int count, Vector pivot)
{
    __mmask16 lesser =
        first_lanes(count) & (wide ? _mm512_cmplt_epi64_mask(keys, pivot) : _mm512_cmplt_epi32_mask(keys, pivot));
    ptrdiff_t lesser_count = __builtin_popcount(lesser);
    EITHER(mask_storeu, gap->low, first_lanes(lesser_count), EITHER(maskz_compress, lesser, keys));
    gap->low += lesser_count * KEY_BYTES;
    gap->high -= (count - lesser_count) * KEY_BYTES;
    EITHER(mask_storeu, gap->high, first_lanes(count - lesser_count), EITHER(maskz_compress, ~lesser, keys));
}

WITH_AVX512 bool vector_sort_avx512(BasicType type, char *keys, ptrdiff_t count)
{
    return sort_elements(type, keys, count);
}
