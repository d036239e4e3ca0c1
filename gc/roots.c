/* roots.c: two tasks for the VM's own roots, one for each thread, then some for the global handles. */
#include "gc/roots.h"
#include "base/flags.h"
#include "gc/blocks.h"
#include "gc/dead_slots.h"
#include "gc/embedder.h"
#include "gc/references.h"
#include "object/handle.h"

enum { TASK_DOMAINS, TASK_PENDING_REFERENCES, FIRST_THREAD_TASK, HANDLES_PER_TASK = 4096 };

static uint32_t first_handle_task(void)
{
    return FIRST_THREAD_TASK + embedder_thread_count();
}

uint32_t roots_task_count(void)
{
    return first_handle_task() + global_handles_extent(GLOBAL_STRONG) / HANDLES_PER_TASK + 1;
}

bool roots_are_old(uint32_t task)
{
    return task >= FIRST_THREAD_TASK && task < first_handle_task() &&
           thread_mutator(embedder_thread(task - FIRST_THREAD_TASK))->roots_are_old;
}

void roots_forget_young(void)
{
    domain_forget_recent_roots();
    for (uint32_t i = 0, count = embedder_thread_count(); i < count; i++)
        thread_mutator(embedder_thread(i))->roots_are_old = true;
}

/* Passes on the places that hold young objects, and notes whether any still does afterwards. */
typedef struct {
    RefVisitor visitor;
    RefVisitor *inner;
    bool holds_young;
} YoungFilter;

static void visit_if_young(RefVisitor *visitor, Ref *place)
{
    YoungFilter *filter = (YoungFilter *)visitor;
    if (ref_is_young(*place)) {
        filter->inner->visit(filter->inner, place);
        filter->holds_young |= ref_is_young(*place);
    }
}

static void visit_thread(RootSet set, Thread *thread, RefVisitor *visitor)
{
    if (set != ROOTS_YOUNG) {
        embedder_visit_thread(thread, visitor, set == ROOTS_LIVE);
        if (flags.ProfileDeadSlots && set == ROOTS_LIVE)
            dead_slots_gather(thread, false);
    } else if (!thread_mutator(thread)->roots_are_old) {
        YoungFilter filter = {{visit_if_young}, visitor, false};
        embedder_visit_thread(thread, &filter.visitor, false);
        filter.holds_young |= flags.ProfileDeadSlots && dead_slots_gather(thread, true);
        thread_mutator(thread)->roots_are_old = !filter.holds_young;
    }
}

void roots_visit(RootSet set, uint32_t task, RefVisitor *visitor)
{
    if (task >= first_handle_task()) {
        uint32_t first = (task - first_handle_task()) * HANDLES_PER_TASK;
        global_handles_visit_range(GLOBAL_STRONG, first, first + HANDLES_PER_TASK, visitor);
    } else if (task >= FIRST_THREAD_TASK) {
        visit_thread(set, embedder_thread(task - FIRST_THREAD_TASK), visitor);
    } else if (task == TASK_PENDING_REFERENCES) {
        references_visit_pending_list(visitor);
    } else if (set == ROOTS_YOUNG) {
        domain_visit_recent_roots(visitor, ref_is_young);
    } else {
        for (Domain *domain = domain_list(); domain; domain = domain->next)
            if (set == ROOTS_ALL || domain->is_held)
                domain_visit_roots(domain, visitor);
    }
}
