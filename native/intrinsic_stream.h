/* intrinsic_stream.h: what the intrinsics of ciphers, digests and encodings share. Code for an extension of the
 * instruction set has a target attribute, and runs if CPU_FEATURE_ACTIVE says so: the C library has read CPUID
 * already, and GLIBC_TUNABLES can hide an extension from it. */
#ifndef TENURE_NATIVE_INTRINSIC_STREAM_H
#define TENURE_NATIVE_INTRINSIC_STREAM_H
#include "native/intrinsic.h"
#include <immintrin.h>
#include <sys/platform/x86.h>

#define WITH_AVX2 __attribute__((target("avx2")))

/* The most that an intrinsic takes in one call if it runs at gigabytes a second. */
enum { STREAM_MAX_BYTES = 1 << 25 };

/* Like argument_range, for a byte[] and with that limit. */
static inline uint8_t *argument_stream(Arguments arguments, int slot, int start_slot, int32_t count)
{
    const Object *array = argument_object(arguments, slot);
    int32_t start = argument_int(arguments, start_slot);
    if (!array || (uint32_t)count > STREAM_MAX_BYTES || !range_is_within(start, count, array_length(array)))
        return nullptr;
    return ARRAY_ELEMENTS(array, uint8_t) + start;
}

/* The elements of the array in a field, if it has `count` of them; or NULL. */
static inline void *array_field(const Object *object, uint32_t offset, int size_log2, int32_t count)
{
    return array_range(object_load_ref(object, offset), size_log2, 0, count);
}

static inline __m128i load_128(const void *from)
{
    return _mm_loadu_si128(from);
}

static inline void store_128(void *to, __m128i value)
{
    _mm_storeu_si128(to, value);
}

/* Selectors for a byte shuffle. */
#define REVERSE_ALL_BYTES _mm_set_epi64x(0x0001020304050607, 0x08090A0B0C0D0E0F)
#define REVERSE_EACH_WORD _mm_set_epi64x(0x0C0D0E0F08090A0B, 0x0405060700010203)

/* Counts from 0 in straight-line code, so that a small array stays in registers. */
#define UNROLLED_FOR(index, count) _Pragma("GCC unroll 80") for (int index = 0; index < (count); index++)
#endif
