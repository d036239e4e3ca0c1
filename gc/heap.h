/* heap.h: what the rest of the VM may ask of the heap. */
#ifndef TENURE_GC_HEAP_H
#define TENURE_GC_HEAP_H
#include "object/mutator.h"

/* Reserves the heap as the flags say, and writes the sizes that it chose back to them. Impossible or contradictory
 * sizes end in fail_startup. */
void heap_initialize(void);

/* Zeroed memory from one of the thread's buffers, or NULL if it has too little. The caller writes the header, and an
 * array's length or a mirror's size, before it can reach a safepoint. Under GCStressInterval the buffers stay empty. */
static inline Object *buffer_try_allocate(AllocationBuffer *buffer, size_t size_bytes)
{
    char *start = buffer->top;
    if (UNLIKELY(size_bytes > (size_t)(buffer->limit - start)))
        return nullptr;
    buffer->top = start + size_bytes;
    if (!start)
        unreachable();
    return (Object *)start;
}

static inline Object *heap_try_allocate(Thread *t, size_t size_bytes)
{
    return buffer_try_allocate(&thread_mutator(t)->buffer, size_bytes);
}

typedef struct {
    Object *object;       /* NULL, with nothing pending, when the heap is exhausted */
    size_t sampled_bytes; /* if not 0, the object is a sample that stands for this much: see samples.h */
} Allocation;

/* The same, refilling the buffer and collecting as needed. A pretenured object is old, unless it is large or a sample.
 */
MAY_GC Allocation heap_allocate(Thread *t, size_t size_bytes, bool is_pretenured);

/* A direct buffer is about to get this much native memory. Many of them bring the next collection forward. */
void heap_note_direct_buffer(Thread *t, size_t size_bytes);

/* Gives back the buffers of a thread that is about to leave. */
void heap_retire_buffers(Thread *t);

/* Runs a full collection. `cause` goes in the log, as in "System.gc()". */
MAY_GC void heap_collect_fully(Thread *t, const char *cause, bool clear_soft_references);

/* Runs the collection that a full nursery would, which is a young one unless the old generation is full too. */
MAY_GC void heap_collect_young(Thread *t, const char *cause);

/* Gives memory back to the OS if the program has gone quiet, which may take a full collection. Some thread calls it
 * now and then; it returns the milliseconds until the next call is due, or 0 if none ever is. */
MAY_GC int64_t heap_tend_idle(Thread *t);

/* A pinned object stays where it is, and holds off no collection. Pins nest. */
void heap_pin(Object *object);
void heap_unpin(Object *object);

/* Takes the references that collections have cleared, linked through `discovered`. */
Object *heap_take_pending_references(void);
bool heap_has_pending_references(void);

typedef struct {
    size_t used_bytes, committed_bytes, max_bytes;
} HeapUsage;

HeapUsage heap_usage(void);
#endif
