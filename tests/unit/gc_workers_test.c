/* gc_workers_test.c: every task and item is handled once, work spreads, and small or serial work wakes nobody. */
#include "gc/workers.h"
#include "unit.h"
#include <sched.h>

enum { TASK_COUNT = 5000 };

static volatile uint32_t task_runs[TASK_COUNT];
static volatile uint64_t item_count, helped_count;
static uint32_t branching;
static bool waits_for_help;

static void count_task([[maybe_unused]] Worker *worker, uint32_t task)
{
    atomic_add_u32(&task_runs[task], 1);
}

/* An item is the height of a tree. */
static void drain(Worker *worker)
{
    while (worker->top != worker->bottom) {
        WorkItem height = *--worker->top;
        for (uint32_t i = 0; height > 1 && i < branching; i++)
            worker_push(worker, height - 1);
        atomic_add_u64(&item_count, 1);
        atomic_add_u64(&helped_count, worker->index != 0);
        worker_share(worker, 1);
        /* However busy the machine is, the helper that was called gets its chance. */
        while (waits_for_help && worker->offer_count && !helped_count)
            sched_yield();
    }
}

static WorkItem root_height;

static void push_root(Worker *worker, [[maybe_unused]] uint32_t task)
{
    worker_push(worker, root_height);
}

/* Returns how many workers took part. */
static uint32_t traverse(uint32_t worker_count, uint32_t children, WorkItem height)
{
    item_count = helped_count = 0;
    branching = children;
    root_height = height;
    workers_initialize(worker_count);
    workers_begin_pause();
    workers_run(&(Phase){1, 0, push_root, drain});
    return workers_end_pause();
}

/* The first two tests run before any helper exists. */
TEST(test_small_pause_starts_no_helper)
{
    assert_int_equal(traverse(8, 2, 10), 1);
    assert_int_equal(workers_started(), 1);
}

TEST(test_long_list_starts_no_helper)
{
    assert_int_equal(traverse(8, 1, 1000000), 1);
    assert_int_equal(item_count, 1000000);
    assert_int_equal(workers_started(), 1);
}

TEST(test_tree_from_one_root_is_shared_and_traversed_once)
{
    static const uint32_t worker_counts[] = {1, 2, 8, 32};
    waits_for_help = true;
    for (size_t i = 0; i < COUNT_OF(worker_counts); i++) {
        assert_in_range(traverse(worker_counts[i], 2, 18), MIN(worker_counts[i], 2U), worker_counts[i]);
        assert_int_equal(item_count, (1 << 18) - 1);
    }
}

TEST(test_each_task_runs_once_in_each_phase)
{
    enum { PHASES = 300 };
    workers_begin_pause();
    for (int i = 0; i < PHASES; i++)
        workers_run(&(Phase){TASK_COUNT, 100, count_task, nullptr});
    workers_end_pause();
    for (int task = 0; task < TASK_COUNT; task++)
        assert_int_equal(task_runs[task], PHASES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_pause_starts_no_helper),
        cmocka_unit_test(test_long_list_starts_no_helper),
        cmocka_unit_test(test_tree_from_one_root_is_shared_and_traversed_once),
        cmocka_unit_test(test_each_task_runs_once_in_each_phase),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
