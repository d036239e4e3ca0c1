#include "tools/lab/tally.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"
#include <math.h>

static void clear_tally(gpointer tally)
{
    setting_clear(&((Tally *)tally)->setting);
}

static Tally tally_setting(const Store *store, int first_run)
{
    Tally tally = {.setting = plan_setting(&store->plan, first_run)};
    int step = plan_setting_count(&store->plan), last_run = plan_run_count(&store->plan);
    for (int run = first_run; run <= last_run; run += step) {
        const Record *record = &store->records[run];
        tally.finished_count += record->is_finished;
        tally.status_counts[record->outcome.status] += record->is_finished;
        for (int i = 0; i < MEASURE_COUNT && record->is_finished && record->outcome.status == STATUS_OK; i++)
            sample_add(&tally.samples[i], record->outcome.measures[i]);
    }
    double nearest = INFINITY;
    for (int run = first_run; run <= last_run; run += step) {
        const Record *record = &store->records[run];
        double distance = fabs(record->outcome.measures[MEASURE_WALL] - tally.samples[MEASURE_WALL].mean);
        if (record->is_finished && record->outcome.status == STATUS_OK && distance < nearest) {
            nearest = distance;
            tally.typical_run = run;
        }
    }
    return tally;
}

GArray *tally_settings(const Store *store)
{
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    g_array_set_clear_func(tallies, clear_tally);
    for (int run = 1, count = plan_setting_count(&store->plan); run <= count; run++) {
        Tally tally = tally_setting(store, run);
        g_array_append_val(tallies, tally);
    }
    return tallies;
}

static Phrase say_measure(double value, Measure measure)
{
    if (g_str_has_suffix(measure_names[measure], "_mb"))
        return say_bytes(value * MEGABYTE);
    return say_seconds(g_str_has_suffix(measure_names[measure], "_ms") ? value / 1e3 : value);
}

char *say_sample(const Sample *sample, Measure measure)
{
    if (!sample->count)
        return g_strdup("-");
    if (sample->count == 1 || sample->mean == 0)
        return g_strdup(say_measure(sample->mean, measure).text);
    return g_strdup_printf("%s ± %s", say_measure(sample->mean, measure).text,
                           say_percent(sample_margin(sample) / sample->mean).text);
}

/* A setting that sometimes fails is not one to recommend. */
static bool is_contender(const Tally *tally, Measure measure)
{
    return tally->samples[measure].count && tally->status_counts[STATUS_OK] == tally->finished_count;
}

static void name_best(GPtrArray *summary, const GArray *tallies, Measure measure, const char *title)
{
    const Tally *all = (Tally *)tallies->data, *best = nullptr;
    for (guint i = 0; i < tallies->len; i++)
        if (is_contender(&all[i], measure) && (!best || all[i].samples[measure].mean < best->samples[measure].mean))
            best = &all[i];
    if (!best)
        return;
    size_t rivals = 0, close_rivals = 0;
    for (guint i = 0; i < tallies->len; i++) {
        bool is_rival = &all[i] != best && is_contender(&all[i], measure);
        rivals += is_rival;
        close_rivals += is_rival && !sample_differs(&all[i].samples[measure], &best->samples[measure]);
    }
    g_autofree char *value = say_sample(&best->samples[measure], measure);
    g_autofree char *doubt =
        close_rivals ? g_strdup_printf(" %s %s within the noise of that.",
                                       say_count(close_rivals, "other setting").text, close_rivals == 1 ? "is" : "are")
                     : g_strdup(rivals ? " It is ahead of the rest by more than the noise." : "");
    strings_add(summary, "%s: %s, with %s.%s", title, best->setting.label, value,
                best->finished_count > 1 ? doubt : "");
}

static void count_runs(GPtrArray *summary, const Store *store, const GArray *tallies)
{
    static const char *const fates[STATUS_COUNT] = {"succeeded", "crashed", "timed out", "ran out of memory"};
    GString *text = g_string_new(nullptr);
    int planned = plan_run_count(&store->plan), failed = 0;
    g_string_printf(text, "%s of %s:", say_count(planned, "run").text, say_count(tallies->len, "setting").text);
    for (int status = 0; status < STATUS_COUNT; status++) {
        int count = 0;
        for (guint i = 0; i < tallies->len; i++)
            count += g_array_index(tallies, Tally, i).status_counts[status];
        if (count || status == STATUS_OK)
            g_string_append_printf(text, "%s %d %s", status == STATUS_OK ? "" : ",", count, fates[status]);
        failed += status == STATUS_OK ? 0 : count;
    }
    if (store->finished_count < planned)
        g_string_append_printf(text, ", %d still to do", planned - store->finished_count);
    g_string_append(text, failed ? ". Failed runs are in no mean, and a setting with one is not ranked." : ".");
    g_ptr_array_add(summary, g_string_free(text, FALSE));
}

static guint count_hosts(const Store *store)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(nullptr, nullptr);
    for (int run = 1, count = plan_run_count(&store->plan); run <= count; run++)
        if (store->records[run].is_finished)
            g_hash_table_add(hosts, (char *)store->records[run].host);
    return g_hash_table_size(hosts);
}

GPtrArray *tally_summary(const Store *store, const GArray *tallies)
{
    GPtrArray *summary = strings_new();
    count_runs(summary, store, tallies);
    name_best(summary, tallies, MEASURE_WALL, "Fastest");
    name_best(summary, tallies, MEASURE_PAUSE_MAX, "Shortest worst pause");
    name_best(summary, tallies, MEASURE_RESIDENT, "Least memory");
    if (store->plan.min_heap_mb)
        strings_add(summary, "A heap of 1x is %dm.", store->plan.min_heap_mb);
    if (store->plan.repeats == 1)
        strings_add(summary,
                    "One run of each setting cannot tell a difference from noise: repeat the command with --runs 3.");
    guint host_count = count_hosts(store);
    if (host_count > 1)
        strings_add(summary, "The runs come from %u machines, and compare only if those are alike.", host_count);
    return summary;
}
