/* run.c: see run.h. The log and the choices lie in memory files, so an interrupted search leaves nothing behind. */
#include "tools/stress/run.h"
#include "tools/common/shell.h"
#include "tools/common/tool.h"
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXIT_ON_UNCAUGHT "-XX:+ExitOnUncaughtException"

/* The caller closes `*file`, and frees the path, by which a child can open it. */
static char *make_memory_file(int *file)
{
    *file = memfd_create("tenure-stress", MFD_CLOEXEC);
    if (*file < 0)
        tool_fail(TOOL_EXIT_USAGE, "cannot make a file for a run: %s", g_strerror(errno));
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), *file);
}

static char *choices_option(const GPtrArray *choices)
{
    GString *option = g_string_new("-XX:ScheduleChoices=");
    for (guint i = 0; i < choices->len; i++)
        g_string_append_printf(option, "%s%s", i ? "," : "", (const char *)choices->pdata[i]);
    return g_string_free(option, FALSE);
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
    else if (g_str_equal(fields[0], "strategy") && !run->strategy)
        run->strategy = g_strdup(fields[1]);
    else if (g_str_equal(fields[0], "failure") && !run->failure)
        run->failure = g_steal_pointer(&fields);
    else if (g_strv_length(fields) > STEP_FIRST_FRAME)
        g_ptr_array_add(run->steps, g_steal_pointer(&fields));
}

static void read_log(Run *run, const char *path)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        tool_fail(TOOL_EXIT_USAGE, "%s", error->message);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        read_log_line(run, line);
}

Run *run_program(const Program *program, gint64 seed, const GPtrArray *choices, const gint *stop)
{
    int log_file, choices_file;
    g_autofree char *log_path = make_memory_file(&log_file);
    g_autofree char *choices_path = make_memory_file(&choices_file);
    g_autofree char *log_option = g_strconcat("-XX:ScheduleLog=", log_path, NULL);
    /* Through an argument file, since the kernel limits the length of an argument. */
    g_autofree char *argument_file = choices ? g_strconcat("@", choices_path, NULL) : NULL;
    g_autofree char *option = choices ? choices_option(choices) : NULL;
    if (option && dprintf(choices_file, "%s\n", option) < 0)
        tool_fail(TOOL_EXIT_USAGE, "cannot write the choices of a run: %s", g_strerror(errno));
    g_auto(GStrv) words =
        command_words(program, seed, (const char *[]){EXIT_ON_UNCAUGHT, log_option, argument_file, NULL});

    Run *run = g_new(Run, 1);
    *run = (Run){.seed = seed,
                 .choices = g_ptr_array_new_with_free_func(g_free),
                 .steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                 .outside_inputs = g_ptr_array_new_with_free_func(g_free)};
    ChildSpec spec = {.argv = (const char *const *)words,
                      .timeout_seconds = program->timeout_seconds,
                      .merges_streams = true,
                      .stop = stop};
    g_autoptr(GError) error = NULL;
    if (!child_run(&spec, &run->child, &error))
        tool_fail(TOOL_EXIT_USAGE, "%s", error->message);
    read_log(run, log_path);
    close(log_file);
    close(choices_file);
    return run;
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
    const char *options[3] = {NULL};
    int count = 0;
    g_autofree char *choices = choices_option(run->choices);
    if (has_choices)
        options[count++] = choices;
    if (run->failure && g_str_has_prefix(run->failure[STEP_WHAT], "uncaught"))
        options[count] = EXIT_ON_UNCAUGHT;
    g_auto(GStrv) words = command_words(program, run->seed, options);
    return shell_join((const char *const *)words);
}
