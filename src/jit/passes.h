/* passes.h: the passes of graph_optimize, and the edits that they share.
 * Each takes an analysed graph and leaves one, and returns whether it changed anything. */
#ifndef TENURE_JIT_PASSES_H
#define TENURE_JIT_PASSES_H
#include "jit/fold.h"

bool pass_clean(Graph *graph);
bool pass_finish(Graph *graph);

/* Resolves every input and state, and drops the nodes that nothing needs. */
void graph_sweep(Graph *graph);

/* Describes the first broken rule, if there is one, in `complaint`, which must be empty. */
bool graph_verify(const Graph *graph, Text *complaint);

#define BLOCKS_FOR_EACH(block, graph)                    \
    for (IrBlock **block##_at = (graph)->blocks, *block; \
         block##_at < (graph)->blocks + (graph)->block_count && (block = *block##_at); block##_at++)

/* The node at hand may be unlinked, but not linked elsewhere. */
#define NODES_FOR_EACH(node, block) for (Node *node = (block)->first; node; node = node->next)
#define PHIS_FOR_EACH(phi, block) for (Node *phi = (block)->first; phi->op == IR_PHI; phi = phi->next)

static inline uint32_t state_size(const State *state)
{
    return (uint32_t)state->value_count + state->lock_count;
}

static inline void node_replace(Node *node, Node *replacement)
{
    node->replacement = replacement;
    node_unlink(node);
}

static inline void node_resolve_inputs(Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = node_resolve(node->inputs[i]);
}

/* The one value other than itself that the phi can have, or NULL. */
Node *phi_only_input(Node *phi);

/* Turns the block's BRANCH or SWITCH into a JUMP. */
void block_keep_successor(IrBlock *block, const IrBlock *kept);
#endif
