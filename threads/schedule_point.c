/* schedule_point.c: what the seeded scheduler does at a yield point. A thread's *slice* ends after so many points, or
 * as soon as it seems to spin, and then the others get their turns whatever the strategy thinks of them. */
#include "base/clock.h"
#include "gc/heap.h"
#include "threads/monitor.h"
#include "threads/schedule_log.h"
#include "threads/schedule_outside.h"
#include "threads/schedule_strategy.h"
#include "threads/sharing.h"

enum {
    SLICE_POINTS = 4096, /* that are looked at; a long slice counts them all */
    SLICE_NANOS = 40000,
    SPIN_POLLS = 64, /* synchronising reads with no write between them */
    SPIN_NANOS = 10000,
};

static bool is_write(PointKind kind)
{
    return kind == POINT_WRITE || kind == POINT_VOLATILE_WRITE;
}

static bool synchronizes(PointKind kind)
{
    return kind >= POINT_VOLATILE_READ;
}

static void describe_target(Text *text, const YieldPoint *point, PendingAccess access)
{
    const Field *field = meta_pointer(point->field);
    if (point->field) {
        class_print_name(text, field->holder);
        text_printf(text, ".%s", field->info->name->chars);
    } else if (access.object) {
        const Class *cls = object_class(access.object);
        text_append(text, point->kind == POINT_LOCK ? "a "
                          : class_is_array(cls)     ? "an element of a "
                                                    : "a field of a ");
        class_print_name(text, class_element(cls));
        for (int i = 0; i < cls->dimensions; i++)
            text_append(text, "[]");
    } else {
        text_append(text, "memory outside the heap");
    }
}

static void describe_switch(Text *what, const YieldPoint *point, PendingAccess access)
{
    static const char *const verbs[] = {
        [POINT_READ] = "reads",
        [POINT_WRITE] = "writes",
        [POINT_VOLATILE_READ] = "reads",
        [POINT_VOLATILE_WRITE] = "writes",
        [POINT_COMPARE_AND_SET] = "compares and sets",
        [POINT_LOCK] = "locks",
    };
    text_append(what, "is switched out");
    if (point->kind < COUNT_OF(verbs) && verbs[point->kind]) {
        text_printf(what, " before it %s ", verbs[point->kind]);
        describe_target(what, point, access);
    }
}

MAY_GC static void end_slice(Thread *t)
{
    Seat *seat = t->seat;
    schedule_refresh();
    if (schedule.ready_count == 1)
        return;
    strategy_demote(seat);
    Seat *next = schedule_choose(choice_key(seat, CHOICE_SUCCESSOR), schedule_successor(seat), false, true);
    if (next == seat)
        return;
    schedule_log_step(t, false, "lets the others run");
    schedule_switch(t, next);
}

MAY_GC void schedule_end_long_slice(Thread *t)
{
    if (!schedule.has_begun)
        return;
    /* How long a lone thread takes depends on the environment, for one, and the clock must not. */
    if (schedule.program_count > 1)
        schedule_spend_time(NANOS_PER_MILLI, false, t->seat->polls);
    outside_admit();
    end_slice(t);
}

static SeededCollection choose_collection(const Thread *t, const YieldPoint *point)
{
    if (t->is_linking)
        return COLLECTION_NONE;
    uint64_t key = choice_key(t->seat, CHOICE_COLLECTION);
    SeededCollection collection = choice_find(key, strategy_collection(point->visits));
    if (collection)
        choice_record(key, collection);
    return collection;
}

MAY_GC static void collect(Thread *t, SeededCollection collection)
{
    schedule_log_step(t, true, collection == COLLECTION_FULL ? "meets a full collection" : "meets a young collection");
    if (collection == COLLECTION_FULL)
        heap_collect_fully(t, "ScheduleSeed", false);
    else
        heap_collect_young(t, "ScheduleSeed");
    strategy_demote(t->seat); /* for the Reference Handler, and the cleaners after it */
}

static Operation classify(Thread *t, const YieldPoint *point, PendingAccess access)
{
    Seat *seat = t->seat;
    Sharing sharing = {SHARING_SHARED, 0};
    if (access.object)
        sharing = sharing_note_use(seat, access.object, access.stored);
    Operation operation = {.location = (uint64_t)sharing.identity << 32 ^ access.position,
                           .is_write = point->kind != POINT_READ && point->kind != POINT_VOLATILE_READ,
                           .leads_to_wait = point->leads_to_wait,
                           .visits = point->visits};
    if (sharing.state == SHARING_PRIVATE ||
        (point->kind == POINT_LOCK && access.object && monitor_is_held(t, access.object)))
        operation.interest = INTEREST_NONE;
    else if (synchronizes(point->kind))
        operation.interest = INTEREST_SYNCHRONIZES;
    else if (sharing.state == SHARING_SHARED || point->level == POINT_IN_PROGRAM)
        operation.interest = INTEREST_SHARED;
    else
        operation.interest = INTEREST_ESCAPED;
    return operation;
}

/* Returns whether the slice is over. */
static bool count_point(Seat *seat, PointKind kind)
{
    seat->calm_points += seat->calm_points < UINT32_MAX;
    if (is_write(kind)) {
        schedule.progress_nanos = clock_monotonic_nanos();
        seat->polls = 0;
    }
    bool is_polling = synchronizes(kind) && !is_write(kind);
    if (kind == POINT_SPIN || (is_polling && ++seat->polls % SPIN_POLLS == 0)) {
        schedule_spend_time(SPIN_NANOS, kind == POINT_SPIN, true);
        return true;
    }
    if (++seat->slice_points % SLICE_POINTS)
        return false;
    schedule_spend_time(SLICE_NANOS, false, seat->polls);
    outside_admit();
    return true;
}

MAY_GC void schedule_visit_point(Thread *t, const YieldPoint *point, PendingAccess access)
{
    Seat *seat = t->seat;
    seat->site = point->site;
    if (point->kind == POINT_NEW) {
        sharing_note_new(seat, access.object);
        return;
    }
    Operation operation = classify(t, point, access);
    if (seat->pinned_points) {
        seat->pinned_points--;
        return;
    }
    uint64_t key = choice_key(seat, CHOICE_SWITCH);
    if (operation.interest != INTEREST_NONE && schedule.program_count > 1 && count_point(seat, point->kind)) {
        end_slice(t);
        return;
    }
    TEXT(what);
    SeededCollection collection = choose_collection(t, point);
    if (collection) {
        describe_switch(&what, point, access); /* while its object is still there */
        collect(t, collection);
    }
    schedule_refresh();
    if (schedule.ready_count == 1)
        return;
    Seat *next = schedule_choose(key, seat, true, collection || strategy_consider(seat, &operation));
    if (next == seat)
        return;
    if (schedule_log_is_on() && !collection)
        describe_switch(&what, point, access);
    schedule_log_step(t, true, text_chars(&what));
    schedule_switch(t, next);
}
