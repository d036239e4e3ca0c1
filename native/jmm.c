/* jmm.c: the table behind java.lang.management, and its counters and switches. */
#include "native/jmm.h"
#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/machine.h"
#include "diag/heap_dump.h"
#include "diag/vm_option.h"
#include "gc/barrier.h"
#include "linker/loader.h"
#include "runtime/allocate.h"
#include "runtime/compiler.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/thread_list.h"
#include "threads/thread_status.h"
#include <unistd.h>

enum { JMM_VERSION = 0x20030000, UNKNOWN = -1 };

typedef enum {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED = 2,
    THREADS_STARTED = 3,
    THREADS_LIVE = 4,
    THREADS_PEAK = 5,
    THREADS_DAEMON = 6,
    START_MILLIS = 7,
    COMPILATION_MILLIS = 8,
    COLLECTION_MILLIS = 9,
    COLLECTION_COUNT = 10,
    UPTIME_MILLIS = 11,
    FLAGS_COUNT = 104,
    SAFEPOINT_COUNT = 105,
    SAFEPOINT_STOPPING_MILLIS = 106,
    SAFEPOINT_MILLIS = 107,
    APPLICATION_MILLIS = 108,
    INTERNAL_THREAD_COUNT = 109,
    PROCESS_ID = 201,
    PHYSICAL_MEMORY_BYTES = 202,
    COLLECTION_EXTRA_COUNT = 401,
} Counter;

typedef enum { VERBOSE_GC = 21, VERBOSE_CLASS, CONTENTION_TIMING, CPU_TIMING, ALLOCATION_COUNTING } Switch;
typedef enum { RESET_THREADS_PEAK = 801, RESET_DELAY_TIMES = 803, RESET_POOL_PEAK = 805 } Reset;

enum {
    SUPPORTS_THRESHOLDS = 1 << 0,
    SUPPORTS_COMPILATION_TIMING = 1 << 1,
    SUPPORTS_CONTENTION_TIMING = 1 << 2,
    SUPPORTS_OWN_CPU_TIME = 1 << 3,
    SUPPORTS_OTHERS_CPU_TIME = 1 << 4,
    SUPPORTS_LOCKED_MONITORS = 1 << 5,
    SUPPORTS_LOCKED_SYNCHRONIZERS = 1 << 6,
    SUPPORTS_ALLOCATED_BYTES = 1 << 7,
    SUPPORTS_COMMANDS = 1 << 8,
};

/* The kernel and the allocator count regardless; these only say whether the class library shows the numbers. */
static bool is_cpu_time_shown = true, is_allocation_shown = true;

MAY_GC THROWS Class *jmm_class(Thread *t, const Symbol *name)
{
    return loader_load(t, loader_boot(), name);
}

MAY_GC THROWS Object *jmm_new_array(Thread *t, const Symbol *component_name, int32_t length)
{
    Class *component = jmm_class(t, component_name);
    return component ? array_new_of(t, component, length) : nullptr;
}

jobjectArray jmm_new_names(JNIEnv *env, jint count, const char *(*name_at)(jint index))
{
    ENTER_VM(t, env);
    jobjectArray names = jni_local(t, array_new_of(t, known.String, count));
    for (jint i = 0; i < count && !exception_pending(t); i++) {
        Object *name = string_from_utf8(t, name_at(i));
        array_store_ref(jni_object(names), i, name);
    }
    return exception_pending(t) ? nullptr : names;
}

static jint get_version(JNIEnv *env)
{
    return JMM_VERSION;
}

static jint get_optional_support(JNIEnv *env, uint32_t *support)
{
    *support = SUPPORTS_THRESHOLDS | SUPPORTS_COMPILATION_TIMING | SUPPORTS_CONTENTION_TIMING | SUPPORTS_OWN_CPU_TIME |
               SUPPORTS_OTHERS_CPU_TIME | SUPPORTS_LOCKED_MONITORS | SUPPORTS_LOCKED_SYNCHRONIZERS |
               SUPPORTS_ALLOCATED_BYTES | SUPPORTS_COMMANDS;
    return 0;
}

static int64_t read_collector_counter(int manager, Counter counter)
{
    if (manager < 0 || manager >= COLLECTOR_COUNT)
        return UNKNOWN;
    CollectorStatistics collector = heap_statistics().collectors[manager];
    return counter == COLLECTION_COUNT ? (int64_t)collector.count : collector.total_nanos / NANOS_PER_MILLI;
}

static int64_t count_daemons(void)
{
    LOCK_SCOPE(LOCK_THREADS);
    return thread_counts.live - thread_counts.non_daemons;
}

