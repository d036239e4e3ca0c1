/* supertypes.c: see supertypes.h. A class that adds no secondary supertype shares its parent's table. */
#include "linker/supertypes.h"
#include "base/vector.h"
#include <string.h>

typedef VECTOR(const Class *) Classes;

/* False if the table has it already. */
static bool insert(MetaAddress *table, uint32_t mask, const Class *cls)
{
    uint32_t probe = cls->secondary_hash;
    for (; table[probe & mask]; probe++) {
        if (table[probe & mask] == meta_address(cls))
            return false;
    }
    table[probe & mask] = meta_address(cls);
    return true;
}

/* For a table that is at most half full. */
static uint32_t mask_for(uint32_t count)
{
    return count ? UINT32_MAX >> __builtin_clz(2 * count - 1) : 0;
}

static void remove_duplicates(Classes *classes)
{
    uint32_t mask = mask_for(classes->count);
    AUTO_FREE MetaAddress *seen = mem_alloc_zeroed(mask + 1, sizeof(MetaAddress));
    uint32_t count = 0;
    VECTOR_FOR_EACH (cls, classes) {
        if (insert(seen, mask, *cls))
            classes->items[count++] = *cls;
    }
    classes->count = count;
}

static void add_if_new(Classes *additions, const Class *parent, const Class *super)
{
    if (!parent || !class_is_subtype(parent, super))
        VECTOR_PUSH(additions, super);
}

/* A table that need not grow is copied whole, which reads none of its classes. */
static MetaAddress *inherit_table(const Class *parent, uint32_t mask, Arena *arena)
{
    if (parent && parent->secondary_mask == mask)
        return arena_copy(arena, parent->secondary, (mask + 1) * sizeof(MetaAddress));
    MetaAddress *table = ARENA_NEW(arena, MetaAddress, mask + 1);
    for (uint32_t i = 0; parent && i <= parent->secondary_mask; i++) {
        if (parent->secondary[i])
            insert(table, mask, meta_pointer(parent->secondary[i]));
    }
    return table;
}

/* Frees `additions`, which the parent lacks. */
static void build(Class *cls, const Class *parent, bool may_be_displayed, Classes *additions, Arena *arena)
{
    if (parent)
        memcpy(cls->display, parent->display, sizeof(cls->display));
    uint32_t depth = parent ? parent->display_index + 1 : 0;
    cls->display_index = may_be_displayed ? MIN(depth, DISPLAY_DEPTH) : DISPLAY_DEPTH;
    cls->secondary_hash = cls->name->hash;
    if (cls->display_index == DISPLAY_DEPTH)
        VECTOR_PUSH(additions, cls);
    else
        cls->display[depth] = meta_address(cls);

    cls->secondary_count = parent ? parent->secondary_count : 0;
    if (parent && !additions->count) {
        cls->secondary = parent->secondary;
        cls->secondary_mask = parent->secondary_mask;
        return;
    }
    remove_duplicates(additions);
    cls->secondary_count += additions->count;
    cls->secondary_mask = mask_for(cls->secondary_count);
    MetaAddress *table = inherit_table(parent, cls->secondary_mask, arena);
    VECTOR_FOR_EACH (super, additions)
        insert(table, cls->secondary_mask, *super);
    cls->secondary = table;
    VECTOR_FREE(additions);
}

void supertypes_build(Class *cls, Arena *arena)
{
    Classes additions = {};
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        add_if_new(&additions, cls->super, cls->interfaces[i]);
        SECONDARY_SUPERTYPES_FOR_EACH (super, cls->interfaces[i])
            add_if_new(&additions, cls->super, super);
    }
    build(cls, cls->super, !class_is_interface(cls), &additions, arena);
}

void supertypes_build_array(Class *cls, const Class *parent, Class *const *others, uint32_t count, Arena *arena)
{
    Classes additions = {};
    for (uint32_t i = 0; i < count; i++)
        add_if_new(&additions, parent, others[i]);
    build(cls, parent, cls->component->display_index != DISPLAY_DEPTH, &additions, arena);
}
