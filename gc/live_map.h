/* live_map.h: what a full collection knows of the heap: a bit for each word of each live object, and from those bits
 * where each object goes. Between full collections the map is all zeros.
 * The objects that start in one block are its group. A group moves as one and closes up, so an object's new place is
 * its chunk's `destination` plus the live words before it in the chunk: one cache line answers. */
#ifndef TENURE_GC_LIVE_MAP_H
#define TENURE_GC_LIVE_MAP_H
#include "gc/blocks.h"

enum { CHUNK_WORDS = 32, BLOCK_CHUNKS = BLOCK_WORDS / CHUNK_WORDS, ZONE_COUNT = 63 };

#define ZONE_OF_ANY_GROUP (UINT64_C(1) << ZONE_COUNT)

typedef struct {
    uint32_t bits;
    Ref destination;
} LiveChunk;

typedef struct {
    /* From marking. */
    volatile uint64_t zones; /* a bit for each zone that the group refers to, and ZONE_OF_ANY_GROUP */
    Ref cover;               /* the live object that reaches in from an earlier block */

    /* From planning. */
    Ref start, end;       /* of the group */
    uint32_t group_words; /* live in the group */
    Ref destination;
    uint16_t overhang_words; /* of `cover`, in this block */
    uint16_t live_words;     /* in this block, whichever group they belong to */
    bool is_occupied;        /* once all groups have moved */
} LiveBlock;

typedef struct {
    LiveChunk *chunks;
    LiveBlock *blocks;
    uint8_t *moves;       /* by block: whether its group does */
    uint32_t block_count; /* in use, or below one that is */
    uint32_t zone_shift;  /* cuts those blocks into at most ZONE_COUNT zones */
} LiveMap;

extern LiveMap live_map;

void live_map_initialize(void);

/* Gives the map's memory back to the OS. */
void live_map_release(void);

static inline bool live_map_has(Ref word)
{
    return live_map.chunks[word / CHUNK_WORDS].bits >> (word % CHUNK_WORDS) & 1;
}

static inline uint64_t live_map_zone(Ref ref)
{
    return UINT64_C(1) << (ref >> live_map.zone_shift);
}

/* The first word in [from, end) that is live, or dead, as `is_live` says; `end` if there is none. */
static inline Ref live_map_find(Ref from, Ref end, bool is_live)
{
    uint32_t flip = is_live ? 0 : UINT32_MAX;
    for (; from < end; from = (from | (CHUNK_WORDS - 1)) + 1) {
        uint32_t bits = (live_map.chunks[from / CHUNK_WORDS].bits ^ flip) >> (from % CHUNK_WORDS);
        if (bits)
            return MIN(from + (Ref)__builtin_ctz(bits), end);
    }
    return end;
}

static inline bool live_block_is_empty(uint32_t block)
{
    return !live_map.blocks[block].zones && !live_map.blocks[block].cover;
}

/* Where a live object goes. Null stays null. */
static inline Ref live_map_forward(Ref ref)
{
    if (!live_map.moves[block_of(ref)])
        return ref;
    LiveChunk chunk = live_map.chunks[ref / CHUNK_WORDS];
    return chunk.destination + (Ref)__builtin_popcount(chunk.bits & ((1U << (ref % CHUNK_WORDS)) - 1));
}
#endif
