/* low_memory.c: a buddy allocator over segments that are mapped on demand, around whatever else lies below 2 GB.
 * Invariant: a free block is all zeros but for its links, and of one of GIVE_BACK_ORDER or more only the first page
 * is resident. */
#include "base/low_memory.h"
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>

enum { MIN_ORDER = 10, GIVE_BACK_ORDER = 16, SEGMENT_ORDER = 22, ADDRESS_BITS = 31 };

static_assert(LOW_MEMORY_MIN_BYTES == 1 << MIN_ORDER, "the smallest block");

#define SEGMENT_BYTES ((size_t)1 << SEGMENT_ORDER)
#define ADDRESS_LIMIT ((uintptr_t)1 << ADDRESS_BITS)

typedef struct FreeBlock {
    struct FreeBlock *next, **link;
} FreeBlock;

static FreeBlock *free_lists[ADDRESS_BITS + 1];

/* By address: the order of the free block that starts there, or 0. */
static uint8_t free_orders[ADDRESS_LIMIT >> MIN_ORDER];

/* The lowest 64 MB are left to a launcher that is not position-independent. */
static uintptr_t next_segment = 64 * MB;

static void push_free(uintptr_t address, int order)
{
    FreeBlock *block = (FreeBlock *)address;
    ASAN_UNPOISON_MEMORY_REGION(block, sizeof *block);
    *block = (FreeBlock){free_lists[order], &free_lists[order]};
    if (block->next)
        block->next->link = &block->next;
    free_lists[order] = block;
    free_orders[address >> MIN_ORDER] = (uint8_t)order;
}

static void unlink_free(uintptr_t address)
{
    FreeBlock *block = (FreeBlock *)address;
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    *block = (FreeBlock){};
    free_orders[address >> MIN_ORDER] = 0;
}

static void give_back(uintptr_t address, size_t size_bytes)
{
    if (madvise((void *)address, size_bytes, MADV_DONTNEED) != 0) { /* locked memory */
        ASAN_UNPOISON_MEMORY_REGION((void *)address, size_bytes);
        memset((void *)address, 0, size_bytes);
    }
}

/* Frees a zeroed block, joined with its free buddies. */
static void coalesce(uintptr_t address, int order)
{
    while (order < ADDRESS_BITS && free_orders[(address ^ (uintptr_t)1 << order) >> MIN_ORDER] == order) {
        uintptr_t buddy = address ^ (uintptr_t)1 << order;
        unlink_free(buddy);
        address = MIN(address, buddy);
        if (++order == GIVE_BACK_ORDER)
            give_back(address, (size_t)1 << order);
        else if (order > GIVE_BACK_ORDER)
            give_back(buddy, PAGE_BYTES);
    }
    push_free(address, order);
}

static bool map_segment(void)
{
    for (; next_segment < ADDRESS_LIMIT; next_segment += SEGMENT_BYTES) {
        /* The kernel follows the hint if the range is vacant. */
        void *mapped = mmap((void *)next_segment, SEGMENT_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapped == MAP_FAILED)
            return false;
        if (mapped == (void *)next_segment) {
            coalesce(next_segment, SEGMENT_ORDER);
            next_segment += SEGMENT_BYTES;
            return true;
        }
        munmap(mapped, SEGMENT_BYTES);
    }
    return false;
}

/* The least order, from `wanted` up, that has a free block; 0 if there is none. */
static int find_order(int wanted)
{
    do {
        for (int order = wanted; order < ADDRESS_BITS; order++)
            if (free_lists[order])
                return order;
    } while (wanted < ADDRESS_BITS && map_segment());
    return 0;
}

bool low_memory_has_room(size_t size_bytes)
{
    return find_order(__builtin_ctzl(size_bytes));
}

void *low_memory_alloc(size_t size_bytes)
{
    int wanted = __builtin_ctzl(size_bytes);
    ASSERT(size_bytes == (size_t)1 << wanted && wanted >= MIN_ORDER);
    int order = find_order(wanted);
    if (!order)
        return nullptr;
    uintptr_t address = (uintptr_t)free_lists[order];
    unlink_free(address);
    while (order-- > wanted)
        push_free(address + ((uintptr_t)1 << order), order);
    ASAN_UNPOISON_MEMORY_REGION((void *)address, size_bytes);
    return (void *)address;
}

void low_memory_free(void *block, size_t size_bytes)
{
    int order = __builtin_ctzl(size_bytes);
    if (order >= GIVE_BACK_ORDER)
        give_back((uintptr_t)block, size_bytes);
    else
        memset(block, 0, size_bytes);
    ASAN_POISON_MEMORY_REGION(block, size_bytes);
    coalesce((uintptr_t)block, order);
}
