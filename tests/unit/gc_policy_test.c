/* gc_policy_test.c: the policy's decisions, from made-up measurements and no heap. */
#include "base/clock.h"
#include "base/flags.h"
#include "gc/sizing.h"
#include "unit.h"
#include <sys/resource.h>

static PolicyConfig heap_of(size_t initial_bytes, size_t max_bytes)
{
    return (PolicyConfig){.initial_bytes = initial_bytes,
                          .max_bytes = max_bytes,
                          .max_nursery_bytes = max_bytes,
                          .survivor_ratio = 4,
                          .target_survivor_percent = 50,
                          .max_tenuring_threshold = 15,
                          .min_free_percent = 35,
                          .max_free_percent = 60,
                          .time_ratio = 49,
                          .pause_goal_nanos = 200 * NANOS_PER_MILLI,
                          .is_adaptive = true,
                          .may_promote_untraced = true,
                          .may_pretenure = true};
}

/* A young pause that found nothing alive, after a second of running. */
static Outcome young_outcome(const Plan *plan, size_t occupied_bytes, int64_t pause_millis)
{
    return (Outcome){.kind = COLLECT_YOUNG,
                     .allocated_bytes = plan->nursery_bytes,
                     .occupied_bytes = occupied_bytes,
                     .pause_nanos = pause_millis * NANOS_PER_MILLI,
                     .mutator_nanos = NANOS_PER_SECOND};
}

static Plan after_young_pauses(const PolicyConfig *config, Plan plan, int count, size_t occupied_bytes,
                               int64_t pause_millis)
{
    for (int i = 0; i < count; i++) {
        Outcome outcome = young_outcome(&plan, occupied_bytes, pause_millis);
        plan = policy_next_plan(config, &plan, &outcome);
    }
    return plan;
}

static Plan after_full(const PolicyConfig *config, Plan plan, size_t live_bytes, int64_t pause_millis)
{
    Outcome outcome = young_outcome(&plan, live_bytes, pause_millis);
    outcome.kind = COLLECT_FULL;
    return policy_next_plan(config, &plan, &outcome);
}

TEST(test_nursery_grows_by_steps_into_a_fixed_heap)
{
    PolicyConfig config = heap_of(GB, GB);
    Plan plan = policy_first_plan(&config);
    assert_true(plan.nursery_bytes <= 8 * MB);
    assert_int_equal(after_young_pauses(&config, plan, 1, MB, 1).nursery_bytes, 4 * plan.nursery_bytes);
    assert_in_range(after_young_pauses(&config, plan, 8, MB, 10).nursery_bytes, 980 * MB, 1023 * MB);
}

TEST(test_negligible_pauses_leave_the_initial_heap_untouched)
{
    PolicyConfig config = heap_of(GB, GB);
    Plan plan = after_young_pauses(&config, policy_first_plan(&config), 1000, MB, 1);
    assert_in_range(plan.nursery_bytes, 24 * MB, 32 * MB);
    Outcome full = young_outcome(&plan, MB, 1);
    full.kind = COLLECT_FULL;
    full.backed_bytes = 500 * MB;
    plan = policy_next_plan(&config, &plan, &full);
    assert_in_range(after_young_pauses(&config, plan, 8, MB, 1).nursery_bytes, 470 * MB, 499 * MB);
}

static size_t nursery_after_100_millis_of_pauses(double fault_nanos_per_byte)
{
    PolicyConfig config = heap_of(4 * GB, 4 * GB);
    Plan plan = policy_first_plan(&config);
    for (int i = 0; i < 10; i++) {
        Outcome outcome = young_outcome(&plan, MB, 10);
        outcome.fault_nanos_per_byte = fault_nanos_per_byte;
        plan = policy_next_plan(&config, &plan, &outcome);
    }
    return plan.nursery_bytes;
}

TEST(test_nursery_grows_more_slowly_where_new_memory_costs_more)
{
    assert_in_range(nursery_after_100_millis_of_pauses(0.2), 1350 * MB, 1470 * MB);
    assert_in_range(nursery_after_100_millis_of_pauses(2), 150 * MB, 175 * MB);
}

TEST(test_heap_grows_only_while_pauses_cost_time)
{
    PolicyConfig config = heap_of(2 * MB, 8 * GB);
    Plan first = policy_first_plan(&config);
    assert_true(after_young_pauses(&config, first, 50, MB, 1).capacity_bytes <= 8 * MB);
    Plan grown = after_young_pauses(&config, first, 50, MB, 40);
    assert_int_equal(grown.nursery_bytes, 64 * MB);
    assert_int_equal(after_young_pauses(&config, grown, 50, MB, 1).nursery_bytes, 4 * MB);
    config.time_ratio = 9;
    assert_int_equal(after_young_pauses(&config, first, 50, MB, 40).nursery_bytes, 4 * MB);
}

