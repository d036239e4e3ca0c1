/* tune.c: the command that searches for flags, one knob at a time, and then tests the winner on fresh runs.
 * The search picks what looked best, so its figures flatter; only the fresh runs, whose number is fixed before they
 * start, decide the verdict. */
#include "tools/common/tool.h"
#include "tools/lab/knobs.h"
#include "tools/lab/options.h"
#include "tools/lab/string_list.h"
#include "tools/lab/tally.h"
#include "tools/lab/wording.h"
#include <math.h>
#include <stdio.h>

enum { MAX_KNOBS = 8, MIN_PAIRS = 3, MAX_PAIRS = 15, MAX_PASSES = 2 };

static const double search_share = 0.55; /* of the budget */
static const double least_gain = 0.02;   /* that is worth a flag */

static const struct {
    const char *name, *figure;
    Measure measure;
} goals[GOAL_COUNT] = {
    [GOAL_THROUGHPUT] = {"throughput", "time", MEASURE_WALL},
    [GOAL_PAUSE] = {"pause", "longest pause", MEASURE_PAUSE_MAX},
    [GOAL_FOOTPRINT] = {"footprint", "peak memory", MEASURE_RESIDENT},
};

typedef struct {
    const char *values[MAX_KNOBS]; /* NULL leaves a knob at its default */
    Sample samples[MEASURE_COUNT];
    bool has_failed;
} Candidate;

typedef struct {
    Job job;
    Jvm jvm;
    Goal goal;
    double max_slowdown; /* 1.2 allows a fifth more time */
    Progress progress;
    GArray *knobs;
    GHashTable *tried; /* the flags of each candidate */
    Candidate defaults, best;
} Tuner;

static GPtrArray *flags_of(const Tuner *tuner, const Candidate *candidate)
{
    g_autoptr(GPtrArray) flags = strings_new();
    for (int i = 0; i < MAX_KNOBS; i++)
        if (candidate->values[i])
            axis_add_flags(&g_array_index(tuner->knobs, Axis, i), candidate->values[i], 0, flags);
    return job_complete_flags(&tuner->job, (const char **)flags->pdata);
}

static char *flags_text(const Tuner *tuner, const Candidate *candidate)
{
    g_autoptr(GPtrArray) flags = flags_of(tuner, candidate);
    return g_strjoinv(" ", (char **)flags->pdata);
}

static double seconds_left(const Tuner *tuner)
{
    return progress_seconds_left(&tuner->progress);
}

static Outcome try_once(Tuner *tuner, Candidate *candidate, double timeout_seconds)
{
    g_autoptr(GPtrArray) flags = flags_of(tuner, candidate);
    g_autofree char *text = flags_text(tuner, candidate);
    const char *label = *text ? text : "defaults";
    Outcome outcome = trial_run(&(Trial){.job = &tuner->job,
                                         .jvm = &tuner->jvm,
                                         .flags = (const char **)flags->pdata,
                                         .timeout_seconds = fmax(fmin(timeout_seconds, seconds_left(tuner)), 0.001),
                                         .progress = &tuner->progress,
                                         .label = label});
    trial_announce(&tuner->progress, label, &outcome);
    candidate->has_failed |= outcome.status != STATUS_OK;
    for (int i = 0; i < MEASURE_COUNT; i++)
        sample_add(&candidate->samples[i], outcome.measures[i]);
    return outcome;
}

/* ---- The search */

static double usual_seconds(const Tuner *tuner)
{
    return tuner->defaults.samples[MEASURE_WALL].mean;
}

/* A run that takes longer is not worth waiting for. */
static double patience_seconds(const Tuner *tuner)
{
    return 2 * usual_seconds(tuner) * tuner->max_slowdown + 1;
}

static double search_seconds_left(const Tuner *tuner)
{
    double reserve = fmax(tuner->progress.budget_seconds * (1 - search_share),
                          2 * MIN_PAIRS * usual_seconds(tuner) * tuner->max_slowdown);
    return seconds_left(tuner) - reserve;
}

static bool may_search(const Tuner *tuner)
{
    return search_seconds_left(tuner) > usual_seconds(tuner) * tuner->max_slowdown;
}

static bool gains(const Tuner *tuner, const Candidate *candidate)
{
    Measure measure = goals[tuner->goal].measure;
    return !candidate->has_failed &&
           candidate->samples[measure].mean < tuner->best.samples[measure].mean * (1 - least_gain);
}

