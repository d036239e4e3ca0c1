#include "tools/lab/figures.h"
#include "tools/lab/stats.h"
#include <math.h>

PauseFigures figures_of_pauses(double *seconds, size_t count)
{
    PauseFigures figures = {.count = count};
    if (!count)
        return figures;
    sort_doubles(seconds, count);
    for (size_t i = 0; i < count; i++)
        figures.total_seconds += seconds[i];
    figures.median_seconds = percentile_of_sorted(seconds, count, 50);
    figures.p99_seconds = percentile_of_sorted(seconds, count, 99);
    figures.longest_seconds = seconds[count - 1];
    return figures;
}

double *figures_pause_seconds(const GcLog *log)
{
    double *seconds = g_new(double, log->pauses->len);
    for (guint i = 0; i < log->pauses->len; i++)
        seconds[i] = gc_log_pause(log, i)->line.seconds;
    return seconds;
}

/* A sum that stays NaN until something is added to it. */
static void accumulate(double *sum, double value)
{
    if (!isnan(value))
        *sum = fmax(*sum, 0) + value;
}

Figures figures_of(const GcLog *log)
{
    g_autofree double *seconds = figures_pause_seconds(log);
    Figures figures = {.pauses = figures_of_pauses(seconds, log->pauses->len)};
    figures.allocated_bytes = figures.promoted_bytes = figures.peak_used_bytes = figures.peak_capacity_bytes = NAN;
    figures.peak_after_bytes = figures.peak_after_full_bytes = NAN;
    figures.span_seconds =
        log->has_times ? fmax(log->end_seconds - log->start_seconds, figures.pauses.total_seconds) : NAN;
    double left_bytes = log->has_beginning ? 0 : INFINITY;
    for (guint i = 0; i < log->pauses->len; i++) {
        const Pause *pause = gc_log_pause(log, i);
        const PauseLine *line = &pause->line;
        figures.kind_counts[line->kind]++;
        figures.kind_seconds[line->kind] += line->seconds;
        if (!figures.longest || line->seconds > figures.longest->line.seconds)
            figures.longest = pause;
        accumulate(&figures.allocated_bytes, fmax(line->before_bytes - left_bytes, 0));
        accumulate(&figures.promoted_bytes, pause->promoted_bytes);
        left_bytes = line->after_bytes;
        figures.peak_used_bytes = fmax(figures.peak_used_bytes, line->before_bytes);
        figures.peak_capacity_bytes = fmax(figures.peak_capacity_bytes, line->capacity_bytes);
        if (line->kind != PAUSE_MARKING)
            figures.peak_after_bytes = fmax(figures.peak_after_bytes, line->after_bytes);
        if (line->kind == PAUSE_FULL)
            figures.peak_after_full_bytes = fmax(figures.peak_after_full_bytes, line->after_bytes);
    }
    return figures;
}

/* A pause on a timeline where none overlap, with the length of all before it. */
typedef struct {
    double start, end, paused_before;
} Interval;

/* Times are logged to the millisecond, so pauses may seem to overlap; the later one then moves. */
static Interval *lay_out(const GcLog *log)
{
    Interval *intervals = g_new(Interval, log->pauses->len);
    double free_from = log->start_seconds, paused = 0;
    for (guint i = 0; i < log->pauses->len; i++) {
        const Pause *pause = gc_log_pause(log, i);
        double start = fmax(pause->end_seconds - pause->line.seconds, free_from);
        free_from = start + pause->line.seconds;
        intervals[i] = (Interval){start, free_from, paused};
        paused += pause->line.seconds;
    }
    return intervals;
}

/* `cursor` only moves forward, so `time` must not fall between calls. */
static double paused_until(const Interval **cursor, const Interval *last, double time)
{
    while (*cursor < last && (*cursor)[1].start <= time)
        ++*cursor;
    const Interval *at = *cursor;
    return at->paused_before + CLAMP(time, at->start, at->end) - at->start;
}

/* Some worst window opens as a pause does, or closes as the log does: any other can slide to one of those, and lose no
 * paused time. */
void figures_utilisation(const GcLog *log, const double *window_seconds, size_t count, double *shares)
{
    g_autofree Interval *intervals = lay_out(log);
    const Interval *last = &intervals[log->pauses->len - 1];
    double end = fmax(log->end_seconds, last->end);
    for (size_t w = 0; w < count; w++) {
        double window = fmin(window_seconds[w], end - log->start_seconds), most_paused = 0;
        const Interval *at_opening = intervals, *at_closing = intervals;
        for (const Interval *pause = intervals; pause <= last; pause++) {
            double opening = MIN(pause->start, end - window);
            double paused =
                paused_until(&at_closing, last, opening + window) - paused_until(&at_opening, last, opening);
            most_paused = MAX(most_paused, paused);
        }
        shares[w] = window > 0 ? fmax(1 - most_paused / window, 0) : 0;
    }
}
