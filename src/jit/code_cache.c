/* code_cache.c: first fit, which keeps the code together at the low end and the rest of the mapping untouched.
 * Invariant: the gaps ascend, none is empty and no two touch. */
#include "jit/code_cache.h"
#include "base/flags.h"
#include "base/vector.h"
#include "runtime/compiled.h"
#include <string.h>
#include <sys/mman.h>

enum { BREAKPOINT = 0xCC };

/* MAP_32BIT has one gigabyte to give, and class metadata may want some of it. */
#define MAX_CAPACITY_BYTES (512 * MB)
#define SMALL_PAGES_BYTES (512 * KB)

typedef struct {
    char *start, *end;
} Gap;

static VECTOR(Gap) gaps;
static uintptr_t first_address;
static size_t capacity_bytes, used_bytes;

bool code_cache_reserve(void)
{
    size_t size_bytes = align_down(MIN(flags.ReservedCodeCacheSize, MAX_CAPACITY_BYTES), CODE_ALIGNMENT);
    char *start = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_32BIT, -1, 0);
    if (start == MAP_FAILED)
        return false;
    /* A large program's code outruns the instruction TLB. A small one's never reaches a huge page. */
    if (flags.UseTransparentHugePages && size_bytes > SMALL_PAGES_BYTES)
        madvise(start + SMALL_PAGES_BYTES, size_bytes - SMALL_PAGES_BYTES, MADV_HUGEPAGE);
    VECTOR_PUSH(&gaps, (Gap){start, start + size_bytes});
    first_address = (uintptr_t)start;
    capacity_bytes = size_bytes;
    return true;
}

bool code_cache_contains(uintptr_t address)
{
    return address - first_address < capacity_bytes;
}

size_t code_cache_capacity_bytes(void)
{
    return capacity_bytes;
}

size_t code_cache_used_bytes(void)
{
    return used_bytes;
}

static Gap *find_gap(size_t size_bytes)
{
    VECTOR_FOR_EACH (gap, &gaps)
        if ((size_t)(gap->end - gap->start) >= size_bytes)
            return gap;
    return nullptr;
}

static void remove_gap(Gap *gap)
{
    memmove(gap, gap + 1, (size_t)(gaps.items + --gaps.count - gap) * sizeof(Gap));
}

bool code_cache_has_room(size_t size_bytes)
{
    return find_gap(size_bytes);
}

void *code_cache_alloc(size_t size_bytes)
{
    size_bytes = align_up(size_bytes, CODE_ALIGNMENT);
    Gap *gap = find_gap(size_bytes);
    if (!gap)
        return nullptr;
    char *block = gap->start;
    gap->start += size_bytes;
    if (gap->start == gap->end)
        remove_gap(gap);
    used_bytes += size_bytes;
    return block;
}

static uint32_t count_gaps_below(const char *address)
{
    uint32_t low = 0;
    for (uint32_t high = gaps.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (gaps.items[middle].start < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void code_cache_free(void *block, size_t size_bytes)
{
    size_bytes = align_up(size_bytes, CODE_ALIGNMENT);
    memset(block, BREAKPOINT, size_bytes);
    used_bytes -= size_bytes;
    Gap freed = {block, (char *)block + size_bytes};
    uint32_t index = count_gaps_below(block);
    if (index < gaps.count && gaps.items[index].start == freed.end) {
        freed.end = gaps.items[index].end;
        remove_gap(&gaps.items[index]);
    }
    if (index && gaps.items[index - 1].end == freed.start) {
        gaps.items[index - 1].end = freed.end;
        return;
    }
    VECTOR_PUSH(&gaps, freed);
    memmove(gaps.items + index + 1, gaps.items + index, (gaps.count - 1 - index) * sizeof(Gap));
    gaps.items[index] = freed;
}
