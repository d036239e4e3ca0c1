/* plan.h: a sweep's grid. A setting is one JVM with one value on each axis. Runs are numbered from 1 and go round
 * the settings, so that a machine that drifts affects all alike, and more repeats only add runs at the end. */
#ifndef TENURE_TOOLS_LAB_PLAN_H
#define TENURE_TOOLS_LAB_PLAN_H
#include "tools/lab/axis.h"
#include "tools/lab/job.h"
#include "tools/lab/json_values.h"

enum { MAX_RUNS = 10000, MAX_AXES = 16, MAX_JVMS = 16 };

typedef struct {
    Job job; /* owns its arguments and directory */
    Jvm jvms[MAX_JVMS];
    Axis axes[MAX_AXES];
    int jvm_count, axis_count;
    int repeats;
    double timeout_seconds;
    int min_heap_mb; /* what 1x stands for; 0 if unknown */
} Plan;

typedef struct {
    const Jvm *jvm;
    const char *values[MAX_AXES];
    GPtrArray *flags;
    char *label; /* such as "tenure Xmx=64m MaxTenuringThreshold=1" */
} Setting;

/* Saturates above MAX_RUNS. */
int plan_setting_count(const Plan *plan);
int plan_run_count(const Plan *plan);

/* The setting of a run; the first plan_setting_count runs have one each. */
Setting plan_setting(const Plan *plan, int run);
void setting_clear(Setting *setting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Setting, setting_clear)

/* The command of a setting, for a shell, without the flag that logs. The caller frees it. */
char *plan_command_text(const Plan *plan, const Setting *setting);

/* The axis that sets -Xmx, or -1. */
int plan_heap_axis(const Plan *plan);

/* What makes the runs of two plans incomparable, in words; NULL if nothing does. */
const char *plan_difference(const Plan *a, const Plan *b);

/* NULL if the plan holds text that is not UTF-8. */
json_t *plan_to_json(const Plan *plan);
bool plan_from_json(json_t *json, Plan *plan);

void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)
#endif
