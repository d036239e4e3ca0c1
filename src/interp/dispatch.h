/* dispatch.h: caches method selection in the receiver's class, as entries of register form.
 * Class.virtual_cache is indexed by vtable index. Class.interface_cache is a hash table from selectors: its address in
 * the low half, its size in bytes less one entry in the high half. A selector is any address that stands for one
 * interface and one method: the Method itself, if that interface declares it.
 * Readers take no lock. LOCK_DISPATCH guards additions, and a full table is replaced, not freed. */
#ifndef TENURE_INTERP_DISPATCH_H
#define TENURE_INTERP_DISPATCH_H
#include "interp/code.h"

typedef struct {
    MetaAddress key; /* 0 in a vacant entry; written last */
    MetaAddress value;
} DispatchEntry;

/* In entries. For a caller that keeps additions out. */
static inline uint32_t dispatch_table_capacity(const Class *cls)
{
    return cls->interface_cache ? (cls->interface_cache >> 32) / sizeof(DispatchEntry) + 1 : 0;
}

/* 0 if the selector is not cached. */
static inline MetaAddress dispatch_find_interface(const Class *receiver, MetaAddress selector)
{
    uint64_t cache = *(const volatile uint64_t *)&receiver->interface_cache;
    if (UNLIKELY(!cache))
        return 0;
    for (uint32_t probe = selector;; probe += sizeof(DispatchEntry)) {
        const volatile DispatchEntry *entry = meta_pointer((uint32_t)cache + (probe & (uint32_t)(cache >> 32)));
        MetaAddress key = entry->key;
        if (LIKELY(key == selector))
            return entry->value;
        if (!key)
            return 0;
    }
}

/* The cached selection of `resolved`, called through its own class or interface, or 0. */
static inline MetaAddress dispatch_find(const Class *receiver, const Method *resolved)
{
    if (resolved->vtable_index != NO_VTABLE_INDEX)
        return receiver->virtual_cache[resolved->vtable_index];
    return dispatch_find_interface(receiver, meta_address(resolved));
}

/* The selector for invokeinterface of `resolved` through `interface`. */
MetaAddress dispatch_selector(Class *interface, const Method *resolved);

/* Select, translate and cache. They collect only in order to throw. */
MAY_GC THROWS Code *dispatch_select(Thread *t, Class *receiver, Method *resolved);
MAY_GC THROWS Code *dispatch_select_interface(Thread *t, Class *receiver, Class *interface, Method *resolved);
#endif
