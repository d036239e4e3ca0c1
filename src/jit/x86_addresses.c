/* x86_addresses.c: rewrites indexed accesses so that each is one instruction. x86 scales only one register, so an
 * array's reference must first become an address: that is done once for a loop, or for a stretch in which nothing can
 * collect. An ADDRESS_OF lives across no such point but a POLL that lists it, whose slow path makes it anew. */
#include "jit/loops.h"
#include "jit/x86_generator.h"
#include <string.h>

/* More would crowd the loop's own values out of the registers. */
enum { MOST_ADDRESSES = 5, MOST_FOLDED_INDEX = 1 << 16 };

static const float USUAL_SHARE = 0.2F;

typedef struct {
    Node *of[MOST_ADDRESSES];
    uint32_t count;
} Addresses;

static bool is_indexed(const Node *node)
{
    return (node->op == IR_LOAD || node->op == IR_STORE) && !node_is_constant(node->inputs[1]);
}

static bool wants_address(const Node *node)
{
    return is_indexed(node) && node->inputs[0]->type == IR_REF && !node->access.base_may_be_null &&
           (node->access.place == PLACE_ELEMENT || node->access.type != TYPE_REFERENCE);
}

/* A new address goes before `place`. */
static void use_address(Graph *graph, Addresses *addresses, Node *access, Node *place)
{
    uint32_t i = 0;
    while (i < addresses->count && addresses->of[i]->inputs[0] != access->inputs[0])
        i++;
    if (i == MOST_ADDRESSES)
        return;
    if (i == addresses->count) {
        addresses->of[addresses->count++] = node_new(graph, IR_ADDRESS_OF, IR_I64, 1, access->inputs);
        node_insert_before(place, addresses->of[i]);
    }
    access->inputs[0] = addresses->of[i];
}

static void list_addresses(Graph *graph, Node *poll, const Addresses *addresses)
{
    Node **listed = poll->inputs; /* by outer loops */
    poll->inputs = ARENA_NEW(graph->arena, Node *, poll->input_count + 2 * addresses->count);
    memcpy(poll->inputs, listed, poll->input_count * sizeof(Node *));
    for (uint32_t i = 0; i < addresses->count; i++) {
        poll->inputs[poll->input_count++] = addresses->of[i];
        poll->inputs[poll->input_count++] = addresses->of[i]->inputs[0];
    }
}

static bool collects_only_at_polls(const Graph *graph, const IrLoop *loop)
{
    LOOP_FOR_EACH (block, graph, loop)
        NODES_FOR_EACH (node, block)
            if (node_has(node, IR_MAY_GC) && node->op != IR_POLL)
                return false;
    return true;
}

static void hoist_addresses(Graph *graph, const IrLoop *loop)
{
    IrBlock *preheader = loop_preheader(loop);
    if (!preheader || !collects_only_at_polls(graph, loop))
        return;
    Addresses addresses = {};
    LOOP_FOR_EACH (block, graph, loop) {
        if (block->frequency < USUAL_SHARE * loop->header->frequency)
            continue;
        NODES_FOR_EACH (node, block)
            if (wants_address(node) && loop_is_invariant(loop, node->inputs[0]))
                use_address(graph, &addresses, node, preheader->last);
    }
    if (!addresses.count)
        return;
    LOOP_FOR_EACH (block, graph, loop)
        NODES_FOR_EACH (node, block)
            if (node->op == IR_POLL)
                list_addresses(graph, node, &addresses);
}

/* Moves the constant of i + c into the displacement. A 32-bit i must be known not to be negative, as it is once it has
 * been an index itself. */
static bool fold_offset(Node *access, const IrBlock **indexed_in)
{
    Node *index = access->inputs[1];
    indexed_in[index->id] = access->block;
    if (!node_is_with_constant(index, IR_ADD) ||
        (uint64_t)index->inputs[1]->value + MOST_FOLDED_INDEX > 2 * MOST_FOLDED_INDEX)
        return false;
    Node *rest = index->inputs[0];
    int64_t displacement = access->value + index->inputs[1]->value * (1 << access->access.scale);
    const IrBlock *witness = indexed_in[rest->id];
    if (!fits_int32(displacement) || (index->type == IR_I32 && !(witness && block_dominates(witness, access->block))))
        return false;
    access->value = displacement;
    access->inputs[1] = rest;
    return true;
}

void x86_share_addresses(Graph *graph)
{
    const IrBlock **indexed_in = nullptr;
    uint32_t node_count = graph->node_count;
    bool has_folded = false;
    BLOCKS_FOR_EACH (block, graph) {
        if (block_is_header(block))
            hoist_addresses(graph, block->loop);
        Addresses addresses = {};
        NODES_FOR_EACH (node, block) {
            if (node_has(node, IR_MAY_GC))
                addresses.count = 0;
            if (!is_indexed(node))
                continue;
            indexed_in = indexed_in ?: ARENA_NEW(graph->arena, const IrBlock *, node_count);
            has_folded |= fold_offset(node, indexed_in);
            if (wants_address(node))
                use_address(graph, &addresses, node, node);
        }
    }
    if (has_folded)
        graph_sweep(graph);
}
