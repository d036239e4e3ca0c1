/* unwind.h: finds the handler of a pending exception (JVMS 2.10). */
#ifndef TENURE_RUNTIME_UNWIND_H
#define TENURE_RUNTIME_UNWIND_H
#include "threads/thread.h"

/* Pops frames, releasing their monitors, and leaves the anchor at the handler with the exception in its slot; or at
 * a compiled call that takes exceptions, or the EXIT of the newest entry frame, with the exception still pending. */
MAY_GC void unwind_to_handler(Thread *t);
#endif
