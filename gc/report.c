/* report.c: -Xlog:gc in the format of HotSpot's parallel collector, which log analysers know. */
#include "gc/report.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/log.h"
#include "gc/generations.h"
#include "gc/statistics.h"
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>

static struct {
    unsigned id;
    Collector collector;
    const char *name;
    CollectorStatistics start;
    int64_t phase_start_nanos;
    struct rusage start_usage;
    Text json_phases;
} pause;

static double to_millis(int64_t nanos)
{
    return (double)nanos / NANOS_PER_MILLI;
}

void report_configuration(const PolicyConfig *config)
{
    LOG(LOG_GC, LEVEL_INFO, "Using Parallel");
    LOG(LOG_GC_INIT, LEVEL_INFO, "Heap Initial Capacity: %zuK", config->initial_bytes / KB);
    LOG(LOG_GC_INIT, LEVEL_INFO, "Heap Max Capacity: %zuK", config->max_bytes / KB);
    LOG(LOG_GC_INIT, LEVEL_INFO, "Parallel Workers: %" PRId64, flags.ParallelGCThreads);
}

void report_pause_begin(CollectionKind kind, const char *cause)
{
    pause.id = (unsigned)generations.pause_count;
    pause.collector = kind == COLLECT_FULL ? COLLECTOR_FULL : COLLECTOR_YOUNG;
    pause.name = kind == COLLECT_FULL ? "Full" : "Young";
    pause.start.cause = cause;
    pause.start.start_nanos = pause.phase_start_nanos = clock_uptime_nanos();
    LOG(LOG_GC_START, LEVEL_INFO, "GC(%u) Pause %s (%s)", pause.id, pause.name, cause);
    if (log_is_enabled(LOG_GC_CPU, LEVEL_INFO))
        getrusage(RUSAGE_SELF, &pause.start_usage);
    HeapStatistics now = heap_statistics();
    memcpy(pause.start.before, now.pools, sizeof now.pools);
}

void report_phase(const char *name)
{
    bool is_in_json = log_is_enabled(LOG_GC_JSON, LEVEL_INFO);
    if (!is_in_json && !log_is_enabled(LOG_GC_PHASES, LEVEL_INFO))
        return;
    int64_t nanos = clock_uptime_nanos() - pause.phase_start_nanos;
    if (is_in_json)
        text_printf(&pause.json_phases, "%s\"%s\":%" PRId64, pause.json_phases.length ? "," : "", name, nanos);
    LOG(LOG_GC_PHASES, LEVEL_INFO, "GC(%u) %s %.3fms", pause.id, name, to_millis(nanos));
    pause.phase_start_nanos = clock_uptime_nanos();
}

static void log_ages(const Outcome *outcome)
{
    const Plan *plan = &generations.plan;
    LOG(LOG_GC_AGE, LEVEL_DEBUG, "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %u)",
        pause.id, policy_desired_survivor_bytes(&generations.config, plan), plan->tenuring_threshold,
        generations.config.max_tenuring_threshold);
    size_t total_bytes = 0;
    for (int age = 1; age < AGE_COUNT; age++) {
        total_bytes += outcome->aged_bytes[age];
        if (outcome->aged_bytes[age])
            LOG(LOG_GC_AGE, LEVEL_TRACE, "GC(%u) - age %3d: %10zu bytes, %10zu total", pause.id, age,
                outcome->aged_bytes[age], total_bytes);
    }
}

static void print_change(Text *text, const char *name, HeapUsage before, HeapUsage after)
{
    text_printf(text, " %s: %zuK(%zuK)->%zuK(%zuK)", name, before.used_bytes / KB, before.committed_bytes / KB,
                after.used_bytes / KB, after.committed_bytes / KB);
}

static HeapUsage young_usage(const HeapUsage *pools)
{
    return heap_total_usage((HeapUsage[POOL_COUNT]){pools[POOL_NURSERY], pools[POOL_SURVIVOR]});
}

static void log_pools(const HeapUsage *before, const HeapUsage *after)
{
    TEXT(young);
    TEXT(old);
    print_change(&young, "PSYoungGen", young_usage(before), young_usage(after));
    print_change(&young, "Eden", before[POOL_NURSERY], after[POOL_NURSERY]);
    print_change(&young, "From", before[POOL_SURVIVOR], after[POOL_SURVIVOR]);
    print_change(&old, "ParOldGen", before[POOL_OLD], after[POOL_OLD]);
    LOG(LOG_GC_HEAP, LEVEL_INFO, "GC(%u)%s", pause.id, text_chars(&young));
    LOG(LOG_GC_HEAP, LEVEL_INFO, "GC(%u)%s", pause.id, text_chars(&old));
}

