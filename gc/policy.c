/* policy.c: pauses shrink most by copying less. So the nursery takes what room -Xms has, as long as little of it
 * survives and the pauses outweigh the page faults; objects that keep surviving are promoted at once; and when nearly
 * everything survives, nothing is traced. Above -Xms, the heap grows only while that buys time. */
#include "gc/policy.h"
#include "base/clock.h"

#define FIRST_NURSERY_BYTES (4 * MB)
#define LEAST_WANTED_BYTES (2 * MB)
#define LEAST_NURSERY_BYTES (64 * KB)
#define LEAST_OLD_GROWTH_BYTES (16 * MB)
#define FREE_NURSERY_BYTES (64 * MB) /* a nursery may outgrow this only along with the live data */
#define FIRST_ROOM_BYTES (32 * MB)   /* of -Xms, which the nursery takes without having to earn it */
#define LEAST_FAULT_NANOS_PER_BYTE 0.05
#define LEAST_RESERVE_BYTES (128 * KB)
#define LEAST_SHRINK_BYTES (16 * MB)
#define LEAST_PRETENURING_BYTES (512 * KB) /* copied in a pause; less is not worth sampling for */
#define LEAST_DIRECT_BYTES (32 * MB)       /* in new direct buffers; less is not worth a pause */
#define LEAST_BUFFER_BYTES (1 * KB)
#define MAX_BUFFER_BYTES (256 * KB)

enum {
    HIGH_SURVIVAL_PERCENT = 75,
    LASTING_PERCENT = 60, /* an age of which this much survives again is not worth copying again */
    YOUNG_LIVE_PERCENT = 35,
    PROBE_INTERVAL = 8,
    NURSERY_GROWTH = 4,
    EARNED_PART = 8,      /* of all that was allocated: the most that a nursery grows to, so a short run stays small */
    PAUSE_WEIGHT = 3,     /* a pause is worse than this many times as long in page faults */
    NEGLIGIBLE_PART = 20, /* young pauses are not worth a page fault when they take this part of the time goal */
    WRONG_GUESS_PART = 8, /* of the heap's contents: the most garbage that untraced promotion may add */
    FUTILE_LIMIT = 5,
    SAMPLES_PER_NURSERY = 1024,
    LEAST_SITE_SAMPLES = 16,
    MOST_REVERSALS = 12,
    PRETENURING_PERCENT = 85,
};

static size_t clamp(size_t value, size_t least, size_t most)
{
    return MIN(MAX(value, least), most);
}

