/* intrinsics_ghash.c: GCM's hash (SP 800-38D), on carry-less multiplication. It is worked as POLYVAL on blocks with
 * their bytes reversed (RFC 8452, appendix A), which needs no reflection of bits. Several blocks, each times its own
 * power of the key, share one reduction. */
#include "native/intrinsic_stream.h"

#define CARRYLESS __attribute__((target("pclmul,ssse3")))
#define WIDE_CARRYLESS __attribute__((target("vpclmulqdq,pclmul,avx2")))

enum { BLOCK_BYTES = 16, BATCH = 8, BATCH_BYTES = BATCH * BLOCK_BYTES };

/* GHASH.subkeyHtbl. Java uses the key alone, and leaves the rest zero for the VM. */
typedef struct {
    uint64_t key[2];
    __m128i_u powers[BATCH]; /* from the eighth down to the first */
} KeyTable;

/* A sum of products before reduction: low + middle * x^64 + high * x^128. */
typedef struct {
    __m128i low, middle, high;
} Product;

/* x^128 + x^127 + x^126 + x^121 + 1, without its first term. */
#define POLYNOMIAL ((__m128i){1, (long long)0xC200000000000000})

static inline __m128i swap_halves(__m128i value)
{
    return _mm_shuffle_epi32(value, _MM_SHUFFLE(1, 0, 3, 2));
}

CARRYLESS static inline void add_product(Product *sum, __m128i x, __m128i y)
{
    sum->low ^= _mm_clmulepi64_si128(x, y, 0x00);
    sum->middle ^= _mm_clmulepi64_si128(x, y, 0x01) ^ _mm_clmulepi64_si128(x, y, 0x10);
    sum->high ^= _mm_clmulepi64_si128(x, y, 0x11);
}

/* Divides by x^128 modulo the polynomial, 64 bits at a time. */
CARRYLESS static inline __m128i reduce(Product product)
{
    __m128i middle = product.middle ^ swap_halves(product.low) ^ _mm_clmulepi64_si128(product.low, POLYNOMIAL, 0x10);
    return product.high ^ swap_halves(middle) ^ _mm_clmulepi64_si128(middle, POLYNOMIAL, 0x10);
}

/* POLYVAL's key is GHASH's times x. No branch may depend on it. */
static __m128i first_power(const KeyTable *table)
{
    uint64_t high = table->key[0], low = table->key[1];
    long long overflow = (int64_t)high >> 63;
    return (__m128i){(long long)(low << 1), (long long)(high << 1 | low >> 63)} ^ (POLYNOMIAL & overflow);
}

CARRYLESS static void fill_powers(KeyTable *table)
{
    table->powers[BATCH - 1] = first_power(table);
    for (int exponent = 2; exponent <= BATCH; exponent++) {
        Product product = {};
        add_product(&product, table->powers[BATCH - exponent / 2], table->powers[BATCH - (exponent + 1) / 2]);
        table->powers[BATCH - exponent] = reduce(product);
    }
}

/* `powers` runs from the count'th down to the first. */
CARRYLESS static inline __m128i absorb(__m128i state, const uint8_t *blocks, int count, const __m128i_u *powers)
{
    Product sum = {};
    for (int i = count - 1; i >= 0; i--) {
        __m128i block = _mm_shuffle_epi8(load_128(blocks + i * BLOCK_BYTES), REVERSE_ALL_BYTES);
        add_product(&sum, i ? block : _mm_xor_si128(block, state), powers[i]);
    }
    return reduce(sum);
}

WIDE_CARRYLESS static inline __m128i add_lanes(__m256i pair)
{
    return _mm256_castsi256_si128(pair) ^ _mm256_extracti128_si256(pair, 1);
}

/* Two blocks in a register. The state joins last, since it is the one thing that waits for the batch before. */
WIDE_CARRYLESS static __m128i absorb_batches_wide(__m128i state, const uint8_t *blocks, int32_t batches,
                                                  const KeyTable *table)
{
    for (; batches; batches--, blocks += BATCH_BYTES) {
        __m256i low = {}, middle = {}, high = {};
        UNROLLED_FOR (step, BATCH / 2) {
            int i = BATCH / 2 - 1 - step;
            __m256i powers = _mm256_loadu_si256((const __m256i_u *)table->powers + i);
            __m256i pair = _mm256_shuffle_epi8(_mm256_loadu_si256((const __m256i_u *)blocks + i),
                                               _mm256_broadcastsi128_si256(REVERSE_ALL_BYTES));
            if (i == 0)
                pair ^= _mm256_zextsi128_si256(state);
            low ^= _mm256_clmulepi64_epi128(pair, powers, 0x00);
            middle ^= _mm256_clmulepi64_epi128(pair, powers, 0x01) ^ _mm256_clmulepi64_epi128(pair, powers, 0x10);
            high ^= _mm256_clmulepi64_epi128(pair, powers, 0x11);
        }
        state = reduce((Product){add_lanes(low), add_lanes(middle), add_lanes(high)});
    }
    return state;
}

CARRYLESS static __m128i absorb_all(__m128i state, const uint8_t *blocks, int32_t count, KeyTable *table)
{
    if (count < BATCH) {
        __m128i key = first_power(table);
        for (int32_t i = 0; i < count; i++)
            state = absorb(state, blocks + i * BLOCK_BYTES, 1, &key);
        return state;
    }
    if (!(table->powers[0][0] | table->powers[0][1]))
        fill_powers(table);
    int32_t batches = count / BATCH, rest = count % BATCH;
    if (CPU_FEATURE_ACTIVE(VPCLMULQDQ) && CPU_FEATURE_ACTIVE(AVX2)) {
        state = absorb_batches_wide(state, blocks, batches, table);
    } else {
        for (int32_t i = 0; i < batches; i++)
            state = absorb(state, blocks + i * BATCH_BYTES, BATCH, table->powers);
    }
    return rest ? absorb(state, blocks + batches * BATCH_BYTES, rest, table->powers + BATCH - rest) : state;
}

/* (byte[] blocks, int start), and from `slot` on (long[] state, long[] keyTable). The state's high half is first. */
static IntrinsicResult hash(Arguments arguments, int32_t count, int slot)
{
    if ((uint32_t)count > STREAM_MAX_BYTES / BLOCK_BYTES || !CPU_FEATURE_ACTIVE(PCLMULQDQ) ||
        !CPU_FEATURE_ACTIVE(SSSE3))
        return INTRINSIC_DECLINED;
    const uint8_t *blocks = argument_stream(arguments, 0, 1, count * BLOCK_BYTES);
    uint64_t *state = array_range(argument_object(arguments, slot), 3, 0, 2);
    KeyTable *table = array_range(argument_object(arguments, slot + 1), 3, 0, sizeof(KeyTable) / sizeof(uint64_t));
    if (!blocks || !state || !table)
        return INTRINSIC_DECLINED;
    store_128(state, swap_halves(absorb_all(swap_halves(load_128(state)), blocks, count, table)));
    return done_void();
}

INTRINSIC(process_blocks)
{
    return hash(arguments, argument_int(arguments, 2), 3);
}

/* Java's loop calls this for an input that process_blocks found too long. */
INTRINSIC(process_block)
{
    return hash(arguments, 1, 2);
}

BUILTINS("com/sun/crypto/provider/GHASH", {"processBlocks", "([BII[J[J)V", nullptr, process_blocks},
         {"processBlock", "([BI[J[J)V", nullptr, process_block});
