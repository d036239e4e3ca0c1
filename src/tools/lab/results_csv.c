#include "tools/lab/results_csv.h"
#include "tools/lab/files.h"
#include <math.h>

void csv_add_text(GString *csv, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    bool is_negative_number = *text == '-' && text[1] && !text[1 + strspn(text + 1, G_CSET_DIGITS ".")];
    if (strspn(text + strspn(text, " \t\r\n"), "=+-@") && !is_negative_number)
        g_string_prepend_c(cell, '\'');
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : ""; /* some spreadsheets split at ';' or a tab */
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, "%s%s%s,", quote, cell->str, quote);
}

static void add_header(GString *csv, const Plan *plan)
{
    g_string_append(csv, "run,vm,");
    for (int i = 0; i < plan->axis_count; i++)
        csv_add_text(csv, plan->axes[i].name + (*plan->axes[i].name == '-'));
    g_string_append(csv, "repeat,status,");
    for (int i = 0; i < MEASURE_COUNT; i++)
        csv_add_text(csv, measure_names[i]);
    g_string_append(csv, "detail,host,finished,command,format\n");
}

static void add_row(GString *csv, const Plan *plan, int run, const Record *record)
{
    g_auto(Setting) setting = plan_setting(plan, run);
    g_string_append_printf(csv, "%d,", run);
    csv_add_text(csv, setting.jvm->name);
    for (int i = 0; i < plan->axis_count; i++)
        csv_add_text(csv, setting.values[i]);
    g_string_append_printf(csv, "%d,%s,", (run - 1) / plan_setting_count(plan) + 1,
                           status_names[record->outcome.status]);
    for (const double *value = record->outcome.measures; value < record->outcome.measures + MEASURE_COUNT; value++) {
        if (!isnan(*value))
            g_string_append_printf(csv, "%.12g", round(*value * 1e3) / 1e3);
        g_string_append_c(csv, ',');
    }
    g_autofree char *command = plan_command_text(plan, &setting);
    csv_add_text(csv, record->outcome.detail);
    csv_add_text(csv, record->host);
    csv_add_text(csv, record->finished_at);
    csv_add_text(csv, command);
    g_string_append_printf(csv, "%d\n", STORE_FORMAT);
}

void results_csv_write(const Store *store)
{
    g_autoptr(GString) csv = g_string_new(nullptr);
    add_header(csv, &store->plan);
    for (int run = 1, count = plan_run_count(&store->plan); run <= count; run++)
        if (store->records[run].is_finished)
            add_row(csv, &store->plan, run, &store->records[run]);
    g_autofree char *path = store_path(store, RESULTS_FILE);
    file_write(path, csv->str, csv->len);
}
