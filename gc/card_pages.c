/* card_pages.c: the kernel's Documentation/admin-guide/mm/pagemap.rst describes what is read here. mincore would not
 * do, since it cannot tell a page that is swapped out from one that was never written. */
#include "gc/card_pages.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_IS_PRESENT_OR_SWAPPED (UINT64_C(3) << 62)

enum {
    MAX_PAGES = MAX_BLOCKS / CARD_PAGE_BLOCKS,
    LEAST_PAGES = 64,  /* fewer are read sooner than the kernel answers */
    PATIENT_SCANS = 4, /* cost about as much as giving a page back and faulting it in again */
};

static uint32_t listed[MAX_PAGES], listed_count;
static uint8_t clean_scans[MAX_PAGES];

static uint32_t page_count(void)
{
    return (blocks.high_water + CARD_PAGE_BLOCKS - 1) / CARD_PAGE_BLOCKS;
}

static uint8_t *page_address(uint32_t page)
{
    return block_cards(page * CARD_PAGE_BLOCKS);
}

/* False if the kernel does not say, as without /proc or a free descriptor. The first page is written to test it. */
static bool read_page_map(uint64_t *entries, uint32_t count)
{
    *(volatile uint8_t *)page_address(0) = CARD_CLEAN;
    int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size_bytes = (ssize_t)(count * sizeof(uint64_t));
    off_t offset = (off_t)((uintptr_t)page_address(0) / CARD_PAGE_BYTES * sizeof(uint64_t));
    bool is_read = pread(file, entries, (size_t)size_bytes, offset) == size_bytes;
    close(file);
    return is_read && (entries[0] & PAGE_IS_PRESENT_OR_SWAPPED);
}

CardPages card_pages_to_scan(void)
{
    static uint64_t entries[MAX_PAGES];
    uint32_t count = page_count();
    bool is_known = count >= LEAST_PAGES && read_page_map(entries, count);
    listed_count = 0;
    for (uint32_t page = 0; page < count; page++)
        if ((!is_known || (entries[page] & PAGE_IS_PRESENT_OR_SWAPPED)) &&
            memchr(blocks.states + (size_t)page * CARD_PAGE_BLOCKS, BLOCK_OLD, CARD_PAGE_BLOCKS))
            listed[listed_count++] = page;
    return (CardPages){listed, listed_count};
}

void card_page_note_dirty(uint32_t page)
{
    clean_scans[page] = 0;
}

/* The kernel refuses if the program has locked its memory. */
static void drop(uint32_t first, uint32_t end)
{
    size_t size_bytes = (size_t)(end - first) * CARD_PAGE_BYTES;
    if (page_count() < LEAST_PAGES || madvise(page_address(first), size_bytes, MADV_DONTNEED) != 0)
        memset(page_address(first), CARD_CLEAN, size_bytes);
}

/* The pause itself may have dirtied cards since the scan. */
static bool has_long_been_clean(uint32_t page)
{
    if (++clean_scans[page] < PATIENT_SCANS)
        return false;
    clean_scans[page] = 0;
    return !memchr(page_address(page), CARD_DIRTY, CARD_PAGE_BYTES);
}

void card_pages_drop_clean(void)
{
    if (page_count() < LEAST_PAGES)
        return;
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < listed_count; i++) {
        if (!has_long_been_clean(listed[i]))
            continue;
        if (listed[i] != end) {
            drop(first, end);
            first = listed[i];
        }
        end = listed[i] + 1;
    }
    if (first != end)
        drop(first, end);
}

void card_pages_clean_all(void)
{
    drop(0, page_count());
}
