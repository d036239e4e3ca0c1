/* statistics.h: what the management beans and monitoring tools read about the heap. The generations share all free
 * space, so the pools' committed sizes add up to the heap's, while each may grow to the heap's maximum. */
#ifndef TENURE_GC_STATISTICS_H
#define TENURE_GC_STATISTICS_H
#include "gc/heap.h"

typedef enum { POOL_NURSERY, POOL_SURVIVOR, POOL_OLD, POOL_COUNT } HeapPool;
typedef enum { COLLECTOR_YOUNG, COLLECTOR_FULL, COLLECTOR_COUNT } Collector;

typedef struct {
    uint64_t count;
    int64_t total_nanos;

    /* Of the latest collection; zero before the first. Times are uptimes. */
    const char *cause;
    int64_t start_nanos, end_nanos;
    HeapUsage before[POOL_COUNT], after[POOL_COUNT];
} CollectorStatistics;

typedef struct {
    HeapUsage pools[POOL_COUNT], peaks[POOL_COUNT];
    CollectorStatistics collectors[COLLECTOR_COUNT];
} HeapStatistics;

/* A consistent snapshot. */
HeapStatistics heap_statistics(void);

/* Makes the pool's peak its present usage. */
void heap_reset_peak(HeapPool pool);

/* The sum of POOL_COUNT pools. */
HeapUsage heap_total_usage(const HeapUsage *pools);

/* For the collector, at the end of a pause whose `cause`, `start_nanos` and `before` are given. Fills in the rest. */
CollectorStatistics heap_count_pause(Collector collector, CollectorStatistics pause);

/* All that the thread has allocated. Approximate while that thread runs, unless it is the caller. */
uint64_t heap_thread_allocated_bytes(Thread *thread);
#endif
