/* constraint.h: loader constraints (JVMS 5.3.4). access.h declares how they are imposed.
 * Loaders that must agree on a name they have not loaded yet share a group, which may already know the class.
 * Invariant: a loader has an entry for a name in `classes` or in `constraints`, never in both.
 * Locking: LOCK_LOADERS guards the groups. */
#ifndef TENURE_LINKER_CONSTRAINT_H
#define TENURE_LINKER_CONSTRAINT_H
#include "object/class.h"

/* False if no two loaders could disagree on any class that the descriptor names. */
bool descriptor_needs_constraints(const Symbol *descriptor);

/* For a loader that is about to record `cls`, under the lock: returns the class that it must have under that name. If
 * that is `cls`, the rest of its group is bound to `cls` too. */
const Class *constraint_settle(Loader *loader, const Class *cls);

/* While the world is stopped: frees a dead loader's constraints, and makes a live one's forget dead classes. */
void constraints_free(Loader *loader);
void constraints_forget_dead(Loader *loader);
#endif
