/* pass_number.c: one walk of the dominator tree that folds nodes, merges equal ones, forwards what memory is known to
 * hold, and removes the tests that earlier ones decide. It leaves replaced nodes in states and in loops' phis, for the
 * sweep at its end. */
#include "jit/known_memory.h"
#include "jit/known_values.h"

typedef struct {
    Graph *graph;
    KnownValues *values;
    KnownMemory *memory;
    Node **table; /* the latest node of each value, whether or not it still dominates */
    uint32_t table_mask, table_room;
    bool has_cut_edges;
} Numbering;

static uint32_t hash_node(const Node *node)
{
    uint64_t hash = (uint64_t)node->value * 31 + node->op;
    for (uint32_t i = 0; i < node->input_count; i++)
        hash += (uint64_t)(node->inputs[i]->id + 1) * (node->inputs[i]->id + 0x9E37) << 8;
    return hash * UINT64_C(0x9E3779B97F4A7C15) >> 40;
}

static bool are_equal(const Node *a, const Node *b)
{
    if (a->op != b->op || a->type != b->type || a->value != b->value || a->relation != b->relation ||
        a->input_count != b->input_count || a->access.type != b->access.type ||
        (a->op == IR_PHI && a->block != b->block))
        return false;
    if (node_has(a, IR_COMMUTES) && a->inputs[0] == b->inputs[1] && a->inputs[1] == b->inputs[0])
        return true;
    for (uint32_t i = 0; i < a->input_count; i++)
        if (a->inputs[i] != b->inputs[i])
            return false;
    return true;
}

/* An equal node that dominates this one; or else the node itself, which is entered. */
static Node *find_equal(Numbering *n, Node *node)
{
    uint32_t index = hash_node(node) & n->table_mask;
    while (n->table[index] && !are_equal(n->table[index], node))
        index = (index + 1) & n->table_mask;
    Node *earlier = n->table[index];
    if (earlier && block_dominates(earlier->block, node->block))
        return earlier;
    if (earlier || n->table_room) {
        n->table_room -= !earlier;
        n->table[index] = node;
    }
    return node;
}

/* Rewrites that hold for the values that the first input can have here. */
static Node *fold_in_range(Numbering *n, Node *node)
{
    Node **inputs = node->inputs;
    if (node->op == IR_SELECT) {
        int known = known_values_decide(n->values, node->relation, inputs[0], inputs[1]);
        return known < 0 ? node : inputs[known ? 2 : 3];
    }
    if (!ir_type_is_integer(node->type) || !node->input_count)
        return node;
    Range range = known_values_range(n->values, inputs[0]);
    if (node->op == IR_NARROW)
        return range_includes(range_of_stored(node->value), range) ? inputs[0] : node;
    if (node->input_count != 2 || !node_is_constant(inputs[1]) || range.low < 0 || inputs[1]->value <= 0)
        return node;
    int64_t constant = inputs[1]->value;
    if ((node->op == IR_DIV || node->op == IR_REM) && !(constant & (constant - 1))) {
        inputs[1] = node->op == IR_DIV ? node_constant(n->graph, IR_I32, __builtin_ctzll(constant))
                                       : node_constant(n->graph, node->type, constant - 1);
        node->op = node->op == IR_DIV ? IR_USHR : IR_AND;
        return node;
    }
    return node->op == IR_AND && !(constant & (constant + 1)) && range.high <= constant ? inputs[0] : node;
}

static Node *number_value(Numbering *n, Node *node)
{
    if (node_has(node, IR_PURE | IR_PINNED)) {
        Node *folded = ir_fold(n->graph, node);
        folded = folded == node ? fold_in_range(n, node) : folded;
        if (folded != node)
            return folded;
    }
    if (ir_type_is_integer(node->type)) {
        Range range = known_values_define(n->values, node);
        if (range.low == range.high)
            return node_constant(n->graph, node->type, range.low);
    }
    return find_equal(n, node);
}

static Node *number_phi(Numbering *n, Node *phi)
{
    Node *only = phi_only_input(phi);
    /* In a cycle that has just become unreachable, the only input may come later. */
    if (only && (!only->block || (only->block != phi->block && block_dominates(only->block, phi->block))))
        return only;
    if (phi->type == IR_REF)
        phi_infer_facts(phi);
    return number_value(n, phi);
}

static Node *number_load(Numbering *n, Node *load)
{
    const Node *base = load->inputs[0];
    if (base->op == IR_BOX && load->access.place == PLACE_FIELD && load->access.type == base->access.type)
        return node_resolve(base->inputs[1]);
    if (load->access.place == PLACE_IMMUTABLE)
        return number_value(n, load);
    Node *value = known_memory_find(n->memory, load);
    if (!value) {
        if (ir_type_is_integer(load->type))
            known_values_define(n->values, load);
        known_memory_record(n->memory, load);
        return load;
    }
    if (load->type != IR_I32 || load->access.type == TYPE_INT)
        return value;
    node_become_narrowing(load, value);
    return number_value(n, load);
}