TEST(test_short_run_keeps_a_small_nursery_whatever_its_pauses_cost)
{
    PolicyConfig config = heap_of(2 * MB, 8 * GB);
    assert_int_equal(after_young_pauses(&config, policy_first_plan(&config), 4, MB, 40).nursery_bytes, 2 * MB);
}

TEST(test_direct_buffers_end_only_a_nursery_that_the_policy_sizes)
{
    PolicyConfig config = heap_of(2 * MB, 8 * GB);
    Plan plan = policy_first_plan(&config);
    assert_false(policy_has_many_buffers(&config, &plan, 30 * MB));
    assert_true(policy_has_many_buffers(&config, &plan, 40 * MB));
    config.min_nursery_bytes = MB;
    assert_false(policy_has_many_buffers(&config, &plan, 40 * MB));
}

TEST(test_pause_goal_bounds_the_nursery)
{
    PolicyConfig config = heap_of(GB, GB);
    Plan plan = after_young_pauses(&config, policy_first_plan(&config), 8, MB, 1);
    config.pause_goal_nanos = 10 * NANOS_PER_MILLI;
    assert_int_equal(after_young_pauses(&config, plan, 1, MB, 40).nursery_bytes, plan.nursery_bytes / 4);
}

TEST(test_nursery_size_that_the_user_set_is_kept)
{
    PolicyConfig config = heap_of(GB, GB);
    config.min_nursery_bytes = config.max_nursery_bytes = 300 * MB;
    Plan plan = policy_first_plan(&config);
    assert_int_equal(plan.nursery_bytes, 300 * MB);
    assert_int_equal(after_young_pauses(&config, plan, 5, MB, 5000).nursery_bytes, 300 * MB);
    assert_int_equal(after_young_pauses(&config, plan, 1, 800 * MB, 1).next_kind, COLLECT_FULL);
}

/* Of each age, this percentage survives the next pause. Returns the highest threshold once they have settled. */
static uint32_t settled_threshold(const PolicyConfig *config, const uint32_t *survival_percents)
{
    Plan plan = policy_first_plan(config);
    uint32_t highest = 0;
    for (int pause = 0; pause < 60; pause++) {
        Outcome outcome = young_outcome(&plan, MB, 1);
        for (uint32_t age = 0; age <= plan.tenuring_threshold; age++) {
            outcome.survived_bytes[age] = (age ? plan.aged_bytes[age] : 4 * MB) * survival_percents[age] / 100;
            if (age < plan.tenuring_threshold)
                outcome.aged_bytes[age + 1] = outcome.survived_bytes[age];
        }
        plan = policy_next_plan(config, &plan, &outcome);
        highest = pause < 30 ? 0 : MAX(highest, plan.tenuring_threshold);
    }
    return highest;
}

TEST(test_objects_are_promoted_at_the_age_from_which_they_last)
{
    PolicyConfig config = heap_of(GB, GB);
    assert_int_equal(settled_threshold(&config, (uint32_t[AGE_COUNT]){10, 100}), 1);
    assert_int_equal(settled_threshold(&config, (uint32_t[AGE_COUNT]){10, 30, 30, 100, 100}), 3);
    config.max_tenuring_threshold = 2;
    assert_int_equal(settled_threshold(&config, (uint32_t[AGE_COUNT]){10, 30, 30, 100, 100}), 2);
}

TEST(test_reserve_covers_new_survivors_and_earlier_ones)
{
    PolicyConfig config = heap_of(64 * MB, 64 * MB);
    Plan plan = after_young_pauses(&config, policy_first_plan(&config), 8, MB, 1);
    Outcome outcome = young_outcome(&plan, 9 * MB, 1);
    outcome.survived_bytes[0] = outcome.aged_bytes[1] = 8 * MB;
    assert_in_range(policy_next_plan(&config, &plan, &outcome).reserve_bytes, 16 * MB, 22 * MB);
}