static jlong get_counter(JNIEnv *env, jobject bean, Counter counter)
{
    ENTER_VM(t, env);
    switch (counter) {
    case CLASSES_LOADED:
        return (jlong)loader_class_counts().loaded;
    case CLASSES_UNLOADED:
        return (jlong)loader_class_counts().unloaded;
    case THREADS_STARTED:
        return (jlong)thread_counts.started;
    case THREADS_LIVE:
        return thread_counts.live;
    case THREADS_PEAK:
        return thread_counts.peak;
    case THREADS_DAEMON:
        return count_daemons();
    case START_MILLIS:
        return (clock_wall_nanos() - clock_uptime_nanos()) / NANOS_PER_MILLI;
    case UPTIME_MILLIS:
        return clock_uptime_nanos() / NANOS_PER_MILLI;
    case COMPILATION_MILLIS:
        return compiler_total_nanos() / NANOS_PER_MILLI;
    case COLLECTION_MILLIS:
    case COLLECTION_COUNT:
        return read_collector_counter(jmm_manager_of(bean), counter);
    case COLLECTION_EXTRA_COUNT:
        return JMM_EXTRA_COUNT;
    case FLAGS_COUNT:
        return vm_option_count;
    case SAFEPOINT_COUNT:
        return safepoint_totals.count;
    case SAFEPOINT_STOPPING_MILLIS:
        return safepoint_totals.stopping_nanos / NANOS_PER_MILLI;
    case SAFEPOINT_MILLIS:
        return safepoint_totals.total_nanos / NANOS_PER_MILLI;
    case APPLICATION_MILLIS:
        return (clock_uptime_nanos() - safepoint_totals.total_nanos) / NANOS_PER_MILLI;
    case INTERNAL_THREAD_COUNT:
        return 0;
    case PROCESS_ID:
        return getpid();
    case PHYSICAL_MEMORY_BYTES:
        return (jlong)machine_memory_bytes();
    }
    return UNKNOWN;
}

static jint get_counters(JNIEnv *env, jobject bean, const Counter *counters, jint count, jlong *results)
{
    jint known_count = 0;
    for (jint i = 0; i < count; i++) {
        results[i] = get_counter(env, bean, counters[i]);
        known_count += results[i] != UNKNOWN;
    }
    return known_count;
}

static jboolean get_switch(JNIEnv *env, Switch which)
{
    switch (which) {
    case VERBOSE_GC:
        return log_is_enabled(LOG_GC, LEVEL_INFO);
    case VERBOSE_CLASS:
        return log_is_enabled(LOG_CLASS_LOAD, LEVEL_INFO);
    case CONTENTION_TIMING:
        return thread_delays_are_timed;
    case CPU_TIMING:
        return is_cpu_time_shown;
    case ALLOCATION_COUNTING:
        return is_allocation_shown;
    }
    return false;
}

/* Returns the former setting. */
static jboolean set_switch(JNIEnv *env, Switch which, jboolean is_on)
{
    jboolean was_on = get_switch(env, which);
    TEXT(problem);
    switch (which) {
    case VERBOSE_GC:
        log_configure(is_on ? "gc" : "gc=off", &problem);
        break;
    case VERBOSE_CLASS:
        log_configure(is_on ? "class+load,class+unload" : "class+load=off,class+unload=off", &problem);
        break;
    case CONTENTION_TIMING:
        thread_delays_are_timed = is_on;
        break;
    case CPU_TIMING:
        is_cpu_time_shown = is_on;
        break;
    case ALLOCATION_COUNTING:
        is_allocation_shown = is_on;
        break;
    }
    return was_on;
}

static void reset_threads_peak(void)
{
    LOCK_SCOPE(LOCK_THREADS);
    thread_counts.peak = thread_counts.live;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, Reset which)
{
    ENTER_VM(t, env);
    switch (which) {
    case RESET_THREADS_PEAK:
        reset_threads_peak();
        return true;
    case RESET_DELAY_TIMES:
        jmm_reset_delay_times(t, subject.j);
        return true;
    case RESET_POOL_PEAK:
        jmm_reset_peak(jmm_pool_of(subject.l));
        return true;
    }
    return false;
}

/* Returns how many entries it has filled in, which is INTERNAL_THREAD_COUNT. */
static jint get_internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times)
{
    return 0;
}

static jint dump_heap(JNIEnv *env, jstring path, jboolean is_live_only)
{
    ENTER_VM(t, env);
    AUTO_FREE char *chars = string_to_utf8(jni_object(path));
    TEXT(problem);
    if (heap_dump(t, &(HeapDumpRequest){chars, .collects_first = is_live_only}, &problem) >= 0)
        return JNI_OK;
    exception_raise(t, "java/io/IOException", "%s", problem.chars);
    return JNI_ERR;
}

JNIEXPORT const void *JVM_GetManagement(jint version)
{
    static const void *const table[] = {
        [2] = get_version,
        get_optional_support,
        jmm_get_thread_info,
        jmm_get_pools,
        jmm_get_managers,
        jmm_get_pool_usage,
        jmm_get_pool_peak,
        jmm_get_allocated_bytes,
        jmm_get_each_allocated_bytes,
        jmm_get_usage,
        get_counter,
        get_switch,
        set_switch,
        get_counters,
        jmm_find_monitor_deadlocks,
        jmm_get_total_cpu_time,
        jmm_get_flag_names,
        jmm_get_flags,
        get_internal_thread_times,
        reset_statistic,
        jmm_set_sensor,
        jmm_set_threshold,
        jmm_get_pool_usage_after_collection,
        jmm_get_extra_info,
        jmm_get_last_collection,
        jmm_get_cpu_time,
        jmm_get_cpu_times,
        dump_heap,
        jmm_find_deadlocks,
        jmm_set_flag,
        jmm_get_total_allocated_bytes,
        jmm_dump_threads,
        jmm_set_collection_notifications,
        jmm_get_command_names,
        jmm_get_command_infos,
        jmm_get_command_parameters,
        jmm_execute_command,
        jmm_set_command_notifications,
    };
    static_assert(COUNT_OF(table) == 40, "JDK 17's table");
    return version == JMM_VERSION ? table : nullptr;
}
