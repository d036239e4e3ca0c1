#include "tools/lab/axis.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"
#include <math.h>

static bool is_one_of(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (g_ascii_strcasecmp(word, *words) == 0)
            return true;
    return false;
}

static bool is_heap_size(const Axis *axis)
{
    return g_strv_contains((const char *[]){"Xmx", "Xms", "Xmn", nullptr}, axis->name);
}

/* Flags are in camel case and have no dots, so DisableExplicitGC is one and Dmode is not. */
static bool is_property(const Axis *axis)
{
    const char *name = axis->name;
    return *name == 'D' && (strchr(name, '.') || !strpbrk(name + 1, G_CSET_A_2_Z));
}

/* 0 if the value is no multiple. */
static double multiple_in(const Axis *axis, const char *value)
{
    return is_heap_size(axis) && g_regex_match_simple("^[0-9]{0,4}\\.?[0-9]{1,4}[xX]$", value, G_REGEX_RAW, 0)
               ? g_ascii_strtod(value, nullptr)
               : 0;
}

bool axis_has_multiples(const Axis *axis)
{
    for (char **value = axis->values; *value; value++)
        if (multiple_in(axis, *value) > 0)
            return true;
    return false;
}

double axis_value_bytes(const Axis *axis, const char *value, int min_heap_mb)
{
    double multiple = multiple_in(axis, value), bytes;
    if (multiple > 0)
        return ceil(multiple * min_heap_mb - 1e-6) * MEGABYTE;
    return size_parse(value, &bytes) ? bytes : NAN;
}

void axis_add_flags(const Axis *axis, const char *value, int min_heap_mb, GPtrArray *flags)
{
    g_auto(GStrv) words = nullptr;
    if (strcmp(value, "default") == 0)
        return;
    if (strcmp(axis->name, "flags") == 0 && g_shell_parse_argv(value, nullptr, &words, nullptr))
        for (char **word = words; *word; word++)
            strings_add(flags, "%s", *word);
    else if (multiple_in(axis, value) > 0)
        strings_add(flags, "-%s%.0fm", axis->name, axis_value_bytes(axis, value, min_heap_mb) / MEGABYTE);
    else if (*axis->name == 'X')
        strings_add(flags, "-%s%s", axis->name, value);
    else if (*axis->name == '-' || is_property(axis))
        strings_add(flags, "-%s=%s", axis->name + (*axis->name == '-'), value);
    else if (is_one_of(value, (const char *[]){"true", "on", "+", nullptr}))
        strings_add(flags, "-XX:+%s", axis->name);
    else if (is_one_of(value, (const char *[]){"false", "off", "-", nullptr}))
        strings_add(flags, "-XX:-%s", axis->name);
    else
        strings_add(flags, "-XX:%s=%s", axis->name, value);
}

/* Without the marks that the JVM wants, but for a property that would then pass for a flag. */
static void set_name(Axis *axis, const char *typed)
{
    const char *bare = typed + (*typed == '-');
    bare += g_str_has_prefix(bare, "XX:") ? strlen("XX:") : 0;
    Axis guess = {(char *)bare, nullptr};
    bool needs_mark = g_str_has_prefix(typed, "-D") && !is_property(&guess);
    axis->name = g_strdup(needs_mark ? typed : strcmp(bare, "MaxHeapSize") == 0 ? "Xmx" : bare);
}

static char *check_value(const Axis *axis, char **value)
{
    double bytes;
    if (!**value)
        return g_strdup("a value is empty; 'default' stands for no flag");
    if (g_strv_contains((const char *const *)value + 1, *value))
        return g_strdup_printf("'%s' comes twice", *value);
    if (strcmp(*value, "default") == 0 || multiple_in(axis, *value) > 0)
        return nullptr;
    if (is_heap_size(axis) &&
        !(size_parse(*value, &bytes) && (bytes >= MEGABYTE || !g_ascii_isdigit(strchr(*value, 0)[-1]))))
        return g_strdup_printf(
            "'%s' is neither a size, such as 64m or 2g, nor a multiple of the smallest heap, such as 1.5x", *value);
    g_auto(GStrv) words = nullptr;
    if (strcmp(axis->name, "flags") == 0 && !(**value == '-' && g_shell_parse_argv(*value, nullptr, &words, nullptr)))
        return g_strdup_printf("'%s' is not a list of JVM options", *value);
    return nullptr;
}

char *axis_parse(const char *text, Axis *axis)
{
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    set_name(axis, *halves ? g_strstrip(halves[0]) : "");
    axis->values = g_strsplit(*halves && halves[1] ? halves[1] : "", ",", -1);
    if (!g_regex_match_simple("^-?[A-Za-z][-\\w.]*$", axis->name, G_REGEX_RAW, 0) || !*axis->values)
        return g_strdup("write a name and its values, as in Xmx=64m,128m");
    for (char **value = axis->values; *value; value++)
        g_strstrip(*value);
    char *complaint = nullptr;
    for (char **value = axis->values; *value && !complaint; value++)
        complaint = check_value(axis, value);
    return complaint;
}

void axis_clear(Axis *axis)
{
    g_free(axis->name);
    g_strfreev(axis->values);
}
