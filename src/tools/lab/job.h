/* job.h: the user's program, and the command that runs it on a JVM with the laboratory's flags. */
#ifndef TENURE_TOOLS_LAB_JOB_H
#define TENURE_TOOLS_LAB_JOB_H
#include <glib.h>

typedef struct {
    char *name;
    GStrv words; /* an absolute path, and the options that this JVM always gets */
} Jvm;

/* Reads "[NAME=]PATH [OPTION...]", where PATH is a program or a Java home. NULL stands for the Tenure beside us.
 * Exits if there is no such JVM. */
Jvm jvm_find(const char *text);
void jvm_clear(Jvm *jvm);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Jvm, jvm_clear)

typedef struct {
    char **arguments;
    const char *directory; /* NULL for ours */
    bool has_fixed_heap;   /* -Xms follows -Xmx */
} Job;

/* What the job's own VM options, or else the environment's, set `name` to, such as "Xmx" or "GCTimeRatio"; or NULL. */
const char *job_setting(const Job *job, const char *name);

/* Exits if an @file or _JAVA_OPTIONS, which come after our flags, would undo our setting of `name`. */
void job_require_settable(const Job *job, const char *name);
void job_require_flags_settable(const Job *job, const char *const *flags);

/* `flags`, with an -Xms if the job's must follow an -Xmx among them. */
GPtrArray *job_complete_flags(const Job *job, const char *const *flags);

/* Those go after the job's own VM options, so they win. */
GPtrArray *job_command(const Job *job, const Jvm *jvm, const char *const *flags);
#endif
