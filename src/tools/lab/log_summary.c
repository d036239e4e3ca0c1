#include "tools/lab/log_summary.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"
#include <math.h>

static void describe_pauses(GPtrArray *summary, const GcLog *log, const Figures *figures)
{
    const PauseFigures *pauses = &figures->pauses;
    g_autofree char *share = figures->span_seconds > 0
                                 ? g_strdup_printf(", which is %s of the %s that the log covers",
                                                   say_percent(pauses->total_seconds / figures->span_seconds).text,
                                                   say_seconds(figures->span_seconds).text)
                                 : g_strdup("");
    strings_add(summary, "%s stopped the program for %s in all%s.", say_count(pauses->count, "pause").text,
                say_seconds(pauses->total_seconds).text, share);
    g_autofree char *when =
        log->has_times ? g_strdup_printf(" at %s", say_seconds(figures->longest->end_seconds).text) : g_strdup("");
    strings_add(
        summary,
        "The median pause took %s and the 99th percentile %s. The longest took %s: %s, collection %" G_GINT64_FORMAT
        "%s.",
        say_seconds(pauses->median_seconds).text, say_seconds(pauses->p99_seconds).text,
        say_seconds(pauses->longest_seconds).text, figures->longest->line.name, figures->longest->id, when);
    if (!figures->kind_counts[PAUSE_FULL])
        strings_add(summary, "There was no full collection. The heap held up to %s, and at most %s after a collection.",
                    say_bytes(figures->peak_used_bytes).text, say_bytes(fmax(figures->peak_after_bytes, 0)).text);
    else
        strings_add(summary, "%s took %s, and found at most %s alive. The heap held up to %s.",
                    say_count(figures->kind_counts[PAUSE_FULL], "full collection").text,
                    say_seconds(figures->kind_seconds[PAUSE_FULL]).text, say_bytes(figures->peak_after_full_bytes).text,
                    say_bytes(figures->peak_used_bytes).text);
}

static void point_out_trouble(GPtrArray *summary, const GcLog *log, const Figures *figures)
{
    const double tight_share = 0.7, costly_share = 0.05;
    double heap_bytes = isnan(log->max_heap_bytes) ? figures->peak_capacity_bytes : log->max_heap_bytes;
    double live_share = figures->peak_after_full_bytes / heap_bytes;
    if (live_share > tight_share && figures->kind_counts[PAUSE_FULL] > 1 &&
        figures->kind_seconds[PAUSE_FULL] > costly_share * figures->span_seconds)
        strings_add(
            summary,
            "The heap is tight: live data fills %s of its %s, so full collections free little. Try a larger one.",
            say_percent(live_share).text, say_bytes(heap_bytes).text);
}

static void describe_allocation(GPtrArray *summary, const Figures *figures)
{
    if (!(figures->allocated_bytes > 0))
        return;
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "The program allocated about %s", say_bytes(figures->allocated_bytes).text);
    if (figures->span_seconds > 0)
        g_string_append_printf(text, ", or %s a second",
                               say_bytes(figures->allocated_bytes / figures->span_seconds).text);
    if (!isnan(figures->promoted_bytes))
        g_string_append_printf(text, "; young collections promoted %s", say_bytes(figures->promoted_bytes).text);
    g_ptr_array_add(summary, g_string_free(g_string_append_c(text, '.'), FALSE));
}

static void describe_profiles(GPtrArray *summary, const GcLog *log)
{
    const AllocationSite *sites = (AllocationSite *)log->sites->data, *top_site = nullptr;
    double promoted_bytes = 0;
    for (guint i = 0; i < log->sites->len; i++) {
        promoted_bytes += sites[i].promoted_bytes;
        if (sites[i].promoted_bytes > (top_site ? top_site->promoted_bytes : 0))
            top_site = &sites[i];
    }
    if (top_site)
        strings_add(summary, "Most promoted: %s from %s, with %s of the sites' promoted bytes.", top_site->class_name,
                    top_site->place, say_percent(top_site->promoted_bytes / promoted_bytes).text);
    const DeadSlot *slots = (DeadSlot *)log->dead_slots->data, *top_slot = nullptr;
    for (guint i = 0; i < log->dead_slots->len; i++)
        if (slots[i].bytes > (top_slot ? top_slot->bytes : 0))
            top_slot = &slots[i];
    if (top_slot)
        strings_add(summary, "The dead variable that pointed to the most is %s in %s, with %s.", top_slot->variable,
                    top_slot->place, say_bytes(top_slot->bytes).text);
}

GPtrArray *log_summary(const GcLog *log, const Figures *figures)
{
    GPtrArray *summary = strings_new();
    if (figures->longest)
        describe_pauses(summary, log, figures);
    else
        strings_add(summary, "This run had no collections.");
    point_out_trouble(summary, log, figures);
    describe_allocation(summary, figures);
    describe_profiles(summary, log);
    if (log->collector && log->version) /* Tenure names no version, and a collector only for the sake of other tools */
        strings_add(summary, "The collector is %s, in Java %.*s.", log->collector, (int)strcspn(log->version, "+ "),
                    log->version);
    for (guint i = 0; i < log->notes->len; i++)
        strings_add(summary, "%s", (char *)log->notes->pdata[i]);
    return summary;
}
