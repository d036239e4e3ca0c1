/* stack_walk.h: visits a thread's Java frames, newest first, native methods included. The thread is the caller, or is
 * stopped. A cursor stays good across collections and further calls, as long as its frame is on the stack. */
#ifndef TENURE_RUNTIME_STACK_WALK_H
#define TENURE_RUNTIME_STACK_WALK_H
#include "object/method.h"
#include "threads/thread.h"

typedef struct {
    MethodBody *body;  /* NULL past the oldest frame */
    uint32_t pc;       /* in the bytecode; 0 in a native method */
    uint32_t position; /* bytes from the top of the stack region, as in HeldLock; newer frames have greater ones */

    /* The walk's own state. */
    Thread *thread;
    FrameAnchor at;
    const struct Scope *scope; /* in a compiled frame */
} FrameCursor;

FrameCursor frame_first(Thread *thread);
void frame_next(FrameCursor *cursor);

#define FRAMES_FOR_EACH(cursor, thread) for (FrameCursor cursor = frame_first(thread); cursor.body; frame_next(&cursor))

/* The value of a parameter that the frame's method never assigns, and that is still live. */
Slot frame_parameter(const FrameCursor *cursor, uint32_t slot);

/* Shows the live references in one frame. Those of a compiled frame count as its outermost method's. */
void frame_visit_roots(const FrameCursor *cursor, RefVisitor *visitor);

/* Shows the live references in the thread's frames: see embedder_visit_thread. */
void frames_visit_roots(Thread *thread, RefVisitor *visitor, bool keep_classes);
#endif
