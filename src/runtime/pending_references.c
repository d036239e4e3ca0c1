/* pending_references.c: wakes the Reference Handler. */
#include "runtime/pending_references.h"
#include "gc/heap.h"
#include "threads/park.h"
#include "threads/safepoint.h"

static volatile uint32_t announcements;

MAY_GC void pending_references_await(Thread *t)
{
    while (!heap_has_pending_references()) {
        uint32_t seen = atomic_load_u32(&announcements); /* no collection can have come between */
        thread_enter_safe(t);
        park_while(&announcements, seen, NO_DEADLINE);
        thread_leave_safe(t);
    }
}

void pending_references_announce(void)
{
    atomic_add_u32(&announcements, 1);
    park_wake(&announcements, PARK_ALL);
}
