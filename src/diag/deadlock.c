/* deadlock.c: see deadlock.h. The caller has the turn, so every other thread is SAFE. */
#include "diag/deadlock.h"
#include "base/flags.h"
#include "base/lock.h"
#include "diag/thread_dump.h"
#include "runtime/stack_walk.h"
#include "threads/schedule_log.h"
#include "threads/thread_list.h"
#include <inttypes.h>
#include <stdio.h>

/* Whether none but the owner of what it waits for can end the wait. Any thread may interrupt the other ways of locking,
 * or release a synchronizer of the program's own. */
static bool depends_on_owner(Thread *thread)
{
    if (!scheduler_is_stuck(thread))
        return false;
    if (!status_is_parked(thread->status))
        return true;
    FRAMES_FOR_EACH (frame, thread) {
        const Method *method = frame.body->method;
        if (!method->holder->is_trusted)
            break;
        if (method->name == SYMBOL("lockInterruptibly") || method->name == SYMBOL("tryLock"))
            return false;
    }
    const Object *lock = thread_awaited_lock(thread);
    return lock && object_class(lock)->is_trusted;
}

/* The thread that holds the lock, or initialises the class, that `thread` waits for; or NULL. */
static Thread *find_obstacle(const LockGraph *graph, const Thread *thread)
{
    return thread->awaited_class ? thread->awaited_class->initializer : lock_graph_successor(graph, thread, true);
}

static bool closes_cycle(Thread *first)
{
    if (!first->awaited_class && first->status != STATUS_BLOCKED && first->status != STATUS_PARKED)
        return false;
    LOCK_SCOPE(LOCK_THREADS); /* against threads that attach themselves */
    LockGraph graph = lock_graph_build();
    Thread *thread = first;
    uint32_t steps_left = thread_list.threads.count;
    do
        thread = depends_on_owner(thread) ? find_obstacle(&graph, thread) : nullptr;
    while (thread && thread != first && --steps_left);
    lock_graph_free(&graph);
    return thread == first;
}

static void print_activity(Text *text, const LockGraph *graph, const Thread *thread)
{
    const Object *lock = thread_awaited_lock(thread);
    if (thread->awaited_class) {
        text_append(text, " waits for the initialisation of ");
        class_print_name(text, thread->awaited_class);
    } else if (lock) {
        text_append(text, thread->status == STATUS_BLOCKED   ? " waits to lock a "
                          : status_is_parked(thread->status) ? " is parked on a "
                                                             : " waits for a notify on a ");
        class_print_name(text, object_class(lock));
    } else {
        text_append(text, status_is_parked(thread->status)    ? " is parked"
                          : thread->status == STATUS_SLEEPING ? " sleeps"
                                                              : " is runnable");
    }
    const Thread *obstacle = find_obstacle(graph, thread);
    if (obstacle) {
        text_append(text, thread->awaited_class ? ", begun by " : ", held by ");
        schedule_log_append_name(text, obstacle);
    }
    text_append(text, "\n");
}

static bool print_title(Text *text, const LockGraph *graph, const Thread *thread)
{
    if (!thread->anchor.frame || (scheduler_is_background(thread) && !find_obstacle(graph, thread)))
        return false;
    schedule_log_append_name(text, thread);
    print_activity(text, graph, thread);
    return true;
}

MAY_GC static void report(Thread *t, const char *reason)
{
    TEXT(text);
    text_printf(&text, "Deadlock or lost wake-up under -XX:ScheduleSeed=%" PRId64 ": %s\n\n", flags.ScheduleSeed,
                reason);
    thread_dump_print(t, (ThreadDumpDetail){.lists_synchronizers = true, .print_title = print_title}, &text);
    if (*schedule_log_outside_inputs())
        text_printf(&text, "Outside input may spoil a replay: %s\n", schedule_log_outside_inputs());
    fflush(stdout);
    fputs(text.chars, stderr);
}

void deadlock_install_hooks(void)
{
    scheduler_deadlock_hooks = (DeadlockHooks){closes_cycle, report};
}