TEST(test_survivors_over_their_target_lower_the_threshold)
{
    PolicyConfig config = heap_of(GB, GB);
    config.is_adaptive = false;
    config.max_nursery_bytes = 40 * MB;
    Plan plan = policy_first_plan(&config);
    assert_int_equal(plan.survivor_limit_bytes, 10 * MB);
    Outcome outcome = young_outcome(&plan, 8 * MB, 1);
    outcome.aged_bytes[1] = outcome.aged_bytes[2] = 3 * MB;
    assert_int_equal(policy_next_plan(&config, &plan, &outcome).tenuring_threshold, 2);
    config.target_survivor_percent = 90;
    assert_int_equal(policy_next_plan(&config, &plan, &outcome).tenuring_threshold, 15);
}

TEST(test_data_that_all_survives_goes_mostly_untraced_and_the_end_is_noticed)
{
    PolicyConfig config = heap_of(4 * GB, 4 * GB);
    Plan plan = policy_first_plan(&config);
    size_t built_bytes = 0, traced_bytes = 0;
    while (built_bytes < GB || plan.next_kind != COLLECT_YOUNG) {
        built_bytes += plan.nursery_bytes;
        Outcome outcome = young_outcome(&plan, built_bytes, 1);
        outcome.kind = plan.next_kind;
        outcome.survived_bytes[0] = outcome.kind == COLLECT_YOUNG ? plan.nursery_bytes : 0;
        traced_bytes += outcome.survived_bytes[0];
        plan = policy_next_plan(&config, &plan, &outcome);
    }
    assert_true(traced_bytes < GB / 12 && built_bytes < GB + GB / 7);
    assert_int_equal(after_young_pauses(&config, plan, 1, built_bytes, 1).next_kind, COLLECT_YOUNG);
}

/* A program that keeps `kept_bytes` for good, and whose other objects live for `lifetime_bytes` of allocation. */
static Plan settled_plan(size_t kept_bytes, size_t lifetime_bytes)
{
    PolicyConfig config = heap_of(256 * MB, 256 * MB);
    Plan plan = policy_first_plan(&config);
    size_t occupied_bytes = kept_bytes, backed_bytes = 0;
    for (int pause = 0; pause < 40; pause++) {
        size_t survived_bytes = plan.next_kind == COLLECT_PROMOTE ? 0 : MIN(plan.nursery_bytes, lifetime_bytes);
        occupied_bytes += plan.next_kind == COLLECT_YOUNG ? survived_bytes : plan.nursery_bytes;
        occupied_bytes = plan.next_kind == COLLECT_FULL ? kept_bytes + lifetime_bytes : occupied_bytes;
        Outcome outcome = young_outcome(&plan, occupied_bytes, 1);
        outcome.kind = plan.next_kind;
        outcome.survived_bytes[0] = survived_bytes;
        outcome.backed_bytes = backed_bytes = MAX(backed_bytes, plan.capacity_bytes);
        plan = policy_next_plan(&config, &plan, &outcome);
    }
    return plan;
}

TEST(test_data_that_only_outlives_a_small_sample_returns_to_young_collections)
{
    Plan plan = settled_plan(60 * MB, 5 * MB);
    assert_false(plan.skips_young || plan.high_survival_streak);
    assert_true(plan.nursery_bytes > 32 * MB);
}

TEST(test_young_collections_are_skipped_when_most_live_data_is_young)
{
    Plan plan = settled_plan(4 * MB, 60 * MB);
    assert_int_equal(plan.next_kind, COLLECT_FULL);
    assert_int_equal(plan.nursery_bytes, 192 * MB);
}

static SiteHistory judged(SiteHistory history, CollectionKind kind, uint32_t promoted_count, uint32_t died_count)
{
    PolicyConfig config = heap_of(GB, GB);
    history.promoted_count += promoted_count;
    history.died_count += died_count;
    return policy_judge_site(&config, &(Plan){}, kind, history);
}

TEST(test_a_site_is_pretenured_on_enough_evidence_and_needs_more_after_a_reversal)
{
    SiteHistory fresh = {}, pretenured = judged(judged(fresh, COLLECT_YOUNG, 15, 0), COLLECT_YOUNG, 1, 0);
    assert_true(pretenured.is_pretenured);
    assert_false(judged(fresh, COLLECT_YOUNG, 15, 0).is_pretenured);
    assert_false(judged(fresh, COLLECT_YOUNG, 80, 20).is_pretenured);
    assert_false(judged(fresh, COLLECT_FULL, 100, 0).is_pretenured);
    assert_true(judged(pretenured, COLLECT_YOUNG, 70, 30).is_pretenured);
    SiteHistory reversed = judged(pretenured, COLLECT_FULL, 50, 50);
    assert_false(reversed.is_pretenured);
    assert_false(judged(reversed, COLLECT_YOUNG, 31, 0).is_pretenured);
    assert_true(judged(reversed, COLLECT_YOUNG, 32, 0).is_pretenured);
}

