/* build_osr.c: starts a graph in the middle of a method. Verified code gives a live slot the same type on every path
 * to an instruction, so following any one path back tells it. */
#include "jit/builder.h"

typedef struct {
    uint32_t *came_from; /* by step: its predecessor on a shortest path from the start, plus 1 */
    bool *is_caught;     /* by step: whether that predecessor threw */
    uint32_t *queue;
    uint32_t queued;
} Paths;

static void visit(Paths *paths, uint32_t from, uint32_t step, bool is_caught)
{
    if (paths->came_from[step] || !step)
        return;
    paths->came_from[step] = from + 1;
    paths->is_caught[step] = is_caught;
    paths->queue[paths->queued++] = step;
}

static Paths find_paths(Arena *arena, const Flow *flow)
{
    Paths paths = {ARENA_NEW(arena, uint32_t, flow->step_count), ARENA_NEW(arena, bool, flow->step_count),
                   ARENA_NEW(arena, uint32_t, flow->step_count), 1};
    for (uint32_t i = 0; i < paths.queued; i++) {
        uint32_t from = paths.queue[i];
        const Step *step = &flow->steps[from];
        if (step_falls_through(step))
            visit(&paths, from, from + 1, false);
        for (uint32_t number = 0; number < step->decoded.target_count; number++)
            visit(&paths, from, flow_target(flow, step, number), false);
        for (const Catch *handler = flow_catches(flow, step); handler->target; handler++)
            visit(&paths, from, flow_step_of(flow, handler->target), true);
    }
    return paths;
}

static IrType argument_type(const Method *method, uint32_t slot)
{
    uint32_t first = !method_is_static(method);
    if (slot < first)
        return IR_REF;
    const char *parameter = method->descriptor->chars + 1;
    for (; first < slot; parameter = descriptor_skip(parameter))
        first += basic_type_info[descriptor_type(parameter)].slots;
    return ir_type_of(descriptor_type(parameter));
}

static IrType slot_type(const Flow *flow, const Paths *paths, uint32_t at, uint32_t slot)
{
    for (; at; at = paths->came_from[at] - 1) {
        const Step *step = &flow->steps[paths->came_from[at] - 1];
        if (paths->is_caught[at]) {
            if (slot == flow->code->local_count)
                return IR_REF;
        } else if (step->decoded.destination && slot_of_unit(*step->decoded.destination) == slot) {
            if (step->decoded.op != OP_MOVE)
                return step_result_type(flow->code, step);
            slot = slot_of_unit(step->decoded.sources[0]);
        }
    }
    return argument_type(flow->code->body->method, slot);
}

void build_osr_entry(Builder *b, uint32_t step)
{
    Activation *activation = b->activation;
    const Flow *flow = activation->flow;
    Paths paths = find_paths(b->arena, flow);
    BITSET_FOR_EACH (slot, flow_live(flow, step), flow->words) {
        activation->slots[slot] = add_node(b, IR_PARAMETER, slot_type(flow, &paths, step, slot), 0, nullptr);
        activation->slots[slot]->value = slot;
    }
    for (uint32_t at = step; at; at = paths.came_from[at] - 1) {
        Op op = flow->steps[paths.came_from[at] - 1].decoded.op;
        if (!paths.is_caught[at])
            activation->held_locks += (op == OP_MONITOR_ENTER) - (op == OP_MONITOR_EXIT);
    }
    b->graph->parameter_slots = activation->code->slot_count;
}
