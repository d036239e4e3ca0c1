/* young.h: the two ways to empty the nursery. The world is stopped, and no thread has an allocation buffer. */
#ifndef TENURE_GC_YOUNG_H
#define TENURE_GC_YOUNG_H
#include "gc/policy.h"

typedef struct {
    size_t promoted_bytes;
    size_t survivor_bytes; /* still young, large objects included */
} YoungResult;

/* Frees the young objects that no root and no old object reaches. */
YoungResult young_collect(const Plan *plan, Outcome *outcome);

/* Makes every young object old where it is. Every young block must have starts. */
void young_promote_all(void);
#endif
