/* intern.h: the collector's side of the table of interned strings; java_string.h has the mutators' side.
 * Invariant: no two entries have equal contents. Entries are weak, and die only while the world is stopped.
 * Locking: look-ups take no lock; LOCK_INTERN guards insertion. */
#ifndef TENURE_RUNTIME_INTERN_H
#define TENURE_RUNTIME_INTERN_H
#include "gc/embedder.h"

/* Shows each entry, or with `young_only` just those not yet known to be old, and drops the dead. Reads no object. */
void intern_table_visit(WeakVisitor *weak);

/* The number of strings in the table. */
uint32_t intern_table_count(void);
#endif
