/* jvm_system.c: what System and Runtime ask about time, processors and memory. */
#include "base/clock.h"
#include "base/flags.h"
#include "base/machine.h"
#include "gc/heap.h"
#include "native/builtin.h"
#include "native/entry.h"

static volatile int64_t last_explicit_gc_uptime_nanos;

JNIEXPORT jlong JNICALL JVM_CurrentTimeMillis(JNIEnv *env, jclass unused)
{
    clock_tick();
    return clock_wall_nanos() / NANOS_PER_MILLI;
}

JNIEXPORT jlong JNICALL JVM_NanoTime(JNIEnv *env, jclass unused)
{
    clock_tick();
    return clock_monotonic_nanos();
}

/* The time since `offset_seconds`; or -1 if that is 2^32 seconds or more away, and the caller picks another. */
JNIEXPORT jlong JNICALL JVM_GetNanoTimeAdjustment(JNIEnv *env, jclass unused, jlong offset_seconds)
{
    const int64_t limit_seconds = INT64_C(1) << 32;
    clock_tick();
    int64_t now = clock_wall_nanos(), seconds = now / NANOS_PER_SECOND - offset_seconds;
    if (seconds >= limit_seconds || seconds <= -limit_seconds)
        return -1;
    return seconds * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

static IntrinsicResult current_time_millis(Thread *t, Arguments arguments)
{
    return INTRINSIC_DONE(slot_of_long(JVM_CurrentTimeMillis(nullptr, nullptr)));
}

static IntrinsicResult nano_time(Thread *t, Arguments arguments)
{
    return INTRINSIC_DONE(slot_of_long(JVM_NanoTime(nullptr, nullptr)));
}

BUILTINS("java/lang/System", {"currentTimeMillis", "()J", nullptr, current_time_millis},
         {"nanoTime", "()J", nullptr, nano_time});

JNIEXPORT jint JNICALL JVM_ActiveProcessorCount(void)
{
    return machine_processor_count();
}

JNIEXPORT jboolean JNICALL JVM_IsUseContainerSupport(void)
{
    return flags.UseContainerSupport;
}

JNIEXPORT jboolean JNICALL JVM_SupportsCX8(void)
{
    return JNI_TRUE;
}

static HeapUsage current_usage(void)
{
    ENTER_VM(t, env_of_thread(thread_current()));
    return heap_usage();
}

JNIEXPORT jlong JNICALL JVM_TotalMemory(void)
{
    return (jlong)current_usage().committed_bytes;
}

JNIEXPORT jlong JNICALL JVM_FreeMemory(void)
{
    HeapUsage usage = current_usage();
    return (jlong)(usage.committed_bytes - MIN(usage.used_bytes, usage.committed_bytes));
}

JNIEXPORT jlong JNICALL JVM_MaxMemory(void)
{
    return (jlong)current_usage().max_bytes;
}

JNIEXPORT void JNICALL JVM_GC(void)
{
    ENTER_VM(t, env_of_thread(thread_current()));
    if (!flags.DisableExplicitGC)
        heap_collect_fully(t, "System.gc()", false);
    last_explicit_gc_uptime_nanos = clock_uptime_nanos();
}

/* An upper bound, in milliseconds. RMI calls System.gc() when it passes an hour. */
JNIEXPORT jlong JNICALL JVM_MaxObjectInspectionAge(void)
{
    return (clock_uptime_nanos() - last_explicit_gc_uptime_nanos) / NANOS_PER_MILLI;
}
