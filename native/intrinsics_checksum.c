/* intrinsics_checksum.c: java.util.zip's checksums, without the cost of a JNI call. Each takes the sum so far, then a
 * byte[] or an address. */
#include "native/intrinsic_stream.h"
#include <zlib.h>

#define CARRYLESS __attribute__((target("pclmul")))
#define WIDE_CARRYLESS __attribute__((target("vpclmulqdq,pclmul,avx2")))

enum { LANE_BYTES = 16, STREAMS = 4, FOLD_MIN_BYTES = STREAMS * LANE_BYTES, WIDE_FOLD_MIN_BYTES = 4 * FOLD_MIN_BYTES };

typedef uLong (*Checksum)(uLong sum, const Bytef *bytes, uInt count);

/* A CRC is a remainder, so 16 bytes may give way to anything congruent to them. Folding multiplies them by the power
 * of x that moves them d bits on, and adds them to the bytes there. A lane's two multipliers are x^(d + 32) and
 * x^(d - 32) modulo the polynomial, reflected in 33 bits. */
typedef struct {
    __m128i by_1_lane, by_4_lanes, by_8_lanes;
    Checksum bytewise; /* on the bare remainder, which it does not invert */
} Crc;

CARRYLESS static inline __m128i fold(__m128i lane, __m128i multipliers)
{
    return _mm_clmulepi64_si128(lane, multipliers, 0x00) ^ _mm_clmulepi64_si128(lane, multipliers, 0x11);
}

CARRYLESS static inline __m128i fold_each(const Crc *crc, __m128i sum, const __m128i_u *lanes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = fold(sum, crc->by_1_lane) ^ lanes[i];
    return sum;
}

/* Folds at least STREAMS lanes into one, in that many independent streams. */
CARRYLESS static __m128i fold_streams(const Crc *crc, __m128i start, const __m128i_u *lanes, size_t count)
{
    __m128i sums[STREAMS] = {lanes[0] ^ start, lanes[1], lanes[2], lanes[3]};
    size_t at = STREAMS;
    for (; count - at >= STREAMS; at += STREAMS) {
        UNROLLED_FOR (i, STREAMS)
            sums[i] = fold(sums[i], crc->by_4_lanes) ^ lanes[at + i];
    }
    return fold_each(crc, fold_each(crc, sums[0], sums + 1, STREAMS - 1), lanes + at, count - at);
}

/* The same with two lanes in a register. */
WIDE_CARRYLESS static __m128i fold_streams_wide(const Crc *crc, __m128i start, const __m128i_u *lanes, size_t count)
{
    const __m256i_u *pairs = (const __m256i_u *)lanes;
    __m256i sums[STREAMS] = {pairs[0] ^ _mm256_zextsi128_si256(start), pairs[1], pairs[2], pairs[3]};
    __m256i multipliers = _mm256_broadcastsi128_si256(crc->by_8_lanes);
    size_t at = STREAMS;
    for (; count / 2 - at >= STREAMS; at += STREAMS) {
        UNROLLED_FOR (i, STREAMS)
            sums[i] = _mm256_clmulepi64_epi128(sums[i], multipliers, 0x00) ^
                      _mm256_clmulepi64_epi128(sums[i], multipliers, 0x11) ^ pairs[at + i];
    }
    const __m256i results[STREAMS] = {sums[0], sums[1], sums[2], sums[3]};
    const __m128i_u *halves = (const __m128i_u *)results;
    return fold_each(crc, fold_each(crc, halves[0], halves + 1, 2 * STREAMS - 1), lanes + 2 * at, count - 2 * at);
}

