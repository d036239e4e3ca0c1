/* translate_control.c: comparisons, branches, switches, returns and athrow. */
#include "interp/translator.h"

static Block *block_at(Translator *translator, int32_t pc)
{
    return blocks_at(&translator->blocks, translator->block->context, pc);
}

/* The condition that holds of (b, a) when this one holds of (a, b). */
static Condition commute(Condition condition)
{
    static const Condition commuted[] = {WHEN_EQ, WHEN_NE, WHEN_GT, WHEN_LE, WHEN_LT, WHEN_GE};
    return commuted[condition];
}

/* The branch is taken when the top two values meet `condition`; a NaN counts as `nan_order`, as in fcmp<op>. */
typedef struct {
    Condition condition;
    int nan_order;
} Test;

static void emit_floating_test(Translator *translator, Test test, const int32_t sources[2])
{
    /* With NaN greater, a < b and a <= b are the ordered tests; with NaN less, their mirror images are. */
    static const uint8_t op_for[] = {[WHEN_EQ] = 0, [WHEN_NE] = 1, [WHEN_LT] = 2,
                                     [WHEN_GE] = 3, [WHEN_LE] = 4, [WHEN_GT] = 5};
    bool is_mirrored = test.nan_order < 0;
    Op first = stack_peek(&translator->stack, 0)->type == TYPE_FLOAT ? OP_IF_EQ_F32 : OP_IF_EQ_F64;
    emit(&translator->emitter, first + op_for[is_mirrored ? commute(test.condition) : test.condition], NO_DESTINATION,
         SOURCES(sources[is_mirrored], sources[!is_mirrored]), 0);
}

static void branch(Translator *translator, Test test, int32_t target_pc)
{
    OperandStack *stack = &translator->stack;
    Block *target = block_at(translator, target_pc);
    translator->successor = block_at(translator, (int32_t)translator->block->end_pc);
    if (translator->is_copy) { /* the loop's test again, at its foot: branch to the body, and fall out */
        Block *body = translator->successor;
        translator->successor = target;
        target = body;
        test.condition ^= 1;
    }
    stack_settle(stack, 2);
    translator_reach(translator, target, 2);

    bool is_swapped = !test.nan_order && value_is_immediate(stack_peek(stack, 1));
    const Value *right = stack_peek(stack, is_swapped);
    bool has_immediate = !test.nan_order && value_is_immediate(right);
    int32_t sources[2] = {stack_source(stack, !is_swapped), NO_SLOT};
    if (!has_immediate)
        sources[1] = stack_source(stack, is_swapped);
    if (translator_goes_back(translator, target))
        emit_site(&translator->emitter);
    if (test.nan_order) {
        emit_floating_test(translator, test, sources);
    } else {
        static const Op firsts[2][2] = {{OP_IF_EQ_I32, OP_IF_EQ_I32_IMM}, {OP_IF_EQ_I64, OP_IF_EQ_I64_IMM}};
        Op op =
            firsts[right->type == TYPE_LONG][has_immediate] + (is_swapped ? commute(test.condition) : test.condition);
        emit(&translator->emitter, op, NO_DESTINATION, sources, right->bits);
    }
    emit_word(&translator->emitter, target->number);
    stack_drop(stack, 2);
}

static void branch_on_zero(Translator *translator, Condition condition, int32_t target_pc)
{
    stack_push(&translator->stack, (Value){TYPE_INT, NO_SLOT, 0});
    branch(translator, (Test){condition, 0}, target_pc);
}

static void compare(Translator *translator, Opcode opcode)
{
    static const struct {
        Op op;
        int nan_order;
    } comparisons[] = {{OP_CMP_I64, 0}, {OP_CMPL_F32, -1}, {OP_CMPG_F32, 1}, {OP_CMPL_F64, -1}, {OP_CMPG_F64, 1}};
    Instruction test;
    if (translator_take(translator, BC_IFEQ, BC_IFLE, &test)) {
        branch(translator, (Test){test.opcode - BC_IFEQ, comparisons[opcode - BC_LCMP].nan_order}, test.target);
        return;
    }
    int32_t left = stack_source(&translator->stack, 1);
    int32_t right = stack_source(&translator->stack, 0);
    emit(&translator->emitter, comparisons[opcode - BC_LCMP].op, translator_result(translator, 2, TYPE_INT),
         SOURCES(left, right), 0);
}

