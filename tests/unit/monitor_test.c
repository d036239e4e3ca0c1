/* monitor_test.c: monitors, on bare headers in an array that stands in for the heap. */
#include "gc/workers.h"
#include "team.h"
#include "threads/monitor.h"
#include "threads/monitor_table.h"
#include "threads/thread_list.h"
#include "unit.h"

enum { OBJECT_COUNT = 1000, TEAM_SIZE = 4, INCREMENTS = 40000, INCREMENTS_PER_NAP = 500, FRAME = 64 };
enum { CROWD_COUNT = 100000 };

static Object objects[2 * CROWD_COUNT];
static Ref shared = 1;
static volatile uint32_t counter, finished_count, waiting_count;

#define SHARED ((Handle){&shared})

static uint32_t lock_bits(Ref ref)
{
    return objects[ref].class_word & HEADER_LOCK_MASK;
}

static void enter(Thread *t, Ref ref, uint32_t frame)
{
    if (!monitor_try_enter(t, &objects[ref], ref, frame))
        monitor_enter(t, (Handle){&ref}, frame);
}

static bool leave(Thread *t, Ref ref)
{
    return monitor_try_exit(t, &objects[ref], ref) || monitor_exit(t, &objects[ref]);
}

static void follow_shared(RefVisitor *self, Ref *place)
{
    (void)self;
    if (*place)
        *place = shared;
}

/* What a collection does, to the one object in use. */
static void pause_and_move_shared(Thread *t)
{
    safepoint_begin(t, "Test");
    monitor_table_deflate();
    Object moved = objects[shared];
    objects[shared] = (Object){};
    shared = shared % (OBJECT_COUNT - 1) + 1;
    objects[shared] = moved;
    THREADS_FOR_EACH (thread) {
        follow_shared(nullptr, &thread->awaited_object);
        for (HeldLock *held = thread->locks.base; held != thread->locks.top; held++)
            follow_shared(nullptr, &held->object);
    }
    monitor_table_visit(&(WeakVisitor){.visitor = {follow_shared}});
    safepoint_end(t);
}

static void assert_deflates(Thread *t)
{
    pause_and_move_shared(t);
    assert_int_equal(lock_bits(shared), 0);
    assert_int_equal(monitor_table_count(), 0);
    for (int i = 0; i < MONITOR_CONTENDER_SLOTS; i++)
        assert_int_equal(monitor_contenders[i], 0);
}

TEST(test_recursion_stays_thin_and_unwinds)
{
    Thread *t = *fixture;
    for (int i = 0; i < 100; i++)
        enter(t, 1 + i % 2, FRAME);
    for (int i = 100; i--;) {
        assert_int_equal(lock_bits(1 + i % 2), HEADER_LOCKED);
        assert_true(leave(t, 1 + i % 2));
    }
    assert_int_equal(lock_bits(1) | lock_bits(2), 0);
    assert_false(leave(t, 1));
}

TEST(test_exits_may_come_in_any_order)
{
    Thread *t = *fixture;
    for (Ref ref = 1; ref < OBJECT_COUNT; ref++)
        enter(t, ref, 0);
    for (Ref ref = 1; ref < OBJECT_COUNT; ref++) {
        assert_true(monitor_is_held(t, &objects[ref]));
        assert_true(leave(t, ref));
        assert_false(monitor_is_held(t, &objects[ref]));
    }
}

TEST(test_locks_are_found_by_frame)
{
    Thread *t = *fixture;
    enter(t, 1, FRAME);
    enter(t, 2, 2 * FRAME);
    enter(t, 1, 2 * FRAME);
    enter(t, 3, 0);
    assert_ptr_equal(monitor_last_held_by_frame(t, 2 * FRAME), &objects[1]);
    assert_true(leave(t, 1));
    assert_ptr_equal(monitor_last_held_by_frame(t, 2 * FRAME), &objects[2]);
    assert_null(monitor_last_held_by_frame(t, 3 * FRAME));
    monitor_exit_all(t);
    assert_int_equal(lock_bits(1) | lock_bits(2) | lock_bits(3), 0);
}

TEST(test_notify_needs_the_monitor)
{
    assert_false(monitor_notify(*fixture, &objects[1], false));
}

static void increment(Thread *t)
{
    for (int i = 0; i < INCREMENTS; i++) {
        enter(t, shared, FRAME);
        uint32_t seen = counter;
        if (i % INCREMENTS_PER_NAP == 0)
            team_nap(t); /* long enough for the others to block */
        counter = seen + 1;
        GUARANTEE(leave(t, shared));
        team_poll(t);
    }
    atomic_add_u32(&finished_count, 1);
}

TEST(test_exclusion_survives_inflation_deflation_and_moves)
{
    Thread *t = *fixture;
    counter = finished_count = 0;
    Team team = team_start(TEAM_SIZE, increment);
    while (finished_count < TEAM_SIZE) {
        pause_and_move_shared(t);
        team_nap(t);
    }
    team_join(t, &team);
    assert_int_equal(counter, TEAM_SIZE * INCREMENTS);
    assert_deflates(t);
}

static void enter_once(Thread *t)
{
    enter(t, shared, FRAME);
    counter++;
    leave(t, shared);
}

