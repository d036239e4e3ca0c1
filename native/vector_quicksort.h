/* vector_quicksort.h: a quicksort of ints, longs, floats and doubles, for a file that has defined VECTOR_FUNCTION and
 * Vector, and goes on to define the functions that are declared here.
 * `wide` says that the keys have 64 bits, and is a constant wherever it is used. */
#ifndef TENURE_NATIVE_VECTOR_QUICKSORT_H
#define TENURE_NATIVE_VECTOR_QUICKSORT_H
#include "native/vector_sort.h"
#include <string.h>

#define KEY_BYTES (wide ? 8 : 4)
#define LANES ((int)sizeof(Vector) / KEY_BYTES)

enum { NETWORK_VECTORS = 8, MOST_DEPTH = 40, RUN_SAMPLE = 32 };

typedef int32_t IntVector __attribute__((vector_size(sizeof(Vector))));

/* What is placed so far lies before `low` and from `high`. */
typedef struct {
    char *low, *high;
} Gap;

VECTOR_FUNCTION Vector repeated(bool wide, int64_t key);
VECTOR_FUNCTION Vector least(bool wide, Vector a, Vector b);
VECTOR_FUNCTION Vector greatest(bool wide, Vector a, Vector b);

/* Lane i gets lane i ^ flip. */
VECTOR_FUNCTION Vector flipped(bool wide, Vector keys, int flip);

/* Takes from `set` the lanes whose numbers have the bit. */
VECTOR_FUNCTION Vector blended(bool wide, int bit, Vector clear, Vector set);

/* These touch only the first `count` keys, which may be none or more than a vector has. */
VECTOR_FUNCTION Vector load_first(bool wide, const void *keys, ptrdiff_t count, Vector rest);
VECTOR_FUNCTION void store_first(bool wide, void *keys, ptrdiff_t count, Vector vector);

/* Puts the first `count` keys at the ends of the gap, by the pivot. It may spoil a vector's room at each end. */
VECTOR_FUNCTION void place(bool wide, Gap *gap, Vector keys, int count, Vector pivot);

VECTOR_FUNCTION Vector load(const void *keys)
{
    Vector vector;
    memcpy(&vector, keys, sizeof vector);
    return vector;
}

VECTOR_FUNCTION int64_t key_at(bool wide, const char *keys, ptrdiff_t index)
{
    return wide ? ((const int64_t *)keys)[index] : ((const int32_t *)keys)[index];
}

/* Of the keys at i and i ^ flip, the greater goes to the place that has `bit` set. */
VECTOR_FUNCTION void order_pairs(bool wide, Vector *vectors, int count, int flip, int bit)
{
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        int other = i ^ flip / LANES;
        if (other < i)
            continue;
        Vector partners = flip % LANES ? flipped(wide, vectors[other], flip % LANES) : vectors[other];
        Vector lesser = least(wide, vectors[i], partners), greater = greatest(wide, vectors[i], partners);
        if (other == i) {
            vectors[i] = blended(wide, bit, lesser, greater);
        } else {
            vectors[i] = lesser;
            vectors[other] = flip % LANES ? flipped(wide, greater, flip % LANES) : greater;
        }
    }
}

/* Batcher's bitonic network over 2^levels places, of which those past the keys hold the greatest value. */
VECTOR_FUNCTION void sort_by_network(bool wide, char *keys, ptrdiff_t count, int vectors_log2)
{
    Vector vectors[NETWORK_VECTORS];
    int vector_count = 1 << vectors_log2, levels = vectors_log2 + __builtin_ctz(LANES);
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < vector_count; i++)
        vectors[i] =
            load_first(wide, (Vector *)keys + i, count - i * LANES, repeated(wide, wide ? INT64_MAX : INT32_MAX));
#pragma GCC unroll 8
    for (int level = 0; level < levels; level++) {
        order_pairs(wide, vectors, vector_count, (2 << level) - 1, 1 << level);
#pragma GCC unroll 8
        for (int step = level - 1; step >= 0; step--)
            order_pairs(wide, vectors, vector_count, 1 << step, 1 << step);
    }
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < vector_count; i++)
        store_first(wide, (Vector *)keys + i, count - i * LANES, vectors[i]);
}

/* Returns how many keys are less than the pivot, and puts them first. Holding the two end vectors back leaves room, and
 * reading from the side with less of it keeps a vector's room on both. */
VECTOR_FUNCTION ptrdiff_t partition(bool wide, char *keys, ptrdiff_t count, int64_t pivot_key)
{
    Gap gap = {keys, keys + count * KEY_BYTES};
    char *unread = gap.low + sizeof(Vector), *unread_end = gap.high - sizeof(Vector);
    Vector pivot = repeated(wide, pivot_key), first = load(keys), last = load(unread_end);
    while (unread_end - unread >= (ptrdiff_t)sizeof(Vector)) {
        bool from_low = unread - gap.low <= gap.high - unread_end;
        unread_end -= from_low ? 0 : sizeof(Vector);
        Vector next = load(from_low ? unread : unread_end);
        unread += from_low ? sizeof(Vector) : 0;
        place(wide, &gap, next, LANES, pivot);
    }
    place(wide, &gap, load(unread), (int)((unread_end - unread) / KEY_BYTES), pivot);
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
    const ptrdiff_t size = sizeof sample / KEY_BYTES;
    for (ptrdiff_t i = 0; i < size; i++)
        memcpy((char *)&sample + i * KEY_BYTES, keys + (2 * i + 1) * (count / size) / 2 * KEY_BYTES, KEY_BYTES);
    sort_by_network(wide, (char *)&sample, size, size > LANES);
    return key_at(wide, (char *)&sample, size / 2);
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
        Vector bits = load_first(wide, keys + i * KEY_BYTES, count - i, (Vector){});
        Vector signs = wide ? bits >> 63 : (Vector)((IntVector)bits >> 31);
        store_first(wide, keys + i * KEY_BYTES, count - i,
                    bits ^ (signs & repeated(wide, wide ? INT64_MAX : INT32_MAX)));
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

VECTOR_FUNCTION bool sort_elements(BasicType type, char *keys, ptrdiff_t count)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE ? sort(true, type == TYPE_DOUBLE, keys, count)
                                                    : sort(false, type == TYPE_FLOAT, keys, count);
}
#endif
