/* intrinsics_sort.c: Arrays.sort of ints, longs, floats and doubles, as a quicksort in AVX-512. It stands in for the
 * recursive step of the JDK's own, which splits longer ranges, and has taken out NaNs and negative zeros beforehand.
 * `wide` says that the keys have 64 bits, and is a constant wherever it is used. */
#include "native/intrinsic.h"
#include <immintrin.h>
#include <sys/platform/x86.h>

#define WITH_AVX512 __attribute__((target("avx512f,popcnt,bmi2")))
#define VECTOR_FUNCTION static ALWAYS_INLINE WITH_AVX512
#define EITHER(operation, ...) \
    (wide ? _mm512_##operation##_epi64(__VA_ARGS__) : _mm512_##operation##_epi32(__VA_ARGS__))
#define LANES (wide ? 8 : 16)
#define KEY_BYTES (wide ? 8 : 4)

/* The most keys take about a millisecond. */
enum { LEAST_KEYS = 8, MOST_KEYS = 1 << 18, NETWORK_VECTORS = 8, MOST_DEPTH = 40, RUN_SAMPLE = 32 };

VECTOR_FUNCTION int64_t key_at(bool wide, const char *keys, ptrdiff_t index)
{
    return wide ? ((const int64_t *)keys)[index] : ((const int32_t *)keys)[index];
}

VECTOR_FUNCTION __m512i repeated(bool wide, int64_t key)
{
    return wide ? _mm512_set1_epi64(key) : _mm512_set1_epi32((int32_t)key);
}

VECTOR_FUNCTION __mmask16 first_lanes(ptrdiff_t count)
{
    return (__mmask16)_bzhi_u32(UINT16_MAX, (uint32_t)MIN(MAX(count, 0), 16));
}

/* Lane i gets lane i ^ flip. */
VECTOR_FUNCTION __m512i flipped(bool wide, __m512i keys, int flip)
{
    __m512i numbers = wide ? _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)
                           : _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return EITHER(permutexvar, numbers ^ repeated(wide, flip), keys);
}

/* Of the keys at i and i ^ flip, the greater goes to the place that has `bit` set. */
VECTOR_FUNCTION void order_pairs(bool wide, __m512i *vectors, int count, int flip, int bit)
{
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        int other = i ^ flip / LANES;
        if (other < i)
            continue;
        __m512i partners = flip % LANES ? flipped(wide, vectors[other], flip % LANES) : vectors[other];
        __m512i lesser = EITHER(min, vectors[i], partners), greater = EITHER(max, vectors[i], partners);
        if (other == i) {
            vectors[i] = EITHER(mask_blend, (__mmask16)(UINT16_MAX / ((1 << bit) + 1) << bit), lesser, greater);
        } else {
            vectors[i] = lesser;
            vectors[other] = flip % LANES ? flipped(wide, greater, flip % LANES) : greater;
        }
    }
}

/* Batcher's bitonic network over 2^levels places, of which those past the keys hold the greatest value. */
VECTOR_FUNCTION void sort_by_network(bool wide, char *keys, ptrdiff_t count, int vectors_log2)
{
    __m512i vectors[NETWORK_VECTORS];
    int vector_count = 1 << vectors_log2, levels = vectors_log2 + (wide ? 3 : 4);
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < vector_count; i++)
        vectors[i] = EITHER(mask_loadu, repeated(wide, wide ? INT64_MAX : INT32_MAX), first_lanes(count - i * LANES),
                            (__m512i *)keys + i);
#pragma GCC unroll 8
    for (int level = 0; level < levels; level++) {
        order_pairs(wide, vectors, vector_count, (2 << level) - 1, 1 << level);
#pragma GCC unroll 8
        for (int step = level - 1; step >= 0; step--)
            order_pairs(wide, vectors, vector_count, 1 << step, 1 << step);
    }
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < vector_count; i++)
        EITHER(mask_storeu, (__m512i *)keys + i, first_lanes(count - i * LANES), vectors[i]);
}

/* What is placed so far lies before `low` and from `high`. */
typedef struct {
    char *low, *high;
} Gap;

VECTOR_FUNCTION void place(bool wide, Gap *gap, __m512i keys, int count, __m512i pivot)
{
    __mmask16 lesser =
        first_lanes(count) & (wide ? _mm512_cmplt_epi64_mask(keys, pivot) : _mm512_cmplt_epi32_mask(keys, pivot));
    ptrdiff_t lesser_count = __builtin_popcount(lesser);
    EITHER(mask_storeu, gap->low, first_lanes(lesser_count), EITHER(maskz_compress, lesser, keys));
    gap->low += lesser_count * KEY_BYTES;
    gap->high -= (count - lesser_count) * KEY_BYTES;
    EITHER(mask_storeu, gap->high, first_lanes(count - lesser_count), EITHER(maskz_compress, ~lesser, keys));
}

/* Returns how many keys are less than the pivot, and puts them first. Holding the two end vectors back leaves room, and
 * reading from the side with less of it keeps a vector's room on both. */