TEST(test_allocations_are_sampled_only_while_much_is_copied_or_born_old)
{
    PolicyConfig config = heap_of(GB, GB);
    Plan plan = after_young_pauses(&config, policy_first_plan(&config), 10, MB, 1);
    assert_int_equal(plan.sample_interval_bytes, 0);
    Outcome copying = young_outcome(&plan, MB, 1), pretenuring = copying;
    copying.survived_bytes[0] = pretenuring.born_old_bytes = MB;
    assert_in_range(policy_next_plan(&config, &plan, &copying).sample_interval_bytes, KB, MB);
    assert_in_range(policy_next_plan(&config, &plan, &pretenuring).sample_interval_bytes, KB, MB);
}

TEST(test_free_ratios_set_when_the_next_full_collection_comes)
{
    PolicyConfig config = heap_of(2 * MB, 8 * GB);
    Plan cheap = after_full(&config, policy_first_plan(&config), 130 * MB, 1);
    Plan costly = after_full(&config, policy_first_plan(&config), 130 * MB, 500);
    assert_int_equal(cheap.old_limit_bytes, 200 * MB);
    assert_int_equal(costly.old_limit_bytes, 325 * MB);
    assert_int_equal(after_young_pauses(&config, cheap, 1, 199 * MB, 1).next_kind, COLLECT_YOUNG);
    assert_int_equal(after_young_pauses(&config, cheap, 1, 201 * MB, 1).next_kind, COLLECT_FULL);
}

TEST(test_thrashing_needs_both_no_room_and_no_progress)
{
    PolicyConfig config = heap_of(GB, GB);
    Plan stuck = policy_first_plan(&config), progressing = stuck, roomy = stuck;
    for (int i = 0; i < 5; i++) {
        assert_false(policy_is_thrashing(&stuck));
        stuck = after_full(&config, stuck, GB - MB, 20000);
        progressing = after_full(&config, progressing, GB - MB, 1000);
        roomy = after_full(&config, roomy, 900 * MB, 20000);
    }
    assert_true(policy_is_thrashing(&stuck));
    assert_false(policy_is_thrashing(&progressing) || policy_is_thrashing(&roomy));
}

TEST(test_a_profile_gets_full_collections_as_rarely_as_they_are_slow)
{
    PolicyConfig config = heap_of(GB, GB);
    Plan first = policy_first_plan(&config);
    Plan quick = after_young_pauses(&config, after_full(&config, first, MB, 1), 2, MB, 1);
    Plan slow = after_young_pauses(&config, after_full(&config, first, MB, 50), 2, MB, 1);
    assert_true(policy_can_spare_full(&quick, MB));
    assert_false(policy_can_spare_full(&quick, 100 * MB) || policy_can_spare_full(&slow, MB));
    slow = after_young_pauses(&config, slow, 9, MB, 1);
    assert_true(policy_can_spare_full(&slow, MB));
}

TEST(test_idle_means_neither_allocating_nor_computing)
{
    assert_true(policy_is_idle(100 * KB, NANOS_PER_MILLI, NANOS_PER_SECOND));
    assert_false(policy_is_idle(100 * MB, NANOS_PER_MILLI, NANOS_PER_SECOND));
    assert_false(policy_is_idle(0, NANOS_PER_SECOND, NANOS_PER_SECOND));
}

TEST(test_idle_heap_shrinks_once_and_not_below_its_initial_size)
{
    PolicyConfig config = heap_of(64 * MB, GB);
    assert_true(policy_should_shrink(&config, 500 * MB, GB));
    assert_false(policy_should_shrink(&config, 500 * MB, 0) || policy_should_shrink(&config, 64 * MB, GB));
    Plan busy = after_full(&config, after_young_pauses(&config, policy_first_plan(&config), 20, 400 * MB, 100), MB, 1);
    assert_int_equal(policy_idle_plan(&config, &busy).capacity_bytes, 64 * MB);
}

TEST(test_less_dead_space_is_left_as_the_heap_fills)
{
    assert_int_equal(policy_dense_percent(100 * MB, GB), 89);
    assert_int_equal(policy_dense_percent(1000 * MB, GB), 100);
}

