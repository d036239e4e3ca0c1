#include "tools/lab/trial.h"
#include "tools/common/child.h"
#include "tools/common/tool.h"
#include "tools/lab/figures.h"
#include "tools/lab/files.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"
#include <math.h>
#include <signal.h>
#include <unistd.h>

const char *const status_names[STATUS_COUNT] = {"ok", "crash", "timeout", "oom"};
#define AS_NAME(NAME, name) #name,
const char *const measure_names[MEASURE_COUNT] = {MEASURES(AS_NAME)};

enum { DETAIL_BYTES = sizeof((Outcome *)nullptr)->detail };

/* What the output has shown so far. */
typedef struct {
    const Trial *trial;
    bool saw_uncaught, thread_ran_out;
    char memory_line[DETAIL_BYTES], error_line[DETAIL_BYTES];
} Watch;

static void copy_text(char to[DETAIL_BYTES], const char *from)
{
    g_autofree char *valid = g_utf8_make_valid(from, -1);
    g_strlcpy(to, g_strstrip(valid), DETAIL_BYTES);
    for (char *at = to; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    const char *end;
    g_utf8_validate(to, -1, &end); /* the cut may have split a character */
    to[end - to] = '\0';
}

static const char *find_any(const char *line, const char *const *needles)
{
    for (const char *found; *needles; needles++)
        if ((found = strstr(line, *needles)))
            return found;
    return nullptr;
}

/* ExitOnOutOfMemoryError covers the heap and metadata. Direct buffers and threads show only in the output, where a
 * thread's death by one is told from a program's talk of one. Those that wait for a dead thread may hang. */
static bool watch_line(const char *line, void *context)
{
    static const char *const memory[] = {"java.lang.OutOfMemoryError", "Too small maximum heap",
                                         "Too small initial heap", "GC triggered before VM initialization completed",
                                         nullptr};
    static const char *const uncaught[] = {"Exception in thread \"", "thrown from the UncaughtExceptionHandler",
                                           nullptr};
    static const char *const errors[] = {
        "Exception in thread \"", "Error: ",  "error: ", "Unrecognized ", "A fatal error",
        "Improperly specified",   "Invalid ", nullptr};
    Watch *watch = context;
    bool is_uncaught = find_any(line, uncaught) || (watch->saw_uncaught && g_str_has_prefix(line, "Caused by: "));
    watch->saw_uncaught = is_uncaught || (watch->saw_uncaught && *line == '\t');
    const char *complaint = find_any(line, memory);
    if (complaint)
        copy_text(watch->memory_line, complaint);
    if (!*watch->error_line && find_any(line, errors))
        copy_text(watch->error_line, line);
    watch->thread_ran_out |= complaint && is_uncaught;
    return !watch->thread_ran_out;
}

static void show_progress(void *context)
{
    const Trial *trial = ((Watch *)context)->trial;
    progress_show(trial->progress, "%s", trial->label);
}

static const char *last_line(GString *output)
{
    const char *newline = strrchr(g_strchomp(output->str), '\n');
    return newline ? newline + 1 : output->str;
}

static void judge(Outcome *outcome, const ChildResult *result, const Watch *watch)
{
    if (result->end == CHILD_EXITED && result->code == 0 && !watch->thread_ran_out)
        return;
    if (watch->thread_ran_out || (result->end == CHILD_EXITED && *watch->memory_line)) {
        outcome->status = STATUS_OOM;
        copy_text(outcome->detail, watch->memory_line);
        return;
    }
    outcome->status = result->end == CHILD_TIMED_OUT ? STATUS_TIMEOUT : STATUS_CRASH;
    const char *words = outcome->status == STATUS_TIMEOUT ? ""
                        : *watch->error_line              ? watch->error_line
                                                          : last_line(result->out);
    g_autofree char *end = child_describe_end(result), *detail = g_strconcat(end, *words ? ": " : "", words, nullptr);
    copy_text(outcome->detail, detail);
}

static void measure(double *measures, const ChildResult *result, const char *log_path)
{
    measures[MEASURE_WALL] = result->wall_seconds;
    measures[MEASURE_CPU] = result->user_seconds + result->system_seconds;
    measures[MEASURE_RESIDENT] = (double)result->peak_resident_bytes / MEGABYTE;
    g_autoptr(GcLog) log = gc_log_read((const char *[]){log_path, nullptr}, nullptr);
    if (!log || !log->has_beginning)
        return;
    Figures figures = figures_of(log);
    measures[MEASURE_PAUSES] = (double)figures.pauses.count;
    measures[MEASURE_FULL_PAUSES] = (double)figures.kind_counts[PAUSE_FULL];
    measures[MEASURE_PAUSE_TOTAL] = figures.pauses.total_seconds * 1e3;
    measures[MEASURE_PAUSE_P99] = figures.pauses.p99_seconds * 1e3;
    measures[MEASURE_PAUSE_MAX] = figures.pauses.longest_seconds * 1e3;
    measures[MEASURE_ALLOCATED] = figures.allocated_bytes / MEGABYTE;
    measures[MEASURE_PEAK_USED] = figures.peak_used_bytes / MEGABYTE;
    measures[MEASURE_PEAK_AFTER] = figures.peak_after_bytes / MEGABYTE;
    measures[MEASURE_HEAP_LIMIT] = log->max_heap_bytes / MEGABYTE;
}

/* The log is a local file without a name: no network is written to in a pause, nothing is left if we are killed, and
 * the path has no character that -Xlog would interpret. */
static int open_scratch_log(void)
{
    GError *error = nullptr;
    g_autofree char *path = nullptr;
    int fd = g_file_open_tmp("tenure-lab-XXXXXX", &path, &error);
    if (fd < 0)
        tool_fail(TOOL_EXIT_FAILURE, "%s", error->message);
    unlink(path);
    return fd;
}

static Outcome run_once(const Trial *trial)
{
    int log_fd = open_scratch_log();
    g_autofree char *log_path = g_strdup_printf("/proc/%d/fd/%d", getpid(), log_fd);
    g_autoptr(GPtrArray) flags = strings_new();
    for (const char *const *flag = trial->flags; *flag; flag++)
        strings_add(flags, "%s", *flag);
    strings_add(flags, "-Xlog:gc*,gc+age=trace:file=%s:uptime,level,tags:filecount=0", log_path);
    g_autoptr(GPtrArray) command = job_command(trial->job, trial->jvm, (const char **)flags->pdata);

    Watch watch = {.trial = trial};
    ChildSpec spec = {.argv = (const char **)command->pdata,
                      .directory = trial->job->directory,
                      .timeout_seconds = trial->timeout_seconds,
                      .merges_streams = true,
                      .on_line = watch_line,
                      .on_tick = show_progress,
                      .context = &watch};
    g_auto(ChildResult) result = {};
    GError *error = nullptr;
    if (!child_run(&spec, &result, &error))
        tool_fail(TOOL_EXIT_FAILURE, "%s", error->message);

    if (trial->output_path)
        file_write(trial->output_path, result.out->str, result.out->len);
    if (trial->log_path)
        file_copy(log_path, trial->log_path);
    Outcome outcome = {STATUS_OK};
    for (int i = 0; i < MEASURE_COUNT; i++)
        outcome.measures[i] = NAN;
    judge(&outcome, &result, &watch);
    if (outcome.status == STATUS_OK)
        measure(outcome.measures, &result, log_path);
    close(log_fd);
    return outcome;
}

static volatile sig_atomic_t was_suspended;

static void note_suspension(G_GNUC_UNUSED int number)
{
    was_suspended = true;
}

/* The time for which we stood still, as after Ctrl-Z, would count as the job's. */
Outcome trial_run(const Trial *trial)
{
    signal(SIGCONT, note_suspension);
    for (;;) {
        was_suspended = false;
        Outcome outcome = run_once(trial);
        if (!was_suspended)
            return outcome;
        progress_note(trial->progress, "%s: suspended, so it is run again", trial->label);
    }
}

void trial_announce(Progress *progress, const char *label, const Outcome *outcome)
{
    const double *measures = outcome->measures;
    progress->done++;
    if (outcome->status != STATUS_OK)
        progress_note(progress, "%s: %s (%s)", label, status_names[outcome->status], outcome->detail);
    else
        progress_note(progress, "%s: ok, %s, %s resident%s%s", label, say_seconds(measures[MEASURE_WALL]).text,
                      say_bytes(measures[MEASURE_RESIDENT] * MEGABYTE).text,
                      measures[MEASURE_PAUSES] > 0 ? ", longest pause " : "",
                      measures[MEASURE_PAUSES] > 0 ? say_seconds(measures[MEASURE_PAUSE_MAX] / 1e3).text : "");
}
