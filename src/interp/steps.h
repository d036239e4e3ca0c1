/* steps.h: the interpreter's registers, and what all steps share. Only handlers_table.c includes the steps.
 *
 * A step carries out one op and then tail-calls: `next` when it goes on to the following instruction, and anything
 * else when it does not. With `dispatch` for `next` a step is a handler; with another step it is a fused handler.
 * Every call of a Handler must be a tail call, so no step may take the address of a local. */
#ifndef TENURE_INTERP_STEPS_H
#define TENURE_INTERP_STEPS_H
#include "interp/slow_paths.h"
#include "runtime/compiled_frame.h"
#include "runtime/unwind.h"

typedef void Handler(void);

/* Callee-saved registers, so that ordinary C leaves them alone. Clang, which only checks this file, has no such thing.
 */
#ifdef __clang__
#define PINNED(declaration, name) static thread_local declaration
#else
#define PINNED(declaration, name) register declaration __asm__(name)
#endif
PINNED(const Unit *ip, "rbx");
PINNED(Frame *frame, "rbp");
PINNED(char *heap, "r12");
PINNED(Handler *const *handlers, "r14");
PINNED(Thread *self, "r15");

#define STEP(name) static ALWAYS_INLINE void step_##name(Handler *next, int length)

/* The slot that unit `n` of the instruction names. Whole slots are written, so that a later MOVE can be forwarded
 * from the store. */
#define OPERAND(n) (*frame_operand(frame, ip[n]))
#define WORD(n) unit_word(ip + (n))

static ALWAYS_INLINE void dispatch(void)
{
    handlers[*(const volatile Unit *)ip]();
}

static ALWAYS_INLINE void advance(Handler *next, int length)
{
    ip += length;
    next();
}

static ALWAYS_INLINE void produce(Slot result, Handler *next, int length)
{
    OPERAND(1).bits = result.bits;
    advance(next, length);
}

static ALWAYS_INLINE void set_anchor(void)
{
    self->anchor.frame = frame;
    self->anchor.ip = ip;
}

/* In bridges.S: returns from a frame that compiled code called. */
void bridge_exit(Frame *callee, Slot result);

static ALWAYS_INLINE void resume_at_anchor(void)
{
    if (anchor_is_compiled(self->anchor))
        return bridge_exit(compiled_callee(self->anchor), SLOT_VOID);
    frame = self->anchor.frame;
    ip = self->anchor.ip;
    dispatch();
}

static NOINLINE void throw_pending(void)
{
    set_anchor();
    unwind_to_handler(self);
    resume_at_anchor();
}

static NOINLINE void leave_to(SlowPath *slow_path)
{
    set_anchor();
    Op op = slow_path(self);
    if (exception_pending(self))
        return throw_pending();
    ip = self->anchor.ip;
    handlers[op]();
}

static ALWAYS_INLINE Object *object_at(Ref ref)
{
    return (Object *)(heap + ((size_t)ref << REF_SHIFT));
}

static ALWAYS_INLINE Class *class_at(Ref ref)
{
    return object_class(object_at(ref));
}
#endif
