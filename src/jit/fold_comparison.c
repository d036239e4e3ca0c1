/* fold_comparison.c: decides and simplifies comparisons from their operands alone. */
#include "jit/fold.h"

static bool exists_on_entry(const Node *node)
{
    return node->op == IR_OBJECT || node->op == IR_PARAMETER;
}

bool references_are_distinct(const Node *a, const Node *b)
{
    if (node_is_allocation(a) || node_is_allocation(b)) {
        const Node *other = node_is_allocation(a) ? b : a;
        if (node_is_allocation(other) || exists_on_entry(other))
            return true;
    }
    return (a->op == IR_OBJECT && b->op == IR_OBJECT && a->value != b->value) ||
           (a->is_exact && b->is_exact && a->cls != b->cls);
}

static int decide_equality_of_references(const Node *a, const Node *b)
{
    if (a == b)
        return 1;
    if (node_is_constant(a) || node_is_constant(b))
        return a->is_not_null || b->is_not_null ? 0 : -1;
    return (a->is_not_null || b->is_not_null) && references_are_distinct(a, b) ? 0 : -1;
}

int ir_decide(Relation relation, const Node *a, const Node *b)
{
    int negated = (int)(relation & 1);
    if (a->type == IR_REF) {
        int is_equal = decide_equality_of_references(a, b);
        return is_equal < 0 ? -1 : is_equal ^ negated;
    }
    if (ir_type_is_float(a->type)) {
        if (!node_is_constant(a) || !node_is_constant(b))
            return -1;
        double x = constant_as_double(a);
        double y = constant_as_double(b);
        return (relation < IS_LT ? x == y : relation < IS_LE ? x < y : x <= y) ^ negated;
    }
    if (a == b)
        return range_decide(relation, (Range){0, 0}, (Range){0, 0});
    return range_decide(relation, range_of_node(a), range_of_node(b));
}

static void compare(Node *test, Relation relation, Node *a, Node *b)
{
    test->relation = relation;
    test->inputs[0] = node_resolve(a);
    test->inputs[1] = node_resolve(b);
}

/* A test of a choice, which one side passes and the other fails, is the choice's own test. */
static bool look_through_select(Node *test)
{
    const Node *select = test->inputs[0];
    int then = ir_decide(test->relation, select->inputs[2], test->inputs[1]);
    int otherwise = ir_decide(test->relation, select->inputs[3], test->inputs[1]);
    if (then < 0 || otherwise < 0 || then == otherwise)
        return false;
    compare(test, select->relation ^ otherwise, select->inputs[0], select->inputs[1]);
    return true;
}

static bool is_widened_int(const Node *node)
{
    return node->op == IR_CONVERT && node->type == IR_I64 && node->inputs[0]->type == IR_I32;
}

static Node *int_behind(Graph *graph, Node *node)
{
    if (node_is_constant(node))
        return node->value == (int32_t)node->value ? node_constant(graph, IR_I32, node->value) : nullptr;
    return is_widened_int(node) ? node->inputs[0] : nullptr;
}

/* Each step takes an operand's input in its place, so the steps end. */
static bool simplify_once(Graph *graph, Node *test)
{
    Node *a = test->inputs[0];
    Node *b = test->inputs[1];
    if (ir_type_is_float(a->type))
        return false;
    if ((node_is_constant(a) && !node_is_constant(b)) || (a->op == IR_OBJECT && b->block)) {
        compare(test, relation_swap(test->relation), b, a);
        return true;
    }
    if (a->op == IR_SELECT)
        return look_through_select(test);
    if (is_widened_int(a) && int_behind(graph, b)) {
        compare(test, test->relation, a->inputs[0], int_behind(graph, b));
        return true;
    }
    if (test->relation > IS_NE || !node_is_constant(b))
        return false;
    if (node_is_with_constant(a, IR_XOR))
        compare(test, test->relation, a->inputs[0], node_constant(graph, a->type, b->value ^ a->inputs[1]->value));
    else if ((a->op == IR_XOR || a->op == IR_SUB) && !b->value)
        compare(test, test->relation, a->inputs[0], a->inputs[1]);
    else if (a->op == IR_IS_SUBTYPE && b->value == 1)
        compare(test, test->relation ^ 1, a, node_constant(graph, IR_I32, 0));
    return test->inputs[0] != a;
}

void fold_comparison(Graph *graph, Node *test)
{
    while (simplify_once(graph, test))
        continue;
}
