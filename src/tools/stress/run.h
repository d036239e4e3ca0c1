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

/* With `choices`, the VM makes only those. It is killed within a second of `*stop` becoming true. */
Run *run_program(const Program *program, gint64 seed, const GPtrArray *choices, const gint *stop);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

bool run_has_failed(const Run *run);

/* Such as "deadlock" or "exit code 3". Runs that fail alike have the same one. The caller frees it. */
char *run_describe_failure(const Run *run);

/* The shell command that repeats the run, from its seed alone or with its choices. The caller frees it. */
char *run_replay_command(const Program *program, const Run *run, bool has_choices);
#endif