TEST(test_thin_owner_wakes_a_contender_after_a_move)
{
    Thread *t = *fixture;
    counter = 0;
    enter(t, shared, FRAME);
    Team team = team_start(1, enter_once);
    while (!monitor_table_count())
        team_nap(t);
    pause_and_move_shared(t);
    assert_int_equal(lock_bits(shared), HEADER_LOCKED);
    assert_int_equal(counter, 0);
    assert_true(leave(t, shared));
    team_join(t, &team);
    assert_int_equal(counter, 1);
    assert_deflates(t);
}

static void wait_once(Thread *t)
{
    enter(t, shared, FRAME);
    enter(t, shared, FRAME);
    waiting_count++;
    monitor_wait_uninterruptibly(t, SHARED);
    waiting_count--;
    GUARANTEE(leave(t, shared) && leave(t, shared) && !leave(t, shared));
}

static void notify_when_waiting(Thread *t, uint32_t count, bool all)
{
    while (waiting_count != count)
        team_nap(t);
    pause_and_move_shared(t);
    enter(t, shared, FRAME);
    assert_int_equal(waiting_count, count);
    assert_true(monitor_notify(t, &objects[shared], all));
    assert_true(leave(t, shared));
}

TEST(test_notify_wakes_one_and_notify_all_the_rest)
{
    Thread *t = *fixture;
    Team team = team_start(TEAM_SIZE, wait_once);
    notify_when_waiting(t, TEAM_SIZE, false);
    notify_when_waiting(t, TEAM_SIZE - 1, true);
    team_join(t, &team);
    assert_int_equal(waiting_count, 0);
    assert_deflates(t);
}

TEST(test_many_monitors_grow_the_table_and_deflate)
{
    Thread *t = *fixture;
    for (Ref ref = 1; ref < OBJECT_COUNT / 10; ref++) {
        enter(t, ref, FRAME);
        assert_true(monitor_wait(t, (Handle){&ref}, 1));
        assert_true(leave(t, ref));
    }
    for (Ref ref = 1; ref < OBJECT_COUNT / 10; ref++)
        assert_int_equal(monitor_table_find(ref)->object, ref);
    assert_null(monitor_table_find(OBJECT_COUNT));
    assert_deflates(t);
}

static void move_past_crowd([[maybe_unused]] RefVisitor *self, Ref *place)
{
    *place += CROWD_COUNT;
}

static WeakRangeAction *crowd_action;
static WeakVisitor crowd_visitor;

static void visit_crowd_range(uint32_t first, uint32_t end)
{
    crowd_action(&crowd_visitor, first, end);
}

static void share_out_crowd(uint32_t count, WeakRangeAction *action)
{
    crowd_action = action;
    workers_share_ranges(count, visit_crowd_range);
}

/* Every other Monitor is held, and its object moves. */
static void sweep_crowd(uint32_t worker_count)
{
    workers_initialize(worker_count);
    for (Ref ref = 1; ref < CROWD_COUNT; ref++) {
        Monitor *monitor = monitor_table_ensure(ref, &(bool){});
        objects[ref].class_word = HEADER_INFLATED;
        monitor_table_confirm(monitor);
        monitor->lock = ref % 2 ? MONITOR_HELD : MONITOR_FREE;
    }
    workers_begin_pause();
    monitor_table_deflate();
    assert_int_equal(workers_started() > 1, worker_count > 1);
    crowd_visitor = (WeakVisitor){.visitor = {move_past_crowd}, .share_out = share_out_crowd};
    monitor_table_visit(&crowd_visitor);
    for (Ref ref = 1; ref < CROWD_COUNT; ref++) {
        Monitor *monitor = monitor_table_find(ref + CROWD_COUNT);
        assert_int_equal(lock_bits(ref), ref % 2 ? HEADER_INFLATED : 0);
        assert_true(!monitor_table_find(ref) && (monitor != nullptr) == ref % 2);
        objects[ref].class_word = 0;
        if (monitor)
            monitor->lock = MONITOR_FREE;
    }
    monitor_table_deflate();
    workers_end_pause();
    assert_int_equal(monitor_table_count(), 0);
}

TEST(test_workers_share_the_sweep_of_many_monitors)
{
    sweep_crowd(1);
    sweep_crowd(2);
    sweep_crowd(8);
    sweep_crowd(32);
}

int main(void)
{
    heap_base = (char *)objects;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_recursion_stays_thin_and_unwinds),
        cmocka_unit_test(test_exits_may_come_in_any_order),
        cmocka_unit_test(test_locks_are_found_by_frame),
        cmocka_unit_test(test_notify_needs_the_monitor),
        cmocka_unit_test(test_exclusion_survives_inflation_deflation_and_moves),
        cmocka_unit_test(test_thin_owner_wakes_a_contender_after_a_move),
        cmocka_unit_test(test_notify_wakes_one_and_notify_all_the_rest),
        cmocka_unit_test(test_many_monitors_grow_the_table_and_deflate),
        cmocka_unit_test(test_workers_share_the_sweep_of_many_monitors),
    };
    return cmocka_run_group_tests(tests, team_attach, team_detach);
}
