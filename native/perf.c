/* perf.c: the natives of jdk.internal.perf.Perf. A counter is native memory that lasts as long as the VM, and that
 * only this process sees. */
#include "base/clock.h"
#include "base/memory.h"
#include "linker/loader.h"
#include "native/builtin.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include <string.h>

/* A direct ByteBuffer over `size_bytes` that begin with a copy of `initial`. */
MAY_GC THROWS static Slot new_counter(Thread *t, const void *initial, size_t initial_bytes, int32_t size_bytes)
{
    char *memory = mem_try_alloc((size_t)size_bytes);
    if (!memory) {
        exception_raise_out_of_memory(t, "Out of native memory");
        return SLOT_VOID;
    }
    memcpy(memset(memory, 0, (size_t)size_bytes), initial, MIN(initial_bytes, (size_t)size_bytes));
    Class *cls = loader_load(t, loader_boot(), SYMBOL("java/nio/DirectByteBuffer"));
    Object *buffer = cls ? call_constructor(t, cls, SYMBOL("(JI)V"), (int64_t)memory, size_bytes) : NULL;
    if (!buffer)
        mem_free(memory);
    return slot_of_object(buffer);
}

MAY_GC THROWS static Slot create_long(Thread *t, Arguments arguments)
{
    int64_t value = argument(arguments, 4).j;
    return new_counter(t, &value, sizeof value, sizeof value);
}

MAY_GC THROWS static Slot create_byte_array(Thread *t, Arguments arguments)
{
    Object *value = argument_object(arguments, 4);
    int32_t max_length = argument(arguments, 5).i;
    if (!value || max_length < 0) {
        exception_raise(t, value ? JAVA_LANG "IllegalArgumentException" : JAVA_LANG "NullPointerException", NULL);
        return SLOT_VOID;
    }
    return new_counter(t, ARRAY_ELEMENTS(value, char), (size_t)array_length(value), max_length);
}

MAY_GC THROWS static Slot attach(Thread *t, Arguments arguments)
{
    exception_raise(t, JAVA_LANG "IllegalArgumentException", "Tenure does not map performance counters");
    return SLOT_VOID;
}

static Slot do_nothing(Thread *t, Arguments arguments)
{
    return SLOT_VOID;
}

static Slot high_resolution_counter(Thread *t, Arguments arguments)
{
    return slot_of_long(clock_uptime_nanos());
}

static Slot high_resolution_frequency(Thread *t, Arguments arguments)
{
    return slot_of_long(NANOS_PER_SECOND);
}

BUILTINS("jdk/internal/perf/Perf", {"registerNatives", "()V", do_nothing, NULL},
         {"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_long, NULL},
         {"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", create_byte_array, NULL},
         {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach, NULL},
         {"detach", "(Ljava/nio/ByteBuffer;)V", do_nothing, NULL},
         {"highResCounter", "()J", high_resolution_counter, NULL},
         {"highResFrequency", "()J", high_resolution_frequency, NULL});
