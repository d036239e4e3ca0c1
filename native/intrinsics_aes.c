/* intrinsics_aes.c: AES (FIPS 197) and its modes ECB, CBC and CTR (SP 800-38A), on AES-NI. The JDK expands the key.
 * A round has a latency of several cycles, so independent blocks go through the rounds together. */
#include "native/intrinsic_stream.h"

#define AES_NI __attribute__((target("aes,ssse3")))
#define AES_NI_INLINE AES_NI ALWAYS_INLINE
#define WIDE_AES __attribute__((target("vaes,aes,avx2")))

enum { BLOCK_BYTES = 16, BATCH = 8, BATCH_BYTES = BATCH * BLOCK_BYTES };

typedef enum { ENCRYPT, DECRYPT } Direction;

/* AESCrypt.K, whose words are big-endian numbers. For decryption it holds the keys of the equivalent inverse cipher
 * (FIPS 197, 5.3.5), the last one first. */
typedef struct {
    const uint32_t *words;
    int rounds; /* 0 if there is no schedule to use */
} Schedule;

typedef struct {
    Schedule schedule;
    const uint8_t *input;
    uint8_t *output;
    int32_t size_bytes;
} Job;

static Schedule schedule_of(const Object *cipher)
{
    if (!cipher || object_class(cipher) != known.AESCrypt || !CPU_FEATURE_ACTIVE(AES) || !CPU_FEATURE_ACTIVE(SSSE3))
        return (Schedule){};
    const Object *words = object_load_ref(cipher, offset_of.AESCrypt_K);
    return words ? (Schedule){ARRAY_ELEMENTS(words, uint32_t), array_length(words) / 4 - 1} : (Schedule){};
}

AES_NI_INLINE static __m128i round_key(Schedule schedule, int index)
{
    return _mm_shuffle_epi8(load_128(schedule.words + 4 * index), REVERSE_EACH_WORD);
}

AES_NI_INLINE static void run_rounds(Schedule schedule, Direction direction, __m128i *blocks, int count)
{
    int first = direction == DECRYPT;
    __m128i key = round_key(schedule, first);
    UNROLLED_FOR (i, count)
        blocks[i] ^= key;
    for (int round = 1; round < schedule.rounds; round++) {
        key = round_key(schedule, first + round);
        UNROLLED_FOR (i, count)
            blocks[i] = direction == DECRYPT ? _mm_aesdec_si128(blocks[i], key) : _mm_aesenc_si128(blocks[i], key);
    }
    key = round_key(schedule, direction == DECRYPT ? 0 : schedule.rounds);
    UNROLLED_FOR (i, count)
        blocks[i] = direction == DECRYPT ? _mm_aesdeclast_si128(blocks[i], key) : _mm_aesenclast_si128(blocks[i], key);
}

static inline void advance(Job *job, int32_t size_bytes)
{
    job->input += size_bytes;
    job->output += size_bytes;
    job->size_bytes -= size_bytes;
}

/* Does `count` blocks a step while that many remain. `chain` is NULL for ECB; for CBC, the last cipher block. */
AES_NI_INLINE static void run_blocks(Job *job, Direction direction, uint8_t *chain, int count)
{
    for (; job->size_bytes >= count * BLOCK_BYTES; advance(job, count * BLOCK_BYTES)) {
        __m128i blocks[BATCH];
        UNROLLED_FOR (i, count)
            blocks[i] = load_128(job->input + i * BLOCK_BYTES);
        __m128i last = blocks[count - 1];
        run_rounds(job->schedule, direction, blocks, count);
        if (chain) {
            UNROLLED_FOR (i, count)
                blocks[i] ^= load_128(i ? job->input + (i - 1) * BLOCK_BYTES : chain);
            store_128(chain, last);
        }
        UNROLLED_FOR (i, count)
            store_128(job->output + i * BLOCK_BYTES, blocks[i]);
    }
}

AES_NI static void encrypt_blocks(Job job)
{
    run_blocks(&job, ENCRYPT, nullptr, BATCH);
    run_blocks(&job, ENCRYPT, nullptr, 1);
}

AES_NI static void decrypt_blocks(Job job, uint8_t *chain)
{
    run_blocks(&job, DECRYPT, chain, BATCH);
    run_blocks(&job, DECRYPT, chain, 1);
}

AES_NI static void encrypt_chained(Job job, uint8_t *chain)
{
    __m128i block = load_128(chain);
    for (; job.size_bytes; advance(&job, BLOCK_BYTES)) {
        block ^= load_128(job.input);
        run_rounds(job.schedule, ENCRYPT, &block, 1);
        store_128(job.output, block);
    }
    store_128(chain, block);
}

