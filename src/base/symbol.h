/* symbol.h: interned byte strings, so that names and descriptors compare by address. Thread-safe.
 * A symbol lives while it is acquired, or for ever once it was interned. */
#ifndef TENURE_BASE_SYMBOL_H
#define TENURE_BASE_SYMBOL_H
#include "base/defs.h"

typedef struct Symbol {
    uint32_t hash;
    uint32_t references; /* guarded by LOCK_SYMBOLS */
    uint32_t length;
    char chars[]; /* NUL-terminated */
} Symbol;

/* For the VM's own names. */
const Symbol *symbol_intern(const char *chars);

/* For names that come from class files and users, which must not outlive them. */
const Symbol *symbol_acquire(const char *chars, size_t length);
const Symbol *symbol_retain(const Symbol *symbol);
void symbol_release(const Symbol *symbol);

/* For a caller that acquires many at once, and holds LOCK_SYMBOLS meanwhile. */
const Symbol *symbol_acquire_locked(const char *chars, size_t length);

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
