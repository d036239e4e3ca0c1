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

/* From now on the monotonic and wall clocks stand still, except for clock_advance. */
void clock_become_virtual(int64_t monotonic_nanos, int64_t wall_nanos);
void clock_advance(int64_t nanos);

/* For a reading by Java code, which makes a virtual clock move a little. */
void clock_tick(void);

/* The kernel's monotonic clock, even then. */
int64_t clock_real_nanos(void);
#endif
