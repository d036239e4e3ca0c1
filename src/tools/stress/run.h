/* run.h: one run of the program under a seed, and what its ScheduleLog says. */
#ifndef TENURE_TOOLS_STRESS_RUN_H
#define TENURE_TOOLS_STRESS_RUN_H
#include "tools/common/child.h"

typedef struct {
    char *launcher;
    char **arguments; /* the user's, for the VM */
    double timeout_seconds;
    int jobs;
} Program;

/* The fields of a `step` or `chosen` line of the log. */
enum { STEP_KIND, STEP_WHAT, STEP_THREAD, STEP_FIRST_FRAME };

typedef struct {
    gint64 seed;
    ChildResult child;
    char *strategy;
    char **failure;     /* the fields of that line; NULL if the VM wrote none */
    GPtrArray *choices; /* of strings */
    GPtrArray *steps;   /* of arrays of fields */
    GPtrArray *outside_inputs;
    bool is_truncated;
} Run;

/* With `choices`, the VM makes only those. It is killed if `*stop` becomes true. */
Run *run_program(const Program *program, gint64 seed, const GPtrArray *choices, const gint *stop);

/* A file in memory, so that an interrupted search leaves nothing behind. A child can open it by its path. */
typedef struct {
    int descriptor;
    char *path;
} RunFile;

RunFile run_file_open(void);
void run_file_close(RunFile *file);

/* The parts of run_program. `option` may be NULL. The caller frees each result. */
char **run_command(const Program *program, gint64 seed, const RunFile *log, const char *option);
char *run_join_choices(const GPtrArray *choices);
Run *run_from_log(gint64 seed, ChildResult child, const RunFile *log);

void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

bool run_has_failed(const Run *run);

/* Such as "deadlock" or "exit code 3". Runs that fail alike have the same one. The caller frees it. */
char *run_describe_failure(const Run *run);

/* The shell command that repeats the run, from its seed alone or with its choices, and with the same empty input.
 * The caller frees it. */
char *run_replay_command(const Program *program, const Run *run, bool has_choices);
#endif
