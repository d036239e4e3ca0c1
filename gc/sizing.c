/* sizing.c: checks the collector's flags against their ranges and each other, and fills in the defaults. */
#include "gc/sizing.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/machine.h"
#include "gc/blocks.h"
#include "gc/workers.h"
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#define LEAST_HEAP_BYTES (2 * MB)
#define LEAST_DEFAULT_HEAP_BYTES (8 * MB)
#define SMALL_HEAP_BYTES (125 * MB)
#define LEAST_YOUNG_BYTES (64 * KB)
/* 32-bit references reach 32 GB, of which the first and the last block are not used. */
#define HEAP_LIMIT_BYTES (32 * GB - MB)
#define DEFAULT_HEAP_LIMIT_BYTES (30 * GB)

static void require_range(FlagId id, int64_t least, int64_t most)
{
    int64_t value = *(const int64_t *)((const char *)&flags + flag_info[id].offset);
    if (value < least || value > most)
        fail_startup("%s=%" PRId64 " is outside the allowed range [ %" PRId64 " ... %" PRId64 " ]", flag_info[id].name,
                     value, least, most);
}

static void check_ranges(void)
{
    require_range(FLAG_NewRatio, 0, INT32_MAX);
    require_range(FLAG_SurvivorRatio, 1, INT32_MAX);
    require_range(FLAG_MaxTenuringThreshold, 0, AGE_COUNT - 1);
    require_range(FLAG_TargetSurvivorRatio, 0, 100);
    require_range(FLAG_ParallelGCThreads, flag_is_set(FLAG_ParallelGCThreads), MAX_WORKERS);
    require_range(FLAG_MaxGCPauseMillis, 1, INT32_MAX);
    require_range(FLAG_GCTimeRatio, 0, UINT32_MAX);
    require_range(FLAG_MinHeapFreeRatio, 0, 100);
    require_range(FLAG_MaxHeapFreeRatio, 0, 100);
    require_range(FLAG_SoftRefLRUPolicyMSPerMB, 0, INT64_MAX);
    require_range(FLAG_IdleGCDelayMillis, 0, INT32_MAX);
    require_range(FLAG_GCStressInterval, 0, INT64_MAX);
    if (flags.TLABSize)
        require_range(FLAG_TLABSize, CARD_BYTES, INT32_MAX);
    if (!(flags.MaxRAMPercentage > 0 && flags.MaxRAMPercentage <= 100))
        fail_startup("MaxRAMPercentage=%g is outside the allowed range ( 0 ... 100 ]", flags.MaxRAMPercentage);
}

static void require_at_most(const char *name, size_t size_bytes, const char *limit_name, size_t limit_bytes)
{
    if (size_bytes > limit_bytes)
        fail_startup("%s is %zu KB, which is larger than %s of %zu KB", name, size_bytes / KB, limit_name,
                     limit_bytes / KB);
}

/* For a flag that cannot have its way. Nothing is said if the user did not set it. */
static void overrule(FlagId id, const char *reason)
{
    if (flag_is_set(id) && flags.PrintWarnings)
        fprintf(stderr, "Tenure warning: %s gives way to %s\n", flag_info[id].name, reason);
}

