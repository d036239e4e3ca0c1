/* low_memory.h: zeroed blocks below 2 GB, for metadata arenas and symbols. A block's size is a power of two, and it is
 * aligned to that size. Locking: the caller holds LOCK_METADATA. */
#ifndef TENURE_BASE_LOW_MEMORY_H
#define TENURE_BASE_LOW_MEMORY_H
#include "base/defs.h"

enum { LOW_MEMORY_MIN_BYTES = 1 << 10 };

static inline size_t round_up_to_power_of_two(size_t value)
{
    return (size_t)1 << (64 - __builtin_clzl(value - 1));
}

/* NULL if the address space has no such block. */
void *low_memory_alloc(size_t size_bytes);
void low_memory_free(void *block, size_t size_bytes);

/* Whether a block of this size could be had. */
bool low_memory_has_room(size_t size_bytes);
#endif
