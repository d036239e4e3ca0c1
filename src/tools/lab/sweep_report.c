#include "tools/lab/sweep_report.h"
#include "tools/common/shell.h"
#include "tools/common/tool.h"
#include "tools/lab/files.h"
#include "tools/lab/json_values.h"
#include "tools/lab/log_summary.h"
#include "tools/lab/log_view.h"
#include "tools/lab/page.h"
#include "tools/lab/results_csv.h"
#include "tools/lab/tally.h"
#include <math.h>
#include <stdio.h>

/* The points of all the settings' charts together, which keep the page to a few megabytes. */
enum { POINT_BUDGET = 20000, MIN_POINTS = 50 };

static json_t *view_typical_run(const Store *store, int run)
{
    guint max_points = MIN(POINT_BUDGET / plan_setting_count(&store->plan), LOG_VIEW_FULL_POINTS);
    g_autofree char *path = store_run_path(store, run, "gc.log");
    g_autoptr(GcLog) log =
        run && max_points >= MIN_POINTS ? gc_log_read((const char *[]){path, nullptr}, nullptr) : nullptr;
    if (!log || !log->has_beginning)
        return json_null();
    Figures figures = figures_of(log);
    g_autoptr(GPtrArray) summary = log_summary(log, &figures);
    return json_pack("{s:i, s:o, s:o}", "number", run, "summary", json_texts((char **)summary->pdata), "run",
                     log_view(log, &figures, max_points));
}

static json_t *view_setting(const Store *store, const Tally *tally)
{
    const Plan *plan = &store->plan;
    const Setting *setting = &tally->setting;
    json_t *values = json_array(), *statuses = json_object(), *measures = json_object();
    for (int i = 0; i < plan->axis_count; i++)
        json_array_append_new(values, json_string(setting->values[i]));
    for (int i = 0; i < STATUS_COUNT; i++)
        json_object_set_new(statuses, status_names[i], json_integer(tally->status_counts[i]));
    for (int i = 0; i < MEASURE_COUNT; i++)
        json_object_set_new(measures, measure_names[i],
                            json_pack("{s:o, s:o}", "mean",
                                      json_figure(tally->samples[i].count ? tally->samples[i].mean : NAN), "margin",
                                      json_figure(sample_margin(&tally->samples[i]))));
    int heap_axis = plan_heap_axis(plan);
    double heap_bytes =
        heap_axis < 0 ? NAN : axis_value_bytes(&plan->axes[heap_axis], setting->values[heap_axis], plan->min_heap_mb);
    g_autofree char *command = plan_command_text(plan, setting);
    return json_pack("{s:s, s:s, s:o, s:o, s:s, s:o, s:o, s:o}", "label", setting->label, "jvm", setting->jvm->name,
                     "values", values, "heap", json_figure(heap_bytes), "command", command, "statuses", statuses,
                     "measures", measures, "typical", view_typical_run(store, tally->typical_run));
}

static json_t *view_sweep(const Store *store, const GArray *tallies)
{
    json_t *settings = json_array(), *failures = json_array();
    for (guint i = 0; i < tallies->len; i++)
        json_array_append_new(settings, view_setting(store, &g_array_index(tallies, Tally, i)));
    for (int run = 1, count = plan_run_count(&store->plan); run <= count; run++) {
        const Outcome *outcome = &store->records[run].outcome;
        if (outcome->status == STATUS_OK)
            continue;
        g_auto(Setting) setting = plan_setting(&store->plan, run);
        json_array_append_new(failures,
                              json_pack("{s:i, s:s, s:s, s:o}", "run", run, "setting", setting.label, "status",
                                        status_names[outcome->status], "detail", json_text(outcome->detail)));
    }
    return json_pack("{s:{s:o, s:i, s:o, s:o}}", "sweep", "plan", plan_to_json(&store->plan), "heapAxis",
                     plan_heap_axis(&store->plan), "settings", settings, "failures", failures);
}

/* printf pads to bytes, and a cell may hold "±". */
static void print_cell(const char *text, int width)
{
    printf("%s%*s", text, MAX(width - (int)g_utf8_strlen(text, -1), 1), "");
}

static void print_table(const GArray *tallies)
{
    enum { CELL_WIDTH = 18 };
    static const struct {
        const char *heading;
        Measure measure;
    } columns[] = {{"time", MEASURE_WALL},
                   {"paused", MEASURE_PAUSE_TOTAL},
                   {"longest pause", MEASURE_PAUSE_MAX},
                   {"peak memory", MEASURE_RESIDENT}};
    const Tally *all = (Tally *)tallies->data;
    int label_width = (int)strlen("setting");
    for (guint i = 0; i < tallies->len; i++)
        label_width = MAX(label_width, (int)g_utf8_strlen(all[i].setting.label, -1));
    print_cell("setting", label_width + 2);
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
        print_cell(columns[c].heading, CELL_WIDTH);
    puts("runs");
    for (guint i = 0; i < tallies->len; i++) {
        print_cell(all[i].setting.label, label_width + 2);
        for (size_t c = 0; c < G_N_ELEMENTS(columns); c++) {
            g_autofree char *text = say_sample(&all[i].samples[columns[c].measure], columns[c].measure);
            print_cell(text, CELL_WIDTH);
        }
        printf("%d ok", all[i].status_counts[STATUS_OK]);
        for (int status = STATUS_OK + 1; status < STATUS_COUNT; status++)
            if (all[i].status_counts[status])
                printf(", %d %s", all[i].status_counts[status], status_names[status]);
        putchar('\n');
    }
    putchar('\n');
}

int sweep_report_write(const Store *store)
{
    g_autoptr(GArray) tallies = tally_settings(store);
    g_autoptr(GPtrArray) summary = tally_summary(store, tallies);
    g_autoptr(json_t) data = view_sweep(store, tallies);
    g_autofree char *job = shell_join((const char **)store->plan.job.arguments);
    g_autofree char *results = store_path(store, RESULTS_FILE), *report = store_path(store, REPORT_FILE);
    bool is_anew = file_exists(report);
    results_csv_write(store);
    page_write(report, &(Page){"Sweep", job, summary, data});

    print_table(tallies);
    for (guint i = 0; i < summary->len; i++)
        puts(summary->pdata[i]);
    fflush(stdout);
    fprintf(stderr, is_anew ? "Rewrote %s and %s from the recorded runs.\n" : "Wrote %s and %s.\n", results, report);
    for (guint i = 0; i < tallies->len; i++)
        if (g_array_index(tallies, Tally, i).typical_run)
            return 0;
    return TOOL_EXIT_FAILURE;
}
