/* hierarchy.h: places a parsed class under its supertypes (JVMS 5.3.5, steps 3 and 4). */
#ifndef TENURE_LINKER_HIERARCHY_H
#define TENURE_LINKER_HIERARCHY_H
#include "object/class.h"

/* For a draft with its file, name, access, loader and package: loads and checks its direct supertypes, and makes its
 * methods, in `arena`, with their vtable indexes. */
MAY_GC THROWS bool hierarchy_derive(Thread *t, Class *draft, bool is_hidden, Arena *arena);
#endif
