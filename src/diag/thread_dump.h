/* thread_dump.h: every thread's stack and locks, and any deadlocks, in the format of HotSpot's thread dumps. */
#ifndef TENURE_DIAG_THREAD_DUMP_H
#define TENURE_DIAG_THREAD_DUMP_H
#include "base/text.h"
#include "diag/lock_graph.h"
#include "threads/thread.h"

typedef struct {
    bool lists_synchronizers; /* jstack -l, which traces the heap */
    bool shows_allocation;    /* jstack -e */
    /* If set, only stacks and locks are printed, of the threads for which this has printed a title. */
    bool (*print_title)(Text *text, const LockGraph *graph, const Thread *thread);
} ThreadDumpDetail;

MAY_GC void thread_dump_print(Thread *t, ThreadDumpDetail detail, Text *text);
#endif
