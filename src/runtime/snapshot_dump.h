/* snapshot_dump.h: -Xshare:dump, which runs lib/training.jar and then replaces the home's boot snapshot. */
#ifndef TENURE_RUNTIME_SNAPSHOT_DUMP_H
#define TENURE_RUNTIME_SNAPSHOT_DUMP_H
#include "object/object.h"

/* Before the boot. */
void snapshot_dump_prepare(void);

/* After it. A failure ends the process with 1, and leaves the former snapshot as it was. */
MAY_GC void snapshot_dump(Thread *t);
#endif
