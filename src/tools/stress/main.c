/* main.c: tenure-stress looks for a seed under which a Java program fails. See docs/stress-testing.md. */
#include "tools/common/tool.h"
#include "tools/stress/forker.h"
#include "tools/stress/report.h"
#include <locale.h>
#include <stdio.h>

enum { DEFAULT_RUNS = 1000, DEFAULT_TIMEOUT_SECONDS = 60, DEFAULT_SHRINK_SECONDS = 30 };

/* Each job may have two VMs. */
#define MAX_JOBS (CHILD_MAX_AT_ONCE / 2)
#define MAX_FIRST_SEED (G_MAXINT64 - G_MAXINT)

static struct {
    char *runs, *time, *jobs, *first_seed, *timeout, *shrink_time;
    gboolean no_shrink;
} given;

static const GOptionEntry entries[] = {
    {"runs", 0, 0, G_OPTION_ARG_STRING, &given.runs, "Try N seeds (default: 1000, or no limit with --time)", "N"},
    {"time", 0, 0, G_OPTION_ARG_STRING, &given.time, "Start no run after T, such as 30s or 10m", "T"},
    {"jobs", 0, 0, G_OPTION_ARG_STRING, &given.jobs, "Run J VMs at once (default: one for each processor)", "J"},
    {"first-seed", 0, 0, G_OPTION_ARG_STRING, &given.first_seed, "Start from this seed (default: 1)", "SEED"},
    {"timeout", 0, 0, G_OPTION_ARG_STRING, &given.timeout, "A run that takes longer fails (default: 60s)", "T"},
    {"shrink-time", 0, 0, G_OPTION_ARG_STRING, &given.shrink_time, "Shrink for at most T (default: 30s)", "T"},
    {"no-shrink", 0, 0, G_OPTION_ARG_NONE, &given.no_shrink, "Show the interleaving as it was found", nullptr},
    {0},
};

static gint64 number_option(const char *option, const char *text, gint64 least, gint64 most, gint64 fallback)
{
    gint64 number = fallback;
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &number, nullptr))
        tool_fail(TOOL_EXIT_USAGE,
                  "%s takes a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", not '%s'", option, least,
                  most, text);
    return number;
}

/* Returns the VM's arguments. */
static char **parse_options(int argc, char **argv)
{
    int own_count = 1;
    while (own_count < argc && !g_str_equal(argv[own_count], "--"))
        own_count++;
    char **arguments = argv + MIN(own_count + 1, argc);
    g_autoptr(GOptionContext) context = g_option_context_new("-- JVM-ARGS");
    g_option_context_set_summary(context,
                                 "Runs a Java program under one -XX:ScheduleSeed after another, until it exits "
                                 "with an error,\nhas an uncaught exception, deadlocks or times out.");
    g_option_context_set_description(context,
                                     "Exits with 0 if no seed fails, with 1 if one does, and with 2 on misuse.\n"
                                     "Example: tenure-stress --time 1m -- -ea -cp classes Main\n");
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) error = nullptr;
    if (!g_option_context_parse(context, &own_count, &argv, &error))
        tool_fail(TOOL_EXIT_USAGE, "%s. The VM's arguments go after --. See --help.", error->message);
    if (own_count > 1 || !*arguments)
        tool_fail(TOOL_EXIT_USAGE, "give the VM's arguments after --, as in: tenure-stress -- -cp classes Main");
    for (char **argument = arguments; *argument; argument++)
        if (g_str_has_prefix(*argument, "-XX:ScheduleSeed=") || g_str_has_prefix(*argument, "-XX:ScheduleLog=") ||
            g_str_has_prefix(*argument, "-XX:ScheduleChoices="))
            tool_fail(TOOL_EXIT_USAGE, "leave out %s: this command sets it. --first-seed chooses seeds.", *argument);
    return arguments;
}

/* The VM writes the strategy once it has accepted its options. The messages are the JDK launcher's. */
static bool has_started(const Run *run)
{
    return run->strategy && (run->failure || run->steps->len ||
                             !g_regex_match_simple("^Error(: .*main class|: Main method| occurred during init)",
                                                   run->child.out->str, G_REGEX_MULTILINE | G_REGEX_RAW, 0));
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    char **arguments = parse_options(argc, argv);
    g_autofree char *launcher = tool_home_path("bin/tenure");
    Program program = {launcher, arguments, tool_duration_option("--timeout", given.timeout, DEFAULT_TIMEOUT_SECONDS),
                       (int)number_option("--jobs", given.jobs, 1, MAX_JOBS, MIN(g_get_num_processors(), MAX_JOBS))};
    SearchLimits limits = {number_option("--first-seed", given.first_seed, 0, MAX_FIRST_SEED, 1),
                           (int)number_option("--runs", given.runs, 1, G_MAXINT, given.time ? 0 : DEFAULT_RUNS),
                           tool_duration_option("--time", given.time, 0)};
    double shrink_seconds = tool_duration_option("--shrink-time", given.shrink_time, DEFAULT_SHRINK_SECONDS);

    SearchResult result = search_seeds(&program, limits);
    g_autoptr(Run) failure = result.failure;
    if (!failure) {
        report_no_failure(limits, result);
        forker_shut_down();
        return 0;
    }
    if (!has_started(failure))
        tool_fail(TOOL_EXIT_USAGE, "the program did not start:\n%s", g_strchomp(failure->child.out->str));
    report_failure(&program, result);
    if (given.no_shrink || failure->child.end == CHILD_TIMED_OUT || failure->is_truncated) {
        report_interleaving(&program, failure, nullptr);
    } else {
        Shrunk shrunk = shrink_failure(&program, failure, shrink_seconds);
        report_interleaving(&program, failure, &shrunk);
        g_clear_pointer(&shrunk.run, run_free);
    }
    forker_shut_down();
    return TOOL_EXIT_FAILURE;
}
