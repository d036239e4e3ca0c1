/* intrinsics_base64.c: the inner loops of java.util.Base64 (RFC 4648), on AVX2. A step turns 24 bytes into 32
 * characters or back. The last, shorter step goes through a buffer, so nothing beyond the ranges is touched. */
#include "native/intrinsic_stream.h"

enum { STEP_BYTES = 24, STEP_CHARACTERS = 32 };

typedef int8_t Octets __attribute__((vector_size(32), aligned(1)));
typedef uint32_t Groups __attribute__((vector_size(32)));

/* The two characters in which the alphabets differ. */
typedef struct {
    int8_t for_62, for_63;
} Alphabet;

static Alphabet alphabet_of(Arguments arguments)
{
    return argument_int(arguments, 6) ? (Alphabet){'-', '_'} : (Alphabet){'+', '/'};
}

WITH_AVX2 static inline Octets encode_step(const uint8_t *bytes, Alphabet alphabet)
{
    /* Three bytes become a 24-bit number. The upper lane is loaded from 4 bytes before its own. */
    const Octets spread = {2, 1, 0, -1, 5, 4, 3, -1, 8,  7,  6,  -1, 11, 10, 9,  -1,
                           6, 5, 4, -1, 9, 8, 7, -1, 12, 11, 10, -1, 15, 14, 13, -1};
    Groups groups =
        (Groups)_mm256_shuffle_epi8(_mm256_set_m128i(load_128(bytes + 8), load_128(bytes)), (__m256i)spread);
    Octets digits = (Octets)(groups >> 18 | (groups >> 4 & 0x3F00) | (groups << 10 & 0x3F0000) | groups << 24) & 0x3F;
    Octets characters = digits + 'A' + ((digits > 25) & ('a' - 26 - 'A')) + ((digits > 51) & ('0' - 26 - 'a'));
    return (characters & (digits < 62)) | ((digits == 62) & alphabet.for_62) | ((digits == 63) & alphabet.for_63);
}

WITH_AVX2 static void encode(const uint8_t *bytes, int32_t count, uint8_t *text, Alphabet alphabet)
{
    for (; count >= STEP_BYTES; count -= STEP_BYTES, bytes += STEP_BYTES, text += STEP_CHARACTERS)
        *(Octets *)text = encode_step(bytes, alphabet);
    uint8_t rest[STEP_BYTES] = {};
    memcpy(rest, bytes, (size_t)count);
    Octets characters = encode_step(rest, alphabet);
    memcpy(text, &characters, (size_t)count / 3 * 4);
}

/* (this, byte[] bytes, int start, int end, byte[] text, int start, boolean isURL) */
INTRINSIC(encode_block)
{
    int32_t count = argument_int(arguments, 3) - argument_int(arguments, 2);
    const uint8_t *bytes = argument_stream(arguments, 1, 2, count);
    uint8_t *text = bytes ? argument_stream(arguments, 4, 5, count / 3 * 4) : nullptr;
    if (!text || count % 3 || !CPU_FEATURE_ACTIVE(AVX2))
        return INTRINSIC_DECLINED;
    encode(bytes, count, text, alphabet_of(arguments));
    return done_void();
}

/* Returns how many of the bytes come before the first group with a character that is not in the alphabet. */
WITH_AVX2 static inline int32_t decode_step(Octets text, Alphabet alphabet, __m256i *bytes)
{
    const Octets gather = {2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1,
                           2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1};
    Octets is_upper = (text >= 'A') & (text <= 'Z'), is_lower = (text >= 'a') & (text <= 'z');
    Octets is_decimal = (text >= '0') & (text <= '9'), is_62 = text == alphabet.for_62, is_63 = text == alphabet.for_63;
    Octets digits = (is_upper & (text - 'A')) | (is_lower & (text - ('a' - 26))) | (is_decimal & (text + (52 - '0'))) |
                    (is_62 & 62) | (is_63 & 63);
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(1 << 8 | 1 << 6));
    __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 12));
    *bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, (__m256i)gather),
                                         _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    uint64_t valid = (uint32_t)_mm256_movemask_epi8((__m256i)(is_upper | is_lower | is_decimal | is_62 | is_63));
    return __builtin_ctzll(~valid) / 4 * 3;
}

WITH_AVX2 static int32_t decode(const uint8_t *text, int32_t count, uint8_t *bytes, Alphabet alphabet)
{
    __m256i decoded;
    int32_t done = 0;
    for (; count >= STEP_CHARACTERS && decode_step(*(const Octets *)text, alphabet, &decoded) == STEP_BYTES;
         count -= STEP_CHARACTERS, text += STEP_CHARACTERS, done += STEP_BYTES) {
        store_128(bytes + done, _mm256_castsi256_si128(decoded));
        _mm_storeu_si64(bytes + done + sizeof(__m128i), _mm256_extracti128_si256(decoded, 1));
    }
    Octets rest = {};
    memcpy(&rest, text, (size_t)MIN(count, STEP_CHARACTERS));
    __m256i last;
    int32_t last_count = decode_step(rest, alphabet, &last);
    memcpy(bytes + done, &last, (size_t)last_count);
    return done + last_count;
}

/* (this, byte[] text, int start, int end, byte[] bytes, int start, boolean isURL, boolean isMIME): returns the bytes
 * made. The caller goes on from wherever this stops, which is early if the text is long or the room short. */
INTRINSIC(decode_block)
{
    int32_t count = MIN(argument_int(arguments, 3) - argument_int(arguments, 2), INTRINSIC_MAX_ELEMENTS);
    const uint8_t *text = argument_range(arguments, 1, 0, count);
    uint8_t *bytes = argument_range(arguments, 4, 0, 0);
    if (!text || !bytes || !CPU_FEATURE_ACTIVE(AVX2))
        return INTRINSIC_DECLINED;
    int32_t room = array_length(argument_object(arguments, 4)) - argument_int(arguments, 5);
    return done_int(decode(text, MIN(count / 4, room / 3) * 4, bytes, alphabet_of(arguments)));
}

BUILTINS("java/util/Base64$Encoder", {"encodeBlock", "([BII[BIZ)V", nullptr, encode_block});
BUILTINS("java/util/Base64$Decoder", {"decodeBlock", "([BII[BIZZ)I", nullptr, decode_block});
