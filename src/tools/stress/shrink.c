/* shrink.c: delta debugging. It leaves out ever shorter stretches of the choices. After each success it goes on from
 * the choices that the run really made, since leaving one out makes others unreachable. Some choices only undo one
 * another and must go together, so of the last few it also tries each one and each pair by themselves. */
#include "tools/stress/shrink.h"
#include "tools/stress/forker.h"
#include "tools/stress/jobs.h"
#include <string.h>

/* A trial that takes much longer than the original has gone astray. */
#define LEAST_TIMEOUT_SECONDS 5.0
#define TIMEOUT_FACTOR 10

enum { FEW_CHOICES = 8 };

typedef struct Shrinker Shrinker;

/* Fills `kept` with the choices of a numbered trial. False if there is no such trial. */
typedef bool Proposer(const Shrinker *shrinker, guint number, GPtrArray *kept);

struct Shrinker {
    Program program;
    Progress progress;
    char *failure;
    const Run *best;
    Run *shrunk; /* the best, unless that is the original */

    Proposer *propose;
    guint length, end; /* stretch n is the `length` choices that end `n * length` before `end` */

    GMutex mutex;
    GHashTable *misses; /* digests of the lists of choices that did not fail; guarded by the mutex */
};

static const char *choice_at(const Shrinker *shrinker, guint index)
{
    return shrinker->best->choices->pdata[index];
}

static bool without_stretch(const Shrinker *shrinker, guint number, GPtrArray *kept)
{
    guint end = shrinker->end - number * shrinker->length;
    for (guint i = 0; i < shrinker->best->choices->len; i++)
        if (i >= end || i + shrinker->length < end)
            g_ptr_array_add(kept, g_strdup(choice_at(shrinker, i)));
    return true;
}

/* The choice before the one that is left out takes its value: A to B and B to C become A to C. */
static bool without_detour(const Shrinker *shrinker, guint number, GPtrArray *kept)
{
    guint index = shrinker->end - number - 1;
    if (index == 0)
        return false;
    without_stretch(shrinker, number, kept);
    g_autofree char *before = kept->pdata[index - 1];
    const char *left_out = choice_at(shrinker, index);
    kept->pdata[index - 1] =
        g_strdup_printf("%.*s%s", (int)strcspn(before, ":"), before, left_out + strcspn(left_out, ":"));
    return true;
}

/* Each choice alone, then each with its neighbour, and so on to those furthest apart. */
static bool one_or_two(const Shrinker *shrinker, guint number, GPtrArray *kept)
{
    guint count = shrinker->best->choices->len, first = number % count, distance = number / count;
    if (first + distance >= count)
        return false;
    g_ptr_array_add(kept, g_strdup(choice_at(shrinker, first)));
    if (distance)
        g_ptr_array_add(kept, g_strdup(choice_at(shrinker, first + distance)));
    return kept->len < count;
}

static bool is_known_miss(Shrinker *shrinker, const char *digest)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shrinker->mutex);
    return g_hash_table_contains(shrinker->misses, digest);
}

static Run *try_choices(Shrinker *shrinker, const GPtrArray *choices, const gint *stop)
{
    g_autofree char *list = run_join_choices(choices);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, list, -1);
    if (is_known_miss(shrinker, digest))
        return nullptr;
    gint64 seed = shrinker->best->seed;
    g_autoptr(Run) run =
        forker_run(&shrinker->program, seed, choices, stop) ?: run_program(&shrinker->program, seed, choices, stop);
    g_autofree char *failure = run_describe_failure(run);
    if (run_has_failed(run) && g_str_equal(failure, shrinker->failure))
        return g_steal_pointer(&run);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shrinker->mutex);
    if (run->child.end != CHILD_STOPPED_BY_CALLER)
        g_hash_table_add(shrinker->misses, g_steal_pointer(&digest));
    return nullptr;
}

static Run *attempt(gint64 number, const gint *stop, void *context)
{
    Shrinker *shrinker = context;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    return shrinker->propose(shrinker, (guint)number, kept) ? try_choices(shrinker, kept, stop) : nullptr;
}

/* Makes the first trial that fails the best run, and returns its number; or -1. */
static gint64 improve(Shrinker *shrinker, Proposer *propose, guint trial_count)
{
    shrinker->propose = propose;
    g_autofree char *activity = g_strdup_printf("shrinking: %u choices left", shrinker->best->choices->len);
    Trials trials = {shrinker->program.jobs, trial_count, &shrinker->progress, activity, attempt, shrinker};
    gint64 number;
    Run *run = trials_find_first(&trials, &number);
    if (!run)
        return -1;
    g_clear_pointer(&shrinker->shrunk, run_free);
    shrinker->best = shrinker->shrunk = run;
    return number;
}

/* One pass from the last choice to the first. Returns whether it left any out. */
static bool sweep(Shrinker *shrinker, Proposer *propose, guint length)
{
    guint count_before = shrinker->best->choices->len;
    shrinker->length = length;
    for (shrinker->end = count_before; shrinker->end;) {
        gint64 number = improve(shrinker, propose, (shrinker->end + length - 1) / length);
        if (number < 0)
            break;
        guint passed = (guint)(number + 1) * length;
        shrinker->end = MIN(shrinker->end - MIN(passed, shrinker->end), shrinker->best->choices->len);
    }
    return shrinker->best->choices->len < count_before;
}

static bool keep_one_or_two(Shrinker *shrinker)
{
    guint count = shrinker->best->choices->len;
    return count <= FEW_CHOICES && improve(shrinker, one_or_two, count * count) >= 0;
}

static bool has_time(const Shrinker *shrinker)
{
    return progress_elapsed_seconds(&shrinker->progress) < shrinker->progress.budget_seconds;
}

Shrunk shrink_failure(const Program *program, const Run *original, double budget_seconds)
{
    g_autofree char *failure = run_describe_failure(original);
    g_autoptr(GHashTable) misses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Shrinker shrinker = {*program, progress_start(0, 0, budget_seconds), failure, original, .misses = misses};
    shrinker.program.timeout_seconds =
        MIN(program->timeout_seconds, MAX(LEAST_TIMEOUT_SECONDS, TIMEOUT_FACTOR * original->child.wall_seconds));
    for (guint length = original->choices->len; length > 1 && has_time(&shrinker);) {
        sweep(&shrinker, without_stretch, length);
        length = (MIN(length, shrinker.best->choices->len) + 1) / 2;
    }
    while (sweep(&shrinker, without_stretch, 1) || sweep(&shrinker, without_detour, 1) || keep_one_or_two(&shrinker))
        continue;
    bool is_minimal = has_time(&shrinker);
    Run *run = shrinker.shrunk ?: try_choices(&shrinker, original->choices, nullptr);
    g_mutex_clear(&shrinker.mutex);
    return (Shrunk){run, is_minimal};
}
