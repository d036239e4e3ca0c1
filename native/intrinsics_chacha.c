/* intrinsics_chacha.c: ChaCha20 and Poly1305 (RFC 8439). Both take bytes in pieces of any size, and keep the rest of a
 * block in their Java object. */
#include "native/field_limbs.h"

enum { STATE_WORDS = 16, COUNTER_WORD = 12, BLOCK_BYTES = 64, LANES = 8, BATCH_BYTES = LANES * BLOCK_BYTES };

/* One word of the state, for each of eight blocks in a row. */
typedef uint32_t Lanes __attribute__((vector_size(32)));

/* A rotation by whole bytes is one shuffle. */
WITH_AVX2 static ALWAYS_INLINE Lanes rotate(Lanes x, int distance)
{
    if (distance % 8)
        return x << distance | x >> (32 - distance);
    Lanes order = (Lanes){0, 1, 2, 3, 0, 1, 2, 3} * 0x04040404 + (distance == 8 ? 0x02010003 : 0x01000302);
    return (Lanes)_mm256_shuffle_epi8((__m256i)x, (__m256i)order);
}

WITH_AVX2 static ALWAYS_INLINE void quarter_round(Lanes *x, int a, int b, int c, int d)
{
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7);
}

/* Stores four words of every block. A register's halves hold blocks that are four apart. */
WITH_AVX2 static ALWAYS_INLINE void store_transposed(uint8_t *stream, const Lanes *words)
{
    const __m256i *x = (const __m256i *)words;
    __m256i pairs[] = {_mm256_unpacklo_epi32(x[0], x[1]), _mm256_unpacklo_epi32(x[2], x[3]),
                       _mm256_unpackhi_epi32(x[0], x[1]), _mm256_unpackhi_epi32(x[2], x[3])};
    UNROLLED_FOR (block, 4) {
        __m256i first = pairs[block & 2], second = pairs[block | 1];
        _mm256_storeu2_m128i((__m128i_u *)(stream + (block + 4) * BLOCK_BYTES),
                             (__m128i_u *)(stream + block * BLOCK_BYTES),
                             block % 2 ? _mm256_unpackhi_epi64(first, second) : _mm256_unpacklo_epi64(first, second));
    }
}

