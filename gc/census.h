/* census.h: shows diagnostics the objects in the heap. Dead ones leave unreadable gaps, so it traces from the roots.
 * Each function is for while the world is stopped, shows each object that is reachable, however weakly, once, and
 * moves nothing. */
#ifndef TENURE_GC_CENSUS_H
#define TENURE_GC_CENSUS_H
#include "object/object.h"

enum { CENSUS_MAX_WORKERS = 256 };

typedef void CensusAction(void *context, uint32_t worker, Object *const *objects, size_t count);

/* On the collector's workers. Calls with one `worker` never overlap. */
void census_in_parallel(CensusAction *action, void *context);

/* The same, but quicker, for only the instances of one class that has references among its fields. */
void census_find(const Class *ancestor, CensusAction *action, void *context);
#endif
