/* sweep.c: the command that makes a plan, or resumes one, and carries out or lists its runs. */
#include "tools/common/child.h"
#include "tools/common/shell.h"
#include "tools/common/tool.h"
#include "tools/lab/json_values.h"
#include "tools/lab/minheap.h"
#include "tools/lab/options.h"
#include "tools/lab/page.h"
#include "tools/lab/results_csv.h"
#include "tools/lab/string_list.h"
#include "tools/lab/sweep_report.h"
#include "tools/lab/wording.h"
#include <math.h>
#include <stdio.h>

static void read_jvms(const Options *options, Plan *plan)
{
    const GPtrArray *others = options->values[OPTION_VM];
    if (others->len >= MAX_JVMS)
        usage_fail(options, "at most %d JVMs can be compared.", MAX_JVMS);
    plan->jvms[plan->jvm_count++] = jvm_find(nullptr);
    for (guint i = 0; i < others->len; i++) {
        Jvm jvm = jvm_find(others->pdata[i]);
        for (int k = 0; k < plan->jvm_count; k++) {
            if (strcmp(jvm.name, plan->jvms[k].name) == 0) {
                g_autofree char *taken = jvm.name;
                jvm.name = g_strdup_printf("%s #%d", taken, plan->jvm_count + 1);
            }
        }
        plan->jvms[plan->jvm_count++] = jvm;
    }
}

static void read_axes(const Options *options, Plan *plan)
{
    const GPtrArray *texts = options->values[OPTION_VARY];
    if (texts->len > MAX_AXES)
        usage_fail(options, "at most %d things can be varied.", MAX_AXES);
    for (guint i = 0; i < texts->len; i++) {
        Axis *axis = &plan->axes[plan->axis_count++];
        char *complaint = axis_parse(texts->pdata[i], axis);
        if (complaint)
            usage_fail(options, "--vary %s: %s.", (char *)texts->pdata[i], complaint);
        for (const Axis *earlier = plan->axes; earlier < axis; earlier++)
            if (strcmp(earlier->name, axis->name) == 0)
                usage_fail(options, "%s is varied twice.", axis->name);
        g_autoptr(GPtrArray) flags = strings_new();
        for (char **value = axis->values; *value; value++)
            axis_add_flags(axis, *value, 0, flags);
        job_require_flags_settable(&plan->job, (const char **)flags->pdata);
    }
}

static Plan read_plan(const Options *options)
{
    Plan plan = {.job = {g_strdupv(options->jvm_arguments), g_get_current_dir(),
                         option_text(options, OPTION_FIXED_HEAP) != nullptr},
                 .repeats = option_integer(options, OPTION_RUNS, 1, MAX_RUNS, 3),
                 .timeout_seconds = round(option_seconds(options, OPTION_TIMEOUT, 3600) * 1e6) / 1e6};
    read_jvms(options, &plan);
    read_axes(options, &plan);
    const char *min_heap = option_text(options, OPTION_MIN_HEAP);
    double bytes = 0;
    if (min_heap && (!size_parse(min_heap, &bytes) || bytes < MEGABYTE || bytes > G_MAXINT * MEGABYTE))
        usage_fail(options, "--min-heap takes a size such as 48m, not '%s'.", min_heap);
    plan.min_heap_mb = (int)ceil(bytes / MEGABYTE);
    if (plan_run_count(&plan) > MAX_RUNS)
        usage_fail(options, "the grid has more than %d runs.", MAX_RUNS);
    g_autoptr(json_t) json = plan_to_json(&plan);
    if (!json)
        usage_fail(options, "the arguments and the working directory must be in UTF-8.");
    return plan;
}

/* What the JVM says if it does not know one of the flags, or NULL. A flag that it ignores is pointed out. */
static char *find_objection(const Jvm *jvm, const GPtrArray *flags)
{
    Job job = {.arguments = (char *[]){"--version", nullptr}};
    g_autoptr(GPtrArray) command = job_command(&job, jvm, (const char *[]){nullptr});
    for (guint i = 0; i < flags->len; i++)
        g_ptr_array_insert(command, (int)command->len - 1, g_strdup(flags->pdata[i]));
    g_auto(ChildResult) result = {};
    if (!child_run(&(ChildSpec){.argv = (const char **)command->pdata, .timeout_seconds = 60}, &result, nullptr))
        return nullptr;
    const char *complaint = strstr(result.err->str, "Unrecognized "),
               *warning = strstr(result.err->str, "Tenure warning: ");
    if (warning)
        fprintf(stderr, "%.*s\n", (int)strcspn(warning, "\n"), warning);
    return complaint ? g_strndup(complaint, (strstr(complaint, "\nError") ?: strchr(complaint, 0)) - complaint)
                     : nullptr;
}

