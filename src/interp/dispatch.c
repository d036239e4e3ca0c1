#include "interp/dispatch.h"
#include "base/atomics.h"
#include "base/lock.h"
#include "linker/resolve.h"
#include "object/domain.h"
#include "runtime/exception.h"

enum { FIRST_TABLE_ENTRIES = 8 };

static void insert(DispatchEntry *table, uint32_t capacity, DispatchEntry entry)
{
    uint32_t index = entry.key / sizeof(DispatchEntry);
    while (table[index % capacity].key)
        index++;
    table[index % capacity].value = entry.value;
    atomic_store_u32(&table[index % capacity].key, entry.key);
}

/* Under LOCK_DISPATCH. Keeps the table at most half full. */
static void cache_add(Class *cls, DispatchEntry entry)
{
    DispatchEntry *table = meta_pointer((uint32_t)cls->interface_cache);
    uint32_t capacity = dispatch_table_capacity(cls);
    uint32_t count = 0;
    for (uint32_t i = 0; i < capacity; i++)
        count += table[i].key != 0;
    if (table && 2 * (count + 1) <= capacity) {
        insert(table, capacity, entry);
        return;
    }
    uint32_t larger_capacity = MAX(2 * capacity, FIRST_TABLE_ENTRIES);
    DispatchEntry *larger = ARENA_NEW(&cls->domain->arena, DispatchEntry, larger_capacity);
    for (uint32_t i = 0; i < capacity; i++)
        if (table[i].key)
            insert(larger, larger_capacity, table[i]);
    insert(larger, larger_capacity, entry);
    atomic_store_u64(&cls->interface_cache, meta_address(larger) | (larger_capacity - 1) * sizeof(DispatchEntry) << 32);
}

MetaAddress dispatch_selector(Class *interface, const Method *resolved)
{
    if (resolved->holder == interface)
        return meta_address(resolved);
    /* An interface has no instances, so its own table is free to map inherited methods to their selectors. */
    LOCK_SCOPE(LOCK_DISPATCH);
    MetaAddress selector = dispatch_find_interface(interface, meta_address(resolved));
    if (!selector) {
        selector = meta_address(arena_alloc(&interface->domain->arena, sizeof(DispatchEntry)));
        cache_add(interface, (DispatchEntry){meta_address(resolved), selector});
    }
    return selector;
}

MAY_GC THROWS static Code *select_code(Thread *t, Class *receiver, Method *resolved)
{
    const Method *selected = method_select(t, resolved, receiver);
    return selected ? code_of_method(t, selected) : nullptr;
}

MAY_GC THROWS Code *dispatch_select_interface(Thread *t, Class *receiver, Class *interface, Method *resolved)
{
    if (!class_is_subtype(receiver, interface)) {
        TEXT(message);
        text_append(&message, "Class ");
        class_print_name(&message, receiver);
        text_append(&message, " does not implement the requested interface ");
        class_print_name(&message, interface);
        exception_raise(t, JAVA_LANG "IncompatibleClassChangeError", "%s", text_chars(&message));
        return nullptr;
    }
    Code *code = select_code(t, receiver, resolved);
    if (!code)
        return nullptr;
    MetaAddress selector = dispatch_selector(interface, resolved);
    LOCK_SCOPE(LOCK_DISPATCH);
    if (!dispatch_find_interface(receiver, selector))
        cache_add(receiver, (DispatchEntry){selector, code_entry(code)});
    return code;
}

MAY_GC THROWS Code *dispatch_select(Thread *t, Class *receiver, Method *resolved)
{
    bool is_in_interface = class_is_interface(resolved->holder);
    if (resolved->vtable_index == NO_VTABLE_INDEX && !is_in_interface)
        return code_of_method(t, resolved);
    MetaAddress entry = dispatch_find(receiver, resolved);
    if (entry)
        return code_at_entry(entry);
    if (is_in_interface)
        return dispatch_select_interface(t, receiver, resolved->holder, resolved);
    Code *code = select_code(t, receiver, resolved);
    if (code)
        atomic_store_u32(&receiver->virtual_cache[resolved->vtable_index], code_entry(code));
    return code;
}
