/* live_map.c: the memory of the live map, which is touched only where objects are live. */
#include "gc/live_map.h"
#include <sys/mman.h>

LiveMap live_map;

void live_map_initialize(void)
{
    live_map.chunks = blocks_reserve_table(BLOCK_CHUNKS * sizeof(LiveChunk));
    live_map.blocks = blocks_reserve_table(sizeof(LiveBlock) + sizeof(uint8_t));
    live_map.moves = (uint8_t *)(live_map.blocks + blocks.reserved_count);
}

void live_map_release(void)
{
    madvise(live_map.chunks, (size_t)blocks.high_water * BLOCK_CHUNKS * sizeof(LiveChunk), MADV_DONTNEED);
}
