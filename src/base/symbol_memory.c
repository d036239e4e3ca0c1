/* symbol_memory.c: short symbols are cut from slabs, and a freed one waits for the next of its size. A long one has a
 * block of its own. */
#include "base/symbol_memory.h"
#include "base/lock.h"
#include "base/low_memory.h"
#include <sanitizer/asan_interface.h>

enum { SLAB_BYTES = 64 << 10, LONGEST_SHORT_BYTES = LOW_MEMORY_MIN_BYTES / 2 };

typedef struct Spare {
    struct Spare *next;
} Spare;

static Spare *spares[LONGEST_SHORT_BYTES / SYMBOL_ALIGNMENT + 1];
static char *slab_top, *slab_limit;

static void *take_block(size_t size_bytes)
{
    LOCK_SCOPE(LOCK_METADATA);
    void *block = low_memory_alloc(round_up_to_power_of_two(size_bytes));
    if (!block)
        fatal("out of address space for %zu bytes of symbols", size_bytes);
    return block;
}

void *symbol_memory_alloc(size_t size_bytes)
{
    size_bytes = align_up(size_bytes, SYMBOL_ALIGNMENT);
    if (size_bytes > LONGEST_SHORT_BYTES)
        return take_block(size_bytes);
    Spare **list = &spares[size_bytes / SYMBOL_ALIGNMENT], *spare = *list;
    if (spare) {
        ASAN_UNPOISON_MEMORY_REGION(spare, size_bytes);
        *list = spare->next;
        return spare;
    }
    if ((size_t)(slab_limit - slab_top) < size_bytes) {
        slab_top = take_block(SLAB_BYTES);
        slab_limit = slab_top + SLAB_BYTES;
    }
    slab_top += size_bytes;
    return slab_top - size_bytes;
}

void symbol_memory_free(void *block, size_t size_bytes)
{
    size_bytes = align_up(size_bytes, SYMBOL_ALIGNMENT);
    if (size_bytes > LONGEST_SHORT_BYTES) {
        LOCK_SCOPE(LOCK_METADATA);
        low_memory_free(block, round_up_to_power_of_two(size_bytes));
        return;
    }
    Spare **list = &spares[size_bytes / SYMBOL_ALIGNMENT];
    *(Spare *)block = (Spare){*list};
    *list = block;
    ASAN_POISON_MEMORY_REGION(block, size_bytes);
}
