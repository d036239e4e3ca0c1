/* x86_operands.c: turns inputs into operands, and decides which nodes become part of their only user. */
#include "jit/x86_generator.h"

static bool is_only_used_by(const Allocator *r, const Node *input, const Node *user)
{
    return input->block == user->block && value_of(r, input)->use_count == 1;
}

static bool is_movable_load(const Allocator *r, const Node *input, const Node *user)
{
    if (!is_only_used_by(r, input, user))
        return false;
    return input->op == IR_ARRAY_LENGTH || (input->op == IR_LOAD && !input->access.is_volatile &&
                                            value_of(r, input)->epoch == value_of(r, user)->epoch);
}

static bool fold_load(Allocator *r, const Node *input, const Node *user)
{
    return value_of(r, input)->is_folded =
               is_movable_load(r, input, user) &&
               (input->op == IR_ARRAY_LENGTH || basic_type_info[input->access.type].size_log2 >= 2);
}

static bool fold_into_equality(Allocator *r, const Node *input, int64_t constant, const Node *user)
{
    if (input->op == IR_LOAD && basic_type_info[input->access.type].size_log2 == 0)
        return constant >= 0 && constant <= INT8_MAX && is_movable_load(r, input, user);
    return !constant && (input->op == IR_AND || input->op == IR_IS_SUBTYPE) && is_only_used_by(r, input, user);
}

static void fold_into_comparison(Allocator *r, const Node *user)
{
    const Node *left = user->inputs[0], *right = user->inputs[1];
    if (ir_type_is_float(left->type))
        return;
    if (user->relation <= IS_NE && node_is_constant(right) && fold_into_equality(r, left, right->value, user))
        value_of(r, left)->is_folded = true;
    else if (!fold_load(r, right, user))
        fold_load(r, left, user);
}

static bool fold_scaling(Allocator *r, const Node *input, const Node *user)
{
    return value_of(r, input)->is_folded = input->op == IR_SHL && is_only_used_by(r, input, user) &&
                                           node_is_constant(input->inputs[1]) && (uint64_t)input->inputs[1]->value <= 3;
}

/* Whether the two make a zero-extending load. */
static bool masks_whole_load(const Node *load, const Node *mask)
{
    if (load->op != IR_LOAD || !node_is_constant(mask))
        return false;
    uint32_t size_log2 = basic_type_info[load->access.type].size_log2;
    return size_log2 < 2 && mask->value == (size_log2 ? UINT16_MAX : UINT8_MAX);
}

void x86_choose_folds(Allocator *r, const Node *user)
{
    switch (user->op) {
    case IR_GUARD:
    case IR_BRANCH:
    case IR_SELECT:
        fold_into_comparison(r, user);
        break;
    case IR_ADD:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        if (user->op == IR_ADD && (fold_scaling(r, user->inputs[1], user) || fold_scaling(r, user->inputs[0], user)))
            break;
        if (user->op == IR_AND && masks_whole_load(user->inputs[0], user->inputs[1]))
            value_of(r, user->inputs[0])->is_folded = is_movable_load(r, user->inputs[0], user);
        else if (!fold_load(r, user->inputs[1], user) && !node_is_constant(user->inputs[1]))
            fold_load(r, user->inputs[0], user);
        break;
    case IR_SUB:
        fold_load(r, user->inputs[1], user);
        break;
    case IR_CONVERT:
        if (!ir_type_is_float(user->inputs[0]->type))
            fold_load(r, user->inputs[0], user);
        break;
    default:
        break;
    }
}

Operand x86_address(Generator *g, const Node *access, Register scratch)
{
    const Node *base = access->inputs[0];
    if (access->op == IR_ARRAY_LENGTH)
        return at_object(regalloc_use(g->r, base), offsetof(Array, length));
    const Node *index = access->inputs[1];
    uint32_t scale = access->access.scale;
    int64_t displacement = access->value;
    GUARANTEE(fits_int32(displacement));
    Register index_register = NO_REGISTER;
    if (is_small_constant(index) && fits_int32(displacement + index->value * (1 << scale)))
        displacement += index->value * (1 << scale);
    else
        index_register = regalloc_use(g->r, index);

    if (base->type != IR_REF && is_small_constant(base) && fits_int32(displacement + base->value))
        return at_index(NO_REGISTER, index_register, scale, (int32_t)(displacement + base->value));
    Register base_register = base->op == IR_THREAD ? CURRENT_THREAD : regalloc_use(g->r, base);
    if (base->type != IR_REF)
        return at_index(base_register, index_register, scale, (int32_t)displacement);
    if (access->access.base_may_be_null) {
        x86_emit(g->a, X86_LEA | WIDE, scratch, at_object(base_register, 0));
        x86_emit(g->a, X86_TEST, base_register, in_register(base_register));
        x86_emit(g->a, X86_CMOV | IF_EQUAL | WIDE, scratch, in_register(base_register));
        return at_index(scratch, index_register, scale, (int32_t)displacement);
    }
    if (index_register == NO_REGISTER)
        return at_object(base_register, (int32_t)displacement);
    /* The index is the later to be known, as a rule, so it stays off this instruction's path. */
    x86_emit(g->a, X86_LEA | WIDE, scratch, at_object(base_register, 0));
    return at_index(scratch, index_register, scale, (int32_t)displacement);
}

Operand x86_operand(Generator *g, const Node *input)
{
    if (is_folded(g, input))
        return x86_address(g, input, RAX);
    Operand operand = regalloc_use_any(g->r, input);
    if (operand.kind == OPERAND_IMMEDIATE && ir_type_is_float(input->type))
        return in_register(regalloc_use(g->r, input));
    return operand;
}

Operand x86_register_or_memory(Generator *g, const Node *input)
{
    Operand operand = x86_operand(g, input);
    return operand.kind == OPERAND_IMMEDIATE ? in_register(regalloc_use(g->r, input)) : operand;
}

Operand x86_register_or_immediate(Generator *g, const Node *input)
{
    return is_small_constant(input) ? immediate((int32_t)input->value) : in_register(regalloc_use(g->r, input));
}
