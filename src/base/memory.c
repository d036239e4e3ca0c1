/* memory.c: the launcher makes jemalloc the process's malloc, so the plain calls reach it whenever it is there.
 * The reserve is a static row of blocks, so that spending it needs nothing from the kernel. The search for room goes on
 * from where the last one ended, and joins the free neighbours that it meets. */
#include "base/memory.h"
#include "base/lock.h"
#include <malloc.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    alignas(max_align_t) uint32_t length; /* in headers, this one included */
    bool is_used;
} Header;

enum { RESERVE_BYTES = 4 << 20, RESERVE_LENGTH = RESERVE_BYTES / sizeof(Header), ALLOCATIONS_BEFORE_CACHE = 256 };

/* LOCK_RESERVE guards these. */
static Header reserve[RESERVE_LENGTH];
static uint32_t next_search;
static volatile uint32_t used_block_count;

static bool is_in_reserve(const void *block)
{
    return (uintptr_t)block - (uintptr_t)reserve < RESERVE_BYTES;
}

static size_t reserve_block_bytes(const void *block)
{
    return (((const Header *)block)[-1].length - 1) * sizeof(Header);
}

static Header *reserve_take(uint32_t start, size_t length)
{
    for (uint32_t at = start; at < RESERVE_LENGTH; at += reserve[at].length) {
        Header *header = &reserve[at];
        if (header->is_used)
            continue;
        while (header->length < length && at + header->length < RESERVE_LENGTH && !header[header->length].is_used)
            header->length += header[header->length].length;
        if (header->length < length)
            continue;
        if (header->length > length)
            header[length] = (Header){.length = header->length - (uint32_t)length};
        *header = (Header){(uint32_t)length, .is_used = true};
        next_search = at + header->length;
        return header;
    }
    return nullptr;
}

static COLD void *reserve_alloc(size_t size_bytes)
{
    LOCK_SCOPE(LOCK_RESERVE);
    if (!used_block_count++) {
        reserve[0] = (Header){.length = RESERVE_LENGTH};
        next_search = 0;
    }
    size_t length = size_bytes / sizeof(Header) + 2;
    Header *header = reserve_take(next_search, length) ?: reserve_take(0, length);
    if (!header)
        fatal("out of native memory: cannot allocate %zu bytes", size_bytes);
    return memset(header + 1, 0, size_bytes);
}

static COLD void reserve_free(void *block)
{
    LOCK_SCOPE(LOCK_RESERVE);
    ((Header *)block)[-1].is_used = false;
    used_block_count--;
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
    static thread_local uint32_t count;
    if (count < ALLOCATIONS_BEFORE_CACHE && ++count == ALLOCATIONS_BEFORE_CACHE && mallctl)
        mallctl("thread.tcache.enabled", nullptr, nullptr, &(bool){true}, sizeof(bool));
}

void *mem_try_alloc(size_t size_bytes)
{
    count_allocation();
    return malloc(MAX(size_bytes, 1));
}

void *mem_try_realloc(void *block, size_t size_bytes)
{
    if (UNLIKELY(is_in_reserve(block)))
        return move_block(mem_try_alloc(size_bytes), size_bytes, block, reserve_block_bytes(block));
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
    GUARANTEE(!ckd_mul(&size_bytes, count, element_bytes));
    count_allocation();
    void *block = calloc(MAX(size_bytes, 1), 1);
    return LIKELY(block) ? block : reserve_alloc(size_bytes);
}

void *mem_realloc(void *block, size_t size_bytes)
{
    void *moved = mem_try_realloc(block, size_bytes);
    if (LIKELY(moved))
        return moved;
    size_t old_bytes = is_in_reserve(block) ? reserve_block_bytes(block) : malloc_usable_size(block);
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
        reserve_free(block);
    else
        free(block);
}

bool mem_is_exhausted(void)
{
    if (LIKELY(!used_block_count))
        return false;
    void *volatile probe = malloc(RESERVE_BYTES);
    bool is_exhausted = !probe;
    free(probe);
    return is_exhausted;
}

static size_t read_statistic(const char *name)
{
    size_t value = 0;
    mallctl(name, &value, &(size_t){sizeof value}, nullptr, 0);
    return value;
}

MallocUsage mem_usage(void)
{
    if (!mallctl) {
        struct mallinfo2 info = mallinfo2();
        return (MallocUsage){"libc", info.uordblks + info.hblkhd, info.arena + info.hblkhd, info.arena + info.hblkhd};
    }
    mallctl("epoch", nullptr, nullptr, &(uint64_t){1}, sizeof(uint64_t)); /* refreshes the statistics */
    return (MallocUsage){"jemalloc", read_statistic("stats.allocated"), read_statistic("stats.resident"),
                         read_statistic("stats.mapped") + read_statistic("stats.retained")};
}

extern void malloc_stats_print(void (*write)(void *context, const char *chars), void *context, const char *options)
    __attribute__((weak, visibility("default")));

static void append_statistics(void *text, const char *chars)
{
    text_append(text, chars);
}

void mem_print_statistics(Text *text)
{
    if (malloc_stats_print)
        malloc_stats_print(append_statistics, text, "gaxe"); /* less its settings, single arenas, mutexes and extents */
}
