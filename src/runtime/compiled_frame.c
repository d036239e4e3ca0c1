/* compiled_frame.c: see compiled_frame.h. */
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"

static Slot *place_of(FrameAnchor at, Location location)
{
    return location.kind == IN_REGISTER ? saved_registers(at) + location.index : frame_slot(at.frame, location.index);
}

Slot compiled_frame_read(FrameAnchor at, Location location)
{
    const CompiledMethod *method = site_method(anchor_compiled_site(at));
    if (location.kind == IN_LITERAL)
        return ((const Slot *)compiled_link(method, method->literals))[location.index];
    if (location.kind == IN_OBJECT)
        return (Slot){.bits = ((const Ref *)compiled_link(method, method->objects))[location.index]};
    ASSERT(location.kind != IN_VIRTUAL);
    return *place_of(at, location);
}

void compiled_frame_visit_roots(FrameAnchor at, RefVisitor *visitor)
{
    const CompiledSite *site = anchor_compiled_site(at);
    for (uint32_t i = 0; i < site->root_count; i++)
        if (LIKELY(site->roots[i].kind < DEAD_IN_REGISTER))
            visitor->visit(visitor, &place_of(at, site->roots[i])->ref);
}

static DeadVariable variable_at(const CompiledSite *site, Location location)
{
    for (const Scope *scope = site_scope(site); scope; scope = scope_caller(site, scope))
        for (const SlotValue *value = scope->values; value < scope->values + scope->value_count; value++)
            if (value->location.kind == location.kind && value->location.index == location.index)
                return (DeadVariable){meta_address(code_at_entry(scope->entry)->body), scope->pc, value->slot};
    return (DeadVariable){};
}

void compiled_frame_visit_dead_slots(FrameAnchor at, DeadSlotVisitor *visitor)
{
    const CompiledSite *site = anchor_compiled_site(at);
    for (const Location *root = site->roots; root < site->roots + site->root_count; root++) {
        if (root->kind < DEAD_IN_REGISTER)
            continue;
        Location location = {root->kind == DEAD_IN_REGISTER ? IN_REGISTER : IN_FRAME, root->index};
        visitor->visit(visitor, &place_of(at, location)->ref, variable_at(site, location));
    }
}

void compiled_method_invalidate(CompiledMethod *method)
{
    const uint32_t *words = compiled_link(method, method->call_sites);
    for (uint32_t i = 0; i < method->call_site_count; i++)
        ((Bytes4 *)compiled_link(method, words[i]))[-1] = SITE_STUB_CALL;
    method->is_invalid = true;
}
