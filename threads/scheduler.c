/* scheduler.c: seats, parking, virtual time, and finding out that nothing will ever run again. */
#include "base/clock.h"
#include "base/lock.h"
#include "object/known.h"
#include "runtime/stack_walk.h"
#include "threads/safepoint.h"
#include "threads/schedule_fork.h"
#include "threads/schedule_log.h"
#include "threads/schedule_outside.h"
#include "threads/schedule_seed.h"
#include "threads/schedule_strategy.h"
#include "threads/sharing.h"
#include "threads/turn.h"
#include "threads/yield_point.h"
#include <unistd.h>

#define NEVER INT64_MAX

/* Later deadlines count as none, which keeps the wall clock from overflowing. */
#define LATEST_DEADLINE_NANOS (200 * NANOS_PER_YEAR)
/* Time-outs this close together end together, as the kernel's may, so that their threads can race. */
#define TIMER_SLACK_NANOS NANOS_PER_MILLI
/* Spinning that has changed nothing for this long is taken to wait for a time-out. */
#define PATIENT_SPIN_NANOS (100 * NANOS_PER_MILLI)

enum { YIELD_NANOS = 10000, HOPELESS_JUMPS = 100000 };

bool scheduler_is_on;
DeadlockHooks scheduler_deadlock_hooks;
Schedule schedule = {.next_deadline_nanos = NEVER};

static volatile uint32_t has_wakes;
static Seat *first_seat;
static thread_local Seat *kept_seat; /* first_seat, on its own pthread */
static const char *verdict;          /* once set, the next thread to get the turn reports it */

/* Since a thread that is no daemon last ran, or had a time-out to wait for. */
static struct {
    uint32_t jumps;
    int64_t start_nanos;
} drought;

static volatile uint32_t pause_count; /* on which dormant seats are parked */

/* ---- Seats */

void seat_set_state(Seat *seat, SeatState state)
{
    schedule.ready_count += (state == SEAT_READY) - (seat->state == SEAT_READY);
    schedule.outside_count += (state == SEAT_OUTSIDE) - (seat->state == SEAT_OUTSIDE);
    seat->state = state;
}

void schedule_enroll(Seat *seat)
{
    static uint32_t count;
    seat->number = ++count;
    VECTOR_PUSH(&schedule.seats, seat);
    schedule.ready_count++;
    schedule.program_count += !seat->is_system;
    strategy_rank(seat);
}

/* Whether a Cleaner has called the JDK's code that the thread is in. */
static bool works_for_cleaner(Thread *t)
{
    FRAMES_FOR_EACH (frame, t) {
        const Class *holder = frame.body->method->holder;
        if (!holder->is_trusted || holder->name == SYMBOL("jdk/internal/ref/CleanerImpl"))
            return holder->is_trusted;
    }
    return false;
}

/* The library starts the Reference Handler, the Finalizer and its common cleaner in class initialisers. */
static bool is_system_thread(Thread *t, const Thread *added)
{
    const Symbol *name = object_class(ref_decode(added->object))->name;
    return added->service || (t->is_linking && (has_prefix(name->chars, "java/lang/ref/") || works_for_cleaner(t)));
}

void scheduler_attach(Thread *t)
{
    Seat *seat = kept_seat ?: mem_alloc_zeroed(1, sizeof(Seat));
    turn_set_thread(seat, t);
    if (!first_seat) {
        kept_seat = first_seat = seat;
        schedule_enroll(seat);
        turn_give(seat);
    } else if (seat != first_seat) {
        outside_add_newcomer(seat);
    }
}

bool scheduler_add(Thread *t, Thread *added)
{
    bool is_system = is_system_thread(t, added);
    if (!is_system)
        seed_note_program_thread(t);
    Seat *seat = mem_alloc_zeroed(1, sizeof(Seat));
    *seat = (Seat){.is_system = is_system, .is_dormant = is_system && !added->service, .calm_points = UINT32_MAX};
    turn_set_thread(seat, added);
    schedule_enroll(seat);
    added->hash_state = seed_hash_state(seat->number);
    sharing_note_escape(t->seat);
    strategy_note_start(t->seat);
    yield_points_note_threads(schedule.program_count);
    if (seat->is_dormant) {
        seat->word = &pause_count;
        seat->value = pause_count = safepoint_pause_number();
        seat->deadline_nanos = NEVER;
        seat_set_state(seat, SEAT_PARKED);
    }
    return seat->is_dormant;
}

static void unseat(Seat *seat)
{
    seat_set_state(seat, SEAT_PARKED);
    schedule.program_count -= !seat->is_system;
    uint32_t kept = 0;
    SEATS_FOR_EACH (other) {
        if (other != seat)
            schedule.seats.items[kept++] = other;
    }
    schedule.seats.count = kept;
    yield_points_note_threads(schedule.program_count);
}

