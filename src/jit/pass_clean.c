/* pass_clean.c: drops redundant phis, dead nodes and branches that decide nothing, and joins blocks into longer ones.
 */
#include "jit/passes.h"

enum { MAX_PHI_ROUNDS = 4 };

static bool remove_redundant_phis(const Graph *graph)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        PHIS_FOR_EACH (phi, block) {
            Node *only = phi_only_input(phi);
            if (only)
                node_replace(phi, only);
            has_changed |= only != nullptr;
        }
    }
    return has_changed;
}

static bool holds_only(const IrBlock *block, IrOp op)
{
    return block->first->op == op;
}

static bool sides_are_alike(const IrBlock *left, const IrBlock *right)
{
    if (!holds_only(left, IR_JUMP) || !holds_only(right, IR_JUMP) || left->successors[0] != right->successors[0])
        return false;
    const IrBlock *join = left->successors[0];
    uint32_t left_index = block_predecessor_index(join, left);
    uint32_t right_index = block_predecessor_index(join, right);
    PHIS_FOR_EACH (phi, join)
        if (node_resolve(phi->inputs[left_index]) != node_resolve(phi->inputs[right_index]))
            return false;
    return true;
}

static bool simplify_branch(Graph *graph, IrBlock *block)
{
    Node *branch = block->last;
    for (uint32_t side = 0; side < 2; side++) {
        if (!holds_only(block->successors[side], IR_TRAP))
            continue;
        const Node *trap = block->successors[side]->first;
        Node *guard = node_new(graph, IR_GUARD, IR_VOID, 2, branch->inputs);
        guard->relation = branch->relation ^ !side;
        guard->reason = trap->reason;
        guard->state = trap->state;
        node_insert_before(branch, guard);
        block_keep_successor(block, block->successors[!side]);
        return true;
    }
    IrBlock *dropped = block->successors[1];
    if (!sides_are_alike(block->successors[0], dropped))
        return false;
    graph_remove_edge(dropped, dropped->successors[0]);
    block_keep_successor(block, block->successors[0]);
    return true;
}

/* Leaves the successor with no nodes. */
static void absorb_successor(IrBlock *block)
{
    IrBlock *next = block->successors[0];
    node_unlink(block->last);
    PHIS_FOR_EACH (phi, next)
        node_replace(phi, phi->inputs[0]);
    block_move_tail(next->first, block);
}

static bool absorb_successors(IrBlock *block)
{
    bool has_changed = false;
    for (; block->last->op == IR_JUMP && block->successors[0]->predecessor_count == 1; has_changed = true)
        absorb_successor(block);
    return has_changed;
}

static bool join_blocks(Graph *graph)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        if (!block->first || (!block->predecessor_count && block != graph->entry))
            continue;
        for (;; has_changed = true) {
            has_changed |= absorb_successors(block);
            if (block->last->op != IR_BRANCH)
                break;
            has_changed |= absorb_successors(block->successors[0]);
            has_changed |= absorb_successors(block->successors[1]);
            if (!simplify_branch(graph, block))
                break;
        }
    }
    return has_changed;
}

bool pass_clean(Graph *graph)
{
    for (int round = 0; round < MAX_PHI_ROUNDS && remove_redundant_phis(graph); round++)
        continue;
    if (join_blocks(graph))
        graph_analyze(graph);
    graph_sweep(graph);
    return true;
}
