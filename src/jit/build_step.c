/* build_step.c: arithmetic, branches, returns and monitors. */
#include "classfile/bytecodes.h"
#include "jit/builder.h"
#include "threads/thread.h"

typedef struct {
    uint8_t op, type; /* IrOp; IrType, which is VOID for what is no arithmetic */
    uint8_t value;
} Arithmetic;

/* clang-format off */
#define BOTH_FORMS(name, T) [OP_##name##_##T] = {IR_##name, IR_##T, 0}, [OP_##name##_##T##_IMM] = {IR_##name, IR_##T, 0}
#define ONE_FORM(name, T) [OP_##name##_##T] = {IR_##name, IR_##T, 0}
#define INTEGER_ROWS(T) \
    BOTH_FORMS(ADD, T), BOTH_FORMS(MUL, T), BOTH_FORMS(DIV, T), BOTH_FORMS(REM, T), BOTH_FORMS(AND, T), \
    BOTH_FORMS(OR, T), BOTH_FORMS(XOR, T), BOTH_FORMS(SHL, T), BOTH_FORMS(SHR, T), BOTH_FORMS(USHR, T), \
    ONE_FORM(SUB, T), ONE_FORM(NEG, T)
#define FLOATING_ROWS(T) \
    ONE_FORM(ADD, T), ONE_FORM(SUB, T), ONE_FORM(MUL, T), ONE_FORM(DIV, T), ONE_FORM(NEG, T), \
    [OP_REM_##T] = {IR_FLOAT_REM, IR_##T, 0}
#define CONVERSIONS_TO(T, a, b, c) [OP_##a] = {IR_CONVERT, T, 0}, [OP_##b] = {IR_CONVERT, T, 0}, [OP_##c] = {IR_CONVERT, T, 0}

static const Arithmetic arithmetic[OP_COUNT] = {
    INTEGER_ROWS(I32), INTEGER_ROWS(I64), FLOATING_ROWS(F32), FLOATING_ROWS(F64),
    CONVERSIONS_TO(IR_I32, L2I, F2I, D2I), CONVERSIONS_TO(IR_I64, I2L, F2L, D2L),
    CONVERSIONS_TO(IR_F32, I2F, L2F, D2F), CONVERSIONS_TO(IR_F64, I2D, L2D, F2D),
    [OP_I2B] = {IR_NARROW, IR_I32, TYPE_BYTE}, [OP_I2C] = {IR_NARROW, IR_I32, TYPE_CHAR},
    [OP_I2S] = {IR_NARROW, IR_I32, TYPE_SHORT},
};
/* clang-format on */

IrType step_result_type(const Code *code, const Step *step)
{
    Op op = step->decoded.op;
    if (arithmetic[op].type)
        return arithmetic[op].type;
    if (op == OP_CONST_32 || op == OP_CONST_64)
        return ir_type_of(step->ip[step->decoded.length - 1]);
    if (!step->site)
        return IR_I32;
    const ClassFile *file = code->body->pool->file;
    Opcode opcode = code->body->bytecode->code[step->site->pc];
    if (opcode >= BC_IALOAD && opcode <= BC_SALOAD)
        return opcode <= BC_AALOAD ? IR_I32 + (opcode - BC_IALOAD) : IR_I32;
    if (op == OP_ARRAY_LENGTH || op == OP_INSTANCE_OF || op == OP_LINK_INSTANCE_OF)
        return IR_I32;
    bool is_call = op_info[op].effects & FX_PUSHES;
    bool is_dynamic = op == OP_LINK_CONSTANT && file->tags[code_pool_index(code, step->site)] == CONSTANT_DYNAMIC;
    if (!is_call && !is_dynamic && (op < OP_LINK_GET_FIELD || op > OP_GET_STATIC_64))
        return IR_REF;
    const char *descriptor = constant_member_descriptor(file, code_pool_index(code, step->site))->chars;
    return ir_type_of(descriptor_type(is_call ? descriptor_result(descriptor) : descriptor));
}

/* The second operand: a slot, or an immediate. */
static Node *right_operand(Builder *b, IrType type)
{
    return current_step(b)->decoded.source_count == 2 ? source(b, 1)
                                                      : node_constant(b->graph, type, (int32_t)current_word(b, 0));
}

static Node *build_arithmetic(Builder *b, Arithmetic row)
{
    const Decoded *decoded = &current_step(b)->decoded;
    Node *left = source(b, 0);
    if (decoded->source_count == 1 && !op_info[decoded->op].immediates)
        return add_pure(b, row.op, row.type, row.value, INPUTS(left));
    bool is_shift = row.op == IR_SHL || row.op == IR_SHR || row.op == IR_USHR;
    Node *right = right_operand(b, is_shift ? IR_I32 : row.type);
    if (op_info[decoded->op].effects & FX_SITE)
        add_check(b, IS_NE, right, node_constant(b->graph, row.type, 0), CHECK_DIVISOR, nullptr, nullptr);
    if (!b->block)
        return left;
    if (row.op != IR_FLOAT_REM)
        return add_pure(b, row.op, row.type, 0, INPUTS(left, right));
    if (row.type == IR_F64)
        return build_float_remainder(b, left, right);
    /* A remainder is exact, so working in doubles rounds nothing. */
    left = add_pure(b, IR_CONVERT, IR_F64, 0, INPUTS(left));
    right = add_pure(b, IR_CONVERT, IR_F64, 0, INPUTS(right));
    return add_pure(b, IR_CONVERT, IR_F32, 0, INPUTS(build_float_remainder(b, left, right)));
}

/* lcmp, or fcmp<op> with what NaN gives. */
static Node *build_comparison(Builder *b, int32_t unordered)
{
    Node *left = source(b, unordered < 0);
    Node *right = source(b, unordered > 0);
    Node *not_less = add_select(b, IS_EQ, left, right, int_constant(b, 0), int_constant(b, unordered));
    return add_select(b, IS_LT, left, right, int_constant(b, -unordered), not_less);
}

static void add_counter(Builder *b)
{
    if (b->graph->budget == BUDGET_QUICK)
        add_with_state(b, IR_COUNT, IR_VOID, 0, nullptr)->value = meta_address(&b->compilation->code->hotness);
}

static void add_poll(Builder *b)
{
    add_counter(b);
    add_with_state(b, IR_POLL, IR_VOID, 0, nullptr);
}

/* Only the way on has a counter of its own: the target's may count other ways in. */
static float taken_probability(const Builder *b, uint32_t target)
{
    const Activation *activation = b->activation;
    float onward = (float)count_at(activation, activation->step + 1);
    float taken = (float)count_at(activation, target);
    uint32_t counter = activation->step;
    while (counter && !count_at(activation, counter) && !activation->region_at[counter])
        counter--;
    float here = (float)count_at(activation, counter);
    if (activation->flow->steps[activation->step + 1].is_loop_head && here > 0) {
        /* The test before a loop: neither counter tells its own way in from the loop's. */
        onward = MIN(onward, 0.9F * here);
        taken = here - onward;
    } else if (activation->flow->steps[activation->step + 1].is_target &&
               !activation->flow->steps[target].is_loop_head && taken < here) {
        onward = MIN(onward, here - taken);
    } else if (here >= onward) {
        taken = MIN(taken, here - onward);
    }
    return (taken + 0.01F) / (taken + onward + 0.02F);
}

static void build_branch(Builder *b, Relation relation)
{
    const Step *step = current_step(b);
    uint32_t target = flow_target(b->activation->flow, step, 0);
    if (step->site)
        add_poll(b);
    Node *left = source(b, 0);
    Node *right = right_operand(b, left->type);
    if (right == null_constant(b) && is_known_not_null(b, left)) {
        if (relation == IS_NE)
            flow_to(b, target);
        return;
    }
    IrBlock *onward = add_branch(b, relation, left, right, taken_probability(b, target));
    flow_to(b, target);
    b->block = onward;
}

static void build_switch(Builder *b)
{
    const Activation *activation = b->activation;
    const Step *step = current_step(b);
    uint32_t cases = step->decoded.target_count - 1;
    int32_t *keys = ARENA_NEW(b->arena, int32_t, cases + 1);
    Node *key = source(b, 0);
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < cases; i++) {
        keys[i] = (int32_t)(step->decoded.op == OP_TABLE_SWITCH ? unit_word(step->ip + SWITCH_LOWEST) + i
                                                                : current_word(b, i));
        chosen = node_is_constant(key) && key->value == keys[i] ? i + 1 : chosen;
    }
    if (node_is_constant(key) || !cases) {
        flow_to(b, flow_target(activation->flow, step, chosen));
        return;
    }

    IrBlock *from = b->block;
    uint32_t *successors = ARENA_NEW(b->arena, uint32_t, cases);
    SwitchTable table = {cases, keys, successors};
    add_node(b, IR_SWITCH, IR_VOID, INPUTS(key))->table = arena_copy(b->arena, &table, sizeof(table));
    Map number_of_target = {};
    for (uint32_t i = 0; i <= cases; i++) {
        uint32_t target = flow_target(activation->flow, step, i);
        uintptr_t number = (uintptr_t)map_get(&number_of_target, &activation->flow->steps[target]);
        if (!number) {
            float counted = ((float)count_at(activation, target) + 0.01F) * activation->frequency_per_count;
            continue_in(b, graph_new_block(b->graph, MIN(counted, from->frequency)));
            graph_add_edge(b->graph, from, b->block);
            flow_to(b, target);
            number = from->successor_count;
            map_put(&number_of_target, &activation->flow->steps[target], (void *)number);
        }
        if (i)
            successors[i - 1] = number - 1;
    }
    map_free(&number_of_target);
}

