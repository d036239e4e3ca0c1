/* cluster.c: the commands that spread a sweep over machines: one carries out a single run, one gathers them. */
#include "tools/common/tool.h"
#include "tools/lab/options.h"
#include "tools/lab/page.h"
#include "tools/lab/sweep_report.h"
#include "tools/lab/wording.h"
#include <stdio.h>

/* A run that crashes is a result like any other, so the scheduler sees success and does not try again. */
int command_run(const Options *options)
{
    if (options->operands->len != 2)
        usage_fail(options, "give a sweep's folder and the number of a run.");
    g_auto(Store) store = store_open(options->operands->pdata[0]);
    gint64 run;
    if (!g_ascii_string_to_signed(options->operands->pdata[1], 10, 1, plan_run_count(&store.plan), &run, nullptr))
        usage_fail(options, "the sweep has runs 1 to %d, and no run '%s'.", plan_run_count(&store.plan),
                   (char *)options->operands->pdata[1]);
    Progress progress = progress_start(0, 1, 0);
    if (store.records[run].is_finished || !store_run(&store, (int)run, &progress))
        fprintf(stderr, "Run %d is already finished, or under way; it is left as it is.\n", (int)run);
    return 0;
}

static bool is_same_record(const Record *a, const Record *b)
{
    return a->host == b->host && a->finished_at == b->finished_at && a->outcome.status == b->outcome.status &&
           !(a->outcome.measures[MEASURE_WALL] < b->outcome.measures[MEASURE_WALL] ||
             a->outcome.measures[MEASURE_WALL] > b->outcome.measures[MEASURE_WALL]);
}

static void gather(Store *store, const char *folder)
{
    g_auto(Store) other = store_open(folder);
    size_t taken = 0, rivals = 0;
    for (int run = 1, count = plan_run_count(&other.plan); run <= count; run++) {
        if (!other.records[run].is_finished)
            continue;
        if (store->records[run].is_finished) {
            rivals += !is_same_record(&store->records[run], &other.records[run]);
        } else {
            store_import(store, &other, run);
            taken++;
        }
    }
    if (taken)
        fprintf(stderr, "Took %s from %s.\n", say_count(taken, "run").text, folder);
    if (rivals)
        fprintf(stderr, "Left %s in %s, since %s already has results for them.\n", say_count(rivals, "run").text,
                folder, store->folder);
}

/* Exits unless the folder's sweep is the same as `plan`, which takes on its repeats if they are more. */
static void require_same_sweep(Plan *plan, const char *first, const char *folder)
{
    g_auto(Store) other = store_open(folder);
    const char *difference = plan_difference(plan, &other.plan);
    if (difference)
        tool_fail(TOOL_EXIT_FAILURE, "%s holds a different sweep from %s, with %s. Nothing was merged.", folder, first,
                  difference);
    plan->repeats = MAX(plan->repeats, other.plan.repeats);
}

int command_merge(const Options *options)
{
    char **folders = (char **)options->operands->pdata;
    if (!*folders)
        usage_fail(options, "give the folders of the sweep.");
    page_require_chart_library();
    const char *target = option_text(options, OPTION_OUT) ?: *folders;
    g_auto(Store) first = store_open(*folders);
    for (char **folder = folders + 1; *folder; folder++)
        require_same_sweep(&first.plan, *folders, *folder);
    store_lock(target);
    if (store_exists(target))
        require_same_sweep(&first.plan, *folders, target);
    store_write_plan(target, &first.plan);

    g_auto(Store) store = store_open(target);
    for (char **folder = folders; *folder; folder++)
        gather(&store, *folder);
    return sweep_report_write(&store);
}
