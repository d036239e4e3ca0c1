/* perf_data.h: the named counters that jps, jstat and the JMX agent use, in the layout of HotSpot's hsperfdata 2.0.
 * They lie in private memory, which perf_file.h copies out. Thread-safe. */
#ifndef TENURE_DIAG_PERF_DATA_H
#define TENURE_DIAG_PERF_DATA_H
#include "base/defs.h"

enum { PERF_DATA_BYTES = 32 << 10 };

typedef enum { PERF_CONSTANT = 1, PERF_MONOTONIC, PERF_VARIABLE } PerfVariability;
typedef enum { UNIT_NONE = 1, UNIT_BYTES, UNIT_TICKS, UNIT_EVENTS, UNIT_STRING, UNIT_HERTZ } PerfUnit;

/* Returns the zeroed place of a new counter: an int64_t, or `string_bytes` bytes if that is not 0. One that does not
 * fit gets a place that no tool sees. NULL if the name is taken. */
void *perf_data_add(const char *name, PerfVariability variability, PerfUnit unit, uint32_t string_bytes);

/* All PERF_DATA_BYTES of the counters' memory, and how much of that is in use. */
void *perf_data_memory(void);
size_t perf_data_used_bytes(void);
#endif