VECTOR_FUNCTION ptrdiff_t partition(bool wide, char *keys, ptrdiff_t count, int64_t pivot_key)
{
    Gap gap = {keys, keys + count * KEY_BYTES};
    char *unread = gap.low + sizeof(__m512i), *unread_end = gap.high - sizeof(__m512i);
    __m512i pivot = repeated(wide, pivot_key), first = _mm512_loadu_si512(keys), last = _mm512_loadu_si512(unread_end);
    while (unread_end - unread >= (ptrdiff_t)sizeof(__m512i)) {
        bool from_low = unread - gap.low <= gap.high - unread_end;
        unread_end -= from_low ? 0 : sizeof(__m512i);
        __m512i next = _mm512_loadu_si512(from_low ? unread : unread_end);
        unread += from_low ? sizeof(__m512i) : 0;
        place(wide, &gap, next, LANES, pivot);
    }
    place(wide, &gap, _mm512_loadu_si512(unread), (int)((unread_end - unread) / KEY_BYTES), pivot);
    place(wide, &gap, first, LANES, pivot);
    place(wide, &gap, last, LANES, pivot);
    return (gap.low - keys) / KEY_BYTES;
}

VECTOR_FUNCTION int64_t sample_median(bool wide, const char *keys, ptrdiff_t count)
{
    union {
        int32_t ints[16];
        int64_t longs[8];
    } sample;
    for (ptrdiff_t i = 0; i < LANES; i++)
        memcpy((char *)&sample + i * KEY_BYTES, keys + (2 * i + 1) * (count / LANES) / 2 * KEY_BYTES, KEY_BYTES);
    sort_by_network(wide, (char *)&sample, LANES, 0);
    return key_at(wide, (char *)&sample, LANES / 2);
}

/* False, with the keys in some other order, if the pivots have been too poor. */
VECTOR_FUNCTION bool sort_keys(bool wide, char *keys, ptrdiff_t count)
{
    struct {
        char *keys;
        int32_t count, depth;
    } waiting[MOST_DEPTH];
    for (int32_t depth = 0, waiting_count = 0;;) {
        while (count > (ptrdiff_t)NETWORK_VECTORS * LANES) {
            if (++depth > MOST_DEPTH)
                return false;
            int64_t pivot = sample_median(wide, keys, count);
            ptrdiff_t lesser = partition(wide, keys, count, pivot);
            if (lesser) {
                waiting[waiting_count++] = (typeof(*waiting)){keys, (int32_t)lesser, depth};
            } else { /* the pivot is the least key, so its copies are in place once they are first */
                bool is_greatest = pivot == (wide ? INT64_MAX : INT32_MAX);
                lesser = is_greatest ? count : partition(wide, keys, count, pivot + 1);
            }
            keys += lesser * KEY_BYTES;
            count -= lesser;
        }
        if (count > (ptrdiff_t)4 * LANES)
            sort_by_network(wide, keys, count, 3);
        else if (count > LANES)
            sort_by_network(wide, keys, count, 2);
        else
            sort_by_network(wide, keys, count, 0);
        if (!waiting_count--)
            return true;
        keys = waiting[waiting_count].keys;
        count = waiting[waiting_count].count;
        depth = waiting[waiting_count].depth;
    }
}

/* Between a float's bits and an integer that is ordered as the float is; both ways. */
VECTOR_FUNCTION void flip_negatives(bool wide, char *keys, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        __m512i bits = EITHER(maskz_loadu, first_lanes(count - i), keys + i * KEY_BYTES);
        bits ^= EITHER(srli, EITHER(srai, bits, 8 * KEY_BYTES - 1), 1);
        EITHER(mask_storeu, keys + i * KEY_BYTES, first_lanes(count - i), bits);
    }
}

/* The JDK merges long runs, in linear time. */
VECTOR_FUNCTION bool starts_with_run(bool wide, const char *keys, ptrdiff_t count)
{
    if (count <= (ptrdiff_t)NETWORK_VECTORS * LANES)
        return false;
    int rises = 0, falls = 0;
    for (ptrdiff_t i = 0; i < RUN_SAMPLE; i++) {
        rises += key_at(wide, keys, i) < key_at(wide, keys, i + 1);
        falls += key_at(wide, keys, i) > key_at(wide, keys, i + 1);
    }
    return !rises || !falls;
}

VECTOR_FUNCTION bool sort(bool wide, bool is_floating, char *keys, ptrdiff_t count)
{
    if (starts_with_run(wide, keys, count))
        return false;
    if (is_floating)
        flip_negatives(wide, keys, count);
    bool is_sorted = sort_keys(wide, keys, count);
    if (is_floating)
        flip_negatives(wide, keys, count);
    return is_sorted;
}

static WITH_AVX512 bool sort_elements(BasicType type, char *keys, ptrdiff_t count)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE ? sort(true, type == TYPE_DOUBLE, keys, count)
                                                    : sort(false, type == TYPE_FLOAT, keys, count);
}

/* sort(Sorter sorter, array, int bits, int low, int high) */
INTRINSIC(sort_range)
{
    const Object *array = argument_object(arguments, 1);
    int32_t low = argument_int(arguments, 3), count = argument_int(arguments, 4) - low;
    if (!array || count < LEAST_KEYS || count > MOST_KEYS || !CPU_FEATURE_ACTIVE(AVX512F))
        return INTRINSIC_DECLINED;
    const Class *cls = object_class(array);
    char *keys = array_range(array, cls->element_size_log2, low, count);
    return keys && sort_elements(cls->component->basic_type, keys, count) ? done_void() : INTRINSIC_DECLINED;
}

#define SORT_OF(T) {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[" T "III)V", nullptr, sort_range}

BUILTINS("java/util/DualPivotQuicksort", SORT_OF("I"), SORT_OF("J"), SORT_OF("F"), SORT_OF("D"));
