/* translate_operation.c: the instructions that always go on to the next: stack, arithmetic, heap and calls. */
#include "base/flags.h"
#include "interp/translator.h"
#include "object/known.h"
#include <string.h>

/* The type that a value has on the operand stack, from a descriptor or a letter of the bytecode table. */
static BasicType stack_type(const char *descriptor)
{
    switch (*descriptor) {
    case 'J':
        return TYPE_LONG;
    case 'F':
        return TYPE_FLOAT;
    case 'D':
        return TYPE_DOUBLE;
    case 'A':
    case 'L':
    case '[':
        return TYPE_REFERENCE;
    default:
        return TYPE_INT;
    }
}

static const ClassFile *file_of(const Translator *translator)
{
    return translator->body->pool->file;
}

static void push_constant(Translator *translator, BasicType type, Slot value)
{
    stack_push(&translator->stack, (Value){type, NO_SLOT, value.bits});
}

/* Emits an op whose sources are the top of the stack, in order. `result` is a descriptor, or empty for none. */
static void emit_over_stack(Translator *translator, Op op, const char *result, uint64_t immediates)
{
    uint32_t count = op_info[op].sources;
    int32_t sources[3] = {};
    for (uint32_t i = 0; i < count; i++)
        sources[i] = stack_source(&translator->stack, count - 1 - i);
    Destination destination = NO_DESTINATION;
    if (*result)
        destination = translator_result(translator, count, stack_type(result));
    else
        stack_drop(&translator->stack, count);
    emit(&translator->emitter, op, destination, sources, immediates);
}

static void swap_top(OperandStack *stack)
{
    Value top = *stack_peek(stack, 0);
    *stack_peek(stack, 0) = *stack_peek(stack, 1);
    *stack_peek(stack, 1) = top;
}

#define BY_TYPE(bytecode, op) [BC_I##bytecode] = OP_##op##_I32, [BC_L##bytecode] = OP_##op##_I64
#define BY_ANY_TYPE(name) BY_TYPE(name, name), [BC_F##name] = OP_##name##_F32, [BC_D##name] = OP_##name##_F64
static const Unit arithmetic_ops[] = {
    BY_ANY_TYPE(ADD),  BY_ANY_TYPE(SUB),  BY_ANY_TYPE(MUL),    BY_ANY_TYPE(DIV),  BY_ANY_TYPE(REM), BY_ANY_TYPE(NEG),
    BY_TYPE(SHL, SHL), BY_TYPE(SHR, SHR), BY_TYPE(USHR, USHR), BY_TYPE(AND, AND), BY_TYPE(OR, OR),  BY_TYPE(XOR, XOR),
};
static_assert(OP_ADD_I32_IMM == OP_ADD_I32 + 1, "an op is followed by its form with an immediate");

static void arithmetic(Translator *translator, Opcode opcode)
{
    OperandStack *stack = &translator->stack;
    const char *result = bytecode_info[opcode].pushes;
    Op op = arithmetic_ops[opcode];
    if ((*result != 'I' && *result != 'J') || op_info[op].sources == 1) {
        emit_over_stack(translator, op, result, 0);
        return;
    }
    bool is_subtraction = opcode == BC_ISUB || opcode == BC_LSUB;
    bool commutes = opcode >= BC_IAND || (opcode < BC_IDIV && !is_subtraction);
    if (commutes && value_is_immediate(stack_peek(stack, 1)))
        swap_top(stack);
    int32_t immediate = (int32_t)stack_peek(stack, 0)->bits;
    bool divides = op_info[op].effects & FX_SITE;
    if (!value_is_immediate(stack_peek(stack, 0)) || (divides && immediate <= 0) ||
        (is_subtraction && immediate == INT32_MIN)) {
        emit_over_stack(translator, op, result, 0);
        return;
    }
    stack_drop(stack, 1);
    if (is_subtraction)
        emit_over_stack(translator, opcode == BC_ISUB ? OP_ADD_I32_IMM : OP_ADD_I64_IMM, result, (uint32_t)-immediate);
    else
        emit_over_stack(translator, op + 1, result, (uint32_t)immediate);
}

