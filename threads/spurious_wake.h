/* spurious_wake.h: under the seeded scheduler, Object.wait and LockSupport.park sometimes return for no reason.
 * That must never rescue a lost wake-up. So the wait returns at once, and only if no other thread has lately run;
 * nor does one for a while afterwards. A correct loop then finds what it found before, and waits again.
 * A thread that does not is *owed* a real wake-up, and if none has come when the program ends, that one was lost. */
#ifndef TENURE_THREADS_SPURIOUS_WAKE_H
#define TENURE_THREADS_SPURIOUS_WAKE_H
#include "threads/thread.h"

/* Whether this wait on `monitor`, or this park if that is NULL, returns at once. */
bool spurious_wake_choose(Thread *t, const Object *monitor, bool is_timed);

/* For each notify of a monitor, and each unpark or interrupt of a java.lang.Thread. */
void spurious_wake_note_notify(const Object *monitor);
void spurious_wake_note_unpark(const Object *thread);

/* As `t` ends the program: fails the run if a wake-up is still owed to it, or to a thread that has ended. Any other may
 * yet wait again. */
void spurious_wake_check_debts(Thread *t);
#endif
