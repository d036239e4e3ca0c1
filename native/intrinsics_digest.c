/* intrinsics_digest.c: the block functions of MD5 (RFC 1321), SHA-1 and SHA-2 (FIPS 180-4). Each folds blocks
 * from (byte[], offset) into the receiver's `state`. SHA-2's round constants are the Java classes' own. */
#include "native/intrinsic_stream.h"

#define SHA_NI __attribute__((target("sha,ssse3")))
#define WIDE_SHA512 __attribute__((target("avx2,bmi2")))

enum { BLOCK_BYTES = 64, WIDE_BLOCK_BYTES = 128 };

/* Also of each word of a vector. */
#define ROTATE_RIGHT(word, distance) ((word) >> (distance) | (word) << (WORD_BITS(word) - (distance)))
#define ROTATE_LEFT(word, distance) ROTATE_RIGHT(word, WORD_BITS(word) - (distance))
#define WORD_BITS(word) (sizeof(word) == sizeof(uint32_t) ? 32 : 64)
#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))

static void md5_block(uint32_t state[4], const uint8_t *block)
{
    static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[] = {0, 1, 5, 0}, word_step[] = {1, 5, 3, 7};
    uint32_t words[16];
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
}

static void sha1_block(uint32_t state[5], const uint8_t *block)
{
    static const uint32_t constants[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
    uint32_t words[16];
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
}

/* The instruction takes the kind of round as an immediate. */
SHA_NI static inline __m128i sha1_four_rounds(__m128i abcd, __m128i words, int kind)
{
    return kind == 0   ? _mm_sha1rnds4_epu32(abcd, words, 0)
           : kind == 1 ? _mm_sha1rnds4_epu32(abcd, words, 1)
           : kind == 2 ? _mm_sha1rnds4_epu32(abcd, words, 2)
                       : _mm_sha1rnds4_epu32(abcd, words, 3);
}

/* These instructions hold the first of four words in the highest place. */
SHA_NI static void sha1_blocks_in_hardware(uint32_t state[5], const uint8_t *block, int32_t count)
{
    __m128i abcd = _mm_shuffle_epi32(load_128(state), _MM_SHUFFLE(0, 1, 2, 3)),
            e = _mm_set_epi32((int)state[4], 0, 0, 0);
    for (; count; count--, block += BLOCK_BYTES) {
        __m128i words[4], first = abcd, previous = abcd;
        UNROLLED_FOR (i, 20) {
            if (i < 4)
                words[i] = _mm_shuffle_epi8(load_128(block + 16 * i), REVERSE_ALL_BYTES);
            else
                words[i % 4] = _mm_sha1msg2_epu32(
                    _mm_sha1msg1_epu32(words[i % 4], words[(i + 1) % 4]) ^ words[(i + 2) % 4], words[(i + 3) % 4]);
            __m128i with_e = i ? _mm_sha1nexte_epu32(previous, words[i % 4]) : _mm_add_epi32(e, words[0]);
            previous = abcd;
            abcd = sha1_four_rounds(abcd, with_e, i / 5);
        }
        e = _mm_sha1nexte_epu32(previous, e);
        abcd = _mm_add_epi32(abcd, first);
    }
    store_128(state, _mm_shuffle_epi32(abcd, _MM_SHUFFLE(0, 1, 2, 3)));
    state[4] = (uint32_t)(e[1] >> 32);
}

/* The distances of the two small sigma functions, which end in a shift, and of the two big ones. */
static const uint8_t sha256_sigmas[4][3] = {{7, 18, 3}, {17, 19, 10}, {2, 13, 22}, {6, 11, 25}};
static const uint8_t sha512_sigmas[4][3] = {{1, 8, 7}, {19, 61, 6}, {28, 34, 39}, {14, 18, 41}};

#define SMALL_SIGMA(word, by) (ROTATE_RIGHT(word, (by)[0]) ^ ROTATE_RIGHT(word, (by)[1]) ^ (word) >> (by)[2])
#define BIG_SIGMA(word, by) (ROTATE_RIGHT(word, (by)[0]) ^ ROTATE_RIGHT(word, (by)[1]) ^ ROTATE_RIGHT(word, (by)[2]))

/* Runs the rounds on `state`. `addend` is an expression in the round's number i: its constant plus its word. */
#define SHA2_ROUNDS(Word, state, round_count, sigmas, addend)                                                  \
    Word a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],     \
         h = state[7];                                                                                         \
    UNROLLED_FOR (i, round_count) {                                                                            \
        Word first = h + (addend) + CHOOSE(e, f, g) + BIG_SIGMA(e, (sigmas)[3]);                               \
        Word second =                                                                                          \
            BIG_SIGMA(a, (sigmas)[2]) + (b ^ ((a ^ b) & (b ^ c))); /* the majority; b ^ c is the last a ^ b */ \
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;                           \
    }                                                                                                          \
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e, state[5] += f, state[6] += g,   \
        state[7] += h

