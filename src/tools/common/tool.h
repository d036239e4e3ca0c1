/* tool.h: what each command in the home's bin/ needs: to find its neighbours, read its options and give up. */
#ifndef TENURE_TOOLS_COMMON_TOOL_H
#define TENURE_TOOLS_COMMON_TOOL_H
#include <glib.h>

enum { TOOL_EXIT_FAILURE = 1, TOOL_EXIT_USAGE = 2 };

/* Prints "PROGRAM: MESSAGE" on standard error, and exits. */
G_GNUC_NORETURN G_GNUC_PRINTF(2, 3) void tool_fail(int exit_code, const char *format, ...);

/* A path in the home that this program runs from, such as "bin/tenure". The caller frees it. */
char *tool_home_path(const char *relative);

/* The value of a duration option, in seconds, or `fallback` if `text` is NULL. Bad text is a usage error. */
double tool_duration_option(const char *option, const char *text, double fallback);
#endif
