/* native_method.h: what the core asks of native/: the C code behind methods. */
#ifndef TENURE_RUNTIME_NATIVE_METHOD_H
#define TENURE_RUNTIME_NATIVE_METHOD_H
#include "object/handle.h"
#include "object/method.h"

/* A call's arguments, in its frame. Slots are numbered as local variables are: the receiver is 0, and a long or a
 * double takes two. */
typedef struct {
    Slot *first; /* later ones lie at lower addresses */
} Arguments;

static inline Slot argument(Arguments arguments, int slot)
{
    return arguments.first[-slot];
}

static inline Object *argument_object(Arguments arguments, int slot)
{
    return ref_decode(arguments.first[-slot].ref);
}

/* Good until the method returns. */
static inline Handle argument_handle(Arguments arguments, int slot)
{
    return (Handle){&arguments.first[-slot].ref};
}

/* A native method that the VM implements. It runs RUNNING, inside a handle scope, with its own frame on the stack.
 * Types narrower than int are returned as an int in their range. */
typedef MAY_GC THROWS Slot (*Builtin)(Thread *t, Arguments arguments);

/* It has no padding, which GCC would assemble on the stack and read back in a load that cannot be forwarded. */
typedef struct {
    Slot value;
    uint64_t is_done; /* 0 or 1 */
} IntrinsicResult;

/* A short cut for any JDK method, native or not, that runs with no frame and cannot collect, block or throw. It may
 * decline, having changed nothing; the method then runs as usual. A receiver is not null. */
typedef IntrinsicResult (*Intrinsic)(Thread *t, Arguments arguments);

#define INTRINSIC_DONE(slot) ((IntrinsicResult){slot, true})
#define INTRINSIC_DECLINED ((IntrinsicResult){SLOT_VOID, false})

/* NULL if the method has none. Asked once for each method that runs, so a miss must be quick. */
Builtin native_find_builtin(const Method *method);
Intrinsic native_find_intrinsic(const Method *method);

/* Runs a native method that is no builtin through JNI, binding it first if need be. The caller holds the monitor of
 * a synchronized one. */
MAY_GC THROWS Slot native_call_jni(Thread *t, Method *method, Arguments arguments);

/* What each thread's `jni_functions` points at. */
const void *jni_function_table(void);
#endif
