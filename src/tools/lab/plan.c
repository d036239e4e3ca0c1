#include "tools/lab/plan.h"
#include "tools/common/shell.h"
#include "tools/lab/json_values.h"
#include "tools/lab/string_list.h"

int plan_setting_count(const Plan *plan)
{
    gint64 count = plan->jvm_count;
    for (int i = 0; i < plan->axis_count; i++)
        count = MIN(count * g_strv_length(plan->axes[i].values), MAX_RUNS + 1);
    return (int)count;
}

int plan_run_count(const Plan *plan)
{
    return plan_setting_count(plan) * plan->repeats;
}

/* The JVM changes fastest, so that the runs to be compared are next to each other in time. */
Setting plan_setting(const Plan *plan, int run)
{
    Setting setting = {.jvm = &plan->jvms[(run - 1) % plan->jvm_count], .flags = strings_new()};
    guint index = (run - 1) / plan->jvm_count;
    for (int i = plan->axis_count - 1; i >= 0; i--) {
        guint count = g_strv_length(plan->axes[i].values);
        setting.values[i] = plan->axes[i].values[index % count];
        index /= count;
    }
    GString *label = g_string_new(plan->jvm_count > 1 || !plan->axis_count ? setting.jvm->name : "");
    for (int i = 0; i < plan->axis_count; i++) {
        axis_add_flags(&plan->axes[i], setting.values[i], plan->min_heap_mb, setting.flags);
        g_string_append_printf(label, "%s%s=%s", label->len ? " " : "", plan->axes[i].name, setting.values[i]);
    }
    setting.label = g_string_free(label, FALSE);
    return setting;
}

void setting_clear(Setting *setting)
{
    g_ptr_array_unref(setting->flags);
    g_free(setting->label);
}

char *plan_command_text(const Plan *plan, const Setting *setting)
{
    g_autoptr(GPtrArray) command = job_command(&plan->job, setting->jvm, (const char **)setting->flags->pdata);
    return shell_join((const char **)command->pdata);
}

int plan_heap_axis(const Plan *plan)
{
    for (int i = 0; i < plan->axis_count; i++)
        if (strcmp(plan->axes[i].name, "Xmx") == 0)
            return i;
    return -1;
}

const char *plan_difference(const Plan *a, const Plan *b)
{
    static const char *const parts[][2] = {
        {"arguments", "other JVM arguments"},
        {"axes", "another --vary"},
        {"jvms", "other JVMs"},
        {"directory", "another working directory"},
        {"timeout_seconds", "another --timeout"},
        {"fixed_heap", "another --fixed-heap"},
        {"min_heap_mb", "another smallest heap"},
    };
    g_autoptr(json_t) of_a = plan_to_json(a), of_b = plan_to_json(b);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!json_equal(json_object_get(of_a, parts[i][0]), json_object_get(of_b, parts[i][0])))
            return parts[i][1];
    return nullptr;
}

/* Unlike json_texts, this fails rather than change a word. */
static json_t *words_to_json(char **words)
{
    for (char **word = words; *word; word++)
        if (!g_utf8_validate(*word, -1, nullptr))
            return nullptr;
    return json_texts(words);
}

#define NAMED_WORDS "{s:s, s:o}"

json_t *plan_to_json(const Plan *plan)
{
    json_t *jvms = json_array(), *axes = json_array();
    int failed = 0;
    for (const Jvm *jvm = plan->jvms; jvm < plan->jvms + plan->jvm_count; jvm++)
        failed |= json_array_append_new(
            jvms, json_pack(NAMED_WORDS, "name", jvm->name, "command", words_to_json(jvm->words)));
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        failed |= json_array_append_new(
            axes, json_pack(NAMED_WORDS, "name", axis->name, "values", words_to_json(axis->values)));
    g_autoptr(json_t) json = json_pack("{s:s, s:o, s:o, s:o, s:i, s:f, s:b, s:i}", "directory", plan->job.directory,
                                       "arguments", words_to_json(plan->job.arguments), "jvms", jvms, "axes", axes,
                                       "repeats", plan->repeats, "timeout_seconds", plan->timeout_seconds, "fixed_heap",
                                       plan->job.has_fixed_heap, "min_heap_mb", plan->min_heap_mb);
    return failed ? nullptr : g_steal_pointer(&json);
}

/* NULL unless it is an array of one or more strings. */
static GStrv words_from_json(const json_t *array)
{
    g_auto(GStrv) words = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!(words[i] = g_strdup(json_string_value(json_array_get(array, i)))))
            return nullptr;
    return *words ? g_steal_pointer(&words) : nullptr;
}

static bool named_words_from_json(const json_t *object, const char *key, char **name, GStrv *words)
{
    *name = g_strdup(json_string_value(json_object_get(object, "name")));
    *words = words_from_json(json_object_get(object, key));
    return *name && *words;
}

bool plan_from_json(json_t *json, Plan *plan)
{
    const char *directory;
    json_t *arguments, *jvms, *axes;
    int has_fixed_heap;
    if (json_unpack(json, "{s:s, s:o, s:o, s:o, s:i, s:F, s:b, s:i}", "directory", &directory, "arguments", &arguments,
                    "jvms", &jvms, "axes", &axes, "repeats", &plan->repeats, "timeout_seconds", &plan->timeout_seconds,
                    "fixed_heap", &has_fixed_heap, "min_heap_mb", &plan->min_heap_mb) != 0 ||
        json_array_size(jvms) > MAX_JVMS || json_array_size(axes) > MAX_AXES)
        return false;
    plan->job = (Job){words_from_json(arguments), g_strdup(directory), has_fixed_heap};
    plan->jvm_count = (int)json_array_size(jvms);
    plan->axis_count = (int)json_array_size(axes);
    bool is_whole = plan->job.arguments && plan->jvm_count && plan->repeats > 0 && plan->repeats <= MAX_RUNS;
    for (int i = 0; i < plan->jvm_count; i++)
        is_whole &=
            named_words_from_json(json_array_get(jvms, i), "command", &plan->jvms[i].name, &plan->jvms[i].words);
    for (int i = 0; i < plan->axis_count; i++)
        is_whole &=
            named_words_from_json(json_array_get(axes, i), "values", &plan->axes[i].name, &plan->axes[i].values);
    return is_whole && plan_run_count(plan) <= MAX_RUNS;
}

void plan_clear(Plan *plan)
{
    g_strfreev(plan->job.arguments);
    g_free((char *)plan->job.directory);
    for (int i = 0; i < plan->jvm_count; i++)
        jvm_clear(&plan->jvms[i]);
    for (int i = 0; i < plan->axis_count; i++)
        axis_clear(&plan->axes[i]);
}
