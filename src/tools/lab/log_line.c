/* log_line.c: the message is found first, and its decorators by walking left from it, so whatever a program, a
 * container runtime or syslog has put before them does not matter. Each `take` advances only if it succeeds. */
#include "tools/lab/log_line.h"
#include <math.h>

typedef const char *Cursor;

static bool take(Cursor *at, const char *literal)
{
    size_t length = strlen(literal);
    if (strncmp(*at, literal, length) != 0)
        return false;
    *at += length;
    return true;
}

/* Spaces before it are skipped. HotSpot writes the locale's decimal mark, and never groups digits. */
static bool take_number(Cursor *at, double *number)
{
    enum { MAX_DIGITS = 30 };
    Cursor start = *at + strspn(*at, " \t"), next = start;
    double digits = 0, scale = 1;
    for (; g_ascii_isdigit(*next); next++)
        digits = digits * 10 + (*next - '0');
    if (next == start)
        return false;
    if ((*next == '.' || *next == ',') && g_ascii_isdigit(next[1]))
        for (next++; g_ascii_isdigit(*next); next++, scale *= 10)
            digits = digits * 10 + (*next - '0');
    if (next - start > MAX_DIGITS)
        return false;
    *number = digits / scale;
    *at = next;
    return true;
}

static bool take_size(Cursor *at, double *bytes)
{
    static const char units[] = "BKMGT";
    Cursor next = *at;
    const char *unit = take_number(&next, bytes) && *next ? strchr(units, *next) : nullptr;
    if (!unit)
        return false;
    *bytes = ldexp(*bytes, 10 * (int)(unit - units));
    *at = next + 1;
    return true;
}

static const char *intern(const char *start, const char *end)
{
    g_autofree char *text = g_utf8_make_valid(start, end - start);
    return g_intern_string(g_strstrip(text));
}

static const char *intern_rest(const char *start)
{
    return intern(start, start + strlen(start));
}

/* ---- Decorators */

/* In rising order of preference. An uptime also tells when the VM started, and a counter never steps back. */
typedef enum { CLOCK_NONE, CLOCK_DATE, CLOCK_NANOS, CLOCK_UPTIME } Clock;

