/* known_binding.h: ties the tables of object/known.h to the boot loader's classes. */
#ifndef TENURE_LINKER_KNOWN_BINDING_H
#define TENURE_LINKER_KNOWN_BINDING_H
#include "object/class.h"

/* Comes before the first definition. */
void known_binding_start(void);

/* The names of the EAGER classes, in the table's order; NULL after the last. */
const Symbol *known_eager_class(uint32_t number);

typedef struct {
    const MemberInfo *items;
    uint32_t count;
} InjectedFields;

/* The fields that the VM adds to the boot loader's class of this name. */
InjectedFields known_injected_fields(const Symbol *class_name);

/* If `cls`, of the boot loader, is a known class, fills in `known` and `offset_of` for it. */
void known_bind(Class *cls);
#endif
