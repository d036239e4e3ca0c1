/* memory.h: native memory, from jemalloc under our launcher and from libc under any other.
 * Sizes that a user controls go through mem_try_*, and failure becomes an OutOfMemoryError. The VM's own small
 * bookkeeping uses the calls that cannot fail: they fall back on a reserve, and mem_is_exhausted() then makes the
 * next class definition or thread start throw. */
#ifndef TENURE_BASE_MEMORY_H
#define TENURE_BASE_MEMORY_H
#include "base/text.h"

void *mem_try_alloc(size_t size_bytes);
void *mem_try_realloc(void *block, size_t size_bytes);

void *mem_alloc(size_t size_bytes);
void *mem_alloc_zeroed(size_t count, size_t element_bytes);
void *mem_realloc(void *block, size_t size_bytes);
char *mem_copy_string(const char *text);
void mem_free(void *block);

/* True while the reserve is spent and cannot be bought back. */
bool mem_is_exhausted(void);

/* Of the whole process's malloc. */
typedef struct {
    const char *name;
    size_t allocated_bytes, resident_bytes, reserved_bytes;
} MallocUsage;

MallocUsage mem_usage(void);

/* Appends jemalloc's own report, if it is there. */
void mem_print_statistics(Text *text);

static inline void mem_free_indirect(void *variable)
{
    mem_free(*(void **)variable);
}

/* Marks a pointer variable that is freed when its scope closes. */
#define AUTO_FREE __attribute__((cleanup(mem_free_indirect)))
#endif
