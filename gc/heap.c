/* heap.c: decides, with the world stopped, which collections a request needs, and runs them. An allocation that finds
 * no room gets the planned collection, then a full one, then a maximal one that clears soft references, then fails. */
#include "gc/heap.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/lock.h"
#include "gc/embedder.h"
#include "gc/full.h"
#include "gc/generations.h"
#include "gc/live_map.h"
#include "gc/nursery.h"
#include "gc/report.h"
#include "gc/samples.h"
#include "gc/sizing.h"
#include "gc/verify.h"
#include "gc/young.h"

#define LEAST_METADATA_LIMIT_BYTES (64 * MB)

typedef struct {
    CollectionKind kind;
    const char *cause;
    bool is_last_resort; /* clears soft references, and compacts all that is not pinned */
} Request;

Generations generations;

static const char allocation_failure[] = "Allocation Failure";
static int64_t last_pause_end_nanos;
static volatile uint64_t stressed_allocations;

void heap_initialize(void)
{
    generations.config = sizing_from_flags();
    generations.plan = policy_first_plan(&generations.config);
    generations.metadata_limit_bytes = LEAST_METADATA_LIMIT_BYTES;
    blocks_initialize(generations.config.initial_bytes, generations.config.max_bytes);
    live_map_initialize();
    workers_initialize((uint32_t)flags.ParallelGCThreads);
    report_configuration(&generations.config);
}

static void run_collection(const Request *request, Outcome *outcome)
{
    Generations *sizes = &generations;
    sizes->old_bytes += sizes->born_old_bytes;
    if (request->kind == COLLECT_YOUNG) {
        YoungResult result = young_collect(&sizes->plan, outcome);
        samples_judge(COLLECT_YOUNG);
        sizes->old_bytes += result.promoted_bytes;
        sizes->survivor_bytes = result.survivor_bytes;
    } else if (request->kind == COLLECT_PROMOTE) {
        young_promote_all();
        samples_judge(COLLECT_PROMOTE);
        sizes->old_bytes += sizes->nursery_bytes + sizes->survivor_bytes;
        sizes->survivor_bytes = 0;
    } else {
        size_t free_bytes = sizes->config.max_bytes - MIN(sizes->plan.live_bytes, sizes->config.max_bytes);
        SoftPolicy soft_policy = request->is_last_resort ? SOFT_CLEAR_ALL : SOFT_KEEP_RECENT;
        sizes->old_bytes = full_collect(soft_policy, free_bytes, request->is_last_resort, outcome);
        sizes->survivor_bytes = 0;
        sizes->metadata_limit_bytes = MAX(LEAST_METADATA_LIMIT_BYTES, 2 * metadata_used_bytes());
    }
    sizes->allocated_before_pause_bytes += outcome->allocated_bytes;
    sizes->nursery_bytes = sizes->born_old_bytes = sizes->direct_bytes = 0;
    references_advance_clock();
}

static void adopt_plan(Plan plan)
{
    generations.plan = plan;
    blocks_set_aside(plan.reserve_bytes);
}

/* The world is stopped. */
static void collect(Request request)
{
    int64_t start_nanos = clock_uptime_nanos();
    report_pause_begin(request.kind, request.cause);
    workers_begin_pause();
    embedder_prepare_collection();
    nursery_retire_all(request.kind == COLLECT_FULL);
    if (flags.VerifyBeforeGC)
        verify_heap("before");
    Outcome outcome = {.kind = request.kind,
                       .allocated_bytes = generations.nursery_bytes + generations.born_old_bytes,
                       .born_old_bytes = generations.born_old_bytes,
                       .direct_bytes = generations.direct_bytes,
                       .mutator_nanos = start_nanos - last_pause_end_nanos};
    run_collection(&request, &outcome);
    uint32_t worker_count = workers_end_pause();
    if (flags.VerifyAfterGC)
        verify_heap("after");

    last_pause_end_nanos = clock_uptime_nanos();
    outcome.pause_nanos = last_pause_end_nanos - start_nanos;
    outcome.occupied_bytes = blocks_bytes(blocks.used_count);
    outcome.backed_bytes = blocks_bytes(blocks.touched_count);
    outcome.fault_nanos_per_byte = blocks_fault_nanos_per_byte();
    adopt_plan(policy_next_plan(&generations.config, &generations.plan, &outcome));
    report_pause_end(&outcome, worker_count);
    generations.pause_count++;
}

/* With the world running again: gives back what the heap will not grow into before its next full collection. */
static void trim_after_full(void)
{
    LOCK_SCOPE(LOCK_HEAP);
    const Plan *plan = &generations.plan;
    blocks_trim(MAX(plan->capacity_bytes, plan->old_limit_bytes + plan->wanted_nursery_bytes + plan->reserve_bytes));
}

MAY_GC static void stop_and_collect(Thread *t, Request request)
{
    embedder_stop_world(t);
    collect(request);
    embedder_resume_world(t);
}

MAY_GC void heap_collect_fully(Thread *t, const char *cause, bool clear_soft_references)
{
    ASSERT_MAY_GC(t);
    stop_and_collect(t, (Request){COLLECT_FULL, cause, clear_soft_references});
    trim_after_full();
}

MAY_GC void heap_collect_young(Thread *t, const char *cause)
{
    embedder_stop_world(t);
    collect((Request){generations.plan.next_kind, cause, false});
    embedder_resume_world(t);
}

