/* verify_instruction.c: the rule of each instruction that names no field or method (JVMS 4.9.1, 4.10.1.9). */
#include "classfile/descriptor.h"
#include "classfile/syntax.h"
#include "classfile/verify_method.h"
#include <string.h>

bool verify_constant(Verifier *verifier, uint32_t index, uint32_t tags)
{
    const ClassFile *file = verifier->file;
    if (LIKELY(index < file->constant_count && tags >> file->tags[index] & 1))
        return true;
    TEXT(name);
    descriptor_print_class_name(&name, file->name->chars);
    return verify_fail(verifier, "Illegal %s %u in class %s",
                       index && index < file->constant_count ? "type at constant pool entry" : "constant pool index",
                       index, text_chars(&name));
}

/* For a letter of bytecode_info. */
static VerifyType operand_type(char letter)
{
    return letter == 'A' ? WANTED_REFERENCE : type_of_letter(letter);
}

/* Pops and pushes what the instruction's row says. */
static bool apply_row(Verifier *verifier, Opcode opcode)
{
    const BytecodeInfo *info = &bytecode_info[opcode];
    for (size_t i = strlen(info->pops); i; i--) {
        if (!state_pop(verifier, operand_type(info->pops[i - 1]), nullptr))
            return false;
    }
    return !*info->pushes || state_push(verifier, type_of_letter(*info->pushes));
}

static VerifyType constant_type(Verifier *verifier, uint32_t index)
{
    switch (verifier->file->tags[index]) {
    case CONSTANT_INTEGER ... CONSTANT_DOUBLE:
        return type_of_letter("IFJD"[verifier->file->tags[index] - CONSTANT_INTEGER]);
    case CONSTANT_CLASS:
        return type_named(SYMBOL("java/lang/Class"));
    case CONSTANT_STRING:
        return type_named(SYMBOL("java/lang/String"));
    case CONSTANT_METHOD_HANDLE:
        return type_named(SYMBOL("java/lang/invoke/MethodHandle"));
    case CONSTANT_METHOD_TYPE:
        return type_named(SYMBOL("java/lang/invoke/MethodType"));
    default:
        return type_of_field(verifier->types, constant_member_descriptor(verifier->file, index));
    }
}

static bool verify_ldc(Verifier *verifier, uint32_t index, bool is_wide)
{
    enum {
        WIDE = 1 << CONSTANT_LONG | 1 << CONSTANT_DOUBLE,
        NARROW = 1 << CONSTANT_INTEGER | 1 << CONSTANT_FLOAT | 1 << CONSTANT_CLASS | 1 << CONSTANT_STRING |
                 1 << CONSTANT_METHOD_HANDLE | 1 << CONSTANT_METHOD_TYPE,
    };
    if (!verify_constant(verifier, index, (is_wide ? WIDE : NARROW) | 1 << CONSTANT_DYNAMIC))
        return false;
    VerifyType type = constant_type(verifier, index);
    return verify_constant(verifier, index, type_is_wide(type) == is_wide ? UINT32_MAX : 0) &&
           state_push(verifier, type);
}

/* Pops null, or an array whose component's descriptor starts with one of `letters`; with any, if that is NULL. */
static bool pop_array(Verifier *verifier, Opcode opcode, const char *letters, VerifyType *array)
{
    if (!state_pop(verifier, WANTED_REFERENCE, array))
        return false;
    if (*array == VERIFY_NULL || (type_is_array(*array) && (!letters || strchr(letters, type_name(*array)->chars[1]))))
        return true;
    TEXT(name);
    bytecode_print_name(&name, opcode);
    return verify_fail_type(verifier, *array, WANTED_ARRAY, "Bad type on operand stack in %s", text_chars(&name));
}

/* In the order of the loads, and of the stores. */
static const char *const element_letters[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};