static void number_store(Numbering *n, Node *store)
{
    Node *value = store->inputs[2];
    bool is_zero = node_is_constant(value) && !value->value;
    if (is_zero && known_memory_is_untouched(n->memory, store)) {
        node_unlink(store);
        return;
    }
    if (value->op == IR_NARROW &&
        basic_type_info[value->value].size_log2 >= basic_type_info[store->access.type].size_log2)
        store->inputs[2] = value->inputs[0];
    store->access.needs_no_card |= is_zero;
    known_memory_record(n->memory, store);
}

static void cut_successors(Numbering *n, IrBlock *block)
{
    while (block->successor_count)
        graph_remove_edge(block, block->successors[block->successor_count - 1]);
    n->has_cut_edges = true;
}

static void number_guard(Numbering *n, Node *guard)
{
    fold_comparison(n->graph, guard);
    int known = known_values_decide(n->values, guard->relation, guard->inputs[0], guard->inputs[1]);
    if (known < 0) {
        known_values_assume(n->values, guard->relation, guard->inputs[0], guard->inputs[1]);
    } else if (known) {
        node_unlink(guard);
    } else {
        guard->op = IR_TRAP;
        guard->input_count = 0;
        guard->next = nullptr;
        guard->block->last = guard;
        cut_successors(n, guard->block);
    }
}

/* The index of the only successor that a BRANCH or a SWITCH can take, or -1. */
static int64_t decide_successor(Numbering *n, Node *node)
{
    if (node->op == IR_BRANCH) {
        fold_comparison(n->graph, node);
        int known = known_values_decide(n->values, node->relation, node->inputs[0], node->inputs[1]);
        return known < 0 ? -1 : !known;
    }
    if (!node_is_constant(node->inputs[0]))
        return -1;
    for (uint32_t i = 0; i < node->table->count; i++)
        if (node->table->keys[i] == node->inputs[0]->value)
            return node->table->successors[i];
    return 0;
}

static void number_choice(Numbering *n, Node *node)
{
    int64_t successor = decide_successor(n, node);
    if (successor >= 0) {
        block_keep_successor(node->block, node->block->successors[successor]);
        n->has_cut_edges = true;
    }
}

static void use_known_inputs(Numbering *n, Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        Node *input = node_resolve(node->inputs[i]);
        if (ir_type_is_integer(input->type) && input->block && node->op != IR_PHI) {
            Range range = known_values_range(n->values, input);
            input = range.low == range.high ? node_constant(n->graph, input->type, range.low) : input;
        }
        node->inputs[i] = input;
    }
}

static void number_node(Numbering *n, Node *node)
{
    use_known_inputs(n, node);
    Node *value = node;
    if (node->op == IR_PHI)
        value = number_phi(n, node);
    else if (node->op == IR_LOAD)
        value = number_load(n, node);
    else if (node_has(node, IR_PURE | IR_PINNED) || node->op == IR_FIND_INTERFACE)
        value = number_value(n, node);
    else if (node->op == IR_STORE)
        number_store(n, node);
    else if (node->op == IR_GUARD)
        number_guard(n, node);
    else if (node->op == IR_BRANCH || node->op == IR_SWITCH)
        number_choice(n, node);
    else
        known_memory_record(n->memory, node);
    if (value != node)
        node_replace(node, value);
}

static bool is_entered(const IrBlock *block)
{
    for (uint32_t p = 0; p < block->predecessor_count; p++)
        if (!block_dominates(block, block->predecessors[p]))
            return true;
    return false;
}

static void number_block(Numbering *n, IrBlock *block)
{
    known_values_enter(n->values, block);
    const Node *branch = block->predecessor_count == 1 ? block->predecessors[0]->last : nullptr;
    if (branch && branch->op == IR_BRANCH)
        known_values_assume(n->values, branch->relation ^ (branch->block->successors[1] == block), branch->inputs[0],
                            branch->inputs[1]);
    known_memory_enter(n->memory, block);
    Node *node = block->first;
    for (; node->op == IR_PHI; node = node->next)
        number_node(n, node);
    CountedLoop counted;
    if (block_is_header(block) && loop_find_counter(block->loop, &counted))
        known_values_assume_counted(n->values, &counted);
    for (; node; node = node->next)
        number_node(n, node);
    known_values_leave(n->values, block);
    known_memory_leave(n->memory, block);
}

bool pass_number(Graph *graph)
{
    IrBlock **preorder = ARENA_NEW(&graph->scratch, IrBlock *, graph->block_count);
    BLOCKS_FOR_EACH (block, graph)
        preorder[block->tree_start] = block;
    uint32_t capacity = UINT32_C(2) << (31 - __builtin_clz(graph->node_count | 16));
    Numbering n = {.graph = graph,
                   .values = known_values_new(graph),
                   .memory = known_memory_new(graph),
                   .table = ARENA_NEW(&graph->scratch, Node *, capacity),
                   .table_mask = capacity - 1,
                   .table_room = capacity - capacity / 4};
    for (uint32_t i = 0; i < graph->block_count;) {
        if (!i || is_entered(preorder[i])) {
            number_block(&n, preorder[i++]);
            continue;
        }
        for (uint32_t end = preorder[i]->tree_end; i < end; i++)
            cut_successors(&n, preorder[i]);
    }
    if (n.has_cut_edges) {
        graph_analyze(graph);
        graph_propagate_frequencies(graph);
    }
    return pass_clean(graph);
}
