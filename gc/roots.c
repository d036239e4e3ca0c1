/* roots.c: two tasks for the global roots, then one for each thread. */
#include "gc/roots.h"
#include "gc/blocks.h"
#include "gc/embedder.h"
#include "gc/references.h"
#include "object/handle.h"

enum { TASK_DOMAINS, TASK_GLOBALS, FIRST_THREAD_TASK };

uint32_t roots_task_count(void)
{
    return FIRST_THREAD_TASK + embedder_thread_count();
}

void roots_visit(RootSet set, uint32_t task, RefVisitor *visitor)
{
    if (task >= FIRST_THREAD_TASK) {
        embedder_visit_thread(embedder_thread(task - FIRST_THREAD_TASK), visitor, set == ROOTS_LIVE);
    } else if (task == TASK_GLOBALS) {
        global_handles_visit(GLOBAL_STRONG, visitor);
        references_visit_pending_list(visitor);
    } else if (set == ROOTS_YOUNG) {
        domain_visit_recent_roots(visitor, ref_is_young);
    } else {
        for (Domain *domain = domain_list(); domain; domain = domain->next)
            if (set == ROOTS_ALL || domain->is_held)
                domain_visit_roots(domain, visitor);
    }
}
