/* pass_cards.c: leaves out the card marks that change nothing. Only a collection cleans a card or ages an object, so
 * until the next point that may collect, a marked object needs no second mark and a new one needs none: it is young,
 * or its site has marked it (see PREMARKED_ELEMENTS), unless the site is pretenured. */
#include "jit/passes.h"

enum { MOST_COVERED = 4 };

/* Objects whose fields are covered; or new arrays, whose first PREMARKED_ELEMENTS are. */
typedef struct {
    const Node *objects[MOST_COVERED];
    uint32_t count;
} Covered;

static bool covers(const Covered *covered, const Node *object)
{
    for (uint32_t i = 0; i < MIN(covered->count, MOST_COVERED); i++)
        if (covered->objects[i] == object)
            return true;
    return false;
}

static void cover(Covered *covered, const Node *object)
{
    covered->objects[covered->count++ % MOST_COVERED] = object;
}

/* A block that has not been visited yet covers nothing. */
static Covered on_entry(const Covered *on_exit, const IrBlock *block)
{
    Covered common = {};
    const Covered *first = block->predecessor_count ? &on_exit[block->predecessors[0]->order] : &common;
    for (uint32_t i = 0; i < MIN(first->count, MOST_COVERED); i++) {
        uint32_t p = 1;
        while (p < block->predecessor_count && covers(&on_exit[block->predecessors[p]->order], first->objects[i]))
            p++;
        if (p == block->predecessor_count)
            cover(&common, first->objects[i]);
    }
    return common;
}

static bool drop_mark(Covered *covered, Node *store)
{
    const Node *object = store->inputs[0], *index = store->inputs[1];
    if (store->access.type != TYPE_REFERENCE || store->access.needs_no_card || node_is_constant(store->inputs[2]))
        return false;
    if (store->access.place == PLACE_FIELD && !covers(covered, object)) {
        cover(covered, object);
        return false;
    }
    bool is_premarked_element = store->access.place == PLACE_ELEMENT && object->op == IR_NEW_ARRAY &&
                                node_is_constant(index) && index->value < PREMARKED_ELEMENTS && covers(covered, object);
    store->access.needs_no_card = store->access.place == PLACE_FIELD || is_premarked_element;
    return store->access.needs_no_card;
}

bool pass_cards(Graph *graph)
{
    Covered *on_exit = ARENA_NEW(graph->arena, Covered, graph->block_count);
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        Covered covered = on_entry(on_exit, block);
        NODES_FOR_EACH (node, block) {
            if (node->op == IR_STORE)
                has_changed |= drop_mark(&covered, node);
            else if (node_has(node, IR_MAY_GC))
                covered.count = 0;
            if (node_is_allocation(node) && node->reason != NEW_IS_PRETENURED)
                cover(&covered, node);
        }
        on_exit[block->order] = covered;
    }
    return has_changed;
}
