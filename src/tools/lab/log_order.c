#include "tools/lab/log_order.h"

/* G1's concurrent cycles use up numbers. */
enum { MAX_ID_STEP = 3 };

static const LogEvent *event_at(const GArray *events, guint index)
{
    return &g_array_index(events, LogEvent, index);
}

/* The pauses of G1's marking bear the number of their cycle, which began earlier. */
static bool tells_position(const LogEvent *event)
{
    return event->kind == EVENT_START ||
           (event->id >= 0 && !(event->kind == EVENT_PAUSE && event->pause.kind == PAUSE_MARKING));
}

static bool continues(const Stretch *stretch, const LogEvent *event, bool may_skip)
{
    gint64 step = event->id - stretch->last_id;
    bool closes_outer_pause = step == -1 && event->id > 0; /* see add_pause in gc_log.c */
    return closes_outer_pause || (step >= 0 && (step <= MAX_ID_STEP || may_skip));
}

static GArray *cut_into_stretches(const GArray *events, const LogFile *files)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    Stretch *last = nullptr;
    for (guint i = 0; i < events->len && stretches->len <= MAX_LOG_STRETCHES; i++) {
        const LogEvent *event = event_at(events, i);
        bool is_filtered = stretches->len > MAX_LOG_STRETCHES / 2; /* so many gaps come from grep, not from cat */
        if (!last || last->file != &files[event->file] ||
            (tells_position(event) && last->has_ids && !continues(last, event, is_filtered))) {
            g_array_append_vals(stretches, &(Stretch){.first = i, .file = &files[event->file]}, 1);
            last = &g_array_index(stretches, Stretch, stretches->len - 1);
        }
        last->end = i + 1;
        if (!tells_position(event))
            continue;
        if (!last->has_ids) {
            last->has_ids = true;
            last->first_id = last->last_id = event->id;
            last->first_seconds = event->seconds;
        }
        last->last_id = MAX(last->last_id, event->id);
        last->last_seconds = event->seconds;
    }
    return stretches;
}

#define STRETCHES_FOR_EACH(stretch, array)                                                                          \
    for (Stretch *stretch = (Stretch *)(array)->data; stretch && stretch < (Stretch *)(array)->data + (array)->len; \
         stretch++)

/* Of two that are equally new, the one that was read later wins. */
static bool is_at_least_as_new(const Stretch *a, const Stretch *b)
{
    if (a->file->is_archive != b->file->is_archive)
        return b->file->is_archive;
    return a->file->modified_seconds >= b->file->modified_seconds;
}

/* Rotation may fall between two lines about one collection, but not after the line of its pause. */
static bool can_precede(const GArray *events, const Stretch *a, const Stretch *b)
{
    bool is_open = event_at(events, a->end - 1)->id == a->last_id && a->last_id >= 0 &&
                   event_at(events, a->end - 1)->kind != EVENT_PAUSE;
    return a->has_ids && b->has_ids && (a->last_id < b->first_id || (a->last_id == b->first_id && is_open)) &&
           !(a->last_seconds > b->first_seconds);
}

static bool follows(const GArray *events, const Stretch *earlier, const Stretch *later)
{
    return can_precede(events, earlier, later) && !can_precede(events, later, earlier);
}

static bool adjoins(const Stretch *a, const Stretch *b)
{
    return b->first_id - a->last_id <= MAX_ID_STEP;
}

static Stretch *find_latest(const GArray *events, const GArray *stretches)
{
    Stretch *latest = nullptr;
    STRETCHES_FOR_EACH (stretch, stretches)
        if (stretch->has_ids && (!latest || is_at_least_as_new(stretch, latest)))
            latest = stretch;
    /* The current file ends a run. Copied archives, and the parts of a joined file, may come in any order. */
    for (Stretch *from = nullptr; latest != from;) {
        from = latest;
        STRETCHES_FOR_EACH (next, stretches)
            if ((latest->file->is_archive || next->file == latest->file) && follows(events, latest, next) &&
                adjoins(latest, next))
                latest = next;
    }
    return latest;
}

static bool has_several_runs(const GArray *events, const GArray *stretches)
{
    STRETCHES_FOR_EACH (a, stretches)
        STRETCHES_FOR_EACH (b, stretches)
            if (a < b && a->has_ids && b->has_ids && !can_precede(events, a, b) && !can_precede(events, b, a))
                return true;
    return false;
}

/* The dates of files do not survive every copying, so they decide only where the contents cannot. */
static Stretch *find_predecessor(const GArray *events, const GArray *stretches, const Stretch *of, bool goes_by_dates)
{
    Stretch *best = nullptr;
    STRETCHES_FOR_EACH (stretch, stretches) {
        if (stretch->is_chosen || !can_precede(events, stretch, of))
            continue;
        if (best && goes_by_dates && adjoins(stretch, of) && adjoins(best, of) &&
            stretch->file->modified_seconds != best->file->modified_seconds)
            best = is_at_least_as_new(stretch, best) ? stretch : best;
        else if (!best || (stretch->last_id >= best->last_id && !follows(events, stretch, best)))
            best = stretch;
    }
    return best;
}

/* A file may hold only the run's last words, or marking pauses. Amid other runs, its age tells whose it is. */
static void add_stretches_without_ids(const GArray *stretches, GArray *run)
{
    double since_seconds = 0;
    STRETCHES_FOR_EACH (stretch, stretches)
        if (stretch->has_ids && !stretch->is_chosen)
            since_seconds = g_array_index(run, Stretch, 0).file->modified_seconds;
    STRETCHES_FOR_EACH (stretch, stretches)
        if (!stretch->has_ids && (!stretch->file->is_archive || stretch->file->modified_seconds >= since_seconds))
            g_array_append_vals(run, stretch, 1);
}

GArray *log_order_latest_run(const GArray *events, const LogFile *files, int *gap_count)
{
    g_autoptr(GArray) stretches = cut_into_stretches(events, files);
    if (stretches->len > MAX_LOG_STRETCHES)
        return nullptr;
    GArray *run = g_array_new(FALSE, FALSE, sizeof(Stretch));
    *gap_count = 0;
    bool goes_by_dates = has_several_runs(events, stretches);
    for (Stretch *stretch = find_latest(events, stretches), *earlier; stretch; stretch = earlier) {
        stretch->is_chosen = true;
        g_array_prepend_vals(run, stretch, 1);
        earlier = find_predecessor(events, stretches, stretch, goes_by_dates);
        *gap_count += earlier && !adjoins(earlier, stretch);
    }
    add_stretches_without_ids(stretches, run);
    return run;
}
