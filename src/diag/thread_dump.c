/* thread_dump.c: prints thread dumps. It does so within one pause, so that equal addresses mean one object. */
#include "diag/thread_dump.h"
#include "base/clock.h"
#include "diag/thread_snapshot.h"
#include "gc/statistics.h"
#include "object/known.h"
#include "runtime/options.h"
#include "threads/safepoint.h"
#include "threads/thread_list.h"
#include "threads/thread_status.h"
#include <inttypes.h>
#include <time.h>

#define ADDRESS "0x%016" PRIxPTR

typedef struct {
    ThreadStatus status;
    const char *activity, *state;
    const char *awaiting; /* comes before the lock that the thread waits for */
} StatusWords;

static const StatusWords *words_for(ThreadStatus status)
{
    static const StatusWords words[] = {
        {STATUS_RUNNABLE, "runnable", "RUNNABLE", "waiting on "},
        {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", nullptr},
        {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on "},
        {STATUS_WAITING_TIMED, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on "},
        {STATUS_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for  "},
        {STATUS_PARKED_TIMED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for  "},
        {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock "},
    };
    const StatusWords *found = &words[COUNT_OF(words) - 1];
    while (found != words && found->status != status)
        found--;
    return found;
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
    text_printf(text, "\t- %s<" ADDRESS "> (", relation, (uintptr_t)object);
    print_kind(text, object);
    text_append(text, ")\n");
}

typedef struct {
    ThreadDumpDetail detail;
    LockGraph graph;
    ThreadSnapshot *snapshots; /* by list_index */
    Map frame_lines;           /* the threads of a server mostly stand in the same few places */
} Dump;

static void print_frame(Dump *dump, Text *text, BacktraceFrame frame)
{
    const void *key = (const void *)((uintptr_t)frame.body << 32 | frame.pc);
    char *line = map_get(&dump->frame_lines, key);
    if (!line) {
        Text fresh = {};
        text_append(&fresh, "\tat ");
        backtrace_print_frame(&fresh, frame);
        text_append(&fresh, "\n");
        map_put(&dump->frame_lines, key, line = fresh.chars);
    }
    text_append(text, line);
}

static void print_stack(Dump *dump, Text *text, const Thread *thread)
{
    const ThreadSnapshot *snapshot = &dump->snapshots[thread->list_index];
    uint32_t next_monitor = 0;
    for (uint32_t depth = 0; depth < snapshot->trace.count; depth++) {
        print_frame(dump, text, snapshot->trace.items[depth]);
        if (depth == 0 && handle_get(snapshot->awaited_lock))
            print_lock(text, words_for(snapshot->status)->awaiting, handle_get(snapshot->awaited_lock));
        for (; next_monitor < snapshot->monitors.count; next_monitor++) {
            const LockedMonitor *monitor = &snapshot->monitors.items[next_monitor];
            if (monitor->depth > (int32_t)depth)
                break;
            if (monitor->depth != LOCKED_BY_JNI)
                print_lock(text, "locked ", handle_get(monitor->object));
        }
    }
}

static void print_synchronizers(Text *text, const ThreadSnapshot *snapshot)
{
    text_append(text, "   Locked ownable synchronizers:\n");
    VECTOR_FOR_EACH (synchronizer, &snapshot->synchronizers)
        print_lock(text, "", handle_get(*synchronizer));
    text_append(text, snapshot->synchronizers.count ? "\n" : "\t- None\n\n");
}

static void print_title(const Dump *dump, Text *text, Thread *thread)
{
    const Object *object = ref_decode(thread->object);
    const StatusWords *words = words_for(thread->status);
    thread_print_name(text, thread);
    text_printf(text, " #%" PRId64 " %sprio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs ", thread->id,
                thread->is_daemon ? "daemon " : "", OBJECT_FIELD(object, int32_t, offset_of.Thread_priority),
                (double)thread_cpu_nanos(thread, true) / NANOS_PER_MILLI,
                (double)(clock_uptime_nanos() - thread->start_uptime_nanos) / NANOS_PER_SECOND);
    if (dump->detail.shows_allocation)
        text_printf(text, "allocated=%" PRIu64 "B ", heap_thread_allocated_bytes(thread));
    text_printf(text, "tid=" ADDRESS " nid=0x%x %s  [" ADDRESS "]\n   java.lang.Thread.State: %s\n", (uintptr_t)thread,
                thread->native_id, words->activity, align_down((uintptr_t)thread->anchor.frame, 4 * KB), words->state);
}

static void print_thread(Dump *dump, Text *text, Thread *thread)
{
    const ThreadSnapshot *snapshot = &dump->snapshots[thread->list_index];
    if (!dump->detail.print_title)
        print_title(dump, text, thread);
    else if (!dump->detail.print_title(text, &dump->graph, thread))
        return;
    print_stack(dump, text, thread);
    text_append(text, "\n");
    if (dump->detail.lists_synchronizers && (snapshot->synchronizers.count || !dump->detail.print_title))
        print_synchronizers(text, snapshot);
}

static void print_cycle_link(Text *text, const Thread *thread, const Thread *owner)
{
    const Object *lock = thread_awaited_lock(thread);
    thread_print_name(text, thread);
    if (status_is_parked(thread->status))
        text_printf(text, ":\n  waiting for ownable synchronizer " ADDRESS ", (", (uintptr_t)lock);
    else
        text_printf(text, ":\n  waiting to lock monitor " ADDRESS " (object " ADDRESS ", ", (uintptr_t)lock,
                    (uintptr_t)lock);
    print_kind(text, lock);
    text_append(text, "),\n  which is held by ");
    thread_print_name(text, owner);
    text_append(text, "\n\n");
}

static void print_cycle(Dump *dump, Text *text, Thread *first)
{
    TEXT(stacks);
    text_append(text, "\nFound one Java-level deadlock:\n=============================\n");
    Thread *thread = first;
    do {
        Thread *owner = lock_graph_successor(&dump->graph, thread, true);
        print_cycle_link(text, thread, owner);
        thread_print_name(&stacks, thread);
        text_append(&stacks, ":\n");
        print_stack(dump, &stacks, thread);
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
    strftime(date, sizeof(date), "%F %T", localtime_r(&seconds, &(struct tm){}));
    text_printf(text, "%s\nFull thread dump %s (%s %s):\n\n", date, options_property("java.vm.name"),
                options_property("java.vm.version"), options_property("java.vm.info"));
}

typedef struct {
    RefVisitor visitor;
    size_t count;
} Counter;

static void count_place(RefVisitor *visitor, Ref *place)
{
    (void)place;
    ((Counter *)visitor)->count++;
}

/* Analysers take this line for the end of the threads. */
static void print_global_references(Text *text)
{
    Counter strong = {{count_place}, 0}, weak = strong;
    global_handles_visit(GLOBAL_STRONG, &strong.visitor);
    global_handles_visit(GLOBAL_WEAK, &weak.visitor);
    text_printf(text, "JNI global refs: %zu, weak refs: %zu\n\n", strong.count, weak.count);
}

static void print_deadlocks(Dump *dump, Text *text)
{
    ThreadVector cycles = {};
    lock_graph_find_cycles(&dump->graph, true, &cycles);
    VECTOR_FOR_EACH (first, &cycles)
        print_cycle(dump, text, *first);
    if (cycles.count)
        text_printf(text, "\nFound %u deadlock%s.\n\n", cycles.count, cycles.count == 1 ? "" : "s");
    VECTOR_FREE(&cycles);
}

MAY_GC void thread_dump_print(Thread *t, ThreadDumpDetail detail, Text *text)
{
    HANDLE_SCOPE(t);
    if (!detail.print_title)
        print_heading(text);
    safepoint_begin(t, "PrintThreads");
    uint32_t count = thread_list.threads.count;
    Dump dump = {detail, lock_graph_build(), mem_alloc_zeroed(count, sizeof(ThreadSnapshot)), {0}};
    THREADS_FOR_EACH (thread) {
        if (thread->is_counted)
            dump.snapshots[thread->list_index] = thread_snapshot_take(t, &dump.graph, thread, UINT32_MAX);
    }
    if (detail.lists_synchronizers)
        thread_snapshots_add_synchronizers(t, dump.snapshots, count);
    THREADS_FOR_EACH (thread) {
        if (thread->is_counted)
            print_thread(&dump, text, thread);
    }
    if (!detail.print_title) {
        print_global_references(text);
        print_deadlocks(&dump, text);
    }
    safepoint_end(t);
    for (uint32_t i = 0; i < count; i++)
        thread_snapshot_free(&dump.snapshots[i]);
    mem_free(dump.snapshots);
    MAP_FOR_EACH (entry, &dump.frame_lines)
        mem_free(entry->value);
    map_free(&dump.frame_lines);
    lock_graph_free(&dump.graph);
}
