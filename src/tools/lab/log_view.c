#include "tools/lab/log_view.h"
#include "tools/lab/json_values.h"
#include "tools/lab/stats.h"
#include <math.h>

static const char *const kind_names[PAUSE_KIND_COUNT] = {"young", "mixed", "full", "marking"};

static void add_point(json_t *series, double x, double y)
{
    json_array_append_new(series, json_pack("[o, o]", json_figure(x), json_figure(y)));
}

/* ---- Over time */

/* The index after the last pause of the slice that `first` begins. A short log has a slice for each pause. */
static guint end_of_slice(const GcLog *log, guint first, guint max_points)
{
    double width = (log->end_seconds - log->start_seconds) / max_points;
    double limit = gc_log_pause(log, first)->end_seconds + width;
    guint end = first + 1;
    while (log->pauses->len > max_points && end < log->pauses->len && gc_log_pause(log, end)->end_seconds <= limit)
        end++;
    return end;
}

static json_t *view_heap(const GcLog *log, guint max_points)
{
    json_t *rows = json_array();
    for (guint i = 0; i < log->pauses->len;) {
        double time = gc_log_pause(log, i)->end_seconds, before = NAN, after = NAN, capacity = NAN, old = NAN;
        for (guint end = end_of_slice(log, i, max_points); i < end; i++) {
            const Pause *pause = gc_log_pause(log, i);
            before = fmax(before, pause->line.before_bytes);
            after = fmin(after, pause->line.after_bytes);
            capacity = fmax(capacity, pause->line.capacity_bytes);
            if (!isnan(pause->old_after_bytes)) /* which is logged in other units than the whole */
                old = fmax(old, fmin(pause->old_after_bytes, pause->line.after_bytes));
        }
        json_array_append_new(rows, json_pack("[f, f, f, f, o]", time, before, after, capacity, json_figure(old)));
    }
    return rows;
}

static json_t *view_pauses(const GcLog *log, guint max_points)
{
    json_t *kinds = json_object();
    for (int kind = 0; kind < PAUSE_KIND_COUNT; kind++)
        json_object_set_new(kinds, kind_names[kind], json_array());
    for (guint i = 0; i < log->pauses->len;) {
        const Pause *longest[PAUSE_KIND_COUNT] = {nullptr};
        for (guint end = end_of_slice(log, i, max_points); i < end; i++) {
            const Pause *pause = gc_log_pause(log, i), **rival = &longest[pause->line.kind];
            if (!*rival || pause->line.seconds > (*rival)->line.seconds)
                *rival = pause;
        }
        for (int kind = 0; kind < PAUSE_KIND_COUNT; kind++)
            if (longest[kind])
                add_point(json_object_get(kinds, kind_names[kind]), longest[kind]->end_seconds,
                          longest[kind]->line.seconds);
    }
    return kinds;
}

/* ---- Distributions */

/* Points of (n, the pause that only one in n exceeds), at even steps of log n. */
static json_t *view_percentiles(const GcLog *log)
{
    enum { STEPS_PER_DECADE = 20 };
    json_t *series = json_array();
    guint count = log->pauses->len;
    g_autofree double *seconds = figures_pause_seconds(log);
    if (count)
        sort_doubles(seconds, count);
    for (int step = 0; count && step <= STEPS_PER_DECADE * (int)ceil(log10(count + 1)); step++) {
        double one_in = exp10((double)step / STEPS_PER_DECADE);
        add_point(series, one_in, percentile_of_sorted(seconds, count, 100 - 100 / one_in));
    }
    return series;
}

static json_t *view_utilisation(const GcLog *log, const Figures *figures)
{
    enum { WINDOW_COUNT = 100 };
    json_t *series = json_array();
    if (!(figures->span_seconds > 0 && figures->pauses.longest_seconds > 0))
        return series;
    double windows[WINDOW_COUNT], shares[WINDOW_COUNT], shortest = figures->pauses.longest_seconds / 2;
    for (int i = 0; i < WINDOW_COUNT; i++)
        windows[i] = shortest * pow(figures->span_seconds / shortest, (double)i / (WINDOW_COUNT - 1));
    figures_utilisation(log, windows, WINDOW_COUNT, shares);
    for (int i = 0; i < WINDOW_COUNT; i++)
        add_point(series, windows[i], shares[i]);
    return series;
}

static json_t *view_pause_figures(const char *name, PauseFigures figures)
{
    return json_pack("{s:s, s:I, s:f, s:f, s:f, s:f}", "name", name, "count", (json_int_t)figures.count, "total",
                     figures.total_seconds, "median", figures.median_seconds, "p99", figures.p99_seconds, "longest",
                     figures.longest_seconds);
}

