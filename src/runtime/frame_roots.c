/* frame_roots.c: shows the collector what a thread's frames hold: live references, dead locals, and compiled code. */
#include "base/bitset.h"
#include "object/revision.h"
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"
#include "runtime/stack_walk.h"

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

void frame_visit_roots(const FrameCursor *cursor, RefVisitor *visitor)
{
    if (!cursor->scope)
        visit_frame(cursor->at, visitor);
    else if (!cursor->scope->caller)
        compiled_frame_visit_roots(cursor->at, visitor);
}

#define ANCHORS_FOR_EACH(at, thread) \
    for (FrameAnchor at = (thread)->anchor; (at).frame; (at) = frame_caller(thread, at, true))

static void visit_copy(Ref object, RefVisitor *visitor)
{
    visitor->visit(visitor, &object);
}

static void keep_code(const Code *code, RefVisitor *visitor)
{
    visit_copy(ref_encode(pool_keeper(code->body->pool)), visitor);
}

void frames_visit_roots(Thread *thread, RefVisitor *visitor, bool keep_classes)
{
    const CompiledMethod *previous = nullptr;
    ANCHORS_FOR_EACH (at, thread) {
        if (!anchor_is_compiled(at)) {
            visit_frame(at, visitor);
            if (keep_classes)
                keep_code(frame_code(at.frame), visitor);
            continue;
        }
        compiled_frame_visit_roots(at, visitor);
        const CompiledSite *site = anchor_compiled_site(at);
        for (const Scope *scope = site_scope(site); keep_classes && scope; scope = scope_caller(site, scope))
            keep_code(code_at_entry(scope->entry), visitor);
        const CompiledMethod *method = site_method(site);
        const Ref *objects = compiled_link(method, method->objects);
        for (uint32_t i = 0; method != previous && i < method->object_count; i++)
            visit_copy(objects[i], visitor);
        previous = method;
    }
}

static void visit_dead_locals(FrameAnchor at, DeadSlotVisitor *visitor)
{
    const Code *code = frame_code(at.frame);
    if (!code->dead_maps)
        return;
    const Site *site = code_site(code, at.ip);
    const DeadMaps *maps = (const DeadMaps *)meta_pointer(code->dead_maps) + (site - code->sites);
    RootMap map = at.ip == code->instructions + site->offset ? maps->entry_map : maps->suspended_map;
    for (uint16_t local = 0; local < code->local_count; local++)
        if (code_map_has(code, map, local))
            visitor->visit(visitor, &frame_slot(at.frame, local)->ref,
                           (DeadVariable){meta_address(code->body), site->pc, local});
}

void embedder_visit_dead_slots(Thread *thread, DeadSlotVisitor *visitor)
{
    ANCHORS_FOR_EACH (at, thread)
        (anchor_is_compiled(at) ? compiled_frame_visit_dead_slots : visit_dead_locals)(at, visitor);
}

void frames_visit_compiled(Thread *thread, void (*visit)(CompiledMethod *method))
{
    ANCHORS_FOR_EACH (at, thread)
        if (anchor_is_compiled(at))
            visit(site_method(anchor_compiled_site(at)));
}
