/* layout.c: measures the groups in parallel, places them in one short serial pass, and fills in the map's chunks. */
#pragma GCC target("popcnt")
#include "gc/layout.h"
#include "gc/policy.h"
#include "gc/workers.h"
#include "object/known.h"
#include <string.h>

enum { SEGMENT_EFFORT = 64 };

static LiveChunk *chunks_of(uint32_t block)
{
    return live_map.chunks + (size_t)block * BLOCK_CHUNKS;
}

static void measure_block(uint32_t block)
{
    LiveBlock *live = &live_map.blocks[block];
    Ref first = block_first_word(block), end = block_first_word(block + 1);
    live->live_words = live->overhang_words =
        live->cover ? (uint16_t)(MIN(end_of_object(live->cover), end) - first) : 0;
    if (!live->zones)
        return;
    const LiveChunk *chunks = chunks_of(block);
    uint32_t words = 0, last = BLOCK_CHUNKS - 1;
    for (int i = 0; i < BLOCK_CHUNKS; i++)
        words += (uint32_t)__builtin_popcount(chunks[i].bits);
    while (!chunks[last].bits)
        last--;
    Ref overhanging = block + 1 < live_map.block_count ? live[1].cover : 0;
    live->live_words = (uint16_t)words;
    live->start = live_map_find(first + live->overhang_words, end, true);
    live->end = overhanging ? end_of_object(overhanging)
                            : first + (last + 1) * CHUNK_WORDS - (Ref)__builtin_clz(chunks[last].bits);
    live->group_words = words - live->overhang_words + (overhanging ? live->end - end : 0);
}

static void measure_task(Worker *worker, uint32_t segment)
{
    (void)worker;
    for (uint32_t block = segment * SEGMENT_BLOCKS; block < segment_end(segment); block++)
        measure_block(block);
}

static bool segment_is_dense(uint32_t segment, uint32_t dense_percent)
{
    size_t live_words = 0;
    for (uint32_t block = segment * SEGMENT_BLOCKS; block < segment_end(segment); block++)
        live_words += live_map.blocks[block].live_words;
    size_t usable_blocks = SEGMENT_BLOCKS - (segment == 0);
    return live_words * 100 >= usable_blocks * BLOCK_WORDS * dense_percent;
}

typedef struct {
    Ref cursor;     /* the lowest word that a group may move to */
    uint32_t fence; /* no group before this block stays above the cursor */
} Placement;

/* Finds room for the block's group, skipping the groups before it that stay. */
static Ref place(Placement *placement, uint32_t block)
{
    uint32_t words = live_map.blocks[block].group_words;
    for (; placement->fence < block; placement->fence++) {
        const LiveBlock *fence = &live_map.blocks[placement->fence];
        if (!fence->zones || live_map.moves[placement->fence] || fence->end <= placement->cursor)
            continue;
        if (placement->cursor + words <= fence->start)
            break;
        placement->cursor = fence->end;
    }
    placement->cursor += words;
    return placement->cursor - words;
}

static void occupy(Ref start, Ref end)
{
    for (uint32_t block = block_of(start); block <= block_of(end - 1); block++) {
        live_map.blocks[block].is_occupied = true;
        if (blocks.states[block] == BLOCK_FREE)
            block_occupy(block, BLOCK_OLD);
    }
}

/* Returns the zones that moving groups start in. */
static uint64_t place_groups(bool is_maximal, uint32_t dense_percent)
{
    Placement placement = {block_first_word(1), 1};
    uint64_t moving_zones = 0;
    for (uint32_t segment = 0; segment < segment_count(); segment++) {
        bool is_dense = !is_maximal && segment_is_dense(segment, dense_percent);
        for (uint32_t block = segment * SEGMENT_BLOCKS; block < segment_end(segment); block++) {
            LiveBlock *live = &live_map.blocks[block];
            if (!live->zones)
                continue;
            bool is_large = (size_t)live->group_words << REF_SHIFT >= LARGE_OBJECT_BYTES;
            bool stays = is_dense || (is_large && !is_maximal) || block_is_pinned(block);
            live->destination = stays ? live->start : place(&placement, block);
            Ref end = stays ? live->end : live->destination + live->group_words;
            occupy(live->destination, end);
            if (end != live->end) {
                live_map.moves[block] = true;
                moving_zones |= live_map_zone(live->start);
            }
        }
    }
    return moving_zones;
}

static void fill_in_destinations(uint32_t block)
{
    const LiveBlock *live = &live_map.blocks[block];
    LiveChunk *chunks = chunks_of(block);
    Ref destination = live->destination - live->overhang_words;
    for (int i = 0; i < BLOCK_CHUNKS; i++) {
        chunks[i].destination = destination;
        destination += (Ref)__builtin_popcount(chunks[i].bits);
    }
}

static void drop_stale_starts(uint32_t block)
{
    const LiveBlock *live = &live_map.blocks[block];
    if (live->cover || blocks.covers[block])
        blocks.covers[block] = live_map.moves[block_of(live->cover)] ? 0 : live->cover;
    if (!(blocks.states[block] & BLOCK_HAS_STARTS))
        return;
    uint64_t *starts = block_starts(block);
    if (!live->zones || live_map.moves[block]) {
        memset(starts, 0, BLOCK_CARDS * sizeof(uint64_t));
        return;
    }
    const LiveChunk *chunks = chunks_of(block);
    for (size_t card = 0; card < BLOCK_CARDS; card++)
        starts[card] &= (uint64_t)chunks[2 * card + 1].bits << CHUNK_WORDS | chunks[2 * card].bits;
}

static void complete_task(Worker *worker, uint32_t segment)
{
    (void)worker;
    for (uint32_t block = segment * SEGMENT_BLOCKS; block < segment_end(segment); block++) {
        if (live_map.moves[block])
            fill_in_destinations(block);
        drop_stale_starts(block);
    }
}

Layout layout_plan(bool is_maximal)
{
    workers_run(&(Phase){segment_count(), SEGMENT_EFFORT, measure_task, nullptr});
    Layout layout = {};
    for (uint32_t block = 1; block < live_map.block_count; block++) {
        size_t live_bytes = (size_t)live_map.blocks[block].live_words << REF_SHIFT;
        layout.live_bytes += live_bytes;
        if ((blocks.states[block] & (BLOCK_YOUNG | BLOCK_IS_LARGE)) == BLOCK_YOUNG)
            layout.young_live_bytes += live_bytes;
    }
    layout.moving_zones =
        place_groups(is_maximal, policy_dense_percent(layout.live_bytes, blocks_bytes(blocks.max_count)));
    workers_run(&(Phase){segment_count(), SEGMENT_EFFORT, complete_task, nullptr});
    return layout;
}
