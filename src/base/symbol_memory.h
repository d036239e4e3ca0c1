/* symbol_memory.h: where symbols lie: below 2 GB, so that 32 bits name one. Locking: the caller holds LOCK_SYMBOLS. */
#ifndef TENURE_BASE_SYMBOL_MEMORY_H
#define TENURE_BASE_SYMBOL_MEMORY_H
#include "base/defs.h"

enum { SYMBOL_ALIGNMENT = 8 };

/* Never fails, as an arena does not. */
void *symbol_memory_alloc(size_t size_bytes);
void symbol_memory_free(void *block, size_t size_bytes);
#endif
