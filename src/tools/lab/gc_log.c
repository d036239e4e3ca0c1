#include "tools/lab/gc_log.h"
#include "tools/lab/log_order.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"
#include <math.h>

/* What the lines before a pause's own have said about its collection. */
typedef struct {
    gint64 id;
    double old_before, old_after, humongous_after;
    double age_bytes[MAX_AGE + 1];
    int oldest_age;
} Details;

typedef struct {
    GcLog *log;
    double region_bytes;
    bool is_uptime;
    Details current, previous_young;
} Builder;

static Details no_details(gint64 id)
{
    return (Details){.id = id, .old_before = NAN, .old_after = NAN};
}

static void count_ages(Builder *builder)
{
    const Details *now = &builder->current, *before = &builder->previous_young;
    builder->log->age_table_count += now->oldest_age > 0;
    for (int age = 1; age <= now->oldest_age; age++) {
        Cohort *cohort = &builder->log->cohorts[age];
        cohort->bytes += now->age_bytes[age];
        if (age < now->oldest_age && before->age_bytes[age] > 0) {
            cohort->followed_bytes += before->age_bytes[age];
            cohort->survived_bytes += fmin(now->age_bytes[age + 1], before->age_bytes[age]);
        }
    }
}

static void add_pause(Builder *builder, const LogEvent *event)
{
    GArray *pauses = builder->log->pauses;
    const Details *details = &builder->current;
    Pause pause = {event->pause, event->id, event->seconds, details->old_after + details->humongous_after, NAN};
    const Pause *last = pauses->len ? gc_log_pause(builder->log, pauses->len - 1) : nullptr;
    if (last && last->id == pause.id && last->line.name == pause.line.name &&
        last->line.seconds == pause.line.seconds && !(last->end_seconds < pause.end_seconds))
        return; /* two outputs went to one file */
    /* Older Serial collectors log a full pause inside the young one that led to it, whose time includes it. */
    if (last && last->line.kind == PAUSE_FULL && pause.line.kind == PAUSE_YOUNG && pause.id == last->id - 1)
        pause.line.seconds = fmax(pause.line.seconds - last->line.seconds, 0);
    if (pause.line.kind == PAUSE_YOUNG && !isnan(details->old_after))
        pause.promoted_bytes = fmax(details->old_after - details->old_before, 0);
    g_array_append_val(pauses, pause);

    if (pause.line.kind == PAUSE_FULL) {
        builder->previous_young = no_details(-1);
    } else if (pause.line.kind != PAUSE_MARKING) {
        count_ages(builder);
        builder->previous_young = *details;
    }
}

static void add_collection_event(Builder *builder, const LogEvent *event)
{
    Details *details = &builder->current;
    if (details->id != event->id)
        *details = no_details(event->id);
    double unit_bytes = event->kind == EVENT_OLD_BYTES ? 1 : builder->region_bytes;
    if (event->kind == EVENT_PAUSE) {
        add_pause(builder, event);
    } else if (event->kind == EVENT_AGE) {
        details->age_bytes[event->cohort.age] = event->cohort.bytes;
        details->oldest_age = MAX(details->oldest_age, event->cohort.age);
    } else if (event->kind == EVENT_HUMONGOUS_REGIONS) {
        details->humongous_after = event->change.after * unit_bytes;
    } else {
        details->old_before = event->change.before * unit_bytes;
        details->old_after = event->change.after * unit_bytes;
    }
}

/* Only lines that bound a run count towards its length, so the length does not depend on which tags were logged. */
static void extend_span(Builder *builder, const LogEvent *event)
{
    GcLog *log = builder->log;
    builder->is_uptime |= event->is_uptime;
    log->start_seconds =
        fmin(log->start_seconds, event->seconds - (event->kind == EVENT_PAUSE ? event->pause.seconds : 0));
    log->end_seconds = fmax(log->end_seconds, event->seconds);
}

static void add_event(Builder *builder, const LogEvent *event)
{
    GcLog *log = builder->log;
    switch (event->kind) {
    case EVENT_START:
        log->collector = event->text;
        log->has_beginning = true;
        break;
    case EVENT_VERSION:
        log->version = event->text;
        return;
    case EVENT_MAX_HEAP:
        log->max_heap_bytes = event->bytes;
        return;
    case EVENT_SITE:
        g_array_append_val(log->sites, event->site);
        break;
    case EVENT_DEAD_SLOT:
        g_array_append_val(log->dead_slots, event->dead_slot);
        break;
    case EVENT_EXIT:
        break;
    case EVENT_REGION_SIZE:
    case EVENT_JAVA_8_FORMAT:
        return;
    default:
        add_collection_event(builder, event);
        if (event->kind != EVENT_PAUSE)
            return;
    }
    extend_span(builder, event);
}

static int compare_ends(gconstpointer left, gconstpointer right)
{
    double a = ((const Pause *)left)->end_seconds, b = ((const Pause *)right)->end_seconds;
    return (a > b) - (a < b);
}

static void settle_times(GcLog *log, bool is_uptime)
{
    double origin = is_uptime ? 0 : log->start_seconds;
    if (log->has_times)
        g_array_sort(log->pauses, compare_ends); /* stable */
    for (guint i = 0; i < log->pauses->len; i++) {
        Pause *pause = &g_array_index(log->pauses, Pause, i);
        pause->end_seconds = log->has_times ? pause->end_seconds - origin : i + 1;
    }
    log->start_seconds = log->has_times ? log->start_seconds - origin : 0;
    log->end_seconds = log->has_times ? log->end_seconds - origin : log->pauses->len + 1;
}

