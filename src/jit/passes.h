/* passes.h: the passes of graph_optimize, and the edits that they share.
 * Each takes an analysed graph and leaves one, and returns whether it changed anything. */
#ifndef TENURE_JIT_PASSES_H
#define TENURE_JIT_PASSES_H
#include "jit/fold.h"

bool pass_booleans(Graph *graph);
bool pass_clean(Graph *graph);
bool pass_number(Graph *graph);
bool pass_thread(Graph *graph);
bool pass_escape(Graph *graph);
bool pass_select(Graph *graph);
bool pass_hoist(Graph *graph);
bool pass_predicate(Graph *graph);
bool pass_unroll(Graph *graph);
bool pass_flatten(Graph *graph);
bool pass_vectorize(Graph *graph);
bool pass_boxes(Graph *graph);
bool pass_cards(Graph *graph);
bool pass_fences(Graph *graph);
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

/* In no block, with the same inputs and state. */
Node *node_copy(Graph *graph, const Node *node);

/* Turns a LOAD of a byte, a char or a short into what it would find after a store of `stored`. */
void node_become_narrowing(Node *load, Node *stored);

/* To an earlier block, where what the tests in between said about it does not hold. */
void node_move_before(Node *place, Node *node);

/* Both fold the node, and put what is left of it before the block's last. */
Node *block_add_value(Graph *graph, IrBlock *block, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
Node *block_add_select(Graph *graph, IrBlock *block, Relation relation, Node *a, Node *b, Node *then, Node *otherwise);

/* The one value other than itself that the phi can have, or NULL. */
Node *phi_only_input(Node *phi);

/* Turns the block's BRANCH or SWITCH into a JUMP. */
void block_keep_successor(IrBlock *block, const IrBlock *kept);

/* Moves the node, those after it and its block's successors to the end of `to`, whose own successors are forgotten. */
void block_move_tail(Node *first, IrBlock *to);

/* Puts a new block, which only jumps, on the edge, and returns it. */
IrBlock *graph_split_edge(Graph *graph, IrBlock *from, IrBlock *to);

/* Makes the edge lead to `to`, as its last predecessor. The caller adds the inputs of its phis. */
void graph_redirect_jump(Graph *graph, IrBlock *from, IrBlock *to);

/* A phi with no inputs yet, first in the block. */
Node *block_add_phi(Graph *graph, IrBlock *block, IrType type);

/* Works out what is known of a reference phi from its inputs. */
void phi_infer_facts(Node *phi);

/* After edges were removed or redirected: makes each block as frequent as the ways into it, keeping the odds of
 * branches and the turns of loops. */
void graph_propagate_frequencies(Graph *graph);

/* A substitution of values. Whenever `map` would answer differently, `mark` must be made anew. */
typedef struct StateMapper {
    Graph *graph;
    Node *(*map)(struct StateMapper *mapper, Node *value);
    uint32_t mark;
} StateMapper;

/* The state with its values and its callers' substituted, also within VIRTUAL nodes, which form no cycles. States are
 * shared, so whatever changes is copied. */
State *state_map(StateMapper *mapper, State *state);

/* Blocks that are entered only through the first, and whose nodes a pass wants to copy. */
typedef struct {
    uint32_t start_order, end_order;
} IrBlockRun;

/* Afterwards a value defined in a run is used outside it only by phis, on edges that leave the run; so a copy of the
 * run need only add inputs to those phis. No run's first block may have its dominator in another run. */
void graph_close_runs(Graph *graph, const IrBlockRun *runs, uint32_t count);
#endif
