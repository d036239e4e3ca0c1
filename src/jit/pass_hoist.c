/* pass_hoist.c: moves what is the same on every turn of a loop to its preheader, inner loops first.
 * No edge says which tests a load relies on. But one that shows an object to be non-null or of some class always has
 * that object behind an operand, so a load may move unless such a test stays ahead of it in the loop. */
#include "jit/known_memory.h"

enum { MAX_OPERAND_DEPTH = 5 };

static const float LEAST_TURNS = 1.2F;
static const float USUAL_SHARE = 0.6F; /* of the turns, for a guard: one that fails costs all the loop's moved checks */

typedef struct {
    Graph *graph;
    const IrLoop *loop;
    IrBlock *preheader;
    const IrBlock *spine; /* dominates every back edge */
    Places changed;
    uint32_t tested;                /* the mark of what the tests that stay have looked at */
    bool has_tested_unknown_object; /* one whose class had become a constant */
    bool has_invariant_branch, has_changed;
} Hoisting;

static bool tells_of_its_inputs(const Node *node)
{
    if (node->op == IR_LOAD)
        return node->access.place == PLACE_IMMUTABLE || node->access.place == PLACE_METADATA;
    return node->op != IR_ARRAY_LENGTH && (node_has(node, IR_PURE | IR_PINNED) || node->op == IR_FIND_INTERFACE);
}

static void mark_tested(Hoisting *h, Node *node, int depth)
{
    bool reads_class = node->op == IR_IS_SUBTYPE || (node_has(node, IR_READS) && tells_of_its_inputs(node));
    h->has_tested_unknown_object |= reads_class && node_is_constant(node->inputs[0]);
    if (!node_is_constant(node))
        node->mark = h->tested;
    for (uint32_t i = 0; depth && tells_of_its_inputs(node) && i < node->input_count; i++)
        mark_tested(h, node->inputs[i], depth - 1);
}

/* A test of a SELECT may have become a test of its condition, and the class of an array tells of its elements. */
static bool is_safe_base(const Hoisting *h, const Node *node, int depth)
{
    if (node->op == IR_SELECT || node->mark == h->tested || h->has_tested_unknown_object || !depth)
        return false;
    if (node_is_constant(node))
        return node->value != 0;
    bool is_element = node->op == IR_LOAD && node->access.place == PLACE_ELEMENT;
    return !node->input_count || !(is_element || tells_of_its_inputs(node)) ||
           is_safe_base(h, node->inputs[0], depth - 1);
}

static bool is_usual(const Hoisting *h, const IrBlock *block)
{
    if (block_dominates(block, h->spine))
        return true;
    return !h->has_invariant_branch && block->frequency >= USUAL_SHARE * h->loop->header->frequency;
}

static bool may_guard_for(const Hoisting *h, const Node *node)
{
    return h->preheader->last->state && is_usual(h, node->block);
}

/* A bounds check may have been dropped for tests of other values, so an element takes a new one along. */
static bool prepare_load(const Hoisting *h, Node *load)
{
    Access access = load->access;
    Node *base = load->inputs[0];
    if (access.is_volatile || access.place == PLACE_ANY || (places_of_access(load) & h->changed) ||
        !is_safe_base(h, base, MAX_OPERAND_DEPTH))
        return false;
    if (access.place != PLACE_ELEMENT)
        return node_is_constant(load->inputs[1]);
    if (!may_guard_for(h, load) || access.scale != basic_type_info[access.type].size_log2)
        return false;
    preheader_add_guard(h->graph, h->preheader, IS_BELOW, load->inputs[1],
                        block_add_value(h->graph, h->preheader, IR_ARRAY_LENGTH, IR_I32, INPUTS(base)));
    return true;
}

static bool prepare_division(const Hoisting *h, Node *node)
{
    Node *divisor = node->inputs[1];
    if (ir_type_is_float(node->type) || (node_is_constant(divisor) && divisor->value))
        return true;
    if (!may_guard_for(h, node))
        return false;
    preheader_add_guard(h->graph, h->preheader, IS_NE, divisor, node_constant(h->graph, node->type, 0));
    return true;
}