/* If some pause passes the test, drops the events that fail it, and returns true. */
static bool prefer(GArray *events, bool (*test)(const LogEvent *))
{
    LogEvent *all = (LogEvent *)events->data;
    guint first = 0, kept = 0;
    while (first < events->len && !(all[first].kind == EVENT_PAUSE && test(&all[first])))
        first++;
    if (first == events->len)
        return false;
    for (guint i = 0; i < events->len; i++)
        if (test(&all[i]))
            all[kept++] = all[i];
    g_array_set_size(events, kept);
    return true;
}

static bool is_text(const LogEvent *event)
{
    return !event->is_json;
}

/* Where pauses have times, a pause without one has lost the start of its line, or is a program quoting a log. */
static bool has_time(const LogEvent *event)
{
    return !isnan(event->seconds);
}

static guint count_events(const GArray *events, guint first, guint end, LogEventKind kind)
{
    guint count = 0;
    for (guint i = first; i < end; i++)
        count += g_array_index(events, LogEvent, i).kind == kind;
    return count;
}

static void add_run(GcLog *log, const GArray *events, const GArray *run)
{
    Builder builder = {.log = log, .region_bytes = NAN, .current = no_details(-1)};
    guint other_pauses = count_events(events, 0, events->len, EVENT_PAUSE);
    for (int pass = 0; pass < 2; pass++) { /* the first finds the size of a region, which may be out of order */
        for (guint s = 0; s < run->len; s++) {
            const Stretch *stretch = &g_array_index(run, Stretch, s);
            for (guint i = stretch->first; i < stretch->end; i++) {
                const LogEvent *event = &g_array_index(events, LogEvent, i);
                if (pass == 1)
                    add_event(&builder, event);
                else if (event->kind == EVENT_REGION_SIZE)
                    builder.region_bytes = event->bytes;
                else
                    other_pauses -= event->kind == EVENT_PAUSE;
            }
        }
    }
    settle_times(log, builder.is_uptime);
    if (other_pauses)
        strings_add(log->notes, "Only the latest run counts: %s from other runs %s left out.",
                    say_count(other_pauses, "pause").text, other_pauses == 1 ? "is" : "are");
}

static void note_what_is_missing(GcLog *log, int gap_count)
{
    if (!log->pauses->len)
        return;
    log->has_beginning |= gc_log_pause(log, 0)->id == 0;
    if (!log->has_beginning)
        strings_add(log->notes, "The log begins at collection %" G_GINT64_FORMAT ": the earlier ones are not in it.",
                    gc_log_pause(log, 0)->id);
    if (gap_count)
        strings_add(log->notes, "Collections are missing in %s, so the shares and rates are too low.",
                    say_count(gap_count, "place").text);
    if (!log->has_times)
        strings_add(log->notes, "The log has no times, so it gives no shares or rates: add the decorator 'uptime'.");
}

static GcLog *refuse(GError **error, const char *path, const char *reason)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s %s", path, reason);
    return nullptr;
}

static bool is_supported(const char *collector)
{
    return !collector || g_strv_contains((const char *[]){"Serial", "Parallel", "G1", nullptr}, collector);
}

GcLog *gc_log_read(const char *const *paths, GError **error)
{
    guint file_count = g_strv_length((char **)paths);
    const char *name = paths[file_count - 1];
    if (file_count > MAX_LOG_FILES)
        return refuse(error, name, "is one of too many files: at most 2,000 are read");
    g_autofree LogFile *files = g_new0(LogFile, file_count);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(LogEvent));
    for (guint i = 0; i < file_count; i++) {
        files[i].path = paths[i];
        if (!log_file_read(&files[i], (guint16)i, events, error))
            return nullptr;
    }

    prefer(events, is_text);
    g_autoptr(GcLog) log = g_new(GcLog, 1);
    *log = (GcLog){.max_heap_bytes = NAN,
                   .has_times = prefer(events, has_time),
                   .start_seconds = NAN,
                   .end_seconds = NAN,
                   .pauses = g_array_new(FALSE, FALSE, sizeof(Pause)),
                   .sites = g_array_new(FALSE, FALSE, sizeof(AllocationSite)),
                   .dead_slots = g_array_new(FALSE, FALSE, sizeof(DeadSlot)),
                   .notes = strings_new()};
    int gap_count;
    g_autoptr(GArray) run = log_order_latest_run(events, files, &gap_count);
    if (!run)
        return refuse(
            error, name,
            "has its collections out of order in thousands of places. Give the lines of one VM, oldest first.");
    add_run(log, events, run);
    note_what_is_missing(log, gap_count);
    if (!is_supported(log->collector))
        return refuse(error, name,
                      "is from a collector that is not read. Tenure's log is, and those of Serial, Parallel and G1.");
    if (!log->pauses->len && count_events(events, 0, events->len, EVENT_JAVA_8_FORMAT))
        return refuse(error, name, "is in the format of Java 8, which is not read. Log with -Xlog:gc on a later Java.");
    return g_steal_pointer(&log);
}

void gc_log_free(GcLog *log)
{
    g_array_unref(log->pauses);
    g_array_unref(log->sites);
    g_array_unref(log->dead_slots);
    g_ptr_array_unref(log->notes);
    g_free(log);
}
