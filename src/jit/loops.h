/* loops.h: the shapes of loops that passes look for. */
#ifndef TENURE_JIT_LOOPS_H
#define TENURE_JIT_LOOPS_H
#include "jit/passes.h"

#define LOOP_FOR_EACH(block, graph, loop)                                        \
    for (IrBlock **block##_at = (graph)->blocks + (loop)->header->order, *block; \
         block##_at < (graph)->blocks + (loop)->end_order && (block = *block##_at); block##_at++)

static inline bool block_is_header(const IrBlock *block)
{
    return block->loop && block->loop->header == block;
}

static inline bool loop_is_invariant(const IrLoop *loop, const Node *node)
{
    return !node->block || !loop_contains(loop, node->block);
}

/* The only block from which the loop is entered, or NULL. */
IrBlock *loop_preheader(const IrLoop *loop);

/* The last block that dominates every back edge. */
IrBlock *loop_spine(const IrLoop *loop);

/* For a preheader whose JUMP has a state. */
void preheader_add_guard(Graph *graph, IrBlock *preheader, Relation relation, Node *a, Node *b);

/* An integer phi that moves by `step` on each turn, and a test that each turn must pass to go round again:
 * `counter relation limit`, or the same of the counter's next value. The relation is LT or LE if the step is positive,
 * and GT or GE if not; or NE, with a step of 1 or -1. Nothing here rules out that the counter wraps around. */
typedef struct {
    IrBlock *preheader, *latch;
    Node *counter, *initial, *limit;
    int64_t step;
    Node *test;      /* a GUARD or a BRANCH */
    IrBlock *onward; /* the successor of a BRANCH that stays in the loop */
    Relation relation;
    bool tests_next;
} CountedLoop;

bool loop_find_counter(const IrLoop *loop, CountedLoop *counted);

/* The factor by which a node grows with the counter until it wraps around, or 0 if it is no linear function of it. A
 * function of type I64 may widen one of type I32. */
int64_t loop_factor_of(const CountedLoop *counted, const Node *node);

/* Computes in the preheader what such a function is for another value of the counter. */
Node *loop_value_at(Graph *graph, const CountedLoop *counted, Node *node, Node *counter);
#endif
