/* bytecodes.c: the table of instructions, and the one decoder of their operands. */
#include "classfile/bytecodes.h"

#define AS_BYTECODE_INFO(name, length, pops, pushes) {#name, pops, pushes, length},
const BytecodeInfo bytecode_info[BYTECODE_COUNT] = {BYTECODES(AS_BYTECODE_INFO)};

/* Wraps rather than overflows: a target that wrapped is negative, and so outside any code. */
static int32_t branch_target(uint32_t pc, uint32_t offset)
{
    return (int32_t)(pc + offset);
}

static uint32_t switch_operands(uint32_t pc)
{
    return (uint32_t)align_up(pc + 1, 4);
}

static bool decode_switch(const Bytecode *bytecode, uint32_t pc, Instruction *instruction)
{
    bool is_table = instruction->opcode == BC_TABLESWITCH;
    uint32_t cases = switch_operands(pc) + (is_table ? 12 : 8);
    if (cases > bytecode->length)
        return false;
    const uint8_t *operands = bytecode->code + switch_operands(pc);
    int64_t count = (int32_t)read_u32(operands + 4);
    if (is_table)
        count = (int32_t)read_u32(operands + 8) - count + 1;
    int64_t end = cases + count * (is_table ? 4 : 8);
    if (count < (is_table ? 1 : 0) || end > bytecode->length)
        return false;
    instruction->length = (uint32_t)end - pc;
    instruction->value = (int32_t)count;
    instruction->target = branch_target(pc, read_u32(operands));
    return true;
}

static bool decode_wide(const uint8_t *at, uint32_t available, Instruction *instruction)
{
    if (available < 4)
        return false;
    Opcode opcode = at[1];
    *instruction = (Instruction){.opcode = opcode, .length = 4, .index = read_u16(at + 2)};
    if (opcode == BC_IINC && available >= 6) {
        instruction->length = 6;
        instruction->value = (int16_t)read_u16(at + 4);
        return true;
    }
    return (opcode >= BC_ILOAD && opcode <= BC_ALOAD) || (opcode >= BC_ISTORE && opcode <= BC_ASTORE) ||
           opcode == BC_RET;
}

bool bytecode_decode(const Bytecode *bytecode, uint32_t pc, Instruction *instruction)
{
    if (pc >= bytecode->length || bytecode->code[pc] >= BYTECODE_COUNT)
        return false;
    const uint8_t *at = bytecode->code + pc;
    Opcode opcode = *at;
    *instruction = (Instruction){.opcode = opcode, .length = bytecode_info[opcode].length};
    if (instruction->length > bytecode->length - pc)
        return false;
    switch (opcode) {
    case BC_ICONST_M1 ... BC_ICONST_5:
        instruction->opcode = BC_SIPUSH;
        instruction->value = (int32_t)opcode - BC_ICONST_0;
        break;
    case BC_BIPUSH:
        instruction->opcode = BC_SIPUSH;
        instruction->value = (int32_t)(int8_t)at[1];
        break;
    case BC_SIPUSH:
        instruction->value = (int16_t)read_u16(at + 1);
        break;
    case BC_LDC_W:
        instruction->opcode = BC_LDC;
        instruction->index = read_u16(at + 1);
        break;
    case BC_LDC:
    case BC_ILOAD ... BC_ALOAD:
    case BC_ISTORE ... BC_ASTORE:
    case BC_RET:
    case BC_NEWARRAY:
        instruction->index = at[1];
        break;
    case BC_ILOAD_0 ... BC_ALOAD_3:
        instruction->opcode = BC_ILOAD + (opcode - BC_ILOAD_0) / 4;
        instruction->index = (opcode - BC_ILOAD_0) % 4;
        break;
    case BC_ISTORE_0 ... BC_ASTORE_3:
        instruction->opcode = BC_ISTORE + (opcode - BC_ISTORE_0) / 4;
        instruction->index = (opcode - BC_ISTORE_0) % 4;
        break;
    case BC_IINC:
        instruction->index = at[1];
        instruction->value = (int32_t)(int8_t)at[2];
        break;
    case BC_IFEQ ... BC_JSR:
    case BC_IFNULL:
    case BC_IFNONNULL:
        instruction->target = (int32_t)pc + (int16_t)read_u16(at + 1);
        break;
    case BC_GOTO_W:
    case BC_JSR_W:
        instruction->opcode = opcode == BC_GOTO_W ? BC_GOTO : BC_JSR;
        instruction->target = branch_target(pc, read_u32(at + 1));
        break;
    case BC_INVOKEINTERFACE:
    case BC_MULTIANEWARRAY:
        instruction->index = read_u16(at + 1);
        instruction->value = at[3];
        break;
    case BC_LDC2_W:
    case BC_GETSTATIC ... BC_INVOKESTATIC:
    case BC_INVOKEDYNAMIC:
    case BC_NEW:
    case BC_ANEWARRAY:
    case BC_CHECKCAST:
    case BC_INSTANCEOF:
        instruction->index = read_u16(at + 1);
        break;
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH:
        return decode_switch(bytecode, pc, instruction);
    case BC_WIDE:
        return decode_wide(at, bytecode->length - pc, instruction);
    default:
        break;
    }
    return true;
}

SwitchCase bytecode_switch_case(const Bytecode *bytecode, uint32_t pc, uint32_t number)
{
    const uint8_t *operands = bytecode->code + switch_operands(pc);
    if (bytecode->code[pc] == BC_TABLESWITCH)
        return (SwitchCase){(int32_t)(read_u32(operands + 4) + number),
                            branch_target(pc, read_u32(operands + 12 + (size_t)number * 4))};
    const uint8_t *pair = operands + 8 + (size_t)number * 8;
    return (SwitchCase){(int32_t)read_u32(pair), branch_target(pc, read_u32(pair + 4))};
}

void bytecode_print_name(Text *text, Opcode opcode)
{
    for (const char *at = bytecode_info[opcode].name; *at; at++)
        text_printf(text, "%c", *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
}

bool bytecode_is_conditional(Opcode opcode)
{
    return (opcode >= BC_IFEQ && opcode <= BC_IF_ACMPNE) || opcode == BC_IFNULL || opcode == BC_IFNONNULL;
}

bool bytecode_ends_flow(Opcode opcode)
{
    return opcode == BC_GOTO || opcode == BC_GOTO_W || (opcode >= BC_RET && opcode <= BC_RETURN) || opcode == BC_ATHROW;
}
