/* clock.c: the kernel's clocks, which the vDSO reads without a system call. */
#include "base/clock.h"
#include <time.h>

enum { TICK_NANOS = 1000 };

static int64_t start_nanos;
static bool is_virtual;
static int64_t virtual_nanos, virtual_wall_offset_nanos;

static int64_t read_nanos(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

int64_t clock_real_nanos(void)
{
    return read_nanos(CLOCK_MONOTONIC);
}

int64_t clock_monotonic_nanos(void)
{
    return UNLIKELY(is_virtual) ? virtual_nanos : clock_real_nanos();
}

int64_t clock_wall_nanos(void)
{
    return UNLIKELY(is_virtual) ? virtual_nanos + virtual_wall_offset_nanos : read_nanos(CLOCK_REALTIME);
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

void clock_become_virtual(int64_t monotonic_nanos, int64_t wall_nanos)
{
    is_virtual = true;
    start_nanos = virtual_nanos = monotonic_nanos;
    virtual_wall_offset_nanos = wall_nanos - monotonic_nanos;
}

void clock_advance(int64_t nanos)
{
    virtual_nanos += MAX(nanos, 0);
}

void clock_tick(void)
{
    if (UNLIKELY(is_virtual))
        virtual_nanos += TICK_NANOS;
}
