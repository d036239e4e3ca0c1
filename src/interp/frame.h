/* frame.h: the layout of interpreted frames. The stack region grows down.
 *
 *            |  caller's slots          |
 *   frame -> |  return_ip  |  entry     |   frame_slots, from the call site, below the caller's frame
 *            |  slot 0 ...              |   the arguments, which the caller wrote here, then the other locals
 *            |  slot local_count ...    |   operands
 *
 * A call from C first pushes an EntryFrame, whose `entry` is 0. Nothing in a frame points at another. */
#ifndef TENURE_INTERP_FRAME_H
#define TENURE_INTERP_FRAME_H
#include "interp/code.h"
#include "threads/thread.h"

struct Frame {
    MetaAddress return_ip;
    MetaAddress entry; /* of the frame's Code */
};

typedef struct {
    Slot result;
    const void *outer_ip;    /* with outer_position, the thread's anchor before the call */
    uint64_t outer_position; /* 0 if there were no frames */
    Frame frame;
} EntryFrame;

enum {
    /* A call checks only its callee's frame pointer, so the slack must hold one frame of this size beyond the
     * reserve that @ReservedStackAccess methods may use. Larger frames check themselves. */
    UNCHECKED_FRAME_BYTES = 8 << 10,
    STACK_RESERVE_BYTES = 16 << 10,
};
static_assert(sizeof(Frame) == sizeof(Slot), "frames are measured in slots");
static_assert(STACK_RESERVE_BYTES + 4 * UNCHECKED_FRAME_BYTES <= STACK_SLACK_BYTES,
              "the slack holds both, a compiled leaf's frame and the far arguments");

/* By slot: see runtime/compiled.h. They lie at the bottom of the slack. */
static inline Slot *far_arguments(const Thread *thread)
{
    return (Slot *)thread->mapping;
}

static inline Slot *frame_slot(const Frame *frame, uint32_t slot)
{
    return (Slot *)frame - 1 - slot;
}

static inline Slot *frame_operand(const Frame *frame, Unit operand)
{
    return (Slot *)frame + (int16_t)operand;
}

static inline Code *frame_code(const Frame *frame)
{
    return code_at_entry(frame->entry);
}

/* Whether the frame's slots reach past the stack's limit. */
static inline bool frame_overflows(const Thread *thread, const Frame *frame)
{
    return (char *)frame_slot(frame, frame_code(frame)->slot_count) < thread->stack.limit;
}

/* The caller, with its ip on the last unit of its call. An ip at the start of a site selects the entry map, and one
 * further in the suspended map. */
static inline FrameAnchor frame_suspended_caller(const Frame *frame)
{
    const Unit *last_unit = (const Unit *)meta_pointer(frame->return_ip) - 1;
    return (FrameAnchor){(Frame *)frame + *last_unit, last_unit};
}

static inline EntryFrame *frame_as_entry(const Frame *frame)
{
    return (EntryFrame *)((char *)frame - offsetof(EntryFrame, frame));
}

static inline uint32_t frame_position(const Thread *thread, const Frame *frame)
{
    return thread->stack.top - (const char *)frame;
}

/* The anchor that an entry frame interrupted. */
static inline FrameAnchor entry_frame_outer(const Thread *thread, const EntryFrame *entry)
{
    return (FrameAnchor){entry->outer_position ? (Frame *)(thread->stack.top - entry->outer_position) : nullptr,
                         entry->outer_ip};
}
#endif