void scheduler_remove(Thread *t, Thread *removed)
{
    Seat *seat = removed->seat;
    if (seat == first_seat) {
        /* The launcher attaches again at once, and no other thread may run for an unknown time in between. */
        turn_set_thread(seat, nullptr);
        return;
    }
    unseat(seat);
    if (removed == t) {
        GUARANTEE(turn_release(seat));
        if (!t->is_started_by_vm) {
            schedule_log_step(t, false, "detaches");
            seat->thread = nullptr;
            outside_take_over(seat);
            return;
        }
        schedule_pass_turn(seat, "ends");
    }
    mem_free(seat);
}

bool scheduler_is_stuck(const Thread *thread)
{
    const Seat *seat = thread->seat;
    return seat && seat->state == SEAT_PARKED && seat->deadline_nanos == NEVER && *seat->word == seat->value;
}

bool scheduler_is_background(const Thread *thread)
{
    return !thread->seat || thread->seat->is_system;
}

/* ---- Who runs next */

void schedule_refresh(void)
{
    int64_t now = clock_monotonic_nanos();
    if (!(has_wakes && atomic_swap_u32(&has_wakes, false)) && now < schedule.next_deadline_nanos)
        return;
    schedule.next_deadline_nanos = NEVER;
    pause_count = safepoint_pause_number();
    SEATS_FOR_EACH (seat) {
        if (seat->state != SEAT_PARKED)
            continue;
        if (*seat->word != seat->value || seat->deadline_nanos <= now)
            seat_set_state(seat, SEAT_READY);
        else
            schedule.next_deadline_nanos = MIN(schedule.next_deadline_nanos, seat->deadline_nanos);
    }
}

Seat *schedule_successor(const Seat *seat)
{
    Seat *lowest = nullptr;
    SEATS_FOR_EACH (other) {
        if (other->state == SEAT_READY && other->number > seat->number)
            return other;
        if (other->state == SEAT_READY && !lowest)
            lowest = other;
    }
    return lowest;
}

Seat *schedule_choose(uint64_t key, Seat *usual, bool preempts, bool asks_strategy)
{
    uint32_t wanted = choice_find(key, asks_strategy ? strategy_favourite()->number : 0);
    if (!wanted || wanted == usual->number || !schedule.has_begun)
        return usual;
    Seat *chosen = preempts ? schedule_successor(usual) : nullptr;
    SEATS_FOR_EACH (seat) {
        if (seat->number == wanted && seat->state == SEAT_READY)
            chosen = seat;
    }
    if (!chosen)
        return usual;
    choice_record(key, chosen->number);
    return chosen;
}

Thread *scheduler_choose_waiter(Thread *t, Thread *first)
{
    if (!first->waiter.next)
        return first;
    uint32_t count = 0;
    for (const Thread *waiter = first; waiter; waiter = waiter->waiter.next)
        count++;
    uint64_t key = choice_key(t->seat, CHOICE_NOTIFY);
    uint32_t rank = choice_find(key, strategy_any_below(count));
    if (!rank || rank >= count)
        return first;
    choice_record(key, rank);
    while (rank--)
        first = first->waiter.next;
    TEXT(what);
    text_append(&what, "notifies ");
    schedule_log_append_name(&what, first);
    text_append(&what, ", which has not waited longest");
    schedule_log_step(t, true, what.chars);
    return first;
}

/* ---- Time */

Seat *schedule_first_timer(void)
{
    Seat *first = nullptr;
    SEATS_FOR_EACH (seat) {
        if (seat->state == SEAT_PARKED && !seat->awaits_collector &&
            seat->deadline_nanos < (first ? first->deadline_nanos : NEVER))
            first = seat;
    }
    return first;
}

void schedule_spend_time(int64_t nanos, bool is_hinted, bool is_polling)
{
    clock_advance(nanos);
    int64_t now = clock_monotonic_nanos(), spun_nanos = now - schedule.progress_nanos;
    if (spun_nanos < PATIENT_SPIN_NANOS || schedule.outside_count)
        return;
    /* A loop that only reads may be real work: it may cut a sleep short, but must not make a time-out expire. */
    const Seat *timer = schedule_first_timer();
    if (timer && (is_hinted || (is_polling && timer->thread->status == STATUS_SLEEPING)))
        clock_advance(MIN(spun_nanos / 8, timer->deadline_nanos - now));
}

static void jump_to(int64_t deadline_nanos)
{
    int64_t end_nanos = deadline_nanos;
    bool only_daemons_wait = true;
    SEATS_FOR_EACH (seat) {
        if (seat->state != SEAT_PARKED || seat->deadline_nanos == NEVER)
            continue;
        only_daemons_wait &= seat->thread->is_daemon;
        if (seat->deadline_nanos <= deadline_nanos + TIMER_SLACK_NANOS)
            end_nanos = MAX(end_nanos, seat->deadline_nanos);
    }
    clock_advance(end_nanos - clock_monotonic_nanos());
    schedule.progress_nanos = end_nanos;
    if (!only_daemons_wait || schedule.outside_count || !drought.jumps++) {
        drought.jumps = MIN(drought.jumps, 1);
        drought.start_nanos = end_nanos;
    } else if (drought.jumps >= HOPELESS_JUMPS && end_nanos - drought.start_nanos >= NANOS_PER_HOUR) {
        verdict = "only daemons have run for over an hour, and they keep going back to sleep";
    }
}

