/* cgroup.h: the limits that control groups, version 1 or 2, put on this process. */
#ifndef TENURE_BASE_CGROUP_H
#define TENURE_BASE_CGROUP_H
#include "base/defs.h"

/* SIZE_MAX where there is no limit. */
typedef struct {
    size_t memory_bytes;
    size_t processors; /* the quota, rounded up */
} CgroupLimits;

/* `membership` is a file like /proc/self/cgroup, and `mounts` one like /proc/self/mountinfo. */
CgroupLimits cgroup_read_limits(const char *membership, const char *mounts);
#endif
