/* loops.c: finds the ways into and round a loop, its counter, and the linear functions of that. */
#include "jit/loops.h"
#include <stdlib.h>

enum { MAX_STEP = 1 << 20, MAX_FACTOR = 1 << 10, MAX_FUNCTION_DEPTH = 6 };

IrBlock *loop_preheader(const IrLoop *loop)
{
    IrBlock *preheader = nullptr;
    for (uint32_t p = 0; p < loop->header->predecessor_count; p++) {
        IrBlock *from = loop->header->predecessors[p];
        if (loop_contains(loop, from))
            continue;
        if (preheader)
            return nullptr;
        preheader = from;
    }
    return preheader;
}

IrBlock *loop_spine(const IrLoop *loop)
{
    IrBlock *spine = nullptr;
    for (uint32_t p = 0; p < loop->header->predecessor_count; p++) {
        IrBlock *from = loop->header->predecessors[p];
        if (!loop_contains(loop, from))
            continue;
        for (spine = spine ?: from; !block_dominates(spine, from);)
            spine = spine->dominator;
    }
    return spine;
}

void preheader_add_guard(Graph *graph, IrBlock *preheader, Relation relation, Node *a, Node *b)
{
    if (ir_decide(relation, a, b) > 0)
        return;
    Node *guard = node_new(graph, IR_GUARD, IR_VOID, INPUTS(a, b));
    guard->relation = relation;
    guard->reason = TRAP_HOISTED;
    guard->state = preheader->last->state;
    node_insert_before(preheader->last, guard);
}

static bool match_counter(const IrLoop *loop, CountedLoop *counted, Relation relation, Node *tested, Node *limit)
{
    Node *counter = node_is_with_constant(tested, IR_ADD) ? tested->inputs[0] : tested;
    if (counter->op != IR_PHI || counter->block != loop->header || !ir_type_is_integer(counter->type) ||
        !loop_is_invariant(loop, node_resolve(limit)))
        return false;
    uint32_t back = loop->header->predecessors[1] == counted->latch;
    const Node *next = counter->inputs[back];
    if (!node_is_with_constant(next, IR_ADD) || next->inputs[0] != counter ||
        (tested != counter && tested->inputs[1] != next->inputs[1]))
        return false;
    int64_t step = next->inputs[1]->value;
    counted->counter = counter;
    counted->initial = node_resolve(counter->inputs[!back]);
    counted->limit = node_resolve(limit);
    counted->step = step;
    counted->relation = relation;
    counted->tests_next = tested != counter;
    if (relation == IS_NE)
        return step == 1 || step == -1;
    if (relation == IS_LT || relation == IS_LE)
        return step > 0 && step <= MAX_STEP;
    return (relation == IS_GT || relation == IS_GE) && step < 0 && step >= -MAX_STEP;
}

static bool match_test(const IrLoop *loop, CountedLoop *counted, Node *test, IrBlock *onward)
{
    Relation relation = test->relation ^ (onward && onward == test->block->successors[1]);
    counted->test = test;
    counted->onward = onward;
    return match_counter(loop, counted, relation, test->inputs[0], test->inputs[1]) ||
           match_counter(loop, counted, relation_swap(relation), test->inputs[1], test->inputs[0]);
}

/* A test at the foot is best, and else the earliest, which covers most of the body. A guard counts only if it stands
 * for an exit that was never taken. */
bool loop_find_counter(const IrLoop *loop, CountedLoop *counted)
{
    IrBlock *header = loop->header;
    CountedLoop candidate = {.preheader = loop_preheader(loop)};
    if (header->predecessor_count != 2 || !candidate.preheader)
        return false;
    candidate.latch = header->predecessors[header->predecessors[0] == candidate.preheader];
    bool is_found = false;
    for (IrBlock *block = candidate.latch, *below = nullptr; below != header; below = block, block = block->dominator) {
        for (Node *node = block->last; node && block->loop == loop; node = node->previous) {
            bool is_exit = node->op == IR_BRANCH && below &&
                           loop_contains(loop, block->successors[0]) != loop_contains(loop, block->successors[1]);
            bool is_guard = node->op == IR_GUARD && node->reason == TRAP_UNREACHED;
            if (!(is_exit || is_guard) || !match_test(loop, &candidate, node, is_exit ? below : nullptr))
                continue;
            *counted = candidate;
            is_found = true;
            if (candidate.tests_next)
                return true;
        }
    }
    return is_found;
}

static int64_t factor_of(const Node *counter, const Node *node, int depth)
{
    const IrLoop *loop = counter->block->loop;
    if (node == counter)
        return 1;
    if (!depth-- || loop_is_invariant(loop, node) || !ir_type_is_integer(node->type))
        return 0;
    Node *const *in = node->inputs;
    bool is_sum = node->op == IR_ADD || node->op == IR_SUB;
    int64_t factor = 0;
    if (node_is_with_constant(node, IR_MUL) && in[1]->value >= -MAX_FACTOR && in[1]->value <= MAX_FACTOR)
        factor = factor_of(counter, in[0], depth) * in[1]->value;
    else if (node_is_with_constant(node, IR_SHL) && (uint64_t)in[1]->value < 32)
        factor = factor_of(counter, in[0], depth) * (INT64_C(1) << in[1]->value);
    else if (node->op == IR_NEG)
        factor = -factor_of(counter, in[0], depth);
    else if ((node->op == IR_CONVERT && node->type == IR_I64) || (is_sum && loop_is_invariant(loop, in[1])))
        factor = factor_of(counter, in[0], depth);
    else if (is_sum && loop_is_invariant(loop, in[0]))
        factor = factor_of(counter, in[1], depth) * (node->op == IR_ADD ? 1 : -1);
    return llabs(factor) <= MAX_FACTOR ? factor : 0;
}

int64_t loop_factor_of(const CountedLoop *counted, const Node *node)
{
    return factor_of(counted->counter, node, MAX_FUNCTION_DEPTH);
}

Node *loop_value_at(Graph *graph, const CountedLoop *counted, Node *node, Node *counter)
{
    if (node == counted->counter || loop_is_invariant(counted->counter->block->loop, node))
        return node == counted->counter ? counter : node;
    Node *inputs[2];
    for (uint32_t i = 0; i < node->input_count; i++)
        inputs[i] = loop_value_at(graph, counted, node->inputs[i], counter);
    return block_add_value(graph, counted->preheader, node->op, node->type, node->input_count, inputs);
}
