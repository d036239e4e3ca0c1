/* incubator.c: the natives that serve the incubating memory and vector APIs, and refuse foreign calls. */
#include "gc/embedder.h"
#include "native/builtin.h"
#include "runtime/exception.h"
#include "runtime/stack_walk.h"
#include "threads/safepoint.h"
#include <string.h>

#define SCOPE "Ljdk/internal/misc/ScopedMemoryAccess$Scope;"

/* An access runs only a few calls below its @Scoped method. */
enum { MAX_ACCESS_DEPTH = 10 };

/* A @Scoped method keeps its scopes live with reachabilityFence. */
static bool frame_has_scope(const FrameCursor *cursor, Ref scope)
{
    const Method *method = cursor->body->method;
    uint32_t slot = !method_is_static(method);
    for (const char *type = method->descriptor->chars + 1; *type != ')'; type = descriptor_skip(type)) {
        if (has_prefix(type, SCOPE) && frame_parameter(cursor, slot).ref == scope)
            return true;
        slot += basic_type_info[descriptor_type(type)].slots;
    }
    return false;
}

static bool is_accessing(Thread *thread, Ref scope)
{
    FrameCursor cursor = frame_first(thread);
    for (int depth = 0; cursor.body && depth < MAX_ACCESS_DEPTH; depth++, frame_next(&cursor)) {
        if ((cursor.body->method->vm_annotations & VM_SCOPED) && frame_has_scope(&cursor, scope))
            return true;
    }
    return false;
}

/* False if a thread has checked the scope and may not yet have made its access. */
MAY_GC static Slot close_scope(Thread *t, Arguments arguments)
{
    safepoint_begin(t, "CloseScopedMemory");
    bool is_in_use = false;
    for (uint32_t i = 0; i < embedder_thread_count(); i++)
        is_in_use |= is_accessing(embedder_thread(i), argument(arguments, 1).ref);
    safepoint_end(t);
    return slot_of_int(!is_in_use);
}

BUILTINS("jdk/internal/misc/ScopedMemoryAccess", {"registerNatives", "()V", builtin_do_nothing, nullptr},
         {"closeScope0", "(" SCOPE "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z", close_scope,
          nullptr});

/* No vector is held in a register, so the API falls back on its least shape. */
static Slot get_max_lane_count(Thread *t, Arguments arguments)
{
    return slot_of_int(-1);
}

BUILTINS("jdk/internal/vm/vector/VectorSupport", {"registerNatives", "()I", builtin_do_nothing, nullptr},
         {"getMaxLaneCount", "(Ljava/lang/Class;)I", get_max_lane_count, nullptr});

MAY_GC THROWS static Slot refuse_foreign_calls(Thread *t, Arguments arguments)
{
    exception_raise(t, JAVA_LANG "UnsupportedOperationException",
                    "Tenure does not support the foreign calls of jdk.incubator.foreign; use JNI");
    return SLOT_VOID;
}

/* Each class calls this as it is initialised, so its other natives cannot be reached. */
#define REFUSED(class_name) BUILTINS(class_name, {"registerNatives", "()V", refuse_foreign_calls, nullptr})
REFUSED("jdk/internal/foreign/abi/ProgrammableInvoker");
REFUSED("jdk/internal/foreign/abi/ProgrammableUpcallHandler");
REFUSED("jdk/internal/foreign/abi/UpcallStubs");
REFUSED("jdk/internal/invoke/NativeEntryPoint");
