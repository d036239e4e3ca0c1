/* code_cache.h: executable memory below 2 GB, at most ReservedCodeCacheSize of it.
 * Locking: the caller holds LOCK_COMPILER. */
#ifndef TENURE_JIT_CODE_CACHE_H
#define TENURE_JIT_CODE_CACHE_H
#include "base/defs.h"

/* At start-up, with no lock. False leaves the reason in errno. */
bool code_cache_reserve(void);

/* Returns a 64-aligned block, or NULL. */
void *code_cache_alloc(size_t size_bytes);
void code_cache_free(void *block, size_t size_bytes);

bool code_cache_has_room(size_t size_bytes);

/* Needs no lock. */
bool code_cache_contains(uintptr_t address);

size_t code_cache_capacity_bytes(void);
size_t code_cache_used_bytes(void);
#endif
