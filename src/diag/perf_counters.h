/* perf_counters.h: the VM's own counters, under the names that jps and jstat look for. One thread calls these. */
#ifndef TENURE_DIAG_PERF_COUNTERS_H
#define TENURE_DIAG_PERF_COUNTERS_H
#include "base/defs.h"

void perf_counters_create(void);

/* False if the world is stopped, and only the time has been brought up to date. */
bool perf_counters_update(void);
#endif
