/* symbol.c: one open-addressed table with linear probing. An entry is a symbol's address with the top of its hash in
 * the 4 bits that addresses do not use, so that a probe seldom touches a symbol that it does not want.
 * Locking: LOCK_SYMBOLS guards the table and every reference count. */
#include "base/symbol.h"
#include "base/frozen_symbols.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/symbol_memory.h"
#include <string.h>

enum { FIRST_CAPACITY = 1 << 12, TAG_BITS = 4, TAG_MASK = (1 << TAG_BITS) - 1 };
static_assert(2 * SYMBOL_ALIGNMENT == 1 << TAG_BITS, "an entry holds twice the address, which has 31 bits");

static const FrozenSymbols *frozen; /* searched first; may be NULL */
static uint32_t *entries;
static uint32_t count, mask;

static Symbol *entry_symbol(uint32_t entry)
{
    return meta_pointer((entry & ~TAG_MASK) / 2);
}

static uint32_t hash_tag(uint32_t hash)
{
    return hash >> (32 - TAG_BITS);
}

static size_t symbol_bytes(size_t length)
{
    return sizeof(Symbol) + length + 1;
}

static uint64_t load_bytes(const char *chars, size_t size_bytes)
{
    uint64_t word = 0;
    memcpy(&word, chars, size_bytes);
    return word;
}

/* Folds a 128-bit product, in which every bit of both words reaches the middle. Both constants hold a byte that
 * modified UTF-8 never does, so no name can zero a factor. */
static uint64_t mix(uint64_t first, uint64_t second)
{
    __uint128_t product = (__uint128_t)(first ^ UINT64_C(0x9E3779B97F4AFC15)) * (second ^ UINT64_C(0xD6E8FEB86659FD93));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Takes 16 bytes at a time; the last loads overlap rather than loop over the tail. */
static uint32_t hash_chars(const char *chars, size_t length)
{
    const char *end = chars + length;
    uint64_t state = length, first = 0, second = 0;
    if (length >= 8) {
        for (; end - chars > 16; chars += 16)
            state = mix(load_bytes(chars, 8), load_bytes(chars + 8, 8) ^ state);
        first = load_bytes(MIN(chars, end - 8), 8);
        second = load_bytes(end - 8, 8);
    } else if (length >= 4) {
        first = load_bytes(chars, 4);
        second = load_bytes(end - 4, 4) << 8;
    } else if (length) {
        first = load_bytes(chars, 1) | load_bytes(chars + length / 2, 1) << 8 | load_bytes(end - 1, 1) << 16;
    }
    return (uint32_t)(mix(mix(first, second ^ state), length) >> 16);
}

static NOINLINE void grow(void)
{
    uint32_t *old = entries;
    uint32_t old_capacity = old ? mask + 1 : 0;
    mask = MAX(old_capacity * 2, FIRST_CAPACITY) - 1;
    entries = mem_alloc_zeroed((size_t)mask + 1, sizeof *entries);
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (!old[i])
            continue;
        uint32_t index = entry_symbol(old[i])->hash & mask;
        while (entries[index])
            index = (index + 1) & mask;
        entries[index] = old[i];
    }
    mem_free(old);
}

void symbol_adopt_frozen(const FrozenSymbols *table)
{
    GUARANTEE(!count);
    frozen = table;
}

static Symbol *find_or_add(const char *chars, size_t length, uint32_t hash)
{
    Symbol *found = frozen ? frozen_symbols_find(frozen, chars, length, hash) : nullptr;
    if (found)
        return found;
    if (UNLIKELY(count >= mask / 4 * 3))
        grow();
    GUARANTEE(entries);
    uint32_t index = hash & mask;
    for (; entries[index]; index = (index + 1) & mask) {
        Symbol *symbol = entry_symbol(entries[index]);
        if ((entries[index] & TAG_MASK) == hash_tag(hash) && symbol->length == length &&
            memcmp(symbol->chars, chars, length) == 0)
            return symbol;
    }
    Symbol *symbol = symbol_memory_alloc(symbol_bytes(length));
    *symbol = (Symbol){.hash = hash, .length = (uint32_t)length};
    memcpy(symbol->chars, chars, length);
    symbol->chars[length] = '\0';
    entries[index] = meta_address(symbol) * 2 | hash_tag(hash);
    count++;
    return symbol;
}

/* Shifts later entries back over the gap, so that no probe ends early. */
static void remove_symbol(Symbol *symbol)
{
    uint32_t gap = symbol->hash & mask;
    while (entry_symbol(entries[gap]) != symbol)
        gap = (gap + 1) & mask;
    for (uint32_t index = (gap + 1) & mask; entries[index]; index = (index + 1) & mask) {
        if (((index - entry_symbol(entries[index])->hash) & mask) >= ((index - gap) & mask)) {
            entries[gap] = entries[index];
            gap = index;
        }
    }
    entries[gap] = 0;
    count--;
    symbol_memory_free(symbol, symbol_bytes(symbol->length));
}

static const Symbol *add_reference(Symbol *symbol)
{
    if (symbol->references != SYMBOL_PERMANENT)
        symbol->references++;
    return symbol;
}

const Symbol *symbol_intern(const char *chars)
{
    size_t length = strlen(chars);
    LOCK_SCOPE(LOCK_SYMBOLS);
    Symbol *symbol = find_or_add(chars, length, hash_chars(chars, length));
    if (symbol->references != SYMBOL_PERMANENT) /* a store would copy a page of the snapshot */
        symbol->references = SYMBOL_PERMANENT;
    return symbol;
}

/* Of modified UTF-8, so it ends between two characters. */
static size_t cut_length(const char *chars)
{
    size_t length = SYMBOL_MAX_LENGTH;
    while (length && (chars[length] & 0xC0) == 0x80)
        length--;
    return length;
}

const Symbol *symbol_acquire(const char *chars, size_t length)
{
    if (UNLIKELY(length > SYMBOL_MAX_LENGTH))
        length = cut_length(chars);
    LOCK_SCOPE(LOCK_SYMBOLS);
    return add_reference(find_or_add(chars, length, hash_chars(chars, length)));
}

const Symbol *symbol_acquire_string(const char *chars)
{
    return symbol_acquire(chars, strlen(chars));
}

void symbol_batch_add(SymbolBatch *batch, const char *chars, uint32_t length, MetaAddress *result)
{
    batch->requests[batch->count++] = (struct SymbolRequest){chars, length, hash_chars(chars, length), result};
    if (batch->count == SYMBOL_BATCH_CAPACITY)
        symbol_batch_flush(batch);
}

void symbol_batch_flush(SymbolBatch *batch)
{
    const struct SymbolRequest *end = batch->requests + batch->count;
    LOCK_SCOPE(LOCK_SYMBOLS);
    for (const struct SymbolRequest *request = batch->requests; entries && request < end; request++)
        __builtin_prefetch(entry_symbol(entries[request->hash & mask]));
    for (const struct SymbolRequest *request = batch->requests; request < end; request++)
        *request->result = meta_address(add_reference(find_or_add(request->chars, request->length, request->hash)));
    batch->count = 0;
}

const Symbol *symbol_retain(const Symbol *symbol)
{
    LOCK_SCOPE(LOCK_SYMBOLS);
    return add_reference((Symbol *)symbol);
}

void symbol_release(const Symbol *symbol)
{
    LOCK_SCOPE(LOCK_SYMBOLS);
    Symbol *counted = (Symbol *)symbol;
    ASSERT(counted->references > 0);
    if (counted->references != SYMBOL_PERMANENT && --counted->references == 0)
        remove_symbol(counted);
}