WITH_AVX2 static void generate_batch(uint8_t stream[BATCH_BYTES], const uint32_t *state, uint32_t counter)
{
    Lanes start[STATE_WORDS], x[STATE_WORDS];
    UNROLLED_FOR (i, STATE_WORDS) {
        uint32_t word = i < 4 ? ((const Bytes4 *)"expand 32-byte k")[i] : state[i];
        x[i] = start[i] = i == COUNTER_WORD ? (Lanes){0, 1, 2, 3, 4, 5, 6, 7} + counter : (Lanes){} + word;
    }
    for (int round = 0; round < 20; round += 2) {
        UNROLLED_FOR (i, 4)
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        UNROLLED_FOR (i, 4)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    UNROLLED_FOR (i, STATE_WORDS)
        x[i] += start[i];
    UNROLLED_FOR (i, 4)
        store_transposed(stream + i * sizeof(__m128i), x + 4 * i);
}

static void apply_stream(uint8_t *output, const uint8_t *input, const uint8_t *stream, int32_t count)
{
    int32_t at = 0;
    for (; count - at >= (int32_t)sizeof(__m128i); at += sizeof(__m128i))
        store_128(output + at, load_128(input + at) ^ load_128(stream + at));
    for (; at < count; at++)
        output[at] = input[at] ^ stream[at];
}

/* chaCha20Transform(byte[] input, int start, int count, byte[] output, int outputStart) */
INTRINSIC(transform)
{
    Object *cipher = argument_receiver(arguments);
    int32_t count = argument_int(arguments, 3);
    const uint8_t *input = argument_range(arguments, 1, 0, count);
    uint8_t *output = argument_range(arguments, 4, 0, count);
    if (!known.ChaCha20 || !input || !output || (output > input && output < input + count) || !CPU_FEATURE_ACTIVE(AVX2))
        return INTRINSIC_DECLINED;
    const uint32_t *state = array_field(cipher, offset_of.ChaCha20_startState, 2, STATE_WORDS);
    uint8_t *last_block = array_field(cipher, offset_of.ChaCha20_keyStream, 0, BLOCK_BYTES);
    int32_t used = OBJECT_FIELD(cipher, volatile int32_t, offset_of.ChaCha20_keyStrOffset);
    int64_t *counter = &OBJECT_FIELD(cipher, int64_t, offset_of.ChaCha20_counter);
    if (!state || !last_block || (uint32_t)used > BLOCK_BYTES ||
        *counter + count / BLOCK_BYTES > OBJECT_FIELD(cipher, int64_t, offset_of.ChaCha20_finalCounterValue))
        return INTRINSIC_DECLINED;

    int32_t done = MIN(count, BLOCK_BYTES - used);
    apply_stream(output, input, last_block + used, done);
    used += done;
    for (int32_t size; done < count; done += size) {
        uint8_t stream[BATCH_BYTES];
        generate_batch(stream, state, (uint32_t)*counter);
        size = MIN(count - done, BATCH_BYTES);
        apply_stream(output + done, input + done, stream, size);
        int32_t last_start = (size - 1) & -BLOCK_BYTES;
        memcpy(last_block, stream + last_start, BLOCK_BYTES);
        used = size - last_start;
        *counter += last_start / BLOCK_BYTES + 1;
    }
    OBJECT_FIELD(cipher, int32_t, offset_of.ChaCha20_keyStrOffset) = used;
    return done_void();
}

BUILTINS("com/sun/crypto/provider/ChaCha20Cipher", {"chaCha20Transform", "([BII[BI)V", nullptr, transform});

enum { MAC_BLOCK_BYTES = 16, MAC_LIMBS = 5, MAC_WORDS = 3 };

/* Folds what is above 2^130 back in, as five times as much. That leaves the top word at most 4. */
static ALWAYS_INLINE void fold_top(uint64_t sum[MAC_WORDS])
{
    unsigned long long low, middle, top;
    unsigned char carry = _addcarry_u64(0, sum[0], (sum[2] >> 2) + (sum[2] & ~UINT64_C(3)), &low);
    _addcarry_u64(_addcarry_u64(carry, sum[1], 0, &middle), sum[2] & 3, 0, &top);
    sum[0] = low, sum[1] = middle, sum[2] = top;
}

/* Clamping leaves the key's words below 2^60, and the upper a multiple of 4: times 2^128, it is 5/4 of itself. */
static void absorb(uint64_t sum[MAC_WORDS], const uint64_t key[MAC_WORDS], const uint8_t *blocks, int32_t count)
{
    uint64_t h[MAC_WORDS] = {sum[0], sum[1], sum[2]}, lower = key[0], upper = key[1], wrapped = upper + upper / 4;
    for (const Bytes8 *words = (const Bytes8 *)blocks; count; count--, words += 2) {
        unsigned long long x, y, z;
        _addcarry_u64(_addcarry_u64(_addcarry_u64(0, h[0], words[0], &x), h[1], words[1], &y), h[2], 1, &z);
        DoubleWord low = (DoubleWord)x * lower + (DoubleWord)y * wrapped;
        DoubleWord middle = (DoubleWord)x * upper + (DoubleWord)y * lower + z * wrapped + (uint64_t)(low >> 64);
        h[0] = (uint64_t)low, h[1] = (uint64_t)middle, h[2] = z * lower + (uint64_t)(middle >> 64);
        fold_top(h);
    }
    memcpy(sum, h, sizeof h);
}

/* engineUpdate(byte[] input, int start, int count) */
INTRINSIC(authenticate)
{
    Object *mac = argument_receiver(arguments);
    int32_t count = argument_int(arguments, 3);
    const uint8_t *input = argument_range(arguments, 1, 0, count);
    if (!known.Poly1305 || !input || count < MAC_BLOCK_BYTES)
        return INTRINSIC_DECLINED;
    Object *accumulator = object_load_ref(mac, offset_of.Poly1305_a);
    const int64_t *sum_limbs = element_limbs(accumulator, known.Field1305, MAC_LIMBS);
    const int64_t *key_limbs = element_limbs(object_load_ref(mac, offset_of.Poly1305_r), known.Field1305, MAC_LIMBS);
    uint8_t *partial = array_field(mac, offset_of.Poly1305_block, 0, MAC_BLOCK_BYTES);
    int32_t held = OBJECT_FIELD(mac, volatile int32_t, offset_of.Poly1305_blockOffset);
    if (!sum_limbs || !key_limbs || !partial || (uint32_t)held >= MAC_BLOCK_BYTES)
        return INTRINSIC_DECLINED;

    uint64_t sum[MAC_WORDS], key[MAC_WORDS];
    words_from_limbs(key, key_limbs, MAC_LIMBS);
    int64_t raised[MAC_LIMBS]; /* by four times the prime, so that it is positive */
    memcpy(raised, sum_limbs, sizeof raised);
    raised[0] -= 4 * 5, raised[MAC_LIMBS - 1] += 4 << FIELD_LIMB_BITS;
    words_from_limbs(sum, raised, MAC_LIMBS);
    fold_top(sum);

    int32_t missing = MAC_BLOCK_BYTES - held, rest = count - missing;
    memcpy(partial + held, input, (size_t)missing);
    absorb(sum, key, partial, 1);
    absorb(sum, key, input + missing, rest / MAC_BLOCK_BYTES);
    held = rest % MAC_BLOCK_BYTES;
    memcpy(partial, input + count - held, (size_t)held);
    OBJECT_FIELD(mac, int32_t, offset_of.Poly1305_blockOffset) = held;
    element_set(accumulator, sum, MAC_LIMBS);
    return done_void();
}

BUILTINS("com/sun/crypto/provider/Poly1305", {"engineUpdate", "([BII)V", nullptr, authenticate});
