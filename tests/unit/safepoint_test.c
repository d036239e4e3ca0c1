/* safepoint_test.c: nothing runs during a pause, whatever the other threads were doing. */
#include "team.h"
#include "threads/thread_list.h"
#include "unit.h"

enum { PAUSES = 200, TEAM_SIZE = 3, LOOKS_PER_PAUSE = 200 };

static volatile uint32_t steps, is_finished, stoppers, overlaps;

static void run_polling(Thread *t)
{
    while (!is_finished) {
        atomic_add_u32(&steps, 1);
        team_poll(t);
    }
}

static void run_crossing(Thread *t)
{
    while (!is_finished) {
        atomic_add_u32(&steps, 1);
        thread_enter_safe(t);
        thread_leave_safe(t);
    }
}

static void run_once(Thread *t)
{
    (void)t;
    atomic_add_u32(&steps, 1);
}

static void run_churning(Thread *t)
{
    while (!is_finished) {
        Team brief = team_start(1, run_once);
        team_join(t, &brief);
    }
}

static void check_that_pauses_stop(Thread *t, TeamWork *work)
{
    steps = is_finished = 0;
    Team team = team_start(TEAM_SIZE, work);
    uint32_t disturbed_pauses = 0;
    for (uint32_t pause = 0, seen_steps = 0; pause < PAUSES; pause++) {
        while (steps == seen_steps)
            team_nap(t);
        safepoint_begin(t, "Test");
        seen_steps = steps;
        uint32_t seen_threads = thread_list.threads.count;
        for (int i = 0; i < LOOKS_PER_PAUSE; i++)
            atomic_spin_pause();
        disturbed_pauses += steps != seen_steps || thread_list.threads.count != seen_threads;
        safepoint_end(t);
    }
    is_finished = true;
    team_join(t, &team);
    assert_int_equal(disturbed_pauses, 0);
    assert_int_equal(thread_list.threads.count, 1);
}

TEST(test_pause_stops_threads_at_their_polls)
{
    check_that_pauses_stop(*fixture, run_polling);
}

TEST(test_pause_stops_threads_that_leave_native_code)
{
    check_that_pauses_stop(*fixture, run_crossing);
}

TEST(test_pause_stops_threads_from_arriving_and_leaving)
{
    check_that_pauses_stop(*fixture, run_churning);
}

static void run_stopping(Thread *t)
{
    for (int i = 0; i < PAUSES; i++) {
        safepoint_begin(t, "Test");
        atomic_add_u32(&overlaps, atomic_add_u32(&stoppers, 1));
        atomic_spin_pause();
        atomic_add_u32(&stoppers, (uint32_t)-1);
        safepoint_end(t);
    }
}

TEST(test_stoppers_take_turns)
{
    int64_t earlier_count = safepoint_totals.count;
    Team team = team_start(TEAM_SIZE, run_stopping);
    team_join(*fixture, &team);
    assert_int_equal(overlaps, 0);
    assert_int_equal(safepoint_totals.count - earlier_count, TEAM_SIZE * PAUSES);
}

TEST(test_poll_limit_is_the_stack_limit_again_after_a_pause)
{
    Thread *t = *fixture;
    Team team = team_start(1, run_stopping);
    team_join(t, &team);
    assert_int_equal(t->poll_limit, (uintptr_t)t->stack.limit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pause_stops_threads_at_their_polls),
        cmocka_unit_test(test_pause_stops_threads_that_leave_native_code),
        cmocka_unit_test(test_pause_stops_threads_from_arriving_and_leaving),
        cmocka_unit_test(test_stoppers_take_turns),
        cmocka_unit_test(test_poll_limit_is_the_stack_limit_again_after_a_pause),
    };
    return cmocka_run_group_tests(tests, team_attach, team_detach);
}