static void translate_switch(Translator *translator, const Instruction *instruction)
{
    Emitter *emitter = &translator->emitter;
    const Bytecode *bytecode = translator->body->bytecode;
    int32_t count = instruction->value;
    stack_settle(&translator->stack, 1);
    int32_t source = stack_source(&translator->stack, 0);

    Block **targets = ARENA_NEW(translator->arena, Block *, count + 1);
    bool goes_back = false;
    for (int32_t i = 0; i <= count; i++) {
        int32_t pc = i ? bytecode_switch_case(bytecode, emitter->pc, i - 1).target : instruction->target;
        targets[i] = translator_reach(translator, block_at(translator, pc), 1);
        goes_back |= translator_goes_back(translator, targets[i]);
    }
    if (goes_back)
        emit(emitter, OP_POLL, NO_DESTINATION, nullptr, 0);
    bool is_table = instruction->opcode == BC_TABLESWITCH;
    emit(emitter, is_table ? OP_TABLE_SWITCH : OP_LOOKUP_SWITCH, NO_DESTINATION, &source, 0);
    emit_word(emitter, count);
    emit_word(emitter, is_table ? bytecode_switch_case(bytecode, emitter->pc, 0).key : 0);
    for (int32_t i = 0; i <= count; i++)
        emit_word(emitter, targets[i]->number);
    for (int32_t i = 0; !is_table && i < count; i++)
        emit_word(emitter, bytecode_switch_case(bytecode, emitter->pc, i).key);
}

/* JVMS 6.5 ireturn: the value is narrowed to the method's result type. */
static void translate_return(Translator *translator, Opcode opcode)
{
    Emitter *emitter = &translator->emitter;
    const Method *method = translator->body->method;
    BasicType type = method->result_type;
    if (method->access & ACC_SYNCHRONIZED)
        emit(emitter, OP_UNLOCK_METHOD, NO_DESTINATION, nullptr, 0);
    if (translator->blocks.has_monitors)
        emit(emitter, OP_CHECK_UNLOCKED, NO_DESTINATION, nullptr, 0);
    if (opcode == BC_RETURN) {
        emit(emitter, OP_RETURN_VOID, NO_DESTINATION, nullptr, 0);
        return;
    }
    const Value *value = stack_peek(&translator->stack, 0);
    bool is_narrowed = type == TYPE_BYTE || type == TYPE_CHAR || type == TYPE_SHORT;
    if (value->slot == NO_SLOT && !is_narrowed && basic_type_info[type].slots == 1) {
        emit(emitter, OP_RETURN_CONST, NO_DESTINATION, nullptr, type == TYPE_BOOLEAN ? value->bits & 1 : value->bits);
        return;
    }
    int32_t source = stack_source(&translator->stack, 0);
    if (is_narrowed) {
        Destination narrowed = stack_replace(&translator->stack, 1, TYPE_INT);
        emit(emitter, type == TYPE_BYTE ? OP_I2B : type == TYPE_CHAR ? OP_I2C : OP_I2S, narrowed, &source, 0);
        source = narrowed.slot;
    }
    emit(emitter, type == TYPE_BOOLEAN ? OP_RETURN_BOOLEAN : OP_RETURN, NO_DESTINATION, &source, 0);
}

void translate_control(Translator *translator, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case BC_LCMP ... BC_DCMPG:
        compare(translator, opcode);
        break;
    case BC_IFEQ ... BC_IFLE:
        branch_on_zero(translator, opcode - BC_IFEQ, instruction->target);
        break;
    case BC_IFNULL:
    case BC_IFNONNULL:
        branch_on_zero(translator, opcode - BC_IFNULL, instruction->target);
        break;
    case BC_IF_ICMPEQ ... BC_IF_ICMPLE:
        branch(translator, (Test){opcode - BC_IF_ICMPEQ, 0}, instruction->target);
        break;
    case BC_IF_ACMPEQ:
    case BC_IF_ACMPNE:
        branch(translator, (Test){opcode - BC_IF_ACMPEQ, 0}, instruction->target);
        break;
    case BC_GOTO:
        translator->successor = block_at(translator, instruction->target);
        break;
    case BC_JSR: /* the copy of the subroutine knows where to return, so the address is a dummy */
        stack_push(&translator->stack, (Value){TYPE_INT, NO_SLOT, 0});
        translator->successor = blocks_call_subroutine(&translator->blocks, translator->block, instruction->target);
        break;
    case BC_RET:
        translator->successor =
            blocks_return_from_subroutine(&translator->blocks, translator->block, instruction->index);
        break;
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH:
        translate_switch(translator, instruction);
        break;
    case BC_ATHROW:
        emit(&translator->emitter, OP_THROW, NO_DESTINATION, SOURCES(stack_source(&translator->stack, 0)), 0);
        break;
    default:
        translate_return(translator, opcode);
    }
}