static Grant collect_and_grant(Demand demand, Request request)
{
    collect(request);
    if (!policy_is_thrashing(&generations.plan))
        return nursery_grant(demand, WITHIN_MAX_HEAP);
    /* The error is reported once, so that its handler may allocate. */
    if (request.is_last_resort)
        generations.plan.futile_collections = 0;
    return (Grant){};
}

/* The world is stopped. */
static Grant make_room(Demand demand)
{
    Grant grant = {};
    /* Only a full collection sees which old objects dead slots hold. */
    if (flags.ProfileDeadSlots &&
        policy_can_spare_full(&generations.plan, generations.old_bytes + generations.survivor_bytes + MB))
        grant = collect_and_grant(demand, (Request){COLLECT_FULL, "Dead Slot Profile", false});
    else if (generations.plan.next_kind != COLLECT_FULL)
        grant = collect_and_grant(demand, (Request){generations.plan.next_kind, allocation_failure, false});
    if (!grant.start)
        grant = collect_and_grant(demand, (Request){COLLECT_FULL, allocation_failure, false});
    if (!grant.start)
        grant = collect_and_grant(demand, (Request){COLLECT_FULL, allocation_failure, true});
    return grant;
}

MAY_GC static Grant grant_after_pause(Thread *t, Demand demand)
{
    embedder_stop_world(t);
    size_t old_live_bytes = generations.plan.live_bytes;
    /* Another thread's pause may have come first. */
    Grant grant = nursery_grant(demand, WITHIN_PLAN);
    if (!grant.start)
        grant = make_room(demand);
    bool has_shrunk = generations.plan.live_bytes < old_live_bytes;
    embedder_resume_world(t);
    if (has_shrunk)
        trim_after_full();
    return grant;
}

MAY_GC static void collect_for_stress(Thread *t)
{
    uint64_t count = atomic_add_u64(&stressed_allocations, 1) + 1, interval = (uint64_t)flags.GCStressInterval;
    if (count % interval)
        return;
    embedder_stop_world(t);
    uint64_t pause = count / interval;
    bool is_full = flags.GCStressFullEvery && pause % (uint64_t)flags.GCStressFullEvery == 0;
    CollectionKind kind = is_full ? COLLECT_FULL : generations.plan.next_kind;
    collect((Request){kind, "GC Stress", false});
    embedder_resume_world(t);
}

static bool metadata_has_grown(void)
{
    return metadata_used_bytes() > generations.metadata_limit_bytes;
}

MAY_GC static void collect_for_metadata(Thread *t)
{
    embedder_stop_world(t);
    if (metadata_has_grown())
        collect((Request){COLLECT_FULL, "Metadata GC Threshold", false});
    embedder_resume_world(t);
}

MAY_GC Allocation heap_allocate(Thread *t, size_t size_bytes, bool is_pretenured)
{
    ASSERT_MAY_GC(t);
    if (UNLIKELY(flags.GCStressInterval))
        collect_for_stress(t);
    if (UNLIKELY(metadata_has_grown()))
        collect_for_metadata(t);
    if (size_bytes >= LARGE_OBJECT_BYTES)
        nursery_back_header(t, size_bytes);
    Demand demand = {thread_mutator(t), size_bytes, is_pretenured};
    size_t sampled_bytes = nursery_draw_sample(&demand);
    Grant grant = nursery_grant(demand, WITHIN_BACKED_MEMORY);
    while (!grant.start && nursery_back_memory(t))
        grant = nursery_grant(demand, WITHIN_BACKED_MEMORY);
    /* Threads run out together, and one pause serves them all. */
    if (!grant.start) {
        embedder_await_other_pause(t);
        grant = nursery_grant(demand, WITHIN_PLAN);
    }
    return (Allocation){nursery_zero(t, grant.start ? grant : grant_after_pause(t, demand)), sampled_bytes};
}

MAY_GC static void shrink(Thread *t)
{
    embedder_stop_world(t);
    collect((Request){COLLECT_FULL, "Idle", false});
    adopt_plan(policy_idle_plan(&generations.config, &generations.plan));
    live_map_release();
    embedder_resume_world(t);
    LOCK_SCOPE(LOCK_HEAP);
    blocks_trim(generations.config.initial_bytes);
}

MAY_GC int64_t heap_tend_idle(Thread *t)
{
    static int64_t checked_nanos, busy_nanos_at_check;
    static uint64_t allocated_at_check, allocated_at_shrink;
    int64_t delay_millis = flags.IdleGCDelayMillis, now_nanos = clock_uptime_nanos();
    if (!delay_millis || !flags.UseAdaptiveSizePolicy)
        return 0;
    int64_t left_millis = delay_millis - (now_nanos - checked_nanos) / NANOS_PER_MILLI;
    if (left_millis > 0)
        return left_millis;

    uint64_t allocated = generations_allocated_bytes();
    int64_t busy_nanos = clock_process_nanos();
    bool is_idle =
        policy_is_idle(allocated - allocated_at_check, busy_nanos - busy_nanos_at_check, now_nanos - checked_nanos);
    busy_nanos_at_check = busy_nanos;
    checked_nanos = now_nanos;
    allocated_at_check = allocated;
    if (is_idle && policy_should_shrink(&generations.config, blocks_bytes(blocks.touched_count),
                                        allocated - allocated_at_shrink)) {
        allocated_at_shrink = allocated;
        shrink(t);
    }
    return delay_millis;
}

void heap_pin(Object *object)
{
    block_pin(block_of(word_at(object)));
}

void heap_unpin(Object *object)
{
    block_unpin(block_of(word_at(object)));
}
