/* intrinsics_checksum.c: java.util.zip's checksums, without the cost of a JNI call. Each takes the sum so far, then a
 * byte[] or an address. */
#include "native/intrinsic.h"
#include <nmmintrin.h>
#include <zlib.h>

typedef uLong (*Checksum)(uLong sum, const Bytef *bytes, uInt count);

static IntrinsicResult update(Checksum checksum, Arguments arguments, const uint8_t *bytes, int32_t count)
{
    if (!bytes || (uint32_t)count > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    return done_int((int32_t)checksum((uint32_t)argument_int(arguments, 0), bytes, (uInt)count));
}

static IntrinsicResult update_from_array(Checksum checksum, Arguments arguments, int32_t count)
{
    return update(checksum, arguments, argument_range(arguments, 1, 0, count), count);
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

ZLIB_INTRINSICS(crc32)
ZLIB_INTRINSICS(adler32)

BUILTINS("java/util/zip/CRC32", {"update", "(II)I", NULL, crc32_of_byte},
         {"updateBytes0", "(I[BII)I", NULL, crc32_of_array}, {"updateByteBuffer0", "(IJII)I", NULL, crc32_of_address});
BUILTINS("java/util/zip/Adler32", {"update", "(II)I", NULL, adler32_of_byte},
         {"updateBytes", "(I[BII)I", NULL, adler32_of_array},
         {"updateByteBuffer", "(IJII)I", NULL, adler32_of_address});

__attribute__((target("sse4.2"))) static uLong castagnoli(uLong sum, const Bytef *bytes, uInt count)
{
    for (uint64_t word; count >= sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sum = _mm_crc32_u64(sum, word);
    }
    while (count--)
        sum = _mm_crc32_u8((uint32_t)sum, *bytes++);
    return sum;
}

/* CRC32C passes an end where the others pass a count. */
INTRINSIC(crc32c_of_array)
{
    int32_t count = argument_int(arguments, 3) - argument_int(arguments, 2);
    return __builtin_cpu_supports("sse4.2") ? update_from_array(castagnoli, arguments, count) : INTRINSIC_DECLINED;
}

INTRINSIC(crc32c_of_address)
{
    int32_t count = argument_int(arguments, 4) - argument_int(arguments, 3);
    return __builtin_cpu_supports("sse4.2") ? update_from_address(castagnoli, arguments, count) : INTRINSIC_DECLINED;
}

BUILTINS("java/util/zip/CRC32C", {"updateBytes", "(I[BII)I", NULL, crc32c_of_array},
         {"updateDirectByteBuffer", "(IJII)I", NULL, crc32c_of_address});
