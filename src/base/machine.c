/* machine.c: the cgroup is read once; the affinity mask each time, since it may change. */
#include "base/machine.h"
#include "base/cgroup.h"
#include "base/flags.h"
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { MAX_PROCESSORS = 8192 };

static CgroupLimits limits = {SIZE_MAX, SIZE_MAX};

static void read_limits(void)
{
    if (flags.UseContainerSupport)
        limits = cgroup_read_limits("/proc/self/cgroup", "/proc/self/mountinfo");
}

static CgroupLimits cgroup_limits(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_limits);
    return limits;
}

int machine_processor_count(void)
{
    if (flags.ActiveProcessorCount > 0)
        return (int)MIN(flags.ActiveProcessorCount, MAX_PROCESSORS);
    cpu_set_t allowed[MAX_PROCESSORS / CPU_SETSIZE];
    long count = sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed)
                                                                    : sysconf(_SC_NPROCESSORS_ONLN);
    size_t limit = cgroup_limits().processors;
    return (int)MIN((size_t)count, limit);
}

size_t machine_memory_bytes(void)
{
    if (flags.MaxRAM)
        return flags.MaxRAM;
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t limit = cgroup_limits().memory_bytes;
    return MIN(physical, limit);
}