static bool verify_array_load(Verifier *verifier, Opcode opcode)
{
    VerifyType array;
    const char *letters = element_letters[opcode - BC_IALOAD];
    if (!state_pop(verifier, VERIFY_INT, nullptr) || !pop_array(verifier, opcode, letters, &array))
        return false;
    if (opcode != BC_AALOAD)
        return state_push(verifier, type_of_letter(*letters));
    return state_push(verifier, array == VERIFY_NULL ? VERIFY_NULL : type_component(verifier->types, array));
}

static bool pop_object(Verifier *verifier)
{
    return state_pop(verifier, type_named(SYMBOL("java/lang/Object")), nullptr);
}

static bool verify_array_store(Verifier *verifier, Opcode opcode)
{
    VerifyType array;
    const char *letters = element_letters[opcode - BC_IASTORE];
    return (opcode == BC_AASTORE ? pop_object(verifier) : state_pop(verifier, type_of_letter(*letters), nullptr)) &&
           state_pop(verifier, VERIFY_INT, nullptr) && pop_array(verifier, opcode, letters, &array);
}

static bool verify_swap(Verifier *verifier)
{
    if (!state_shuffle(verifier, 1, 1, false))
        return false;
    VerifyType lower = verifier->stack[verifier->depth], upper = verifier->stack[verifier->depth + 1];
    return state_push(verifier, upper) && state_push(verifier, lower);
}

static bool verify_switch(Verifier *verifier, const Instruction *instruction)
{
    for (uint32_t pc = verifier->pc + 1; pc % 4 && verifier->file->major_version < VERSION_7; pc++) {
        if (verifier->bytecode->code[pc])
            return verify_fail(verifier, "Nonzero padding byte in lookupswitch or tableswitch");
    }
    if (!state_pop(verifier, VERIFY_INT, nullptr))
        return false;
    int64_t previous_key = INT64_MIN;
    int32_t previous_target = instruction->target;
    for (uint32_t i = 0; i < (uint32_t)instruction->value; i++) {
        SwitchCase arm = bytecode_switch_case(verifier->bytecode, verifier->pc, i);
        if (arm.key <= previous_key)
            return verify_fail(verifier, "Bad lookupswitch instruction");
        if (arm.target != previous_target && !state_branches_to(verifier, arm.target))
            return false;
        previous_key = arm.key;
        previous_target = arm.target;
    }
    return state_branches_to(verifier, instruction->target);
}

static bool verify_return(Verifier *verifier, Opcode opcode)
{
    if (opcode == BC_RETURN) {
        if (verifier->result != VERIFY_TOP)
            return verify_fail(verifier, "Method expects a return value");
        return !verifier->is_this_uninitialized || verifier->method->name != SYMBOL("<init>") ||
               verify_fail(verifier, "Constructor must call super() or this() before return");
    }
    VerifyType type;
    if (!state_pop(verifier, operand_type(*bytecode_info[opcode].pops), &type))
        return false;
    if (verifier->result == VERIFY_TOP)
        return verify_fail(verifier, "Method does not expect a return value");
    return type_is_assignable(verifier->types, type, verifier->result) ||
           verify_fail_type(verifier, type, verifier->result, "Bad return type");
}

static bool verify_newarray(Verifier *verifier, uint32_t element)
{
    if (element < TYPE_BOOLEAN || element > TYPE_LONG)
        return verify_fail(verifier, "Illegal newarray instruction");
    const char name[] = {'[', basic_type_info[element].letter, 0};
    return state_pop(verifier, VERIFY_INT, nullptr) && state_push(verifier, type_named(symbol_intern(name)));
}

static bool verify_multianewarray(Verifier *verifier, const Symbol *name, int32_t dimensions)
{
    if (name->chars[0] != '[')
        return verify_fail(verifier, "Illegal constant pool index in multianewarray instruction");
    if (!dimensions || (size_t)dimensions > strspn(name->chars, "["))
        return verify_fail(verifier, "Illegal dimension in multianewarray instruction: %d", dimensions);
    for (; dimensions; dimensions--) {
        if (!state_pop(verifier, VERIFY_INT, nullptr))
            return false;
    }
    return state_push(verifier, type_named(name));
}

