/* perf_counters.c: nothing in the VM counts for these: they are readings of what it knows anyway. A tick is a
 * nanosecond. The survivors take the room that they need, so there is one survivor space. */
#include "diag/perf_counters.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/lock.h"
#include "diag/perf_data.h"
#include "gc/generations.h"
#include "gc/statistics.h"
#include "linker/loader.h"
#include "runtime/compiler.h"
#include "runtime/options.h"
#include "threads/safepoint.h"
#include "threads/thread_list.h"
#include <stdio.h>

enum { MAX_CONSTANT_BYTES = 2048, CAUSE_BYTES = 80, MAX_COUNTERS = 96 };

static int64_t *ticks;
static char *last_cause;

/* Each update sets the same counters in the same order, and the first makes them. */
static int64_t *places[MAX_COUNTERS];
static uint32_t next_place;

static void set(const char *group, const char *name, PerfUnit unit, uint64_t value)
{
    GUARANTEE(next_place < MAX_COUNTERS);
    int64_t **place = &places[next_place++];
    if (!*place) {
        TEXT(whole);
        text_append(&whole, group);
        text_append(&whole, name);
        static int64_t unseen; /* for a name that Java code has taken */
        *place = perf_data_add(whole.chars, PERF_VARIABLE, unit, 0) ?: &unseen;
    }
    **place = (int64_t)value;
}

static void add_constant(const char *name, const char *value)
{
    size_t length = value ? strnlen(value, MAX_CONSTANT_BYTES) : 0;
    char *place = perf_data_add(name, PERF_CONSTANT, UNIT_STRING, (uint32_t)length + 1);
    if (place && length)
        memcpy(place, value, length);
}

/* jstat divides by the capacity. */
static void set_space(const char *group, size_t used_bytes, size_t capacity_bytes, size_t max_bytes)
{
    set(group, "used", UNIT_BYTES, used_bytes);
    set(group, "capacity", UNIT_BYTES, MAX(capacity_bytes, 1));
    set(group, "maxCapacity", UNIT_BYTES, max_bytes);
}

static void set_generation(const char *group, size_t capacity_bytes, size_t space_count)
{
    set(group, "spaces", UNIT_NONE, space_count);
    set(group, "minCapacity", UNIT_BYTES, 0);
    set(group, "capacity", UNIT_BYTES, capacity_bytes);
    set(group, "maxCapacity", UNIT_BYTES, flags.MaxHeapSize);
}

static void set_collector(const char *group, const CollectorStatistics *collector)
{
    set(group, "invocations", UNIT_EVENTS, collector->count);
    set(group, "time", UNIT_TICKS, (uint64_t)collector->total_nanos);
    set(group, "lastEntryTime", UNIT_TICKS, (uint64_t)collector->start_nanos);
    set(group, "lastExitTime", UNIT_TICKS, (uint64_t)collector->end_nanos);
}

static void set_heap(void)
{
    HeapStatistics heap = heap_statistics();
    HeapUsage nursery = heap.pools[POOL_NURSERY], survivor = heap.pools[POOL_SURVIVOR], old = heap.pools[POOL_OLD];
    const Plan *plan = &generations.plan;
    size_t survivor_room_bytes = MAX(survivor.committed_bytes, plan->survivor_limit_bytes);
    set_generation("sun.gc.generation.0.", nursery.committed_bytes + survivor_room_bytes, 3);
    set_space("sun.gc.generation.0.space.0.", nursery.used_bytes, nursery.committed_bytes, nursery.max_bytes);
    set_space("sun.gc.generation.0.space.1.", 0, 0, 0);
    set_space("sun.gc.generation.0.space.2.", survivor.used_bytes, survivor_room_bytes, survivor.max_bytes);
    set_generation("sun.gc.generation.1.", old.committed_bytes, 1);
    set_space("sun.gc.generation.1.space.0.", old.used_bytes, old.committed_bytes, old.max_bytes);
    size_t metadata_bytes = metadata_used_bytes();
    set_space("sun.gc.metaspace.", metadata_bytes, metadata_bytes, flags.MaxMetaspaceSize);
    set("sun.gc.metaspace.", "minCapacity", UNIT_BYTES, 0);
    set("sun.gc.policy.", "tenuringThreshold", UNIT_NONE, plan->tenuring_threshold);
    set("sun.gc.policy.", "maxTenuringThreshold", UNIT_NONE, (uint64_t)flags.MaxTenuringThreshold);
    set("sun.gc.policy.", "desiredSurvivorSize", UNIT_BYTES, policy_desired_survivor_bytes(&generations.config, plan));

    const CollectorStatistics *young = &heap.collectors[COLLECTOR_YOUNG], *full = &heap.collectors[COLLECTOR_FULL];
    set_collector("sun.gc.collector.0.", young);
    set_collector("sun.gc.collector.1.", full);
    snprintf(last_cause, CAUSE_BYTES, "%s", (young->end_nanos > full->end_nanos ? young : full)->cause ?: "No GC");
}

