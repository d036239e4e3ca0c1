/* card_pages.h: finds the dirty cards of a large heap without reading the clean ones, and with no second store in the
 * barrier. A page of the card table that stays clean is given back to the OS, whose page tables then tell which ones
 * a barrier has written to since. Only the thread that stopped the world calls these, but for card_page_note_dirty. */
#ifndef TENURE_GC_CARD_PAGES_H
#define TENURE_GC_CARD_PAGES_H
#include "gc/blocks.h"

enum { CARD_PAGE_BYTES = 4 << 10, CARD_PAGE_BLOCKS = CARD_PAGE_BYTES / BLOCK_CARDS };

typedef struct {
    const uint32_t *numbers; /* ascending; page n has the cards of CARD_PAGE_BLOCKS blocks from n times that */
    uint32_t count;
} CardPages;

/* The pages that may hold a dirty card of an old block. */
CardPages card_pages_to_scan(void);
void card_page_note_dirty(uint32_t page);

/* After a young collection: gives back those of the scanned pages that have long been clean. */
void card_pages_drop_clean(void);

/* For when no young object is left. */
void card_pages_clean_all(void);
#endif
