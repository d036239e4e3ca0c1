/* thread.h: a Java thread, and its two states.
 *
 *   RUNNING (Java code or the VM; may touch the heap)  <-->  SAFE (native code, or blocked; may not)
 *
 * The world stops once every other thread is SAFE. */
#ifndef TENURE_THREADS_THREAD_H
#define TENURE_THREADS_THREAD_H
#include "base/atomics.h"
#include "object/handle.h"

typedef struct Frame Frame;

/* Where a thread's Java frames end, while it is in C code. Belongs to interp/. */
typedef struct {
    Frame *frame; /* NULL if there are none */
    const void *ip;
} FrameAnchor;

/* The mapped region for Java frames, which grow down from `top`. */
typedef struct {
    char *top;
    char *limit; /* a call past this overflows; STACK_SLACK_BYTES below it are mapped too */
} StackRegion;

enum { STACK_SLACK_BYTES = 64 << 10 };

/* One entry for each acquisition of a monitor that the thread still holds, oldest first. The entries are roots. */
typedef struct {
    Ref object;
    uint32_t frame; /* the position of the frame that locked it, a multiple of 8; 0 from C. Low bits: monitor.h's */
} HeldLock;

typedef struct {
    HeldLock *top, *limit, *base;
} LockStack;

typedef enum { THREAD_RUNNING, THREAD_SAFE } ThreadState;

struct Thread {
    Mutator mutator;
    /* stack.limit; or, when the thread must stop, the highest address. So one comparison at each call and loop back
     * edge both checks the stack and polls. */
    volatile uintptr_t poll_limit;
    FrameAnchor anchor;
    LockStack locks;
    StackRegion stack;
    char *native_stack_limit;  /* calling Java with the C stack below this overflows */
    volatile uint32_t state;   /* ThreadState */
    Ref object;                /* the java.lang.Thread; a root */
    const void *jni_functions; /* the JNIEnv is this field's address */
};

_Static_assert(offsetof(Thread, mutator) == 0, "thread_mutator casts");

/* NULL on a thread that is not attached. */
Thread *thread_current(void);

/* Makes the calling pthread a RUNNING thread with no java.lang.Thread yet. NULL if memory is lacking. */
Thread *thread_attach(void);

/* Gives an attached thread its java.lang.Thread. `name` may be NULL. */
MAY_GC THROWS bool thread_create_object(Thread *t, Handle group, const char *name, bool is_daemon);

/* Reports a pending exception as uncaught, runs Thread.exit, wakes joiners, releases monitors and frees `t`. */
MAY_GC void thread_detach(Thread *t);

/* Blocks until `t` is the only thread that is not a daemon. */
MAY_GC void thread_await_last_non_daemon(Thread *t);

/* The object's identity hash: positive, and made on first use. */
int32_t thread_identity_hash(Thread *t, Object *object);
#endif
