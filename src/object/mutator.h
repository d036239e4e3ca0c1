/* mutator.h: the part of a Thread that the rooms below threads/ use. Only its own thread touches it, and the
 * collector while the world is stopped. */
#ifndef TENURE_OBJECT_MUTATOR_H
#define TENURE_OBJECT_MUTATOR_H
#include "object/object.h"

/* An allocation buffer:  .. objects .. top .. zeroed .. limit .. not yet zeroed .. end
 * The fast path sees only the window up to `limit`. */
typedef struct {
    char *top, *limit;
    uint32_t window_bytes;   /* before `limit`: those that are not yet accounted for */
    uint32_t spare_bytes;    /* from `limit` to the end */
    int32_t bytes_to_sample; /* from `limit` to the next byte whose object is sampled */
    uint32_t next_size_bytes : 31;
    uint32_t is_sampling : 1;
} AllocationBuffer;

typedef struct HandleChunk HandleChunk;

/* A stack of references, in chunks; all zeros is empty. */
typedef struct {
    Ref *top, *limit;
    HandleChunk *chunk;
} HandleArea;

typedef struct {
    AllocationBuffer buffer, old_buffer; /* the second is for pretenured sites */
    HandleArea handles;
    Ref pending_exception;
    uint16_t no_safepoint_depth; /* counted in the debug build */
    /* Set by a pause that leaves none of the thread's roots young, so that later ones can skip it. Cleared whenever the
     * thread goes on running, and by whoever else changes one of its roots. */
    bool roots_are_old;
    uint64_t allocated_bytes; /* before the buffers' windows */
} Mutator;

/* A Thread begins with its Mutator. */
static inline Mutator *thread_mutator(Thread *t)
{
    return (Mutator *)t;
}

static inline bool exception_pending(Thread *t)
{
    return UNLIKELY(thread_mutator(t)->pending_exception);
}

static inline Mutator *no_safepoint_begin(Thread *t)
{
    thread_mutator(t)->no_safepoint_depth += TENURE_DEBUG;
    return thread_mutator(t);
}

static inline void no_safepoint_end(Mutator **mutator)
{
    (*mutator)->no_safepoint_depth -= TENURE_DEBUG;
}

/* Until the scope closes, the debug build aborts in whatever could collect. */
#define NO_SAFEPOINT(t) \
    Mutator *CONCAT(no_safepoint_, __LINE__) __attribute__((cleanup(no_safepoint_end), unused)) = no_safepoint_begin(t)
#define ASSERT_MAY_GC(t) ASSERT(!thread_mutator(t)->no_safepoint_depth)
#endif
