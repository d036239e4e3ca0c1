/* graph_verify.c: checks what ir.h promises of a graph. */
#include "jit/passes.h"

typedef struct {
    const Graph *graph;
    uint32_t *position; /* by node id: from 1 in each block, and 0 for a node that is in none */
    uint32_t *visitor;  /* by node id: the last user through which a VIRTUAL was checked */
    const Node *node;
    const IrBlock *block;
    Text *complaint;
} Verifier;

static void require(Verifier *v, bool holds, const char *rule)
{
    if (!holds && !v->complaint->length)
        text_printf(v->complaint, "b%u, %s v%u: %s", v->block->id, ir_op_info[v->node->op].name, v->node->id, rule);
}

static void check_use(Verifier *v, const Node *value, const Node *place)
{
    require(v, value && !value->replacement, "it uses a missing or replaced node");
    if (!value || node_is_constant(value) || value->op == IR_OBJECT)
        return;
    if (!v->position[value->id]) {
        require(v, false, "it uses a node that is in no block");
        return;
    }
    bool is_earlier = value->block != place->block || v->position[value->id] < v->position[place->id];
    require(v, is_earlier && block_dominates(value->block, place->block), "a definition does not dominate its use");
}

static void check_state_value(Verifier *v, const Node *value)
{
    if (!value || value->op != IR_VIRTUAL) {
        check_use(v, value, v->node);
    } else if (v->visitor[value->id] != v->node->id + 1) {
        v->visitor[value->id] = v->node->id + 1;
        for (uint32_t i = 0; i < value->input_count; i++)
            check_state_value(v, value->inputs[i]);
    }
}

static void check_types(Verifier *v, const Node *node)
{
    Node **in = node->inputs;
    if (node->op == IR_PHI || (node->op >= IR_ADD && node->op <= IR_XOR))
        for (uint32_t i = 0; i < node->input_count; i++)
            require(v, in[i]->type == node->type, "an input has another type");
    if (node->op >= IR_SHL && node->op <= IR_ROTATE_LEFT)
        require(v, in[0]->type == node->type && in[1]->type == IR_I32, "a shift has the wrong types");
    if (node->op == IR_SELECT)
        require(v, in[2]->type == node->type && in[3]->type == node->type && !ir_type_is_float(node->type),
                "a choice has the wrong types");
    if (node->op == IR_GUARD || node->op == IR_BRANCH || node->op == IR_SELECT) {
        Relation last = in[0]->type == IR_REF ? IS_NE : ir_type_is_float(in[0]->type) ? IS_GT : IS_ABOVE;
        require(v, in[0]->type == in[1]->type && node->relation <= last, "a comparison does not fit its types");
    }
}

static void check_node(Verifier *v, const Node *node)
{
    const IrBlock *block = v->block;
    require(v, node->block == block && (node->next ? node->next->previous : block->last) == node,
            "it is linked wrongly");
    require(v, node_has(node, IR_ENDS) == !node->next, "a block must end once, with its last node");
    require(v, !node->replacement, "it was replaced");
    require(v, node->state || !(node_has(node, IR_MAY_GC) || node->op == IR_GUARD || node->op == IR_TRAP),
            "it has no state");
    if (node->op == IR_PHI) {
        require(v, !node->previous || node->previous->op == IR_PHI, "phis must come first");
        require(v, node->input_count == block->predecessor_count, "a phi needs one input for each predecessor");
    }
    for (uint32_t i = 0; i < node->input_count && !v->complaint->length; i++)
        check_use(v, node->inputs[i], node->op == IR_PHI ? block->predecessors[i]->last : node);
    if (!v->complaint->length)
        check_types(v, node);
    for (const State *state = node->state; state; state = state->caller)
        for (uint32_t i = 0; i < state_size(state); i++)
            check_state_value(v, state->values[i]);
}

static void check_edges(Verifier *v, const IrBlock *block)
{
    IrOp op = block->last->op;
    uint32_t count = block->successor_count;
    require(v, op == IR_SWITCH ? count > 0 : count == (op == IR_BRANCH ? 2 : op == IR_JUMP),
            "wrong number of successors");
    for (uint32_t i = 0; i < count; i++) {
        const IrBlock *to = block->successors[i];
        uint32_t links = 0;
        for (uint32_t p = 0; p < to->predecessor_count; p++)
            links += to->predecessors[p] == block;
        require(v, links == 1, "a successor does not lead back exactly once");
        require(v, op == IR_JUMP || to->predecessor_count == 1, "an edge is critical");
        require(v, to->order < v->graph->block_count && v->graph->blocks[to->order] == to, "the analysis is stale");
    }
}

bool graph_verify(const Graph *graph, Text *complaint)
{
    SCRATCH_ARENA(arena);
    Verifier v = {.graph = graph,
                  .complaint = complaint,
                  .position = ARENA_NEW(&arena, uint32_t, graph->node_count),
                  .visitor = ARENA_NEW(&arena, uint32_t, graph->node_count)};
    BLOCKS_FOR_EACH (block, graph) {
        uint32_t position = 0;
        NODES_FOR_EACH (node, block)
            v.position[node->id] = ++position;
        if (!position)
            text_printf(complaint, "b%u is empty", block->id);
    }
    BLOCKS_FOR_EACH (block, graph) {
        if (complaint->length)
            break;
        v.block = block;
        NODES_FOR_EACH (node, block)
            check_node(&v, v.node = node);
        GUARANTEE(v.node);
        check_edges(&v, block);
    }
    return !complaint->length;
}
