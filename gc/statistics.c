/* statistics.c: the pools are measured when someone asks, and at both ends of each pause. */
#include "gc/statistics.h"
#include "base/clock.h"
#include "base/lock.h"
#include "gc/generations.h"

static HeapStatistics statistics; /* guarded by LOCK_HEAP; `pools` is not kept up */

HeapUsage heap_total_usage(const HeapUsage *pools)
{
    HeapUsage total = {.max_bytes = generations.config.max_bytes};
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        total.used_bytes += pools[pool].used_bytes;
        total.committed_bytes += pools[pool].committed_bytes;
    }
    return total;
}

/* Also raises the peaks. The caller holds LOCK_HEAP. */
static void measure_pools(HeapUsage *pools)
{
    const Generations *now = &generations;
    size_t max_bytes = now->config.max_bytes, old_bytes = now->old_bytes + now->born_old_bytes;
    size_t used_bytes = now->nursery_bytes + now->survivor_bytes + old_bytes;
    size_t spare_bytes = MAX(now->plan.capacity_bytes, used_bytes) - used_bytes;
    size_t nursery_spare_bytes =
        MIN(spare_bytes, MAX(now->plan.nursery_bytes, now->nursery_bytes) - now->nursery_bytes);
    pools[POOL_NURSERY] = (HeapUsage){now->nursery_bytes, now->nursery_bytes + nursery_spare_bytes, max_bytes};
    pools[POOL_SURVIVOR] = (HeapUsage){now->survivor_bytes, now->survivor_bytes, max_bytes};
    pools[POOL_OLD] = (HeapUsage){old_bytes, old_bytes + spare_bytes - nursery_spare_bytes, max_bytes};
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        HeapUsage *peak = &statistics.peaks[pool];
        *peak = (HeapUsage){MAX(peak->used_bytes, pools[pool].used_bytes),
                            MAX(peak->committed_bytes, pools[pool].committed_bytes), max_bytes};
    }
}

HeapStatistics heap_statistics(void)
{
    LOCK_SCOPE(LOCK_HEAP);
    measure_pools(statistics.pools);
    return statistics;
}

HeapUsage heap_usage(void)
{
    HeapUsage pools[POOL_COUNT];
    LOCK_SCOPE(LOCK_HEAP);
    measure_pools(pools);
    return heap_total_usage(pools);
}

void heap_reset_peak(HeapPool pool)
{
    LOCK_SCOPE(LOCK_HEAP);
    statistics.peaks[pool] = (HeapUsage){};
}

CollectorStatistics heap_count_pause(Collector collector, CollectorStatistics pause)
{
    LOCK_SCOPE(LOCK_HEAP);
    CollectorStatistics *earlier = &statistics.collectors[collector];
    measure_pools(pause.after);
    pause.end_nanos = clock_uptime_nanos();
    pause.total_nanos = earlier->total_nanos + pause.end_nanos - pause.start_nanos;
    pause.count = earlier->count + 1;
    return *earlier = pause;
}