/* A candidate must gain over two runs, if there is time, since one lucky run would block the true gains after it. Its
 * cost in time is that of its faster run, since a disturbance only ever slows one. */
static void challenge(Tuner *tuner, guint knob, const char *value)
{
    Candidate candidate = {};
    memcpy(candidate.values, tuner->best.values, sizeof candidate.values);
    candidate.values[knob] = value;
    if (!may_search(tuner) || !g_hash_table_add(tuner->tried, flags_text(tuner, &candidate)))
        return;
    double allowed_seconds = usual_seconds(tuner) * tuner->max_slowdown, least_seconds = INFINITY;
    for (int run = 0; run == 0 || (run == 1 && gains(tuner, &candidate) && may_search(tuner)); run++) {
        Outcome outcome = try_once(tuner, &candidate, fmin(patience_seconds(tuner), search_seconds_left(tuner)));
        least_seconds = fmin(least_seconds, outcome.measures[MEASURE_WALL]);
    }
    if (gains(tuner, &candidate) && least_seconds <= allowed_seconds)
        tuner->best = candidate;
}

/* Each round takes one more value of each knob, so a short budget still touches them all. */
static void search(Tuner *tuner)
{
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        for (guint round = 0, tried = 1; tried; round++) {
            tried = 0;
            for (guint knob = 0; knob < tuner->knobs->len; knob++) {
                GStrv values = g_array_index(tuner->knobs, Axis, knob).values;
                if (round < g_strv_length(values)) {
                    challenge(tuner, knob, values[round]);
                    tried++;
                }
            }
        }
    }
}

static void measure_defaults(Tuner *tuner)
{
    /* The first run also warms the file cache, and is forgotten if there is time for others. */
    Outcome first = try_once(tuner, &tuner->defaults, INFINITY);
    if (first.status != STATUS_OK && first.status != STATUS_TIMEOUT)
        tool_fail(TOOL_EXIT_FAILURE, "the job fails with the default flags: %s", first.detail);
    if (first.status == STATUS_TIMEOUT)
        tool_fail(TOOL_EXIT_FAILURE, "the budget ran out during the first run. Give a --budget of 30 runs or more.");
    if (!may_search(tuner))
        tool_fail(TOOL_EXIT_FAILURE,
                  "a run takes %s, so the budget is too small to try a flag and confirm it. Give a --budget of %.0fs "
                  "or more.",
                  say_seconds(usual_seconds(tuner)).text, ceil(30 * usual_seconds(tuner)));
    if (isnan(first.measures[MEASURE_PAUSES]))
        tool_fail(TOOL_EXIT_FAILURE, "%s writes no GC log that can be read.", tuner->jvm.name);
    tuner->knobs = knobs_for(tuner->goal, &tuner->job, first.measures);
    if (search_seconds_left(tuner) > 10 * usual_seconds(tuner)) {
        Candidate warm = {};
        for (int run = 0; run < 2; run++)
            try_once(tuner, &warm, INFINITY);
        if (warm.has_failed)
            tool_fail(TOOL_EXIT_FAILURE, "the job does not always work with the default flags.");
        tuner->defaults = warm;
    }
    tuner->best = tuner->defaults;
}

/* ---- The verdict */

/* In pairs, whose order alternates. The budget cuts it short only if runs take far longer than before. */
static void confirm(Tuner *tuner, Candidate *defaults, Candidate *best)
{
    memcpy(best->values, tuner->best.values, sizeof best->values);
    double pair_seconds = usual_seconds(tuner) + tuner->best.samples[MEASURE_WALL].mean;
    int pairs = (int)fmax(fmin(seconds_left(tuner) / (pair_seconds * 1.15), MAX_PAIRS), MIN_PAIRS);
    progress_note(&tuner->progress, "Confirming, with %d fresh runs of each.", pairs);
    double hung_seconds = 2 * patience_seconds(tuner);
    for (int run = 0; run < 2 * pairs && !best->has_failed && seconds_left(tuner) > 0; run++) {
        Candidate *candidate = (run + run / 2) % 2 ? best : defaults;
        bool has_time = seconds_left(tuner) >= hung_seconds;
        if (try_once(tuner, candidate, hung_seconds).status == STATUS_TIMEOUT && !has_time)
            candidate->has_failed = false; /* the end of the budget is no fault of its flags */
    }
}

