/* hand_graph.h: builds small graphs by hand, one at a time, and looks at what the passes make of them. */
#ifndef TENURE_TESTS_HAND_GRAPH_H
#define TENURE_TESTS_HAND_GRAPH_H
#include "jit/loops.h"
#include "unit.h"

static Arena arena;
static Graph *graph;
static IrBlock *here; /* the block that nodes are added to */

static inline void start_graph(void)
{
    arena_release(&arena);
    graph = graph_new(&arena, BUDGET_FULL);
    here = graph->entry = graph_new_block(graph, 1);
}

static inline Node *number(int32_t value)
{
    return node_constant(graph, IR_I32, value);
}

static inline Node *null(void)
{
    return node_constant(graph, IR_REF, 0);
}

static inline State *state_of(uint32_t count, Node *const *values)
{
    static const uint16_t slots[] = {0, 1, 2, 3};
    State *state = ARENA_NEW(&arena, State, 1);
    *state = (State){.value_count = count,
                     .slots = slots,
                     .values = count ? arena_copy(&arena, values, count * sizeof(Node *)) : nullptr};
    return state;
}

static inline Node *add(IrOp op, IrType type, uint32_t count, Node *const *inputs)
{
    Node *node = node_new(graph, op, type, count, inputs);
    if (node_has(node, IR_MAY_GC) || op == IR_GUARD)
        node->state = state_of(0, nullptr);
    node_append(here, node);
    return node;
}

static inline Node *parameter(IrType type)
{
    Node *node = add(IR_PARAMETER, type, 0, nullptr);
    node->value = graph->parameter_slots++;
    return node;
}

static inline Node *binary(IrOp op, Node *a, Node *b)
{
    return add(op, a->type, INPUTS(a, b));
}

static inline Node *guard(Relation relation, Node *a, Node *b)
{
    Node *node = add(IR_GUARD, IR_VOID, INPUTS(a, b));
    node->relation = relation;
    return node;
}

static inline Node *at_field(Node *access, BasicType type, int offset)
{
    access->access = (Access){.type = type, .place = PLACE_FIELD};
    access->value = offset;
    return access;
}

static inline Node *load_field(Node *object, int offset)
{
    return at_field(add(IR_LOAD, IR_I32, INPUTS(object, number(0))), TYPE_INT, offset);
}

static inline Node *store_field(Node *object, int offset, Node *value)
{
    return at_field(add(IR_STORE, IR_VOID, INPUTS(object, number(0), value)), TYPE_INT, offset);
}

/* With its bounds check. */
static inline Node *load_element(Node *array, Node *index)
{
    guard(IS_BELOW, index, add(IR_ARRAY_LENGTH, IR_I32, INPUTS(array)));
    Node *load = add(IR_LOAD, IR_I32, INPUTS(array, index));
    load->access = (Access){.type = TYPE_INT, .place = PLACE_ELEMENT, .scale = 2};
    load->value = ARRAY_BASE_OFFSET;
    return load;
}

/* With int fields at 8 and 12. */
static inline Node *new_object(void)
{
    Node *object = add(IR_NEW, IR_REF, INPUTS(number(0x1000)));
    object->value = 16;
    object->is_not_null = true;
    return object;
}

static inline Node *jump(IrBlock *to)
{
    graph_add_edge(graph, here, to);
    return add(IR_JUMP, IR_VOID, 0, nullptr);
}

/* Goes on where the relation holds, and returns the other side. */
static inline IrBlock *branch(Relation relation, Node *a, Node *b, float probability)
{
    IrBlock *from = here;
    add(IR_BRANCH, IR_VOID, INPUTS(a, b))->relation = relation;
    graph_add_edge(graph, from, here = graph_new_block(graph, from->frequency * probability));
    graph_add_edge(graph, from, graph_new_block(graph, from->frequency * (1 - probability)));
    return from->successors[1];
}

/* Phis take the value from the present block first. */
static inline void join(IrBlock *other)
{
    IrBlock *merge = graph_new_block(graph, here->frequency + other->frequency);
    jump(merge);
    here = other;
    jump(merge);
    here = merge;
}

/* A loop of many turns that counts from 0. Returns the counter. */
static inline Node *open_loop(void)
{
    IrBlock *header = graph_new_block(graph, 1000);
    jump(header)->state = state_of(0, nullptr);
    here = header;
    return add(IR_PHI, IR_I32, INPUTS(number(0)));
}

static inline void close_loop(Node *counter, Node *limit)
{
    Node *next = binary(IR_ADD, counter, number(1));
    add(IR_POLL, IR_VOID, 0, nullptr);
    IrBlock *exit = branch(IS_LT, next, limit, 0.999F);
    jump(counter->block);
    node_add_input(graph, counter, next);
    here = exit;
}

/* Ends the graph, and gives its RETURN. */
static inline Node *finish(Node *result)
{
    Node *node = add(IR_RETURN, IR_VOID, INPUTS(result));
    graph_analyze(graph);
    return node;
}

static inline bool run(bool (*pass)(Graph *))
{
    bool has_changed = pass(graph);
    arena_release(&graph->scratch);
    TEXT(complaint);
    graph_verify(graph, &complaint);
    assert_string_equal(text_chars(&complaint), "");
    return has_changed;
}

/* Of those that are at least `loop_depth` loops deep. */
static inline uint32_t count_ops(IrOp op, uint32_t loop_depth)
{
    uint32_t count = 0;
    BLOCKS_FOR_EACH (block, graph)
        NODES_FOR_EACH (node, block)
            count += node->op == op && (block->loop ? block->loop->depth : 0) >= loop_depth;
    return count;
}
#endif
