/* out_of_memory.h: what the flags ask for when the heap, or the room for metadata, first runs out. */
#ifndef TENURE_DIAG_OUT_OF_MEMORY_H
#define TENURE_DIAG_OUT_OF_MEMORY_H
#include "threads/thread.h"

/* Dumps the heap, runs a command, and exits or aborts. `message` is that of the error to come. */
MAY_GC void out_of_memory_report(Thread *t, const char *message);
#endif
