/* generations.h: how much each generation holds, and the plan in force.
 * Locking: written under LOCK_HEAP, or while the world is stopped. */
#ifndef TENURE_GC_GENERATIONS_H
#define TENURE_GC_GENERATIONS_H
#include "gc/policy.h"

typedef struct {
    PolicyConfig config;
    Plan plan;
    size_t nursery_bytes;  /* handed out since the last pause */
    size_t born_old_bytes; /* the same, for objects that skip the nursery */
    size_t direct_bytes;   /* the same, for the memory of direct buffers */
    uint64_t allocated_before_pause_bytes;
    size_t survivor_bytes, old_bytes;
    size_t metadata_limit_bytes; /* class metadata beyond this calls for a full collection */
    volatile uint64_t pause_count;
} Generations;

extern Generations generations;

/* All that has been handed out since the start. Approximate without the lock. */
static inline uint64_t generations_allocated_bytes(void)
{
    return generations.allocated_before_pause_bytes + generations.nursery_bytes + generations.born_old_bytes;
}
#endif
