/* symbol.h: interned byte strings, so that names and descriptors compare by address. Thread-safe.
 * A symbol lives while it is acquired, or for ever once it was interned. A MetaAddress can name it. */
#ifndef TENURE_BASE_SYMBOL_H
#define TENURE_BASE_SYMBOL_H
#include "base/arena.h"

typedef struct Symbol {
    uint32_t hash;
    uint32_t references; /* guarded by LOCK_SYMBOLS */
    uint32_t length;
    char chars[]; /* NUL-terminated */
} Symbol;

/* For the VM's own names. */
const Symbol *symbol_intern(const char *chars);

/* Far longer than any name in a class file, so a text that is cut to this still names nothing. */
enum { SYMBOL_MAX_LENGTH = 16 << 20 };

/* For names that come from class files and users, which must not outlive them. Cuts them to SYMBOL_MAX_LENGTH. */
const Symbol *symbol_acquire(const char *chars, size_t length);
const Symbol *symbol_acquire_string(const char *chars);
const Symbol *symbol_retain(const Symbol *symbol);
void symbol_release(const Symbol *symbol);

/* Acquires many symbols faster, by overlapping their cache misses. A result is stored by the next flush at the latest.
 * A batch starts with `count` 0. */
enum { SYMBOL_BATCH_CAPACITY = 32 };

typedef struct {
    uint32_t count;
    struct SymbolRequest {
        const char *chars;
        uint32_t length, hash;
        MetaAddress *result;
    } requests[SYMBOL_BATCH_CAPACITY];
} SymbolBatch;

void symbol_batch_add(SymbolBatch *batch, const char *chars, uint32_t length, MetaAddress *result);
void symbol_batch_flush(SymbolBatch *batch);

static inline void symbol_release_indirect(const Symbol **variable)
{
    if (*variable)
        symbol_release(*variable);
}

/* Marks a symbol variable that is released when its scope closes. */
#define AUTO_RELEASE __attribute__((cleanup(symbol_release_indirect)))

/* The symbol of a string literal, interned on first use. */
#define SYMBOL(literal)                                                    \
    ({                                                                     \
        static const Symbol *interned;                                     \
        LIKELY(interned) ? interned : (interned = symbol_intern(literal)); \
    })
#endif