static void load_constant(Translator *translator, uint32_t index)
{
    static const BasicType number_types[] = {TYPE_INT, TYPE_FLOAT, TYPE_LONG, TYPE_DOUBLE};
    const ClassFile *file = file_of(translator);
    ConstantTag tag = file->tags[index];
    if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE)
        push_constant(translator, number_types[tag - CONSTANT_INTEGER], (Slot){.bits = constant_number(file, index)});
    else
        emit_over_stack(translator, OP_LINK_CONSTANT,
                        tag == CONSTANT_DYNAMIC ? constant_member_descriptor(file, index)->chars : "A", 0);
}

static void store_local(Translator *translator, uint32_t local)
{
    int32_t slot = translator_local(translator, local);
    stack_vacate(&translator->stack, slot, 1);
    stack_copy_value(&translator->stack, stack_peek(&translator->stack, 0), slot);
    stack_drop(&translator->stack, 1);
}

static void increment_local(Translator *translator, uint32_t local, int32_t amount)
{
    int32_t slot = translator_local(translator, local);
    stack_vacate(&translator->stack, slot, 0);
    emit(&translator->emitter, OP_ADD_I32_IMM, (Destination){slot, false}, &slot, (uint32_t)amount);
}

static void profile_receiver(Translator *translator, int32_t slot)
{
    if (flags.UseCompiler)
        emit(&translator->emitter, OP_PROFILE_RECEIVER, NO_DESTINATION, &slot, 0);
}

/* Emits a list op over the top `slots` JVM slots. A long or a double is listed twice, to fill both of its slots. */
static void emit_list_over_stack(Translator *translator, Op op, uint32_t slots, const char *result)
{
    OperandStack *stack = &translator->stack;
    int32_t sources[UINT8_MAX + 2];
    uint32_t values = stack_count_values(stack, 0, slots);
    uint32_t count = 0;
    for (uint32_t below = values; below--;) {
        sources[count++] = stack_source(stack, below);
        if (basic_type_info[stack_peek(stack, below)->type].slots == 2)
            sources[count++] = stack_source(stack, below);
    }
    /* A void call has a destination too, since a method handle may send it to a method with a result. */
    bool is_void = *result == 'V';
    Destination destination =
        is_void ? stack_replace(stack, values, TYPE_INT) : translator_result(translator, values, stack_type(result));
    stack_drop(stack, is_void);
    Opcode opcode = translator->body->bytecode->code[translator->emitter.pc];
    if (count && (opcode == BC_INVOKEVIRTUAL || opcode == BC_INVOKEINTERFACE))
        profile_receiver(translator, sources[0]);
    emit_list(&translator->emitter, op, destination, sources, count);
}

static void invoke(Translator *translator, Opcode opcode, uint32_t index)
{
    const ClassFile *file = file_of(translator);
    const Symbol *descriptor = constant_member_descriptor(file, index);
    if (opcode == BC_INVOKESPECIAL && descriptor == SYMBOL("()V") &&
        constant_member_name(file, index) == SYMBOL("<init>") &&
        constant_text(file, file->constants[index].first) == known.Object->name) {
        const Class *holder = translator->body->method->holder;
        bool can_have_finalizer = holder->has_finalizer || !(holder->access & ACC_FINAL) ||
                                  translator->body->method->name != SYMBOL("<init>");
        if (can_have_finalizer)
            emit_over_stack(translator, OP_INIT_OBJECT, "", 0);
        else
            stack_drop(&translator->stack, 1);
        return;
    }
    bool has_receiver = opcode != BC_INVOKESTATIC && opcode != BC_INVOKEDYNAMIC;
    emit_list_over_stack(translator, OP_LINK_CALL, descriptor_parameter_slots(descriptor->chars) + has_receiver,
                         descriptor_result(descriptor->chars));
}

static void push_fixed_constant(Translator *translator, Opcode opcode)
{
    if (opcode >= BC_DCONST_0)
        push_constant(translator, TYPE_DOUBLE, slot_of_double(opcode - BC_DCONST_0));
    else if (opcode >= BC_FCONST_0)
        push_constant(translator, TYPE_FLOAT, slot_of_float((float)(opcode - BC_FCONST_0)));
    else
        push_constant(translator, TYPE_LONG, slot_of_long(opcode - BC_LCONST_0));
}

