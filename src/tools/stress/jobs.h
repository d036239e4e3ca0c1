/* jobs.h: tries numbered runs on several threads, until one is a hit. */
#ifndef TENURE_TOOLS_STRESS_JOBS_H
#define TENURE_TOOLS_STRESS_JOBS_H
#include "tools/common/progress.h"
#include "tools/stress/run.h"

typedef struct {
    int jobs;
    gint64 count;
    Progress *progress; /* counts the runs that end; none starts once its budget is spent */
    const char *activity;

    /* Called on several threads at once. Returns the run if it is a hit, and else NULL. */
    Run *(*attempt)(gint64 number, const gint *stop, void *context);
    void *context;
} Trials;

/* The hit with the lowest number, whatever the number of jobs; or NULL. Sets `*number` to that. */
Run *trials_find_first(const Trials *trials, gint64 *number);
#endif
