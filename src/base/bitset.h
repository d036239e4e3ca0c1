/* bitset.h: sets of small numbers, as arrays of words whose length the caller knows. */
#ifndef TENURE_BASE_BITSET_H
#define TENURE_BASE_BITSET_H
#include "base/defs.h"

static inline uint32_t bitset_words(uint32_t bits)
{
    return (bits + 63) / 64;
}

static inline bool bitset_has(const uint64_t *set, uint32_t bit)
{
    return set[bit / 64] >> bit % 64 & 1;
}

static inline void bitset_add(uint64_t *set, uint32_t bit)
{
    set[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline void bitset_remove(uint64_t *set, uint32_t bit)
{
    set[bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

/* Most sets are one word long, so the first is copied without a call of memcpy. */
static inline void bitset_copy(uint64_t *set, const uint64_t *source, uint32_t words)
{
    set[0] = source[0];
    for (uint32_t i = 1; i < words; i++)
        set[i] = source[i];
}

/* Both return whether `set` changed. */
static inline bool bitset_unite(uint64_t *set, const uint64_t *other, uint32_t words)
{
    uint64_t added = 0;
    for (uint32_t i = 0; i < words; i++) {
        added |= other[i] & ~set[i];
        set[i] |= other[i];
    }
    return added;
}

static inline bool bitset_intersect(uint64_t *set, const uint64_t *other, uint32_t words)
{
    uint64_t removed = 0;
    for (uint32_t i = 0; i < words; i++) {
        removed |= set[i] & ~other[i];
        set[i] &= other[i];
    }
    return removed;
}

/* The least member that is not below `from`, or -1. */
static inline int32_t bitset_next(const uint64_t *set, uint32_t words, uint32_t from)
{
    uint64_t mask = ~UINT64_C(0) << from % 64;
    for (uint32_t i = from / 64; i < words; i++, mask = ~UINT64_C(0))
        if (set[i] & mask)
            return (int32_t)(i * 64 + __builtin_ctzll(set[i] & mask));
    return -1;
}

#define BITSET_FOR_EACH(bit, set, words) \
    for (int32_t bit = bitset_next(set, words, 0); (bit) >= 0; (bit) = bitset_next(set, words, (bit) + 1))
#endif
