/* pass_finish.c: follows the passes that reason about indexes. It moves the constant part of an element's index into
 * the displacement, and drops what only the other passes needed. */
#include "jit/passes.h"
#include <stdlib.h>

enum { MAX_TERMS = 3, MAX_DEPTH = 3, REMEMBERED_INDEXES = 6, MAX_DISTANCE = 1 << 16 };

/* An index, as a sum of multiples of nodes and a constant, modulo 2^32. */
typedef struct {
    Node *index;
    const Node *terms[MAX_TERMS];
    int32_t factors[MAX_TERMS];
    uint32_t count;
    int32_t constant;
} Sum;

static bool add_to_sum(Sum *sum, const Node *node, int32_t factor, int depth)
{
    Node *const *in = node->inputs;
    if (node_is_constant(node)) {
        sum->constant += factor * (int32_t)node->value;
        return true;
    }
    if (node_is_with_constant(node, IR_ADD))
        return add_to_sum(sum, in[0], factor, depth) && add_to_sum(sum, in[1], factor, depth);
    if (depth && (node->op == IR_ADD || node->op == IR_SUB))
        return add_to_sum(sum, in[0], factor, depth - 1) &&
               add_to_sum(sum, in[1], node->op == IR_ADD ? factor : -factor, depth - 1);
    if (depth && node_is_with_constant(node, IR_MUL))
        return add_to_sum(sum, in[0], factor * (int32_t)in[1]->value, depth - 1);
    if (depth && node_is_with_constant(node, IR_SHL))
        return add_to_sum(sum, in[0], (int32_t)((uint32_t)factor << (in[1]->value & 31)), depth - 1);
    if (sum->count == MAX_TERMS)
        return false;
    sum->terms[sum->count] = node;
    sum->factors[sum->count++] = factor;
    return true;
}

static bool have_same_terms(const Sum *a, const Sum *b)
{
    for (uint32_t i = 0; i < MAX_TERMS; i++)
        if (a->terms[i] != b->terms[i] || a->factors[i] != b->factors[i])
            return false;
    return true;
}

/* Two ints that are not negative, and are a short distance apart modulo 2^32, are really that far apart. */
static bool rebase(Node *access, Node *index, int64_t distance)
{
    if (distance < -MAX_DISTANCE || distance > MAX_DISTANCE)
        return false;
    access->inputs[1] = index;
    access->value += distance * (1 << access->access.scale);
    return true;
}

/* Unsafe's accesses come as one 64-bit sum, of which an x86 address can add up two nodes and a constant. */
static void split_raw_address(Node *access)
{
    Node **in = access->inputs;
    if (access->access.scale || access->access.type == TYPE_REFERENCE || llabs(access->value) > MAX_DISTANCE)
        return;
    if (in[0]->type == IR_I64 && in[0]->op == IR_ADD && node_is_constant(in[1]) && !in[1]->value) {
        in[1] = in[0]->inputs[1];
        in[0] = in[0]->inputs[0];
    }
    if (in[1]->type == IR_I64 && node_is_with_constant(in[1], IR_ADD))
        rebase(access, in[1]->inputs[0], in[1]->inputs[1]->value);
    if (in[1]->op != IR_CONVERT || in[1]->type != IR_I64 || in[1]->inputs[0]->type != IR_I32 ||
        !in[1]->inputs[0]->is_not_negative)
        return;
    in[1] = in[1]->inputs[0];
    if (node_is_with_constant(in[1], IR_ADD) && in[1]->inputs[0]->is_not_negative)
        rebase(access, in[1]->inputs[0], in[1]->inputs[1]->value);
}

static void share_indexes(IrBlock *block)
{
    Sum used[REMEMBERED_INDEXES];
    uint32_t count = 0;
    NODES_FOR_EACH (node, block) {
        if (node->op != IR_LOAD && node->op != IR_STORE)
            continue;
        if (node->access.place == PLACE_ANY)
            split_raw_address(node);
        if (node->access.place != PLACE_ELEMENT)
            continue;
        Node *index = node->inputs[1];
        if (node_is_with_constant(index, IR_ADD) && index->inputs[0]->is_not_negative &&
            rebase(node, index->inputs[0], index->inputs[1]->value))
            continue;
        Sum sum = {.index = index};
        if (node_is_constant(index) || !add_to_sum(&sum, index, 1, MAX_DEPTH))
            continue;
        bool is_shared = false;
        for (uint32_t i = 0; i < MIN(count, REMEMBERED_INDEXES) && !is_shared; i++)
            is_shared = have_same_terms(&used[i], &sum) && rebase(node, used[i].index, sum.constant - used[i].constant);
        if (!is_shared)
            used[count++ % REMEMBERED_INDEXES] = sum;
    }
}

bool pass_finish(Graph *graph)
{
    bool needs_sweep = graph->budget == BUDGET_FULL;
    BLOCKS_FOR_EACH (block, graph) {
        if (graph->budget == BUDGET_FULL)
            share_indexes(block);
        if (block->last->op == IR_JUMP && block->last->state) {
            block->last->state = nullptr;
            needs_sweep = true;
        }
    }
    if (needs_sweep)
        graph_sweep(graph);
    return true;
}
