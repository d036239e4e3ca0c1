/* pass_select.c: if-conversion. A short diamond whose branch goes both ways often is likely to be mispredicted, so
 * both sides are computed and SELECTs take the place of its phis. */
#include "jit/passes.h"

enum { MAX_SIDE_NODES = 2, MAX_SELECTS = 3 };

static const float LEAST_SHARE = 0.12F;

static bool is_cheap_side(const IrBlock *side)
{
    uint32_t count = 0;
    for (const Node *node = side->first; node != side->last; node = node->next)
        if (++count > MAX_SIDE_NODES || !node_has(node, IR_PURE) || ir_type_is_float(node->type))
            return false;
    return side->last->op == IR_JUMP && !side->last->state;
}

static bool is_worth_converting(const IrBlock *block, bool if_balanced)
{
    const IrBlock *left = block->successors[0];
    const IrBlock *right = block->successors[1];
    if (!is_cheap_side(left) || !is_cheap_side(right) || left->successors[0] != right->successors[0])
        return false;
    const IrBlock *join = left->successors[0];
    uint32_t left_index = block_predecessor_index(join, left);
    uint32_t right_index = block_predecessor_index(join, right);
    uint32_t count = 0;
    bool is_of_constants = left->first == left->last && right->first == right->last;
    PHIS_FOR_EACH (phi, join) {
        if (phi->inputs[left_index] == phi->inputs[right_index])
            continue;
        if (++count > MAX_SELECTS || ir_type_is_float(phi->type))
            return false;
        is_of_constants &= node_is_constant(phi->inputs[left_index]) && node_is_constant(phi->inputs[right_index]);
    }
    if (is_of_constants && count == 1 && join->predecessor_count == 2)
        return true;
    return if_balanced && MIN(left->frequency, right->frequency) >= LEAST_SHARE * (left->frequency + right->frequency);
}

/* Leaves two empty sides that agree, for pass_clean. */
static void convert(Graph *graph, IrBlock *block)
{
    Node *branch = block->last;
    IrBlock *join = block->successors[0]->successors[0];
    uint32_t indexes[2];
    for (uint32_t i = 0; i < 2; i++) {
        IrBlock *side = block->successors[i];
        indexes[i] = block_predecessor_index(join, side);
        while (side->first != side->last)
            node_move_before(branch, side->first);
    }
    PHIS_FOR_EACH (phi, join) {
        Node **then = &phi->inputs[indexes[0]];
        Node **otherwise = &phi->inputs[indexes[1]];
        *then = *otherwise =
            block_add_select(graph, block, branch->relation, branch->inputs[0], branch->inputs[1], *then, *otherwise);
    }
}

static bool convert_diamonds(Graph *graph, bool if_balanced)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        if (block->last->op == IR_BRANCH && is_worth_converting(block, if_balanced)) {
            convert(graph, block);
            has_changed = true;
        }
    }
    return has_changed;
}

/* Runs on the graph as it was built, so that a test of a boolean becomes the test that made the boolean. */
bool pass_booleans(Graph *graph)
{
    return convert_diamonds(graph, false);
}

bool pass_select(Graph *graph)
{
    return convert_diamonds(graph, true) && pass_clean(graph);
}