static size_t minus(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

static bool is_at_least_percent(size_t part, size_t whole, uint32_t percent)
{
    return whole > 0 && part * 100 >= whole * percent;
}

static size_t total(const size_t *by_age)
{
    size_t sum = 0;
    for (int age = 0; age < AGE_COUNT; age++)
        sum += by_age[age];
    return sum;
}

/* The cleaners of dead direct buffers look like lasting data, yet it takes young collections to run them. */
static bool may_leave_untraced(const PolicyConfig *config, const Outcome *outcome)
{
    return config->may_promote_untraced && outcome->direct_bytes <= outcome->allocated_bytes;
}

/* ---- Tenuring */

size_t policy_desired_survivor_bytes(const PolicyConfig *config, const Plan *plan)
{
    return plan->survivor_limit_bytes / 100 * config->target_survivor_percent;
}

/* The lowest age at which the survivors overfill their target. */
static uint32_t threshold_by_room(const PolicyConfig *config, const Plan *plan, const Outcome *outcome)
{
    size_t target_bytes = policy_desired_survivor_bytes(config, plan), sum = 0;
    for (uint32_t age = 1; age < config->max_tenuring_threshold; age++) {
        sum += outcome->aged_bytes[age];
        if (sum > target_bytes)
            return age;
    }
    return config->max_tenuring_threshold;
}

/* The lowest age whose objects last. If even those of age 1 nearly all do, a first copy is wasted too. */
static uint32_t threshold_by_survival(const Plan *plan, const Outcome *outcome)
{
    if (plan->tenuring_threshold == 0)
        return plan->pauses_since_probe >= PROBE_INTERVAL;
    if (is_at_least_percent(outcome->survived_bytes[1], plan->aged_bytes[1], HIGH_SURVIVAL_PERCENT))
        return 0;
    for (uint32_t age = 1; age <= plan->tenuring_threshold; age++)
        if (is_at_least_percent(outcome->survived_bytes[age], plan->aged_bytes[age], LASTING_PERCENT))
            return age;
    return plan->tenuring_threshold + (plan->aged_bytes[plan->tenuring_threshold] > 0);
}

static void plan_tenuring(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    uint32_t threshold = threshold_by_room(config, plan, outcome);
    if (config->is_adaptive)
        threshold = MIN(threshold, threshold_by_survival(plan, outcome));
    plan->pauses_since_probe = threshold ? 0 : plan->pauses_since_probe + 1;
    plan->tenuring_threshold = threshold;
}

/* While a program builds what it will keep, tracing finds nothing to free. Each sample that agrees doubles the stretch
 * that goes untraced, up to a bound on the garbage that a wrong guess promotes. */
static void plan_promotion(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    bool is_high = may_leave_untraced(config, outcome) && outcome->allocated_bytes >= plan->nursery_bytes / 2 &&
                   is_at_least_percent(outcome->survived_bytes[0], outcome->allocated_bytes, HIGH_SURVIVAL_PERCENT);
    plan->high_survival_streak = is_high ? MIN(plan->high_survival_streak + 1, 16U) : 0;
    plan->promotion_budget_bytes = 0;
    if (is_high) {
        plan->promotion_budget_bytes = MIN(FIRST_NURSERY_BYTES << plan->high_survival_streak,
                                           MAX(outcome->occupied_bytes / WRONG_GUESS_PART, 2 * FIRST_NURSERY_BYTES));
        plan->safe_nursery_bytes = FIRST_NURSERY_BYTES / 2;
        plan->tenuring_threshold = 0;
    }
}

/* ---- Pretenuring */

/* A site whose objects nearly all get promoted has them born old, and stops once too many of its samples die young.
 * Each reversal doubles the evidence that it needs to start again. Promotion by a full collection proves nothing, and
 * while nursery after nursery survives whole, untraced promotion is cheaper. */
SiteHistory policy_judge_site(const PolicyConfig *config, const Plan *plan, CollectionKind kind, SiteHistory history)
{
    uint32_t count = history.promoted_count + history.died_count;
    bool may_start = config->may_pretenure && kind == COLLECT_YOUNG && !plan->high_survival_streak;
    if (history.is_pretenured ? count < LEAST_SITE_SAMPLES
                              : may_start && count < (uint32_t)LEAST_SITE_SAMPLES << history.reversals)
        return history;
    bool is_pretenured = history.is_pretenured
                             ? is_at_least_percent(history.promoted_count, count, LASTING_PERCENT)
                             : may_start && is_at_least_percent(history.promoted_count, count, PRETENURING_PERCENT);
    uint8_t reversals = MIN(history.reversals + (history.is_pretenured && !is_pretenured), MOST_REVERSALS);
    return (SiteHistory){.reversals = reversals, .is_pretenured = is_pretenured};
}

static size_t sample_interval_bytes(const PolicyConfig *config, const Plan *plan, const Outcome *outcome)
{
    bool is_copying = plan->next_kind == COLLECT_YOUNG && plan->expected_copy_bytes >= LEAST_PRETENURING_BYTES;
    if (!config->may_pretenure || !(is_copying || outcome->born_old_bytes))
        return 0;
    return clamp(plan->nursery_bytes / SAMPLES_PER_NURSERY, 16 * KB, MB);
}

/* A short run gets enough samples, and a long one hardly feels them. */
size_t policy_profile_interval_bytes(uint64_t allocated_bytes)
{
    return clamp(allocated_bytes / 4096, 512, 256 * KB);
}

/* ---- The nursery */

/* A nursery grows by steps, so that a program whose data all survives is found out by a short pause. */
static size_t safe_nursery_bytes(const PolicyConfig *config, const Plan *plan, const Outcome *outcome)
{
    double allocated = (double)MAX(outcome->allocated_bytes, LEAST_NURSERY_BYTES);
    double growth = (double)config->pause_goal_nanos / (double)MAX(outcome->pause_nanos, 1);
    if (growth < 1)
        return MAX((size_t)(allocated * growth), FIRST_NURSERY_BYTES / 4);
    return MAX(plan->safe_nursery_bytes, (size_t)(allocated * MIN(growth, NURSERY_GROWTH)));
}

static void plan_wanted_nursery(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    double share = (double)outcome->pause_nanos / (double)MAX(outcome->pause_nanos + outcome->mutator_nanos, 1);
    double goal = 1 / (1 + config->time_ratio);
    plan->young_time_share = (plan->young_time_share + share) / 2;
    size_t wanted = plan->wanted_nursery_bytes;
    if (plan->young_time_share > goal && share > goal)
        wanted *= 2;
    else if (plan->young_time_share < goal / 4)
        wanted -= wanted / 8;
    size_t earned_bytes = MAX(plan->allocated_bytes / EARNED_PART, LEAST_WANTED_BYTES);
    wanted = clamp(wanted, FIRST_NURSERY_BYTES, MAX(FREE_NURSERY_BYTES, outcome->occupied_bytes));
    plan->wanted_nursery_bytes = MIN(wanted, earned_bytes);
}

/* Memory that -Xms allows still costs its first touch, ten times more on some hosts than on others. Nobody knows how
 * long the program will run, so the nursery spends on page faults in step with what it has spent on pauses. */
static void plan_earned_room(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    if (plan->young_time_share * (1 + config->time_ratio) * NEGLIGIBLE_PART < 1)
        return;
    double cost = MAX(outcome->fault_nanos_per_byte, LEAST_FAULT_NANOS_PER_BYTE);
    size_t earned_bytes = (size_t)((double)outcome->pause_nanos * PAUSE_WEIGHT / cost);
    plan->earned_room_bytes = MIN(plan->earned_room_bytes + earned_bytes, config->initial_bytes);
}

static void learn_from_young(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    size_t copied_bytes = outcome->survived_bytes[0];
    plan->expected_copy_bytes = MAX(copied_bytes, (3 * plan->expected_copy_bytes + copied_bytes) / 4);
    plan->survival_rate = (double)copied_bytes / (double)MAX(outcome->allocated_bytes, MAX(copied_bytes, 1U));
    if (outcome->ran_out_of_room)
        plan->expected_copy_bytes *= 2;
    plan_tenuring(config, plan, outcome);
    if (config->is_adaptive) {
        plan->safe_nursery_bytes = safe_nursery_bytes(config, plan, outcome);
        plan_wanted_nursery(config, plan, outcome);
        plan_earned_room(config, plan, outcome);
        plan_promotion(config, plan, outcome);
    }
}

/* ---- The old generation */

static size_t with_free_percent(size_t live_bytes, uint32_t free_percent)
{
    return free_percent >= 100 ? SIZE_MAX / 2 : live_bytes * 100 / (100 - free_percent);
}

/* The occupancy at which the last fifth of the room between the live data and `size_bytes` begins. A nursery in less
 * would cost more in young pauses than a full collection does. */
static size_t nearly_full(size_t live_bytes, size_t size_bytes)
{
    return size_bytes - minus(size_bytes, live_bytes) / 5;
}

static void plan_old_limit(const PolicyConfig *config, Plan *plan, uint32_t free_percent)
{
    size_t limit = MAX(with_free_percent(plan->live_bytes, free_percent), plan->live_bytes + LEAST_OLD_GROWTH_BYTES);
    plan->old_limit_bytes = clamp(limit, nearly_full(plan->live_bytes, config->initial_bytes),
                                  nearly_full(plan->live_bytes, config->max_bytes));
}

/* Whether the nursery held so much of the live data that tracing it alone would have cost nearly as much. */
static bool young_is_most_of_live(const Plan *plan, const Outcome *outcome)
{
    return plan->next_kind == COLLECT_FULL && outcome->survived_bytes[0] >= FIRST_NURSERY_BYTES &&
           is_at_least_percent(outcome->survived_bytes[0], outcome->occupied_bytes, YOUNG_LIVE_PERCENT);
}

/* Data that outlives a small sample may still die young. If what went untraced has died, one cycle with all the room
 * for a nursery shows whether young collections are worth having. */
static void learn_from_untraced(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    bool has_died = plan->high_survival_streak && outcome->occupied_bytes < plan->live_bytes + plan->untraced_bytes / 2;
    bool is_nursery_free = !config->min_nursery_bytes && config->max_nursery_bytes == config->max_bytes;
    plan->skips_young = may_leave_untraced(config, outcome) && is_nursery_free &&
                        (young_is_most_of_live(plan, outcome) || (has_died && plan->next_kind == COLLECT_FULL));
    if (has_died) {
        plan->high_survival_streak = 0;
        plan->promotion_budget_bytes = 0;
        plan->safe_nursery_bytes = MAX(outcome->occupied_bytes / 4, 2 * FIRST_NURSERY_BYTES);
    }
    /* A nursery of which little survived is safe at that size, and smaller samples would only start over. */
    if (plan->next_kind == COLLECT_FULL &&
        !is_at_least_percent(outcome->survived_bytes[0], outcome->allocated_bytes, YOUNG_LIVE_PERCENT))
        plan->safe_nursery_bytes = MAX(plan->safe_nursery_bytes, outcome->allocated_bytes);
}

static void learn_from_full(const PolicyConfig *config, Plan *plan, const Outcome *outcome)
{
    bool is_costly =
        config->is_adaptive && (double)outcome->pause_nanos * config->time_ratio > (double)plan->nanos_since_full;
    bool is_futile =
        minus(config->max_bytes, outcome->occupied_bytes) < config->max_bytes / 50 &&
        (!config->is_adaptive || outcome->pause_nanos > 9 * (plan->nanos_since_full - outcome->pause_nanos));
    plan->futile_collections = is_futile ? plan->futile_collections + 1 : 0;
    learn_from_untraced(config, plan, outcome);
    plan->earned_room_bytes = MAX(plan->earned_room_bytes, minus(outcome->backed_bytes, outcome->occupied_bytes));
    plan->untraced_bytes = 0;
    plan->live_bytes = outcome->occupied_bytes;
    plan->nanos_since_full = 0;
    plan->full_pause_nanos = outcome->pause_nanos;
    plan_old_limit(config, plan, is_costly ? config->max_free_percent : config->min_free_percent);
}

/* ---- Putting the sizes together */

static CollectionKind next_kind(const PolicyConfig *config, const Plan *plan, size_t occupied_bytes)
{
    size_t room_bytes = minus(config->max_bytes, occupied_bytes);
    /* A nursery size that the user set is worth a full collection, if that can restore it. */
    bool is_cramped = room_bytes < config->min_nursery_bytes &&
                      minus(config->max_bytes, plan->live_bytes) >= config->min_nursery_bytes * 5 / 4;
    if (plan->skips_young || occupied_bytes > plan->old_limit_bytes || is_cramped ||
        room_bytes < 2 * LEAST_RESERVE_BYTES)
        return COLLECT_FULL;
    return plan->promotion_budget_bytes ? COLLECT_PROMOTE : COLLECT_YOUNG;
}

/* Running out of room is costly, since each block with one survivor is then promoted whole. So the reserve covers as
 * many new survivors as lately or as large a share, all the earlier ones, and the unfilled ends of the workers' blocks.
 */
static size_t reserve_bytes(const Plan *plan, size_t nursery_bytes, size_t room_bytes)
{
    double rate = plan->survival_rate;
    size_t by_share = (size_t)(rate * MIN((double)nursery_bytes, (double)room_bytes / (1 + rate)));
    size_t slack_bytes = clamp(room_bytes / 32, LEAST_RESERVE_BYTES, 4 * LEAST_RESERVE_BYTES + nursery_bytes / 32);
    return MIN(MAX(plan->expected_copy_bytes, by_share) * 5 / 4 + total(plan->aged_bytes) + slack_bytes,
               room_bytes / 2);
}

static void plan_sizes(const PolicyConfig *config, Plan *plan, size_t occupied_bytes)
{
    plan->next_kind = next_kind(config, plan, occupied_bytes);
    size_t room_bytes = minus(config->max_bytes, occupied_bytes),
           free_bytes = minus(config->initial_bytes, occupied_bytes);
    if (plan->next_kind == COLLECT_YOUNG)
        free_bytes = MIN(free_bytes, plan->earned_room_bytes);
    size_t most_bytes = plan->next_kind == COLLECT_YOUNG     ? plan->safe_nursery_bytes
                        : plan->next_kind == COLLECT_PROMOTE ? plan->promotion_budget_bytes
                                                             : config->max_bytes;
    size_t least_bytes = MAX(config->min_nursery_bytes, LEAST_NURSERY_BYTES);
    size_t wanted_bytes =
        plan->wanted_nursery_bytes + (plan->skips_young ? minus(plan->old_limit_bytes, occupied_bytes) : 0);
    size_t nursery = MIN(MAX(wanted_bytes, free_bytes), most_bytes);
    nursery = clamp(nursery, least_bytes, config->max_nursery_bytes);
    size_t reserve = plan->next_kind == COLLECT_YOUNG ? reserve_bytes(plan, nursery, room_bytes) : 0;
    /* The reserve comes out of -Xms, unless the nursery is worth growing the heap for. */
    nursery = MIN(nursery, MAX(MAX(wanted_bytes, least_bytes), minus(free_bytes, reserve)));

    plan->nursery_bytes = MIN(nursery, room_bytes - reserve);
    plan->reserve_bytes = reserve;
    plan->survivor_limit_bytes = plan->nursery_bytes / config->survivor_ratio;
    plan->capacity_bytes =
        clamp(occupied_bytes + plan->nursery_bytes + reserve, config->initial_bytes, config->max_bytes);
}

Plan policy_first_plan(const PolicyConfig *config)
{
    Plan plan = {
        /* What survives the boot lasts. */
        .tenuring_threshold = config->is_adaptive ? 0 : config->max_tenuring_threshold,
        .pauses_since_probe = PROBE_INTERVAL,
        .wanted_nursery_bytes = config->is_adaptive ? LEAST_WANTED_BYTES : 4 * FIRST_NURSERY_BYTES,
        .safe_nursery_bytes = config->is_adaptive ? FIRST_NURSERY_BYTES : config->max_bytes,
        .earned_room_bytes = config->is_adaptive ? FIRST_ROOM_BYTES : config->initial_bytes,
        .expected_copy_bytes = FIRST_NURSERY_BYTES / 2,
    };
    plan_old_limit(config, &plan, config->min_free_percent);
    plan_sizes(config, &plan, 0);
    return plan;
}

Plan policy_next_plan(const PolicyConfig *config, const Plan *previous, const Outcome *outcome)
{
    Plan plan = *previous;
    plan.nanos_since_full += outcome->mutator_nanos + outcome->pause_nanos;
    plan.allocated_bytes += outcome->allocated_bytes;
    if (outcome->kind == COLLECT_YOUNG) {
        learn_from_young(config, &plan, outcome);
    } else {
        size_t promoted_bytes = MAX(outcome->allocated_bytes, previous->nursery_bytes);
        plan.untraced_bytes += outcome->allocated_bytes;
        plan.promotion_budget_bytes = minus(plan.promotion_budget_bytes, promoted_bytes);
    }
    if (outcome->kind == COLLECT_FULL)
        learn_from_full(config, &plan, outcome);
    for (int age = 0; age < AGE_COUNT; age++)
        plan.aged_bytes[age] = outcome->aged_bytes[age];
    plan_sizes(config, &plan, outcome->occupied_bytes);
    plan.sample_interval_bytes = sample_interval_bytes(config, &plan, outcome);
    return plan;
}

Plan policy_idle_plan(const PolicyConfig *config, const Plan *previous)
{
    Plan plan = policy_first_plan(config);
    plan.live_bytes = previous->live_bytes;
    plan_old_limit(config, &plan, config->min_free_percent);
    plan_sizes(config, &plan, plan.live_bytes);
    return plan;
}

/* A direct buffer takes little of the nursery, yet only a collection frees its memory. */
bool policy_has_many_buffers(const PolicyConfig *config, const Plan *plan, size_t buffer_bytes)
{
    return config->is_adaptive && !config->min_nursery_bytes && plan->next_kind == COLLECT_YOUNG &&
           buffer_bytes > MAX(plan->nursery_bytes, LEAST_DIRECT_BYTES);
}

/* A program that computes without allocating would feel the pause. */
bool policy_is_idle(size_t allocated_bytes, int64_t busy_nanos, int64_t elapsed_nanos)
{
    return allocated_bytes < MB && busy_nanos < elapsed_nanos / 10;
}

bool policy_should_shrink(const PolicyConfig *config, size_t backed_bytes, size_t allocated_bytes)
{
    return backed_bytes > config->initial_bytes + LEAST_SHRINK_BYTES && allocated_bytes > LEAST_SHRINK_BYTES;
}

/* These take under 0.5% of the time. One costs what the last did, and at least a fixed part for classes and code and
 * a nanosecond for each byte. */
bool policy_can_spare_full(const Plan *plan, size_t occupied_bytes)
{
    return plan->nanos_since_full / 200 > MAX(plan->full_pause_nanos, 4 * NANOS_PER_MILLI + (int64_t)occupied_bytes);
}

bool policy_is_thrashing(const Plan *plan)
{
    return plan->futile_collections >= FUTILE_LIMIT;
}

/* The dead space that stays is at most an eighth of what is live, and an eighth of what would be free without it. */
uint32_t policy_dense_percent(size_t live_bytes, size_t max_bytes)
{
    size_t waste_bytes = MIN(live_bytes, minus(max_bytes, live_bytes)) / 8;
    return 100 - (uint32_t)(waste_bytes * 100 / MAX(live_bytes + waste_bytes, 1U));
}

/* Doubling keeps what a thread leaves unused below what it has used, however many threads there are. */
size_t policy_buffer_bytes(size_t previous_bytes, size_t nursery_bytes)
{
    return clamp(2 * previous_bytes, LEAST_BUFFER_BYTES,
                 clamp(nursery_bytes / 32, LEAST_BUFFER_BYTES, MAX_BUFFER_BYTES));
}

/* Past eight, memory bandwidth is the limit sooner than processors are. */
uint32_t policy_worker_count(uint32_t processor_count)
{
    return processor_count <= 8 ? processor_count : 8 + (processor_count - 8) / 2;
}
