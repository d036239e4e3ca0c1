/* arena.h: zeroed memory that is bump-allocated and freed all at once.
 * A scratch arena belongs to one thread and is made of malloc blocks. A metadata arena is thread-safe and lies
 * wholly below 2 GB, so that object headers, instructions and machine code name metadata in 32 bits. */
#ifndef TENURE_BASE_ARENA_H
#define TENURE_BASE_ARENA_H
#include "base/defs.h"

typedef struct ArenaChunk ArenaChunk;

/* All zeros is an empty scratch arena. */
typedef struct Arena {
    char *top, *limit;
    ArenaChunk *chunks;
    size_t size_bytes;
    bool is_metadata;
} Arena;

/* Returns zeroed, 8-aligned memory. Never fails: see memory.h and metadata_is_exhausted. */
void *arena_alloc(Arena *arena, size_t size_bytes);
void *arena_alloc_aligned(Arena *arena, size_t size_bytes, size_t alignment);
void *arena_copy(Arena *arena, const void *source, size_t size_bytes);

/* Frees everything, and leaves the arena empty and usable. */
void arena_release(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define SCRATCH_ARENA(name) Arena name __attribute__((cleanup(arena_release))) = {}

/* Bytes in all metadata arenas, and whether that has passed MaxMetaspaceSize or come near the address limit. */
size_t metadata_used_bytes(void);
bool metadata_is_exhausted(void);

/* The address of something in a metadata arena. */
typedef uint32_t MetaAddress;

static inline MetaAddress meta_address(const void *metadata)
{
    ASSERT((uintptr_t)metadata <= INT32_MAX);
    return (MetaAddress)(uintptr_t)metadata;
}

static inline void *meta_pointer(MetaAddress address)
{
    return (void *)(uintptr_t)address;
}
#endif
