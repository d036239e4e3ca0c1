/* verify_member.c: the rules of the instructions that name a field or a method (JVMS 4.9, 4.10.1.8, 4.10.1.9). */
#include "classfile/descriptor.h"
#include "classfile/verify_method.h"

typedef struct {
    const Symbol *class_name; /* a call site has its own class's */
    const Symbol *name, *descriptor;
} MemberReference;

static MemberReference member_reference(const ClassFile *file, uint32_t index)
{
    bool has_class = file->tags[index] != CONSTANT_INVOKE_DYNAMIC;
    return (MemberReference){has_class ? constant_text(file, file->constants[index].first) : file->name,
                             constant_member_name(file, index), constant_member_descriptor(file, index)};
}

static bool check_protected(Verifier *verifier, VerifyType receiver, MemberReference member, const char *what)
{
    return type_passes_protected_check(verifier->types, receiver, member.class_name, member.name, member.descriptor) ||
           verify_fail_type(verifier, receiver, type_named(verifier->file->name), "Bad access to protected %s", what);
}

static bool is_own_field(const ClassFile *file, MemberReference field)
{
    for (uint32_t i = 0; i < file->field_count && field.class_name == file->name; i++) {
        if (file->fields[i].name == field.name && file->fields[i].descriptor == field.descriptor)
            return true;
    }
    return false;
}

static bool pop_putfield_receiver(Verifier *verifier, MemberReference field)
{
    VerifyType receiver, holder = type_named(field.class_name);
    if (!state_pop(verifier, VERIFY_TOP, &receiver))
        return false;
    /* A constructor may set its own class's fields before it calls another. */
    if (receiver == VERIFY_UNINITIALIZED_THIS && is_own_field(verifier->file, field))
        return true;
    if (!type_is_assignable(verifier->types, receiver, holder))
        return verify_fail_type(verifier, receiver, holder, "Bad type on operand stack%s",
                                type_is_wide(receiver) ? "" : " in putfield");
    return check_protected(verifier, receiver, field, "data in putfield");
}

bool verify_field_access(Verifier *verifier, const Instruction *instruction)
{
    if (!verify_constant(verifier, instruction->index, 1 << CONSTANT_FIELDREF))
        return false;
    MemberReference field = member_reference(verifier->file, instruction->index);
    VerifyType type = type_of_field(verifier->types, field.descriptor), receiver;
    if (instruction->opcode == BC_GETSTATIC)
        return state_push(verifier, type);
    if (instruction->opcode == BC_PUTSTATIC)
        return state_pop(verifier, type, nullptr);
    if (field.class_name->chars[0] == '[') {
        TEXT(name);
        descriptor_print_class_name(&name, verifier->file->name->chars);
        return verify_fail(verifier, "Expecting reference to class in class %s at constant pool index %u",
                           text_chars(&name), instruction->index);
    }
    if (instruction->opcode == BC_PUTFIELD)
        return state_pop(verifier, type, nullptr) && pop_putfield_receiver(verifier, field);
    return state_pop(verifier, type_named(field.class_name), &receiver) && state_push(verifier, type) &&
           check_protected(verifier, receiver, field, "data in getfield");
}

static bool is_this_or_super(const ClassFile *file, const Symbol *name)
{
    return name == file->name || (file->super_class && name == constant_text(file, file->super_class));
}

static bool verify_constructor_call(Verifier *verifier, MemberReference constructor)
{
    VerifyType receiver, initialized = type_named(constructor.class_name);
    if (!state_pop(verifier, WANTED_REFERENCE, &receiver))
        return false;
    if (receiver == VERIFY_UNINITIALIZED_THIS) {
        if (!is_this_or_super(verifier->file, constructor.class_name))
            return verify_fail(verifier, "Bad <init> method call");
        initialized = type_named(verifier->file->name);
    } else if (type_is_uninitialized(receiver)) {
        /* A frame may name a `new` that comes later, and so has not been checked yet. */
        uint32_t index = read_u16(verifier->bytecode->code + type_new_pc(receiver) + 1);
        if (!verify_constant(verifier, index, 1 << CONSTANT_CLASS))
            return false;
        if (constant_text(verifier->file, index) != constructor.class_name)
            return verify_fail(verifier, "Call to wrong <init> method");
        if (!check_protected(verifier, initialized, constructor, "<init> method"))
            return false;
    } else {
        return verify_fail(verifier, "Bad operand type when invoking <init>");
    }
    /* A constructor that throws leaves its object neither fresh nor initialised: handlers must accept both states. */
    state_replace(verifier, receiver, initialized);
    if (!state_reaches_handlers(verifier))
        return false;
    verifier->is_this_uninitialized &= receiver != VERIFY_UNINITIALIZED_THIS;
    return true;
}

