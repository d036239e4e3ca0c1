/* backtrace.h: the frames of a stack trace, as method bodies and PCs. Names and lines are found only when Java asks
 * for StackTraceElements. Hidden frames are left out. */
#ifndef TENURE_RUNTIME_BACKTRACE_H
#define TENURE_RUNTIME_BACKTRACE_H
#include "base/vector.h"
#include "runtime/stack_walk.h"

typedef struct {
    MetaAddress body; /* a MethodBody */
    uint32_t pc;
} BacktraceFrame;

/* Newest first. All zeros is empty; free it with VECTOR_FREE. */
typedef VECTOR(BacktraceFrame) Backtrace;

/* Whether stack traces omit the method: it is @Hidden, or its class is a hidden one. */
static inline bool method_is_hidden(const Method *method)
{
    return (method->vm_annotations & VM_HIDDEN) || method->holder->is_hidden;
}

/* Fills an empty `trace` with up to `max_depth` frames of `thread`, which is `t` or is stopped. Allocates nothing in
 * the heap. Handles made in the current scope of `t` keep the frames' classes alive, so the trace is good until that
 * scope closes. */
void backtrace_capture(Thread *t, Thread *thread, uint32_t max_depth, Backtrace *trace);

/* A new StackTraceElement[]. */
MAY_GC THROWS Object *backtrace_to_elements(Thread *t, const Backtrace *trace);

/* Fills in a StackTraceElement. */
MAY_GC THROWS bool backtrace_fill_element(Thread *t, Handle element, BacktraceFrame frame);

/* Appends "java.lang.Thread.run(java.base@17/Thread.java:840)", as thread dumps show a frame. */
void backtrace_print_frame(Text *text, BacktraceFrame frame);

/* The same without the module. */
void backtrace_print_place(Text *text, BacktraceFrame frame);

/* Records the calling thread's frames in a Throwable, less those that fill it in and construct it. In a full heap
 * the Throwable gets no frames. */
MAY_GC void backtrace_fill_throwable(Thread *t, Handle throwable);

/* Gives a Throwable room for a short trace, which the second records later without allocating. */
MAY_GC THROWS bool backtrace_reserve(Thread *t, Handle throwable);
void backtrace_fill_reserved(Thread *t, Object *throwable);

/* The frames recorded in a Throwable, which keeps their classes alive. */
uint32_t backtrace_depth(const Object *throwable);
BacktraceFrame backtrace_frame(const Object *throwable, uint32_t index);

/* Whether the Throwable arose in its frame 0, rather than in a hidden frame above it. */
bool backtrace_starts_at_origin(const Object *throwable);
#endif