static size_t address_limit_bytes(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

static size_t memory_share_bytes(double percentage)
{
    return (size_t)((double)machine_memory_bytes() * percentage / 100);
}

static size_t default_heap_bytes(size_t least_bytes)
{
    size_t share_bytes = memory_share_bytes(flags.MaxRAMPercentage);
    if (flags.MinRAMPercentage > 0 && memory_share_bytes(flags.MinRAMPercentage) < SMALL_HEAP_BYTES) {
        overrule(FLAG_MaxRAMPercentage, "MinRAMPercentage, since the memory is small");
        share_bytes = memory_share_bytes(flags.MinRAMPercentage);
    }
    size_t addressable_bytes = address_limit_bytes() / 8; /* the heap reserves over twice its size */
    if (least_bytes > MAX(share_bytes, LEAST_DEFAULT_HEAP_BYTES))
        overrule(FLAG_MaxRAMPercentage,
                 least_bytes == flags.InitialHeapSize ? "a larger InitialHeapSize (-Xms)" : "a larger NewSize (-Xmn)");
    else if (share_bytes > MIN(addressable_bytes, DEFAULT_HEAP_LIMIT_BYTES))
        overrule(FLAG_MaxRAMPercentage, addressable_bytes < DEFAULT_HEAP_LIMIT_BYTES
                                            ? "the limit on addresses (ulimit -v)"
                                            : "the limit of 32-bit references: the heap is 30 GB");
    share_bytes = MIN(MAX(MIN(share_bytes, addressable_bytes), LEAST_DEFAULT_HEAP_BYTES), DEFAULT_HEAP_LIMIT_BYTES);
    return MAX(align_down(share_bytes, MB), least_bytes);
}

static void choose_heap_sizes(void)
{
    size_t asked_bytes = MAX(flags.MaxHeapSize, MAX(flags.InitialHeapSize, flags.NewSize + LEAST_HEAP_BYTES));
    if (asked_bytes > HEAP_LIMIT_BYTES || flags.NewSize > HEAP_LIMIT_BYTES)
        fail_startup("Invalid heap size: %zu MB is past the limit of 32-bit references, which is %zu MB",
                     MAX(asked_bytes, flags.NewSize) / MB, HEAP_LIMIT_BYTES / MB);
    if (flags.MaxHeapSize)
        overrule(FLAG_MaxRAMPercentage, "MaxHeapSize (-Xmx)");
    else
        flags.MaxHeapSize = default_heap_bytes(asked_bytes);
    if (flags.MaxHeapSize < LEAST_HEAP_BYTES)
        fail_startup("Too small maximum heap: -Xmx must be at least %zu MB", LEAST_HEAP_BYTES / MB);
    if (flags.InitialHeapSize > flags.MaxHeapSize)
        fail_startup("Initial heap size set to a larger value than the maximum heap size: -Xms is %zu KB, -Xmx %zu KB",
                     flags.InitialHeapSize / KB, flags.MaxHeapSize / KB);
}

static void choose_initial_size(void)
{
    if (flags.InitialHeapSize) {
        overrule(FLAG_InitialRAMPercentage, "InitialHeapSize (-Xms)");
        return;
    }
    size_t share_bytes =
        flags.InitialRAMPercentage > 0 ? align_down(memory_share_bytes(flags.InitialRAMPercentage), MB) : 0;
    if (share_bytes > flags.MaxHeapSize)
        overrule(FLAG_InitialRAMPercentage, "a smaller greatest heap (-Xmx, MaxRAMPercentage)");
    flags.InitialHeapSize = MAX(MIN(share_bytes, flags.MaxHeapSize), LEAST_HEAP_BYTES);
}

static void choose_young_sizes(void)
{
    size_t share_bytes = flags.MaxHeapSize / (size_t)(flags.NewRatio + 1);
    if (flags.NewRatio && flags.MaxNewSize)
        overrule(FLAG_NewRatio, "MaxNewSize (-Xmn)");
    else if (flags.NewRatio && flags.NewSize > share_bytes)
        overrule(FLAG_NewRatio, "a larger NewSize");
    if (flags.NewSize && flags.NewSize == flags.MaxNewSize)
        overrule(FLAG_MaxGCPauseMillis, "a young generation of fixed size (-Xmn)");
    require_at_most("NewSize (-Xmn)", flags.NewSize, "MaxHeapSize (-Xmx)", flags.MaxHeapSize);
    if (flags.MaxNewSize) {
        require_at_most("NewSize", flags.NewSize, "MaxNewSize", flags.MaxNewSize);
        if (flags.MaxNewSize < LEAST_YOUNG_BYTES)
            fail_startup("Too small new size: MaxNewSize (-Xmn) must be at least %zu KB", LEAST_YOUNG_BYTES / KB);
    } else {
        flags.MaxNewSize = MAX(share_bytes, MAX(flags.NewSize, LEAST_YOUNG_BYTES));
    }
    if (flags.NewRatio && !flags.NewSize)
        flags.NewSize = MIN(flags.InitialHeapSize / (size_t)(flags.NewRatio + 1), flags.MaxNewSize);
    require_at_most("TLABSize", flags.TLABSize, "MaxHeapSize (-Xmx)", flags.MaxHeapSize);
    require_at_most("TLABSize", flags.TLABSize, "MaxNewSize (-Xmn, NewRatio)", flags.MaxNewSize);
}

static void check_modes(void)
{
    static const FlagId timed[] = {FLAG_MaxGCPauseMillis, FLAG_GCTimeRatio, FLAG_IdleGCDelayMillis};
    for (size_t i = 0; i < COUNT_OF(timed) && !flags.UseAdaptiveSizePolicy; i++)
        overrule(timed[i], "-XX:-UseAdaptiveSizePolicy");
    if (flag_is_set(FLAG_ScheduleSeed))
        overrule(FLAG_ParallelGCThreads, "ScheduleSeed, which has one worker");
}

static void choose_free_ratios(void)
{
    if (flags.MinHeapFreeRatio <= flags.MaxHeapFreeRatio)
        return;
    if (!flag_is_set(FLAG_MaxHeapFreeRatio))
        flags.MaxHeapFreeRatio = flags.MinHeapFreeRatio;
    else if (!flag_is_set(FLAG_MinHeapFreeRatio))
        flags.MinHeapFreeRatio = flags.MaxHeapFreeRatio;
    else
        fail_startup("MinHeapFreeRatio (%" PRId64 ") must be less than or equal to MaxHeapFreeRatio (%" PRId64 ")",
                     flags.MinHeapFreeRatio, flags.MaxHeapFreeRatio);
}

/* A young generation is a nursery and twice the survivors' limit: those copied from, and those copied to. */
static size_t nursery_part(size_t young_bytes)
{
    return (size_t)((double)young_bytes * (double)flags.SurvivorRatio / (double)(flags.SurvivorRatio + 2));
}

PolicyConfig sizing_from_flags(void)
{
    check_ranges();
    check_modes();
    bool is_young_bounded = flags.MaxNewSize || flags.NewRatio;
    choose_heap_sizes();
    choose_initial_size();
    choose_young_sizes();
    choose_free_ratios();
    if (!flags.ParallelGCThreads)
        flags.ParallelGCThreads = MIN(policy_worker_count((uint32_t)machine_processor_count()), (uint32_t)MAX_WORKERS);
    size_t max_bytes = align_down(flags.MaxHeapSize, BLOCK_BYTES);
    bool may_skip_ages = flags.UseAdaptiveSizePolicy && !flag_is_set(FLAG_MaxTenuringThreshold);
    return (PolicyConfig){
        .initial_bytes = MIN(align_up(flags.InitialHeapSize, BLOCK_BYTES), max_bytes),
        .max_bytes = max_bytes,
        .min_nursery_bytes = nursery_part(flags.NewSize),
        .max_nursery_bytes = is_young_bounded ? MAX(nursery_part(flags.MaxNewSize), (size_t)BLOCK_BYTES) : max_bytes,
        .survivor_ratio = (uint32_t)flags.SurvivorRatio,
        .target_survivor_percent = (uint32_t)flags.TargetSurvivorRatio,
        .max_tenuring_threshold = (uint32_t)flags.MaxTenuringThreshold,
        .min_free_percent = (uint32_t)flags.MinHeapFreeRatio,
        .max_free_percent = (uint32_t)flags.MaxHeapFreeRatio,
        .time_ratio = (double)flags.GCTimeRatio,
        .pause_goal_nanos = flags.MaxGCPauseMillis * NANOS_PER_MILLI,
        .is_adaptive = flags.UseAdaptiveSizePolicy,
        .may_promote_untraced = may_skip_ages,
        .may_pretenure = flag_is_set(FLAG_PretenureBySite) ? flags.PretenureBySite : may_skip_ages,
    };
}
