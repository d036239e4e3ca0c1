/* yield_point.c: counts the visits of yield points, and makes the delays of -XX:+ChaosScheduling. There several threads
 * write a point's counts at once, which does no harm. */
#include "threads/yield_point.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/random.h"
#include "threads/safepoint.h"
#include "threads/scheduler.h"

enum {
    LONG_SLICE_POINTS = 1 << 17,
    DELAY_ODDS = 8,          /* at a point's first visits */
    LEAST_DELAY_NANOS = 250, /* each of the doublings is as likely as the others, up to 2 ms */
    DELAY_DOUBLINGS = 14,
    LEAST_SLEEP_NANOS = 50000,
};

YieldPoints yield_points = {.floor = POINT_IN_PROGRAM};

void yield_points_initialize(void)
{
    if (scheduler_is_on && flags.ChaosScheduling)
        fail_startup("ChaosScheduling runs threads in parallel, and ScheduleSeed one at a time: give only one");
    if (!scheduler_is_on && (flags.ScheduleChoices || flags.ScheduleLog || flags.ScheduleForkPipes))
        fail_startup("ScheduleChoices, ScheduleLog and ScheduleForkPipes need -XX:ScheduleSeed=N");
    yield_points.are_on = scheduler_is_on || flags.ChaosScheduling;
    flags.UseCompiler &= !yield_points.are_on;
}

void yield_points_begin_long_slice(Thread *t)
{
    t->points_left = LONG_SLICE_POINTS;
}

void yield_points_note_start(Thread *t)
{
    yield_points.era++;
    if (yield_points.has_begun)
        yield_points.floor = POINT_IN_JDK;
    yield_points_begin_long_slice(t);
}

void yield_points_note_threads(uint32_t count)
{
    yield_points.floor = count > 1 ? POINT_IN_JDK : POINT_IN_PROGRAM;
}

MAY_GC static void delay_by_chance(Thread *t, const YieldPoint *point)
{
    static thread_local uint64_t state;
    state = state ?: random_mix((uint64_t)clock_monotonic_nanos(), t->native_id);
    if (point->kind == POINT_NEW || yield_points.floor != POINT_IN_JDK ||
        !random_one_in(&state, DELAY_ODDS + point->visits))
        return;
    int64_t nanos = (int64_t)LEAST_DELAY_NANOS << random_below(&state, DELAY_DOUBLINGS);
    Deadline deadline = deadline_after(nanos, 1);
    thread_enter_safe(t);
    if (nanos >= LEAST_SLEEP_NANOS)
        park_while(&(uint32_t){}, 0, deadline);
    while (clock_monotonic_nanos() < deadline.nanos)
        atomic_spin_pause();
    thread_leave_safe(t);
}

static void count_visit(YieldPoint *point)
{
    if (point->era != yield_points.era)
        point->visits = 0;
    point->era = yield_points.era;
    point->visits = MIN(point->visits + 1, HOT_VISITS);
    point->skips = point->visits == HOT_VISITS ? HOT_STRIDE - 1 : 0;
}

MAY_GC void yield_point_visit(Thread *t, YieldPoint *point, PendingAccess access)
{
    if (!yield_point_is_muted(t, point)) {
        count_visit(point);
        if (scheduler_is_on)
            schedule_visit_point(t, point, access);
        else
            delay_by_chance(t, point);
    }
    if (t->points_left > 0)
        return;
    bool is_first_point = t->points_left == -1;
    yield_points_begin_long_slice(t);
    if (scheduler_is_on && !is_first_point)
        schedule_end_long_slice(t);
}
