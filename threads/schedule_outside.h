/* schedule_outside.h: threads that block in the kernel, and threads that attach themselves.
 * A watchdog takes the turn from a thread that it finds asleep in native code. When that thread comes back it waits to
 * be *admitted*, which happens only at points that the seed decides, once each such thread has come back or is asleep
 * again. So threads that talk through pipes or loopback sockets get the same schedule each time. */
#ifndef TENURE_THREADS_SCHEDULE_OUTSIDE_H
#define TENURE_THREADS_SCHEDULE_OUTSIDE_H
#include "threads/seat.h"

void outside_start_watching(void);

/* These two are for a thread that does not have the turn, and wants it. */
void outside_add_newcomer(Seat *seat);
void outside_arrive(Seat *seat);

/* Has the watchdog pass on the turn of a foreign thread that detaches, and free its seat. That thread cannot wait for
 * those outside, since they may be waiting for it. */
void outside_take_over(Seat *seat);

/* Makes READY the threads that want the turn, and says whether there were any. */
bool outside_admit(void);

/* When no thread can run: waits a while in real time. False if time should rather jump to the deadline of `timer`;
 * or, if that is NULL, if no thread is outside. */
bool outside_await(const Seat *timer);
#endif
