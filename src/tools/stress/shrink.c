/* shrink.c: delta debugging. It leaves out ever shorter stretches of the choices. After each success it goes on from
 * the choices that the run really made, since leaving one out makes others unreachable. */
#include "tools/stress/shrink.h"
#include "tools/stress/forker.h"
#include "tools/stress/jobs.h"
#include <string.h>

/* A trial that takes much longer than the original has gone astray. */
#define LEAST_TIMEOUT_SECONDS 5.0
#define TIMEOUT_FACTOR 10

typedef struct {
    Program program;
    Progress progress;
    char *failure;
    const Run *best;

    /* Trial n leaves out the `length` choices that end `n * length` before `end`. */
    guint length, end;
    bool joins; /* the choice before them takes the last one's value: A to B and B to C become A to C */
} Shrinker;

static Run *try_without_stretch(gint64 number, const gint *stop, void *context)
{
    const Shrinker *shrinker = context;
    const GPtrArray *choices = shrinker->best->choices;
    guint end = shrinker->end - (guint)number * shrinker->length;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < choices->len; i++)
        if (i >= end || i + shrinker->length < end)
            g_ptr_array_add(kept, choices->pdata[i]);
    g_autofree char *joined = nullptr;
    if (shrinker->joins) {
        if (end <= shrinker->length)
            return nullptr;
        guint before = end - shrinker->length - 1;
        const char *first = choices->pdata[before], *last = choices->pdata[end - 1];
        joined = g_strdup_printf("%.*s%s", (int)strcspn(first, ":"), first, last + strcspn(last, ":"));
        kept->pdata[before] = joined;
    }
    gint64 seed = shrinker->best->seed;
    g_autoptr(Run) run =
        forker_run(&shrinker->program, seed, kept, stop) ?: run_program(&shrinker->program, seed, kept, stop);
    g_autofree char *failure = run_describe_failure(run);
    return run_has_failed(run) && g_str_equal(failure, shrinker->failure) ? g_steal_pointer(&run) : nullptr;
}

/* One pass from the last choice to the first. Returns whether it left any out. */
static bool leave_out_stretches(Shrinker *shrinker, guint length, Run **owned)
{
    guint count_before = shrinker->best->choices->len;
    shrinker->length = length;
    for (shrinker->end = count_before; shrinker->end;) {
        g_autofree char *activity = g_strdup_printf("shrinking: %u choices left", shrinker->best->choices->len);
        Trials trials = {shrinker->program.jobs, (shrinker->end + length - 1) / length,
                         &shrinker->progress,    activity,
                         try_without_stretch,    shrinker};
        gint64 number;
        Run *run = trials_find_first(&trials, &number);
        if (!run)
            break;
        g_clear_pointer(owned, run_free);
        shrinker->best = *owned = run;
        guint passed = (guint)(number + 1) * length;
        shrinker->end = MIN(shrinker->end - MIN(passed, shrinker->end), run->choices->len);
    }
    return shrinker->best->choices->len < count_before;
}

static bool has_time(const Shrinker *shrinker)
{
    return progress_elapsed_seconds(&shrinker->progress) < shrinker->progress.budget_seconds;
}

Shrunk shrink_failure(const Program *program, const Run *original, double budget_seconds)
{
    g_autofree char *failure = run_describe_failure(original);
    Shrinker shrinker = {*program, progress_start(0, 0, budget_seconds), failure, original, 0, 0, false};
    shrinker.program.timeout_seconds =
        MIN(program->timeout_seconds, MAX(LEAST_TIMEOUT_SECONDS, TIMEOUT_FACTOR * original->child.wall_seconds));
    Run *run = nullptr;
    for (guint length = original->choices->len; length > 1 && has_time(&shrinker);) {
        leave_out_stretches(&shrinker, length, &run);
        length = (MIN(length, shrinker.best->choices->len) + 1) / 2;
    }
    for (int futile_passes = 0; futile_passes < 2 && has_time(&shrinker); shrinker.joins = !shrinker.joins)
        futile_passes = leave_out_stretches(&shrinker, 1, &run) ? 0 : futile_passes + 1;
    shrinker.joins = false;
    bool is_minimal = has_time(&shrinker);
    if (!run) {
        shrinker.length = shrinker.end = 0;
        run = try_without_stretch(0, nullptr, &shrinker);
    }
    return (Shrunk){run, is_minimal};
}
