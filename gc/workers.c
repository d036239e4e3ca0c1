/* workers.c: the helper threads, work stealing, and the end of a phase.
 * Invariant: a worker that holds work, on its stack or on offer, is counted in `gate`. So a phase is over when worker 0
 * closes a gate that counts nobody. */
#include "gc/workers.h"
#include "base/memory.h"
#include "base/os_thread.h"
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>

enum {
    GATE_OPEN = 1 << 30,
    WAKING_EFFORT = 6000, /* about as long as a few wake-ups take */
    LEAST_SPARE_ITEMS = 4,
    PLACES_PER_TASK = 4096,
    PLACES_PER_EFFORT = 4,
    SPINS_BEFORE_YIELD = 500,
    SPINS_BEFORE_SLEEP = SPINS_BEFORE_YIELD + 300,
    FIRST_STACK_ITEMS = 1 << 14,
    KEPT_STACK_ITEMS = 1 << 16,
    HELPER_STACK_BYTES = 512 << 10,
};

static Worker workers[MAX_WORKERS];
static volatile bool took_part[MAX_WORKERS];

static struct {
    Phase phase;
    volatile uint32_t limit;
    uint64_t effort; /* of this pause, until it reaches WAKING_EFFORT */
    sem_t wake_ups;
    CACHE_ALIGNED volatile uint32_t gate; /* GATE_OPEN, plus the workers inside */
    volatile uint32_t awake;              /* helpers not asleep, or about to wake; only worker 0 raises it from 0 */
    volatile uint32_t started;            /* worker 0 included */
    volatile uint32_t is_pausing, is_recruiting;
    CACHE_ALIGNED volatile uint32_t next_task;
} gang;

void workers_initialize(uint32_t limit)
{
    if (!gang.started) {
        gang.started = 1;
        sem_init(&gang.wake_ups, 0, 0);
    }
    gang.limit = limit;
}

uint32_t workers_started(void)
{
    return gang.started;
}

void worker_wait(uint32_t *spins)
{
    if (++*spins < SPINS_BEFORE_YIELD)
        atomic_spin_pause();
    else
        sched_yield();
}

void worker_grow_stack(Worker *worker)
{
    size_t capacity = (size_t)(worker->limit - worker->base), count = (size_t)(worker->top - worker->bottom);
    if (count)
        memmove(worker->base, worker->bottom, count * sizeof(WorkItem));
    if (count >= capacity / 2) {
        capacity = MAX(2 * capacity, (size_t)FIRST_STACK_ITEMS);
        worker->base = mem_realloc(worker->base, capacity * sizeof(WorkItem));
    }
    worker->bottom = worker->base;
    worker->top = worker->base + count;
    worker->limit = worker->base + capacity;
}

static void lock_offer(Worker *worker)
{
    for (uint32_t spins = 0; worker->offer_lock || !atomic_cas_u32(&worker->offer_lock, 0, 1);)
        worker_wait(&spins);
}

static void make_offer(Worker *worker)
{
    uint32_t count = (uint32_t)MIN((worker->top - worker->bottom) / 2, OFFER_CAPACITY);
    lock_offer(worker);
    memcpy(worker->offer, worker->bottom, count * sizeof(WorkItem));
    worker->offer_count = count;
    atomic_store_u32(&worker->offer_lock, 0);
    worker->bottom += count;
}

/* Takes every other item, so that thief and owner get like shares of the large and the small. */
static bool steal_from(Worker *thief, Worker *owner)
{
    if (!owner->offer_count)
        return false;
    lock_offer(owner);
    uint32_t count = owner->offer_count, left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (thief == owner || i % 2 == 0)
            worker_push(thief, owner->offer[i]);
        else
            owner->offer[left++] = owner->offer[i];
    }
    owner->offer_count = left;
    atomic_store_u32(&owner->offer_lock, 0);
    return count > 0;
}

/* Tries the thief's own offer first. */
static bool steal(Worker *thief)
{
    uint32_t started = gang.started;
    for (uint32_t i = 0; i < started; i++)
        if (steal_from(thief, &workers[(thief->index + i) % started]))
            return true;
    return false;
}

static bool tasks_remain(void)
{
    return gang.next_task < *(volatile uint32_t *)&gang.phase.task_count;
}

static bool work_is_available(void)
{
    for (uint32_t i = 0; i < gang.started; i++)
        if (workers[i].offer_count)
            return true;
    return tasks_remain();
}

static bool claim_task(const Worker *worker, uint32_t *task)
{
    if (!tasks_remain())
        return false;
    *task = worker->is_alone ? gang.next_task++ : atomic_add_u32(&gang.next_task, 1);
    return *task < gang.phase.task_count;
}

static void work(Worker *worker)
{
    for (;;) {
        uint32_t task = 0;
        if (steal_from(worker, worker)) {
            /* Nobody wanted it. */
        } else if (claim_task(worker, &task)) {
            worker_share(worker, gang.phase.task_effort);
            gang.phase.run_task(worker, task);
        } else if (!steal(worker)) {
            return;
        }
        took_part[worker->index] = true;
        if (worker->top != worker->bottom)
            gang.phase.drain(worker);
    }
}

