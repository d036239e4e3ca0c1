/* tally.h: the runs of a sweep, added up for each setting, and the conclusions that they allow. */
#ifndef TENURE_TOOLS_LAB_TALLY_H
#define TENURE_TOOLS_LAB_TALLY_H
#include "tools/lab/stats.h"
#include "tools/lab/store.h"

typedef struct {
    Setting setting;
    int status_counts[STATUS_COUNT];
    int finished_count;
    Sample samples[MEASURE_COUNT]; /* of the runs that succeeded */
    int typical_run;               /* the one of those that is nearest their mean time; 0 if there is none */
} Tally;

/* One Tally for each setting, in the plan's order. */
GArray *tally_settings(const Store *store);

/* Plain sentences. The caller frees the array of strings. */
GPtrArray *tally_summary(const Store *store, const GArray *tallies);

/* A mean with its interval: "1.2 s ± 8.3%". The caller frees it. */
char *say_sample(const Sample *sample, Measure measure);
#endif
