/* forker.h: runs seeds by forking a VM that has run the program as far as its first Thread.start. Such a run takes a
 * few milliseconds, and has no output. threads/schedule_fork.h has the VM's side. */
#ifndef TENURE_TOOLS_STRESS_FORKER_H
#define TENURE_TOOLS_STRESS_FORKER_H
#include "threads/schedule_seed.h"
#include "tools/stress/run.h"

/* As run_program. NULL if the seed shares no start, or this program cannot be forked. Any thread may call it. */
Run *forker_run(const Program *program, gint64 seed, const GPtrArray *choices, const gint *stop);

/* From now on forker_run returns NULL. */
void forker_give_up(void);

/* Ends the VMs that wait to be forked. */
void forker_shut_down(void);
#endif
