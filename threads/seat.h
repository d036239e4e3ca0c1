/* seat.h: what the parts of the seeded scheduler share. All of it belongs to the thread that has the turn.
 *
 *   PARKED  <--parks, wakes-->  READY  <--blocks in native code, is admitted-->  OUTSIDE */
#ifndef TENURE_THREADS_SEAT_H
#define TENURE_THREADS_SEAT_H
#include "base/clock.h"
#include "threads/scheduler.h"

#define NANOS_PER_HOUR (3600 * NANOS_PER_SECOND)
#define NANOS_PER_YEAR (365 * 24 * NANOS_PER_HOUR)

typedef enum { SEAT_READY, SEAT_PARKED, SEAT_OUTSIDE } SeatState;

/* A thread's place in the schedule. That of the thread that made the VM lasts from its detaching to its attaching
 * again in DestroyJavaVM. */
struct Seat {
    Thread *thread;  /* NULL meanwhile */
    uint32_t number; /* from 1, in the order of arrival */
    SeatState state;
    bool is_system;             /* it serves the collector or the VM */
    bool is_dormant;            /* it has no pthread yet, and is PARKED until the next pause */
    volatile uint32_t has_turn; /* the futex on which it waits for the turn */

    /* While PARKED. It is READY again once the word has changed or the time has come. */
    volatile uint32_t *word;
    uint32_t value;
    int64_t deadline_nanos;
    bool awaits_collector; /* its time-out only makes it look at a reference queue again */

    /* schedule_outside.c's. */
    volatile uint32_t native_id, has_arrived;
    uint8_t blockage;
    int64_t real_since_nanos; /* when it parked or went outside */
    Seat *next_newcomer;

    /* schedule_strategy.c's. */
    int64_t priority;
    uint64_t next_location;
    bool next_is_write, next_leads_to_wait, has_shown_operation;
    uint32_t head_start; /* points at which it is not switched out */

    /* schedule_point.c's: the latest yield point, and counts of those that it has looked at. */
    uint32_t site, slice_points, polls, calm_points, pinned_points;
    uint16_t escape_count; /* sharing.c's */
};

typedef struct {
    VECTOR(Seat *) seats; /* by number */
    uint32_t ready_count, outside_count, program_count;
    int64_t next_deadline_nanos; /* no seat's is earlier */
    bool has_begun;
    int64_t progress_nanos; /* the latest park, or write to an object that threads may share */
} Schedule;

extern Schedule schedule;

#define SEATS_FOR_EACH(seat)                             \
    for (Seat **seat##_at = schedule.seats.items, *seat; \
         seat##_at != schedule.seats.items + schedule.seats.count && (seat = *seat##_at); seat##_at++)

void seat_set_state(Seat *seat, SeatState state);

/* Gives it a number, and makes it READY. */
void schedule_enroll(Seat *seat);

/* Makes READY the seats whose wait is over. */
void schedule_refresh(void);

/* The READY seat that follows `seat` in the order of numbers, going round; `seat` itself last. NULL if none is. */
Seat *schedule_successor(const Seat *seat);

/* The seat that runs next. It is `usual` unless the strategy, or -XX:ScheduleChoices under `key`, says otherwise.
 * Once other choices are left out, one may name a seat that is not READY: if it `preempts`, the next seat stands in. */
Seat *schedule_choose(uint64_t key, Seat *usual, bool preempts, bool asks_strategy);

/* For a RUNNING thread: lets `next` run, and returns when the turn comes back. */
MAY_GC void schedule_switch(Thread *t, Seat *next);

/* For whoever has taken the turn from `seat`, which cannot go on: finds a seat that can, and gives it the turn.
 * `what` is for the log. */
void schedule_pass_turn(Seat *seat, const char *what);

/* The seat whose time-out comes first, or NULL. */
Seat *schedule_first_timer(void);

/* Counts a wait that spins as time, and hurries time on if nothing else has happened for long. */
void schedule_spend_time(int64_t nanos, bool is_hinted, bool is_polling);

/* Ends the run. `t` has the turn. */
NORETURN void schedule_fail(Thread *t, const char *reason);
#endif
