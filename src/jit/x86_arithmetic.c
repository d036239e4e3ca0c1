/* x86_arithmetic.c: integer arithmetic, but for division. */
#include "jit/x86_generator.h"

static bool is_in_register(const Generator *g, const Node *node)
{
    return !node_floats(node) && value_of(g->r, node)->reg != NO_REGISTER;
}

static void define_as_address(Generator *g, const Node *node, Operand address)
{
    x86_emit(g->a, X86_LEA | width_of(node->type), regalloc_define(g->r, node), address);
}

/* An addition as lea, where that saves a move or a shift. */
static bool try_address_sum(Generator *g, const Node *node, const Node *left, const Node *right)
{
    Register index = NO_REGISTER;
    uint32_t scale = 0;
    if (right->op == IR_SHL && is_folded(g, right)) {
        index = regalloc_use(g->r, right->inputs[0]);
        scale = right->inputs[1]->value;
        define_as_address(g, node,
                          is_small_constant(left) ? at_index(NO_REGISTER, index, scale, (int32_t)left->value)
                                                  : at_index(regalloc_use(g->r, left), index, scale, 0));
        return true;
    }
    if (!is_in_register(g, left) || !(is_small_constant(right) || is_in_register(g, right)))
        return false;
    Register wish = regalloc_wish(value_of(g->r, node));
    if (regalloc_may_overwrite(g->r, left) && (wish == NO_REGISTER || g->r->file.occupied & register_bit(wish)))
        return false;
    Register base = regalloc_use(g->r, left);
    define_as_address(g, node,
                      is_small_constant(right) ? at_base(base, (int32_t)right->value)
                                               : at_index(base, regalloc_use(g->r, right), 0, 0));
    return true;
}

static void multiply_by_constant(Generator *g, const Node *node, const Node *left, int32_t factor)
{
    Opcode width = width_of(node->type);
    if (factor > 0 && !(factor & (factor - 1))) {
        x86_shift(g->a, SHIFT_SHL, width, regalloc_define_over(g->r, node, left), __builtin_ctz(factor));
    } else if (factor == 3 || factor == 5 || factor == 9) {
        Register x = regalloc_use(g->r, left);
        define_as_address(g, node, at_index(x, x, __builtin_ctz(factor - 1), 0));
    } else {
        Operand x = x86_register_or_memory(g, left);
        x86_emit_with_immediate(g->a, X86_IMUL_IMMEDIATE | width, regalloc_define(g->r, node), x, factor, 4);
    }
}

/* Whether the right input of a commutative node makes the better left one, which the result overwrites. */
static bool prefers_swapped(const Generator *g, const Node *node)
{
    const Node *left = node->inputs[0], *right = node->inputs[1];
    if (is_folded(g, right) || (node->op == IR_AND && node_is_constant(right)))
        return false;
    if (is_folded(g, left) || node_floats(left))
        return true;
    if (!regalloc_may_overwrite(g->r, right))
        return false;
    return !regalloc_may_overwrite(g->r, left) || value_of(g->r, right)->reg == regalloc_wish(value_of(g->r, node));
}

void x86_generate_binary(Generator *g, const Node *node)
{
    static const Arithmetic operations[] = {
        [IR_ADD] = ALU_ADD, [IR_SUB] = ALU_SUB, [IR_AND] = ALU_AND, [IR_OR] = ALU_OR, [IR_XOR] = ALU_XOR};
    bool is_swapped = node_has(node, IR_COMMUTES) && prefers_swapped(g, node);
    const Node *left = node->inputs[is_swapped], *right = node->inputs[!is_swapped];
    if (ir_type_is_float(node->type)) {
        x86_generate_float_binary(g, node, left, right);
        return;
    }
    if (node->op == IR_ADD && try_address_sum(g, node, left, right))
        return;
    if (node->op == IR_MUL && is_small_constant(right)) {
        multiply_by_constant(g, node, left, (int32_t)right->value);
        return;
    }
    if (node->op == IR_AND && node_is_constant(right) &&
        (right->value == UINT8_MAX || right->value == UINT16_MAX || right->value == UINT32_MAX)) {
        Operand x = x86_register_or_memory(g, left);
        Opcode opcode = right->value == UINT8_MAX    ? X86_MOVZX_BYTE
                        : right->value == UINT16_MAX ? X86_MOVZX_WORD
                                                     : X86_LOAD;
        x86_emit(g->a, opcode, regalloc_define(g->r, node), x);
        return;
    }
    Operand source = x86_operand(g, right);
    Register result = regalloc_define_over(g->r, node, left);
    if (node->op == IR_MUL)
        x86_emit(g->a, X86_IMUL | width_of(node->type), result, source);
    else
        x86_arithmetic(g->a, operations[node->op], width_of(node->type), in_register(result), source);
}

