/* embedder.c: answers what gc/embedder.h asks. */
#include "gc/embedder.h"
#include "linker/loader.h"
#include "runtime/after_collection.h"
#include "runtime/allocation_sites.h"
#include "runtime/compiler.h"
#include "runtime/dead_variables.h"
#include "runtime/intern.h"
#include "runtime/stack_walk.h"
#include "threads/monitor_table.h"
#include "threads/park.h"
#include "threads/safepoint.h"
#include "threads/thread_list.h"

MAY_GC void embedder_stop_world(Thread *t)
{
    safepoint_begin(t, "Collection");
}

void embedder_prepare_collection(void)
{
    monitor_table_deflate();
}

MAY_GC bool embedder_await_other_pause(Thread *t)
{
    return safepoint_await_other_pause(t);
}

MAY_GC void embedder_step_aside(Thread *t)
{
    thread_enter_safe(t);
}

MAY_GC void embedder_step_back(Thread *t)
{
    thread_leave_safe(t);
}

void embedder_await_change(volatile uint32_t *word, uint32_t seen)
{
    park_while(word, seen, NO_DEADLINE);
}

void embedder_announce_change(volatile uint32_t *word)
{
    park_wake(word, PARK_ALL);
}

void embedder_resume_world(Thread *t)
{
    compiler_reclaim_code();
    after_collection_resume(t);
}

uint32_t embedder_thread_count(void)
{
    return thread_list.threads.count;
}

Thread *embedder_thread(uint32_t index)
{
    return thread_list.threads.items[index];
}

void embedder_visit_thread(Thread *thread, RefVisitor *visitor, bool keep_classes)
{
    frames_visit_roots(thread, visitor, keep_classes);
    handle_area_visit(&thread->mutator.handles, visitor);
    for (HeldLock *held = thread->locks.base; held != thread->locks.top; held++)
        visitor->visit(visitor, &held->object);
    Ref *fields[] = {&thread->object, &thread->mutator.pending_exception, &thread->awaited_object,
                     &thread->stop_exception};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (*fields[i])
            visitor->visit(visitor, fields[i]);
    }
}

void embedder_visit_weak_tables(WeakVisitor *weak)
{
    intern_table_visit(weak);
    compiler_visit_weak_objects(weak);
    monitor_table_visit(weak);
}

void embedder_unload_classes(void)
{
    allocation_sites_unload();
    dead_variables_unload();
    compiler_unload_classes();
    loader_unload_classes();
}
