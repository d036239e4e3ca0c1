/* census.h: shows diagnostics the objects in the heap. Dead ones leave unreadable gaps, so it traces from the roots. */
#ifndef TENURE_GC_CENSUS_H
#define TENURE_GC_CENSUS_H
#include "object/object.h"

typedef void CensusAction(void *context, Object *object);

/* While the world is stopped: calls `action` once for each object that is reachable, however weakly. Moves nothing. */
void census_for_each_object(CensusAction *action, void *context);
#endif
