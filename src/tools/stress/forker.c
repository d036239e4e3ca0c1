#include "tools/stress/forker.h"
#include "tools/common/tool.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOP_CHECK_MILLIS = 2, NO_REPLY = -1 };

/* A VM that forks, and the thread that waits for its end. It serves one job at a time. */
typedef struct {
    gint64 start;
    char **words;
    RunFile log;
    int requests[2], replies[2];
    GThread *thread;
    gint stop;
} Parent;

static GMutex mutex;
static GQueue idle_parents; /* guarded by the mutex */
static gint has_given_up;

static gpointer run_parent(gpointer data)
{
    Parent *parent = data;
    g_auto(ChildResult) result = {};
    child_run(&(ChildSpec){.argv = (const char *const *)parent->words, .stop = &parent->stop}, &result, nullptr);
    if (write(parent->replies[1], &(int){NO_REPLY}, sizeof(int)) < 0)
        tool_fail(TOOL_EXIT_USAGE, "cannot write to a pipe: %s", g_strerror(errno));
    return nullptr;
}

static Parent *start_parent(const Program *program, gint64 start)
{
    Parent *parent = g_new0(Parent, 1);
    parent->start = start;
    parent->log = run_file_open();
    if (pipe2(parent->requests, O_CLOEXEC) || pipe2(parent->replies, O_CLOEXEC))
        tool_fail(TOOL_EXIT_USAGE, "cannot make a pipe: %s", g_strerror(errno));
    g_autofree char *pipes = g_strdup_printf("-XX:ScheduleForkPipes=/proc/%d/fd/%d,/proc/%d/fd/%d", getpid(),
                                             parent->requests[0], getpid(), parent->replies[1]);
    parent->words = run_command(program, start * SEEDS_PER_START, &parent->log, pipes);
    parent->thread = g_thread_new("parent", run_parent, parent);
    return parent;
}

static void end_parent(Parent *parent)
{
    g_atomic_int_set(&parent->stop, true);
    close(parent->requests[1]);
    g_thread_join(parent->thread);
    close(parent->requests[0]);
    close(parent->replies[0]);
    close(parent->replies[1]);
    run_file_close(&parent->log);
    g_strfreev(parent->words);
    g_free(parent);
}

/* CHILD_EXITED once there is a reply. `stop` may be NULL. */
static ChildEnd await_reply(const Parent *parent, double timeout_seconds, const gint *stop)
{
    gint64 end_micros = g_get_monotonic_time() + (gint64)(MIN(timeout_seconds, G_MAXINT) * G_USEC_PER_SEC);
    while (poll(&(struct pollfd){parent->replies[0], POLLIN, 0}, 1, STOP_CHECK_MILLIS) <= 0) {
        if (stop && g_atomic_int_get(stop))
            return CHILD_STOPPED_BY_CALLER;
        if (g_get_monotonic_time() >= end_micros)
            return CHILD_TIMED_OUT;
    }
    return CHILD_EXITED;
}

/* NO_REPLY if the VM has ended. */
static int read_reply(const Parent *parent)
{
    int reply;
    return TEMP_FAILURE_RETRY(read(parent->replies[0], &reply, sizeof reply)) == sizeof reply ? reply : NO_REPLY;
}

static Parent *take_idle_parent(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    return g_queue_pop_head(&idle_parents);
}

static Parent *find_parent(const Program *program, gint64 start)
{
    Parent *parent = take_idle_parent();
    if (parent && parent->start == start)
        return parent;
    g_clear_pointer(&parent, end_parent);
    parent = start_parent(program, start);
    if (await_reply(parent, program->timeout_seconds, nullptr) != CHILD_EXITED || read_reply(parent) == NO_REPLY)
        g_clear_pointer(&parent, end_parent);
    return parent;
}

/* NULL if the VM has ended. A run that is not wanted any more is killed, and its parent is spared. */
static Run *fork_run(Parent *parent, double timeout_seconds, gint64 seed, const GPtrArray *choices, const gint *stop)
{
    g_autofree char *list = choices ? run_join_choices(choices) : nullptr;
    dprintf(parent->requests[1], "%" G_GINT64_FORMAT "%s%s\n", seed, list ? " " : "", list ?: "");
    pid_t pid = read_reply(parent);
    if (pid <= 0)
        return nullptr;
    ChildResult result = {.end = await_reply(parent, timeout_seconds, stop)};
    if (result.end != CHILD_EXITED)
        kill(pid, SIGKILL);
    int status = read_reply(parent);
    if (status == NO_REPLY)
        return nullptr;
    if (result.end == CHILD_EXITED) {
        result.end = WIFSIGNALED(status) ? CHILD_SIGNALLED : CHILD_EXITED;
        result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    return run_from_log(seed, result, &parent->log);
}

Run *forker_run(const Program *program, gint64 seed, const GPtrArray *choices, const gint *stop)
{
    if (seed < SEEDS_PER_START || g_atomic_int_get(&has_given_up))
        return nullptr;
    Parent *parent = find_parent(program, seed / SEEDS_PER_START);
    if (!parent) {
        forker_give_up();
        return nullptr;
    }
    Run *run = fork_run(parent, program->timeout_seconds, seed, choices, stop);
    if (!run) {
        end_parent(parent);
        return nullptr;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    g_queue_push_head(&idle_parents, parent);
    return run;
}

void forker_give_up(void)
{
    g_atomic_int_set(&has_given_up, true);
}

void forker_shut_down(void)
{
    g_queue_clear_full(&idle_parents, (GDestroyNotify)end_parent);
}
