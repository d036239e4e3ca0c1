/* blocks.h: the reserved range, cut into blocks that any generation may take. An object may span adjacent blocks of
 * one generation. Block 0 is never used, so the null reference lies in no generation.
 *
 *   | card table | block 0 | block 1 | ...          and on the side, a bit for each word at which an object starts
 *                ^ heap_base
 *
 * Invariant: in a block with BLOCK_HAS_STARTS, each object that may be scanned has its start bit, and `cover` is the
 * one that reaches in from an earlier block. Any other block has neither. So gaps need no filler objects.
 * Locking: LOCK_HEAP, or a pause's only running worker. */
#ifndef TENURE_GC_BLOCKS_H
#define TENURE_GC_BLOCKS_H
#include "gc/barrier.h"
#include "object/known.h"

enum {
    BLOCK_SHIFT = 15,
    BLOCK_BYTES = 1 << BLOCK_SHIFT,
    BLOCK_WORDS = BLOCK_BYTES >> REF_SHIFT,
    CARD_BYTES = 1 << CARD_SHIFT,
    CARD_WORDS = CARD_BYTES >> REF_SHIFT,
    BLOCK_CARDS = BLOCK_BYTES / CARD_BYTES,
    MAX_BLOCKS = 1 << (32 + REF_SHIFT - BLOCK_SHIFT),
    LARGE_OBJECT_BYTES = 128 << 10, /* from this size, an object gets blocks of its own and is not copied */
    POISON_BYTE = 0xDB,
};

static_assert(CARD_WORDS == 64, "the starts of a card are one uint64_t");

typedef enum {
    /* The bits of a state. */
    BLOCK_HAS_STARTS = 0x01,
    BLOCK_YOUNG = 0x02,     /* old objects' references to it are remembered */
    BLOCK_CONDEMNED = 0x04, /* the next or present young collection frees it, unless it is KEPT */
    BLOCK_IN_PLACE = 0x08,  /* its objects are not copied */
    BLOCK_IS_LARGE = 0x10,
    BLOCK_KEPT = 0x20, /* during a young collection: an object has survived where it is */

    BLOCK_FREE = 0,
    BLOCK_OLD = BLOCK_HAS_STARTS,
    BLOCK_NURSERY = BLOCK_YOUNG | BLOCK_CONDEMNED,
    BLOCK_SURVIVOR = BLOCK_NURSERY | BLOCK_HAS_STARTS, /* also a nursery block that may be promoted untraced */
    BLOCK_NEW_SURVIVOR = BLOCK_YOUNG | BLOCK_HAS_STARTS,
    BLOCK_YOUNG_LARGE = BLOCK_SURVIVOR | BLOCK_IN_PLACE | BLOCK_IS_LARGE,
} BlockState;

typedef struct {
    uint32_t first, count;
} BlockRun;

/* The free end of a run. */
typedef struct {
    char *top, *end;
} BlockRange;

typedef struct {
    uint32_t reserved_count;
    uint32_t max_count;     /* -Xmx: the most that may be in use */
    uint32_t used_count;    /* not free */
    uint32_t touched_count; /* backed by memory */
    uint32_t high_water;    /* no block from here on was ever used */
    bool poisons;           /* vacated space is overwritten */
    uint64_t *starts;       /* by card */
    uint8_t states[MAX_BLOCKS];
    Ref covers[MAX_BLOCKS];
} Blocks;

extern Blocks blocks;

static inline uint32_t block_of(Ref ref)
{
    return ref >> (BLOCK_SHIFT - REF_SHIFT);
}

static inline Ref block_first_word(uint32_t block)
{
    return block * BLOCK_WORDS;
}

static inline char *block_address(uint32_t block)
{
    return heap_base + ((size_t)block << BLOCK_SHIFT);
}

static inline uint8_t *block_cards(uint32_t block)
{
    return card_at(heap_base, (size_t)block << BLOCK_SHIFT);
}

static inline uint64_t *block_starts(uint32_t block)
{
    return blocks.starts + (size_t)block * BLOCK_CARDS;
}

static inline uint32_t blocks_for(size_t size_bytes)
{
    return (uint32_t)MIN((size_bytes + BLOCK_BYTES - 1) >> BLOCK_SHIFT, MAX_BLOCKS);
}

static inline size_t blocks_bytes(uint32_t count)
{
    return (size_t)count << BLOCK_SHIFT;
}

/* The word at an address in the heap, counted as references are. */
static inline Ref word_at(const void *address)
{
    return (Ref)((size_t)((const char *)address - heap_base) >> REF_SHIFT);
}

static inline uint8_t block_state_of(Ref ref)
{
    return blocks.states[block_of(ref)];
}