void x86_generate_negate(Generator *g, const Node *node)
{
    Register result = regalloc_define_over(g->r, node, node->inputs[0]);
    x86_emit(g->a, X86_UNARY | width_of(node->type), DIGIT_NEG, in_register(result));
}

void x86_generate_shift(Generator *g, const Node *node)
{
    static const struct {
        Shift shift;
        Opcode by_any_register;
    } forms[] = {[IR_SHL] = {SHIFT_SHL, X86_SHLX},
                 [IR_SHR] = {SHIFT_SAR, X86_SARX},
                 [IR_USHR] = {SHIFT_SHR, X86_SHRX},
                 [IR_ROTATE_LEFT] = {SHIFT_ROL, 0}};
    const Node *x = node->inputs[0], *count = node->inputs[1];
    Opcode width = width_of(node->type);
    bool keeps_input = is_in_register(g, x) && !regalloc_may_overwrite(g->r, x);
    if (node_is_constant(count) && keeps_input && node->op == IR_ROTATE_LEFT && x86_features.has_bmi2) {
        Operand source = in_register(regalloc_use(g->r, x));
        x86_emit_with_immediate(g->a, X86_RORX | width, regalloc_define(g->r, node), source,
                                (int32_t)-count->value & (width ? 63 : 31), 1);
    } else if (node_is_constant(count) && keeps_input && node->op == IR_SHL && count->value == 1) {
        Register source = regalloc_use(g->r, x);
        define_as_address(g, node, at_index(source, source, 0, 0));
    } else if (node_is_constant(count)) {
        x86_shift(g->a, forms[node->op].shift, width, regalloc_define_over(g->r, node, x),
                  count->value & (width ? 63 : 31));
    } else if (x86_features.has_bmi2 && forms[node->op].by_any_register) {
        Opcode opcode = forms[node->op].by_any_register | width | regalloc_use(g->r, count) << VEX_REGISTER_SHIFT;
        Operand source = x86_register_or_memory(g, x);
        x86_emit(g->a, opcode, regalloc_define(g->r, node), source);
    } else {
        regalloc_reserve(g->r, RCX);
        x86_move(g->a, 0, in_register(RCX), regalloc_locate(g->r, count));
        Register result = regalloc_define_over(g->r, node, x);
        x86_emit(g->a, X86_SHIFT_BY_CL | width, forms[node->op].shift, in_register(result));
    }
}

void x86_generate_bit_count(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    Opcode width = width_of(node->inputs[0]->type);
    Operand x = x86_register_or_memory(g, node->inputs[0]);
    if (x86_features.has_popcnt) {
        x86_emit(a, X86_POPCNT | width, regalloc_define(g->r, node), x);
        return;
    }
    /* Clears the lowest set bit until none is left. */
    Register rest = regalloc_temporary(g->r, GENERAL_REGISTERS), count = regalloc_define_apart(g->r, node);
    Fragment *loop = x86_label(a), *done = x86_label(a);
    x86_move(a, width, in_register(rest), x);
    x86_load_bits(a, count, 0);
    x86_emit(a, X86_TEST | width, rest, in_register(rest));
    x86_fork(a, IF_EQUAL, done, loop);
    x86_begin(a, loop);
    x86_arithmetic(a, ALU_ADD, 0, in_register(count), immediate(1));
    x86_emit(a, X86_LEA | width, RAX, at_base(rest, -1));
    x86_arithmetic(a, ALU_AND, width, in_register(rest), in_register(RAX));
    x86_fork(a, IF_NOT_EQUAL, loop, done);
    x86_begin(a, done);
}

void x86_generate_zero_count(Generator *g, const Node *node)
{
    Opcode width = width_of(node->inputs[0]->type);
    bool is_leading = node->op == IR_LEADING_ZEROS;
    Operand x = x86_register_or_memory(g, node->inputs[0]);
    Register result = regalloc_define(g->r, node);
    if (is_leading ? x86_features.has_lzcnt : x86_features.has_bmi1) {
        x86_emit(g->a, (is_leading ? X86_LZCNT : X86_TZCNT) | width, result, x);
        return;
    }
    /* A bit's index, xor the highest index, is the number of bits above it. */
    int32_t bits = width ? 64 : 32;
    x86_load_bits(g->a, RAX, is_leading ? 2 * bits - 1 : bits);
    x86_emit(g->a, (is_leading ? X86_BSR : X86_BSF) | width, result, x);
    x86_emit(g->a, X86_CMOV | IF_EQUAL, result, in_register(RAX));
    if (is_leading)
        x86_arithmetic(g->a, ALU_XOR, 0, in_register(result), immediate(bits - 1));
}

void x86_generate_reverse_bytes(Generator *g, const Node *node)
{
    x86_emit_short(g->a, X86_BSWAP | width_of(node->type), regalloc_define_over(g->r, node, node->inputs[0]));
}
