/* slide.h: carries out a layout: rewrites every strong reference, moves the groups, and records their starts. */
#ifndef TENURE_GC_SLIDE_H
#define TENURE_GC_SLIDE_H
#include "gc/layout.h"

void slide_heap(const Layout *layout);

/* Where an object went, or 0 if it was dead. */
Ref slide_survivor(Ref ref);
#endif
