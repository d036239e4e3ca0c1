/* random_graph.h: seeded graphs of arithmetic, memory accesses, branches, loops, calls and sites, over more variables
 * than there are registers. Variable n has the type VARIABLE_TYPES[n % 5], and starts as the parameter in slot n. */
#ifndef TENURE_TESTS_RANDOM_GRAPH_H
#define TENURE_TESTS_RANDOM_GRAPH_H
#include "jit/fold.h"
#include "unit.h"
#include <string.h>

enum { TYPE_CYCLE = 5, MAX_VARIABLES = 60, MEMORY_CELLS = 8, CALL_ARGUMENTS = 3 };
static const IrType VARIABLE_TYPES[TYPE_CYCLE] = {IR_I32, IR_I64, IR_F32, IR_F64, IR_REF};

typedef struct {
    Node *of[MAX_VARIABLES];
} Variables;

typedef struct {
    Graph *graph;
    IrBlock *block;
    uint64_t seed;
    uint32_t variable_count;
    Variables variables;
    const Code *callee;
    uint64_t *memory;
} Maker;

static uint32_t roll(Maker *m, uint32_t bound)
{
    return random_below(&m->seed, bound);
}

static Node *add(Maker *m, IrOp op, IrType type, uint32_t count, Node *const *inputs)
{
    Node *node = node_new(m->graph, op, type, count, inputs);
    node_append(m->block, node);
    return node;
}

static Node *int_constant(Maker *m, int32_t value)
{
    return node_constant(m->graph, IR_I32, value);
}

static Node *any_constant(Maker *m, IrType type)
{
    static const int64_t integers[] = {0,   1,   -1,    2,         3,         7,          -10,       16,
                                       255, 641, 65535, INT32_MIN, INT32_MAX, UINT32_MAX, INT64_MIN, INT64_MAX};
    static const double numbers[] = {0, -0.0, 1.5, -3, 3e9, -1e19, 1e300, __builtin_nan("")};
    if (ir_type_is_float(type))
        return float_constant(m->graph, type, numbers[roll(m, COUNT_OF(numbers))]);
    int64_t bits = roll(m, 4) ? integers[roll(m, COUNT_OF(integers))] : (int64_t)m->seed >> roll(m, 64);
    return node_constant(m->graph, type, type == IR_REF ? 0 : bits);
}

static Node **any_variable(Maker *m, IrType type)
{
    return &m->variables.of[roll(m, m->variable_count / TYPE_CYCLE) * TYPE_CYCLE + (type - IR_I32)];
}

static IrType any_type(Maker *m, IrType last)
{
    return IR_I32 + roll(m, last - IR_I32 + 1);
}

static Node *expression(Maker *m, IrType type, uint32_t depth);

static Node *comparison(Maker *m, IrOp op, IrType type, uint32_t depth)
{
    IrType compared = any_type(m, IR_F64);
    Node *inputs[4] = {};
    for (uint32_t i = 0; i < (op == IR_SELECT ? 4 : 2); i++)
        inputs[i] = expression(m, i < 2 ? compared : type, depth);
    Node *node = add(m, op, type, op == IR_SELECT ? 4 : 2, inputs);
    node->relation = roll(m, ir_type_is_float(compared) ? IS_GT + 1 : roll(m, 2) ? IS_NE + 1 : IS_ABOVE + 1);
    return node;
}

