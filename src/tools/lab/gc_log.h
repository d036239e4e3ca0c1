/* gc_log.h: what the GC log of one run says. Tenure's and HotSpot's Serial, Parallel and G1 logs are read. */
#ifndef TENURE_TOOLS_LAB_GC_LOG_H
#define TENURE_TOOLS_LAB_GC_LOG_H
#include "tools/lab/log_line.h"

typedef struct {
    PauseLine line;
    gint64 id;
    double end_seconds;                     /* in a log without times, the pause's ordinal */
    double old_after_bytes, promoted_bytes; /* NaN unless gc+heap was logged */
} Pause;

/* Sums over the young collections that logged ages. */
typedef struct {
    double bytes;
    /* Of the bytes whose fate the next table shows, those that were in it, one age older. The fate of an age that is
     * promoted does not show. */
    double followed_bytes, survived_bytes;
} Cohort;

typedef struct {
    const char *collector, *version; /* NULL if not logged */
    double max_heap_bytes;           /* NaN if not logged */
    bool has_times, has_beginning;
    /* From the first line to the last pause or the VM's exit; in uptime if that was logged, else from 0. */
    double start_seconds, end_seconds;
    GArray *pauses; /* in order of time */
    int age_table_count;
    Cohort cohorts[MAX_AGE + 1];
    GArray *sites, *dead_slots;
    GPtrArray *notes; /* sentences on what was left out or is missing */
} GcLog;

/* `paths` ends in NULL. A log without pauses is no error; one of an unknown format or collector is. */
GcLog *gc_log_read(const char *const *paths, GError **error);

void gc_log_free(GcLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GcLog, gc_log_free)

static inline const Pause *gc_log_pause(const GcLog *log, size_t index)
{
    return &g_array_index(log->pauses, Pause, index);
}
#endif