void translate_operation(Translator *translator, const Instruction *instruction)
{
    OperandStack *stack = &translator->stack;
    Opcode opcode = instruction->opcode;
    uint32_t index = instruction->index;
    const char *pushes = bytecode_info[opcode].pushes;
    switch (opcode) {
    case BC_NOP:
        break;
    case BC_ACONST_NULL:
        push_constant(translator, TYPE_REFERENCE, slot_of_object(nullptr));
        break;
    case BC_LCONST_0 ... BC_DCONST_1:
        push_fixed_constant(translator, opcode);
        break;
    case BC_SIPUSH:
        push_constant(translator, TYPE_INT, slot_of_int(instruction->value));
        break;
    case BC_LDC:
    case BC_LDC2_W:
        load_constant(translator, index);
        break;
    case BC_ILOAD ... BC_ALOAD:
        stack_push(stack, (Value){stack_type(pushes), translator_local(translator, index), 0});
        break;
    case BC_ISTORE ... BC_ASTORE:
        store_local(translator, index);
        break;
    case BC_IINC:
        increment_local(translator, index, instruction->value);
        break;
    case BC_IALOAD ... BC_SALOAD:
        emit_over_stack(translator, OP_LOAD_I32 + (opcode - BC_IALOAD), pushes, 0);
        break;
    case BC_IASTORE ... BC_SASTORE:
        emit_over_stack(translator, OP_STORE_I32 + (opcode - BC_IASTORE), pushes, 0);
        break;
    case BC_POP:
    case BC_POP2:
        stack_drop(stack, stack_count_values(stack, 0, 1 + opcode - BC_POP));
        break;
    case BC_DUP ... BC_DUP2_X2:
        stack_duplicate(stack, 1 + (opcode - BC_DUP) / 3, (opcode - BC_DUP) % 3);
        break;
    case BC_SWAP:
        swap_top(stack);
        break;
    case BC_IADD ... BC_LXOR:
        arithmetic(translator, opcode);
        break;
    case BC_I2L ... BC_I2S:
        emit_over_stack(translator, OP_I2L + (opcode - BC_I2L), pushes, 0);
        break;
    case BC_GETSTATIC:
    case BC_GETFIELD:
        emit_over_stack(translator, opcode == BC_GETFIELD ? OP_LINK_GET_FIELD : OP_LINK_GET_STATIC,
                        constant_member_descriptor(file_of(translator), index)->chars, 0);
        break;
    case BC_PUTSTATIC:
        emit_over_stack(translator, OP_LINK_PUT_STATIC, "", 0);
        break;
    case BC_PUTFIELD:
        swap_top(stack);
        emit_over_stack(translator, OP_LINK_PUT_FIELD, "", 0);
        break;
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        invoke(translator, opcode, index);
        break;
    case BC_NEW:
        emit_over_stack(translator, OP_LINK_NEW, pushes, 0);
        break;
    case BC_NEWARRAY:
        emit_over_stack(translator, OP_NEW_ARRAY, pushes, meta_address(known.array_of[index]));
        break;
    case BC_ANEWARRAY:
        emit_over_stack(translator, OP_LINK_NEW_ARRAY, pushes, 0);
        break;
    case BC_MULTIANEWARRAY:
        emit_list_over_stack(translator, OP_NEW_MULTI_ARRAY, instruction->value, "A");
        break;
    case BC_ARRAYLENGTH:
        emit_over_stack(translator, OP_ARRAY_LENGTH, pushes, 0);
        break;
    case BC_CHECKCAST:
        profile_receiver(translator, stack_source(stack, 0));
        emit(&translator->emitter, OP_LINK_CHECK_CAST, NO_DESTINATION, SOURCES(stack_source(stack, 0)), 0);
        break;
    case BC_INSTANCEOF:
        emit_over_stack(translator, OP_LINK_INSTANCE_OF, pushes, 0);
        break;
    case BC_MONITORENTER:
    case BC_MONITOREXIT:
        emit_over_stack(translator, opcode == BC_MONITORENTER ? OP_MONITOR_ENTER : OP_MONITOR_EXIT, pushes, 0);
        break;
    default:
        fatal("the translator was given %s", bytecode_info[opcode].name);
    }
}