static double seconds_between(struct timeval start, struct timeval end)
{
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_usec - start.tv_usec) / 1e6;
}

static void log_processor_time(int64_t pause_nanos)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    LOG(LOG_GC_CPU, LEVEL_INFO, "GC(%u) User=%.2fs Sys=%.2fs Real=%.2fs", pause.id,
        seconds_between(pause.start_usage.ru_utime, usage.ru_utime),
        seconds_between(pause.start_usage.ru_stime, usage.ru_stime), (double)pause_nanos / NANOS_PER_SECOND);
}

static void print_json_pools(Text *text, const char *name, const HeapUsage *pools)
{
    text_printf(text, ",\"%s\":{\"nursery\":%zu,\"survivor\":%zu,\"old\":%zu,\"committed\":%zu}", name,
                pools[POOL_NURSERY].used_bytes, pools[POOL_SURVIVOR].used_bytes, pools[POOL_OLD].used_bytes,
                heap_total_usage(pools).committed_bytes);
}

/* docs/collector.md has the schema. Causes and phases are the VM's own words, which need no escapes. */
static void log_json(const CollectorStatistics *last, const Outcome *outcome, uint32_t worker_count)
{
    static const char *const kinds[] = {
        [COLLECT_YOUNG] = "young", [COLLECT_PROMOTE] = "promote", [COLLECT_FULL] = "full"};
    TEXT(line);
    text_printf(&line,
                "{\"id\":%u,\"kind\":\"%s\",\"cause\":\"%s\",\"start_ns\":%" PRId64 ",\"pause_ns\":%" PRId64
                ",\"phases_ns\":{%s},\"workers\":%u,\"allocated\":%zu,\"born_old\":%zu",
                pause.id, kinds[outcome->kind], last->cause, last->start_nanos, last->end_nanos - last->start_nanos,
                text_chars(&pause.json_phases), worker_count, outcome->allocated_bytes, outcome->born_old_bytes);
    print_json_pools(&line, "before", last->before);
    print_json_pools(&line, "after", last->after);
    for (int age = 1; age < AGE_COUNT; age++)
        text_printf(&line, "%s%zu", age == 1 ? ",\"ages\":[" : ",", outcome->aged_bytes[age]);
    LOG(LOG_GC_JSON, LEVEL_INFO, "%s],\"next_nursery\":%zu,\"tenuring_threshold\":%u,\"ran_out_of_room\":%s}",
        text_chars(&line), generations.plan.nursery_bytes, generations.plan.tenuring_threshold,
        outcome->ran_out_of_room ? "true" : "false");
}

void report_pause_end(const Outcome *outcome, uint32_t worker_count)
{
    CollectorStatistics last = heap_count_pause(pause.collector, pause.start);
    LOG(LOG_GC_TASK, LEVEL_INFO, "GC(%u) Using %u workers of %" PRId64, pause.id, worker_count,
        flags.ParallelGCThreads);
    if (outcome->ran_out_of_room)
        LOG(LOG_GC_HEAP, LEVEL_INFO, "GC(%u) To-space exhausted", pause.id);
    if (outcome->kind == COLLECT_YOUNG)
        log_ages(outcome);
    if (log_is_enabled(LOG_GC_HEAP, LEVEL_INFO))
        log_pools(last.before, last.after);
    HeapUsage before = heap_total_usage(last.before), after = heap_total_usage(last.after);
    LOG(LOG_GC, LEVEL_INFO, "GC(%u) Pause %s (%s) %zuM->%zuM(%zuM) %.3fms", pause.id, pause.name, last.cause,
        before.used_bytes / MB, after.used_bytes / MB, after.committed_bytes / MB,
        to_millis(last.end_nanos - last.start_nanos));
    if (log_is_enabled(LOG_GC_CPU, LEVEL_INFO))
        log_processor_time(last.end_nanos - last.start_nanos);
    if (log_is_enabled(LOG_GC_JSON, LEVEL_INFO))
        log_json(&last, outcome, worker_count);
    text_free(&pause.json_phases);
}
