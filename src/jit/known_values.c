/* known_values.c: each node has a range, and a list of its relations to other nodes. Only the newest few of those are
 * searched, so a question takes constant time. */
#include "jit/known_values.h"
#include <string.h>

enum { SEARCHED_FACTS = 10, PROOF_DEPTH = 2 };

/* The ways in which two integers can compare: first as signed numbers, then as unsigned ones. */
enum { SAME = 1, LESS_BELOW = 2, LESS_ABOVE = 4, GREATER_BELOW = 8, GREATER_ABOVE = 16, ANY_ORDER = 31 };

typedef struct Fact {
    const Node *other;
    Relation relation;
    const struct Fact *older;
} Fact;

typedef struct {
    Range range;
    const Fact *facts;
    bool has_range;
    uint32_t edge_count; /* of a phi: the ways in that have been left, and that `range` covers until it is defined */
} Knowledge;

typedef struct Undo {
    const IrBlock *block;
    uint32_t id;
    Knowledge before;
    Fact fact;
    struct Undo *older;
} Undo;

struct KnownValues {
    Graph *graph;
    Knowledge *nodes; /* by id */
    uint32_t capacity;
    const IrBlock *block;
    Undo *undo, *spare;
};

static unsigned orders_of(Relation relation)
{
    static const uint8_t of_even[] = {SAME, LESS_BELOW | LESS_ABOVE, SAME | LESS_BELOW | LESS_ABOVE,
                                      LESS_BELOW | GREATER_BELOW, SAME | LESS_BELOW | GREATER_BELOW};
    return of_even[relation / 2] ^ (relation & 1 ? ANY_ORDER : 0);
}

static void make_room(KnownValues *known)
{
    uint32_t capacity = known->graph->node_count + known->graph->node_count / 4 + 16;
    Knowledge *nodes = ARENA_NEW(&known->graph->scratch, Knowledge, capacity);
    if (known->capacity)
        memcpy(nodes, known->nodes, known->capacity * sizeof(Knowledge));
    known->nodes = nodes;
    known->capacity = capacity;
}

KnownValues *known_values_new(Graph *graph)
{
    KnownValues *known = ARENA_NEW(&graph->scratch, KnownValues, 1);
    known->graph = graph;
    make_room(known);
    return known;
}

static Knowledge *knowledge_to_change(KnownValues *known, const Node *node)
{
    if (node->id >= known->capacity)
        make_room(known);
    return &known->nodes[node->id];
}

static const Fact *facts_of(const KnownValues *known, const Node *node)
{
    return node->id < known->capacity ? known->nodes[node->id].facts : nullptr;
}

void known_values_enter(KnownValues *known, const IrBlock *block)
{
    known->block = block;
    while (known->undo && !block_dominates(known->undo->block, block)) {
        Undo *undo = known->undo;
        known->nodes[undo->id] = undo->before;
        known->undo = undo->older;
        undo->older = known->spare;
        known->spare = undo;
    }
}

Range known_values_range(const KnownValues *known, const Node *node)
{
    if (node_is_constant(node))
        return (Range){node->value, node->value};
    return node->id < known->capacity && known->nodes[node->id].has_range ? known->nodes[node->id].range
                                                                          : range_of_type(node->type);
}

static void set_range(KnownValues *known, Node *node, Range range)
{
    Knowledge *knowledge = knowledge_to_change(known, node);
    knowledge->range = range;
    knowledge->has_range = true;
    node->is_not_negative = range.low >= 0;
}

/* One side of a SELECT, which is often one of the two that it compares, as in a minimum. */
static Range range_of_choice(const KnownValues *known, const Node *select, uint32_t side)
{
    const Node *chosen = select->inputs[2 + side];
    Range range = known_values_range(known, chosen);
    for (uint32_t i = 0; i < 2; i++)
        if (chosen == select->inputs[i])
            range = range_restrict(i ? relation_swap(select->relation ^ side) : select->relation ^ side, range,
                                   known_values_range(known, select->inputs[!i]));
    return range;
}

static Range range_at_definition(const KnownValues *known, const Node *node)
{
    if (node->op == IR_SELECT)
        return range_unite(range_of_choice(known, node, 0), range_of_choice(known, node, 1));
    if (!node->input_count)
        return range_of_node(node);
    Range first = known_values_range(known, node->inputs[0]);
    if (node->op != IR_PHI)
        return range_of_result(node, first, known_values_range(known, node->inputs[node->input_count > 1]));
    for (uint32_t i = 1; i < node->input_count; i++)
        first = range_unite(first, known_values_range(known, node->inputs[i]));
    return first;
}

Range known_values_define(KnownValues *known, Node *node)
{
    bool has_all_edges = node->op == IR_PHI && knowledge_to_change(known, node)->edge_count == node->input_count;
    Range range = has_all_edges ? known->nodes[node->id].range : range_at_definition(known, node);
    set_range(known, node, range);
    return range;
}

static void assume_of(KnownValues *known, Relation relation, const Node *node, const Node *other)
{
    if (!node->block)
        return;
    Knowledge *knowledge = knowledge_to_change(known, node);
    Undo *undo = known->spare ?: ARENA_NEW(&known->graph->scratch, Undo, 1);
    known->spare = undo->older;
    *undo = (Undo){known->block, node->id, *knowledge, {other, relation, knowledge->facts}, known->undo};
    known->undo = undo;
    if (ir_type_is_integer(node->type)) {
        knowledge->range = range_restrict(relation, known_values_range(known, node), known_values_range(known, other));
        knowledge->has_range = true;
    }
    knowledge->facts = &undo->fact;
}

