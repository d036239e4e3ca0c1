/* mutator.h: the part of a Thread that the rooms below threads/ use. Only its own thread touches it, and the
 * collector while the world is stopped. */
#ifndef TENURE_OBJECT_MUTATOR_H
#define TENURE_OBJECT_MUTATOR_H
#include "object/object.h"

/* The thread's allocation buffer:  start .. objects .. top .. zeroed .. limit .. not yet zeroed .. end */
typedef struct {
    char *top, *limit;
    char *start, *end;
    size_t next_size_bytes;
} AllocationBuffer;

typedef struct HandleChunk HandleChunk;

/* A stack of references, in chunks; all zeros is empty. */
typedef struct {
    Ref *top, *limit;
    HandleChunk *chunk;
} HandleArea;

typedef struct {
    AllocationBuffer buffer;
    HandleArea handles;
    Ref pending_exception;
    uint32_t no_safepoint_depth; /* counted in the debug build */
    uint64_t allocated_bytes;    /* before buffer.start */
    /* Set by a pause that leaves none of the thread's roots young, so that later ones can skip it. Cleared whenever the
     * thread goes on running, and by whoever else changes one of its roots. */
    bool roots_are_old;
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
