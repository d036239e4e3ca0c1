/* park_test.c: deadlines and events. */
#include "team.h"
#include "unit.h"

enum { HAND_OVERS = 5000 };

static Thread *volatile server, *volatile client;
static volatile uint32_t served;

TEST(test_park_returns_when_the_word_differs)
{
    volatile uint32_t word = 1;
    assert_true(park_while(&word, 0, NO_DEADLINE));
}

TEST(test_park_reports_a_deadline_on_either_clock)
{
    volatile uint32_t word = 0;
    Deadline deadline = deadline_after(2, NANOS_PER_MILLI);
    while (park_while(&word, 0, deadline))
        continue;
    assert_true(clock_monotonic_nanos() >= deadline.nanos);
    assert_false(park_while(&word, 0, deadline_at_wall_millis(clock_wall_nanos() / NANOS_PER_MILLI)));
    assert_false(park_while(&word, 0, deadline_at_wall_millis(-1)));
}

TEST(test_distant_deadline_does_not_wrap_into_the_past)
{
    assert_int_equal(deadline_after(INT64_MAX, 1).nanos, INT64_MAX);
    assert_int_equal(deadline_after(INT64_MAX / 2, NANOS_PER_MILLI).nanos, INT64_MAX);
    assert_int_equal(deadline_at_wall_millis(INT64_MAX).nanos, INT64_MAX);
}

TEST(test_event_is_kept_but_not_counted)
{
    Thread *t = *fixture;
    event_send(t, EVENT_PERMIT);
    event_send(t, EVENT_PERMIT);
    assert_int_equal(event_await(t, EVENT_PERMIT, NO_DEADLINE), EVENT_PERMIT);
    assert_int_equal(event_take(t, EVENT_PERMIT), 0);
}

TEST(test_wait_leaves_other_events_alone)
{
    Thread *t = *fixture;
    event_send(t, EVENT_PERMIT);
    assert_int_equal(event_await(t, EVENT_NOTIFY, deadline_after(1, NANOS_PER_MILLI)), 0);
    assert_int_equal(event_take(t, EVENT_PERMIT | EVENT_NOTIFY), EVENT_PERMIT);
}

static void serve(Thread *t)
{
    server = t;
    for (int i = 0; i < HAND_OVERS; i++) {
        event_send(client, EVENT_PERMIT);
        event_await(t, EVENT_PERMIT, NO_DEADLINE);
        served++;
    }
}

TEST(test_no_wake_up_is_lost)
{
    client = *fixture;
    Team team = team_start(1, serve);
    for (int i = 0; i < HAND_OVERS; i++) {
        event_await(client, EVENT_PERMIT, NO_DEADLINE);
        assert_int_equal(served, i);
        event_send(server, EVENT_PERMIT);
    }
    team_join(client, &team);
    assert_int_equal(served, HAND_OVERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_park_returns_when_the_word_differs),
        cmocka_unit_test(test_park_reports_a_deadline_on_either_clock),
        cmocka_unit_test(test_distant_deadline_does_not_wrap_into_the_past),
        cmocka_unit_test(test_event_is_kept_but_not_counted),
        cmocka_unit_test(test_wait_leaves_other_events_alone),
        cmocka_unit_test(test_no_wake_up_is_lost),
    };
    return cmocka_run_group_tests(tests, team_attach, team_detach);
}
