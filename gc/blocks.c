/* blocks.c: reserves the heap, hands out its blocks first-fit, and gives their memory back. */
#include "gc/blocks.h"
#include "base/atomics.h"
#include "base/clock.h"
#include "base/flags.h"
#include "object/known.h"
#include <errno.h>
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 * MB)
/* A small program stays within this much of the heap, and is spared the footprint of huge pages. */
#define SMALL_PAGES_BYTES (2 * MB)

enum { RUN_CLASSES = 21 };

typedef enum {
    BACKING_NONE,
    BACKING_FRESH, /* taken for the first time since the OS zeroed it */
    BACKING_USED,
} Backing;

Blocks blocks;
static uint8_t backings[MAX_BLOCKS];
static volatile uint32_t pins[MAX_BLOCKS];
static volatile bool may_have_pins;
static volatile uint64_t fault_nanos, faulted_bytes;

/* Where the search for a run of 2^k to 2^(k+1) - 1 blocks resumes, so that searches between pauses add up to one. */
static uint32_t mutator_rovers[RUN_CLASSES], collector_rovers[RUN_CLASSES];

static char *reserve(size_t size_bytes)
{
    char *start = mmap(nullptr, size_bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        fail_startup("Could not reserve enough space for a heap of %zu KB: %s. Lower -Xmx.",
                     blocks_bytes(blocks.max_count) / KB, strerror(errno));
    return (char *)align_up((uintptr_t)start, HUGE_PAGE_BYTES);
}

static void advise_pages(char *start, size_t size_bytes, size_t small_bytes)
{
    small_bytes = flags.UseTransparentHugePages ? MIN(small_bytes, size_bytes) : size_bytes;
    /* A kernel without huge pages refuses both, and small pages then serve. */
    madvise(start, small_bytes, MADV_NOHUGEPAGE);
    madvise(start + small_bytes, size_bytes - small_bytes, MADV_HUGEPAGE);
}

void *blocks_reserve_table(size_t bytes_per_block)
{
    size_t size_bytes = align_up(bytes_per_block * blocks.reserved_count, PAGE_BYTES);
    char *table = reserve(size_bytes);
    advise_pages(table, size_bytes, HUGE_PAGE_BYTES);
    return table;
}

static void pretouch(uint32_t count)
{
    for (uint32_t block = 1; block <= count; block++) {
        for (size_t offset = 0; offset < BLOCK_BYTES; offset += PAGE_BYTES)
            *(volatile char *)(block_address(block) + offset) = 0;
        backings[block] = BACKING_USED;
    }
    blocks.touched_count = count;
    blocks.high_water = count + 1;
}

void blocks_initialize(size_t initial_bytes, size_t max_bytes)
{
    /* Twice -Xmx, so that a large object seldom has to wait for a compaction to find a run. The last block of the
     * references' range stays out, so that the end of any object is a Ref too. */
    blocks.max_count = (uint32_t)(max_bytes >> BLOCK_SHIFT);
    blocks.reserved_count = MIN(2 * blocks.max_count + 1, MAX_BLOCKS - 1U);
    blocks.high_water = 1;
    blocks.poisons = flags.GCStressInterval || flags.VerifyBeforeGC || flags.VerifyAfterGC;
    size_t reserved_bytes = blocks_bytes(blocks.reserved_count + 1);
    heap_base = reserve(CARD_TABLE_BYTES + reserved_bytes) + CARD_TABLE_BYTES;
    advise_pages((char *)block_cards(0), CARD_TABLE_BYTES, CARD_TABLE_BYTES); /* see card_pages.h */
    advise_pages(heap_base, reserved_bytes, SMALL_PAGES_BYTES);
    blocks.starts = blocks_reserve_table(BLOCK_CARDS * sizeof(uint64_t));
    if (flags.AlwaysPreTouch)
        pretouch((uint32_t)(initial_bytes >> BLOCK_SHIFT));
}

void block_occupy(uint32_t block, BlockState state)
{
    if (block < blocks.high_water)
        ASAN_UNPOISON_MEMORY_REGION(block_address(block), BLOCK_BYTES);
    if (state == BLOCK_OLD)
        memset(block_cards(block), CARD_CLEAN, BLOCK_CARDS);
    blocks.touched_count += backings[block] == BACKING_NONE;
    backings[block] = backings[block] == BACKING_NONE ? BACKING_FRESH : BACKING_USED;
    blocks.used_count++;
    blocks.high_water = MAX(blocks.high_water, block + 1);
    atomic_store_u8(&blocks.states[block], state);
}

void block_release(uint32_t block)
{
    if (blocks.states[block] & BLOCK_HAS_STARTS) {
        bool is_inside_large = (blocks.states[block] & BLOCK_IS_LARGE) && blocks.covers[block];
        if (!is_inside_large)
            memset(block_starts(block), 0, BLOCK_CARDS * sizeof(uint64_t));
        blocks.covers[block] = 0;
    }
    if (UNLIKELY(blocks.poisons))
        memset(block_address(block), POISON_BYTE, BLOCK_BYTES);
    ASAN_POISON_MEMORY_REGION(block_address(block), BLOCK_BYTES);
    blocks.states[block] = BLOCK_FREE;
    blocks.used_count--;
}

static BlockRun find_run(uint32_t from, uint32_t least, uint32_t most)
{
    while (from < blocks.reserved_count) {
        const uint8_t *found = memchr(blocks.states + from, BLOCK_FREE, blocks.reserved_count - from);
        if (!found)
            break;
        BlockRun run = {(uint32_t)(found - blocks.states), 1};
        uint32_t limit = MIN(most, blocks.reserved_count - run.first);
        while (run.count < limit && found[run.count] == BLOCK_FREE)
            run.count++;
        if (run.count >= least)
            return run;
        from = run.first + run.count;
    }
    return (BlockRun){};
}

static bool overcommits(BlockRun run)
{
    uint32_t touched_count = blocks.touched_count;
    for (uint32_t i = 0; i < run.count; i++)
        touched_count += backings[run.first + i] == BACKING_NONE;
    return touched_count > MAX(blocks.max_count, blocks.touched_count);
}

static uint32_t *rover_for(Taker taker, uint32_t least)
{
    return &(taker == TAKER_COLLECTOR ? collector_rovers : mutator_rovers)[31 - __builtin_clz(least)];
}

static BlockRun choose_run(Taker taker, uint32_t least, uint32_t most)
{
    if (blocks.used_count + least > blocks.max_count)
        return (BlockRun){};
    most = MIN(MAX(least, most), blocks.max_count - blocks.used_count);
    BlockRun run = find_run(MAX(*rover_for(taker, least), 1U), least, most);
    if (!run.count || (taker != TAKER_COLLECTOR && overcommits(run)))
        run = find_run(1, least, most);
    return taker == TAKER_PATIENT_MUTATOR && overcommits(run) ? (BlockRun){} : run;
}

BlockRun blocks_take(Taker taker, uint32_t least, uint32_t most, BlockState state)
{
    BlockRun run = choose_run(taker, least, most);
    if (!run.count)
        return run;
    *rover_for(taker, least) = run.first + run.count;
    for (uint32_t i = 0; i < run.count; i++)
        block_occupy(run.first + i, state);
    if (taker == TAKER_MUTATOR && blocks.touched_count > blocks.max_count)
        blocks_trim(blocks_bytes(blocks.max_count));
    return run;
}

void blocks_release_unused(BlockRange *range)
{
    for (; range->end - range->top >= BLOCK_BYTES; range->end -= BLOCK_BYTES)
        block_release(block_of(word_at(range->end)) - 1);
}

void blocks_continue_range(BlockRange *range, BlockRun run)
{
    if (block_address(run.first) != range->end) {
        blocks_release_unused(range);
        range->top = block_address(run.first);
    }
    range->end = block_address(run.first + run.count);
}

void blocks_set_aside(size_t size_bytes)
{
    uint32_t block = 1;
    for (uint32_t left = blocks_for(size_bytes); left && block < blocks.high_water;) {
        BlockRun run = find_run(block, 1, left);
        block = run.count ? MIN(run.first + run.count, blocks.high_water) : blocks.high_water;
        left -= run.count;
    }
    for (int i = 0; i < RUN_CLASSES; i++) {
        mutator_rovers[i] = block;
        collector_rovers[i] = 1;
    }
}

/* `first` has no memory behind it. */
static BlockRun claim_unbacked(uint32_t first, uint32_t end)
{
    end = MIN(end, (uint32_t)align_up(first + 1, HUGE_PAGE_BYTES / BLOCK_BYTES));
    uint32_t block = first;
    for (; block < end && backings[block] == BACKING_NONE && blocks.touched_count < blocks.max_count; block++) {
        backings[block] = BACKING_USED;
        blocks.touched_count++;
        blocks.high_water = MAX(blocks.high_water, block + 1);
    }
    return (BlockRun){first, block - first};
}

BlockRun blocks_claim_unbacked(size_t size_bytes)
{
    for (uint32_t from = 1, left = blocks_for(size_bytes); left;) {
        BlockRun run = find_run(from, 1, left);
        if (!run.count)
            break;
        from = run.first + run.count;
        left -= run.count;
        const uint8_t *found = memchr(backings + run.first, BACKING_NONE, run.count);
        if (found)
            return claim_unbacked((uint32_t)(found - backings), from);
    }
    return (BlockRun){};
}

static bool is_in_huge_page(uint32_t block)
{
    return flags.UseTransparentHugePages && blocks_bytes(block) >= SMALL_PAGES_BYTES;
}

bool blocks_await_huge_page(BlockRun run)
{
    return is_in_huge_page(run.first + run.count - 1) && memchr(backings + run.first, BACKING_FRESH, run.count);
}

uint32_t blocks_peek_unbacked(Taker taker, uint32_t count)
{
    uint32_t first = choose_run(taker, count, count).first;
    return is_in_huge_page(first) && backings[first] == BACKING_NONE ? first : 0;
}

/* It writes nothing, so the blocks may have been taken meanwhile. Before Linux 5.14 it fails, and the pause faults. */
void blocks_fault_in(BlockRun run)
{
    int64_t start_nanos = clock_uptime_nanos();
    if (madvise(block_address(run.first), blocks_bytes(run.count), MADV_POPULATE_WRITE) != 0)
        return;
    atomic_add_u64(&fault_nanos, (uint64_t)(clock_uptime_nanos() - start_nanos));
    atomic_add_u64(&faulted_bytes, blocks_bytes(run.count));
}

double blocks_fault_nanos_per_byte(void)
{
    return (double)fault_nanos / (double)MAX(faulted_bytes, 1U);
}

void blocks_zero(char *start, char *end)
{
    for (uint32_t block = block_of(word_at(start)); start < end; start = block_address(++block)) {
        while (block_address(block) < end && backings[block] != BACKING_FRESH)
            block++;
        if (block_address(block) > start)
            memset(start, 0, (size_t)(MIN(block_address(block), end) - start));
    }
}

static void discard_whole_pages(const void *start, const void *end)
{
    uintptr_t first = align_up((uintptr_t)start, PAGE_BYTES), limit = align_down((uintptr_t)end, PAGE_BYTES);
    GUARANTEE(limit <= first || madvise((void *)first, limit - first, MADV_DONTNEED) == 0);
}

static void give_back(uint32_t first, uint32_t end)
{
    discard_whole_pages(block_address(first), block_address(end));
    discard_whole_pages(block_starts(first), block_starts(end));
    discard_whole_pages(block_cards(first), block_cards(end));
}

void blocks_trim(size_t size_bytes)
{
    uint32_t goal = MAX(blocks_for(size_bytes), blocks.used_count);
    for (uint32_t block = blocks.high_water - 1; block > 0 && blocks.touched_count > goal;) {
        uint32_t end = block + 1;
        for (; block > 0 && blocks.touched_count > goal && blocks.states[block] == BLOCK_FREE && backings[block];
             block--) {
            backings[block] = BACKING_NONE;
            blocks.touched_count--;
        }
        if (block + 1 == end)
            block--;
        else
            give_back(block + 1, end);
    }
}

Ref starts_find_before(Ref card_word)
{
    uint32_t block = block_of(card_word);
    for (size_t card = card_word / CARD_WORDS; card-- > (size_t)block * BLOCK_CARDS;) {
        uint64_t starts = blocks.starts[card];
        if (starts)
            return (Ref)(card * CARD_WORDS + CARD_WORDS - 1 - (size_t)__builtin_clzll(starts));
    }
    return blocks.covers[block];
}

Ref starts_find_next(Ref from, Ref end)
{
    for (; from < end; from = (from | (CARD_WORDS - 1)) + 1) {
        uint64_t starts = blocks.starts[from / CARD_WORDS] >> (from % CARD_WORDS);
        if (starts)
            return from + (Ref)__builtin_ctzll(starts);
    }
    return end;
}

void block_poison_gaps(uint32_t block)
{
    Ref end = block_first_word(block + 1);
    Ref gap = blocks.covers[block] ? end_of_object(blocks.covers[block]) : block_first_word(block);
    while (gap < end) {
        Ref next = starts_find_next(gap, end);
        if (next > gap)
            memset(ref_decode_nonnull(gap), POISON_BYTE, (size_t)(next - gap) << REF_SHIFT);
        gap = next < end ? end_of_object(next) : end;
    }
}

void block_pin(uint32_t block)
{
    if (!may_have_pins && (blocks.states[block] & (BLOCK_YOUNG | BLOCK_IN_PLACE)) == BLOCK_YOUNG)
        may_have_pins = true;
    atomic_add_u32(&pins[block], 1);
}

void block_unpin(uint32_t block)
{
    GUARANTEE(atomic_add_u32(&pins[block], UINT32_MAX) > 0);
}

bool block_is_pinned(uint32_t block)
{
    return pins[block];
}

uint32_t blocks_find_young(uint32_t from)
{
    while (from < blocks.high_water) {
        uint64_t states = BLOCK_YOUNG;
        if (from % sizeof(states) == 0)
            memcpy(&states, blocks.states + from, sizeof(states));
        if (!(states & UINT64_C(0x0101010101010101) * BLOCK_YOUNG))
            from += sizeof(states);
        else if (blocks.states[from] & BLOCK_YOUNG)
            return from;
        else
            from++;
    }
    return 0;
}

bool blocks_may_be_pinned(void)
{
    return may_have_pins;
}
