/* compile_queue.c: a binary heap in which each entrance knows its place, so that it can rise while it waits. */
#include "jit/compile_queue.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/lock.h"
#include "base/os_thread.h"
#include "jit/compile.h"
#include "jit/installed.h"
#include "threads/park.h"
#include "threads/safepoint.h"
#include <sys/prctl.h>

/* A program that ends before it has gathered this much heat is better off with no compiler thread. */
enum { STARTING_HEAT = 100000 };

#define THREAD_STACK_BYTES (8 * MB)

static VECTOR(Entrance *) heap;
static uint32_t heat_before_start;
static bool has_thread;
static volatile uint32_t is_idle;

static void put(Entrance *entrance, uint32_t index)
{
    heap.items[index] = entrance;
    entrance->queue_number = index + 1;
}

/* Fills the hole at `index` with `entrance`, and restores the order. */
static void settle(Entrance *entrance, uint32_t index)
{
    for (; index && heap.items[(index - 1) / 2]->heat < entrance->heat; index = (index - 1) / 2)
        put(heap.items[(index - 1) / 2], index);
    for (uint32_t child; (child = 2 * index + 1) < heap.count; index = child) {
        child += child + 1 < heap.count && heap.items[child + 1]->heat > heap.items[child]->heat;
        if (heap.items[child]->heat <= entrance->heat)
            break;
        put(heap.items[child], index);
    }
    put(entrance, index);
}

static void push(Entrance *entrance)
{
    VECTOR_PUSH(&heap, entrance);
    settle(entrance, heap.count - 1);
}

void compile_queue_remove(Entrance *entrance)
{
    if (!entrance->queue_number)
        return;
    Entrance *last = VECTOR_POP(&heap);
    if (last != entrance)
        settle(last, entrance->queue_number - 1);
    entrance->queue_number = entrance->heat = 0;
}

void compile_queue_forget_dead(void)
{
    uint32_t count = heap.count;
    heap.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (code_domain(heap.items[i]->code)->is_marked)
            push(heap.items[i]);
}

static Entrance *take_hottest(void)
{
    LOCK_SCOPE(LOCK_COMPILER);
    is_idle = !heap.count;
    if (is_idle)
        return nullptr;
    Entrance *hottest = heap.items[0];
    compile_queue_remove(hottest);
    hottest->is_being_compiled = true;
    return hottest;
}

/* Returns when it is next due. */
MAY_GC static Deadline deoptimize_everything(Thread *t)
{
    safepoint_begin(t, "DeoptimizeALot");
    lock_acquire(LOCK_COMPILER);
    installed_invalidate_all();
    installed_reclaim_if_due();
    lock_release(LOCK_COMPILER);
    safepoint_end(t);
    return deadline_after(MAX(flags.DeoptimizeALotMillis, 1), NANOS_PER_MILLI);
}

static void *run_compiler(void *unused)
{
    prctl(PR_SET_NAME, "Compiler");
    Thread *t = thread_attach();
    if (!t)
        return unused; /* with no memory to spare, the program stays interpreted */
    Deadline deoptimization = flags.DeoptimizeALot ? (Deadline){} : NO_DEADLINE;
    for (;;) {
        if (flags.DeoptimizeALot && clock_monotonic_nanos() >= deoptimization.nanos)
            deoptimization = deoptimize_everything(t);
        Entrance *entrance = take_hottest();
        if (entrance) {
            compile_entrance(t, entrance);
            continue;
        }
        thread_enter_safe(t);
        park_while(&is_idle, true, deoptimization);
        thread_leave_safe(t);
    }
}

void compile_queue_start_thread(void)
{
    if (has_thread)
        return;
    has_thread = os_thread_start((OsThread){run_compiler, .stack_bytes = THREAD_STACK_BYTES}) == 0;
    heat_before_start = 0; /* after a failure, it is tried again */
}

void compile_queue_add(Entrance *entrance, uint32_t heat)
{
    entrance->heat += MIN(heat, UINT32_MAX - entrance->heat);
    if (entrance->queue_number)
        settle(entrance, entrance->queue_number - 1);
    else
        push(entrance);
    if (!has_thread && (heat_before_start += heat) >= STARTING_HEAT)
        compile_queue_start_thread();
    if (is_idle) {
        is_idle = false;
        park_wake(&is_idle, 1);
    }
}
