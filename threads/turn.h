/* turn.h: the turn itself, which is with one seat, or with whoever is choosing the next.
 * Locking: a mutex makes taking it from a SAFE thread atomic with arming that thread's REQUEST_TURN. */
#ifndef TENURE_THREADS_TURN_H
#define TENURE_THREADS_TURN_H
#include "threads/seat.h"

void turn_give(Seat *seat);

/* Blocks until the turn is given to the caller's seat. */
void turn_await(Seat *seat);

/* For a SAFE thread. False if its turn has been taken; otherwise nobody can take it until turn_give. */
bool turn_release(Seat *seat);

/* Whether the seat has the turn. */
bool turn_is_with(const Seat *seat);

/* Attaches a thread to the seat, or detaches it. */
void turn_set_thread(Seat *seat, Thread *thread);

/* Shows the seat that has the turn to `should_take`, if its thread is SAFE. Takes the turn, and returns the seat, if
 * that says so and the thread is still SAFE. */
Seat *turn_try_take(bool (*should_take)(Seat *seat, uint64_t turn_number));
#endif