#define SHA2_BLOCK_FUNCTION(name, Word, round_count, swap_bytes, sigmas)                                             \
    static void name(Word state[8], const uint8_t *block, const Word constants[round_count])                         \
    {                                                                                                                \
        Word words[round_count];                                                                                     \
        memcpy(words, block, 16 * sizeof(Word));                                                                     \
        SHA2_ROUNDS(Word, state, round_count, sigmas,                                                                \
                    constants[i] + (words[i] = i < 16 ? swap_bytes(words[i])                                         \
                                                      : words[i - 16] + SMALL_SIGMA(words[i - 15], (sigmas)[0]) +    \
                                                            words[i - 7] + SMALL_SIGMA(words[i - 2], (sigmas)[1]))); \
    }

SHA2_BLOCK_FUNCTION(sha256_block, uint32_t, 64, __builtin_bswap32, sha256_sigmas)
SHA2_BLOCK_FUNCTION(sha512_block, uint64_t, 80, __builtin_bswap64, sha512_sigmas)

typedef uint64_t WordPair __attribute__((vector_size(16), aligned(8)));

/* The last 16 words, and the same plus their constants. The rounds must read those from memory, which costs them less
 * than taking a vector apart. */
typedef struct {
    WordPair words[8];
    volatile WordPair addends[8];
} Sha512Schedule;

/* Returns the addend of a round. After an odd one, makes the two words that are 16 rounds ahead. */
WIDE_SHA512 static ALWAYS_INLINE uint64_t take_addend(Sha512Schedule *schedule, int round, const WordPair *constants)
{
    uint64_t addend = ((volatile uint64_t *)schedule->addends)[round % 16];
    int pair = round / 2;
    if (round % 2 && round < 80 - 16) {
        WordPair *words = schedule->words;
        WordPair fifteen_back = __builtin_shufflevector(words[pair % 8], words[(pair + 1) % 8], 1, 2);
        WordPair seven_back = __builtin_shufflevector(words[(pair + 4) % 8], words[(pair + 5) % 8], 1, 2);
        words[pair % 8] += SMALL_SIGMA(fifteen_back, sha512_sigmas[0]) + seven_back +
                           SMALL_SIGMA(words[(pair + 7) % 8], sha512_sigmas[1]);
        schedule->addends[pair % 8] = words[pair % 8] + constants[pair + 8];
    }
    return addend;
}

/* The vector units make the words while the integer units run the rounds. */
WIDE_SHA512 static void sha512_block_with_vectors(uint64_t state[8], const uint8_t *block, const WordPair *constants)
{
    Sha512Schedule schedule;
    UNROLLED_FOR (i, 8) {
        __m128i reversed = _mm_shuffle_epi8(load_128(block + 16 * i), REVERSE_ALL_BYTES);
        schedule.words[i] = (WordPair)__builtin_shufflevector(reversed, reversed, 1, 0);
        schedule.addends[i] = schedule.words[i] + constants[i];
    }
    SHA2_ROUNDS(uint64_t, state, 80, sha512_sigmas, take_addend(&schedule, i, constants));
}

/* Two rounds make a new (a, b, e, f), and the old one is then (c, d, g, h). */
SHA_NI static void sha256_blocks_in_hardware(uint32_t state[8], const uint8_t *block, int32_t count,
                                             const uint32_t *constants)
{
    __m128i badc = _mm_shuffle_epi32(load_128(state), _MM_SHUFFLE(2, 3, 0, 1));
    __m128i fehg = _mm_shuffle_epi32(load_128(state + 4), _MM_SHUFFLE(2, 3, 0, 1));
    __m128i abef = _mm_unpacklo_epi64(fehg, badc), cdgh = _mm_unpackhi_epi64(fehg, badc);
    for (; count; count--, block += BLOCK_BYTES) {
        __m128i words[4], first_abef = abef, first_cdgh = cdgh;
        UNROLLED_FOR (i, 16) {
            if (i < 4) {
                words[i] = _mm_shuffle_epi8(load_128(block + 16 * i), REVERSE_EACH_WORD);
            } else {
                __m128i seven_back = _mm_alignr_epi8(words[(i + 3) % 4], words[(i + 2) % 4], 4);
                __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(words[i % 4], words[(i + 1) % 4]), seven_back);
                words[i % 4] = _mm_sha256msg2_epu32(partial, words[(i + 3) % 4]);
            }
            __m128i addends = _mm_add_epi32(words[i % 4], load_128(constants + 4 * i));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, addends);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(addends, addends));
        }
        abef = _mm_add_epi32(abef, first_abef);
        cdgh = _mm_add_epi32(cdgh, first_cdgh);
    }
    store_128(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(abef, cdgh), _MM_SHUFFLE(2, 3, 0, 1)));
    store_128(state + 4, _mm_shuffle_epi32(_mm_unpacklo_epi64(abef, cdgh), _MM_SHUFFLE(2, 3, 0, 1)));
}