static void help_while_needed(Worker *worker)
{
    for (uint32_t spins = 0; gang.is_pausing && spins < SPINS_BEFORE_SLEEP; worker_wait(&spins)) {
        uint32_t gate = gang.gate;
        if ((gate & GATE_OPEN) && work_is_available() && atomic_cas_u32(&gang.gate, gate, gate + 1)) {
            worker->is_alone = false;
            work(worker);
            atomic_add_u32(&gang.gate, UINT32_MAX);
            spins = 0;
        }
    }
}

static void *run_helper(void *worker)
{
    pthread_setname_np(pthread_self(), "GC Thread");
    for (;;) {
        if (sem_wait(&gang.wake_ups) != 0)
            continue;
        help_while_needed(worker);
        atomic_add_u32(&gang.awake, UINT32_MAX);
    }
    return nullptr;
}

/* A helper takes no signal that another thread could. */
static bool start_helper(void)
{
    Worker *worker = &workers[gang.started];
    worker->index = gang.started;
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGPROF);
    bool has_started = os_thread_start((OsThread){run_helper, worker, HELPER_STACK_BYTES, &blocked}) == 0;
    gang.started += has_started;
    return has_started;
}

static void recruit(void)
{
    if (gang.awake + 1 >= gang.limit || !atomic_cas_u32(&gang.is_recruiting, false, true))
        return;
    uint32_t running = gang.awake + 1;
    if (running < gang.limit && running == gang.started && !start_helper())
        gang.limit = running; /* the OS has no more threads for us */
    if (running < gang.limit) {
        atomic_add_u32(&gang.awake, 1);
        sem_post(&gang.wake_ups);
    }
    atomic_store_u32(&gang.is_recruiting, false);
}

/* As whoever traces a long list does. The gate is read last: a worker that has taken work is counted by then. */
static bool holds_all_work(const Worker *worker)
{
    return !tasks_remain() && !worker->offer_count && atomic_load_u32(&gang.gate) == GATE_OPEN + 1;
}

void worker_share(Worker *worker, uint32_t effort)
{
    if (gang.limit == 1)
        return;
    if (worker->is_alone && gang.effort < WAKING_EFFORT) {
        gang.effort += effort;
        return;
    }
    bool has_spare = worker->top - worker->bottom >= LEAST_SPARE_ITEMS;
    if (has_spare || tasks_remain()) {
        /* One idle helper is no reason to stop calling: it may be waiting for a processor, or about to be busy. */
        uint32_t idle = gang.awake + 1 - (gang.gate & ~GATE_OPEN);
        if (idle < 2)
            recruit();
        if (idle && has_spare && !worker->offer_count)
            make_offer(worker);
    }
    worker->is_alone = !atomic_load_u32(&gang.awake) || holds_all_work(worker);
}

void workers_run(const Phase *phase)
{
    Worker *first = &workers[0];
    gang.phase = *phase;
    gang.next_task = 0;
    if ((uint64_t)phase->task_count * phase->task_effort >= WAKING_EFFORT)
        gang.effort = WAKING_EFFORT;
    do {
        first->is_alone = !atomic_load_u32(&gang.awake);
        atomic_add_u32(&gang.gate, gang.gate ? 1 : GATE_OPEN + 1);
        work(first);
        atomic_add_u32(&gang.gate, UINT32_MAX);
        for (uint32_t spins = 0; gang.gate != GATE_OPEN && !work_is_available();)
            worker_wait(&spins);
    } while (!atomic_cas_u32(&gang.gate, GATE_OPEN, 0));
}

static struct {
    uint32_t count;
    void (*action)(uint32_t first, uint32_t end);
} ranges;

static void range_task([[maybe_unused]] Worker *worker, uint32_t task)
{
    ranges.action(task * PLACES_PER_TASK, MIN((task + 1) * PLACES_PER_TASK, ranges.count));
}

void workers_share_ranges(uint32_t count, void (*action)(uint32_t first, uint32_t end))
{
    ranges = (typeof(ranges)){count, action};
    if (count)
        workers_run(&(Phase){(count - 1) / PLACES_PER_TASK + 1,
                             MIN(count, (uint32_t)PLACES_PER_TASK) / PLACES_PER_EFFORT, range_task, nullptr});
}

void workers_begin_pause(void)
{
    gang.effort = 0;
    gang.is_pausing = true;
}

uint32_t workers_end_pause(void)
{
    gang.is_pausing = false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < gang.started; i++) {
        Worker *worker = &workers[i];
        count += i == 0 || took_part[i];
        took_part[i] = false;
        if (worker->limit - worker->base > KEPT_STACK_ITEMS) {
            mem_free(worker->base);
            worker->top = worker->limit = worker->bottom = worker->base = nullptr;
        }
    }
    return count;
}
