/* exception.h: makes exceptions, and leaves them pending on the thread. If making one fails, the error that stopped
 * it is pending instead. Before the boot can make exceptions, raising one ends in fail_startup with its message. */
#ifndef TENURE_RUNTIME_EXCEPTION_H
#define TENURE_RUNTIME_EXCEPTION_H
#include "object/class.h"
#include "object/handle.h"

/* Exception classes are given by internal name, as in JAVA_LANG "NullPointerException". */
#define JAVA_LANG "java/lang/"

/* `format` may be NULL, for no message. Nothing may be pending. */
MAY_GC PRINTF_LIKE(3) void exception_raise(Thread *t, const char *class_name, const char *format, ...);

/* The same, with the pending exception as the cause of the new one. */
MAY_GC PRINTF_LIKE(3) void exception_wrap(Thread *t, const char *class_name, const char *format, ...);

/* For a class that is already at hand, as in JNI's ThrowNew. */
MAY_GC void exception_raise_class(Thread *t, Class *cls, const char *message);

/* These two run no Java code, and work in a full heap. `message` is a literal, as in "Java heap space". */
MAY_GC void exception_raise_out_of_memory(Thread *t, const char *message);
MAY_GC void exception_raise_stack_overflow(Thread *t);

/* Comes before the errors for the heap and for metadata, and tells the observer, which may end the process. */
MAY_GC void exception_report_exhaustion(Thread *t, const char *message);
extern MAY_GC void (*exception_exhaustion_observer)(Thread *t, const char *message);

/* "Java heap space", allocating nothing: for when even a small object has found no room. */
void exception_raise_heap_exhausted(Thread *t);

/* For C code whose recursion a class file drives: throws StackOverflowError if the C stack is nearly spent. */
MAY_GC THROWS bool native_stack_check(Thread *t);

static inline void exception_throw(Thread *t, const Object *exception)
{
    thread_mutator(t)->pending_exception = ref_encode(exception);
}

static inline Object *exception_peek(Thread *t)
{
    return ref_decode(thread_mutator(t)->pending_exception);
}

/* Clears the pending exception and returns it, or NULL. */
static inline Object *exception_take(Thread *t)
{
    Object *exception = exception_peek(t);
    exception_throw(t, nullptr);
    return exception;
}

/* Whether it is a VirtualMachineError, such as a lack of stack or heap, which code that drops other errors passes on.
 */
bool exception_is_vm_error(const Object *exception);

/* Makes the errors that must be ready beforehand. From then on exceptions can be raised. */
MAY_GC THROWS bool exception_bootstrap(Thread *t);
#endif
