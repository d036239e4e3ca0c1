/* thread_dump.h: every thread's stack and locks, and any deadlocks, in the format of HotSpot's thread dumps. */
#ifndef TENURE_DIAG_THREAD_DUMP_H
#define TENURE_DIAG_THREAD_DUMP_H
#include "base/text.h"
#include "threads/thread.h"

MAY_GC void thread_dump_print(Thread *t, Text *text);
#endif
