/* after_collection.c: passes on the end of a collection. The thread that waits for it also tends an idle heap. */
#include "runtime/after_collection.h"
#include "base/clock.h"
#include "gc/heap.h"
#include "threads/park.h"
#include "threads/safepoint.h"

void (*after_collection_observer)(void);

static volatile uint32_t announcements;

MAY_GC void after_collection_await_references(Thread *t)
{
    for (;;) {
        int64_t idle_millis = heap_tend_idle(t);
        if (heap_has_pending_references())
            return;
        uint32_t seen = atomic_load_u32(&announcements); /* no collection can have come between */
        thread_enter_safe(t);
        park_while(&announcements, seen, idle_millis ? deadline_after(idle_millis, NANOS_PER_MILLI) : NO_DEADLINE);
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
