/* intrinsics_digest.c: the block functions of MD5 (RFC 1321), SHA-1 and SHA-2 (FIPS 180-4). Each folds the block at
 * (byte[], offset) into the receiver's `state`. SHA-2's round constants are the Java classes' own. */
#include "native/intrinsic.h"

enum { BLOCK_BYTES = 64, WIDE_BLOCK_BYTES = 128 };

#define ROTATE_RIGHT(word, distance) ((word) >> (distance) | (word) << (8 * sizeof(word) - (distance)))
#define ROTATE_LEFT(word, distance) ROTATE_RIGHT(word, 8 * sizeof(word) - (distance))
#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))

static void *array_field(const Object *object, uint32_t offset, int size_log2, int32_t count)
{
    return array_range(object_load_ref(object, offset), size_log2, 0, count);
}

INTRINSIC(md5)
{
    static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[] = {0, 1, 5, 0}, word_step[] = {1, 5, 3, 7};
    const uint8_t *block = argument_range(arguments, 1, 0, BLOCK_BYTES);
    uint32_t *state = array_field(argument_receiver(arguments), offset_of.MD5_state, 2, 4), words[16];
    if (!block || !state)
        return INTRINSIC_DECLINED;
    memcpy(words, block, sizeof words);
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
#pragma GCC unroll 64 /* which also makes constants of the sines */
    for (int i = 0; i < 64; i++) {
        int round = i / 16;
        uint32_t sum = a + words[(first_word[round] + word_step[round] * i) % 16] +
                       (uint32_t)(__builtin_fabs(__builtin_sin(i + 1)) * 0x1p32);
        sum += round == 0 ? CHOOSE(b, c, d) : round == 1 ? CHOOSE(d, b, c) : round == 2 ? b ^ c ^ d : c ^ (b | ~d);
        a = d, d = c, c = b;
        b += ROTATE_LEFT(sum, rotations[round][i % 4]);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    return done_void();
}

INTRINSIC(sha1)
{
    static const uint32_t constants[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
    const uint8_t *block = argument_range(arguments, 1, 0, BLOCK_BYTES);
    uint32_t *state = array_field(argument_receiver(arguments), offset_of.SHA_state, 2, 5), words[16];
    if (!block || !state)
        return INTRINSIC_DECLINED;
    memcpy(words, block, sizeof words);
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
#pragma GCC unroll 80
    for (int i = 0; i < 80; i++) {
        uint32_t mixed = words[(i + 13) % 16] ^ words[(i + 8) % 16] ^ words[(i + 2) % 16] ^ words[i % 16];
        words[i % 16] = i < 16 ? __builtin_bswap32(words[i % 16]) : ROTATE_LEFT(mixed, 1);
        uint32_t sum = ROTATE_LEFT(a, 5) + e + constants[i / 20] + words[i % 16];
        sum += i / 20 == 0 ? CHOOSE(b, c, d) : i / 20 == 2 ? MAJORITY(b, c, d) : b ^ c ^ d;
        e = d, d = c, c = ROTATE_LEFT(b, 30), b = a, a = sum;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
    return done_void();
}

/* The distances of the two small sigma functions, which end in a shift, and of the two big ones. */
static const uint8_t sha256_sigmas[4][3] = {{7, 18, 3}, {17, 19, 10}, {2, 13, 22}, {6, 11, 25}};
static const uint8_t sha512_sigmas[4][3] = {{1, 8, 7}, {19, 61, 6}, {28, 34, 39}, {14, 18, 41}};

#define SMALL_SIGMA(word, by) (ROTATE_RIGHT(word, (by)[0]) ^ ROTATE_RIGHT(word, (by)[1]) ^ (word) >> (by)[2])
#define BIG_SIGMA(word, by) (ROTATE_RIGHT(word, (by)[0]) ^ ROTATE_RIGHT(word, (by)[1]) ^ ROTATE_RIGHT(word, (by)[2]))

#define SHA2_BLOCK_FUNCTION(name, Word, round_count, swap_bytes, sigmas)                                         \
    static void name(Word state[8], const uint8_t *block, const Word constants[round_count])                     \
    {                                                                                                            \
        Word words[round_count];                                                                                 \
        memcpy(words, block, 16 * sizeof(Word));                                                                 \
        Word a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],   \
             h = state[7];                                                                                       \
        for (int i = 0; i < (round_count); i++) {                                                                \
            words[i] = i < 16 ? swap_bytes(words[i])                                                             \
                              : words[i - 16] + SMALL_SIGMA(words[i - 15], (sigmas)[0]) + words[i - 7] +         \
                                    SMALL_SIGMA(words[i - 2], (sigmas)[1]);                                      \
            Word first = h + BIG_SIGMA(e, (sigmas)[3]) + CHOOSE(e, f, g) + constants[i] + words[i];              \
            Word second = BIG_SIGMA(a, (sigmas)[2]) + MAJORITY(a, b, c);                                         \
            h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;                         \
        }                                                                                                        \
        state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e, state[5] += f, state[6] += g, \
            state[7] += h;                                                                                       \
    }

SHA2_BLOCK_FUNCTION(sha256_block, uint32_t, 64, __builtin_bswap32, sha256_sigmas)
SHA2_BLOCK_FUNCTION(sha512_block, uint64_t, 80, __builtin_bswap64, sha512_sigmas)

INTRINSIC(sha256)
{
    const uint8_t *block = argument_range(arguments, 1, 0, BLOCK_BYTES);
    uint32_t *state = array_field(argument_receiver(arguments), offset_of.SHA2_state, 2, 8);
    const uint32_t *constants = array_field(class_mirror(known.SHA2), offset_of.SHA2_ROUND_CONSTS, 2, 64);
    if (!block || !state || !constants)
        return INTRINSIC_DECLINED;
    sha256_block(state, block, constants);
    return done_void();
}

INTRINSIC(sha512)
{
    const uint8_t *block = argument_range(arguments, 1, 0, WIDE_BLOCK_BYTES);
    uint64_t *state = array_field(argument_receiver(arguments), offset_of.SHA5_state, 3, 8);
    const uint64_t *constants = array_field(class_mirror(known.SHA5), offset_of.SHA5_ROUND_CONSTS, 3, 80);
    if (!block || !state || !constants)
        return INTRINSIC_DECLINED;
    sha512_block(state, block, constants);
    return done_void();
}

BUILTINS("sun/security/provider/MD5", {"implCompress0", "([BI)V", NULL, md5});
BUILTINS("sun/security/provider/SHA", {"implCompress0", "([BI)V", NULL, sha1});
BUILTINS("sun/security/provider/SHA2", {"implCompress0", "([BI)V", NULL, sha256});
BUILTINS("sun/security/provider/SHA5", {"implCompress0", "([BI)V", NULL, sha512});
