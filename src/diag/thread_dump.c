/* thread_dump.c: prints thread dumps. It does so within one pause, so that equal addresses mean one object. */
#include "diag/thread_dump.h"
#include "base/clock.h"
#include "diag/thread_snapshot.h"
#include "object/known.h"
#include "runtime/java_string.h"
#include "runtime/options.h"
#include "threads/safepoint.h"
#include "threads/thread_list.h"
#include <inttypes.h>
#include <time.h>

#define ADDRESS "0x%016" PRIxPTR

typedef struct {
    ThreadStatus status;
    const char *activity, *state;
    const char *awaiting; /* introduces the lock that the thread waits for */
} StatusWords;

static const StatusWords *words_for(ThreadStatus status)
{
    static const StatusWords words[] = {
        {STATUS_RUNNABLE, "runnable", "RUNNABLE", "waiting on"},
        {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", NULL},
        {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
        {STATUS_WAITING_TIMED, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
        {STATUS_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
        {STATUS_PARKED_TIMED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "},
        {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
    };
    const StatusWords *found = &words[COUNT_OF(words) - 1];
    while (found != words && found->status != status)
        found--;
    return found;
}

static void print_quoted_name(Text *text, const Thread *thread)
{
    AUTO_FREE char *name = string_to_utf8(object_load_ref(ref_decode(thread->object), offset_of.Thread_name));
    text_printf(text, "\"%s\"", name ? name : "");
}

static void print_kind(Text *text, const Object *object)
{
    text_append(text, "a ");
    class_print_name(text, object_class(object));
    if (object_class(object) == known.Class) {
        text_append(text, " for ");
        class_print_name(text, mirror_class(object));
    }
}

static void print_lock(Text *text, const char *relation, const Object *object)
{
    text_printf(text, "\t- %s <" ADDRESS "> (", relation, (uintptr_t)object);
    print_kind(text, object);
    text_append(text, ")\n");
}

static void print_stack(Thread *t, Text *text, const LockGraph *graph, Thread *thread)
{
    HANDLE_SCOPE(t);
    ThreadSnapshot snapshot = thread_snapshot_take(t, graph, thread, UINT32_MAX);
    uint32_t next_monitor = 0;
    for (uint32_t depth = 0; depth < snapshot.trace.count; depth++) {
        text_append(text, "\tat ");
        backtrace_print_frame(text, snapshot.trace.items[depth]);
        text_append(text, "\n");
        if (depth == 0 && handle_get(snapshot.awaited_lock))
            print_lock(text, words_for(snapshot.status)->awaiting, handle_get(snapshot.awaited_lock));
        for (; next_monitor < snapshot.monitors.count; next_monitor++) {
            const LockedMonitor *monitor = &snapshot.monitors.items[next_monitor];
            if (monitor->depth > (int32_t)depth)
                break;
            if (monitor->depth != LOCKED_BY_JNI)
                print_lock(text, "locked", handle_get(monitor->object));
        }
    }
    thread_snapshot_free(&snapshot);
}

static void print_thread(Thread *t, Text *text, const LockGraph *graph, Thread *thread)
{
    const Object *object = ref_decode(thread->object);
    const StatusWords *words = words_for(thread->status);
    print_quoted_name(text, thread);
    text_printf(text, " #%" PRId64 " %sprio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs ", thread->id,
                thread->is_daemon ? "daemon " : "", OBJECT_FIELD(object, int32_t, offset_of.Thread_priority),
                (double)thread_cpu_nanos(thread, true) / NANOS_PER_MILLI,
                (double)(clock_uptime_nanos() - thread->start_uptime_nanos) / NANOS_PER_SECOND);
    text_printf(text, "tid=" ADDRESS " nid=0x%x %s  [" ADDRESS "]\n   java.lang.Thread.State: %s\n", (uintptr_t)thread,
                thread->native_id, words->activity, align_down((uintptr_t)thread->anchor.frame, 4 * KB), words->state);
    print_stack(t, text, graph, thread);
    text_append(text, "\n");
}

static void print_cycle_link(Text *text, const Thread *thread, const Thread *owner)
{
    const Object *lock = thread_awaited_lock(thread);
    print_quoted_name(text, thread);
    if (status_is_parked(thread->status))
        text_printf(text, ":\n  waiting for ownable synchronizer " ADDRESS ", (", (uintptr_t)lock);
    else
        text_printf(text, ":\n  waiting to lock monitor " ADDRESS " (object " ADDRESS ", ", (uintptr_t)lock,
                    (uintptr_t)lock);
    print_kind(text, lock);
    text_append(text, "),\n  which is held by ");
    print_quoted_name(text, owner);
    text_append(text, "\n\n");
}

static void print_cycle(Thread *t, Text *text, const LockGraph *graph, Thread *first)
{
    TEXT(stacks);
    text_append(text, "\nFound one Java-level deadlock:\n=============================\n");
    Thread *thread = first;
    do {
        Thread *owner = lock_graph_successor(graph, thread, true);
        print_cycle_link(text, thread, owner);
        print_quoted_name(&stacks, thread);
        text_append(&stacks, ":\n");
        print_stack(t, &stacks, graph, thread);
        thread = owner;
    } while (thread != first);
    text_printf(text,
                "Java stack information for the threads listed above:\n"
                "===================================================\n%s",
                text_chars(&stacks));
}

static void print_heading(Text *text)
{
    char date[32];
    time_t seconds = clock_wall_nanos() / NANOS_PER_SECOND;
    strftime(date, sizeof(date), "%F %T", localtime_r(&seconds, &(struct tm){0}));
    text_printf(text, "%s\nFull thread dump %s (%s %s):\n\n", date, options_property("java.vm.name"),
                options_property("java.vm.version"), options_property("java.vm.info"));
}

MAY_GC void thread_dump_print(Thread *t, Text *text)
{
    print_heading(text);
    safepoint_begin(t, "PrintThreads");
    LockGraph graph = lock_graph_build();
    THREADS_FOR_EACH (thread) {
        if (thread->is_counted)
            print_thread(t, text, &graph, thread);
    }
    ThreadVector cycles = {0};
    lock_graph_find_cycles(&graph, true, &cycles);
    VECTOR_FOR_EACH (first, &cycles)
        print_cycle(t, text, &graph, *first);
    if (cycles.count)
        text_printf(text, "\nFound %u deadlock%s.\n\n", cycles.count, cycles.count == 1 ? "" : "s");
    VECTOR_FREE(&cycles);
    lock_graph_free(&graph);
    safepoint_end(t);
}
