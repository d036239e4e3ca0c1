/* graph_edit.c: edits that several passes make. */
#include "base/bitset.h"
#include "base/memory.h"
#include "jit/passes.h"

Node *phi_only_input(Node *phi)
{
    Node *only = nullptr;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        if (input == phi || input == only)
            continue;
        if (only)
            return nullptr;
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

void block_move_tail(Node *first, IrBlock *to)
{
    IrBlock *from = first->block;
    for (Node *node = first, *next; node; node = next) {
        next = node->next;
        node_unlink(node);
        node_append(to, node);
    }
    to->successors = from->successors;
    to->successor_count = from->successor_count;
    from->successor_count = 0;
    for (uint32_t i = 0; i < to->successor_count; i++)
        to->successors[i]->predecessors[block_predecessor_index(to->successors[i], from)] = to;
}

IrBlock *graph_split_edge(Graph *graph, IrBlock *from, IrBlock *to)
{
    IrBlock *middle = graph_new_block(graph, MIN(from->frequency, to->frequency));
    node_append(middle, node_new(graph, IR_JUMP, IR_VOID, 0, nullptr));
    /* A loop on the new block gives it both arrays, with the room that graph.c counts on. */
    graph_add_edge(graph, middle, middle);
    middle->predecessors[0] = from;
    middle->successors[0] = to;
    to->predecessors[block_predecessor_index(to, from)] = middle;
    for (uint32_t i = 0; i < from->successor_count; i++)
        if (from->successors[i] == to)
            from->successors[i] = middle;
    return middle;
}

void graph_redirect_jump(Graph *graph, IrBlock *from, IrBlock *to)
{
    graph_remove_edge(from, from->successors[0]);
    graph_add_edge(graph, from, to);
}

Node *block_add_phi(Graph *graph, IrBlock *block, IrType type)
{
    Node *phi = node_new(graph, IR_PHI, type, 0, nullptr);
    node_insert_before(block->first, phi);
    return phi;
}

void phi_infer_facts(Node *phi)
{
    bool is_not_null = true;
    bool is_exact = true;
    Class *cls = nullptr;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const Node *input = node_resolve(phi->inputs[i]);
        if (input == phi)
            continue;
        is_not_null &= input->is_not_null;
        if (node_is_constant(input))
            continue;
        is_exact &= input->is_exact && (!cls || cls == input->cls);
        cls = input->cls;
    }
    phi->is_not_null |= is_not_null;
    if (is_exact && cls) {
        phi->is_exact = true;
        phi->cls = cls;
    }
}

static void share_among_successors(const IrBlock *block)
{
    float total = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        total += block->successors[i]->frequency;
    for (uint32_t i = 0; total > 0 && i < block->successor_count; i++)
        block->successors[i]->frequency = block->frequency * (block->successors[i]->frequency / total);
}

/* A profile that several callers share may call a path frequent which here ends in a trap. */
static void cool_paths_to_traps(const Graph *graph)
{
    bool *must_trap = ARENA_NEW(graph->arena, bool, graph->block_count);
    for (uint32_t order = graph->block_count; --order;) {
        IrBlock *block = graph->blocks[order];
        must_trap[order] = block->last->op == IR_TRAP || block->successor_count;
        for (uint32_t i = 0; i < block->successor_count; i++)
            must_trap[order] &= must_trap[block->successors[i]->order];
        if (must_trap[order] && block->predecessor_count == 1)
            block->frequency = MIN(block->frequency, block->predecessors[0]->frequency / 4096);
    }
}

void graph_propagate_frequencies(Graph *graph)
{
    if (graph->is_irreducible)
        return;
    float *before = ARENA_NEW(graph->arena, float, graph->block_count);
    BLOCKS_FOR_EACH (block, graph)
        before[block->order] = block->frequency;
    cool_paths_to_traps(graph);
    BLOCKS_FOR_EACH (block, graph) {
        float old_inflow = 0;
        float inflow = 0;
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            const IrBlock *from = block->predecessors[p];
            if (from->order < block->order && from->successor_count == 1) {
                old_inflow += before[from->order];
                inflow += from->frequency;
            }
        }
        if (old_inflow > 0)
            block->frequency =
                block->loop && block->loop->header == block ? block->frequency * (inflow / old_inflow) : inflow;
        if (block->successor_count > 1)
            share_among_successors(block);
    }
}

Node *node_copy(Graph *graph, const Node *node)
{
    Node *copy = node_new(graph, node->op, node->type, node->input_count, node->inputs);
    Node made = *copy;
    *copy = *node;
    copy->id = made.id;
    copy->inputs = made.inputs;
    copy->block = nullptr;
    return copy;
}

void node_become_narrowing(Node *load, Node *stored)
{
    load->op = IR_NARROW;
    load->value = load->access.type;
    load->access = (Access){};
    load->input_count = 1;
    load->inputs[0] = stored;
}

void node_move_before(Node *place, Node *node)
{
    node_unlink(node);
    node_insert_before(place, node);
    node->is_not_negative = false;
}

static Node *add_folded(Graph *graph, IrBlock *block, Node *node)
{
    Node *folded = ir_fold(graph, node);
    if (folded == node)
        node_insert_before(block->last, node);
    return folded;
}

Node *block_add_value(Graph *graph, IrBlock *block, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    return add_folded(graph, block, node_new(graph, op, type, input_count, inputs));
}

Node *block_add_select(Graph *graph, IrBlock *block, Relation relation, Node *a, Node *b, Node *then, Node *otherwise)
{
    Node *select = node_new(graph, IR_SELECT, then->type, INPUTS(a, b, then, otherwise));
    select->relation = relation;
    return add_folded(graph, block, select);
}
