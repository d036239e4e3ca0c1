/* vector_sort_avx2.c: vector_quicksort.h on vectors of 32 bytes. Shuffles and masks take a wide key as two words. */
#include <immintrin.h>
#include <pthread.h>

#define WITH_AVX2 __attribute__((target("avx2,popcnt")))
#define VECTOR_FUNCTION static ALWAYS_INLINE WITH_AVX2

typedef __m256i Vector;

#include "native/vector_quicksort.h"

enum { WORDS = 8, ALL_WORDS = (1 << WORDS) - 1 };

static const IntVector word_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/* By a set of words: their numbers, and then those of the others. */
static uint8_t orders[ALL_WORDS + 1][WORDS];

static void list_orders(void)
{
    for (uint32_t set = 0; set <= ALL_WORDS; set++)
        for (int word = 0, inside = 0, outside = __builtin_popcount(set); word < WORDS; word++)
            orders[set][set >> word & 1 ? inside++ : outside++] = (uint8_t)word;
}

VECTOR_FUNCTION Vector repeated(bool wide, int64_t key)
{
    return wide ? _mm256_set1_epi64x(key) : _mm256_set1_epi32((int32_t)key);
}

VECTOR_FUNCTION Vector least(bool wide, Vector a, Vector b)
{
    return wide ? _mm256_blendv_epi8(a, b, a > b) : _mm256_min_epi32(a, b);
}

VECTOR_FUNCTION Vector greatest(bool wide, Vector a, Vector b)
{
    return wide ? _mm256_blendv_epi8(b, a, a > b) : _mm256_max_epi32(a, b);
}

VECTOR_FUNCTION Vector flipped(bool wide, Vector keys, int flip)
{
    return _mm256_permutevar8x32_epi32(keys, (Vector)(word_numbers ^ flip << wide));
}

VECTOR_FUNCTION Vector blended(bool wide, int bit, Vector clear, Vector set)
{
    return _mm256_blendv_epi8(clear, set, (Vector)((word_numbers & bit << wide) != 0));
}

VECTOR_FUNCTION Vector first_lanes(bool wide, ptrdiff_t count)
{
    return (Vector)(word_numbers < (int32_t)count * (1 + wide));
}

VECTOR_FUNCTION Vector load_first(bool wide, const void *keys, ptrdiff_t count, Vector rest)
{
    return _mm256_blendv_epi8(rest, _mm256_maskload_epi32(keys, first_lanes(wide, count)), first_lanes(wide, count));
}

VECTOR_FUNCTION void store_first(bool wide, void *keys, ptrdiff_t count, Vector vector)
{
    if (count >= LANES)
        _mm256_storeu_si256(keys, vector);
    else if (count > 0)
        _mm256_maskstore_epi32(keys, first_lanes(wide, count), vector);
}

VECTOR_FUNCTION void store_in_order(char *keys, Vector vector, uint32_t first_words)
{
    Vector order = _mm256_cvtepu8_epi32(_mm_loadu_si64(orders[first_words]));
    _mm256_storeu_si256((void *)keys, _mm256_permutevar8x32_epi32(vector, order));
}

VECTOR_FUNCTION void place(bool wide, Gap *gap, Vector keys, int count, Vector pivot)
{
    uint32_t unused = ALL_WORDS << (count << wide) & ALL_WORDS;
    uint32_t lesser = ~unused & _mm256_movemask_ps(
                                    (__m256)(wide ? _mm256_cmpgt_epi64(pivot, keys) : _mm256_cmpgt_epi32(pivot, keys)));
    store_in_order(gap->low, keys, lesser);
    store_in_order(gap->high - sizeof(Vector), keys, lesser | unused);
    ptrdiff_t lesser_bytes = (ptrdiff_t)sizeof(int32_t) * __builtin_popcount(lesser);
    gap->low += lesser_bytes;
    gap->high -= (ptrdiff_t)count * KEY_BYTES - lesser_bytes;
}

WITH_AVX2 bool vector_sort_avx2(BasicType type, char *keys, ptrdiff_t count)
{
    static pthread_once_t listed = PTHREAD_ONCE_INIT;
    pthread_once(&listed, list_orders);
    return sort_elements(type, keys, count);
}
