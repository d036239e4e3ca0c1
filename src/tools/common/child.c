/* child.c: a thread waits for the child without reaping it, so its group id stays ours until the group is killed. */
#include "tools/common/child.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, STOP_MILLIS = 10, TICK_MILLIS = 1000 };

typedef struct {
    int fd; /* -1 once closed */
    GString *kept, *line;
} Stream;

typedef struct {
    const ChildSpec *spec;
    pid_t parent, pid;
    int ended_fd;
    gint64 ended_micros; /* written by the waiting thread, read after it is joined */
    Stream streams[2];
    bool is_unwanted;
} Child;

/* The groups that a signal must kill; 0 is a free entry. */
static gint live_groups[CHILD_MAX_AT_ONCE];

static void kill_groups_and_die(int number)
{
    for (int i = 0; i < CHILD_MAX_AT_ONCE; i++) {
        pid_t group = g_atomic_int_get(&live_groups[i]);
        if (group)
            kill(-group, SIGKILL);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static gpointer catch_signals(G_GNUC_UNUSED gpointer unused)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], kill_groups_and_die) == SIG_IGN) /* as under nohup */
            signal(numbers[i], SIG_IGN);
    return nullptr;
}

static gint *register_group(pid_t group)
{
    for (int i = 0; i < CHILD_MAX_AT_ONCE; i++)
        if (g_atomic_int_compare_and_exchange(&live_groups[i], 0, group))
            return &live_groups[i];
    g_error("more than %d children at once", CHILD_MAX_AT_ONCE);
}

/* Runs in the child, between fork and exec. */
static void set_up_child(gpointer data)
{
    const Child *child = data;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != child->parent)
        _exit(1);
    if (child->spec->merges_streams)
        dup2(STDOUT_FILENO, STDERR_FILENO);
}

static gpointer wait_for_end(gpointer data)
{
    Child *child = data;
    siginfo_t info;
    TEMP_FAILURE_RETRY(waitid(P_PID, child->pid, &info, WEXITED | WNOWAIT));
    child->ended_micros = g_get_monotonic_time();
    eventfd_write(child->ended_fd, 1);
    return nullptr;
}

static void pass_line(Child *child, Stream *stream)
{
    if (!child->spec->on_line(stream->line->str, child->spec->context))
        child->is_unwanted = true;
    g_string_truncate(stream->line, 0);
}

static void split_lines(Child *child, Stream *stream, const char *bytes, const char *end)
{
    for (const char *newline; (newline = memchr(bytes, '\n', end - bytes)); bytes = newline + 1) {
        g_string_append_len(stream->line, bytes, newline - bytes);
        pass_line(child, stream);
    }
    g_string_append_len(stream->line, bytes, end - bytes);
    if (stream->line->len > CHILD_KEPT_BYTES)
        pass_line(child, stream);
}

/* Returns whether there was anything to read. */
static bool read_stream(Child *child, Stream *stream)
{
    char chunk[CHUNK_BYTES];
    ssize_t length = stream->fd < 0 ? -1 : read(stream->fd, chunk, sizeof chunk);
    if (length == 0) {
        close(stream->fd);
        stream->fd = -1;
    }
    if (length <= 0)
        return false;
    g_string_append_len(stream->kept, chunk, length);
    if (stream->kept->len > 2 * (gsize)CHILD_KEPT_BYTES)
        g_string_erase(stream->kept, 0, (gssize)stream->kept->len - CHILD_KEPT_BYTES);
    if (child->spec->on_line)
        split_lines(child, stream, chunk, chunk + length);
    return true;
}

