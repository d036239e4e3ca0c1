/* monitor.h: Java monitors (JLS 17.1). `frame` is the position of the frame that locks, or 0 from C code. */
#ifndef TENURE_THREADS_MONITOR_H
#define TENURE_THREADS_MONITOR_H
#include "threads/thread.h"

/* The uncontended cases, which neither collect nor throw. False leaves the work to monitor_enter or monitor_exit. */
bool monitor_try_enter(Thread *t, Object *object, uint32_t frame);
bool monitor_try_exit(Thread *t, Object *object);

MAY_GC void monitor_enter(Thread *t, Handle object, uint32_t frame);

/* Undoes the latest acquisition of the object's monitor. False, with nothing pending, if `t` does not hold it. */
bool monitor_exit(Thread *t, Object *object);

/* The object of the latest acquisition that `frame` made and has not undone, or NULL. */
Object *monitor_last_held_by_frame(Thread *t, uint32_t frame);

bool monitor_is_held(Thread *t, Object *object);

/* Object.wait; 0 waits for ever. */
MAY_GC THROWS bool monitor_wait(Thread *t, Handle object, int64_t timeout_millis);

/* For the VM's own waits on a monitor that it holds: leaves the interrupt status alone. */
MAY_GC void monitor_wait_uninterruptibly(Thread *t, Handle object);

/* False, with nothing pending, if `t` does not hold the monitor. */
bool monitor_notify(Thread *t, Object *object, bool all);
#endif
