#include "tools/common/tool.h"
#include "tools/common/duration.h"
#include "tools/common/progress.h"
#include <errno.h>
#include <stdio.h>

void tool_fail(int exit_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    exit(exit_code);
}

char *tool_home_path(const char *relative)
{
    GError *error = nullptr;
    g_autofree char *program = g_file_read_link("/proc/self/exe", &error);
    if (!program)
        tool_fail(TOOL_EXIT_FAILURE, "%s", error->message);
    g_autofree char *path = g_build_filename(program, "..", "..", relative, nullptr);
    return g_canonicalize_filename(path, nullptr);
}

double tool_duration_option(const char *option, const char *text, double fallback)
{
    double seconds = fallback;
    if (text && !duration_parse(text, &seconds))
        tool_fail(TOOL_EXIT_USAGE, "%s takes a time such as 250ms, 90s, 5m or 1h30m, not '%s'", option, text);
    return seconds;
}
