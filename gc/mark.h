/* mark.h: the trace of a full collection. It fills in the live map, and marks the domains that are alive. */
#ifndef TENURE_GC_MARK_H
#define TENURE_GC_MARK_H
#include "gc/references.h"

extern const Trace marking_trace;

void mark_from_roots(void);
#endif
