/* schedule_fork.h: -XX:ScheduleForkPipes, by which tenure-stress runs many seeds for the price of one start.
 * Seeds that share a start (schedule_seed.h) run alike until the program starts its first thread. There the process
 * still has one Java pthread, so it can fork a run for each request:
 *
 *   reply 0;  then request "SEED" or "SEED CHOICES";  reply with the run's process id, and later its wait status
 *
 * A request is a line, and a reply an int. The id stays the run's until the next request, so it is safe to kill.
 * If the program has done anything by then that the runs could not share, the VM exits without a reply. */
#ifndef TENURE_THREADS_SCHEDULE_FORK_H
#define TENURE_THREADS_SCHEDULE_FORK_H
#include "object/method.h"
#include "threads/thread.h"

/* Whether this process is such a run. Its output goes nowhere. */
extern bool schedule_is_forked;

/* Is shown each native method before its first call. */
void schedule_fork_note_native(const Method *method);

/* Returns only in a forked run, with the request's ScheduleSeed and ScheduleChoices in the flags. */
void schedule_fork_serve(Thread *t);
#endif
