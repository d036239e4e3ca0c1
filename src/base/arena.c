/* arena.c: chunks grow with their arena, so that a small arena wastes little and a large one refills rarely.
 * Locking: threads bump a metadata arena's `top` with a CAS. LOCK_METADATA guards the rest, and `limit` changes only
 * while `top` is NULL. */
#include "base/arena.h"
#include "base/atomics.h"
#include "base/flags.h"
#include "base/lock.h"
#include "base/low_memory.h"
#include "base/memory.h"
#include <string.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size_bytes;
};

enum {
    WORD_BYTES = 8,
    SCRATCH_FIRST_CHUNK_BYTES = 4 << 10,
    METADATA_FIRST_CHUNK_BYTES = 2 << 10,
    USUAL_CHUNK_LIMIT_BYTES = 128 << 10,
    METADATA_HEADROOM_BYTES = 2 << 20,
};

#define METADATA_LIMIT_BYTES (1792 * MB)

static volatile size_t metadata_bytes;

static ArenaChunk *add_chunk(Arena *arena, size_t needed_bytes)
{
    ArenaChunk *chunk;
    size_t size_bytes;
    if (arena->is_metadata) {
        size_t usual = MIN(MAX(arena->size_bytes / 4, METADATA_FIRST_CHUNK_BYTES), USUAL_CHUNK_LIMIT_BYTES);
        size_bytes = round_up_to_power_of_two(MAX(needed_bytes, usual));
        chunk = low_memory_alloc(size_bytes);
        if (!chunk)
            fatal("out of address space for %zu bytes of class metadata", needed_bytes);
        metadata_bytes += size_bytes;
    } else {
        size_bytes = MAX(needed_bytes, MIN(MAX(arena->size_bytes, SCRATCH_FIRST_CHUNK_BYTES), USUAL_CHUNK_LIMIT_BYTES));
        chunk = mem_alloc(size_bytes);
    }
    *chunk = (ArenaChunk){arena->chunks, size_bytes};
    arena->chunks = chunk;
    arena->size_bytes += size_bytes;
    return chunk;
}

/* Allocates from a new chunk, which becomes the current one if it has more room left. */
static NOINLINE char *alloc_in_new_chunk(Arena *arena, size_t size_bytes, size_t alignment)
{
    ArenaChunk *chunk = add_chunk(arena, sizeof(ArenaChunk) + alignment + size_bytes);
    char *start = (char *)align_up((uintptr_t)(chunk + 1), alignment);
    char *top = start + size_bytes, *limit = (char *)chunk + chunk->size_bytes;
    if (limit - top > arena->limit - arena->top) {
        atomic_store_pointer(&arena->top, nullptr);
        atomic_store_pointer(&arena->limit, limit);
        atomic_store_pointer(&arena->top, top);
    }
    return start;
}

static char *try_alloc_shared(Arena *arena, size_t size_bytes, size_t alignment)
{
    for (;;) {
        char *top = atomic_load_pointer(&arena->top);
        uintptr_t start = align_up((uintptr_t)top, alignment);
        if (!top || start + size_bytes > (uintptr_t)atomic_load_pointer(&arena->limit))
            return nullptr;
        if (atomic_cas_pointer(&arena->top, top, (char *)start + size_bytes))
            return (char *)start;
    }
}

/* Metadata comes zeroed, and scratch memory does not. */
static ALWAYS_INLINE char *alloc_raw(Arena *arena, size_t size_bytes, size_t alignment)
{
    size_bytes = align_up(size_bytes, WORD_BYTES);
    if (arena->is_metadata) {
        char *start = try_alloc_shared(arena, size_bytes, alignment);
        if (LIKELY(start))
            return start;
        LOCK_SCOPE(LOCK_METADATA);
        start = try_alloc_shared(arena, size_bytes, alignment);
        return start ? start : alloc_in_new_chunk(arena, size_bytes, alignment);
    }
    uintptr_t start = align_up((uintptr_t)arena->top, alignment);
    if (UNLIKELY(start + size_bytes >= (uintptr_t)arena->limit))
        return alloc_in_new_chunk(arena, size_bytes, alignment);
    arena->top = (char *)start + size_bytes;
    return (char *)start;
}

void *arena_alloc_aligned(Arena *arena, size_t size_bytes, size_t alignment)
{
    char *start = alloc_raw(arena, size_bytes, alignment);
    return arena->is_metadata ? start : memset(start, 0, size_bytes);
}

void *arena_alloc(Arena *arena, size_t size_bytes)
{
    return arena_alloc_aligned(arena, size_bytes, WORD_BYTES);
}

void *arena_copy(Arena *arena, const void *source, size_t size_bytes)
{
    char *start = alloc_raw(arena, size_bytes, WORD_BYTES);
    return size_bytes ? memcpy(start, source, size_bytes) : start;
}

void arena_release(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        if (arena->is_metadata) {
            LOCK_SCOPE(LOCK_METADATA);
            metadata_bytes -= chunk->size_bytes;
            low_memory_free(chunk, chunk->size_bytes);
        } else {
            mem_free(chunk);
        }
    }
    *arena = (Arena){.is_metadata = arena->is_metadata};
}

size_t metadata_used_bytes(void)
{
    return metadata_bytes;
}

bool metadata_is_exhausted(void)
{
    if (metadata_bytes > METADATA_LIMIT_BYTES || (flags.MaxMetaspaceSize && metadata_bytes > flags.MaxMetaspaceSize))
        return true;
    LOCK_SCOPE(LOCK_METADATA);
    return !low_memory_has_room(METADATA_HEADROOM_BYTES);
}
