/* fusion.h: applies the table of fusions.h. Threads may race here: linked ops never change again, so whichever fused
 * op is stored last is right. */
#ifndef TENURE_INTERP_FUSION_H
#define TENURE_INTERP_FUSION_H
#include "interp/code.h"

void fusion_apply_all(Code *code);

/* After the site's instruction has been linked. Most sites run only a few times, so where there are counters this
 * leaves the work to fusion_catch_up, which their reports call. */
void fusion_apply_around(Code *code, const Site *site);
void fusion_catch_up(Code *code);
#endif