static uint32_t crc_update(const Crc *crc, uint32_t remainder, const uint8_t *bytes, uint32_t count)
{
    if (count < FOLD_MIN_BYTES || !CPU_FEATURE_ACTIVE(PCLMULQDQ))
        return (uint32_t)crc->bytewise(remainder, bytes, count);
    bool is_wide = count >= WIDE_FOLD_MIN_BYTES && CPU_FEATURE_ACTIVE(VPCLMULQDQ) && CPU_FEATURE_ACTIVE(AVX2);
    __m128i folded = (is_wide ? fold_streams_wide : fold_streams)(crc, (__m128i){remainder, 0},
                                                                  (const __m128i_u *)bytes, count / LANE_BYTES);
    uint32_t rest = count % LANE_BYTES;
    return (uint32_t)crc->bytewise(crc->bytewise(0, (const Bytef *)&folded, LANE_BYTES), bytes + count - rest, rest);
}

/* Barrett's reduction of 8 bytes, by the polynomial and by x^96 over it, both reflected. */
CARRYLESS static inline uint32_t ieee_reduce(uint64_t word)
{
    const __m128i constants = {(int64_t)UINT64_C(0xB4E5B025F7011641), 0x1DB710641};
    __m128i quotient = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)word), constants, 0x00);
    return (uint32_t)_mm_clmulepi64_si128(quotient, constants, 0x10)[1];
}

/* zlib goes byte by byte through the first and the last few dozen. */
CARRYLESS static uLong ieee_bytewise(uLong remainder, const Bytef *bytes, uInt count)
{
    for (; count >= 4 && CPU_FEATURE_ACTIVE(PCLMULQDQ);) {
        uint32_t step = count >= 8 ? 8 : 4;
        remainder =
            ieee_reduce(step == 8 ? remainder ^ *(const Bytes8 *)bytes : (remainder ^ *(const Bytes4 *)bytes) << 32);
        bytes += step;
        count -= step;
    }
    return count ? (uint32_t)~crc32((uint32_t)~remainder, bytes, count) : remainder;
}

/* CRC32 keeps its remainder inverted. The polynomial is 0x104C11DB7. */
static uLong ieee(uLong sum, const Bytef *bytes, uInt count)
{
    static const Crc crc = {
        {0x1751997D0, 0x0CCAA009E}, {0x154442BD4, 0x1C6E41596}, {0x1E88EF372, 0x14A7FE880}, ieee_bytewise};
    return ~crc_update(&crc, ~(uint32_t)sum, bytes, count);
}

/* Adler-32 (RFC 1950) is the sum of the bytes, and the sum of those sums. A run is short enough for 32-bit lanes. */
WITH_AVX2 static uLong adler_of_vectors(uLong sum, const __m256i_u *vectors, uInt count)
{
    enum { MODULUS = 65521, RUN_VECTORS = 1024 };
    typedef uint32_t Lanes __attribute__((vector_size(32)));
    const __m256i weights =
        _mm256_set_epi64x(0x0102030405060708, 0x090A0B0C0D0E0F10, 0x1112131415161718, 0x191A1B1C1D1E1F20);
    uint64_t low = sum & UINT16_MAX, high = sum >> 16;
    for (uInt run; (run = MIN(count, RUN_VECTORS)); count -= run) {
        Lanes bytes = {}, earlier_bytes = {}, weighted = {};
        for (const __m256i_u *end = vectors + run; vectors < end; vectors++) {
            earlier_bytes += bytes;
            bytes += (Lanes)_mm256_sad_epu8(*vectors, (__m256i){});
            weighted += (Lanes)_mm256_madd_epi16(_mm256_maddubs_epi16(*vectors, weights), _mm256_set1_epi16(1));
        }
        high += low * run * sizeof(__m256i);
        UNROLLED_FOR (i, 8) {
            low += bytes[i];
            high += earlier_bytes[i] * sizeof(__m256i) + weighted[i];
        }
        low %= MODULUS, high %= MODULUS;
    }
    return high << 16 | low;
}

static uLong adler(uLong sum, const Bytef *bytes, uInt count)
{
    uInt vectors = count >= sizeof(__m256i) && CPU_FEATURE_ACTIVE(AVX2) ? count / sizeof(__m256i) : 0;
    uInt done = vectors * sizeof(__m256i);
    return adler32(vectors ? adler_of_vectors(sum, (const __m256i_u *)bytes, vectors) : sum, bytes + done,
                   count - done);
}

