/* graph_rewrite.c: gives some uses of a value another value, where `replacement` would change them all. */
#include "base/map.h"
#include "base/vector.h"
#include "jit/passes.h"

static Node *map_value(StateMapper *mapper, Node *value);

/* Returns `values` itself if none of them changes. */
static Node **map_values(StateMapper *mapper, Node **values, uint32_t count)
{
    Node **mapped = values;
    for (uint32_t i = 0; i < count; i++) {
        Node *image = map_value(mapper, values[i]);
        if (image == values[i])
            continue;
        if (mapped == values)
            mapped = arena_copy(mapper->graph->arena, values, count * sizeof(Node *));
        mapped[i] = image;
    }
    return mapped;
}

/* A VIRTUAL is in no block, so `next` is free to hold its image. */
static Node *map_value(StateMapper *mapper, Node *value)
{
    value = node_resolve(value);
    if (value->op != IR_VIRTUAL)
        value = mapper->map(mapper, value);
    if (value->op != IR_VIRTUAL)
        return value;
    if (value->mark != mapper->mark) {
        Node **fields = map_values(mapper, value->inputs, value->input_count);
        value->mark = mapper->mark;
        value->next =
            fields == value->inputs ? value : node_new(mapper->graph, IR_VIRTUAL, IR_REF, value->input_count, fields);
        value->next->shape = value->shape;
    }
    return value->next;
}

State *state_map(StateMapper *mapper, State *state)
{
    if (!state || state->mark == mapper->mark)
        return state ? state->image : nullptr;
    State *caller = state_map(mapper, state->caller);
    Node **values = map_values(mapper, state->values, state_size(state));
    State *image = state;
    if (caller != state->caller || values != state->values) {
        image = arena_copy(mapper->graph->arena, state, sizeof(State));
        image->caller = caller;
        image->values = values;
    }
    state->mark = mapper->mark;
    state->image = image;
    return image;
}

/* A block outside a run whose immediate dominator is inside. Each use outside the run lies under exactly one. */
typedef struct Gate {
    IrBlock *block;
    Map phis; /* for the run's values */
    struct Gate *next;
} Gate;

typedef struct {
    StateMapper mapper;
    uint32_t *run_number; /* by order: 1 more than the index, or 0 */
    Gate **gates;         /* by run number */
    IrBlock *user;
    VECTOR(Node *) unfinished; /* new phis, each with the run's value for every input so far */
} Closer;

static Node *value_for_user(StateMapper *mapper, Node *value)
{
    Closer *closer = (Closer *)mapper;
    uint32_t run = value->block ? closer->run_number[value->block->order] : 0;
    if (!run || run == closer->run_number[closer->user->order])
        return value;
    Gate *gate = closer->gates[run];
    while (!block_dominates(gate->block, closer->user))
        gate = gate->next;
    Node *phi = map_get(&gate->phis, value);
    if (phi)
        return phi;
    phi = block_add_phi(mapper->graph, gate->block, value->type);
    for (uint32_t i = 0; i < gate->block->predecessor_count; i++)
        node_add_input(mapper->graph, phi, value);
    map_put(&gate->phis, value, phi);
    VECTOR_PUSH(&closer->unfinished, phi);
    return phi;
}

static void close_inputs(Closer *closer, Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        closer->user = node->op == IR_PHI ? node->block->predecessors[i] : node->block;
        node->inputs[i] = value_for_user(&closer->mapper, node->inputs[i]);
    }
}

void graph_close_runs(Graph *graph, const IrBlockRun *runs, uint32_t count)
{
    Closer closer = {.mapper = {graph, value_for_user, 0},
                     .run_number = ARENA_NEW(graph->arena, uint32_t, graph->block_count),
                     .gates = ARENA_NEW(graph->arena, Gate *, count + 1)};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t order = runs[i].start_order; order < runs[i].end_order; order++)
            closer.run_number[order] = i + 1;
    BLOCKS_FOR_EACH (block, graph) {
        uint32_t run = block->dominator ? closer.run_number[block->dominator->order] : 0;
        if (run && run != closer.run_number[block->order])
            closer.gates[run] =
                arena_copy(graph->arena, &(Gate){.block = block, .next = closer.gates[run]}, sizeof(Gate));
    }
    BLOCKS_FOR_EACH (block, graph) {
        closer.mapper.mark = graph_new_mark(graph);
        NODES_FOR_EACH (node, block) {
            close_inputs(&closer, node);
            closer.user = block;
            node->state = state_map(&closer.mapper, node->state);
        }
    }
    while (closer.unfinished.count)
        close_inputs(&closer, VECTOR_POP(&closer.unfinished));
    VECTOR_FREE(&closer.unfinished);
    for (uint32_t run = 1; run <= count; run++)
        for (Gate *gate = closer.gates[run]; gate; gate = gate->next)
            map_free(&gate->phis);
}