static bool has_sha_instructions(void)
{
    return CPU_FEATURE_ACTIVE(SHA) && CPU_FEATURE_ACTIVE(SSSE3);
}

static bool md5(const Object *digest, const uint8_t *blocks, int32_t count)
{
    uint32_t *state = array_field(digest, offset_of.MD5_state, 2, 4);
    for (int32_t i = 0; state && i < count; i++)
        md5_block(state, blocks + i * BLOCK_BYTES);
    return state;
}

static bool sha1(const Object *digest, const uint8_t *blocks, int32_t count)
{
    uint32_t *state = array_field(digest, offset_of.SHA_state, 2, 5);
    if (!state)
        return false;
    if (has_sha_instructions()) {
        sha1_blocks_in_hardware(state, blocks, count);
        return true;
    }
    for (int32_t i = 0; i < count; i++)
        sha1_block(state, blocks + i * BLOCK_BYTES);
    return true;
}

static bool sha256(const Object *digest, const uint8_t *blocks, int32_t count)
{
    uint32_t *state = array_field(digest, offset_of.SHA2_state, 2, 8);
    const uint32_t *constants = array_field(class_mirror(known.SHA2), offset_of.SHA2_ROUND_CONSTS, 2, 64);
    if (!state || !constants)
        return false;
    if (has_sha_instructions()) {
        sha256_blocks_in_hardware(state, blocks, count, constants);
        return true;
    }
    for (int32_t i = 0; i < count; i++)
        sha256_block(state, blocks + i * BLOCK_BYTES, constants);
    return true;
}

static bool sha512(const Object *digest, const uint8_t *blocks, int32_t count)
{
    uint64_t *state = array_field(digest, offset_of.SHA5_state, 3, 8);
    const uint64_t *constants = array_field(class_mirror(known.SHA5), offset_of.SHA5_ROUND_CONSTS, 3, 80);
    if (!state || !constants)
        return false;
    for (int32_t i = 0; i < count; i++) {
        if (CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI2))
            sha512_block_with_vectors(state, blocks + i * WIDE_BLOCK_BYTES, (const WordPair *)constants);
        else
            sha512_block(state, blocks + i * WIDE_BLOCK_BYTES, constants);
    }
    return true;
}

/* Folds the blocks that start no later than `last_start`, and returns the offset after them. */
static IntrinsicResult compress(Arguments arguments, int32_t last_start)
{
    const Object *digest = argument_receiver(arguments);
    const Class *cls = object_class(digest);
    int32_t start = argument_int(arguments, 2), block_bytes = cls->super == known.SHA5 ? WIDE_BLOCK_BYTES : BLOCK_BYTES;
    if (start < 0 || last_start < start)
        return INTRINSIC_DECLINED;
    int32_t count = (last_start - start) / block_bytes + 1;
    const uint8_t *blocks = argument_range(arguments, 1, 0, count * block_bytes);
    bool is_done = blocks && ((cls->super == known.SHA2 && sha256(digest, blocks, count)) ||
                              (cls->super == known.SHA5 && sha512(digest, blocks, count)) ||
                              (cls == known.SHA && sha1(digest, blocks, count)) ||
                              (cls == known.MD5 && md5(digest, blocks, count)));
    return is_done ? done_int(start + count * block_bytes) : INTRINSIC_DECLINED;
}

INTRINSIC(compress_block)
{
    return compress(arguments, argument_int(arguments, 2));
}

INTRINSIC(compress_blocks)
{
    return compress(arguments, argument_int(arguments, 3));
}

BUILTINS("sun/security/provider/DigestBase", {"implCompressMultiBlock0", "([BII)I", nullptr, compress_blocks});
BUILTINS("sun/security/provider/MD5", {"implCompress0", "([BI)V", nullptr, compress_block});
BUILTINS("sun/security/provider/SHA", {"implCompress0", "([BI)V", nullptr, compress_block});
BUILTINS("sun/security/provider/SHA2", {"implCompress0", "([BI)V", nullptr, compress_block});
BUILTINS("sun/security/provider/SHA5", {"implCompress0", "([BI)V", nullptr, compress_block});
