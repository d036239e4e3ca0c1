#include "tools/stress/jobs.h"

/* A log gets a line of progress this often. */
#define NOTE_SECONDS 10.0

typedef struct Team Team;

typedef struct {
    Team *team;
    GThread *thread;
    gint64 number;
    gint stop;
} Job;

/* The mutex guards all the rest, the jobs' numbers and the progress. */
struct Team {
    const Trials *trials;
    GMutex mutex;
    Job *jobs;
    gint64 next_number, hit_number;
    Run *hit;
    double noted_seconds;
};

static bool claim_number(Team *team, Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&team->mutex);
    const Progress *progress = team->trials->progress;
    bool is_late = progress->budget_seconds > 0 && progress_elapsed_seconds(progress) >= progress->budget_seconds;
    if (team->hit || team->next_number == team->trials->count || is_late)
        return false;
    job->number = team->next_number++;
    return true;
}

static void show_progress(Team *team)
{
    Progress *progress = team->trials->progress;
    double seconds = progress_elapsed_seconds(progress);
    if (seconds >= team->noted_seconds + NOTE_SECONDS) {
        team->noted_seconds = seconds;
        progress_note(progress, "%s", team->trials->activity);
    }
    progress_show(progress, "%s", team->trials->activity);
}

static void finish_attempt(Team *team, const Job *job, Run *run)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&team->mutex);
    g_autoptr(Run) spare = run;
    team->trials->progress->done++;
    show_progress(team);
    if (!run || (team->hit && team->hit_number < job->number))
        return;
    spare = team->hit;
    team->hit = run;
    team->hit_number = job->number;
    for (Job *other = team->jobs; other < team->jobs + team->trials->jobs; other++)
        if (other->number > job->number)
            g_atomic_int_set(&other->stop, true);
}

static gpointer work(gpointer data)
{
    Job *job = data;
    const Trials *trials = job->team->trials;
    while (claim_number(job->team, job))
        finish_attempt(job->team, job, trials->attempt(job->number, &job->stop, trials->context));
    return nullptr;
}

Run *trials_find_first(const Trials *trials, gint64 *number)
{
    g_autofree Job *jobs = g_new0(Job, trials->jobs);
    Team team = {.trials = trials, .jobs = jobs, .noted_seconds = progress_elapsed_seconds(trials->progress)};
    for (Job *job = jobs; job < jobs + trials->jobs; job++) {
        job->team = &team;
        job->thread = g_thread_new("job", work, job);
    }
    for (Job *job = jobs; job < jobs + trials->jobs; job++)
        g_thread_join(job->thread);
    g_mutex_clear(&team.mutex);
    progress_clear();
    *number = team.hit_number;
    return team.hit;
}