static json_t *view_causes(const GcLog *log)
{
    enum { MAX_CAUSES = 50 };
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < log->pauses->len; i++) {
        const PauseLine *line = &gc_log_pause(log, i)->line;
        const char *name = g_hash_table_size(by_name) < MAX_CAUSES || g_hash_table_contains(by_name, line->name)
                               ? line->name
                               : "Others";
        GArray *seconds = g_hash_table_lookup(by_name, name);
        if (!seconds) {
            seconds = g_array_new(FALSE, FALSE, sizeof(double));
            g_hash_table_insert(by_name, (char *)name, seconds);
        }
        g_array_append_val(seconds, line->seconds);
    }
    json_t *rows = json_array();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_name);
    for (gpointer name, value; g_hash_table_iter_next(&iterator, &name, &value);) {
        GArray *seconds = value;
        json_array_append_new(rows, view_pause_figures(name, figures_of_pauses((double *)seconds->data, seconds->len)));
    }
    return rows;
}

static json_t *view_ages(const GcLog *log)
{
    json_t *rows = json_array();
    int oldest = MAX_AGE;
    while (oldest > 0 && log->cohorts[oldest].bytes == 0)
        oldest--;
    for (int age = 1; age <= oldest; age++) {
        const Cohort *cohort = &log->cohorts[age];
        json_array_append_new(rows, json_pack("{s:i, s:o, s:o}", "age", age, "bytes",
                                              json_figure(cohort->bytes / log->age_table_count), "survival",
                                              json_figure(cohort->survived_bytes / cohort->followed_bytes)));
    }
    return rows;
}

/* ---- Profiles */

static double figure_at(const GArray *rows, guint index, size_t offset)
{
    return G_STRUCT_MEMBER(double, rows->data + (size_t)index * g_array_get_element_size((GArray *)rows), offset);
}

/* Marks the `count` rows that are greatest in the field at `offset`. */
static void mark_greatest(const GArray *rows, size_t offset, guint count, bool *is_shown)
{
    if (!rows->len)
        return;
    g_autofree double *values = g_new(double, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = figure_at(rows, i, offset);
    sort_doubles(values, rows->len);
    double least = values[rows->len - MIN(count, rows->len)];
    for (guint i = 0, ties = 0; i < rows->len; i++) {
        double value = figure_at(rows, i, offset);
        is_shown[i] |= value > least || (value == least && ties++ < count);
    }
}

static json_t *view_sites(const GArray *sites, guint count)
{
    g_autofree bool *is_shown = g_new0(bool, sites->len);
    mark_greatest(sites, offsetof(AllocationSite, allocated_bytes), count, is_shown);
    mark_greatest(sites, offsetof(AllocationSite, survived_bytes), count, is_shown);
    mark_greatest(sites, offsetof(AllocationSite, promoted_bytes), count, is_shown);
    json_t *rows = json_array();
    for (guint i = 0; i < sites->len; i++) {
        const AllocationSite *site = &g_array_index(sites, AllocationSite, i);
        if (is_shown[i])
            json_array_append_new(rows, json_pack("{s:s, s:s, s:f, s:f, s:f}", "place", site->place, "className",
                                                  site->class_name, "allocated", site->allocated_bytes, "survived",
                                                  site->survived_bytes, "promoted", site->promoted_bytes));
    }
    return json_pack("{s:o, s:i}", "rows", rows, "count", sites->len);
}

static json_t *view_dead_slots(const GArray *slots, guint count)
{
    g_autofree bool *is_shown = g_new0(bool, slots->len);
    mark_greatest(slots, offsetof(DeadSlot, bytes), count, is_shown);
    json_t *rows = json_array();
    for (guint i = 0; i < slots->len; i++) {
        const DeadSlot *slot = &g_array_index(slots, DeadSlot, i);
        if (is_shown[i])
            json_array_append_new(rows, json_pack("{s:s, s:s, s:f}", "place", slot->place, "variable", slot->variable,
                                                  "bytes", slot->bytes));
    }
    return json_pack("{s:o, s:i}", "rows", rows, "count", slots->len);
}

json_t *log_view(const GcLog *log, const Figures *figures, guint max_points)
{
    const struct {
        const char *key;
        json_t *value;
    } parts[] = {
        {"longestKind", json_string(figures->longest ? kind_names[figures->longest->line.kind] : "")},
        {"maxHeap", json_figure(log->max_heap_bytes)},
        {"hasTimes", json_boolean(log->has_times)},
        {"hasBeginning", json_boolean(log->has_beginning)},
        {"isThinned", json_boolean(log->pauses->len > max_points)},
        {"start", json_figure(log->start_seconds)},
        {"end", json_figure(log->end_seconds)},
        {"span", json_figure(figures->span_seconds)},
        {"allocated", json_figure(figures->allocated_bytes)},
        {"peakUsed", json_figure(figures->peak_used_bytes)},
        {"fullCount", json_integer((json_int_t)figures->kind_counts[PAUSE_FULL])},
        {"all", view_pause_figures("All", figures->pauses)},
        {"heap", view_heap(log, max_points)},
        {"pauses", view_pauses(log, max_points)},
        {"percentiles", view_percentiles(log)},
        {"utilisation", view_utilisation(log, figures)},
        {"causes", view_causes(log)},
        {"ages", view_ages(log)},
        {"sites", view_sites(log->sites, max_points / 10)},
        {"deadSlots", view_dead_slots(log->dead_slots, max_points / 10)},
    };
    json_t *view = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        json_object_set_new(view, parts[i].key, parts[i].value);
    return view;
}
