/* monitor_table.h: the Monitors of objects that are contended or waited on, found by the object's reference.
 * Invariant: an object whose header is INFLATED has a Monitor. Any other Monitor is *pending*: threads are blocked on
 * it, and its lock stands held on behalf of the header's thin owner.
 * Locking: look-ups take no lock; LOCK_MONITORS guards insertion. Monitors leave or change keys only in pauses. */
#ifndef TENURE_THREADS_MONITOR_TABLE_H
#define TENURE_THREADS_MONITOR_TABLE_H
#include "gc/embedder.h"
#include "threads/thread.h"

typedef enum { MONITOR_FREE, MONITOR_HELD, MONITOR_HELD_WITH_PARKED } MonitorLock;

struct WaitQueue {
    Thread *first, *last;
};

typedef struct {
    volatile uint32_t lock;  /* MonitorLock */
    volatile uint32_t users; /* threads that have it at hand across a safepoint: they keep it from deflation */
    Ref object;
    bool is_pending; /* and so counted in monitor_contenders */
    volatile uint8_t spin_failures;
    WaitQueue waiting;  /* guarded by `lock` */
    WaitQueue notified; /* likewise; each release wakes one */
} Monitor;

/* NULL if the object has none. */
Monitor *monitor_table_find(Ref object);

/* The object's Monitor. A new one is pending. */
Monitor *monitor_table_ensure(Ref object, bool *is_new);

/* For whoever has just made the header INFLATED, and so holds the lock. */
void monitor_table_confirm(Monitor *monitor);

/* While the world is stopped and every object is in place: drops the idle Monitors, and frees their headers. The
 * objects of those that remain are roots of some thread. */
void monitor_table_deflate(void);

/* While the world is stopped: shows each key, and files the Monitor under the new one. Reads no object. */
void monitor_table_visit(WeakVisitor *weak);

uint32_t monitor_table_count(void);
#endif
