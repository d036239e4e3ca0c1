/* polynomial_hash.h: the hash of String and Arrays, which multiplies by 31 and adds each element. */
#ifndef TENURE_NATIVE_POLYNOMIAL_HASH_H
#define TENURE_NATIVE_POLYNOMIAL_HASH_H
#include "base/defs.h"

typedef enum { HASH_LATIN1, HASH_BYTES, HASH_CHARS, HASH_SHORTS, HASH_INTS } HashedElements;

enum { HASH_RUN_ELEMENTS = 32 };

/* Continues `*hash` over whole runs of the elements if the CPU has vectors for it, and returns how many it took. */
int32_t polynomial_hash_runs(uint32_t *hash, const void *elements, int32_t count, HashedElements kind);

static ALWAYS_INLINE uint32_t hashed_element(const void *elements, int32_t index, HashedElements kind)
{
    return (uint32_t)(kind == HASH_LATIN1   ? ((const uint8_t *)elements)[index]
                      : kind == HASH_BYTES  ? ((const int8_t *)elements)[index]
                      : kind == HASH_CHARS  ? ((const uint16_t *)elements)[index]
                      : kind == HASH_SHORTS ? ((const int16_t *)elements)[index]
                                            : ((const int32_t *)elements)[index]);
}

/* Four elements a step shorten the chain of multiplications. */
static ALWAYS_INLINE int32_t polynomial_hash(uint32_t start, const void *elements, int32_t count, HashedElements kind)
{
    int32_t at = count >= HASH_RUN_ELEMENTS ? polynomial_hash_runs(&start, elements, count, kind) : 0;
    uint32_t hash = start;
    for (; count - at >= 4; at += 4)
        hash = hash * (31 * 31 * 31 * 31) + hashed_element(elements, at, kind) * (31 * 31 * 31) +
               hashed_element(elements, at + 1, kind) * (31 * 31) + hashed_element(elements, at + 2, kind) * 31 +
               hashed_element(elements, at + 3, kind);
    for (; at < count; at++)
        hash = hash * 31 + hashed_element(elements, at, kind);
    return (int32_t)hash;
}
#endif