static bool read_date(const char *start, const char *end, double *seconds)
{
    if (end - start < (ptrdiff_t)strlen("2000-01-01T00:00:00") || start[4] != '-' || start[10] != 'T')
        return false;
    g_autofree char *text = g_strndup(start, end - start);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    if (date)
        *seconds = (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6;
    return date != nullptr;
}

static Clock read_clock(const char *start, const char *end, double *seconds)
{
    const double earliest_date_seconds = 1e9; /* tells timemillis from uptimemillis */
    Cursor at = start;
    if (!take_number(&at, seconds))
        return CLOCK_NONE;
    Clock clock = CLOCK_NONE;
    if (take(&at, "s")) {
        clock = CLOCK_UPTIME;
    } else if (take(&at, "ms")) {
        *seconds /= 1e3;
        clock = *seconds < earliest_date_seconds ? CLOCK_UPTIME : CLOCK_DATE;
    } else if (take(&at, "ns")) {
        *seconds /= 1e9;
        clock = CLOCK_NANOS;
    } else {
        return read_date(start, end, seconds) ? CLOCK_DATE : CLOCK_NONE;
    }
    return at + strspn(at, " ") == end ? clock : CLOCK_NONE;
}

static void read_decorators(const char *line, const char *message, LogEvent *event)
{
    Clock best = CLOCK_NONE;
    const char *end = message;
    while (end > line && g_ascii_isspace(end[-1]))
        end--;
    for (const char *open; best != CLOCK_UPTIME && end > line && end[-1] == ']'; end = open) {
        if (!(open = memrchr(line, '[', end - line)))
            break;
        double seconds;
        Clock clock = read_clock(open + 1, end - 1, &seconds);
        if (clock > best) {
            best = clock;
            event->seconds = seconds;
        }
    }
    event->is_uptime = best == CLOCK_UPTIME;
}

/* ---- Messages about one collection */

/* "Young (Normal) (G1 Evacuation Pause) 13M->6M(24M) 4.196ms" */
static bool read_pause(Cursor at, PauseLine *pause)
{
    Cursor name = at, arrow = strstr(at, "->");
    Cursor sizes = arrow ? memrchr(at, ' ', arrow - at) : nullptr;
    at = sizes;
    if (!sizes || !take_size(&at, &pause->before_bytes) || !take(&at, "->") || !take_size(&at, &pause->after_bytes) ||
        !take(&at, "(") || !take_size(&at, &pause->capacity_bytes) || !take(&at, ")") ||
        !take_number(&at, &pause->seconds) || !take(&at, "ms"))
        return false;
    pause->seconds /= 1e3;
    pause->name = intern(name, sizes);
    if (take(&name, "Full"))
        pause->kind = PAUSE_FULL;
    else if (take(&name, "Remark") || take(&name, "Cleanup"))
        pause->kind = PAUSE_MARKING;
    else if (take(&name, "Young (Mixed)") || take(&name, "Mixed"))
        pause->kind = PAUSE_MIXED;
    else
        pause->kind = PAUSE_YOUNG;
    return true;
}

/* "3216K(16384K)->4120K(16384K)" */
static bool read_generation(Cursor at, LogEvent *event)
{
    double capacity;
    if (!take_size(&at, &event->change.before))
        return false;
    if (take(&at, "(") && !(take_size(&at, &capacity) && take(&at, ")")))
        return false;
    return take(&at, "->") && take_size(&at, &event->change.after);
}

static bool read_regions(Cursor at, LogEvent *event)
{
    return take_number(&at, &event->change.before) && take(&at, "->") && take_number(&at, &event->change.after);
}

/* "  1:    1246000 bytes,    1246000 total" */
static bool read_age(Cursor at, LogEvent *event)
{
    double age;
    if (!take_number(&at, &age) || age < 1 || age > MAX_AGE || !take(&at, ":"))
        return false;
    event->cohort.age = (int)age;
    return take_number(&at, &event->cohort.bytes) && take(&at, " bytes");
}

/* Takes `prefix`, and with it decides the kind of the event. */
static bool take_kind(Cursor *at, const char *prefix, LogEvent *event, LogEventKind kind)
{
    event->kind = kind;
    return take(at, prefix);
}

static bool read_collection_message(Cursor at, LogEvent *event)
{
    if (take_kind(&at, "Pause ", event, EVENT_PAUSE))
        return read_pause(at, &event->pause);
    if (take_kind(&at, "- age", event, EVENT_AGE))
        return read_age(at, event);
    if (take_kind(&at, "ParOldGen:", event, EVENT_OLD_BYTES) || take(&at, "Tenured:"))
        return read_generation(at, event);
    if (take_kind(&at, "Old regions:", event, EVENT_OLD_REGIONS) ||
        take_kind(&at, "Humongous regions:", event, EVENT_HUMONGOUS_REGIONS))
        return read_regions(at, event);
    return false;
}

/* The last "GC(N) " counts: one before it belongs to a line that was cut off. */
static const char *find_collection(const char *line, Cursor *message, gint64 *id)
{
    const char *found = nullptr;
    for (const char *mark = line; (mark = strstr(mark, "GC(")); mark++) {
        Cursor at = mark + strlen("GC(");
        double number;
        if (take_number(&at, &number) && number <= G_MAXUINT32 && take(&at, ")") && g_ascii_isspace(*at)) {
            found = mark;
            *message = at + strspn(at, " \t");
            *id = (gint64)number;
        }
    }
    return found;
}

/* ---- Messages about the whole run */

static bool is_blank(Cursor at)
{
    return !at[strspn(at, " \t")];
}

static bool read_collector(Cursor at, LogEvent *event)
{
    static const char *const collectors[] = {
        "Serial", "Parallel", "G1", "Shenandoah", "The Z Garbage Collector", "Epsilon", "Concurrent Mark Sweep"};
    for (size_t i = 0; i < G_N_ELEMENTS(collectors); i++) {
        event->text = collectors[i];
        if (take(&at, collectors[i]))
            return is_blank(at);
    }
    return false;
}

/* "NAME at=PLACE", where a whole place ends in a parenthesis. */
static bool read_name_and_place(Cursor at, const char **name, const char **place)
{
    const char *separator = strstr(at, " at=");
    if (!separator)
        return false;
    *name = intern(at, separator);
    *place = intern_rest(separator + strlen(" at="));
    return g_str_has_suffix(*place, ")");
}

/* The name of an array class as source code has it: "[[I" is "int[][]". */
static const char *source_name(const char *name)
{
    static const char letters[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};
    const char *element = name + strspn(name, "["), *letter = strchr(letters, *element);
    g_autoptr(GString) text = g_string_new(nullptr);
    if (element > name && *element == 'L' && g_str_has_suffix(element, ";"))
        g_string_append_len(text, element + 1, (gssize)strlen(element) - 2);
    else if (element > name && strlen(element) == 1 && letter)
        g_string_append(text, primitives[letter - letters]);
    else
        return name;
    for (; name < element; name++)
        g_string_append(text, "[]");
    return g_intern_string(text->str);
}

static bool read_site(Cursor at, AllocationSite *site)
{
    if (!take_number(&at, &site->allocated_bytes) || !take(&at, " survived=") ||
        !take_number(&at, &site->survived_bytes) || !take(&at, " promoted=") ||
        !take_number(&at, &site->promoted_bytes) || !take(&at, " class=") ||
        !read_name_and_place(at, &site->class_name, &site->place))
        return false;
    site->class_name = source_name(site->class_name);
    return true;
}

static bool read_dead_slot(Cursor at, DeadSlot *slot)
{
    return take_number(&at, &slot->bytes) && take(&at, " variable=") &&
           read_name_and_place(at, &slot->variable, &slot->place);
}

static bool read_run_message(Cursor at, LogEvent *event)
{
    if (take_kind(&at, "Using ", event, EVENT_START))
        return read_collector(at, event);
    if (take_kind(&at, "Version: ", event, EVENT_VERSION))
        return g_str_has_suffix(event->text = intern_rest(at), "(release)");
    if (take_kind(&at, "Heap Max Capacity:", event, EVENT_MAX_HEAP) ||
        take_kind(&at, "Heap Region Size:", event, EVENT_REGION_SIZE))
        return take_size(&at, &event->bytes);
    if (take_kind(&at, "Heap", event, EVENT_EXIT))
        return is_blank(at);
    if (take_kind(&at, "Site allocated=", event, EVENT_SITE))
        return read_site(at, &event->site);
    if (take_kind(&at, "Dead bytes=", event, EVENT_DEAD_SLOT))
        return read_dead_slot(at, &event->dead_slot);
    return false;
}

/* Such a message begins the line, or follows a bracket. */
static const char *find_run_message(const char *line, LogEvent *event)
{
    for (Cursor at = line; at; at = strchr(at, ']')) {
        at += strspn(at, "] \t\xEF\xBB\xBF\xFE\xFF"); /* with the bytes of byte order marks */
        if (read_run_message(at, event))
            return at;
    }
    return nullptr;
}

bool log_line_parse(const char *line, LogEvent *event)
{
    *event = (LogEvent){.id = -1, .seconds = NAN};
    Cursor rest = nullptr;
    const char *message = find_run_message(line, event);
    if (!message && (message = find_collection(line, &rest, &event->id)) && !read_collection_message(rest, event))
        return false;
    if (message) {
        read_decorators(line, message, event);
        return true;
    }
    event->kind = EVENT_JAVA_8_FORMAT;
    return strstr(line, "[GC (") || strstr(line, "[GC pause") || strstr(line, "[Full GC");
}
