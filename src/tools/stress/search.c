#include "tools/stress/search.h"
#include "tools/stress/forker.h"
#include "tools/stress/jobs.h"

typedef struct {
    const Program *program;
    gint64 first_seed;
} Search;

/* Most runs are forked from a shared start. The others vary what happens before the first thread starts. */
enum { RUNS_PER_START = 512, RUNS_PER_OWN_START = 128 };

/* Tries the seed on a shared start, if it can, and then sets `*seed` to the one that has that start. */
static bool needs_full_run(const Program *program, gint64 *seed, const gint *stop)
{
    if (*seed >= SEEDS_PER_START || *seed % RUNS_PER_OWN_START == 0)
        return true;
    gint64 shared = (*seed / RUNS_PER_START + 1) * SEEDS_PER_START + *seed;
    g_autoptr(Run) run = forker_run(program, shared, nullptr, stop);
    *seed = run ? shared : *seed;
    return !run || run_has_failed(run);
}

/* A failure counts only once it has happened just as the user will replay it. */
static Run *try_seed(gint64 number, const gint *stop, void *context)
{
    const Search *search = context;
    gint64 own_seed = search->first_seed + number, seed = own_seed;
    if (!needs_full_run(search->program, &seed, stop))
        return nullptr;
    g_autoptr(Run) run = run_program(search->program, seed, nullptr, stop);
    if (run_has_failed(run))
        return g_steal_pointer(&run);
    if (seed != own_seed && run->child.end != CHILD_STOPPED_BY_CALLER)
        forker_give_up();
    return nullptr;
}

SearchResult search_seeds(const Program *program, SearchLimits limits)
{
    Progress progress = progress_start(0, limits.runs, limits.seconds);
    Search search = {program, limits.first_seed};
    Trials trials = {program->jobs, limits.runs ?: G_MAXINT, &progress, "trying seeds", try_seed, &search};
    gint64 number;
    Run *failure = trials_find_first(&trials, &number);
    return (SearchResult){failure, failure ? number + 1 : progress.done, progress_elapsed_seconds(&progress)};
}
