#include "interp/liveness.h"
#include "base/flags.h"
#include "base/vector.h"
#include "interp/flow.h"
#include "object/revision.h"
#include "runtime/options.h"
#include <string.h>

/* The forward pass: which slots hold references before each step. */
typedef struct {
    const Flow *flow;
    uint64_t *references; /* one set for each step; empty for one that nothing reaches */
    bool *is_reached, *writes_reference;
    bool again;
} Typing;

static uint64_t *references_at(const Typing *typing, uint32_t step)
{
    return typing->references + (size_t)step * typing->flow->words;
}

static void flow_into(Typing *typing, uint32_t from, uint32_t step, const uint64_t *set)
{
    bool changed = !typing->is_reached[step];
    if (changed)
        bitset_copy(references_at(typing, step), set, typing->flow->words);
    else
        changed = bitset_intersect(references_at(typing, step), set, typing->flow->words);
    typing->is_reached[step] = true;
    typing->again |= changed && step <= from;
}

static void type_step(Typing *typing, uint32_t index, uint64_t *set)
{
    const Flow *flow = typing->flow;
    const Step *step = &flow->steps[index];
    for (const Catch *handler = flow_catches(flow, step); handler->target; handler++) {
        bitset_copy(set, references_at(typing, index), flow->words);
        bitset_add(set, flow->code->local_count);
        flow_into(typing, index, flow_step_of(flow, handler->target), set);
    }
    bitset_copy(set, references_at(typing, index), flow->words);
    if (step->decoded.destination) {
        bool is_reference = step->decoded.op == OP_MOVE ? bitset_has(set, slot_of_unit(step->decoded.sources[0]))
                                                        : typing->writes_reference[index];
        (is_reference ? bitset_add : bitset_remove)(set, slot_of_unit(*step->decoded.destination));
    }
    for (uint32_t i = 0; i < step->decoded.target_count; i++)
        flow_into(typing, index, flow_target(flow, step, i), set);
    if (step_falls_through(step))
        flow_into(typing, index, index + 1, set);
}

static void type_slots(Typing *typing, uint64_t *set)
{
    const Method *method = typing->flow->code->body->method;
    uint32_t slot = 0;
    if (!method_is_static(method))
        bitset_add(references_at(typing, 0), slot++);
    for (const char *parameter = method->descriptor->chars + 1; *parameter != ')';
         parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        if (type == TYPE_REFERENCE)
            bitset_add(references_at(typing, 0), slot);
        slot += basic_type_info[type].slots;
    }
    typing->is_reached[0] = true;
    do {
        typing->again = false;
        for (uint32_t index = 0; index < typing->flow->step_count; index++)
            if (typing->is_reached[index])
                type_step(typing, index, set);
    } while (typing->again);
}

typedef VECTOR(uint64_t) MapWords;

/* Turns a set of live slots, which it spoils, into a map. */
static RootMap make_map(const Typing *typing, uint32_t step, uint64_t *live, MapWords *pool)
{
    const Code *code = typing->flow->code;
    uint32_t words = typing->flow->words;
    for (uint32_t local = 0; flags.KeepDeadLocals && local < code->local_count; local++)
        bitset_add(live, local);
    bitset_intersect(live, references_at(typing, step), words);
    if (code->slot_count <= INLINE_MAP_SLOTS)
        return live[0];
    if (!pool->count || memcmp(pool->items + pool->count - words, live, words * sizeof(uint64_t)) != 0)
        for (uint32_t i = 0; i < words; i++)
            VECTOR_PUSH(pool, live[i]);
    return pool->count - words;
}

/* Turns a set of live slots, which it spoils, into a map of the other locals. */
static RootMap map_dead_locals(const Typing *typing, uint32_t step, uint64_t *live, MapWords *pool)
{
    uint32_t count = typing->flow->code->local_count;
    for (uint32_t i = 0; i < typing->flow->words; i++, count -= MIN(count, 64U))
        live[i] = ~live[i] & (count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX);
    return make_map(typing, step, live, pool);
}

static void build_dead_maps(const Typing *typing, Code *code, uint64_t *set, MapWords *pool)
{
    const Flow *flow = typing->flow;
    DeadMaps *maps = ARENA_NEW(&pool_domain(code->body->pool)->arena, DeadMaps, code->site_count);
    code->dead_maps = meta_address(maps);
    for (uint32_t i = 0; i < code->site_count; i++) {
        uint32_t index = flow->step_at[code->sites[i].offset], next = MIN(index + 1, flow->step_count - 1);
        const Step *step = &flow->steps[index];
        bitset_copy(set, flow_live(flow, index), flow->words);
        maps[i].entry_map = map_dead_locals(typing, index, set, pool);
        bitset_copy(set, flow_live(flow, next), flow->words);
        maps[i].next_map = map_dead_locals(typing, next, set, pool);
        flow_live_during(flow, index, set);
        /* As in compiled code, what the result will replace is gone, unless a handler could still find it. */
        if (step->decoded.destination && !flow_catches(flow, step)->target)
            bitset_add(set, slot_of_unit(*step->decoded.destination));
        maps[i].suspended_map = map_dead_locals(typing, index, set, pool);
    }
}

void liveness_build_maps(Code *code, const uint32_t *reference_results, uint32_t count)
{
    SCRATCH_ARENA(arena);
    Flow flow = flow_analyze(&arena, code);
    Typing typing = {.flow = &flow,
                     .references = ARENA_NEW(&arena, uint64_t, (size_t)flow.step_count *flow.words),
                     .is_reached = ARENA_NEW(&arena, bool, flow.step_count),
                     .writes_reference = ARENA_NEW(&arena, bool, flow.step_count)};
    for (uint32_t i = 0; i < count; i++)
        typing.writes_reference[flow.step_at[reference_results[i]]] = true;
    uint64_t *set = ARENA_NEW(&arena, uint64_t, flow.words);
    type_slots(&typing, set);

    MapWords pool = {};
    for (Site *site = code->sites; site < code->sites + code->site_count; site++) {
        uint32_t index = flow.step_at[site->offset];
        bitset_copy(set, flow_live(&flow, index), flow.words);
        site->entry_map = make_map(&typing, index, set, &pool);
        if (op_info[flow.steps[index].decoded.op].effects & FX_PUSHES) {
            flow_live_during(&flow, index, set);
            site->suspended_map = make_map(&typing, index, set, &pool);
        }
    }
    if ((flags.ProfileDeadSlots || options.share == SHARE_DUMP) && code->body->bytecode && code->site_count)
        build_dead_maps(&typing, code, set, &pool);
    if (pool.count)
        code->map_words = arena_copy(&pool_domain(code->body->pool)->arena, pool.items, pool.count * sizeof(uint64_t));
    VECTOR_FREE(&pool);
}