/* Returns whether the node, whose inputs are invariant, can move. */
static bool prepare(const Hoisting *h, Node *node)
{
    switch (node->op) {
    case IR_GUARD:
        return node->reason != TRAP_SLOW_CASE && may_guard_for(h, node);
    case IR_LOAD:
        return prepare_load(h, node);
    case IR_DIV:
    case IR_REM:
        return prepare_division(h, node);
    case IR_IS_SUBTYPE:
        return is_safe_base(h, node->inputs[0], MAX_OPERAND_DEPTH) &&
               is_safe_base(h, node->inputs[1], MAX_OPERAND_DEPTH);
    case IR_CLASS_OF:
    case IR_ARRAY_LENGTH:
        return is_safe_base(h, node->inputs[0], MAX_OPERAND_DEPTH);
    default:
        return node_has(node, IR_PURE) && node->input_count;
    }
}

/* The one node of the loop that changes the load's place, if it is a store to it that follows the load on each turn. */
static Node *find_only_store(const Hoisting *h, const Node *load)
{
    Places places = places_of_access(load);
    Node *store = nullptr;
    bool has_met_load = false;
    LOOP_FOR_EACH (block, h->graph, h->loop) {
        NODES_FOR_EACH (node, block) {
            has_met_load |= node == load;
            if (!(places_changed_by(node) & places))
                continue;
            if (store || node->op != IR_STORE || !has_met_load)
                return nullptr;
            store = node;
        }
    }
    return store && accesses_match(store, load) && store->block->loop == h->loop &&
                   block_dominates(store->block, h->spine) && block_dominates(load->block, store->block)
               ? store
               : nullptr;
}

/* A field that each turn reads and then writes, such as a buffer's position, is read once and then carried round in a
 * phi. The store stays. */
static bool carry_field(const Hoisting *h, Node *load)
{
    if (load->op != IR_LOAD || load->access.place != PLACE_FIELD || h->changed == ALL_PLACES ||
        (load->access.type != TYPE_INT && load->access.type != TYPE_LONG) || !node_is_constant(load->inputs[1]) ||
        !is_safe_base(h, load->inputs[0], MAX_OPERAND_DEPTH))
        return false;
    const Node *store = find_only_store(h, load);
    if (!store)
        return false;
    Node *first = node_copy(h->graph, load);
    node_insert_before(h->preheader->last, first);
    IrBlock *header = h->loop->header;
    node_move_before(header->first == load ? load->next : header->first, load);
    load->op = IR_PHI;
    load->access = (Access){};
    load->value = load->input_count = 0;
    load->inputs = nullptr;
    first->is_not_negative = false;
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        node_add_input(h->graph, load, header->predecessors[i] == h->preheader ? first : store->inputs[2]);
    return true;
}

static bool has_invariant_inputs(const IrLoop *loop, const Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!loop_is_invariant(loop, node->inputs[i]))
            return false;
    return true;
}

static void hoist_from_block(Hoisting *h, IrBlock *block)
{
    bool pays =
        block->loop == h->loop && (block->frequency > h->preheader->frequency || block_dominates(block, h->spine));
    for (Node *node = block->first, *next; node; node = next) {
        next = node->next;
        bool is_invariant = has_invariant_inputs(h->loop, node);
        if (pays && is_invariant && prepare(h, node)) {
            node_move_before(h->preheader->last, node);
            if (node->op == IR_GUARD) {
                node->state = h->preheader->last->state;
                node->reason = TRAP_HOISTED;
            }
            h->has_changed = true;
        } else if (pays && is_invariant && carry_field(h, node)) {
            h->has_changed = true;
        } else if (node->op == IR_GUARD || node->op == IR_BRANCH || node->op == IR_SWITCH) {
            for (uint32_t i = 0; i < node->input_count; i++)
                mark_tested(h, node->inputs[i], MAX_OPERAND_DEPTH);
            h->has_invariant_branch |= is_invariant && node->op != IR_GUARD;
        }
    }
}

bool pass_hoist(Graph *graph)
{
    const Places *changed = nullptr;
    bool has_changed = false;
    for (uint32_t i = graph->is_irreducible ? 0 : graph->block_count; i--;) {
        const IrBlock *header = graph->blocks[i];
        IrBlock *preheader = block_is_header(header) ? loop_preheader(header->loop) : nullptr;
        if (!preheader || header->frequency < LEAST_TURNS * preheader->frequency)
            continue;
        changed = changed ?: places_changed_by_loops(graph);
        Hoisting h = {.graph = graph,
                      .loop = header->loop,
                      .preheader = preheader,
                      .spine = loop_spine(header->loop),
                      .changed = changed[header->id],
                      .tested = graph_new_mark(graph)};
        LOOP_FOR_EACH (block, graph, h.loop)
            hoist_from_block(&h, block);
        has_changed |= h.has_changed;
    }
    return has_changed;
}