/* The instructions whose operand is a Class entry. */
static bool verify_class_use(Verifier *verifier, const Instruction *instruction)
{
    if (!verify_constant(verifier, instruction->index, 1 << CONSTANT_CLASS))
        return false;
    const Symbol *name = constant_text(verifier->file, instruction->index);
    switch (instruction->opcode) {
    case BC_NEW:
        return name->chars[0] == '[' ? verify_fail(verifier, "Illegal new instruction")
                                     : state_push(verifier, type_uninitialized(verifier->pc));
    case BC_ANEWARRAY:
        if (strspn(name->chars, "[") >= MAX_ARRAY_DIMENSIONS)
            return verify_fail(verifier, "Illegal anewarray instruction, array has more than 255 dimensions");
        return state_pop(verifier, VERIFY_INT, nullptr) && state_push(verifier, type_array_of(verifier->types, name));
    case BC_MULTIANEWARRAY:
        return verify_multianewarray(verifier, name, instruction->value);
    default:
        return pop_object(verifier) &&
               state_push(verifier, instruction->opcode == BC_CHECKCAST ? type_named(name) : VERIFY_INT);
    }
}

bool verify_instruction(Verifier *verifier, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    VerifyType type = VERIFY_TOP;
    switch (opcode) {
    case BC_ACONST_NULL:
        return state_push(verifier, VERIFY_NULL);
    case BC_LDC:
    case BC_LDC2_W:
        return verify_ldc(verifier, instruction->index, opcode == BC_LDC2_W);
    case BC_ILOAD ... BC_ALOAD:
        return state_read_local(verifier, instruction->index, operand_type(*bytecode_info[opcode].pushes), &type) &&
               state_push(verifier, type);
    case BC_ISTORE ... BC_ASTORE:
        return state_pop(verifier, operand_type(*bytecode_info[opcode].pops), &type) &&
               state_write_local(verifier, instruction->index, type);
    case BC_IINC:
        return state_read_local(verifier, instruction->index, VERIFY_INT, &type);
    case BC_IALOAD ... BC_SALOAD:
        return verify_array_load(verifier, opcode);
    case BC_IASTORE ... BC_SASTORE:
        return verify_array_store(verifier, opcode);
    case BC_ARRAYLENGTH:
        return pop_array(verifier, opcode, nullptr, &type) && state_push(verifier, VERIFY_INT);
    case BC_POP ... BC_POP2:
        return state_shuffle(verifier, opcode - BC_POP + 1, 0, false);
    case BC_DUP ... BC_DUP2_X2:
        return state_shuffle(verifier, (opcode - BC_DUP) / 3 + 1, (opcode - BC_DUP) % 3, true);
    case BC_SWAP:
        return verify_swap(verifier);
    case BC_IFEQ ... BC_GOTO:
    case BC_IFNULL ... BC_IFNONNULL:
        return apply_row(verifier, opcode) && state_branches_to(verifier, instruction->target);
    case BC_JSR:
    case BC_RET:
        return verify_fail(verifier, "Bad instruction: %02x", verifier->bytecode->code[verifier->pc]);
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH:
        return verify_switch(verifier, instruction);
    case BC_IRETURN ... BC_RETURN:
        return verify_return(verifier, opcode);
    case BC_GETSTATIC ... BC_PUTFIELD:
        return verify_field_access(verifier, instruction);
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return verify_invoke(verifier, instruction);
    case BC_NEWARRAY:
        return verify_newarray(verifier, instruction->index);
    case BC_NEW:
    case BC_ANEWARRAY:
    case BC_MULTIANEWARRAY:
    case BC_CHECKCAST:
    case BC_INSTANCEOF:
        return verify_class_use(verifier, instruction);
    case BC_ATHROW:
        return state_pop(verifier, type_named(SYMBOL("java/lang/Throwable")), nullptr);
    default:
        return apply_row(verifier, opcode);
    }
}
