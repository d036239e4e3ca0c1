/* clock.h: every reading of time. */
#ifndef TENURE_BASE_CLOCK_H
#define TENURE_BASE_CLOCK_H
#include "base/defs.h"

#define NANOS_PER_MILLI INT64_C(1000000)
#define NANOS_PER_SECOND INT64_C(1000000000)

int64_t clock_monotonic_nanos(void);
int64_t clock_wall_nanos(void);

/* The processor time of all threads. */
int64_t clock_process_nanos(void);

/* Since clock_start, which the boot calls first. */
int64_t clock_uptime_nanos(void);
void clock_start(void);
#endif
