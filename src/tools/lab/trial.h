/* trial.h: one run of a job: how it ended, and what it cost. */
#ifndef TENURE_TOOLS_LAB_TRIAL_H
#define TENURE_TOOLS_LAB_TRIAL_H
#include "tools/common/progress.h"
#include "tools/lab/job.h"

typedef enum { STATUS_OK, STATUS_CRASH, STATUS_TIMEOUT, STATUS_OOM, STATUS_COUNT } Status;
extern const char *const status_names[STATUS_COUNT];

/* The second name is that of the column in results.csv, and gives the unit. */
#define MEASURES(X)                 \
    X(WALL, wall_seconds)           \
    X(CPU, cpu_seconds)             \
    X(RESIDENT, peak_rss_mb)        \
    X(PAUSES, pauses)               \
    X(FULL_PAUSES, full_pauses)     \
    X(PAUSE_TOTAL, pause_total_ms)  \
    X(PAUSE_P99, pause_p99_ms)      \
    X(PAUSE_MAX, pause_max_ms)      \
    X(ALLOCATED, allocated_mb)      \
    X(PEAK_USED, peak_heap_mb)      \
    X(PEAK_AFTER, peak_after_gc_mb) \
    X(HEAP_LIMIT, max_heap_mb)

#define AS_MEASURE(NAME, name) MEASURE_##NAME,
typedef enum { MEASURES(AS_MEASURE) MEASURE_COUNT } Measure;
#undef AS_MEASURE
extern const char *const measure_names[MEASURE_COUNT];

typedef struct {
    Status status;
    char detail[240];               /* why it failed, in valid UTF-8 */
    double measures[MEASURE_COUNT]; /* all NaN unless the status is ok */
} Outcome;

typedef struct {
    const Job *job;
    const Jvm *jvm;
    const char *const *flags;
    double timeout_seconds; /* 0 for none */
    const Progress *progress;
    const char *label;       /* for the status line */
    const char *log_path;    /* optional: where to keep the GC log */
    const char *output_path; /* optional: where to keep the end of what it printed */
} Trial;

/* Exits if the JVM cannot be started. */
Outcome trial_run(const Trial *trial);

/* Notes the outcome on the progress lines, and counts the run as done. */
void trial_announce(Progress *progress, const char *label, const Outcome *outcome);
#endif
