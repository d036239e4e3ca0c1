/* nursery.h: hands out memory to threads, and never collects. Threads carve their buffers from one shared run of
 * blocks, and zero them a piece at a time, just before use. Large objects take blocks of their own.
 * In an old buffer, and while the plan is to promote untraced, a thread records the starts of each piece that it has
 * filled. */
#ifndef TENURE_GC_NURSERY_H
#define TENURE_GC_NURSERY_H
#include "gc/blocks.h"
#include "object/mutator.h"

/* Zeroed at once: well within the first-level cache. Compiled code prefetches this far ahead of each allocation, so the
 * next piece is in the second-level cache by its turn. */
enum { PIECE_BYTES = 8 << 10 };

/* Memory that belongs to a thread but may still have to be zeroed, which is best done outside a pause. */
typedef struct {
    char *start; /* NULL if there was none */
    size_t unzeroed_bytes;
    BlockRun own_blocks;
} Grant;

typedef enum { WITHIN_BACKED_MEMORY, WITHIN_PLAN, WITHIN_MAX_HEAP } Allowance;

typedef struct {
    Mutator *mutator;
    size_t size_bytes;
    bool is_pretenured;
} Demand;

/* Once for each demand, before any grant: returns the bytes that the object stands for as a sample, or 0. A sample is
 * born young whatever its site, so that it shows whether pretenuring is still right. */
size_t nursery_draw_sample(Demand *demand);

Grant nursery_grant(Demand demand, Allowance allowance);

/* A thread counts as stopped while it zeroes a large object, which may be old by the time that it is returned. */
MAY_GC Object *nursery_zero(Thread *t, Grant grant);

/* After a refusal. Page faults can take milliseconds, and a thread in one would keep all others waiting for a pause to
 * begin. So new huge pages for buffers, and the blocks that the next pause will copy into, are faulted in by threads
 * that count as stopped. Does or awaits a part of that; false if there is nothing left to do. */
MAY_GC bool nursery_back_memory(Thread *t);

/* Before a grant: the same for the page that a large object's header would lie in, which a running thread writes. */
MAY_GC void nursery_back_header(Thread *t, size_t size_bytes);

/* Skips to a round number of bytes handed out, so that small differences in what `t` has allocated so far do not move
 * the next collection. */
void nursery_round_up(Thread *t);

/* At the start of a pause: takes back every thread's young buffer, and its old one if objects in that may move. */
void nursery_retire_all(bool includes_old);
#endif