static void build_return(Builder *b, Node *value)
{
    if (b->activation->caller)
        leave_with(b, &b->activation->returns, value);
    else
        add_node(b, IR_RETURN, IR_VOID, value != nullptr, &value);
}

static void build_lock(Builder *b, Node *object)
{
    Activation *activation = b->activation;
    add_null_check(b, object);
    add_with_state(b, IR_LOCK, IR_VOID, INPUTS(object));
    if (!activation->held_locks++ && (activation->code->body->method->access & ACC_SYNCHRONIZED))
        activation->method_lock = object;
}

static void build_unlock(Builder *b, Node *object)
{
    add_null_check(b, object);
    add_with_state(b, IR_UNLOCK, IR_VOID, INPUTS(object));
    bool is_synchronized = b->activation->code->body->method->access & ACC_SYNCHRONIZED;
    if (--b->activation->held_locks < (is_synchronized && current_step(b)->decoded.op == OP_MONITOR_EXIT))
        b->compilation->failure = "unbalanced monitors";
}

static void build_method_unlock(Builder *b)
{
    if (b->activation->held_locks != 1 || !b->activation->method_lock)
        add_trap(b, TRAP_SLOW_CASE); /* after on-stack replacement, only the interpreter knows the object */
    else
        build_unlock(b, b->activation->method_lock);
}

