#include "tools/common/duration.h"
#include <glib.h>
#include <math.h>

/* A name comes before any that is its prefix. */
static const struct {
    const char *name;
    double seconds;
} units[] = {{"ms", 0.001}, {"min", 60}, {"m", 60}, {"s", 1}, {"h", 3600}, {"d", 86400}};

bool duration_parse(const char *text, double *seconds)
{
    double total = 0;
    for (const char *at = text; *at;) {
        char *end;
        double number = g_ascii_strtod(at, &end);
        if (end == at || end != at + strspn(at, G_CSET_DIGITS "."))
            return false;
        size_t unit = 0;
        while (unit < G_N_ELEMENTS(units) && !g_str_has_prefix(end, units[unit].name))
            unit++;
        bool has_unit = unit < G_N_ELEMENTS(units);
        if (!has_unit && (*end || at != text))
            return false;
        total += number * (has_unit ? units[unit].seconds : 1);
        at = end + (has_unit ? strlen(units[unit].name) : 0);
    }
    *seconds = total;
    return total > 0 && isfinite(total);
}

char *duration_format(double seconds)
{
    if (seconds < 0.9995)
        return g_strdup_printf("%.3g ms", seconds * 1000);
    if (seconds < 59.95)
        return g_strdup_printf("%.3g s", seconds);
    long whole = lround(seconds);
    if (whole < 3600)
        return g_strdup_printf("%ld min %ld s", whole / 60, whole % 60);
    return g_strdup_printf("%ld h %ld min", whole / 3600, whole / 60 % 60);
}
