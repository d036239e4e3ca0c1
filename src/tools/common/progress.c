#include "tools/common/progress.h"
#include "tools/common/duration.h"
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static bool is_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

Progress progress_start(int done, int total, double budget_seconds)
{
    return (Progress){done, total, done, budget_seconds, g_get_monotonic_time()};
}

double progress_elapsed_seconds(const Progress *progress)
{
    return (double)(g_get_monotonic_time() - progress->start_micros) / G_USEC_PER_SEC;
}

double progress_seconds_left(const Progress *progress)
{
    double elapsed = progress_elapsed_seconds(progress), left = INFINITY;
    if (progress->total && progress->done > progress->done_before)
        left = elapsed / (progress->done - progress->done_before) * (progress->total - progress->done);
    if (progress->budget_seconds > 0)
        left = fmin(left, fmax(progress->budget_seconds - elapsed, 0));
    return isinf(left) ? -1 : left;
}

static char *format_line(const Progress *progress, const char *format, va_list arguments)
{
    GString *line = g_string_new(nullptr);
    g_string_printf(line, progress->total ? "[%d/%d" : "[%d", progress->done, progress->total);
    double left = progress_seconds_left(progress);
    if (left > 0) {
        g_autofree char *time = duration_format(ceil(left));
        g_string_append_printf(line, ", %s left", time);
    }
    g_string_append(line, "] ");
    g_string_append_vprintf(line, format, arguments);
    return g_string_free(line, FALSE);
}

void progress_show(const Progress *progress, const char *format, ...)
{
    if (!is_terminal())
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = format_line(progress, format, arguments);
    va_end(arguments);
    fprintf(stderr, ERASE_LINE WRAP_OFF "%s" WRAP_ON, line);
}

void progress_note(const Progress *progress, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = format_line(progress, format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "%s\n", line);
}

void progress_clear(void)
{
    if (is_terminal())
        fputs(ERASE_LINE, stderr);
}
