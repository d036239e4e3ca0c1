/* graph.c: makes and links nodes and blocks. The arrays of edges and of a phi's inputs have room for the next power
 * of two, and for two at least, so they need no capacity of their own. */
#include "jit/ir.h"
#include <string.h>

#define AS_IR_OP_INFO(name, effects) [IR_##name] = {#name, effects},
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(AS_IR_OP_INFO)};

enum { INITIAL_CONSTANTS = 64 };

IrType ir_type_of(BasicType type)
{
    switch (type) {
    case TYPE_LONG:
        return IR_I64;
    case TYPE_FLOAT:
        return IR_F32;
    case TYPE_DOUBLE:
        return IR_F64;
    case TYPE_REFERENCE:
        return IR_REF;
    case TYPE_VOID:
        return IR_VOID;
    default:
        return IR_I32;
    }
}

Graph *graph_new(Arena *arena, Budget budget)
{
    Graph *graph = ARENA_NEW(arena, Graph, 1);
    graph->arena = arena;
    graph->budget = budget;
    graph->constant_capacity = INITIAL_CONSTANTS;
    graph->constants = ARENA_NEW(arena, Node *, INITIAL_CONSTANTS);
    return graph;
}

IrBlock *graph_new_block(Graph *graph, float frequency)
{
    IrBlock *block = ARENA_NEW(graph->arena, IrBlock, 1);
    block->id = graph->block_ids++;
    block->frequency = frequency;
    return block;
}

/* Returns the array of `count` pointers, or a copy, with room for one more. */
static void *make_room(Graph *graph, void *array, uint32_t count)
{
    if (count == 1 || count & (count - 1))
        return array;
    void *larger = ARENA_NEW(graph->arena, void *, count ? 2 * count : 2);
    return count ? memcpy(larger, array, count * sizeof(void *)) : larger;
}

static void remove_pointer(void *array, uint32_t *count, uint32_t index)
{
    void **pointers = array;
    for (--*count; index < *count; index++)
        pointers[index] = pointers[index + 1];
}

void graph_add_edge(Graph *graph, IrBlock *from, IrBlock *to)
{
    from->successors = make_room(graph, from->successors, from->successor_count);
    from->successors[from->successor_count++] = to;
    to->predecessors = make_room(graph, to->predecessors, to->predecessor_count);
    to->predecessors[to->predecessor_count++] = from;
}

uint32_t block_predecessor_index(const IrBlock *to, const IrBlock *from)
{
    uint32_t index = 0;
    while (to->predecessors[index] != from)
        index++;
    ASSERT(index < to->predecessor_count);
    return index;
}

void graph_remove_edge(IrBlock *from, IrBlock *to)
{
    uint32_t index = from->successor_count - 1;
    while (from->successors[index] != to)
        index--;
    remove_pointer(from->successors, &from->successor_count, index);
    index = block_predecessor_index(to, from);
    remove_pointer(to->predecessors, &to->predecessor_count, index);
    for (Node *phi = to->first; phi && phi->op == IR_PHI; phi = phi->next)
        remove_pointer(phi->inputs, &phi->input_count, index);
}

uint32_t graph_new_mark(Graph *graph)
{
    return ++graph->last_mark;
}

Node *node_new(Graph *graph, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    uint32_t room = op == IR_PHI ? 0 : input_count;
    Node *node = arena_alloc(graph->arena, sizeof(Node) + room * sizeof(Node *));
    node->op = op;
    node->type = type;
    node->id = graph->node_count++;
    node->origin = graph->origin;
    node->inputs = (Node **)(node + 1);
    for (uint32_t i = 0; i < input_count; i++) {
        if (op == IR_PHI)
            node_add_input(graph, node, inputs[i]);
        else
            node->inputs[node->input_count++] = inputs[i];
    }
    return node;
}

static Node **find_constant(const Graph *graph, IrType type, int64_t bits)
{
    uint32_t index = ((uint64_t)bits + ((uint64_t)type << 28)) * UINT64_C(0x9E3779B97F4A7C15) >> 40;
    for (;; index++) {
        Node **place = &graph->constants[index & (graph->constant_capacity - 1)];
        if (!*place || ((*place)->value == bits && (*place)->type == type))
            return place;
    }
}

static void grow_constants(Graph *graph)
{
    Node **old = graph->constants;
    uint32_t old_capacity = graph->constant_capacity;
    graph->constant_capacity *= 4;
    graph->constants = ARENA_NEW(graph->arena, Node *, graph->constant_capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_constant(graph, old[i]->type, old[i]->value) = old[i];
}

Node *node_constant(Graph *graph, IrType type, int64_t bits)
{
    if (type == IR_I32)
        bits = (int32_t)bits;
    else if (type == IR_F32)
        bits = (uint32_t)bits;
    Node **place = find_constant(graph, type, bits);
    if (*place)
        return *place;
    Node *node = *place = node_new(graph, IR_CONSTANT, type, 0, nullptr);
    node->value = bits;
    if (++graph->constant_count > graph->constant_capacity / 2)
        grow_constants(graph);
    return node;
}

void node_add_input(Graph *graph, Node *phi, Node *input)
{
    phi->inputs = make_room(graph, phi->inputs, phi->input_count);
    phi->inputs[phi->input_count++] = input;
}

static void link_between(IrBlock *block, Node *previous, Node *next, Node *node)
{
    node->block = block;
    node->previous = previous;
    node->next = next;
    *(previous ? &previous->next : &block->first) = node;
    *(next ? &next->previous : &block->last) = node;
}

void node_append(IrBlock *block, Node *node)
{
    link_between(block, block->last, nullptr, node);
}

void node_insert_before(Node *place, Node *node)
{
    link_between(place->block, place->previous, place, node);
}

/* Leaves `next` as it was, so that a walk can go on from the node. */
void node_unlink(Node *node)
{
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
    node->block = nullptr;
}
