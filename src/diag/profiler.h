/* profiler.h: -XX:CPUProfile. Samples each thread by its own processor time, wherever it is, without stopping at a
 * safepoint. */
#ifndef TENURE_DIAG_PROFILER_H
#define TENURE_DIAG_PROFILER_H
#include "base/text.h"

/* These two do nothing without the flag. The second writes the file. */
void profiler_start(void);
void profiler_finish(void);

/* Appends the collapsed stacks so far. The profiler is on. */
void profiler_print(Text *text);

/* For the handler of faults: does not return if a sample's walk caused this one. */
void profiler_absorb_fault(void);
#endif
