/* park.h: the one parking interface. Every block and wake-up of a Java thread goes through park_while and park_wake;
 * on top of them, each thread has a set of events that others can send it. */
#ifndef TENURE_THREADS_PARK_H
#define TENURE_THREADS_PARK_H
#include "threads/thread.h"

/* A time on clock_monotonic_nanos, or on clock_wall_nanos. */
typedef struct {
    int64_t nanos;
    bool is_wall_time;
} Deadline;

#define NO_DEADLINE ((Deadline){INT64_MAX, false})

/* `count` units from now, and `millis` after the epoch. Times too far off to count become NO_DEADLINE. */
Deadline deadline_after(int64_t count, int64_t unit_nanos);
Deadline deadline_at_wall_millis(int64_t millis);

/* Blocks if `*word` is `value`, until a wake-up, or for no reason. False once the deadline has passed. The caller is
 * not RUNNING. */
bool park_while(volatile uint32_t *word, uint32_t value, Deadline deadline);

enum { PARK_ALL = INT32_MAX };

/* Wakes up to `count` threads that are parked on `word`, which may since have been freed. */
void park_wake(volatile uint32_t *word, int count);

void park_yield(void);

/* The same in real time, unseen by the seeded scheduler. */
bool park_in_kernel(volatile uint32_t *word, uint32_t value, Deadline deadline);
void park_wake_in_kernel(volatile uint32_t *word, int count);

/* Whether another processor could end a wait while this one spins. */
bool park_may_spin(void);

typedef enum {
    EVENT_PERMIT = 1 << 0,    /* of Unsafe.park */
    EVENT_INTERRUPT = 1 << 1, /* says to look at Thread.interrupted, and for a Thread.stop */
    EVENT_NOTIFY = 1 << 2,
    EVENT_RESUME = 1 << 3,
} Event;

/* An event stays set until the thread takes it; sending it twice is as sending it once. */
void event_send(Thread *thread, uint32_t events);

/* Takes those of `events` that are set, and returns them. */
uint32_t event_take(Thread *t, uint32_t events);

/* The same, waiting for one to be set. 0 once the deadline has passed. `t` is SAFE. */
uint32_t event_await(Thread *t, uint32_t events, Deadline deadline);
#endif