/* JVMS 4.9.2: invokespecial names this class, a superclass or a direct superinterface. */
static bool check_special_class(Verifier *verifier, const Symbol *name, bool is_interface_method)
{
    const ClassFile *file = verifier->file;
    if (is_this_or_super(file, name))
        return true;
    for (uint32_t i = 0; i < file->interfaces.count; i++) {
        if (constant_text(file, file->interfaces.items[i]) == name)
            return true;
    }
    if (!type_is_assignable(verifier->types, type_named(file->name), type_named(name)))
        return verify_fail(verifier,
                           "Bad invokespecial instruction: current class isn't assignable to reference class.");
    return !is_interface_method ||
           verify_fail(verifier,
                       "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

static uint32_t invoke_tags(const ClassFile *file, Opcode opcode)
{
    if (opcode == BC_INVOKEDYNAMIC)
        return 1 << CONSTANT_INVOKE_DYNAMIC;
    if (opcode == BC_INVOKEINTERFACE)
        return 1 << CONSTANT_INTERFACE_METHODREF;
    bool takes_either = opcode != BC_INVOKEVIRTUAL && file->major_version >= VERSION_8;
    return 1 << CONSTANT_METHODREF | takes_either << CONSTANT_INTERFACE_METHODREF;
}

static bool check_invoke_operands(Verifier *verifier, const Instruction *instruction, const MethodTypes *types)
{
    const uint8_t *code = verifier->bytecode->code + verifier->pc;
    if (instruction->opcode == BC_INVOKEDYNAMIC && read_u16(code + 3))
        return verify_fail(verifier, "Third and fourth operand bytes of invokedynamic must be zero");
    if (instruction->opcode != BC_INVOKEINTERFACE)
        return true;
    if ((uint32_t)instruction->value != types->parameter_slots + 1)
        return verify_fail(verifier, "Inconsistent args count operand in invokeinterface");
    return !code[4] || verify_fail(verifier, "Fourth operand byte of invokeinterface must be zero");
}

static bool pop_receiver(Verifier *verifier, Opcode opcode, MemberReference method)
{
    VerifyType receiver;
    switch (opcode) {
    case BC_INVOKESPECIAL:
        return method.name == SYMBOL("<init>") ? verify_constructor_call(verifier, method)
                                               : state_pop(verifier, type_named(verifier->file->name), nullptr);
    case BC_INVOKEVIRTUAL:
        return state_pop(verifier, type_named(method.class_name), &receiver) &&
               check_protected(verifier, receiver, method, "data in invokevirtual");
    case BC_INVOKEINTERFACE:
        return state_pop(verifier, type_named(method.class_name), nullptr);
    default:
        return true;
    }
}

bool verify_invoke(Verifier *verifier, const Instruction *instruction)
{
    const ClassFile *file = verifier->file;
    Opcode opcode = instruction->opcode;
    if (!verify_constant(verifier, instruction->index, invoke_tags(file, opcode)))
        return false;
    MemberReference method = member_reference(file, instruction->index);
    const MethodTypes *types = types_of_method(verifier->types, method.descriptor);
    if (!check_invoke_operands(verifier, instruction, types))
        return false;
    if (method.name->chars[0] == '<') {
        if (opcode != BC_INVOKESPECIAL || method.name != SYMBOL("<init>"))
            return verify_fail(verifier, "Illegal call to internal method");
    } else if (opcode == BC_INVOKESPECIAL &&
               !check_special_class(verifier, method.class_name,
                                    file->tags[instruction->index] == CONSTANT_INTERFACE_METHODREF)) {
        return false;
    }
    for (uint32_t i = types->parameter_count; i; i--) {
        if (!state_pop(verifier, types->parameters[i - 1], nullptr))
            return false;
    }
    return pop_receiver(verifier, opcode, method) &&
           (types->result == VERIFY_TOP || state_push(verifier, types->result));
}
