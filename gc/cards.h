/* cards.h: finds the old generation's references to young objects.
 * Invariant: for each such reference, the card of its slot is dirty; or, in an object that is not an array, that of
 * the object's header is. The cards of other blocks mean nothing. */
#ifndef TENURE_GC_CARDS_H
#define TENURE_GC_CARDS_H
#include "gc/workers.h"

/* Cleans the dirty cards of an old block, and pushes their slots that hold young objects. Returns the effort. */
uint32_t cards_scan_block(Worker *worker, uint32_t block);
#endif