static void set_runtime(void)
{
    ClassCounts classes = loader_class_counts();
    set("java.cls.", "loadedClasses", UNIT_EVENTS, classes.loaded);
    set("java.cls.", "unloadedClasses", UNIT_EVENTS, classes.unloaded);
    set("java.cls.", "sharedLoadedClasses", UNIT_EVENTS, 0);
    set("java.cls.", "sharedUnloadedClasses", UNIT_EVENTS, 0);
    set("sun.cls.", "loadedBytes", UNIT_BYTES, classes.loaded_bytes);
    set("sun.cls.", "unloadedBytes", UNIT_BYTES, classes.unloaded_bytes);
    set("sun.cls.", "sharedLoadedBytes", UNIT_BYTES, 0);
    set("sun.cls.", "sharedUnloadedBytes", UNIT_BYTES, 0);
    set("java.threads.", "started", UNIT_EVENTS, thread_counts.started);
    set("java.threads.", "live", UNIT_NONE, thread_counts.live);
    set("java.threads.", "livePeak", UNIT_NONE, thread_counts.peak);
    set("java.threads.", "daemon", UNIT_NONE, thread_counts.live - thread_counts.non_daemons);
    set("sun.rt.", "safepoints", UNIT_EVENTS, (uint64_t)safepoint_totals.count);
    set("sun.rt.", "safepointTime", UNIT_TICKS, (uint64_t)safepoint_totals.total_nanos);
    set("sun.rt.", "safepointSyncTime", UNIT_TICKS, (uint64_t)safepoint_totals.stopping_nanos);
    set("sun.rt.", "applicationTime", UNIT_TICKS, (uint64_t)(*ticks - safepoint_totals.total_nanos));
    set("sun.ci.", "totalCompiles", UNIT_EVENTS, compiler_compilation_count());
    set("java.ci.", "totalTime", UNIT_TICKS, (uint64_t)compiler_total_nanos());
}

bool perf_counters_update(void)
{
    *ticks = clock_uptime_nanos();
    LOCK_SCOPE(LOCK_THREADS); /* so that no pause begins */
    if (thread_list.is_frozen)
        return false;
    next_place = 0;
    set_heap();
    set_runtime();
    return true;
}

void perf_counters_create(void)
{
    static const char *const properties[] = {"java.class.path", "java.home",      "java.library.path", "java.vm.info",
                                             "java.vm.name",    "java.vm.vendor", "java.vm.version"};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        TEXT(name);
        text_printf(&name, "java.property.%s", properties[i]);
        add_constant(name.chars, options_property(properties[i]));
    }
    TEXT(arguments);
    options_print_vm_arguments(&arguments);
    add_constant("java.rt.vmArgs", arguments.chars);
    add_constant("java.rt.vmFlags", "");
    add_constant("sun.rt.javaCommand", options_property("sun.java.command"));
    add_constant("sun.rt.jvmCapabilities", flags.DisableAttachMechanism ? "00" : "10");
    add_constant("sun.gc.collector.0.name", "Copy");
    add_constant("sun.gc.collector.1.name", "MSC");
    add_constant("sun.gc.cause", "No GC"); /* readings are taken between pauses */
    last_cause = perf_data_add("sun.gc.lastCause", PERF_VARIABLE, UNIT_STRING, CAUSE_BYTES);
    ticks = perf_data_add("sun.os.hrt.ticks", PERF_MONOTONIC, UNIT_TICKS, 0);
    *(int64_t *)perf_data_add("sun.os.hrt.frequency", PERF_CONSTANT, UNIT_HERTZ, 0) = NANOS_PER_SECOND;
    *(int64_t *)perf_data_add("sun.rt.createVmBeginTime", PERF_CONSTANT, UNIT_NONE, 0) =
        (clock_wall_nanos() - clock_uptime_nanos()) / NANOS_PER_MILLI;
}
