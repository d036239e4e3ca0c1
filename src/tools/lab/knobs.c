#include "tools/lab/knobs.h"
#include "tools/lab/string_list.h"
#include <math.h>

typedef struct {
    GArray *axes;
    const Job *job;
    double limit_mb;
} Knobs;

static void add_knob(Knobs *knobs, const char *name, GStrv values)
{
    Axis axis = {g_strdup(name), values};
    if (*values && (!job_setting(knobs->job, name) || strcmp(name, "Xmx") == 0)) {
        job_require_settable(knobs->job, name);
        g_array_append_val(knobs->axes, axis);
    } else {
        axis_clear(&axis);
    }
}

static void add_values(Knobs *knobs, const char *name, const char *values)
{
    add_knob(knobs, name, g_strsplit(values, ",", -1));
}

/* `factors` ends in 0. Sizes that the heap cannot hold are left out. */
static void add_sizes(Knobs *knobs, const char *name, double unit_mb, const double *factors)
{
    GPtrArray *sizes = strings_new();
    for (; *factors; factors++) {
        double size_mb = fmax(ceil(*factors * unit_mb), 2);
        g_autofree char *text = g_strdup_printf("%.0fm", size_mb);
        if (size_mb <= knobs->limit_mb && !g_strv_contains((const char **)sizes->pdata, text))
            g_ptr_array_add(sizes, g_steal_pointer(&text));
    }
    add_knob(knobs, name, (GStrv)g_ptr_array_free(sizes, FALSE));
}

static void add_worker_counts(Knobs *knobs)
{
    GPtrArray *counts = strings_new();
    for (guint count = g_get_num_processors() / 2; count; count /= 4)
        strings_add(counts, "%u", count);
    add_knob(knobs, "ParallelGCThreads", (GStrv)g_ptr_array_free(counts, FALSE));
}

GArray *knobs_for(Goal goal, const Job *job, const double *measures)
{
    Knobs knobs = {g_array_new(FALSE, FALSE, sizeof(Axis)), job, measures[MEASURE_HEAP_LIMIT]};
    g_array_set_clear_func(knobs.axes, (GDestroyNotify)axis_clear);
    double used_mb = fmax(measures[MEASURE_PEAK_USED], 8), kept_mb = fmax(measures[MEASURE_PEAK_AFTER], 4);
    double roomy_mb = fmin(used_mb * 4, knobs.limit_mb);
    switch (goal) {
    case GOAL_THROUGHPUT:
        add_sizes(&knobs, "Xms", roomy_mb, (double[]){1, 0.5, 4, 0});
        add_sizes(&knobs, "Xmn", used_mb, (double[]){1, 0.25, 2, 0});
        add_values(&knobs, "MaxTenuringThreshold", "1,4,15");
        add_worker_counts(&knobs);
        add_values(&knobs, "GCTimeRatio", "199");
        break;
    case GOAL_PAUSE:
        add_sizes(&knobs, "Xmn", used_mb, (double[]){0.1, 0.03, 0.3, 0});
        add_sizes(&knobs, "Xms", roomy_mb, (double[]){1, 4, 0});
        add_values(&knobs, "MaxTenuringThreshold", "0,1,15");
        add_values(&knobs, "MaxGCPauseMillis", "1,5,20");
        add_worker_counts(&knobs);
        break;
    default:
        add_sizes(&knobs, "Xmx", kept_mb, (double[]){1.5, 1.1, 0.8, 0.6, 2.5, 0});
        add_sizes(&knobs, "Xmn", used_mb, (double[]){0.1, 0.03, 0.3, 0});
        add_values(&knobs, "GCTimeRatio", "9,3");
        add_values(&knobs, "UseTransparentHugePages", "false");
        add_values(&knobs, "MaxHeapFreeRatio", "45");
    }
    return knobs.axes;
}
