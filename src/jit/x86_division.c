/* x86_division.c: integer division. By a constant it is a multiplication (Granlund and Montgomery, "Division by
 * invariant integers using multiplication", section 5). */
#include "jit/range.h"
#include "jit/x86_generator.h"

/* These leave x / divisor in rax, for a positive divisor. `spare` is rdx if x is wide. */

static void divide_by_power_of_two(Assembler *a, Opcode width, Register x, uint32_t exponent)
{
    uint32_t bits = width ? 64 : 32;
    x86_move(a, width, in_register(RAX), in_register(x));
    if (!exponent)
        return;
    /* A negative x is first raised by divisor - 1, so that the shift rounds toward zero. */
    if (exponent > 1)
        x86_shift(a, SHIFT_SAR, width, RAX, bits - 1);
    x86_shift(a, SHIFT_SHR, width, RAX, bits - exponent);
    x86_arithmetic(a, ALU_ADD, width, in_register(RAX), in_register(x));
    x86_shift(a, SHIFT_SAR, width, RAX, exponent);
}

static void divide_by_multiplying(Assembler *a, Opcode width, Register x, uint64_t divisor, Register spare)
{
    uint32_t bits = width ? 64 : 32, log = 64 - __builtin_clzll(divisor - 1);
    x86_load_bits(a, RAX, (uint64_t)(((unsigned __int128)1 << (bits - 1 + log)) / divisor) + 1);
    if (width) {
        /* The multiplier's top bit is set, so the signed product lacks 2^64 * x. */
        x86_emit(a, X86_UNARY | WIDE, DIGIT_IMUL, in_register(x));
        x86_emit(a, X86_LEA | WIDE, RAX, at_index(RDX, x, 0, 0));
        x86_shift(a, SHIFT_SAR, WIDE, RAX, log - 1);
    } else {
        x86_emit(a, X86_MOVSXD, spare, in_register(x));
        x86_emit(a, X86_IMUL | WIDE, RAX, in_register(spare));
        x86_shift(a, SHIFT_SAR, WIDE, RAX, bits - 1 + log);
    }
}

/* That quotient was rounded down, so a negative x's is one too low. */
static void round_toward_zero(Assembler *a, Opcode width, Register x, Register spare)
{
    x86_move(a, width, in_register(spare), in_register(x));
    x86_shift(a, SHIFT_SAR, width, spare, width ? 63 : 31);
    x86_arithmetic(a, ALU_SUB, width, in_register(RAX), in_register(spare));
}

static void divide_by_constant(Generator *g, const Node *node, int64_t divisor)
{
    Assembler *a = g->a;
    Opcode width = width_of(node->type);
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    bool is_power_of_two = !(magnitude & (magnitude - 1));
    Register spare = RDX;
    if (width && !is_power_of_two)
        regalloc_reserve(g->r, RDX);
    Register x = regalloc_use(g->r, node->inputs[0]);
    if (!width && !is_power_of_two)
        spare = regalloc_temporary(g->r, GENERAL_REGISTERS);
    if (is_power_of_two)
        divide_by_power_of_two(a, width, x, __builtin_ctzll(magnitude));
    else
        divide_by_multiplying(a, width, x, magnitude, spare);
    if (!is_power_of_two && range_of_node(node->inputs[0]).low < 0)
        round_toward_zero(a, width, x, spare);

    if (node->op == IR_DIV) {
        if (divisor < 0)
            x86_emit(a, X86_UNARY | width, DIGIT_NEG, in_register(RAX));
        x86_move(a, width, in_register(regalloc_define(g->r, node)), in_register(RAX));
        return;
    }
    if (is_power_of_two) {
        x86_shift(a, SHIFT_SHL, width, RAX, __builtin_ctzll(magnitude));
    } else if (magnitude <= INT32_MAX) {
        x86_emit_with_immediate(a, X86_IMUL_IMMEDIATE | width, RAX, in_register(RAX), (int32_t)magnitude, 4);
    } else {
        x86_load_bits(a, spare, magnitude);
        x86_emit(a, X86_IMUL | width, RAX, in_register(spare));
    }
    x86_arithmetic(a, ALU_SUB, width, in_register(regalloc_define_over(g->r, node, node->inputs[0])), in_register(RAX));
}

/* idiv faults on the least value over -1, where Java wraps (JVMS 6.5 idiv). */
static void divide_if_by_minus_one(Assembler *a, Opcode width, Operand divisor, Fragment *done)
{
    Fragment *by_minus_one = x86_fragment(a, 0), *otherwise = x86_label(a);
    x86_arithmetic(a, ALU_CMP, width, divisor, immediate(-1));
    x86_fork(a, IF_EQUAL, by_minus_one, otherwise);
    x86_begin(a, by_minus_one);
    x86_emit(a, X86_UNARY | width, DIGIT_NEG, in_register(RAX));
    x86_load_bits(a, RDX, 0);
    x86_jump(a, done);
    x86_begin(a, otherwise);
}

void x86_generate_division(Generator *g, const Node *node)
{
    if (node_is_constant(node->inputs[1]) && node->inputs[1]->value) {
        divide_by_constant(g, node, node->inputs[1]->value);
        return;
    }
    Assembler *a = g->a;
    Opcode width = width_of(node->type);
    regalloc_reserve(g->r, RDX);
    Operand divisor = x86_register_or_memory(g, node->inputs[1]);
    x86_move(a, width, in_register(RAX), x86_operand(g, node->inputs[0]));

    Fragment *done = x86_label(a);
    if (range_of_node(node->inputs[1]).low < 0)
        divide_if_by_minus_one(a, width, divisor, done);
    x86_emit_short(a, X86_CDQ | width, 0);
    x86_emit(a, X86_UNARY | width, DIGIT_IDIV, divisor);
    x86_begin(a, done);
    x86_move(a, width, in_register(regalloc_define(g->r, node)), in_register(node->op == IR_DIV ? RAX : RDX));
}

void x86_generate_multiply_high(Generator *g, const Node *node)
{
    regalloc_reserve(g->r, RDX);
    Operand factor = x86_register_or_memory(g, node->inputs[1]);
    x86_move(g->a, WIDE, in_register(RAX), x86_operand(g, node->inputs[0]));
    x86_emit(g->a, X86_UNARY | WIDE, DIGIT_IMUL, factor);
    x86_move(g->a, WIDE, in_register(regalloc_define(g->r, node)), in_register(RDX));
}
