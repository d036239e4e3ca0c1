/* clock.c: the kernel's clocks, which the vDSO reads without a system call. */
#include "base/clock.h"
#include <time.h>

static int64_t start_nanos;

static int64_t read_nanos(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

int64_t clock_monotonic_nanos(void)
{
    return read_nanos(CLOCK_MONOTONIC);
}

int64_t clock_wall_nanos(void)
{
    return read_nanos(CLOCK_REALTIME);
}

int64_t clock_process_nanos(void)
{
    return read_nanos(CLOCK_PROCESS_CPUTIME_ID);
}

int64_t clock_uptime_nanos(void)
{
    return clock_monotonic_nanos() - start_nanos;
}

void clock_start(void)
{
    start_nanos = clock_monotonic_nanos();
}
