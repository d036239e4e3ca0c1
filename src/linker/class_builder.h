/* class_builder.h: makes the run-time form of a class, and its mirror. A class starts as a draft on the C stack, since
 * its size depends on its methods and much can still go wrong. */
#ifndef TENURE_LINKER_CLASS_BUILDER_H
#define TENURE_LINKER_CLASS_BUILDER_H
#include "object/class.h"
#include "object/handle.h"

/* Copies the draft, which has its domain and vtable_length, to its final address, and makes the root for its mirror. */
Class *class_place(const Class *draft);

/* From a draft that hierarchy_derive has accepted: the class with its pool, fields, layout and supertype tables. It
 * has acquired its name. */
Class *class_build(const Class *draft, bool is_hidden);

/* Makes the mirror, with room for the static fields. registry_publish gives it its module. */
MAY_GC THROWS bool class_make_mirror(Thread *t, Class *cls, Handle protection_domain);

/* An unresolved pool for a version of the class. */
ConstantPool *pool_new(Class *cls, const ClassFile *file, Arena *arena);
#endif
