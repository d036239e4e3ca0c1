/* diagnostics.h: the start and the end of all that lets a VM be watched from outside. */
#ifndef TENURE_DIAG_DIAGNOSTICS_H
#define TENURE_DIAG_DIAGNOSTICS_H
#include "threads/thread.h"

/* Once the heap exists, and before any Java code runs. */
void diagnostics_prepare(void);

/* Once the class library has started. */
MAY_GC THROWS bool diagnostics_start(Thread *t);

/* When the process is about to end. */
void diagnostics_stop(void);
#endif
