/* supertypes.h: builds the display and the secondary table that class_is_subtype reads. */
#ifndef TENURE_LINKER_SUPERTYPES_H
#define TENURE_LINKER_SUPERTYPES_H
#include "object/class.h"

/* For a class, interface or primitive at its final address, with its name, access, super and interfaces set. */
void supertypes_build(Class *cls, Arena *arena);

/* For an array class. `parent` is its nearest supertype that is neither an interface nor an array of them; `others`
 * include every secondary supertype that `parent` lacks. */
void supertypes_build_array(Class *cls, const Class *parent, Class *const *others, uint32_t count, Arena *arena);

/* Steps through a class's secondary supertypes, which include all its superinterfaces, in no useful order. `cursor`
 * starts at 0. NULL after the last. */
static inline Class *supertypes_next_secondary(const Class *cls, uint32_t *cursor)
{
    while (*cursor <= cls->secondary_mask) {
        Class *super = meta_pointer(cls->secondary[(*cursor)++]);
        if (super && super != cls)
            return super;
    }
    return nullptr;
}

#define SECONDARY_SUPERTYPES_FOR_EACH(super, cls)                          \
    for (uint32_t super##_cursor = 0; !super##_cursor; super##_cursor = 1) \
        for (Class * super; (super = supertypes_next_secondary(cls, &super##_cursor));)
#endif
