/* full.h: a full collection. The world is stopped, and no thread has an allocation buffer. */
#ifndef TENURE_GC_FULL_H
#define TENURE_GC_FULL_H
#include "gc/policy.h"
#include "gc/references.h"

/* Leaves every live object old, and returns their size. A maximal collection leaves no gap but beside pinned blocks. */
size_t full_collect(SoftPolicy soft_policy, size_t free_bytes, bool is_maximal, Outcome *outcome);
#endif