static ChildEnd watch(Child *child, gint64 start_micros)
{
    const ChildSpec *spec = child->spec;
    gint64 next_tick = 0;
    while (!child->is_unwanted && !(spec->stop && g_atomic_int_get(spec->stop))) {
        gint64 elapsed = (g_get_monotonic_time() - start_micros) / 1000;
        double left = spec->timeout_seconds > 0 ? spec->timeout_seconds * 1000 - (double)elapsed : TICK_MILLIS;
        if (spec->on_tick && elapsed >= next_tick) {
            spec->on_tick(spec->context);
            next_tick = elapsed + TICK_MILLIS;
        }
        struct pollfd fds[] = {
            {child->streams[0].fd, POLLIN, 0}, {child->streams[1].fd, POLLIN, 0}, {child->ended_fd, POLLIN, 0}};
        poll(fds, G_N_ELEMENTS(fds), (int)CLAMP(left + 1, 0, spec->stop ? STOP_MILLIS : TICK_MILLIS));
        if (fds[2].revents)
            return CHILD_EXITED;
        if (left <= 0)
            return CHILD_TIMED_OUT;
        for (int i = 0; i < 2; i++)
            if (fds[i].revents)
                read_stream(child, &child->streams[i]);
    }
    return CHILD_STOPPED_BY_CALLER;
}

/* A process that left the group may hold the pipe open and go on writing, so only what a pipe can hold is read. */
static GString *finish_stream(Child *child, Stream *stream)
{
    for (int i = 0; i <= CHILD_KEPT_BYTES / CHUNK_BYTES && read_stream(child, stream); i++)
        ;
    if (stream->line->len)
        pass_line(child, stream);
    if (stream->fd >= 0)
        close(stream->fd);
    g_string_free(stream->line, TRUE);
    return stream->kept;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

bool child_run(const ChildSpec *spec, ChildResult *result, GError **error)
{
    static GOnce signals = G_ONCE_INIT;
    g_once(&signals, catch_signals, nullptr);

    Child child = {.spec = spec, .parent = getpid()};
    gint64 start_micros = g_get_monotonic_time();
    if (!g_spawn_async_with_pipes(spec->directory, (char **)spec->argv, (char **)spec->envp,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, set_up_child,
                                  &child, &child.pid, nullptr, &child.streams[0].fd, &child.streams[1].fd, error))
        return false;
    gint *entry = register_group(child.pid);
    for (Stream *stream = child.streams; stream < child.streams + 2; stream++) {
        fcntl(stream->fd, F_SETFL, O_NONBLOCK);
        stream->kept = g_string_new(nullptr);
        stream->line = g_string_new(nullptr);
    }
    child.ended_fd = eventfd(0, EFD_CLOEXEC);
    if (child.ended_fd < 0)
        g_error("eventfd: %s", g_strerror(errno));
    GThread *waiter = g_thread_new("child", wait_for_end, &child);

    ChildEnd end = watch(&child, start_micros);
    kill(-child.pid, SIGKILL);
    g_thread_join(waiter);
    g_atomic_int_set(entry, 0);
    close(child.ended_fd);

    int status = 0;
    struct rusage usage = {};
    TEMP_FAILURE_RETRY(wait4(child.pid, &status, 0, &usage));
    *result = (ChildResult){
        .end = end == CHILD_EXITED && WIFSIGNALED(status) ? CHILD_SIGNALLED : end,
        .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
        .wall_seconds = (double)(child.ended_micros - start_micros) / G_USEC_PER_SEC,
        .user_seconds = seconds_of(usage.ru_utime),
        .system_seconds = seconds_of(usage.ru_stime),
        .peak_resident_bytes = usage.ru_maxrss * 1024,
    };
    result->out = finish_stream(&child, &child.streams[0]);
    result->err = finish_stream(&child, &child.streams[1]);
    return true;
}

char *child_describe_end(const ChildResult *result)
{
    switch (result->end) {
    case CHILD_EXITED:
        return g_strdup_printf("exit code %d", result->code);
    case CHILD_SIGNALLED:
        if (!sigabbrev_np(result->code))
            return g_strdup_printf("killed by signal %d", result->code);
        return g_strdup_printf("killed by SIG%s", sigabbrev_np(result->code));
    case CHILD_TIMED_OUT:
        return g_strdup_printf("timed out after %.1f s", result->wall_seconds);
    default:
        return g_strdup("stopped early");
    }
}

void child_result_clear(ChildResult *result)
{
    if (result->out) {
        g_string_free(result->out, TRUE);
        g_string_free(result->err, TRUE);
    }
    *result = (ChildResult){};
}
