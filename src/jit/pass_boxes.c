/* pass_boxes.c: spells out each BOX that is still needed, as the look into the cache and the allocation that valueOf
 * makes. Until then it is one node, so that a load of its value folds and escape analysis can drop it. */
#include "jit/passes.h"
#include "runtime/box.h"

static Node *append(Graph *graph, IrBlock *block, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    Node *node = node_new(graph, op, type, input_count, inputs);
    node_append(block, node);
    return node;
}

static IrBlock *add_side(Graph *graph, IrBlock *from, IrBlock *join)
{
    IrBlock *side = graph_new_block(graph, from->frequency / 2);
    graph_add_edge(graph, from, side);
    graph_add_edge(graph, side, join);
    return side;
}

static Node *load_from_cache(Graph *graph, IrBlock *side, const Node *box, Node *index)
{
    Node *load = append(graph, side, IR_LOAD, IR_REF, INPUTS(box->inputs[2], index));
    load->access = (Access){.type = TYPE_REFERENCE, .place = PLACE_ELEMENT, .scale = 2};
    load->value = ARRAY_BASE_OFFSET;
    append(graph, side, IR_JUMP, IR_VOID, 0, nullptr);
    return load;
}

static Node *allocate(Graph *graph, IrBlock *side, const Node *box)
{
    Node *object = append(graph, side, IR_NEW, IR_REF, 1, box->inputs);
    object->value = box->value;
    object->state = box->state;
    object->reason = NEW_IS_PART;
    Node *store =
        append(graph, side, IR_STORE, IR_VOID, INPUTS(object, node_constant(graph, IR_I32, 0), box->inputs[1]));
    store->access = (Access){.type = box->access.type, .place = PLACE_FIELD};
    store->value = BOX_VALUE_OFFSET;
    append(graph, side, IR_JUMP, IR_VOID, 0, nullptr);
    return object;
}

/* What followed the node goes to a new block. */
static void spell_out(Graph *graph, Node *box)
{
    IrBlock *block = box->block;
    IrBlock *join = graph_new_block(graph, block->frequency);
    block_move_tail(box->next, join);
    IrType type = box->inputs[1]->type;
    Node *index = append(graph, block, IR_SUB, type,
                         INPUTS(box->inputs[1], node_constant(graph, type, box_cache_least(box->access.type))));
    append(graph, block, IR_BRANCH, IR_VOID, INPUTS(index, node_constant(graph, type, box->inputs[3]->value)))
        ->relation = IS_BELOW;
    IrBlock *cached = add_side(graph, block, join);
    if (type == IR_I64)
        index = append(graph, cached, IR_CONVERT, IR_I32, INPUTS(index));
    Node *phi = block_add_phi(graph, join, IR_REF);
    node_add_input(graph, phi, load_from_cache(graph, cached, box, index));
    node_add_input(graph, phi, allocate(graph, add_side(graph, block, join), box));
    node_replace(box, phi);
}

bool pass_boxes(Graph *graph)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        for (Node *node = block->last, *previous; node; node = previous) {
            previous = node->previous;
            if (node->op == IR_BOX) {
                spell_out(graph, node);
                has_changed = true;
            }
        }
    }
    if (has_changed) {
        graph_analyze(graph);
        graph_sweep(graph);
    }
    return has_changed;
}
