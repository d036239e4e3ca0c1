#include "tools/lab/log_json.h"
#include "tools/lab/json_values.h"

typedef struct {
    double nursery, survivor, old, committed;
} Pools;

static bool read_pools(json_t *json, Pools *pools)
{
    return json_unpack(json, "{s:F, s:F, s:F, s:F}", "nursery", &pools->nursery, "survivor", &pools->survivor, "old",
                       &pools->old, "committed", &pools->committed) == 0;
}

static double used_bytes(const Pools *pools)
{
    return pools->nursery + pools->survivor + pools->old;
}

static void add_event(GArray *events, LogEvent *event, LogEventKind kind)
{
    event->kind = kind;
    g_array_append_vals(events, event, 1);
}

void log_json_unwrap(char *line)
{
    g_autoptr(json_t) record = g_str_has_prefix(line, "{\"log\":") ? json_loads(line, 0, nullptr) : nullptr;
    const char *text = json_string_value(json_object_get(record, "log"));
    if (text)
        g_strchomp(memcpy(line, text, strlen(text) + 1));
}

void log_json_parse(const char *line, guint16 file, GArray *events)
{
    const char *start = strstr(line, "{\"id\":"), *kind, *cause;
    g_autoptr(json_t) record = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, nullptr) : nullptr;
    json_t *before_json, *after_json, *ages;
    double start_nanos, pause_nanos;
    Pools before, after;
    int id;
    if (json_unpack(record, "{s:i, s:s, s:s, s:F, s:F, s:o, s:o, s:o}", "id", &id, "kind", &kind, "cause", &cause,
                    "start_ns", &start_nanos, "pause_ns", &pause_nanos, "before", &before_json, "after", &after_json,
                    "ages", &ages) != 0 ||
        id < 0 || !read_pools(before_json, &before) || !read_pools(after_json, &after))
        return;

    LogEvent event = {
        .is_uptime = true, .is_json = true, .file = file, .id = id, .seconds = (start_nanos + pause_nanos) / 1e9};
    for (event.cohort.age = 1; event.cohort.age <= MAX_AGE; event.cohort.age++)
        if ((event.cohort.bytes = json_number_value(json_array_get(ages, event.cohort.age - 1))) > 0)
            add_event(events, &event, EVENT_AGE);
    event.change.before = before.old;
    event.change.after = after.old;
    add_event(events, &event, EVENT_OLD_BYTES);
    bool is_full = strcmp(kind, "full") == 0;
    g_autofree char *name = g_strdup_printf("%s (%s)", is_full ? "Full" : "Young", cause);
    event.pause = (PauseLine){g_intern_string(name), is_full ? PAUSE_FULL : PAUSE_YOUNG,
                              pause_nanos / 1e9,     used_bytes(&before),
                              used_bytes(&after),    after.committed};
    add_event(events, &event, EVENT_PAUSE);
}