/* (this, byte[] input, int start, byte[] output, int start) */
AES_NI_INLINE static IntrinsicResult run_one_block(Arguments arguments, Schedule schedule, Direction direction)
{
    Job job = {schedule, argument_range(arguments, 1, 0, BLOCK_BYTES), argument_range(arguments, 3, 0, BLOCK_BYTES),
               BLOCK_BYTES};
    if (!schedule.rounds || !job.input || !job.output)
        return INTRINSIC_DECLINED;
    run_blocks(&job, direction, nullptr, 1);
    return done_void();
}

AES_NI INTRINSIC(encrypt_block)
{
    return run_one_block(arguments, schedule_of(argument_receiver(arguments)), ENCRYPT);
}

AES_NI INTRINSIC(decrypt_block)
{
    return run_one_block(arguments, schedule_of(argument_receiver(arguments)), DECRYPT);
}

/* Whether `later` lies in the `size_bytes` after `earlier`. */
static bool is_just_after(const uint8_t *later, const uint8_t *earlier, int32_t size_bytes)
{
    return later > earlier && later < earlier + size_bytes;
}

/* Reads a mode's (this, byte[] input, int start, int length, byte[] output, int start). Where the output overwrites
 * input that is still to come, the result depends on the size of a step, and so is left to Java. */
static bool read_job(Arguments arguments, int32_t unit_bytes, Job *job)
{
    int32_t size_bytes = argument_int(arguments, 3);
    *job =
        (Job){schedule_of(object_load_ref(argument_receiver(arguments), offset_of.FeedbackCipher_embeddedCipher)),
              argument_stream(arguments, 1, 2, size_bytes), argument_stream(arguments, 4, 5, size_bytes), size_bytes};
    return job->schedule.rounds && job->input && job->output && size_bytes % unit_bytes == 0 &&
           !is_just_after(job->output, job->input, size_bytes);
}

INTRINSIC(ecb_encrypt)
{
    Job job;
    if (!read_job(arguments, BLOCK_BYTES, &job))
        return INTRINSIC_DECLINED;
    encrypt_blocks(job);
    return done_int(job.size_bytes);
}

INTRINSIC(ecb_decrypt)
{
    Job job;
    if (!read_job(arguments, BLOCK_BYTES, &job))
        return INTRINSIC_DECLINED;
    decrypt_blocks(job, nullptr);
    return done_int(job.size_bytes);
}

static uint8_t *block_field(Arguments arguments, uint32_t offset)
{
    return array_field(argument_receiver(arguments), offset, 0, BLOCK_BYTES);
}

INTRINSIC(cbc_encrypt)
{
    Job job;
    uint8_t *chain = block_field(arguments, offset_of.CipherBlockChaining_r);
    if (!chain || !read_job(arguments, BLOCK_BYTES, &job))
        return INTRINSIC_DECLINED;
    encrypt_chained(job, chain);
    return done_int(job.size_bytes);
}

/* Java reads a cipher block again after it has written the plain one, so no overlap is harmless here. */
INTRINSIC(cbc_decrypt)
{
    Job job;
    uint8_t *chain = block_field(arguments, offset_of.CipherBlockChaining_r);
    if (!chain || !read_job(arguments, BLOCK_BYTES, &job) || job.input == job.output ||
        is_just_after(job.input, job.output, job.size_bytes))
        return INTRINSIC_DECLINED;
    decrypt_blocks(job, chain);
    return done_int(job.size_bytes);
}

/* A counter is held as a little-endian number whose low half does not wrap. */
AES_NI_INLINE static __m128i take_counter_block(__m128i *counter)
{
    __m128i block = _mm_shuffle_epi8(*counter, REVERSE_ALL_BYTES);
    *counter += (__m128i){1, 0};
    return block;
}

AES_NI_INLINE static void run_counter(Job *job, __m128i *counter, int count)
{
    for (; job->size_bytes >= count * BLOCK_BYTES; advance(job, count * BLOCK_BYTES)) {
        __m128i blocks[BATCH];
        UNROLLED_FOR (i, count)
            blocks[i] = take_counter_block(counter);
        run_rounds(job->schedule, ENCRYPT, blocks, count);
        UNROLLED_FOR (i, count)
            store_128(job->output + i * BLOCK_BYTES, blocks[i] ^ load_128(job->input + i * BLOCK_BYTES));
    }
}

