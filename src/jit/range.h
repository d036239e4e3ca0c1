/* range.h: what integers a node may hold, and what relations follow from that. */
#ifndef TENURE_JIT_RANGE_H
#define TENURE_JIT_RANGE_H
#include "jit/ir.h"

/* Signed, with both ends included. */
typedef struct {
    int64_t low, high;
} Range;

static inline bool ir_type_is_integer(IrType type)
{
    return type == IR_I32 || type == IR_I64;
}

static inline Range range_of_type(IrType type)
{
    return type == IR_I32 ? (Range){INT32_MIN, INT32_MAX} : (Range){INT64_MIN, INT64_MAX};
}

static inline bool range_includes(Range outer, Range inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static inline Range range_unite(Range a, Range b)
{
    return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
}

/* The relation that holds with the two sides exchanged. Not for floats. */
Relation relation_swap(Relation relation);

/* Of the values that memory of this type holds, if it is narrower than a long. */
Range range_of_stored(BasicType type);

/* Of an integer node, given the ranges of its first two inputs; or, for a SELECT, of its last two. */
Range range_of_result(const Node *node, Range a, Range b);

/* From the node and its inputs alone. */
Range range_of_node(const Node *node);

/* As ir_decide. */
int range_decide(Relation relation, Range a, Range b);

/* What is left of `a` where the relation holds; `a` itself if that would be nothing. */
Range range_restrict(Relation relation, Range a, Range b);
#endif
