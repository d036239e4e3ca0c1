/* polynomial_hash.c: each of 32 lanes hashes every 32nd element, and the lanes' own hash then joins them. */
#include "native/polynomial_hash.h"
#include "native/intrinsic_stream.h"

enum { LANES = 8, VECTORS = HASH_RUN_ELEMENTS / LANES };

typedef uint32_t Lanes __attribute__((vector_size(32)));

static ALWAYS_INLINE uint32_t power_of_31(int exponent)
{
    uint32_t power = 1;
    UNROLLED_FOR (i, exponent)
        power *= 31;
    return power;
}

WITH_AVX2 static ALWAYS_INLINE __m256i widen(const uint8_t *elements, size_t index, HashedElements kind)
{
    return kind == HASH_LATIN1   ? _mm256_cvtepu8_epi32(_mm_loadu_si64(elements + index))
           : kind == HASH_BYTES  ? _mm256_cvtepi8_epi32(_mm_loadu_si64(elements + index))
           : kind == HASH_CHARS  ? _mm256_cvtepu16_epi32(load_128(elements + 2 * index))
           : kind == HASH_SHORTS ? _mm256_cvtepi16_epi32(load_128(elements + 2 * index))
                                 : _mm256_loadu_si256((const __m256i_u *)(elements + 4 * index));
}

WITH_AVX2 static ALWAYS_INLINE uint32_t hash_runs(uint32_t hash, const void *elements, size_t count,
                                                  HashedElements kind)
{
    Lanes sums[VECTORS] = {[VECTORS - 1] = {0, 0, 0, 0, 0, 0, 0, hash}}, joined = {}, weights;
    for (size_t at = 0; at < count; at += HASH_RUN_ELEMENTS) {
        UNROLLED_FOR (i, VECTORS)
            sums[i] = sums[i] * power_of_31(HASH_RUN_ELEMENTS) + (Lanes)widen(elements, at + i * LANES, kind);
    }
    UNROLLED_FOR (i, VECTORS) {
        UNROLLED_FOR (lane, LANES)
            weights[lane] = power_of_31(HASH_RUN_ELEMENTS - 1 - i * LANES - lane);
        joined += sums[i] * weights;
    }
    joined += __builtin_shufflevector(joined, joined, 4, 5, 6, 7, 0, 1, 2, 3);
    return joined[0] + joined[1] + joined[2] + joined[3];
}

WITH_AVX2 static uint32_t hash_runs_by_kind(uint32_t hash, const void *elements, size_t count, HashedElements kind)
{
    UNROLLED_FOR (constant, HASH_INTS) {
        if (kind == (HashedElements)constant)
            return hash_runs(hash, elements, count, constant);
    }
    return hash_runs(hash, elements, count, HASH_INTS);
}

int32_t polynomial_hash_runs(uint32_t *hash, const void *elements, int32_t count, HashedElements kind)
{
    if (!CPU_FEATURE_ACTIVE(AVX2))
        return 0;
    count -= count % HASH_RUN_ELEMENTS;
    *hash = hash_runs_by_kind(*hash, elements, (size_t)count, kind);
    return count;
}
