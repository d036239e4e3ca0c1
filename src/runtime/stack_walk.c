/* stack_walk.c: the cursor, which shows each inlined method as a frame, and passes over invokeBasic and linkTo*. */
#include "runtime/stack_walk.h"
#include "runtime/compiled_frame.h"

static void move_to_scope(FrameCursor *cursor, const Scope *scope)
{
    cursor->scope = scope;
    cursor->body = code_at_entry(scope->entry)->body;
    cursor->pc = scope->pc;
    cursor->position = frame_position(cursor->thread, cursor->at.frame) + scope->depth * sizeof(Frame);
}

static void move_to(FrameCursor *cursor, FrameAnchor at)
{
    while (at.frame && !anchor_is_compiled(at) && frame_code(at.frame)->body->method->polymorphic)
        at = frame_caller(cursor->thread, at, true);
    cursor->at = at;
    cursor->scope = nullptr;
    if (!at.frame) {
        cursor->body = nullptr;
    } else if (anchor_is_compiled(at)) {
        move_to_scope(cursor, site_scope(anchor_compiled_site(at)));
    } else {
        const Code *code = frame_code(at.frame);
        cursor->body = code->body;
        cursor->pc = code->body->bytecode ? code_site(code, at.ip)->pc : 0;
        cursor->position = frame_position(cursor->thread, at.frame);
    }
}

FrameCursor frame_first(Thread *thread)
{
    FrameCursor cursor = {.thread = thread};
    move_to(&cursor, thread->anchor);
    return cursor;
}

void frame_next(FrameCursor *cursor)
{
    if (cursor->scope && cursor->scope->caller)
        move_to_scope(cursor, scope_caller(anchor_compiled_site(cursor->at), cursor->scope));
    else
        move_to(cursor, frame_caller(cursor->thread, cursor->at, true));
}

Slot frame_parameter(const FrameCursor *cursor, uint32_t slot)
{
    const Scope *scope = cursor->scope;
    if (!scope)
        return *frame_slot(cursor->at.frame, slot);
    for (const SlotValue *value = scope->values; value < scope->values + scope->value_count; value++)
        if (value->slot == slot && value->location.kind != IN_VIRTUAL)
            return compiled_frame_read(cursor->at, value->location);
    return SLOT_VOID;
}