/* A misspelt name would otherwise cost a folder full of crashes. One that only some of the JVMs know is a result. */
static void refuse_unknown_flags(const Plan *plan)
{
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        if (*axis->name == 'X' || strcmp(axis->name, "flags") == 0)
            continue;
        g_autoptr(GPtrArray) flags = strings_new();
        for (char **value = axis->values; *value && !flags->len; value++)
            axis_add_flags(axis, *value, 0, flags);
        g_autofree char *objection = find_objection(&plan->jvms[0], flags);
        for (int i = 1; objection && i < plan->jvm_count; i++) {
            g_autofree char *next = find_objection(&plan->jvms[i], flags);
            if (!next)
                g_clear_pointer(&objection, g_free);
        }
        if (objection)
            tool_fail(TOOL_EXIT_USAGE, "--vary %s: %s", axis->name, objection);
    }
}

static void find_min_heap(Plan *plan)
{
    for (int i = 0; i < plan->axis_count && !plan->min_heap_mb; i++) {
        if (axis_has_multiples(&plan->axes[i])) {
            fputs("Searching for the smallest heap, which 1x stands for.\n", stderr);
            plan->min_heap_mb = minheap_search(&plan->job, &plan->jvms[0], 1, 0).works_mb;
            fprintf(stderr, "1x is %dm.\n", plan->min_heap_mb);
        }
    }
}

/* A sweep that is there already may only go on, or get more repeats. */
static void adopt_earlier(const char *folder, Plan *plan)
{
    g_auto(Store) earlier = store_open(folder);
    if (!plan->min_heap_mb)
        plan->min_heap_mb = earlier.plan.min_heap_mb;
    const char *difference =
        plan->repeats < earlier.plan.repeats ? "more --runs" : plan_difference(&earlier.plan, plan);
    if (difference)
        tool_fail(TOOL_EXIT_FAILURE,
                  "%s already holds a different sweep, with %s. Nothing was overwritten: repeat that sweep's command "
                  "to resume it, or choose another --out.",
                  folder, difference);
}

static void list_runs(const Store *store)
{
    g_autofree char *program = tool_home_path("bin/tenure-lab"),
                    *folder = g_canonicalize_filename(store->folder, nullptr);
    g_autofree char *command = shell_join((const char *[]){program, "run", folder, nullptr});
    g_autofree char *merge = shell_join((const char *[]){"tenure-lab", "merge", folder, nullptr});
    for (int run = 1, count = plan_run_count(&store->plan); run <= count; run++)
        if (!store->records[run].is_finished)
            printf("%s %d\n", command, run);
    fprintf(stderr, "When these have run: %s\n", merge);
}

static int run_the_rest(Store *store)
{
    int count = plan_run_count(&store->plan);
    if (store->finished_count)
        fprintf(stderr, "Resuming the sweep in %s: %d of %d runs are already finished, and are kept.\n", store->folder,
                store->finished_count, count);
    Progress progress = progress_start(store->finished_count, count, 0);
    for (int run = 1; run <= count; run++) {
        if (store->records[run].is_finished)
            continue;
        if (store_run(store, run, &progress))
            results_csv_write(store);
        else
            progress_note(&progress, "Another process has taken run %d.", run);
    }
    return sweep_report_write(store);
}

int command_sweep(const Options *options)
{
    const char *folder = option_text(options, OPTION_OUT);
    if (!folder)
        usage_fail(options, "--out must name a folder for the results.");
    g_auto(Plan) plan = read_plan(options);
    bool only_lists = option_text(options, OPTION_LIST);
    g_autofree char *whole_path = g_canonicalize_filename(folder, nullptr);
    if (only_lists && strchr(whole_path, '\n'))
        usage_fail(options, "each listed command must fit on a line, and the path of --out has a line break.");
    if (!only_lists)
        page_require_chart_library();
    if (!store_exists(folder))
        refuse_unknown_flags(&plan);
    store_lock(folder);
    if (store_exists(folder))
        adopt_earlier(folder, &plan);
    find_min_heap(&plan);
    store_write_plan(folder, &plan);

    g_auto(Store) store = store_open(folder);
    if (!only_lists)
        return run_the_rest(&store);
    list_runs(&store);
    return 0;
}
