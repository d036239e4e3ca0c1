/* after_collection.c: passes on the end of a collection. */
#include "runtime/after_collection.h"
#include "gc/heap.h"
#include "threads/park.h"
#include "threads/safepoint.h"

void (*after_collection_observer)(void);

static volatile uint32_t announcements;

MAY_GC void after_collection_await_references(Thread *t)
{
    while (!heap_has_pending_references()) {
        uint32_t seen = atomic_load_u32(&announcements); /* no collection can have come between */
        thread_enter_safe(t);
        park_while(&announcements, seen, NO_DEADLINE);
        thread_leave_safe(t);
    }
}

void after_collection_resume(Thread *t)
{
    if (after_collection_observer)
        after_collection_observer();
    bool has_references = heap_has_pending_references();
    safepoint_end(t);
    if (!has_references)
        return;
    atomic_add_u32(&announcements, 1);
    park_wake(&announcements, PARK_ALL);
}
