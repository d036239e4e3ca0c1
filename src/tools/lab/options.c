#include "tools/lab/options.h"
#include "tools/common/tool.h"
#include "tools/lab/string_list.h"
#include <getopt.h>
#include <stdio.h>

#define AS_INFO(NAME, name, operands, purpose) {#name, operands, purpose},
static const struct {
    const char *name, *operands, *purpose;
} commands[] = {LAB_COMMANDS(AS_INFO)};

#define IN(NAME) (1U << COMMAND_##NAME)
#define RUNS_A_JOB (IN(MINHEAP) | IN(SWEEP) | IN(TUNE))

static const char *const option_names[OPTION_COUNT] = {
    [OPTION_BUDGET] = "budget",     [OPTION_FIXED_HEAP] = "fixed-heap",
    [OPTION_FORCE] = "force",       [OPTION_GOAL] = "goal",
    [OPTION_LIST] = "list",         [OPTION_MAX_SLOWDOWN] = "max-slowdown",
    [OPTION_MIN_HEAP] = "min-heap", [OPTION_OUT] = "out",
    [OPTION_RUNS] = "runs",         [OPTION_TIMEOUT] = "timeout",
    [OPTION_VARY] = "vary",         [OPTION_VM] = "vm",
};

typedef struct {
    OptionId id;
    unsigned commands;
    const char *value; /* NULL for a switch; it ends in "..." if the option may be repeated */
    const char *help;
} OptionUse;

static const OptionUse uses[] = {
    {OPTION_VARY, IN(SWEEP), "NAME=A,B...",
     "an axis of the grid; may be repeated. NAME is Xmx, Xms, Xmn,\nXss, an -XX flag, -Dproperty, or 'flags' for whole "
     "options.\n"
     "A heap may be a multiple of the smallest, as in Xmx=1.5x,3x.\nThe value 'default' sets nothing"},
    {OPTION_OUT, IN(SWEEP), "DIR", "where results go; the same command resumes a killed sweep"},
    {OPTION_OUT, IN(REPORT), "FILE", "write the page, one file that needs no network"},
    {OPTION_OUT, IN(MERGE), "DIR", "gather the runs here (default: in the first DIR)"},
    {OPTION_FORCE, IN(REPORT), nullptr, "replace FILE if it exists"},
    {OPTION_GOAL, IN(TUNE), "GOAL",
     "throughput (least time), pause (shortest longest pause) or\nfootprint (least peak memory)"},
    {OPTION_BUDGET, IN(TUNE), "TIME", "for the search and the confirmation together (default: 5m)"},
    {OPTION_MAX_SLOWDOWN, IN(TUNE), "PERCENT", "what pause or footprint may cost in time (default: 20)"},
    {OPTION_RUNS, IN(SWEEP), "N", "runs of each setting (default: 3)"},
    {OPTION_RUNS, IN(MINHEAP), "N", "runs that a heap must pass (default: 1)"},
    {OPTION_VM, IN(SWEEP), "[NAME=]PATH...",
     "compare another JVM with Tenure; may be repeated. PATH is a\njava or its home, and may be followed by options"},
    {OPTION_VM, IN(MINHEAP) | IN(TUNE), "PATH", "use this java or Java home, not Tenure; options may follow"},
    {OPTION_MIN_HEAP, IN(SWEEP), "SIZE", "the heap that 1x stands for (default: searched for)"},
    {OPTION_FIXED_HEAP, IN(SWEEP) | IN(MINHEAP), nullptr, "set -Xms to each -Xmx"},
    {OPTION_TIMEOUT, IN(SWEEP), "TIME", "limit on each run, such as 90s or 5m (default: 1h)"},
    {OPTION_TIMEOUT, IN(MINHEAP), "TIME",
     "a run that takes longer counts as out of memory (default:\nten times the first run, and ten seconds)"},
    {OPTION_LIST, IN(SWEEP), nullptr,
     "run nothing; print a command for each run that is still to\ndo, for GNU parallel or Slurm"},
};

static bool applies(const OptionUse *use, Command command)
{
    return use->commands & 1U << command;
}

static void print_overview(FILE *stream)
{
    fputs("Usage: tenure-lab COMMAND [OPTION...] [-- JVM-ARGS]\n"
          "Measures and tunes the garbage collection of a Java program.\n\n",
          stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].purpose);
    fputs("\nJVM-ARGS are what java takes: options, then a class or -jar FILE, then its arguments.\n\n"
          "  tenure-lab minheap -- -jar app.jar\n"
          "  tenure-lab sweep --vary Xmx=2x,3x,6x --vary MaxTenuringThreshold=1,15 --out lab -- -jar app.jar\n"
          "  tenure-lab tune --goal pause --budget 10m -- -jar app.jar\n"
          "  tenure-lab report gc.log --out gc.html\n\n"
          "'tenure-lab COMMAND --help' lists a command's options, and --version prints the version.\n",
          stream);
}

