/* minheap.h: bisects to the smallest heap that runs a job. */
#ifndef TENURE_TOOLS_LAB_MINHEAP_H
#define TENURE_TOOLS_LAB_MINHEAP_H
#include "tools/lab/job.h"

typedef struct {
    int works_mb, fails_mb; /* both were tried, unless `fails_mb` is 0; they differ by 1 MB or 1% */
} HeapBounds;

/* A heap works if `runs` runs in a row succeed. `timeout_seconds` is 0 to go by the first run. Exits if the job fails
 * as it was given. */
HeapBounds minheap_search(const Job *job, const Jvm *jvm, int runs, double timeout_seconds);
#endif
