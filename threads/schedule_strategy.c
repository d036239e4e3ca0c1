/* schedule_strategy.c: random walk, PCT (Burckhardt and others, 2010), partial-order sampling (Yuan and others,
 * 2018), and PCT with its changes aimed at conflicts. A run's length is not known beforehand, so each chance falls with
 * the visits of its yield point: switches go to code that is new, and a long loop gets few. */
#include "threads/schedule_strategy.h"
#include "base/random.h"

typedef enum { RANDOM_WALK, PCT, PARTIAL_ORDER, CONFLICTS } Strategy;

enum { FRESH_VISITS = 16, LINE_UP_POINTS = 64, WAIT_ODDS = 2, PEACEFUL_ODDS = 32 };

static uint64_t state;
static Strategy strategy;
static Interest reach;
static uint32_t change_odds;     /* that priorities change at a point */
static uint32_t collection_odds; /* 0 for no collections */
static bool collects_for_jdk;    /* even if the program's own code cannot notice a collection */
static bool program_watches_collector;
static bool has_spurious_wakes;
static bool lines_up; /* a thread that starts others gets to start them all, so that they run side by side */
static int64_t lowest_priority;

void strategy_initialize(uint64_t seed, bool may_collect)
{
    /* Weighted by how often each finds the bugs of bench/stress. The long odds are for larger programs. */
    static const struct {
        Strategy strategy;
        uint32_t change_odds;
    } mix[] = {{CONFLICTS, 2},     {CONFLICTS, 2}, {CONFLICTS, 3},     {CONFLICTS, 3},
               {CONFLICTS, 3},     {CONFLICTS, 5}, {PARTIAL_ORDER, 1}, {PARTIAL_ORDER, 1},
               {PARTIAL_ORDER, 1}, {PCT, 3},       {PCT, 4},           {PCT, 12},
               {PCT, 32},          {PCT, 256},     {RANDOM_WALK, 2},   {RANDOM_WALK, 8}};
    static const Interest reaches[] = {INTEREST_SYNCHRONIZES, INTEREST_SYNCHRONIZES, INTEREST_SHARED, INTEREST_ESCAPED,
                                       INTEREST_ESCAPED};
    state = seed;
    uint32_t row = random_below(&state, COUNT_OF(mix));
    strategy = mix[row].strategy;
    change_odds = mix[row].change_odds;
    reach = reaches[random_below(&state, COUNT_OF(reaches))];
    if (strategy == CONFLICTS && random_one_in(&state, 2))
        reach = INTEREST_SYNCHRONIZES; /* where a thread's next operation says most about its plans */
    collection_odds = may_collect && random_one_in(&state, 3) ? 2 << random_below(&state, 5) : 0;
    collects_for_jdk = random_one_in(&state, 6);
    lines_up = !random_one_in(&state, 4);
    has_spurious_wakes = random_one_in(&state, 4);
}

static bool collects(void)
{
    return collection_odds && (collects_for_jdk || program_watches_collector);
}

bool strategy_note_collector_watcher(void)
{
    bool did_collect = collects();
    program_watches_collector = true;
    return collects() != did_collect;
}

void strategy_describe(Text *text)
{
    static const char *const names[] = {"random walk", "PCT", "partial-order sampling", "switches at conflicts"};
    static const char *const reaches[] = {"synchronisation", "shared objects", "all escaped objects"};
    text_append(text, names[strategy]);
    if (strategy != PARTIAL_ORDER)
        text_printf(text, " (1 in %u)", change_odds);
    text_printf(text, " over %s%s%s", reaches[reach], collects() ? ", with collections" : "",
                has_spurious_wakes ? ", with spurious wake-ups" : "");
}

void strategy_rank(Seat *seat)
{
    seat->priority = random_below(&state, UINT32_MAX);
}

void strategy_demote(Seat *seat)
{
    seat->priority = --lowest_priority;
}

void strategy_note_start(Seat *starter)
{
    starter->head_start = lines_up ? LINE_UP_POINTS : 0;
}

static void rank_all(void)
{
    SEATS_FOR_EACH (seat)
        strategy_rank(seat);
}

void strategy_note_park(Seat *seat)
{
    seat->head_start = 0;
    if (strategy == RANDOM_WALK)
        rank_all();
    else if (strategy == PARTIAL_ORDER || random_one_in(&state, 2))
        strategy_rank(seat);
}

static bool conflict(const Seat *one, const Seat *other)
{
    return one->next_location == other->next_location && (one->next_is_write || other->next_is_write);
}

static void note_operation(Seat *seat, const Operation *operation)
{
    seat->next_location = operation->location;
    seat->next_is_write = operation->is_write;
    seat->next_leads_to_wait = operation->leads_to_wait;
    seat->has_shown_operation = true;
}

/* The seat has done its last operation: those that raced with it, and its own next one, get new priorities. */
static void sample_partial_order(Seat *seat, const Operation *operation)
{
    SEATS_FOR_EACH (other) {
        if (other == seat || conflict(seat, other))
            strategy_rank(other);
    }
    note_operation(seat, operation);
}

/* New threads first show what they are about to do. Then a thread is mostly held back where that can change the
 * outcome: before an operation that conflicts with another's next one, or on its way to a wait. There it stays while
 * the others go on, so that a notify can pass it by. */
static uint32_t odds_by_conflicts(Seat *seat, const Operation *operation)
{
    bool is_new = !seat->has_shown_operation, has_rival = false;
    note_operation(seat, operation);
    SEATS_FOR_EACH (other) {
        if (other == seat || other->state != SEAT_READY)
            continue;
        if (is_new && !other->has_shown_operation)
            return 1;
        has_rival |= other->has_shown_operation && !other->next_leads_to_wait && conflict(seat, other);
    }
    return operation->leads_to_wait ? WAIT_ODDS : has_rival ? change_odds : PEACEFUL_ODDS;
}

bool strategy_consider(Seat *seat, const Operation *operation)
{
    if (operation->interest > reach)
        return false;
    if (seat->head_start) {
        seat->head_start--;
        return false;
    }
    uint32_t staleness = 1 + operation->visits / FRESH_VISITS;
    if (strategy == PCT || strategy == CONFLICTS) {
        if (random_one_in(&state, (strategy == PCT ? change_odds : odds_by_conflicts(seat, operation)) * staleness))
            strategy_demote(seat);
        return true;
    }
    if (!random_one_in(&state, change_odds * staleness))
        return false;
    if (strategy == PARTIAL_ORDER) {
        sample_partial_order(seat, operation);
    } else {
        rank_all();
    }
    return true;
}

Seat *strategy_favourite(void)
{
    Seat *best = nullptr;
    SEATS_FOR_EACH (seat) {
        if (seat->state == SEAT_READY && (!best || seat->priority > best->priority))
            best = seat;
    }
    return best;
}

/* A collection takes a millisecond or more, so each makes the next less likely. */
SeededCollection strategy_collection(uint32_t visits)
{
    if (!collects() || !random_one_in(&state, collection_odds * visits))
        return COLLECTION_NONE;
    collection_odds = MIN(collection_odds + collection_odds / 2, UINT32_MAX / HOT_VISITS / 2);
    return random_one_in(&state, 3) ? COLLECTION_FULL : COLLECTION_YOUNG;
}

bool strategy_wakes_spuriously(void)
{
    return has_spurious_wakes && random_one_in(&state, 2);
}

uint32_t strategy_any_below(uint32_t bound)
{
    return random_below(&state, bound);
}
