/* evacuate.h: copies the live objects out of condemned blocks. An object that is large, is pinned or finds no room
 * survives where it is, with HEADER_KEPT set and its blocks BLOCK_KEPT.
 * Invariant: a slot that the trace leaves pointing at a young block has a dirty card. */
#ifndef TENURE_GC_EVACUATE_H
#define TENURE_GC_EVACUATE_H
#include "gc/policy.h"
#include "gc/references.h"

extern const Trace evacuation_trace;

void evacuation_begin(const Plan *plan);

/* Adds what survived to `outcome`, and returns the bytes that were copied into the old generation. */
size_t evacuation_end(Outcome *outcome);

/* The worker's visitor, set up to evacuate what a root holds. */
RefVisitor *evacuation_root_visitor(Worker *worker);

/* Drops the room in old blocks that workers keep from one pause to the next. */
void evacuation_forget_old_room(void);
#endif
