/* frozen_symbols.c: see frozen_symbols.h. */
#include "base/frozen_symbols.h"
#include <string.h>

static uint32_t first_probe(const FrozenSymbols *table, uint32_t hash)
{
    return (uint32_t)((uint64_t)hash * table->capacity >> 32);
}

static uint32_t next_probe(const FrozenSymbols *table, uint32_t index)
{
    return index + 1 < table->capacity ? index + 1 : 0;
}

void frozen_symbols_add(FrozenSymbols *table, const Symbol *symbol)
{
    size_t distance = (size_t)((const char *)symbol - table->base) / FROZEN_ALIGNMENT;
    GUARANTEE(distance && distance <= UINT32_MAX >> FROZEN_TAG_BITS);
    uint32_t index = first_probe(table, symbol->hash);
    while (table->entries[index])
        index = next_probe(table, index);
    table->entries[index] = (uint32_t)distance << FROZEN_TAG_BITS | (symbol->hash & FROZEN_TAG_MASK);
}

Symbol *frozen_symbols_find(const FrozenSymbols *table, const char *chars, size_t length, uint32_t hash)
{
    for (uint32_t index = first_probe(table, hash); table->entries[index]; index = next_probe(table, index)) {
        uint32_t entry = table->entries[index];
        if ((entry ^ hash) & FROZEN_TAG_MASK)
            continue;
        Symbol *symbol = (Symbol *)(table->base + (size_t)(entry >> FROZEN_TAG_BITS) * FROZEN_ALIGNMENT);
        if (symbol->length == length && memcmp(symbol->chars, chars, length) == 0)
            return symbol;
    }
    return nullptr;
}
