/* knobs.h: what `tune` tries for each goal. */
#ifndef TENURE_TOOLS_LAB_KNOBS_H
#define TENURE_TOOLS_LAB_KNOBS_H
#include "tools/lab/axis.h"
#include "tools/lab/trial.h"

typedef enum { GOAL_THROUGHPUT, GOAL_PAUSE, GOAL_FOOTPRINT, GOAL_COUNT } Goal;

/* An array of Axis, with the likeliest gains first. Sizes are scaled to the measures of a run with the defaults.
 * A flag that the job sets itself is left alone, except that the footprint may be lowered by a smaller -Xmx. */
GArray *knobs_for(Goal goal, const Job *job, const double *measures);
#endif
