#include "tools/lab/minheap.h"
#include "tools/common/tool.h"
#include "tools/lab/options.h"
#include "tools/lab/trial.h"
#include <math.h>
#include <stdio.h>

enum { FIRST_GUESS_MB = 16, MAX_HEAP_MB = 1 << 24 };

typedef struct {
    Trial trial;
    Progress progress;
    int runs;
    Outcome failure; /* the latest, which is that of the largest heap that failed */
} Search;

static Outcome try_flag(Search *search, const char *flag)
{
    Trial trial = search->trial;
    trial.flags = (const char *[]){flag, nullptr};
    trial.label = flag ? flag : "as given";
    trial.progress = &search->progress;
    Outcome outcome = trial_run(&trial);
    trial_announce(&search->progress, trial.label, &outcome);
    if (outcome.status != STATUS_OK)
        search->failure = outcome;
    return outcome;
}

/* A job that thrashes or crashes in a small heap has not run in it, just like one that runs out. */
static void narrow(Search *search, HeapBounds *bounds, int heap_mb)
{
    g_autofree char *flag = g_strdup_printf("-Xmx%dm", heap_mb);
    int passed = 0;
    while (passed < search->runs && try_flag(search, flag).status == STATUS_OK)
        passed++;
    *(passed == search->runs ? &bounds->works_mb : &bounds->fails_mb) = heap_mb;
}

HeapBounds minheap_search(const Job *job, const Jvm *jvm, int runs, double timeout_seconds)
{
    job_require_settable(job, "Xmx");
    Search search = {{.job = job, .jvm = jvm, .timeout_seconds = timeout_seconds}, progress_start(0, 0, 0), runs, {}};
    Outcome first = try_flag(&search, nullptr);
    if (first.status != STATUS_OK)
        tool_fail(
            TOOL_EXIT_FAILURE, "the job fails as it is given, before its heap is made smaller: %s%s", first.detail,
            first.status == STATUS_OOM ? "\nPut a larger -Xmx among its arguments; the search goes down from there."
                                       : "");
    if (timeout_seconds == 0)
        search.trial.timeout_seconds = 10 * first.measures[MEASURE_WALL] + 10;

    /* What a collection leaves is near the answer, or above it. */
    double limit_mb = fmin(ceil(first.measures[MEASURE_HEAP_LIMIT]), MAX_HEAP_MB);
    double guess_mb = fmax(first.measures[MEASURE_PEAK_AFTER] * 1.25, FIRST_GUESS_MB);
    HeapBounds bounds = {};
    while (!bounds.works_mb) {
        if (bounds.fails_mb >= limit_mb)
            tool_fail(TOOL_EXIT_FAILURE,
                      "the job ran once, but then failed in every heap up to %dm: it does not always work.",
                      bounds.fails_mb);
        narrow(&search, &bounds, (int)fmin(guess_mb, limit_mb));
        guess_mb *= 2;
    }
    for (int range; (range = bounds.works_mb - bounds.fails_mb) > MAX(1, bounds.works_mb / 100);)
        narrow(&search, &bounds, bounds.fails_mb + range / 2);
    if (search.failure.status != STATUS_OK && search.failure.status != STATUS_OOM)
        fprintf(stderr, "With -Xmx%dm the job did not run out of memory, so it may need less: %s\n", bounds.fails_mb,
                search.failure.detail);
    return bounds;
}

int command_minheap(const Options *options)
{
    Job job = {options->jvm_arguments, nullptr, option_text(options, OPTION_FIXED_HEAP) != nullptr};
    g_auto(Jvm) jvm = jvm_find(option_text(options, OPTION_VM));
    HeapBounds bounds = minheap_search(&job, &jvm, option_integer(options, OPTION_RUNS, 1, 100, 1),
                                       option_seconds(options, OPTION_TIMEOUT, 0));
    if (bounds.fails_mb)
        fprintf(stderr, "The job fails with -Xmx%dm. The smallest heap that ran it:\n", bounds.fails_mb);
    printf("%dm\n", bounds.works_mb);
    return 0;
}
