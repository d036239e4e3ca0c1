/* schedule_log.h: -XX:ScheduleLog and -XX:ScheduleChoices, whose formats are in docs/stress-testing.md.
 * The *usual* schedule never switches a thread out before its slice ends, gives the turn round in order, notifies the
 * longest waiter, and has no spurious wake-ups or extra collections. A *choice* is a departure from it. A run is its
 * seed and its choices, so leaving choices out gives a simpler run. */
#ifndef TENURE_THREADS_SCHEDULE_LOG_H
#define TENURE_THREADS_SCHEDULE_LOG_H
#include "base/text.h"
#include "threads/seat.h"

typedef enum { CHOICE_SWITCH, CHOICE_COLLECTION, CHOICE_SUCCESSOR, CHOICE_NOTIFY, CHOICE_SPURIOUS } ChoiceKind;

/* Reads the choices, and starts the log afresh. */
void schedule_log_open(void);
void schedule_log_close(void);
void schedule_log_strategy(void);

/* Names a decision by its thread, yield point and visit, which other choices are unlikely to change. Ask once. */
uint64_t choice_key(const Seat *seat, ChoiceKind kind);

/* What ScheduleChoices has under the key, or 0; without that flag, `proposed`. */
uint32_t choice_find(uint64_t key, uint32_t proposed);
void choice_record(uint64_t key, uint32_t value);

bool schedule_log_is_on(void);

/* `what` the thread does at its newest frame, by a choice or of itself. */
void schedule_log_step(Thread *thread, bool is_chosen, const char *what);

/* These end the log. */
void schedule_log_deadlock(void);
void schedule_log_uncaught(Thread *t, const Object *exception);

/* Notes something that the seed does not decide. `what` is a constant. */
void schedule_log_outside(const char *what);

/* All those, in one line; empty if there are none. */
const char *schedule_log_outside_inputs(void);

/* The name in quotes. */
void schedule_log_append_name(Text *text, const Thread *thread);

/* The newest frame; and after `separator`, if that one is the JDK's, the newest that is not. */
void schedule_log_append_place(Text *text, Thread *thread, const char *separator);
#endif