/* Returns when a seat is READY, or there is a verdict. */
static void await_ready_seat(void)
{
    while (schedule_refresh(), !schedule.ready_count && !verdict) {
        Seat *timer = schedule_first_timer();
        if (outside_admit() || outside_await(timer))
            continue;
        if (timer)
            jump_to(timer->deadline_nanos);
        else
            verdict = "no thread can run, and no time-out is pending";
    }
}

/* ---- Passing the turn */

NORETURN void schedule_fail(Thread *t, const char *reason)
{
    atomic_store_u32(&t->state, THREAD_RUNNING);
    schedule_log_deadlock();
    if (!schedule_is_forked)
        scheduler_deadlock_hooks.report(t, reason);
    _exit(1);
}

/* Any thread that is sure to be waiting for the turn. */
static Seat *find_reporter(void)
{
    SEATS_FOR_EACH (seat) {
        if (seat->thread && seat->state != SEAT_OUTSIDE)
            return seat;
    }
    fatal("no thread is left to report a deadlock");
}

void schedule_pass_turn(Seat *seat, const char *what)
{
    if (seat->thread && !seat->thread->is_daemon)
        drought.jumps = 0;
    await_ready_seat();
    Seat *usual = schedule_successor(seat);
    Seat *next = verdict ? find_reporter() : schedule_choose(choice_key(seat, CHOICE_SUCCESSOR), usual, false, true);
    if (seat->thread && (next != seat || verdict))
        schedule_log_step(seat->thread, false, what);
    if (next != seat)
        seat->calm_points = 0;
    turn_give(next);
}

static void resume(Thread *t)
{
    turn_await(t->seat);
    if (verdict)
        schedule_fail(t, verdict);
}

void scheduler_await_turn(Thread *t)
{
    Seat *seat = t->seat;
    seat->native_id = t->native_id;
    /* Before the turn is ours, since from then on it may be taken again. */
    lock_acquire(LOCK_THREADS);
    safepoint_change_requests(t, 0, REQUEST_TURN);
    lock_release(LOCK_THREADS);
    if (!turn_is_with(seat))
        outside_arrive(seat);
    resume(t);
    seat->has_arrived = false;
}

/* Afterwards the caller, which is SAFE, is the one to choose. */
static void release_turn(Thread *t)
{
    while (!turn_release(t->seat))
        scheduler_await_turn(t);
}

MAY_GC void schedule_switch(Thread *t, Seat *next)
{
    release_turn(t);
    t->seat->calm_points = 0;
    thread_enter_safe(t);
    turn_give(next);
    resume(t);
    thread_leave_safe(t);
}

static int64_t monotonic_nanos_of(Deadline deadline)
{
    if (deadline.nanos == NEVER)
        return NEVER;
    int64_t nanos = deadline.nanos - (deadline.is_wall_time ? clock_wall_nanos() - clock_monotonic_nanos() : 0);
    return nanos > LATEST_DEADLINE_NANOS ? NEVER : nanos;
}

/* Each Cleaner's thread waits on its queue for a minute at a time. */
static bool awaits_collector(Thread *t)
{
    return t->awaited_object &&
           object_class(ref_decode(t->awaited_object))->name == SYMBOL("java/lang/ref/ReferenceQueue$Lock") &&
           works_for_cleaner(t);
}

static const char *describe_wait(const Thread *t)
{
    if (t->awaited_class)
        return "waits for a class to be initialised";
    switch (t->status) {
    case STATUS_BLOCKED:
        return "blocks on a monitor";
    case STATUS_SLEEPING:
        return "sleeps";
    case STATUS_PARKED:
    case STATUS_PARKED_TIMED:
        return "parks";
    default:
        return t->anchor.frame ? "waits" : "waits for the other threads to end";
    }
}

bool scheduler_park(Thread *t, volatile uint32_t *word, uint32_t value, Deadline deadline)
{
    Seat *seat = t->seat;
    release_turn(t);
    seat->word = word;
    seat->value = value;
    seat->awaits_collector = awaits_collector(t);
    /* The common cleaner's waking would look like progress, and keep time from hurrying past a spin loop. */
    seat->deadline_nanos = seat->is_system && seat->awaits_collector ? NEVER : monotonic_nanos_of(deadline);
    seat->real_since_nanos = clock_real_nanos();
    seat->pinned_points = 0;
    strategy_note_park(seat);
    seat_set_state(seat, SEAT_PARKED);
    schedule.progress_nanos = clock_monotonic_nanos();
    scheduler_wake();
    if (schedule.has_begun && scheduler_deadlock_hooks.closes_cycle(t))
        verdict = "threads wait for one another in a cycle";
    schedule_pass_turn(seat, describe_wait(t));
    resume(t);
    return *word != value || clock_monotonic_nanos() < seat->deadline_nanos;
}

void scheduler_wake(void)
{
    atomic_store_u32(&has_wakes, true);
}

void scheduler_yield(Thread *t)
{
    release_turn(t);
    schedule_spend_time(YIELD_NANOS, true, true);
    strategy_demote(t->seat);
    schedule_pass_turn(t->seat, "yields");
    resume(t);
}
