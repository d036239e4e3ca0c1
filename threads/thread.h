/* thread.h: a Java thread, and its two states.
 *
 *   RUNNING (Java code or the VM; may touch the heap)  <-->  SAFE (native code, or blocked; may not)
 *
 * The world stops once every other thread is SAFE.
 * A Thread's memory is only ever reused as another Thread, so an event sent to one that has left does no harm. */
#ifndef TENURE_THREADS_THREAD_H
#define TENURE_THREADS_THREAD_H
#include "base/atomics.h"
#include "base/vector.h"
#include "object/handle.h"
#include <pthread.h>

typedef struct Frame Frame;
typedef struct Seat Seat;
typedef struct WaitQueue WaitQueue;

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

/* The entry below `base` is all zeros, so top[-1] can always be read. */
typedef struct {
    HeldLock *top, *limit, *base;
} LockStack;

typedef enum { THREAD_RUNNING, THREAD_SAFE } ThreadState;

/* The values of java.lang.Thread.threadStatus, which are JVMTI's thread state bits. */
typedef enum {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xE1,
    STATUS_WAITING = 0x191,
    STATUS_WAITING_TIMED = 0x1A1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2A1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

/* How often a thread has been held up in one way, and for how long while that was being timed. */
typedef struct {
    int64_t count, nanos;
} Delays;

/* A thread's place in Object.wait. The monitor guards the links. */
typedef struct {
    WaitQueue *queue; /* NULL if in none */
    Thread *previous, *next;
    volatile uint32_t is_waiting; /* whoever clears it, a notifier or the thread itself, ends the wait */
} Waiter;

struct Thread {
    Mutator mutator;
    /* stack.limit; or, when the thread must stop, the highest address. So one comparison at each call and loop back
     * edge both checks the stack and polls. */
    volatile uintptr_t poll_limit;
    const void *site_stub, *interpret_stub; /* compiled code's ways out: see runtime/compiled.h */
    void *interpreter_sp;                   /* the C stack pointer of the handlers in the newest interpreter_run */
    FrameAnchor anchor;
    LockStack locks;
    StackRegion stack;
    char *native_stack_limit;  /* calling Java with the C stack below this overflows */
    volatile uint32_t state;   /* ThreadState */
    Ref object;                /* the java.lang.Thread; a root */
    const void *jni_functions; /* the JNIEnv is this field's address */
    uint64_t hash_state;
    uint64_t vector_sum; /* see jit/vector_loop.h */

    /* native/jni_reference.c's. */
    VECTOR(Ref *) jni_notes;
    uint32_t jni_notes_base;

    /* safepoint.h's. LOCK_THREADS guards changes. */
    volatile uint32_t requests;
    Ref stop_exception; /* a root */
    uint32_t list_index;
    volatile bool is_asleep; /* SAFE, and will fence before it can run again; set by park_while */

    /* thread_status.h's. */
    ThreadStatus status;
    Ref awaited_object; /* whose monitor it is entering or waiting on; a root */
    Delays blocked, waited;
    int64_t status_since_nanos; /* 0 unless the status is being timed */

    /* park.h's and monitor.h's. */
    uint8_t spin_failures, spins_to_skip;
    volatile uint32_t events;
    Waiter waiter;

    /* scheduler.h's and yield_point.h's. */
    Seat *seat;
    const Class *awaited_class; /* that another thread is initialising */
    int32_t points_left;
    bool is_linking;

    pthread_t pthread; /* good once native_id is set */
    volatile uint32_t native_id;
    int64_t id; /* Thread.getId */
    int64_t start_uptime_nanos;
    void (*service)(Thread *t); /* runs in place of Thread.run, if set */
    bool is_daemon;
    bool is_started_by_vm;
    bool is_counted; /* in thread_counts */
    bool has_signal_stack;
    char *mapping; /* of `stack` and the signal stack */
    size_t mapping_bytes;
    Thread *next_spare;
};

static_assert(offsetof(Thread, mutator) == 0, "thread_mutator casts");

/* NULL on a thread that is not attached. */
Thread *thread_current(void);

/* Makes the calling pthread a RUNNING thread with no java.lang.Thread yet. NULL if memory is lacking. */
Thread *thread_attach(void);

/* Gives an attached thread its java.lang.Thread. `name` may be NULL. The first thread does not join its group:
 * System.initPhase1 sees to that. */
MAY_GC THROWS bool thread_create_object(Thread *t, Handle group, const char *name, bool is_daemon);

/* The root of all thread groups, once the first thread has its object. */
Handle thread_system_group(void);

/* Runs a java.lang.Thread on a new pthread. */
MAY_GC THROWS bool thread_start(Thread *t, Handle object);

/* Runs a function of the VM as a daemon of the system group. */
MAY_GC THROWS bool thread_start_service(Thread *t, const char *name, void (*service)(Thread *t));

/* Runs a started thread. False if the kernel refuses. */
bool thread_create_pthread(Thread *child);

/* Reports a pending exception as uncaught, runs Thread.exit, wakes joiners, releases monitors and frees `t`. */
MAY_GC void thread_detach(Thread *t);

/* Blocks until `t` is the only thread that is not a daemon. */
MAY_GC void thread_await_last_non_daemon(Thread *t);

/* The thread of a java.lang.Thread, or NULL if that is not alive. Unless the world is stopped, it may leave at once. */
Thread *thread_of_object(const Object *object);

/* Tells the kernel the name of the calling thread's java.lang.Thread. */
void thread_publish_name(const Object *name);

int32_t thread_make_identity_hash(Thread *t, Object *object);

/* The object's identity hash: positive, and made on first use. */
static inline int32_t thread_identity_hash(Thread *t, Object *object)
{
    return LIKELY(object->hash) ? (int32_t)object->hash : thread_make_identity_hash(t, object);
}
#endif
