#include "tools/stress/run.h"
#include "tools/common/shell.h"
#include "tools/common/tool.h"
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXIT_ON_UNCAUGHT "-XX:+ExitOnUncaughtException"

RunFile run_file_open(void)
{
    int descriptor = memfd_create("tenure-stress", MFD_CLOEXEC);
    if (descriptor < 0)
        tool_fail(TOOL_EXIT_USAGE, "cannot make a file for a run: %s", g_strerror(errno));
    return (RunFile){descriptor, g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor)};
}

void run_file_close(RunFile *file)
{
    close(file->descriptor);
    g_free(file->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunFile, run_file_close)

char *run_join_choices(const GPtrArray *choices)
{
    GString *list = g_string_new(nullptr);
    for (guint i = 0; i < choices->len; i++)
        g_string_append_printf(list, "%s%s", i ? "," : "", (const char *)choices->pdata[i]);
    return g_string_free(list, FALSE);
}

static char *choices_option(const GPtrArray *choices)
{
    g_autofree char *list = run_join_choices(choices);
    return g_strconcat("-XX:ScheduleChoices=", list, nullptr);
}

/* `options` ends in NULL. They come first, so that the user's override them. */
static char **command_words(const Program *program, gint64 seed, const char *const *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *seed_option = g_strdup_printf("-XX:ScheduleSeed=%" G_GINT64_FORMAT, seed);
    g_strv_builder_add(words, program->launcher);
    g_strv_builder_add(words, seed_option);
    for (; *options; options++)
        g_strv_builder_add(words, *options);
    for (char **argument = program->arguments; *argument; argument++)
        g_strv_builder_add(words, *argument);
    return g_strv_builder_end(words);
}

static void replace_string(char **string, const char *value)
{
    g_free(*string);
    *string = g_strdup(value);
}

static void read_log_line(Run *run, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", 0);
    run->is_truncated |= g_str_equal(line, "truncated");
    if (g_strv_length(fields) < 2)
        return;
    if (g_str_equal(fields[0], "choice"))
        g_ptr_array_add(run->choices, g_strdup(fields[1]));
    else if (g_str_equal(fields[0], "outside"))
        g_ptr_array_add(run->outside_inputs, g_strdup(fields[1]));
    else if (g_str_equal(fields[0], "strategy"))
        replace_string(&run->strategy, fields[1]);
    else if (g_str_equal(fields[0], "failure") && !run->failure)
        run->failure = g_steal_pointer(&fields);
    else if (g_strv_length(fields) > STEP_FIRST_FRAME)
        g_ptr_array_add(run->steps, g_steal_pointer(&fields));
}

Run *run_from_log(gint64 seed, ChildResult child, const RunFile *log)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.seed = seed,
                 .child = child,
                 .choices = g_ptr_array_new_with_free_func(g_free),
                 .steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                 .outside_inputs = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *text = nullptr;
    g_autoptr(GError) error = nullptr;
    if (!g_file_get_contents(log->path, &text, nullptr, &error))
        tool_fail(TOOL_EXIT_USAGE, "%s", error->message);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        read_log_line(run, line);
    return run;
}

char **run_command(const Program *program, gint64 seed, const RunFile *log, const char *option)
{
    g_autofree char *log_option = g_strconcat("-XX:ScheduleLog=", log->path, nullptr);
    return command_words(program, seed, (const char *[]){EXIT_ON_UNCAUGHT, log_option, option, nullptr});
}

Run *run_program(const Program *program, gint64 seed, const GPtrArray *choices, const gint *stop)
{
    g_auto(RunFile) log = run_file_open(), arguments = run_file_open();
    /* Through an argument file, since the kernel limits the length of an argument. */
    g_autofree char *option = choices ? choices_option(choices) : nullptr;
    if (option && dprintf(arguments.descriptor, "%s\n", option) < 0)
        tool_fail(TOOL_EXIT_USAGE, "cannot write the choices of a run: %s", g_strerror(errno));
    g_autofree char *file_option = option ? g_strconcat("@", arguments.path, nullptr) : nullptr;
    g_auto(GStrv) words = run_command(program, seed, &log, file_option);
    ChildSpec spec = {.argv = (const char *const *)words,
                      .timeout_seconds = program->timeout_seconds,
                      .merges_streams = true,
                      .stop = stop};
    ChildResult result;
    g_autoptr(GError) error = nullptr;
    if (!child_run(&spec, &result, &error))
        tool_fail(TOOL_EXIT_USAGE, "%s", error->message);
    return run_from_log(seed, result, &log);
}

void run_free(Run *run)
{
    child_result_clear(&run->child);
    g_free(run->strategy);
    g_strfreev(run->failure);
    g_ptr_array_unref(run->choices);
    g_ptr_array_unref(run->steps);
    g_ptr_array_unref(run->outside_inputs);
    g_free(run);
}

bool run_has_failed(const Run *run)
{
    return run->child.end != CHILD_STOPPED_BY_CALLER &&
           (run->failure || run->child.end != CHILD_EXITED || run->child.code != 0);
}

char *run_describe_failure(const Run *run)
{
    if (run->failure)
        return g_strdup(run->failure[STEP_WHAT]);
    return run->child.end == CHILD_TIMED_OUT ? g_strdup("time-out") : child_describe_end(&run->child);
}

char *run_replay_command(const Program *program, const Run *run, bool has_choices)
{
    const char *options[3] = {nullptr};
    int count = 0;
    g_autofree char *choices = choices_option(run->choices);
    if (has_choices)
        options[count++] = choices;
    if (run->failure && g_str_has_prefix(run->failure[STEP_WHAT], "uncaught"))
        options[count] = EXIT_ON_UNCAUGHT;
    g_auto(GStrv) words = command_words(program, run->seed, options);
    g_autofree char *command = shell_join((const char *const *)words);
    return g_strconcat(command, " </dev/null", nullptr);
}
