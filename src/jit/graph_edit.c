/* graph_edit.c: edits that several passes make. */
#include "base/bitset.h"
#include "base/memory.h"
#include "jit/passes.h"

Node *phi_only_input(Node *phi)
{
    Node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        if (input == phi || input == only)
            continue;
        if (only)
            return NULL;
        only = input;
    }
    return only;
}

void block_keep_successor(IrBlock *block, const IrBlock *kept)
{
    for (uint32_t i = block->successor_count; i--;)
        if (block->successors[i] != kept)
            graph_remove_edge(block, block->successors[i]);
    block->last->op = IR_JUMP;
    block->last->input_count = 0;
    block->last->value = 0;
}

typedef struct {
    uint64_t *is_live;
    Node **pending; /* live nodes that the backward walk has passed or will never meet */
    uint32_t pending_count, mark;
    uint32_t order; /* of the block that the walk is in */
} Sweep;

static inline void keep_values(Sweep *sweep, Node **values, uint32_t count, bool may_be_passed)
{
    for (uint32_t i = 0; i < count; i++) {
        Node *value = values[i] = node_resolve(values[i]);
        if (bitset_has(sweep->is_live, value->id))
            continue;
        bitset_add(sweep->is_live, value->id);
        if (value->op == IR_VIRTUAL || (may_be_passed && value->block && value->block->order >= sweep->order))
            sweep->pending[sweep->pending_count++] = value;
    }
}

static void keep_what_it_uses(Sweep *sweep, Node *node, bool may_be_passed)
{
    keep_values(sweep, node->inputs, node->input_count, may_be_passed);
    for (State *state = node->state; state && state->mark != sweep->mark; state = state->caller) {
        state->mark = sweep->mark;
        keep_values(sweep, state->values, state_size(state), may_be_passed);
    }
}

/* Uses follow definitions except through phis, so one backward walk finds nearly all that is live. */
void graph_sweep(Graph *graph)
{
    Sweep sweep = {.is_live = ARENA_NEW(graph->arena, uint64_t, bitset_words(graph->node_count)),
                   .pending = mem_alloc(graph->node_count * sizeof(Node *)),
                   .mark = graph_new_mark(graph)};
    for (sweep.order = graph->block_count; sweep.order--;) {
        for (Node *node = graph->blocks[sweep.order]->last; node; node = node->previous) {
            if (node_has(node, IR_EFFECT | IR_ENDS))
                bitset_add(sweep.is_live, node->id);
            if (!bitset_has(sweep.is_live, node->id))
                continue;
            keep_what_it_uses(&sweep, node, node->op == IR_PHI);
            while (sweep.pending_count)
                keep_what_it_uses(&sweep, sweep.pending[--sweep.pending_count], true);
        }
    }
    mem_free(sweep.pending);
    BLOCKS_FOR_EACH (block, graph)
        NODES_FOR_EACH (node, block)
            if (!bitset_has(sweep.is_live, node->id))
                node_unlink(node);
}
