/* child.h: runs a program to its end, or to a time limit, and leaves none of its processes behind.
 * The child leads a process group of its own, which is killed when the child ends and when this process gets SIGINT,
 * SIGTERM, SIGHUP or SIGQUIT. If this process is killed outright, the kernel kills the child itself.
 * Several threads may each run a child at once. */
#ifndef TENURE_TOOLS_COMMON_CHILD_H
#define TENURE_TOOLS_COMMON_CHILD_H
#include <glib.h>

enum {
    CHILD_MAX_AT_ONCE = 1024,
    CHILD_KEPT_BYTES = 1 << 20, /* the end of each output stream that is always kept */
};

typedef struct {
    const char *const *argv; /* ends in NULL; a program name without a slash is searched for in PATH */
    const char *const *envp; /* NULL for ours */
    const char *directory;   /* NULL for ours */
    double timeout_seconds;  /* 0 for no limit */
    bool merges_streams;     /* standard error goes into `out` as well */

    /* Optional. Sees each line of both streams, without its newline, and returns false to have the child killed. */
    bool (*on_line)(const char *line, void *context);
    /* Optional. Called about once a second. */
    void (*on_tick)(void *context);
    void *context;
    /* Optional. The child is killed soon after another thread has set this. */
    const gint *stop;
} ChildSpec;

typedef enum { CHILD_EXITED, CHILD_SIGNALLED, CHILD_TIMED_OUT, CHILD_STOPPED_BY_CALLER } ChildEnd;

typedef struct {
    ChildEnd end;
    int code; /* the exit code after CHILD_EXITED, otherwise the signal */
    double wall_seconds, user_seconds, system_seconds;
    gint64 peak_resident_bytes;
    GString *out, *err;
} ChildResult;

/* Standard input is empty. Returns false, with `error` set and `result` untouched, if the program cannot be started. */
bool child_run(const ChildSpec *spec, ChildResult *result, GError **error);

/* Such as "exit code 1" or "killed by SIGSEGV". The caller frees it. */
char *child_describe_end(const ChildResult *result);

void child_result_clear(ChildResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChildResult, child_result_clear)
#endif
