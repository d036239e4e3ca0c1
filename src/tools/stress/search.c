#include "tools/stress/search.h"
#include "tools/stress/jobs.h"

typedef struct {
    const Program *program;
    gint64 first_seed;
} Search;

static Run *try_seed(gint64 number, const gint *stop, void *context)
{
    const Search *search = context;
    g_autoptr(Run) run = run_program(search->program, search->first_seed + number, NULL, stop);
    return run_has_failed(run) ? g_steal_pointer(&run) : NULL;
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
