/* frozen_symbols.h: the boot snapshot's symbols, which are permanent and never written to.
 * The table is open-addressed. An entry is a symbol's distance from `base` in words, above the low bits of its hash, so
 * that a probe seldom touches the page of a symbol that it does not want. */
#ifndef TENURE_BASE_FROZEN_SYMBOLS_H
#define TENURE_BASE_FROZEN_SYMBOLS_H
#include "base/symbol.h"

/* As Symbol.references. */
#define SYMBOL_PERMANENT UINT32_MAX

enum { FROZEN_TAG_BITS = 10, FROZEN_TAG_MASK = (1 << FROZEN_TAG_BITS) - 1, FROZEN_ALIGNMENT = 8 };

typedef struct {
    char *base;        /* below the first symbol */
    uint32_t *entries; /* at least one is 0 */
    uint32_t capacity;
} FrozenSymbols;

/* `symbol` is aligned, and not in the table yet. */
void frozen_symbols_add(FrozenSymbols *table, const Symbol *symbol);

/* NULL if there is none. */
Symbol *frozen_symbols_find(const FrozenSymbols *table, const char *chars, size_t length, uint32_t hash);

/* Makes the table's symbols the process's own. No symbol has been made yet. */
void symbol_adopt_frozen(const FrozenSymbols *table);
#endif
