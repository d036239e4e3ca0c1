/* fold.h: the parts of ir_fold that its files and the passes share. */
#ifndef TENURE_JIT_FOLD_H
#define TENURE_JIT_FOLD_H
#include "jit/range.h"

double constant_as_double(const Node *constant);
Node *float_constant(Graph *graph, IrType type, double number);

/* The value of a node whose one or two inputs are constants; or NULL. */
Node *fold_constants(Graph *graph, const Node *node);

/* Brings the comparison of a GUARD, a BRANCH or a SELECT to its simplest form, with any constant on the right. */
void fold_comparison(Graph *graph, Node *test);

/* Whether the node is `op` with a constant for its second input. */
static inline bool node_is_with_constant(const Node *node, IrOp op)
{
    return node->op == op && node_is_constant(node->inputs[1]);
}

static inline bool node_is_allocation(const Node *node)
{
    return node->op == IR_NEW || node->op == IR_NEW_ARRAY;
}

/* Whether the two references, which are different nodes, cannot be one object. */
bool references_are_distinct(const Node *a, const Node *b);
#endif
