/* perf.c: the natives of jdk.internal.perf.Perf: this VM's counters, and those of others for jps and jstat. */
#include "base/clock.h"
#include "base/flags.h"
#include "base/memory.h"
#include "diag/perf_data.h"
#include "diag/perf_file.h"
#include "linker/loader.h"
#include "native/builtin.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <sys/mman.h>
#include <unistd.h>

#define ILLEGAL_ARGUMENT JAVA_LANG "IllegalArgumentException"

enum { MAX_STRING_BYTES = 1 << 20 };

MAY_GC THROWS static Slot new_buffer(Thread *t, void *memory, size_t size_bytes)
{
    Class *cls = loader_load(t, loader_boot(), SYMBOL("java/nio/DirectByteBuffer"));
    return slot_of_object(cls ? call_constructor(t, cls, SYMBOL("(JI)V"), (int64_t)memory, (int)size_bytes) : nullptr);
}

/* The arguments begin with the name, the variability and the unit. */
MAY_GC THROWS static void *add_counter(Thread *t, Arguments arguments, uint32_t string_bytes)
{
    AUTO_FREE char *name = string_to_utf8(argument_object(arguments, 1));
    int32_t variability = argument(arguments, 2).i, unit = argument(arguments, 3).i;
    bool is_known =
        variability >= PERF_CONSTANT && variability <= PERF_VARIABLE && unit >= UNIT_NONE && unit <= UNIT_HERTZ;
    if (string_bytes)
        is_known &= unit == UNIT_STRING && variability != PERF_MONOTONIC && string_bytes <= MAX_STRING_BYTES;
    void *place = name && is_known ? perf_data_add(name, variability, unit, string_bytes) : nullptr;
    if (!name)
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
    else if (!place)
        exception_raise(t, ILLEGAL_ARGUMENT, is_known ? "The counter %s exists" : "The counter %s is of no known kind",
                        name);
    return place;
}

MAY_GC THROWS static Slot create_long(Thread *t, Arguments arguments)
{
    int64_t *place = add_counter(t, arguments, 0);
    if (!place)
        return SLOT_VOID;
    *place = argument(arguments, 4).j;
    return new_buffer(t, place, sizeof *place);
}

MAY_GC THROWS static Slot create_byte_array(Thread *t, Arguments arguments)
{
    const Object *value = argument_object(arguments, 4);
    int32_t max_length = argument(arguments, 5).i;
    if (!value || max_length < 0) {
        exception_raise(t, value ? ILLEGAL_ARGUMENT : JAVA_LANG "NullPointerException", nullptr);
        return SLOT_VOID;
    }
    char *place = add_counter(t, arguments, (uint32_t)max_length + 1);
    if (!place)
        return SLOT_VOID;
    memcpy(place, ARRAY_ELEMENTS(value, char), (size_t)MIN(array_length(value), max_length));
    return new_buffer(t, place, (size_t)max_length + 1);
}

/* The arguments are a user, which the file's owner makes needless, a process id or 0, and whether to write. */
MAY_GC THROWS static Slot attach(Thread *t, Arguments arguments)
{
    int32_t pid = argument(arguments, 2).i;
    if (flags.UsePerfData && (pid == 0 || pid == getpid()))
        return new_buffer(t, perf_data_memory(), PERF_DATA_BYTES);
    size_t size_bytes = 0;
    void *memory = argument(arguments, 3).i ? nullptr : perf_file_map(pid, &size_bytes);
    if (memory)
        return new_buffer(t, memory, size_bytes);
    exception_raise(t, ILLEGAL_ARGUMENT, "Could not map the counters of process %d for reading", pid);
    return SLOT_VOID;
}

static Slot detach(Thread *t, Arguments arguments)
{
    const Object *buffer = argument_object(arguments, 1);
    void *memory = OBJECT_FIELD(buffer, void *, offset_of.Buffer_address);
    if (memory != perf_data_memory())
        munmap(memory, (size_t)OBJECT_FIELD(buffer, int32_t, offset_of.Buffer_capacity));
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

BUILTINS("jdk/internal/perf/Perf", {"registerNatives", "()V", builtin_do_nothing, nullptr},
         {"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_long, nullptr},
         {"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", create_byte_array, nullptr},
         {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach, nullptr},
         {"detach", "(Ljava/nio/ByteBuffer;)V", detach, nullptr},
         {"highResCounter", "()J", high_resolution_counter, nullptr},
         {"highResFrequency", "()J", high_resolution_frequency, nullptr});
