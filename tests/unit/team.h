/* team.h: attached threads with no class library behind them, for the tests of threads/. */
#ifndef TENURE_TESTS_TEAM_H
#define TENURE_TESTS_TEAM_H
#include "base/clock.h"
#include "threads/park.h"
#include "threads/safepoint.h"

enum { TEAM_MAX_SIZE = 8 };

typedef void TeamWork(Thread *t);

typedef struct {
    pthread_t members[TEAM_MAX_SIZE];
    int size;
} Team;

static inline void *team_run_member(void *work)
{
    Thread *t = thread_attach();
    ((TeamWork *)work)(t);
    thread_detach(t);
    return nullptr;
}

static inline Team team_start(int size, TeamWork *work)
{
    Team team = {.size = size};
    for (int i = 0; i < size; i++)
        GUARANTEE(pthread_create(&team.members[i], nullptr, team_run_member, (void *)work) == 0);
    return team;
}

static inline void team_join(Thread *t, const Team *team)
{
    thread_enter_safe(t);
    for (int i = 0; i < team->size; i++)
        pthread_join(team->members[i], nullptr);
    thread_leave_safe(t);
}

/* Lets the others run, and pause the world, for a moment. */
static inline void team_nap(Thread *t)
{
    thread_enter_safe(t);
    event_await(t, EVENT_INTERRUPT, deadline_after(1, NANOS_PER_MILLI / 10));
    thread_leave_safe(t);
}

static inline void team_poll(Thread *t)
{
    if (safepoint_is_requested(t))
        safepoint_block(t);
}

/* A group's set-up and tear-down, which make the test's own thread its state. */
static inline int team_attach(void **state)
{
    *state = thread_attach();
    return *state ? 0 : 1;
}

static inline int team_detach(void **state)
{
    thread_detach(*state);
    return 0;
}
#endif