static Node *access_memory(Maker *m, IrOp op, IrType type, uint32_t depth)
{
    static const BasicType ints[] = {TYPE_INT, TYPE_INT, TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    static const BasicType others[] = {[IR_I64] = TYPE_LONG, [IR_F32] = TYPE_FLOAT, [IR_F64] = TYPE_DOUBLE};
    Node *index = expression(m, IR_I32, depth);
    Node *inputs[4] = {node_constant(m->graph, IR_I64, (intptr_t)(m->memory + (type - IR_I32) * MEMORY_CELLS)),
                       add(m, IR_AND, IR_I32, INPUTS(index, int_constant(m, MEMORY_CELLS - 1)))};
    uint32_t count = op == IR_LOAD ? 2 : op == IR_COMPARE_EXCHANGE ? 4 : 3;
    for (uint32_t i = 2; i < count; i++)
        inputs[i] = expression(m, type, depth);
    Node *node = add(m, op, op == IR_STORE ? IR_VOID : type, count, inputs);
    node->access =
        (Access){.type = type == IR_I32 ? ints[roll(m, COUNT_OF(ints))] : others[type], .place = PLACE_ANY, .scale = 3};
    return node;
}

static Node *unary(Maker *m, IrOp op, IrType type, IrType input_type, uint32_t depth)
{
    Node *input = expression(m, input_type, depth);
    return add(m, op, type, 1, &input);
}

static Node *binary(Maker *m, IrOp op, IrType type, uint32_t depth)
{
    Node *left = expression(m, type, depth);
    Node *right = expression(m, op >= IR_SHL && op <= IR_ROTATE_LEFT ? IR_I32 : type, depth);
    if ((op == IR_DIV || op == IR_REM) && !ir_type_is_float(type) && !(node_is_constant(right) && right->value))
        right = add(m, IR_OR, type, INPUTS(right, node_constant(m->graph, type, 1)));
    return add(m, op, type, INPUTS(left, right));
}

static Node *integer_expression(Maker *m, IrType type, uint32_t depth)
{
    static const IrOp binaries[] = {IR_ADD, IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM,  IR_AND,
                                    IR_OR,  IR_XOR, IR_SHL, IR_SHL, IR_SHR, IR_USHR, IR_ROTATE_LEFT};
    static const IrOp atomics[] = {IR_COMPARE_EXCHANGE, IR_FETCH_ADD, IR_SWAP};
    switch (roll(m, 12)) {
    case 0:
        return unary(m, roll(m, 2) ? IR_NEG : IR_REVERSE_BYTES, type, type, depth);
    case 1:
        return comparison(m, IR_SELECT, type, depth);
    case 2:
        return type == IR_I64 ? binary(m, IR_MULTIPLY_HIGH, type, depth)
                              : unary(m, IR_BIT_COUNT + roll(m, 3), type, any_type(m, IR_I64), depth);
    case 3:
        return access_memory(m, atomics[roll(m, COUNT_OF(atomics))], type, depth);
    default:
        return binary(m, binaries[roll(m, COUNT_OF(binaries))], type, depth);
    }
}

static Node *float_expression(Maker *m, IrType type, uint32_t depth)
{
    static const IrOp binaries[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV}, unaries[] = {IR_NEG, IR_SQRT, IR_FLOAT_ABS};
    switch (roll(m, 16)) {
    case 0:
        return unary(m, IR_REINTERPRET, type, type == IR_F32 ? IR_I32 : IR_I64, depth);
    case 1:
        return binary(m, type == IR_F64 ? IR_FLOAT_REM : IR_ADD, type, depth);
    case 2:
    case 3:
        return unary(m, unaries[roll(m, COUNT_OF(unaries))], type, type, depth);
    default:
        return binary(m, binaries[roll(m, COUNT_OF(binaries))], type, depth);
    }
}

static Node *expression(Maker *m, IrType type, uint32_t depth)
{
    if (!depth || !roll(m, 3))
        return roll(m, 4) ? *any_variable(m, type) : any_constant(m, type);
    if (type == IR_REF)
        return comparison(m, IR_SELECT, type, depth - 1);
    IrType other = any_type(m, IR_F64);
    if (!roll(m, 6))
        return other == type || roll(m, 2) ? access_memory(m, IR_LOAD, type, depth - 1)
                                           : unary(m, IR_CONVERT, type, other, depth - 1);
    return (ir_type_is_float(type) ? float_expression : integer_expression)(m, type, depth - 1);
}

/* Each value's slot is its type. */
static State *any_state(Maker *m, uint32_t depth)
{
    uint16_t *slots = ARENA_NEW(m->graph->arena, uint16_t, MAX_VARIABLES);
    State *state = ARENA_NEW(m->graph->arena, State, 1);
    *state = (State){.caller = depth ? any_state(m, depth - 1) : nullptr, .code = m->callee, .slots = slots};
    state->depth = depth;
    state->values = ARENA_NEW(m->graph->arena, Node *, MAX_VARIABLES);
    for (uint32_t i = 0; i < m->variable_count; i++)
        if (!roll(m, 4)) {
            slots[state->value_count] = m->variables.of[i]->type;
            state->values[state->value_count++] = m->variables.of[i];
        }
    return state;
}

static void statements(Maker *m, uint32_t depth);

static void follow(Maker *m, IrBlock *from)
{
    m->block = graph_new_block(m->graph, from->frequency * (float)(1 + roll(m, 99)) / 100);
    graph_add_edge(m->graph, from, m->block);
}

static IrBlock *new_merge(Maker *m, float frequency)
{
    IrBlock *merge = graph_new_block(m->graph, frequency);
    for (uint32_t i = 0; i < m->variable_count; i++)
        node_append(merge, node_new(m->graph, IR_PHI, VARIABLE_TYPES[i % TYPE_CYCLE], 0, nullptr));
    return merge;
}

static void jump_to(Maker *m, IrBlock *merge)
{
    add(m, IR_JUMP, IR_VOID, 0, nullptr);
    graph_add_edge(m->graph, m->block, merge);
    Node *phi = merge->first;
    for (uint32_t i = 0; i < m->variable_count; i++, phi = phi->next)
        node_add_input(m->graph, phi, m->variables.of[i]);
}

/* A variable that is `kept` goes on as it was before the fork or the loop, so that it lives through them. */
static void enter_merge(Maker *m, IrBlock *merge, const Variables *kept)
{
    m->block = merge;
    Node *phi = merge->first;
    for (uint32_t i = 0; i < m->variable_count; i++, phi = phi->next)
        m->variables.of[i] = roll(m, 2) ? phi : kept->of[i];
}

static void fork_and_merge(Maker *m, uint32_t ways, uint32_t depth)
{
    IrBlock *fork = m->block, *merge = new_merge(m, fork->frequency);
    Variables before = m->variables;
    for (uint32_t i = 0; i < ways; i++) {
        m->variables = before;
        follow(m, fork);
        statements(m, depth);
        jump_to(m, merge);
    }
    enter_merge(m, merge, &before);
}

static void make_switch(Maker *m, uint32_t depth)
{
    enum { WAYS = 3 };
    uint32_t count = roll(m, 12), spread = roll(m, 2) ? 2 : 12;
    int32_t *keys = ARENA_NEW(m->graph->arena, int32_t, count), key = -3;
    uint32_t *successors = ARENA_NEW(m->graph->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = key += 1 + (int32_t)roll(m, spread);
        successors[i] = roll(m, WAYS);
    }
    SwitchTable table = {count, keys, successors};
    Node *x = expression(m, IR_I32, 1);
    x = add(m, IR_REM, IR_I32, INPUTS(x, int_constant(m, 20)));
    add(m, IR_SWITCH, IR_VOID, 1, &x)->table = arena_copy(m->graph->arena, &table, sizeof table);
    fork_and_merge(m, WAYS, depth);
}

static void make_loop(Maker *m, uint32_t depth)
{
    IrBlock *header = new_merge(m, m->block->frequency * 10);
    Variables before = m->variables;
    jump_to(m, header);
    enter_merge(m, header, &before);
    Node *trips = add(m, IR_PHI, IR_I32, INPUTS(int_constant(m, (int32_t)roll(m, 4))));
    add(m, IR_BRANCH, IR_VOID, INPUTS(trips, int_constant(m, 0)))->relation = IS_GT;
    before = m->variables;
    follow(m, header);
    statements(m, depth);
    node_add_input(m->graph, trips, add(m, IR_SUB, IR_I32, INPUTS(trips, int_constant(m, 1))));
    jump_to(m, header);
    m->variables = before;
    follow(m, header);
}

static void make_call(Maker *m)
{
    Node *inputs[1 + CALL_ARGUMENTS] = {int_constant(m, (int32_t)code_entry(m->callee))};
    for (uint32_t i = 1; i <= CALL_ARGUMENTS; i++)
        inputs[i] = expression(m, IR_I32, 1);
    Node *call = add(m, IR_CALL, any_type(m, IR_F64), COUNT_OF(inputs), inputs);
    call->state = any_state(m, roll(m, 2));
    *any_variable(m, call->type) = call;
}

static void make_guard(Maker *m)
{
    Node *x = expression(m, IR_I32, 1);
    x = add(m, IR_AND, IR_I32, INPUTS(x, int_constant(m, 15)));
    Node *guard = add(m, IR_GUARD, IR_VOID, INPUTS(x, int_constant(m, 11)));
    guard->relation = IS_NE;
    guard->state = any_state(m, roll(m, 2));
}

static void statement(Maker *m, uint32_t depth)
{
    IrType type = any_type(m, IR_REF);
    uint32_t choice = roll(m, depth ? 24 : 18);
    if (choice >= 22) {
        make_loop(m, depth - 1);
    } else if (choice == 21) {
        make_switch(m, depth - 1);
    } else if (choice >= 18) {
        comparison(m, IR_BRANCH, IR_VOID, 1);
        fork_and_merge(m, 2, depth - 1);
    } else if (choice == 0) {
        make_call(m);
    } else if (choice == 1) {
        make_guard(m);
    } else if (choice <= 3) {
        add(m, IR_POLL, IR_VOID, 0, nullptr)->state = any_state(m, roll(m, 2));
    } else if (choice <= 5 && type != IR_REF) {
        access_memory(m, IR_STORE, type, 1);
    } else {
        Node *x = expression(m, type, 3);
        *any_variable(m, type) = x;
    }
}

static void statements(Maker *m, uint32_t depth)
{
    for (uint32_t count = roll(m, 4 + 3 * depth); count; count--)
        statement(m, depth);
}

static void make_graph(Maker *m)
{
    Graph *graph = m->graph;
    graph->entry = m->block = graph_new_block(graph, 1);
    graph->parameter_slots = m->variable_count = TYPE_CYCLE * (1 + roll(m, MAX_VARIABLES / TYPE_CYCLE));
    graph->max_depth = 1;
    for (uint32_t i = 0; i < m->variable_count; i++) {
        m->variables.of[i] = add(m, IR_PARAMETER, VARIABLE_TYPES[i % TYPE_CYCLE], 0, nullptr);
        m->variables.of[i]->value = i;
    }
    statements(m, 3);
    add(m, IR_POLL, IR_VOID, 0, nullptr)->state = any_state(m, 1);
    unary(m, IR_RETURN, IR_VOID, IR_I64, 2);
    graph_analyze(graph);
}
#endif
