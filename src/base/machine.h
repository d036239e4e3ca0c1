/* machine.h: the processors and memory that this process may use, after affinity and cgroup limits. */
#ifndef TENURE_BASE_MACHINE_H
#define TENURE_BASE_MACHINE_H
#include "base/defs.h"

int machine_processor_count(void);
size_t machine_memory_bytes(void);
#endif
