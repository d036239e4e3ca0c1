/* figures.h: the figures that sum up a GC log. One that the log cannot give is NaN. */
#ifndef TENURE_TOOLS_LAB_FIGURES_H
#define TENURE_TOOLS_LAB_FIGURES_H
#include "tools/lab/gc_log.h"

typedef struct {
    size_t count;
    double total_seconds, median_seconds, p99_seconds, longest_seconds;
} PauseFigures;

typedef struct {
    PauseFigures pauses;
    size_t kind_counts[PAUSE_KIND_COUNT];
    double kind_seconds[PAUSE_KIND_COUNT];
    const Pause *longest; /* NULL without pauses */
    double span_seconds;
    double allocated_bytes, promoted_bytes;
    double peak_used_bytes, peak_capacity_bytes;
    double peak_after_bytes;      /* the most in use after any collection */
    double peak_after_full_bytes; /* the most that a full one found alive */
} Figures;

Figures figures_of(const GcLog *log);

/* Sorts `seconds` as it goes. */
PauseFigures figures_of_pauses(double *seconds, size_t count);

/* The length of each pause, in the log's order. The caller frees it. */
double *figures_pause_seconds(const GcLog *log);

/* Minimum mutator utilisation: for each window length, the least share of any such stretch of the log in which the
 * program ran. The log has times, and pauses. */
void figures_utilisation(const GcLog *log, const double *window_seconds, size_t count, double *shares);
#endif