static IntrinsicResult update(Checksum checksum, Arguments arguments, const uint8_t *bytes, int32_t count)
{
    if (!bytes || (uint32_t)count > STREAM_MAX_BYTES)
        return INTRINSIC_DECLINED;
    return done_int((int32_t)checksum((uint32_t)argument_int(arguments, 0), bytes, (uInt)count));
}

static IntrinsicResult update_from_array(Checksum checksum, Arguments arguments, int32_t count)
{
    return update(checksum, arguments, argument_stream(arguments, 1, 2, count), count);
}

static IntrinsicResult update_from_address(Checksum checksum, Arguments arguments, int32_t count)
{
    return update(checksum, arguments,
                  (const uint8_t *)(uintptr_t)(argument(arguments, 1).j + argument_int(arguments, 3)), count);
}

#define ZLIB_INTRINSICS(checksum)                                                               \
    INTRINSIC(checksum##_of_byte)                                                               \
    {                                                                                           \
        return update(checksum, arguments, &(uint8_t){(uint8_t)argument_int(arguments, 1)}, 1); \
    }                                                                                           \
    INTRINSIC(checksum##_of_array)                                                              \
    {                                                                                           \
        return update_from_array(checksum, arguments, argument_int(arguments, 3));              \
    }                                                                                           \
    INTRINSIC(checksum##_of_address)                                                            \
    {                                                                                           \
        return update_from_address(checksum, arguments, argument_int(arguments, 4));            \
    }

ZLIB_INTRINSICS(ieee)
ZLIB_INTRINSICS(adler)

BUILTINS("java/util/zip/CRC32", {"update", "(II)I", nullptr, ieee_of_byte},
         {"updateBytes0", "(I[BII)I", nullptr, ieee_of_array},
         {"updateByteBuffer0", "(IJII)I", nullptr, ieee_of_address});
BUILTINS("java/util/zip/Adler32", {"update", "(II)I", nullptr, adler_of_byte},
         {"updateBytes", "(I[BII)I", nullptr, adler_of_array},
         {"updateByteBuffer", "(IJII)I", nullptr, adler_of_address});

__attribute__((target("sse4.2"))) static uLong castagnoli_bytewise(uLong sum, const Bytef *bytes, uInt count)
{
    for (uint64_t word; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sum = _mm_crc32_u64(sum, word);
    }
    while (count--)
        sum = _mm_crc32_u8((uint32_t)sum, *bytes++);
    return sum;
}

/* The polynomial is 0x11EDC6F41. Folding overtakes the crc32 instruction once it has paid for its last steps. */
static uLong castagnoli(uLong sum, const Bytef *bytes, uInt count)
{
    static const Crc crc = {
        {0x0F20C0DFE, 0x14CD00BD6}, {0x0740EEF02, 0x09E4ADDF8}, {0x06992CEA2, 0x00D3B6092}, castagnoli_bytewise};
    return count < WIDE_FOLD_MIN_BYTES ? castagnoli_bytewise(sum, bytes, count)
                                       : crc_update(&crc, (uint32_t)sum, bytes, count);
}

/* CRC32C passes an end where the others pass a count. */
INTRINSIC(crc32c_of_array)
{
    int32_t count = argument_int(arguments, 3) - argument_int(arguments, 2);
    return CPU_FEATURE_ACTIVE(SSE4_2) ? update_from_array(castagnoli, arguments, count) : INTRINSIC_DECLINED;
}

INTRINSIC(crc32c_of_address)
{
    int32_t count = argument_int(arguments, 4) - argument_int(arguments, 3);
    return CPU_FEATURE_ACTIVE(SSE4_2) ? update_from_address(castagnoli, arguments, count) : INTRINSIC_DECLINED;
}

BUILTINS("java/util/zip/CRC32C", {"updateBytes", "(I[BII)I", nullptr, crc32c_of_array},
         {"updateDirectByteBuffer", "(IJII)I", nullptr, crc32c_of_address});