static void print_help(Command command)
{
    enum { HELP_COLUMN = 26 };
    printf("Usage: tenure-lab %s %s\n%s\n\n", commands[command].name, commands[command].operands,
           commands[command].purpose);
    for (const OptionUse *use = uses; use < uses + G_N_ELEMENTS(uses); use++) {
        if (!applies(use, command))
            continue;
        int column = printf("  --%s %s", option_names[use->id], use->value ? use->value : "");
        g_auto(GStrv) lines = g_strsplit(use->help, "\n", -1);
        for (char **line = lines; *line; line++, column = 0)
            printf("%*s%s\n", HELP_COLUMN - column, "", *line);
    }
    printf("%-*sprint this\n", HELP_COLUMN, "  --help");
}

void usage_fail(const Options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tool_fail(TOOL_EXIT_USAGE, "%s\nTry 'tenure-lab %s --help'.", message, commands[options->command].name);
}

static Command find_command(const char *word)
{
    if (!word) {
        print_overview(stderr);
        exit(TOOL_EXIT_USAGE);
    }
    for (Command command = 0; command < COMMAND_COUNT; command++)
        if (strcmp(word, commands[command].name) == 0)
            return command;
    if (strcmp(word, "--version") == 0)
        puts("tenure-lab " TENURE_VERSION);
    else if (g_strv_contains((const char *[]){"--help", "-h", "help", nullptr}, word))
        print_overview(stdout);
    else
        tool_fail(TOOL_EXIT_USAGE, "'%s' is not a command.\nTry 'tenure-lab --help'.", word);
    exit(0);
}

static void add_value(Options *options, const OptionUse *use, const char *value)
{
    if (options->values[use->id]->len && !(use->value && g_str_has_suffix(use->value, "...")))
        usage_fail(options, "--%s is given twice.", option_names[use->id]);
    if (value && !*value)
        usage_fail(options, "--%s needs a value.", option_names[use->id]);
    strings_add(options->values[use->id], "%s", value ? value : "");
}

static void read_options(Options *options, int argc, char **argv)
{
    enum { OPERAND = 1, FIRST_USE = 256 };
    struct option table[G_N_ELEMENTS(uses) + 2] = {{"help", no_argument, nullptr, 'h'}}, *row = table + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        if (applies(&uses[i], options->command))
            *row++ = (struct option){option_names[uses[i].id], uses[i].value != nullptr, nullptr, FIRST_USE + (int)i};
    for (int at = optind, found; (found = getopt_long(argc, argv, "-:h", table, nullptr)) != -1; at = optind) {
        if (found == 'h') {
            print_help(options->command);
            exit(0);
        }
        if (found == OPERAND)
            strings_add(options->operands, "%s", optarg);
        else if (found == ':')
            usage_fail(options, "%s needs a value.", argv[at]);
        else if (found >= FIRST_USE)
            add_value(options, &uses[found - FIRST_USE], optarg);
        else
            usage_fail(options, "'%s' is not an option of %s.%s", argv[at], argv[0],
                       RUNS_A_JOB & 1U << options->command ? " The JVM's arguments go after '--'." : "");
    }
}

Options options_parse(int argc, char **argv)
{
    Options options = {.command = find_command(argv[1]), .operands = strings_new()};
    for (int id = 0; id < OPTION_COUNT; id++)
        options.values[id] = strings_new();
    int ours = 2;
    while (ours < argc && strcmp(argv[ours], "--") != 0)
        ours++;
    read_options(&options, ours - 1, argv + 1);
    options.jvm_arguments = argv + MIN(ours + 1, argc);
    if (!(RUNS_A_JOB & 1U << options.command)) {
        for (char **word = options.jvm_arguments; *word; word++)
            strings_add(options.operands, "%s", *word);
    } else if (options.operands->len) {
        usage_fail(&options, "'%s' is not expected. The JVM's arguments go after '--'.",
                   (char *)options.operands->pdata[0]);
    } else if (!*options.jvm_arguments) {
        usage_fail(&options, "there is no job to run. Put the JVM's arguments after '--', as in: -- -jar app.jar");
    }
    return options;
}

void options_clear(Options *options)
{
    for (int id = 0; id < OPTION_COUNT; id++)
        g_ptr_array_unref(options->values[id]);
    g_ptr_array_unref(options->operands);
}

const char *option_text(const Options *options, OptionId id)
{
    return options->values[id]->len ? options->values[id]->pdata[0] : nullptr;
}

int option_integer(const Options *options, OptionId id, int least, int most, int fallback)
{
    gint64 value = fallback;
    const char *text = option_text(options, id);
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &value, nullptr))
        usage_fail(options, "--%s takes a whole number from %d to %d, not '%s'.", option_names[id], least, most, text);
    return (int)value;
}

double option_seconds(const Options *options, OptionId id, double fallback)
{
    g_autofree char *name = g_strconcat("--", option_names[id], nullptr);
    return tool_duration_option(name, option_text(options, id), fallback);
}
