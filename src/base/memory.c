/* memory.c: the launcher makes jemalloc the process's malloc, so the plain calls reach it whenever it is there.
 * The reserve is a static block, so that spending it needs nothing from the kernel. It is bump-allocated, and whole
 * again once every block in it has been freed. */
#include "base/memory.h"
#include "base/atomics.h"
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { RESERVE_BYTES = 4 << 20, RESERVE_HEADER_BYTES = 16, ALLOCATIONS_BEFORE_CACHE = 256 };

static _Alignas(RESERVE_HEADER_BYTES) char reserve[RESERVE_BYTES];

/* Live blocks in the high half, bytes handed out in the low half. */
static volatile uint64_t reserve_state;
#define ONE_BLOCK (UINT64_C(1) << 32)

static bool is_in_reserve(const void *block)
{
    return (uintptr_t)block - (uintptr_t)reserve < RESERVE_BYTES;
}

static size_t *reserve_block_size(void *block)
{
    return (size_t *)((char *)block - RESERVE_HEADER_BYTES);
}

static COLD void *reserve_alloc(size_t size_bytes)
{
    size_t taken = align_up(MIN(size_bytes, RESERVE_BYTES) + 1, RESERVE_HEADER_BYTES) + RESERVE_HEADER_BYTES;
    uint64_t state;
    do {
        state = reserve_state;
        if ((uint32_t)state + taken > RESERVE_BYTES)
            fatal("out of native memory: cannot allocate %zu bytes", size_bytes);
    } while (!atomic_cas_u64(&reserve_state, state, state + ONE_BLOCK + taken));
    char *block = reserve + (uint32_t)state + RESERVE_HEADER_BYTES;
    *reserve_block_size(block) = size_bytes;
    return memset(block, 0, size_bytes);
}

static COLD void reserve_free(void)
{
    uint64_t state = atomic_add_u64(&reserve_state, -ONE_BLOCK) - ONE_BLOCK;
    if (state < ONE_BLOCK)
        atomic_cas_u64(&reserve_state, state, 0);
}

/* Moves `block`, of which `old_bytes` are readable, into `moved`. */
static void *move_block(void *moved, size_t size_bytes, void *block, size_t old_bytes)
{
    if (moved && block) {
        memcpy(moved, block, MIN(size_bytes, old_bytes));
        mem_free(block);
    }
    return moved;
}

/* jemalloc's; null under any other launcher. */
extern int mallctl(const char *name, void *old_value, size_t *old_bytes, void *value, size_t value_bytes)
    __attribute__((weak, visibility("default")));

/* A thread's cache in jemalloc takes some 40 KB, so the launcher turns them off, and a thread earns its own. */
static void count_allocation(void)
{
    static __thread uint32_t count;
    if (count < ALLOCATIONS_BEFORE_CACHE && ++count == ALLOCATIONS_BEFORE_CACHE && mallctl)
        mallctl("thread.tcache.enabled", NULL, NULL, &(bool){true}, sizeof(bool));
}

void *mem_try_alloc(size_t size_bytes)
{
    count_allocation();
    return malloc(MAX(size_bytes, 1));
}

void *mem_try_realloc(void *block, size_t size_bytes)
{
    if (UNLIKELY(is_in_reserve(block)))
        return move_block(mem_try_alloc(size_bytes), size_bytes, block, *reserve_block_size(block));
    count_allocation();
    return realloc(block, MAX(size_bytes, 1));
}

void *mem_alloc(size_t size_bytes)
{
    void *block = mem_try_alloc(size_bytes);
    return LIKELY(block) ? block : reserve_alloc(size_bytes);
}

void *mem_alloc_zeroed(size_t count, size_t element_bytes)
{
    size_t size_bytes;
    GUARANTEE(!__builtin_mul_overflow(count, element_bytes, &size_bytes));
    count_allocation();
    void *block = calloc(MAX(size_bytes, 1), 1);
    return LIKELY(block) ? block : reserve_alloc(size_bytes);
}

void *mem_realloc(void *block, size_t size_bytes)
{
    void *moved = mem_try_realloc(block, size_bytes);
    if (LIKELY(moved))
        return moved;
    size_t old_bytes = is_in_reserve(block) ? *reserve_block_size(block) : malloc_usable_size(block);
    return move_block(reserve_alloc(size_bytes), size_bytes, block, old_bytes);
}

char *mem_copy_string(const char *text)
{
    size_t size_bytes = strlen(text) + 1;
    return memcpy(mem_alloc(size_bytes), text, size_bytes);
}

void mem_free(void *block)
{
    if (UNLIKELY(is_in_reserve(block)))
        reserve_free();
    else
        free(block);
}

bool mem_is_exhausted(void)
{
    if (LIKELY(!reserve_state))
        return false;
    void *volatile probe = malloc(RESERVE_BYTES);
    bool is_exhausted = !probe;
    free(probe);
    return is_exhausted;
}
