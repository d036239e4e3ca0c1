/* random.h: a small seeded generator (SplitMix64, of Steele, Lea and Flood). Any word is a good state. */
#ifndef TENURE_BASE_RANDOM_H
#define TENURE_BASE_RANDOM_H
#include "base/defs.h"

/* A word whose every bit depends on all the bits of both. */
static inline uint64_t random_mix(uint64_t first, uint64_t second)
{
    uint64_t word = first + (second + 1) * UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

/* From 0 up to, but not including, `bound`. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state += UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((random_mix(*state, 0) >> 32) * bound >> 32);
}

static inline bool random_one_in(uint64_t *state, uint32_t count)
{
    return random_below(state, count) == 0;
}
#endif