static inline bool ref_is_young(Ref ref)
{
    return block_state_of(ref) & BLOCK_YOUNG;
}

static inline bool starts_has(Ref ref)
{
    return blocks.starts[ref / CARD_WORDS] >> (ref % CARD_WORDS) & 1;
}

/* The word after an object's last. */
static inline Ref end_of_object(Ref ref)
{
    return ref + (Ref)(object_size_bytes(ref_decode_nonnull(ref)) >> REF_SHIFT);
}

/* The last of the blocks that an object lies in. */
static inline uint32_t last_block_of(Ref ref, size_t size_bytes)
{
    return block_of(ref + (Ref)(size_bytes >> REF_SHIFT) - 1);
}

static inline void covers_record(Ref ref, size_t size_bytes)
{
    for (uint32_t block = last_block_of(ref, size_bytes); UNLIKELY(block > block_of(ref)); block--)
        blocks.covers[block] = ref;
}

/* No other thread may be recording a start in the same card. */
static inline void starts_record(Ref ref, size_t size_bytes)
{
    covers_record(ref, size_bytes);
    blocks.starts[ref / CARD_WORDS] |= UINT64_C(1) << (ref % CARD_WORDS);
}

/* The last object that starts before the card that `card_word` begins, and may reach into it; or 0. */
Ref starts_find_before(Ref card_word);

/* The first object that starts in [from, end), or `end`, which begins a card. */
Ref starts_find_next(Ref from, Ref end);

/* Reserves the heap and its tables, or ends in fail_startup. */
void blocks_initialize(size_t initial_bytes, size_t max_bytes);

/* Reserves a zeroed table with `bytes_per_block` for each block. */
void *blocks_reserve_table(size_t bytes_per_block);

/* Takes the lowest run of at least `least` free blocks, and up to `most`. The count is 0 if there is none, or if
 * -Xmx forbids it. Mutators leave alone the blocks that blocks_set_aside named, while there are others. When the run
 * would put more than -Xmx of memory behind the heap, a TAKER_MUTATOR gives other blocks' memory back, and a
 * TAKER_PATIENT_MUTATOR gets nothing. */
typedef enum { TAKER_MUTATOR, TAKER_PATIENT_MUTATOR, TAKER_COLLECTOR } Taker;
BlockRun blocks_take(Taker taker, uint32_t least, uint32_t most, BlockState state);

/* Lengthens the range by a run that adjoins it, or else moves it to the run. */
void blocks_continue_range(BlockRange *range, BlockRun run);

/* Frees the whole blocks in the range. */
void blocks_release_unused(BlockRange *range);

/* Keeps the lowest free blocks that are backed by memory for the next pause, which then takes no page faults. */
void blocks_set_aside(size_t size_bytes);

/* Counts as backed the first run without memory, within one huge page, among the lowest `size_bytes` of free blocks,
 * and returns it; the count is 0 if there is none. blocks_fault_in, which needs no lock, then has the OS back it. */
BlockRun blocks_claim_unbacked(size_t size_bytes);
void blocks_fault_in(BlockRun run);

/* What blocks_fault_in has cost so far; 0 before it is first called. */
double blocks_fault_nanos_per_byte(void);

/* Whether touching a run just taken may have the OS clear a huge page. */
bool blocks_await_huge_page(BlockRun run);

/* The first block that blocks_take would now give, if that would then await a huge page; else 0. */
uint32_t blocks_peek_unbacked(Taker taker, uint32_t count);

/* Zeroes a range of blocks that a mutator has just taken, skipping what the OS has zeroed. Needs no lock. */
void blocks_zero(char *start, char *end);

/* Makes a free block usable, with no starts and, if it is to be old, clean cards. */
void block_occupy(uint32_t block, BlockState state);
void block_release(uint32_t block);

/* Returns free blocks' memory to the OS, highest first, until no more than `size_bytes` is backed. */
void blocks_trim(size_t size_bytes);

/* Overwrites the space between the objects of a block that has starts. */
void block_poison_gaps(uint32_t block);

/* Pins are counted by block, and need no lock. */
void block_pin(uint32_t block);
void block_unpin(uint32_t block);
bool block_is_pinned(uint32_t block);

/* False until the first pin of a block whose objects a young collection would copy. */
bool blocks_may_be_pinned(void);

/* The first young block at or after `from`, or 0. It passes quickly over the others. */
uint32_t blocks_find_young(uint32_t from);

#define YOUNG_BLOCKS_FOR_EACH(block) \
    for (uint32_t block = blocks_find_young(1); (block); (block) = blocks_find_young((block) + 1))
#endif
