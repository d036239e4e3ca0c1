/* workers.h: runs a phase of a pause on as many threads as its work is worth.
 * The thread that stopped the world is worker 0 and starts alone. It calls in helpers only once the pause has proved
 * long and there is work to spare, and never waits for a helper that has not begun; helpers that find nothing go back
 * to sleep. A worker that is alone, or holds all the work, needs no atomic instruction.
 * Each worker has a private stack that grows without bound. When another is idle it offers the stack's oldest items,
 * which stand for the most work, and idle workers steal from the offers. */
#ifndef TENURE_GC_WORKERS_H
#define TENURE_GC_WORKERS_H
#include "base/atomics.h"
#include "object/object.h"

enum { MAX_WORKERS = 256, OFFER_CAPACITY = 256, CACHE_LINE_BYTES = 64 };

#define CACHE_ALIGNED __attribute__((aligned(CACHE_LINE_BYTES)))

/* Never 0. */
typedef uint64_t WorkItem;

typedef struct Worker {
    RefVisitor visitor; /* for the phase's own use; first, so that a visit can find its worker */
    uint32_t index;
    bool is_alone; /* no other worker runs before this one's next worker_share */
    WorkItem *top, *limit, *bottom, *base;

    CACHE_ALIGNED volatile uint32_t offer_lock;
    volatile uint32_t offer_count;
    WorkItem offer[OFFER_CAPACITY];
} Worker;

typedef struct {
    /* Tasks are begun in order, each once. */
    uint32_t task_count;
    uint32_t task_effort; /* a guess at the work of one, in objects traced */
    void (*run_task)(Worker *worker, uint32_t task);

    /* Empties the worker's stack, calling worker_share now and then. NULL if tasks push nothing. */
    void (*drain)(Worker *worker);
} Phase;

void workers_initialize(uint32_t limit);

/* Returns when every task has run and every stack is empty. */
void workers_run(const Phase *phase);

/* A phase for a table: runs the action on ranges that make up [0, count), several at once if there are many places. */
void workers_share_ranges(uint32_t count, void (*action)(uint32_t first, uint32_t end));

/* Around the phases of one pause. workers_end_pause returns how many workers took part. */
void workers_begin_pause(void);
uint32_t workers_end_pause(void);

/* Every worker that has ever run has an index below this. */
uint32_t workers_started(void);

/* Reports `effort` done, and lets others have spare work. */
void worker_share(Worker *worker, uint32_t effort);

/* One step of waiting for another worker; `spins` starts at 0. */
void worker_wait(uint32_t *spins);

/* Leaves room for at least 8,192 more items. */
void worker_grow_stack(Worker *worker);

static inline void worker_push(Worker *worker, WorkItem item)
{
    if (UNLIKELY(worker->top == worker->limit))
        worker_grow_stack(worker);
    *worker->top++ = item;
}

/* Sets bits in a word that other workers may be setting bits in, and returns what it held. */
#define DEFINE_SET_BITS(name, Type)                                                                 \
    static inline Type worker_set_bits_##name(const Worker *worker, volatile Type *cell, Type bits) \
    {                                                                                               \
        Type old = *cell;                                                                           \
        if (worker->is_alone)                                                                       \
            *cell = old | bits;                                                                     \
        else                                                                                        \
            while (!atomic_cas_##name(cell, old, old | bits))                                       \
                old = *cell;                                                                        \
        return old;                                                                                 \
    }

DEFINE_SET_BITS(u8, uint8_t)
DEFINE_SET_BITS(u32, uint32_t)
DEFINE_SET_BITS(u64, uint64_t)
#endif
