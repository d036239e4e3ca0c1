/* layout.h: decides where each group of live objects goes. Groups slide down in order, around those that stay. */
#ifndef TENURE_GC_LAYOUT_H
#define TENURE_GC_LAYOUT_H
#include "gc/live_map.h"

/* The unit of a task, and of the decision to leave dense data where it is. */
enum { SEGMENT_BLOCKS = 8 };

typedef struct {
    size_t live_bytes;
    size_t young_live_bytes; /* what a young collection would at least have copied */
    uint64_t moving_zones;
} Layout;

/* Completes the live map after marking, occupies the free blocks that groups move into, and leaves starts only for old
 * objects that stay. If `is_maximal`, only pinned groups stay; otherwise so do dense and large ones. */
Layout layout_plan(bool is_maximal);

static inline uint32_t segment_count(void)
{
    return (live_map.block_count + SEGMENT_BLOCKS - 1) / SEGMENT_BLOCKS;
}

/* The segment's blocks end here. */
static inline uint32_t segment_end(uint32_t segment)
{
    return MIN((segment + 1) * SEGMENT_BLOCKS, live_map.block_count);
}
#endif
