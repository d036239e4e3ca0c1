/* monitor_table.c: an open-addressed table that is at most half full, and is replaced rather than resized. */
#include "threads/monitor_table.h"
#include "base/lock.h"
#include "base/vector.h"
#include "gc/workers.h"
#include "threads/monitor.h"

enum { MIN_SLOTS = 64 };

typedef struct Table {
    struct Table *replaced; /* look-ups may be reading it until the next pause */
    uint32_t mask;
    Monitor *slots[];
} Table;

static_assert(sizeof(Monitor) <= CACHE_LINE_BYTES, "a Monitor has a cache line to itself");

volatile uint32_t monitor_contenders[MONITOR_CONTENDER_SLOTS];

static Table *table;
static VECTOR(Monitor *) monitors;
static volatile bool keys_have_changed; /* by the present visit */

static uint32_t hash_of(Ref object)
{
    return (uint32_t)((object * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

Monitor *monitor_table_find(Ref object)
{
    Table *searched = atomic_load_pointer(&table);
    if (!searched)
        return nullptr;
    for (uint32_t probe = hash_of(object);; probe++) {
        Monitor *monitor = atomic_load_pointer(&searched->slots[probe & searched->mask]);
        if (!monitor || monitor->object == object)
            return monitor;
    }
}

/* In a pause, several workers place Monitors at once. */
static void place(Table *into, Monitor *monitor)
{
    uint32_t probe = hash_of(monitor->object);
    while (into->slots[probe & into->mask] || !atomic_cas_pointer(&into->slots[probe & into->mask], nullptr, monitor))
        probe++;
}

static void place_range(Table *into, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        place(into, monitors.items[i]);
}

static Table *new_table(void)
{
    uint32_t slots = MIN_SLOTS;
    while (slots < 4 * monitors.count)
        slots *= 2;
    Table *fresh = mem_alloc_zeroed(1, sizeof(Table) + slots * sizeof(Monitor *));
    fresh->replaced = table;
    fresh->mask = slots - 1;
    return fresh;
}

static void replace_table(void)
{
    Table *fresh = new_table();
    place_range(fresh, 0, monitors.count);
    atomic_store_pointer(&table, fresh);
}

static void count_contenders(const Monitor *monitor, int change)
{
    if (monitor->is_pending)
        atomic_add_u32(&monitor_contenders[monitor->object % MONITOR_CONTENDER_SLOTS], (uint32_t)change);
}

Monitor *monitor_table_ensure(Ref object, bool *is_new)
{
    LOCK_SCOPE(LOCK_MONITORS);
    Monitor *monitor = monitor_table_find(object);
    *is_new = !monitor;
    if (monitor)
        return monitor;
    monitor = mem_alloc(CACHE_LINE_BYTES);
    *monitor = (Monitor){.lock = MONITOR_HELD, .object = object, .is_pending = true};
    count_contenders(monitor, 1);
    VECTOR_PUSH(&monitors, monitor);
    if (table && 2 * monitors.count <= table->mask)
        place(table, monitor);
    else
        replace_table();
    return monitor;
}

void monitor_table_confirm(Monitor *monitor)
{
    count_contenders(monitor, -1);
    monitor->is_pending = false;
}

static void refile_range(uint32_t first, uint32_t end)
{
    place_range(table, first, end);
}

static void rebuild_in_pause(void)
{
    while (table) {
        Table *replaced = table->replaced;
        mem_free(table);
        table = replaced;
    }
    if (!monitors.count) {
        VECTOR_FREE(&monitors);
        return;
    }
    table = new_table();
    workers_share_ranges(monitors.count, refile_range);
}

/* Leaves null in the place of each Monitor that it drops. */
static void deflate_range(uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        Monitor *monitor = monitors.items[i];
        if (monitor->users || monitor->lock != MONITOR_FREE)
            continue;
        ref_decode_nonnull(monitor->object)->class_word &= ~(uint32_t)HEADER_LOCK_MASK;
        mem_free(monitor);
        monitors.items[i] = nullptr;
    }
}

void monitor_table_deflate(void)
{
    workers_share_ranges(monitors.count, deflate_range);
    uint32_t kept = 0;
    VECTOR_FOR_EACH (entry, &monitors)
        if (*entry)
            monitors.items[kept++] = *entry;
    if (kept == monitors.count)
        return;
    monitors.count = kept;
    rebuild_in_pause();
}

static void visit_range(WeakVisitor *weak, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        Monitor *monitor = monitors.items[i];
        Ref object = monitor->object;
        weak->visitor.visit(&weak->visitor, &object);
        GUARANTEE(object);
        if (object == monitor->object)
            continue;
        if (!keys_have_changed)
            keys_have_changed = true;
        count_contenders(monitor, -1);
        monitor->object = object;
        count_contenders(monitor, 1);
    }
}

void monitor_table_visit(WeakVisitor *weak)
{
    keys_have_changed = false;
    weak_visit_ranges(weak, monitors.count, visit_range);
    if (keys_have_changed)
        rebuild_in_pause();
}

uint32_t monitor_table_count(void)
{
    return monitors.count;
}