void known_values_assume(KnownValues *known, Relation relation, Node *a, Node *b)
{
    assume_of(known, relation, a, b);
    if (!ir_type_is_float(a->type))
        assume_of(known, relation_swap(relation), b, a);
    if (a->type == IR_REF && relation == IS_EQ && b->op == IR_OBJECT)
        assume_of(known, IS_NE, a, node_constant(known->graph, IR_REF, 0));
}

void known_values_assume_counted(KnownValues *known, const CountedLoop *loop)
{
    bool ascends = loop->step > 0;
    Relation strict = ascends ? IS_LT : IS_GT;
    Relation loose = ascends ? IS_LE : IS_GE;
    Relation relation = loop->relation == IS_NE ? strict : loop->relation;
    /* Unless the first turn is within the limit as well, the counter may wrap around or pass the limit by. */
    Relation of_counter = loop->tests_next ? relation : loose;
    bool starts_within = known_values_decide(known, of_counter, loop->initial, loop->limit) > 0;
    if (!starts_within && (loop->tests_next || loop->relation == IS_NE))
        return;
    Range whole = range_of_type(loop->counter->type);
    Range limit = known_values_range(known, loop->limit);
    int64_t overshoot = loop->step - (relation != strict ? 0 : ascends ? 1 : -1);
    if (ascends ? limit.high > whole.high - overshoot : limit.low < whole.low - overshoot)
        return;
    set_range(known, loop->counter,
              range_restrict(relation_swap(loose), whole, known_values_range(known, loop->initial)));
    if (starts_within && (loop->tests_next || !overshoot))
        known_values_assume(known, of_counter, loop->counter, loop->limit);
}

/* Whether a < b, or a <= b, follows from how `a` is computed and what it is known to be less than. */
static bool proves_less(const KnownValues *known, const Node *a, const Node *b, bool is_strict, int depth)
{
    if (a == b ||
        range_decide(is_strict ? IS_LT : IS_LE, known_values_range(known, a), known_values_range(known, b)) > 0)
        return a != b || !is_strict;
    if (depth-- < 0)
        return false;
    Node *const *in = a->inputs;
    if (node_is_with_constant(a, IR_ADD) && in[1]->value < 0 && known_values_range(known, in[0]).low >= 0)
        return proves_less(known, in[0], b, false, depth);
    if (a->op == IR_REM && known_values_range(known, in[1]).low >= 0 && proves_less(known, in[1], b, false, depth))
        return true;
    for (uint32_t i = 0; i < (a->op == IR_AND ? 2 : a->op == IR_SHR || a->op == IR_USHR); i++)
        if (known_values_range(known, in[i]).low >= 0 && proves_less(known, in[i], b, is_strict, depth))
            return true;
    const Fact *fact = facts_of(known, a);
    for (int i = 0; fact && i < SEARCHED_FACTS / 2; i++, fact = fact->older) {
        Relation relation = fact->relation;
        if (relation == IS_BELOW && known_values_range(known, fact->other).low >= 0)
            relation = IS_LT;
        if ((relation == IS_LT || relation == IS_LE) &&
            proves_less(known, fact->other, b, is_strict && relation == IS_LE, MIN(depth, 0)))
            return true;
    }
    return false;
}

int known_values_decide(const KnownValues *known, Relation relation, const Node *a, const Node *b)
{
    bool is_integer = ir_type_is_integer(a->type) && a != b;
    int decided = is_integer ? range_decide(relation, known_values_range(known, a), known_values_range(known, b))
                             : ir_decide(relation, a, b);
    if (decided >= 0)
        return decided;
    bool signs_agree = is_integer && known_values_range(known, a).low >= 0 && known_values_range(known, b).low >= 0;
    unsigned possible = signs_agree ? SAME | LESS_BELOW | GREATER_ABOVE : ANY_ORDER;
    const Fact *fact = facts_of(known, a);
    for (int i = 0; fact && i < SEARCHED_FACTS; i++, fact = fact->older) {
        if (fact->other != b)
            continue;
        if ((fact->relation ^ relation) <= 1)
            return fact->relation == relation;
        if (!ir_type_is_float(a->type))
            possible &= orders_of(fact->relation);
    }
    if (!(possible & orders_of(relation)) || !(possible & ~orders_of(relation)))
        return (possible & orders_of(relation)) != 0;
    bool asks_if_less = relation == IS_BELOW ? signs_agree : is_integer && relation == IS_LT && a->op == IR_ADD;
    return asks_if_less && proves_less(known, a, b, true, PROOF_DEPTH) ? 1 : -1;
}

void known_values_leave(KnownValues *known, const IrBlock *block)
{
    const IrBlock *next = block->last->op == IR_JUMP ? block->successors[0] : nullptr;
    if (!next || next->first->op != IR_PHI)
        return;
    uint32_t edge = block_predecessor_index(next, block);
    PHIS_FOR_EACH (phi, next) {
        const Node *input = node_resolve(phi->inputs[edge]);
        Knowledge *knowledge = knowledge_to_change(known, phi);
        if (phi->type == IR_REF) {
            if (input == phi || known_values_decide(known, IS_NE, input, node_constant(known->graph, IR_REF, 0)) > 0)
                phi->is_not_null |= ++knowledge->edge_count == phi->input_count;
        } else if (ir_type_is_integer(phi->type) && !knowledge->has_range) {
            Range range = known_values_range(known, input);
            knowledge->range = knowledge->edge_count++ ? range_unite(knowledge->range, range) : range;
        }
    }
}
