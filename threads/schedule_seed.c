#include "threads/schedule_seed.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/random.h"
#include "gc/nursery.h"
#include "threads/schedule_fork.h"
#include "threads/schedule_log.h"
#include "threads/schedule_outside.h"
#include "threads/schedule_strategy.h"
#include "threads/yield_point.h"

/* The wall clock starts in the year after this moment, the first of 2027. */
#define EARLIEST_WALL_NANOS (INT64_C(1798761600) * NANOS_PER_SECOND)

enum { SEEDED_PROCESSORS = 4, SEEDED_RAM_GB = 16, SEEDED_NURSERY_MB = 64 };

/* Each use has a number of its own from the seed. */
enum { PART_ENTROPY, PART_MONOTONIC_CLOCK, PART_WALL_CLOCK, PART_STRATEGY, PART_FIRST_HASH_STATE };

static bool shares_start;
static uint64_t entropy_state;

static uint64_t seed_part(uint64_t number)
{
    int64_t seed = flags.ScheduleSeed - (shares_start ? flags.ScheduleSeed % SEEDS_PER_START : 0);
    return random_mix(random_mix((uint64_t)seed, 0), number);
}

uint64_t seed_hash_state(uint32_t seat_number)
{
    return seed_part(PART_FIRST_HASH_STATE + (uint64_t)seat_number);
}

void scheduler_initialize(void)
{
    scheduler_is_on = flag_is_set(FLAG_ScheduleSeed);
    yield_points_initialize();
    if (!scheduler_is_on)
        return;
    shares_start = flags.ScheduleSeed >= SEEDS_PER_START;
    if (!flags.MaxHeapSize && !flags.MaxRAM && !flags.NewSize && !flags.MaxNewSize && !flags.NewRatio)
        flags.NewSize = SEEDED_NURSERY_MB * MB; /* a collection would keep a long start from being forked */
    flags.ParallelGCThreads = 1;
    flags.UseTransparentHugePages &= flag_is_set(FLAG_UseTransparentHugePages); /* slow to fork */
    flags.IdleGCDelayMillis = 0;
    flags.UsePerfData &= flag_is_set(FLAG_UsePerfData);
    flags.ActiveProcessorCount = flags.ActiveProcessorCount > 0 ? flags.ActiveProcessorCount : SEEDED_PROCESSORS;
    flags.MaxRAM = flags.MaxRAM ?: SEEDED_RAM_GB * GB;
    clock_become_virtual(NANOS_PER_HOUR + (int64_t)(seed_part(PART_MONOTONIC_CLOCK) % NANOS_PER_HOUR),
                         EARLIEST_WALL_NANOS + (int64_t)(seed_part(PART_WALL_CLOCK) % NANOS_PER_YEAR));
    entropy_state = seed_part(PART_ENTROPY);
    strategy_initialize(seed_part(PART_STRATEGY), !shares_start);
    schedule_log_open();
    schedule_log_strategy();
}

/* What the thread has run and allocated so far depends on the terminal, the environment and the lengths of paths.
 * Nothing that the seed decides from here on may. */
static void forget_past(Thread *t)
{
    t->hash_state = seed_hash_state(0);
    nursery_round_up(t);
    yield_points_begin_long_slice(t);
}

void scheduler_begin_program(Thread *t)
{
    yield_points.has_begun = true;
    if (!scheduler_is_on)
        return;
    clock_advance(NANOS_PER_SECOND - clock_uptime_nanos());
    forget_past(t);
    schedule.has_begun = true;
    if (!flags.ScheduleForkPipes)
        outside_start_watching();
}

static void end_shared_start(Thread *t)
{
    if (flags.ScheduleForkPipes) {
        schedule_fork_serve(t);
        schedule_log_open();
        outside_start_watching();
    }
    shares_start = false;
    entropy_state = seed_part(PART_ENTROPY);
    strategy_initialize(seed_part(PART_STRATEGY), true);
    strategy_rank(t->seat);
    schedule_log_strategy();
}

void seed_note_program_thread(Thread *t)
{
    static bool has_started_thread;
    if (has_started_thread)
        return;
    has_started_thread = true;
    if (shares_start)
        end_shared_start(t);
    forget_past(t);
}

void scheduler_draw_bytes(uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_below(&entropy_state, UINT8_MAX + 1);
}
