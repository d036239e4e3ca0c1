/* dead_slots.h: -XX:+ProfileDeadSlots. Dead slots are weak: a collection measures what only they lead to, frees it as
 * it would have anyway, and clears them. Each step does nothing while no slot has been gathered. */
#ifndef TENURE_GC_DEAD_SLOTS_H
#define TENURE_GC_DEAD_SLOTS_H
#include "object/object.h"

/* With the thread's roots, on any worker. Returns whether there were any. */
bool dead_slots_gather(Thread *thread, bool young_only);

/* Once the trace has ended, with its Trace.survivor, and while the dead objects are whole. */
void dead_slots_measure(Ref (*survivor)(Ref ref));

/* Once `survivor` says where the objects are going to be. */
void dead_slots_update(Ref (*survivor)(Ref ref));
#endif
