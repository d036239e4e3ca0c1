/* monitor_table.c: an open-addressed table that is at most half full, and is replaced rather than resized. */
#include "threads/monitor_table.h"
#include "base/lock.h"
#include "base/vector.h"
#include "threads/monitor.h"

enum { MIN_SLOTS = 64, CACHE_LINE_BYTES = 64 };

typedef struct Table {
    struct Table *replaced; /* look-ups may be reading it until the next pause */
    uint32_t mask;
    Monitor *slots[];
} Table;

static_assert(sizeof(Monitor) <= CACHE_LINE_BYTES, "a Monitor has a cache line to itself");

volatile uint32_t monitor_contenders[MONITOR_CONTENDER_SLOTS];

static Table *table;
static VECTOR(Monitor *) monitors;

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

static void place(Table *into, Monitor *monitor)
{
    uint32_t probe = hash_of(monitor->object);
    while (into->slots[probe & into->mask])
        probe++;
    atomic_store_pointer(&into->slots[probe & into->mask], monitor);
}

static void replace_table(void)
{
    uint32_t slots = MIN_SLOTS;
    while (slots < 4 * monitors.count)
        slots *= 2;
    Table *fresh = mem_alloc_zeroed(1, sizeof(Table) + slots * sizeof(Monitor *));
    fresh->replaced = table;
    fresh->mask = slots - 1;
    VECTOR_FOR_EACH (monitor, &monitors)
        place(fresh, *monitor);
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

static void rebuild_in_pause(void)
{
    while (table) {
        Table *replaced = table->replaced;
        mem_free(table);
        table = replaced;
    }
    if (monitors.count)
        replace_table();
    else
        VECTOR_FREE(&monitors);
}

void monitor_table_deflate(void)
{
    uint32_t kept = 0;
    VECTOR_FOR_EACH (entry, &monitors) {
        Monitor *monitor = *entry;
        if (monitor->users || monitor->lock != MONITOR_FREE) {
            monitors.items[kept++] = monitor;
            continue;
        }
        ref_decode_nonnull(monitor->object)->class_word &= ~(uint32_t)HEADER_LOCK_MASK;
        mem_free(monitor);
    }
    if (kept == monitors.count)
        return;
    monitors.count = kept;
    rebuild_in_pause();
}

void monitor_table_visit(RefVisitor *visitor)
{
    bool has_moved = false;
    VECTOR_FOR_EACH (entry, &monitors) {
        Monitor *monitor = *entry;
        Ref object = monitor->object;
        visitor->visit(visitor, &object);
        GUARANTEE(object);
        if (object == monitor->object)
            continue;
        has_moved = true;
        count_contenders(monitor, -1);
        monitor->object = object;
        count_contenders(monitor, 1);
    }
    if (has_moved)
        rebuild_in_pause();
}

uint32_t monitor_table_count(void)
{
    return monitors.count;
}
