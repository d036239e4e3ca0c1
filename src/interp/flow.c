#include "interp/flow.h"

static void mark_target(Flow *flow, uint32_t from, uint32_t target)
{
    flow->steps[target].is_target = true;
    flow->steps[target].is_loop_head |= target <= from;
}

static void decode_steps(Arena *arena, Flow *flow)
{
    const Code *code = flow->code;
    flow->step_at = ARENA_NEW(arena, uint32_t, code->length);
    for (uint32_t offset = 0; offset < code->length; offset += op_decode(code->instructions + offset).length)
        flow->step_at[offset] = flow->step_count++;
    flow->steps = ARENA_NEW(arena, Step, flow->step_count);
    for (uint32_t i = 0; i < code->site_count; i++)
        flow->steps[flow->step_at[code->sites[i].offset]].site = &code->sites[i];

    const Unit *ip = code->instructions;
    for (uint32_t index = 0; index < flow->step_count; index++) {
        Step *step = &flow->steps[index];
        step->ip = ip;
        step->decoded = op_decode(ip);
        ip += step->decoded.length;
        for (uint32_t i = 0; i < step->decoded.target_count; i++)
            mark_target(flow, index, flow_target(flow, step, i));
        for (const Catch *handler = flow_catches(flow, step); handler->target; handler++)
            mark_target(flow, index, flow_step_of(flow, handler->target));
    }
}

void flow_live_during(const Flow *flow, uint32_t index, uint64_t *set)
{
    const Step *step = &flow->steps[index];
    bitset_copy(set, flow_live(flow, step_falls_through(step) ? index + 1 : flow->step_count), flow->words);
    for (uint32_t i = 0; i < step->decoded.target_count; i++)
        bitset_unite(set, flow_live(flow, flow_target(flow, step, i)), flow->words);
    if (step->decoded.destination)
        bitset_remove(set, slot_of_unit(*step->decoded.destination));

    const Catch *handler = flow_catches(flow, step);
    if (!handler->target)
        return;
    /* The unwinder writes the exception's slot, so a handler's reading it keeps nothing alive here. */
    uint32_t exception_slot = flow->code->local_count;
    bool was_live = bitset_has(set, exception_slot);
    for (; handler->target; handler++)
        bitset_unite(set, flow_live(flow, flow_step_of(flow, handler->target)), flow->words);
    if (!was_live)
        bitset_remove(set, exception_slot);
}

static uint64_t *new_sets(Arena *arena, const Flow *flow)
{
    return ARENA_NEW(arena, uint64_t, (size_t)(flow->step_count + 1) * flow->words);
}

static void find_live_slots(Arena *arena, const Flow *flow)
{
    uint64_t *set = ARENA_NEW(arena, uint64_t, flow->words);
    /* One backward pass settles everything but what flows around a loop. */
    for (bool again = true; again;) {
        again = false;
        for (uint32_t index = flow->step_count; index--;) {
            const Step *step = &flow->steps[index];
            flow_live_during(flow, index, set);
            for (uint32_t i = 0; i < step->decoded.source_count; i++)
                bitset_add(set, slot_of_unit(step->decoded.sources[i]));
            again |= bitset_unite(flow_live(flow, index), set, flow->words) && step->is_loop_head;
        }
    }
}

Flow flow_analyze(Arena *arena, const Code *code)
{
    Flow flow = {.code = code, .words = bitset_words(code->slot_count + 1)};
    decode_steps(arena, &flow);
    flow.live = new_sets(arena, &flow);
    find_live_slots(arena, &flow);
    return flow;
}

static void keep_locals(const Flow *flow, uint32_t index, RootMap map)
{
    const Code *code = flow->code;
    bitset_unite(flow_live(flow, index),
                 code->slot_count <= INLINE_MAP_SLOTS ? &(uint64_t){map} : code->map_words + map, flow->words);
}

Flow flow_keep_dead_locals(Arena *arena, const Flow *flow)
{
    const Code *code = flow->code;
    const DeadMaps *maps = meta_pointer(code->dead_maps);
    Flow keeping = *flow;
    keeping.exact = flow;
    keeping.live = new_sets(arena, flow);
    for (uint32_t i = 0; i < code->site_count; i++) {
        uint32_t index = flow->step_at[code->sites[i].offset];
        keep_locals(&keeping, index, maps[i].entry_map);
        if (step_falls_through(&flow->steps[index]))
            keep_locals(&keeping, index + 1, maps[i].next_map);
    }
    find_live_slots(arena, &keeping);
    return keeping;
}
