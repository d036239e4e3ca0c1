/* pass_thread.c: jump threading. Where a block does little but test its phis, a way in that decides the test gets its
 * own copy of the block, which jumps straight to the outcome. So an inlined boolean method costs no second branch. */
#include "jit/loops.h"

enum { MAX_COPIED_NODES = 4, MAX_PREDECESSORS = 32 };

static Node *value_from(const IrBlock *block, uint32_t predecessor, Node *value)
{
    return value->op == IR_PHI && value->block == block ? value->inputs[predecessor] : value;
}

/* What the tests just before the end of `from` say about the relation. */
static int decide_from_path(const IrBlock *from, Relation relation, const Node *a, const Node *b)
{
    for (int steps = 0; steps < 4 && from->predecessor_count == 1; steps++, from = from->predecessors[0]) {
        const Node *test = from->predecessors[0]->last;
        if (test->op == IR_BRANCH && test->inputs[0] == a && test->inputs[1] == b && (test->relation ^ relation) <= 1)
            return (test->relation == relation) == (test->block->successors[0] == from);
    }
    return -1;
}

static int outcome_from(const Node *branch, uint32_t predecessor)
{
    const IrBlock *block = branch->block;
    Node *a = value_from(block, predecessor, branch->inputs[0]);
    Node *b = value_from(block, predecessor, branch->inputs[1]);
    const IrBlock *from = block->predecessors[predecessor];
    int known = ir_decide(branch->relation, a, b);
    if (known >= 0 || a->block == block || b->block == block)
        return known;
    return decide_from_path(from, branch->relation, a, b);
}

/* The block's first BRANCH or GUARD, if little comes before it and some way in decides it; or NULL. */
static Node *find_decided_test(const IrBlock *block)
{
    if (block->predecessor_count < 2 || block->predecessor_count > MAX_PREDECESSORS || block_is_header(block))
        return nullptr;
    Node *node = block->first;
    for (uint32_t size = 0; node->op != IR_BRANCH && node->op != IR_GUARD; node = node->next)
        if (node->op != IR_PHI &&
            (++size > MAX_COPIED_NODES || !node_has(node, IR_PURE | IR_PINNED | IR_READS | IR_WRITES)))
            return nullptr;
    for (uint32_t p = 0; p < block->predecessor_count; p++)
        if (outcome_from(node, p) >= 0)
            return node;
    return nullptr;
}

/* Into a BRANCH and a TRAP. pass_clean joins what is left of them again. */
static void expand_guard(Graph *graph, Node *guard)
{
    IrBlock *block = guard->block;
    IrBlock *rest = graph_new_block(graph, block->frequency);
    IrBlock *failed = graph_new_block(graph, 0);
    block_move_tail(guard->next, rest);
    graph_add_edge(graph, block, rest);
    graph_add_edge(graph, block, failed);
    node_append(failed, node_new(graph, IR_TRAP, IR_VOID, 0, nullptr));
    failed->last->reason = guard->reason;
    failed->last->state = guard->state;
    guard->op = IR_BRANCH;
    guard->state = nullptr;
}

static bool expand_guards(Graph *graph)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        Node *test = find_decided_test(block);
        if (test && test->op == IR_GUARD) {
            expand_guard(graph, test);
            has_changed = true;
        }
    }
    return has_changed;
}

typedef struct {
    const IrBlock *block;
    uint32_t predecessor, count;
    Node *originals[MAX_COPIED_NODES], *copies[MAX_COPIED_NODES];
} Copies;

static Node *copied_value(const Copies *copies, Node *value)
{
    for (uint32_t i = 0; i < copies->count; i++)
        if (copies->originals[i] == value)
            return copies->copies[i];
    return value_from(copies->block, copies->predecessor, value);
}

/* `side` is the block between `block` and the outcome. */
static void thread_edge(Graph *graph, IrBlock *block, uint32_t predecessor, IrBlock *side)
{
    IrBlock *from = block->predecessors[predecessor];
    Copies copies = {.block = block, .predecessor = predecessor};
    for (Node *node = block->first; node != block->last; node = node->next) {
        if (node->op == IR_PHI)
            continue;
        Node *copy = node_copy(graph, node);
        for (uint32_t i = 0; i < copy->input_count; i++)
            copy->inputs[i] = copied_value(&copies, copy->inputs[i]);
        node_insert_before(from->last, copy);
        copies.originals[copies.count] = node;
        copies.copies[copies.count++] = copy;
    }
    IrBlock *outcome = side->successors[0];
    PHIS_FOR_EACH (phi, outcome)
        node_add_input(graph, phi, copied_value(&copies, phi->inputs[0]));
    graph_redirect_jump(graph, from, outcome);
    side->frequency = MAX(side->frequency - from->frequency, side->frequency / 16);
}

static void thread_block(Graph *graph, IrBlock *block)
{
    IrBlock *sides[] = {graph_split_edge(graph, block, block->successors[0]),
                        graph_split_edge(graph, block, block->successors[1])};
    for (uint32_t p = block->predecessor_count; p--;) {
        int outcome = outcome_from(block->last, p);
        if (outcome >= 0)
            thread_edge(graph, block, p, sides[!outcome]);
    }
}

bool pass_thread(Graph *graph)
{
    if (graph->is_irreducible)
        return false;
    bool has_expanded = expand_guards(graph);
    if (has_expanded)
        graph_analyze(graph);
    IrBlockRun *runs = ARENA_NEW(graph->arena, IrBlockRun, graph->block_count);
    bool *is_chosen = ARENA_NEW(graph->arena, bool, graph->block_count);
    uint32_t count = 0;
    BLOCKS_FOR_EACH (block, graph) {
        is_chosen[block->order] = find_decided_test(block) == block->last && !is_chosen[block->dominator->order];
        if (is_chosen[block->order])
            runs[count++] = (IrBlockRun){block->order, block->order + 1};
    }
    if (!count)
        return has_expanded && pass_clean(graph);
    graph_close_runs(graph, runs, count);
    for (uint32_t i = 0; i < count; i++)
        thread_block(graph, graph->blocks[runs[i].start_order]);
    graph_analyze(graph);
    graph_propagate_frequencies(graph);
    return pass_clean(graph);
}
