/* options.h: the command line. One list of commands and one of options give the parser and the help. */
#ifndef TENURE_TOOLS_LAB_OPTIONS_H
#define TENURE_TOOLS_LAB_OPTIONS_H
#include <glib.h>

/*    name, function, operands, what it does */
#define LAB_COMMANDS(X)                                                                                            \
    X(MINHEAP, minheap, "[OPTION...] -- JVM-ARGS", "Find the smallest heap that runs the job, and print it last.") \
    X(SWEEP, sweep, "--vary NAME=A,B... --out DIR [OPTION...] -- JVM-ARGS",                                        \
      "Run a grid of settings, and write DIR/results.csv and DIR/report.html.")                                    \
    X(TUNE, tune, "--goal GOAL [OPTION...] -- JVM-ARGS",                                                           \
      "Search for the best flags, and confirm them against the defaults.")                                         \
    X(REPORT, report, "GC-LOG... [--out FILE]", "Sum up one run from its GC log, and make its page.")              \
    X(RUN, run, "DIR NUMBER", "Carry out one run of a sweep; sweep --list prints these commands.")                 \
    X(MERGE, merge, "DIR... [--out DIR]",                                                                          \
      "Gather the runs of a sweep's copies, and write its results.csv and report.html.")

#define AS_COMMAND(NAME, ...) COMMAND_##NAME,
typedef enum { LAB_COMMANDS(AS_COMMAND) COMMAND_COUNT } Command;
#undef AS_COMMAND

typedef enum {
    OPTION_BUDGET,
    OPTION_FIXED_HEAP,
    OPTION_FORCE,
    OPTION_GOAL,
    OPTION_LIST,
    OPTION_MAX_SLOWDOWN,
    OPTION_MIN_HEAP,
    OPTION_OUT,
    OPTION_RUNS,
    OPTION_TIMEOUT,
    OPTION_VARY,
    OPTION_VM,
    OPTION_COUNT
} OptionId;

typedef struct {
    Command command;
    GPtrArray *values[OPTION_COUNT]; /* a switch has one empty value */
    GPtrArray *operands;
    char **jvm_arguments; /* what follows "--" */
} Options;

/* Exits after --help, --version or a mistake. */
Options options_parse(int argc, char **argv);
void options_clear(Options *options);

/* NULL if the option was not given. */
const char *option_text(const Options *options, OptionId id);
int option_integer(const Options *options, OptionId id, int least, int most, int fallback);
double option_seconds(const Options *options, OptionId id, double fallback);

/* Prints the message, and where to find help. */
G_GNUC_NORETURN G_GNUC_PRINTF(2, 3) void usage_fail(const Options *options, const char *format, ...);

/* Each returns the exit code. */
#define AS_FUNCTION(NAME, name, ...) int command_##name(const Options *options);
LAB_COMMANDS(AS_FUNCTION)
#undef AS_FUNCTION
#endif
