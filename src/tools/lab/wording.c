#include "tools/lab/wording.h"
#include "tools/common/duration.h"
#include <math.h>

bool size_parse(const char *text, double *bytes)
{
    static const char units[] = "kmgt";
    const char *end = text + strspn(text, G_CSET_DIGITS);
    const char *unit = *end ? strchr(units, g_ascii_tolower(*end)) : nullptr;
    if (end == text || (*end && (!unit || end[1])))
        return false;
    *bytes = ldexp(g_ascii_strtod(text, nullptr), unit ? 10 * (int)(unit - units + 1) : 0);
    return *bytes > 0 && isfinite(*bytes);
}

G_GNUC_PRINTF(1, 2) static Phrase phrase(const char *format, ...)
{
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase say_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    return phrase("%.3g %s", bytes, units[unit]);
}

Phrase say_seconds(double seconds)
{
    g_autofree char *text = duration_format(seconds);
    return phrase("%s", text);
}

Phrase say_percent(double fraction)
{
    double percent = fraction * 100;
    return phrase("%.*f%%", fabs(percent) < 1 ? 2 : fabs(percent) < 10 ? 1 : 0, percent);
}

Phrase say_count(size_t count, const char *noun)
{
    g_autoptr(GString) digits = g_string_new(phrase("%zu", count).text);
    for (gssize comma = (gssize)digits->len - 3; comma > 0; comma -= 3)
        g_string_insert_c(digits, comma, ',');
    return phrase("%s %s%s", digits->str, noun, count == 1 ? "" : "s");
}
