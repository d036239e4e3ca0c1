#include "runtime/stack_walk.h"
#include "base/bitset.h"
#include "interp/frame.h"

static FrameAnchor skip_entry_frames(const Thread *thread, FrameAnchor at)
{
    while (at.frame && !at.frame->entry)
        at = entry_frame_outer(thread, frame_as_entry(at.frame));
    return at;
}

static void move_to(FrameCursor *cursor, FrameAnchor at)
{
    at = skip_entry_frames(cursor->thread, at);
    while (at.frame && frame_code(at.frame)->body->method->polymorphic)
        at = skip_entry_frames(cursor->thread, frame_suspended_caller(at.frame));
    cursor->at = at;
    cursor->body = NULL;
    if (!at.frame)
        return;
    const Code *code = frame_code(at.frame);
    cursor->body = code->body;
    cursor->pc = code_site(code, at.ip)->pc;
    cursor->position = frame_position(cursor->thread, at.frame);
}

FrameCursor frame_first(Thread *thread)
{
    FrameCursor cursor = {.thread = thread};
    move_to(&cursor, thread->anchor);
    return cursor;
}

void frame_next(FrameCursor *cursor)
{
    move_to(cursor, frame_suspended_caller(cursor->at.frame));
}

Slot frame_parameter(const FrameCursor *cursor, uint32_t slot)
{
    return *frame_slot(cursor->at.frame, slot);
}

static void visit_frame(FrameAnchor at, RefVisitor *visitor)
{
    const Code *code = frame_code(at.frame);
    const Site *site = code_site(code, at.ip);
    RootMap map = at.ip == code->instructions + site->offset ? site->entry_map : site->suspended_map;
    if (code->slot_count <= INLINE_MAP_SLOTS) {
        for (; map; map &= map - 1)
            visitor->visit(visitor, &frame_slot(at.frame, __builtin_ctz(map))->ref);
        return;
    }
    BITSET_FOR_EACH (slot, code->map_words + map, bitset_words(code->slot_count))
        visitor->visit(visitor, &frame_slot(at.frame, slot)->ref);
}

void frames_visit_roots(Thread *thread, RefVisitor *visitor, bool keep_classes)
{
    for (FrameAnchor at = skip_entry_frames(thread, thread->anchor); at.frame;
         at = skip_entry_frames(thread, frame_suspended_caller(at.frame))) {
        visit_frame(at, visitor);
        if (keep_classes) {
            Ref mirror = *frame_code(at.frame)->body->method->holder->mirror;
            visitor->visit(visitor, &mirror);
        }
    }
}