/* The same with two blocks in a register. Returns the bytes done. */
WIDE_AES static int32_t run_counter_wide(Job job, __m128i counter)
{
    __m256i counters = _mm256_broadcastsi128_si256(counter) + (__m256i){0, 0, 1, 0};
    int32_t done = 0;
    for (; job.size_bytes - done >= 2 * BATCH_BYTES; done += 2 * BATCH_BYTES) {
        __m256i pairs[BATCH], key = _mm256_broadcastsi128_si256(round_key(job.schedule, 0));
        UNROLLED_FOR (i, BATCH) {
            pairs[i] = _mm256_shuffle_epi8(counters, _mm256_broadcastsi128_si256(REVERSE_ALL_BYTES)) ^ key;
            counters += (__m256i){2, 0, 2, 0};
        }
        for (int round = 1; round < job.schedule.rounds; round++) {
            key = _mm256_broadcastsi128_si256(round_key(job.schedule, round));
            UNROLLED_FOR (i, BATCH)
                pairs[i] = _mm256_aesenc_epi128(pairs[i], key);
        }
        key = _mm256_broadcastsi128_si256(round_key(job.schedule, job.schedule.rounds));
        UNROLLED_FOR (i, BATCH) {
            __m256i input = _mm256_loadu_si256((const __m256i_u *)(job.input + done) + i);
            _mm256_storeu_si256((__m256i_u *)(job.output + done) + i, _mm256_aesenclast_epi128(pairs[i], key) ^ input);
        }
    }
    return done;
}

/* Spends what is left of a block of key stream, and returns how much of it is then used. */
static int32_t spend_key_stream(Job *job, const uint8_t *key_stream, int32_t used)
{
    for (; used < BLOCK_BYTES && job->size_bytes; advance(job, 1))
        *job->output = *job->input ^ key_stream[used++];
    return used;
}

/* Returns false, having done nothing, if the counter's low half might wrap. */
AES_NI static bool crypt_with_counter(Job job, uint8_t *counter_block, uint8_t *key_stream, int32_t *used)
{
    __m128i counter = _mm_shuffle_epi8(load_128(counter_block), REVERSE_ALL_BYTES);
    if ((uint64_t)counter[0] >= UINT64_MAX - (uint32_t)job.size_bytes / BLOCK_BYTES)
        return false;
    *used = spend_key_stream(&job, key_stream, *used);
    if (job.size_bytes >= 2 * BATCH_BYTES && CPU_FEATURE_ACTIVE(VAES) && CPU_FEATURE_ACTIVE(AVX2)) {
        int32_t done = run_counter_wide(job, counter);
        advance(&job, done);
        counter += (__m128i){done / BLOCK_BYTES, 0};
    }
    run_counter(&job, &counter, BATCH);
    run_counter(&job, &counter, 1);
    if (job.size_bytes) {
        __m128i block = take_counter_block(&counter);
        run_rounds(job.schedule, ENCRYPT, &block, 1);
        store_128(key_stream, block);
        *used = spend_key_stream(&job, key_stream, 0);
    }
    store_128(counter_block, _mm_shuffle_epi8(counter, REVERSE_ALL_BYTES));
    return true;
}

INTRINSIC(ctr_crypt)
{
    Job job;
    uint8_t *counter = block_field(arguments, offset_of.CounterMode_counter);
    uint8_t *key_stream = block_field(arguments, offset_of.CounterMode_encryptedCounter);
    int32_t *used = &OBJECT_FIELD(argument_receiver(arguments), int32_t, offset_of.CounterMode_used);
    bool is_done =
        counter && key_stream && read_job(arguments, 1, &job) && crypt_with_counter(job, counter, key_stream, used);
    return is_done ? done_int(job.size_bytes) : INTRINSIC_DECLINED;
}

BUILTINS("com/sun/crypto/provider/AESCrypt", {"implEncryptBlock", "([BI[BI)V", nullptr, encrypt_block},
         {"implDecryptBlock", "([BI[BI)V", nullptr, decrypt_block});
BUILTINS("com/sun/crypto/provider/ElectronicCodeBook", {"implECBEncrypt", "([BII[BI)I", nullptr, ecb_encrypt},
         {"implECBDecrypt", "([BII[BI)I", nullptr, ecb_decrypt});
BUILTINS("com/sun/crypto/provider/CipherBlockChaining", {"implEncrypt", "([BII[BI)I", nullptr, cbc_encrypt},
         {"implDecrypt", "([BII[BI)I", nullptr, cbc_decrypt});
BUILTINS("com/sun/crypto/provider/CounterMode", {"implCrypt", "([BII[BI)I", nullptr, ctr_crypt});