MAY_GC void build_step(Builder *b)
{
    static const Relation integer_relations[] = {IS_EQ, IS_NE, IS_LT, IS_GE, IS_GT, IS_LE};
    const Step *step = current_step(b);
    const Code *code = b->activation->code;
    Op op = step->decoded.op;
    if (arithmetic[op].type) {
        set_result(b, build_arithmetic(b, arithmetic[op]));
        return;
    }
    switch (op) {
    case OP_MOVE:
        set_result(b, source(b, 0));
        break;
    case OP_CONST_32: {
        IrType type = step_result_type(code, step);
        set_result(b, node_constant(b->graph, type,
                                    type == IR_I32 ? (int32_t)current_word(b, 0) : (int64_t)current_word(b, 0)));
        break;
    }
    case OP_CONST_64:
        set_result(b, node_constant(b->graph, step_result_type(code, step),
                                    (int64_t)*(const UnalignedLong *)step->decoded.immediates));
        break;
    case OP_CMP_I64:
    case OP_CMPG_F32:
    case OP_CMPG_F64:
        set_result(b, build_comparison(b, 1));
        break;
    case OP_CMPL_F32:
    case OP_CMPL_F64:
        set_result(b, build_comparison(b, -1));
        break;
    case OP_IF_EQ_I32 ... OP_IF_LE_I64_IMM:
        build_branch(b, integer_relations[(op - OP_IF_EQ_I32) % COUNT_OF(integer_relations)]);
        break;
    case OP_IF_EQ_F32 ... OP_IF_NOT_LE_F64: /* in the order of Relation */
        build_branch(b, (op - OP_IF_EQ_F32) % (OP_IF_EQ_F64 - OP_IF_EQ_F32));
        break;
    case OP_GOTO:
        if (step->site)
            add_poll(b);
        flow_to(b, flow_target(b->activation->flow, step, 0));
        break;
    case OP_TABLE_SWITCH:
    case OP_LOOKUP_SWITCH:
        build_switch(b);
        break;
    case OP_POLL:
        add_poll(b);
        break;
    case OP_RETURN:
        build_return(b, source(b, 0));
        break;
    case OP_RETURN_BOOLEAN:
        build_return(b, add_pure(b, IR_AND, IR_I32, 0, INPUTS(source(b, 0), int_constant(b, 1))));
        break;
    case OP_RETURN_CONST: {
        IrType type = ir_type_of(code->body->method->result_type);
        build_return(b, node_constant(b->graph, type,
                                      type == IR_I32 ? (int32_t)current_word(b, 0) : (int64_t)current_word(b, 0)));
        break;
    }
    case OP_RETURN_VOID:
        build_return(b, nullptr);
        break;
    case OP_THROW:
        add_null_check(b, source(b, 0));
        build_throw(b, source(b, 0), state_before(b));
        break;
    case OP_MONITOR_ENTER:
        build_lock(b, source(b, 0));
        break;
    case OP_MONITOR_EXIT:
        build_unlock(b, source(b, 0));
        break;
    case OP_UNLOCK_METHOD:
        build_method_unlock(b);
        break;
    case OP_CHECK_UNLOCKED:
        if (b->activation->held_locks)
            add_trap(b, TRAP_SLOW_CASE);
        break;
    case OP_COUNT_ENTRY:
    case OP_ENTER_COMPILED:
        if (!b->activation->caller)
            add_counter(b);
        break;
    case OP_TRY_INTRINSIC:
    case OP_COUNT_BLOCK:
    case OP_COUNT_LOOP:
    case OP_PROFILE_RECEIVER:
    case OP_CHECK_STACK: /* the frame has been found small */
        break;
    case OP_LINK_CALL ... OP_CALL_HANDLE:
        build_call(b);
        break;
    default:
        build_memory_step(b);
    }
}
