/* spurious_wake.c: see spurious_wake.h. */
#include "threads/spurious_wake.h"
#include "runtime/stack_walk.h"
#include "threads/schedule_log.h"
#include "threads/schedule_strategy.h"

/* Yield points that may lie between a loop's test and its wait. */
enum { CALM_POINTS = 32, PINNED_POINTS = 256 };

typedef struct {
    Handle thread, monitor;
    Text reason;
} Debt;

static VECTOR(Debt) debts;

static void settle(const Object *object, bool is_monitor)
{
    for (uint32_t i = debts.count; i--;) {
        Debt *debt = &debts.items[i];
        if (handle_get(is_monitor ? debt->monitor : debt->thread) != object)
            continue;
        global_handle_free(GLOBAL_WEAK, debt->thread);
        global_handle_free(GLOBAL_WEAK, debt->monitor);
        text_free(&debt->reason);
        *debt = VECTOR_POP(&debts);
    }
}

void spurious_wake_note_notify(const Object *monitor)
{
    settle(monitor, true);
}

void spurious_wake_note_unpark(const Object *thread)
{
    settle(thread, false);
}

static void add_debt(Thread *t, const Object *monitor)
{
    Debt debt = {.thread = global_handle_new(GLOBAL_WEAK, ref_decode(t->object)),
                 .monitor = global_handle_new(GLOBAL_WEAK, monitor)};
    schedule_log_append_name(&debt.reason, t);
    text_append(&debt.reason,
                " went on only because of a spurious wake-up, and no real one ever came. It waited\n\tat ");
    schedule_log_append_place(&debt.reason, t, "\n\tat ");
    VECTOR_PUSH(&debts, debt);
}

/* The JDK's own waits stand in loops, which hide such a wake-up from the program. */
static bool program_would_notice(Thread *t)
{
    static const char *const entrances[] = {"java/lang/Object", "java/util/concurrent/TimeUnit",
                                            "java/util/concurrent/locks/LockSupport", "jdk/internal/misc/Unsafe",
                                            "sun/misc/Unsafe"};
    FRAMES_FOR_EACH (frame, t) {
        const Class *holder = frame.body->method->holder;
        bool is_entrance = false;
        for (size_t i = 0; i < COUNT_OF(entrances); i++)
            is_entrance |= strcmp(holder->name->chars, entrances[i]) == 0;
        if (!is_entrance)
            return !holder->is_trusted;
    }
    return false;
}

bool spurious_wake_choose(Thread *t, const Object *monitor, bool is_timed)
{
    Seat *seat = t->seat;
    if (!program_would_notice(t))
        return false;
    settle(monitor ?: ref_decode(t->object), monitor);
    bool has_permit = !monitor && (t->events & EVENT_PERMIT);
    if (has_permit || seat->is_system || t->is_linking || seat->pinned_points || seat->calm_points < CALM_POINTS)
        return false;
    schedule_refresh();
    uint64_t key = choice_key(seat, CHOICE_SPURIOUS);
    if ((schedule.ready_count == 1 && !schedule_first_timer()) || !choice_find(key, strategy_wakes_spuriously()))
        return false;
    choice_record(key, 1);
    schedule_log_step(t, true, "wakes up spuriously");
    seat->pinned_points = PINNED_POINTS;
    if (!is_timed)
        add_debt(t, monitor);
    return true;
}

void spurious_wake_check_debts(Thread *t)
{
    VECTOR_FOR_EACH (debt, &debts) {
        const Object *debtor = handle_get(debt->thread);
        if (!debtor || !thread_of_object(debtor) || thread_of_object(debtor) == t)
            schedule_fail(t, debt->reason.chars);
    }
}
