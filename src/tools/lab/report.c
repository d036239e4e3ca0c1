/* report.c: the command that sums up one log and makes its page. */
#include "tools/common/tool.h"
#include "tools/lab/files.h"
#include "tools/lab/json_values.h"
#include "tools/lab/log_files.h"
#include "tools/lab/log_summary.h"
#include "tools/lab/log_view.h"
#include "tools/lab/options.h"
#include "tools/lab/page.h"
#include <stdio.h>

static void check_destination(const Options *options, const char *path)
{
    if (file_exists(path) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        usage_fail(options, "--out takes the name of a file, and %s is not one.", path);
    if (file_exists(path) && !option_text(options, OPTION_FORCE))
        tool_fail(TOOL_EXIT_FAILURE, "%s already exists. Nothing was overwritten: choose another name, or add --force.",
                  path);
    page_require_chart_library();
}

int command_report(const Options *options)
{
    GPtrArray *operands = options->operands;
    if (!operands->len)
        usage_fail(options, "give a GC log, as -Xlog:gc*:file=gc.log writes it.");
    const char *destination = option_text(options, OPTION_OUT), *name = operands->pdata[0];
    if (destination)
        check_destination(options, destination);

    g_autoptr(GPtrArray) paths = operands->len == 1 ? log_files_with_archives(name) : g_ptr_array_ref(operands);
    if (paths->len > operands->len)
        fprintf(stderr, "Reading %s and the %u rotated %s beside it.\n", name, paths->len - 1,
                paths->len == 2 ? "file" : "files");
    GError *error = nullptr;
    g_autoptr(GcLog) log = gc_log_read((const char **)paths->pdata, &error);
    if (!log)
        tool_fail(TOOL_EXIT_FAILURE, "%s", error->message);
    if (!log->pauses->len)
        tool_fail(TOOL_EXIT_FAILURE, "%s has no collections in it. %s", name,
                  log->notes->len
                      ? "Its latest run logged none; give the archives of an earlier run by name to read that one."
                  : log->collector
                      ? "The program ended before its first; a smaller heap would bring some."
                      : "A GC log has lines like 'GC(0) Pause Young ...', which -Xlog:gc*:file=gc.log writes.");

    Figures figures = figures_of(log);
    g_autoptr(GPtrArray) summary = log_summary(log, &figures);
    for (guint i = 0; i < summary->len; i++)
        puts(summary->pdata[i]);
    if (destination) {
        g_autofree char *subject = g_strjoinv(" ", (char **)operands->pdata);
        g_autoptr(json_t) data = json_pack("{s:o}", "run", log_view(log, &figures, LOG_VIEW_FULL_POINTS));
        page_write(destination, &(Page){"Garbage collection", subject, summary, data});
        fflush(stdout);
        fprintf(stderr, "Wrote %s.\n", destination);
    }
    return 0;
}
