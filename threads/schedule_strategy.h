/* schedule_strategy.h: how a seed searches. Each strategy is a way of changing the seats' priorities, and the READY
 * seat with the highest one runs. */
#ifndef TENURE_THREADS_SCHEDULE_STRATEGY_H
#define TENURE_THREADS_SCHEDULE_STRATEGY_H
#include "threads/seat.h"
#include "threads/yield_point.h"

/* How likely a switch before an operation is to matter, the likeliest first. */
typedef enum {
    INTEREST_SYNCHRONIZES,
    INTEREST_SHARED,  /* the object has been used by two threads, or the program's own code uses it */
    INTEREST_ESCAPED, /* another thread may be able to reach it */
    INTEREST_NONE,
} Interest;

typedef struct {
    Interest interest;
    uint64_t location; /* equal for operations on one variable or monitor */
    bool is_write, leads_to_wait;
    uint32_t visits; /* of its yield point */
} Operation;

typedef enum { COLLECTION_NONE, COLLECTION_YOUNG, COLLECTION_FULL } SeededCollection;

void strategy_initialize(uint64_t seed, bool may_collect);
void strategy_describe(Text *text);

/* The program has code that can notice a collection. Returns whether that changes the description. */
bool strategy_note_collector_watcher(void);

/* Gives a seat a random priority; or the lowest, to let the others make progress. */
void strategy_rank(Seat *seat);
void strategy_demote(Seat *seat);

void strategy_note_start(Seat *starter);
void strategy_note_park(Seat *seat);

/* Shows the seat's next operation. Returns whether this seed would switch there. */
bool strategy_consider(Seat *seat, const Operation *operation);

Seat *strategy_favourite(void);
SeededCollection strategy_collection(uint32_t visits);
bool strategy_wakes_spuriously(void);
uint32_t strategy_any_below(uint32_t bound);
#endif