static void print_comparison(const Candidate *defaults, const Candidate *best)
{
    printf("Fresh runs, %d with the defaults and %d with these flags (mean and 95%% confidence interval):\n",
           defaults->samples[MEASURE_WALL].count, best->samples[MEASURE_WALL].count);
    for (int goal = 0; goal < GOAL_COUNT; goal++) {
        Measure measure = goals[goal].measure;
        g_autofree char *before = say_sample(&defaults->samples[measure], measure),
                        *after = say_sample(&best->samples[measure], measure);
        printf("  %-14s %s -> %s\n", goals[goal].figure, before, after);
    }
}

/* Returns whether the flags are to be recommended. */
static bool print_verdict(const Tuner *tuner, const Candidate *defaults, const Candidate *best)
{
    const char *figure = goals[tuner->goal].figure;
    const Sample *before = &defaults->samples[goals[tuner->goal].measure],
                 *after = &best->samples[goals[tuner->goal].measure];
    double gain = 1 - after->mean / before->mean, margin = sample_difference_margin(before, after) / before->mean;
    double slowdown = best->samples[MEASURE_WALL].mean / defaults->samples[MEASURE_WALL].mean;
    if (best->has_failed) {
        puts("A fresh run with these flags failed or hung, so they are not safe.");
    } else if (isnan(margin)) {
        puts("The budget ran out before the gain could be told from the noise.");
    } else if (!sample_differs(before, after)) {
        printf("The gain in %s, %s ± %s, is within the noise.\n", figure, say_percent(gain).text,
               say_percent(margin).text);
    } else if (gain < 0) {
        printf("The gain was noise: in the fresh runs the %s is %s worse.\n", figure, say_percent(-gain).text);
    } else if (slowdown > tuner->max_slowdown) {
        printf("The %s falls by %s, but the job takes %s longer, which is more than --max-slowdown allows.\n", figure,
               say_percent(gain).text, say_percent(slowdown - 1).text);
    } else {
        printf("Confirmed: the %s falls by %s ± %s.\n", figure, say_percent(gain).text, say_percent(margin).text);
        return true;
    }
    return false;
}

static void conclude(Tuner *tuner)
{
    g_autofree char *flags = flags_text(tuner, &tuner->best);
    bool is_confirmed = false;
    if (*flags) {
        Candidate defaults = {}, best = {};
        confirm(tuner, &defaults, &best);
        printf("Best of %s tried: %s\n", say_count(g_hash_table_size(tuner->tried), "setting").text, flags);
        print_comparison(&defaults, &best);
        is_confirmed = print_verdict(tuner, &defaults, &best);
    } else if (g_hash_table_size(tuner->tried)) {
        printf("None of %s tried beat the defaults: any gain is within the noise.\n",
               say_count(g_hash_table_size(tuner->tried), "setting").text);
    } else {
        puts("There is nothing to gain beyond the noise: the job never pauses, or sets all these flags itself.");
    }
    printf("Recommended flags: %s\n", is_confirmed ? flags : "none; keep the defaults");
}

static Goal read_goal(const Options *options)
{
    for (Goal goal = 0; goal < GOAL_COUNT; goal++)
        if (g_strcmp0(option_text(options, OPTION_GOAL), goals[goal].name) == 0)
            return goal;
    usage_fail(options, "--goal must be throughput, pause or footprint.");
}

int command_tune(const Options *options)
{
    Tuner tuner = {
        .job = {.arguments = options->jvm_arguments},
        .goal = read_goal(options),
        .jvm = jvm_find(option_text(options, OPTION_VM)),
        .max_slowdown = 1 + option_integer(options, OPTION_MAX_SLOWDOWN, 0, 1000, 20) / 100.0,
        .progress = progress_start(0, 0, option_seconds(options, OPTION_BUDGET, 300)),
        .tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
    };
    measure_defaults(&tuner);
    if (tuner.defaults.samples[goals[tuner.goal].measure].mean > 0)
        search(&tuner);
    conclude(&tuner);
    g_hash_table_unref(tuner.tried);
    g_array_unref(tuner.knobs);
    jvm_clear(&tuner.jvm);
    return 0;
}