TEST(test_any_history_gives_a_plan_that_fits)
{
    uint64_t seed = 1;
    for (int history = 0; history < 300; history++) {
        size_t max_bytes = (2 * MB) << random_below(&seed, 14);
        PolicyConfig config = heap_of(max_bytes >> random_below(&seed, 8), max_bytes);
        config.max_tenuring_threshold = random_below(&seed, AGE_COUNT);
        config.is_adaptive = random_below(&seed, 4);
        config.max_free_percent = 35 + random_below(&seed, 66);
        Plan plan = policy_first_plan(&config);
        for (int pause = 0; pause < 100; pause++) {
            size_t occupied_bytes = max_bytes / 1000 * random_below(&seed, 1001);
            Outcome outcome = young_outcome(&plan, occupied_bytes, random_below(&seed, 1000));
            outcome.kind = plan.next_kind;
            outcome.ran_out_of_room = random_below(&seed, 2);
            outcome.survived_bytes[random_below(&seed, 3)] = plan.nursery_bytes / 100 * random_below(&seed, 101);
            outcome.aged_bytes[1 + random_below(&seed, 3)] = outcome.survived_bytes[0];
            plan = policy_next_plan(&config, &plan, &outcome);
            assert_true(occupied_bytes + plan.nursery_bytes + plan.reserve_bytes <= plan.capacity_bytes);
            assert_in_range(plan.capacity_bytes, config.initial_bytes, max_bytes);
            assert_true(plan.tenuring_threshold <= config.max_tenuring_threshold);
            assert_true(plan.nursery_bytes > 0 || occupied_bytes == max_bytes);
        }
    }
}

TEST(test_buffers_and_workers_grow_with_demand)
{
    assert_int_equal(policy_buffer_bytes(0, GB), KB);
    assert_int_equal(policy_buffer_bytes(4 * KB, GB), 8 * KB);
    assert_int_equal(policy_buffer_bytes(256 * KB, GB), 256 * KB);
    assert_int_equal(policy_buffer_bytes(256 * KB, MB), 32 * KB);
    assert_int_equal(policy_worker_count(2), 2);
    assert_int_equal(policy_worker_count(64), 36);
}

TEST(test_default_heap_fits_a_limit_on_addresses)
{
    flags.MaxRAM = 64 * GB;
    flags.ActiveProcessorCount = 1;
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_AS, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){4 * GB, before.rlim_max}), 0);
    size_t max_bytes = sizing_from_flags().max_bytes;
    assert_int_equal(setrlimit(RLIMIT_AS, &before), 0);
    assert_int_equal(max_bytes, 512 * MB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_nursery_grows_by_steps_into_a_fixed_heap),
        cmocka_unit_test(test_negligible_pauses_leave_the_initial_heap_untouched),
        cmocka_unit_test(test_nursery_grows_more_slowly_where_new_memory_costs_more),
        cmocka_unit_test(test_heap_grows_only_while_pauses_cost_time),
        cmocka_unit_test(test_short_run_keeps_a_small_nursery_whatever_its_pauses_cost),
        cmocka_unit_test(test_direct_buffers_end_only_a_nursery_that_the_policy_sizes),
        cmocka_unit_test(test_pause_goal_bounds_the_nursery),
        cmocka_unit_test(test_nursery_size_that_the_user_set_is_kept),
        cmocka_unit_test(test_objects_are_promoted_at_the_age_from_which_they_last),
        cmocka_unit_test(test_reserve_covers_new_survivors_and_earlier_ones),
        cmocka_unit_test(test_survivors_over_their_target_lower_the_threshold),
        cmocka_unit_test(test_data_that_all_survives_goes_mostly_untraced_and_the_end_is_noticed),
        cmocka_unit_test(test_data_that_only_outlives_a_small_sample_returns_to_young_collections),
        cmocka_unit_test(test_young_collections_are_skipped_when_most_live_data_is_young),
        cmocka_unit_test(test_a_site_is_pretenured_on_enough_evidence_and_needs_more_after_a_reversal),
        cmocka_unit_test(test_allocations_are_sampled_only_while_much_is_copied_or_born_old),
        cmocka_unit_test(test_free_ratios_set_when_the_next_full_collection_comes),
        cmocka_unit_test(test_thrashing_needs_both_no_room_and_no_progress),
        cmocka_unit_test(test_a_profile_gets_full_collections_as_rarely_as_they_are_slow),
        cmocka_unit_test(test_idle_means_neither_allocating_nor_computing),
        cmocka_unit_test(test_idle_heap_shrinks_once_and_not_below_its_initial_size),
        cmocka_unit_test(test_less_dead_space_is_left_as_the_heap_fills),
        cmocka_unit_test(test_any_history_gives_a_plan_that_fits),
        cmocka_unit_test(test_buffers_and_workers_grow_with_demand),
        cmocka_unit_test(test_default_heap_fits_a_limit_on_addresses),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
