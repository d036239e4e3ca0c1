/* x86_floats.c: floating-point arithmetic, and conversions between all types. */
#include "jit/x86_generator.h"

static Opcode precision_of(const Node *node)
{
    return sse_precision(width_of(node->type));
}

void x86_generate_float_binary(Generator *g, const Node *node, const Node *left, const Node *right)
{
    static const Opcode opcodes[] = {[IR_ADD] = SSE_ADD, [IR_SUB] = SSE_SUB, [IR_MUL] = SSE_MUL, [IR_DIV] = SSE_DIV};
    Operand source = x86_operand(g, right);
    Opcode opcode = opcodes[node->op] | precision_of(node);
    if (x86_features.has_avx2 && regalloc_locate(g->r, left).kind == OPERAND_REGISTER) {
        opcode |= VEX | (regalloc_use(g->r, left) - XMM0) << VEX_REGISTER_SHIFT;
        x86_emit(g->a, opcode, regalloc_define(g->r, node), source);
    } else {
        x86_emit(g->a, opcode, regalloc_define_over(g->r, node, left), source);
    }
}

void x86_generate_float_sign(Generator *g, const Node *node)
{
    Opcode width = width_of(node->type);
    uint64_t sign = UINT64_C(1) << (width ? 63 : 31);
    Register result = regalloc_define_over(g->r, node, node->inputs[0]);
    x86_load_bits(g->a, RAX, node->op == IR_NEG ? sign : sign - 1);
    x86_move(g->a, width, in_register(SCRATCH_XMM), in_register(RAX));
    x86_emit(g->a, node->op == IR_NEG ? X86_XORPS : X86_ANDPS, result, in_register(SCRATCH_XMM));
}

/* Such instructions keep the rest of their target, so they work in place, where they wait for nothing else. */
static void apply_in_place(Generator *g, const Node *node, Opcode opcode)
{
    Register result = regalloc_define_over(g->r, node, node->inputs[0]);
    x86_emit(g->a, opcode | precision_of(node->inputs[0]), result, in_register(result));
}

void x86_generate_square_root(Generator *g, const Node *node)
{
    apply_in_place(g, node, SSE_SQRT);
}

void x86_generate_round(Generator *g, const Node *node)
{
    enum { RAISES_NOTHING = 8 };
    Register x = regalloc_use(g->r, node->inputs[0]);
    x86_emit_with_immediate(g->a, X86_VROUNDSD | (x - XMM0) << VEX_REGISTER_SHIFT, regalloc_define(g->r, node),
                            in_register(x), (int32_t)node->value | RAISES_NOTHING, 1);
}

/* The processor's minimum and maximum take no care of NaN and of the sign of zero, and both compare as "equal". */
void x86_generate_extreme(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    Operand right = in_register(regalloc_use(g->r, node->inputs[1]));
    Register result = regalloc_define_over(g->r, node, node->inputs[0]);
    Fragment *tie = x86_fragment(a, 0), *not_a_number = x86_fragment(a, 0), *done = x86_label(a);
    x86_emit(a, X86_UCOMISS | (node->type == IR_F64 ? PREFIX_66 : 0), result, right);
    x86_branch(a, IF_EQUAL, tie);
    x86_emit(a, (node->op == IR_MIN ? SSE_MIN : SSE_MAX) | precision_of(node), result, right);
    x86_jump(a, done);
    x86_begin(a, tie);
    x86_branch(a, IF_UNORDERED, not_a_number);
    x86_emit(a, node->op == IR_MIN ? X86_ORPS : X86_ANDPS, result, right);
    x86_jump(a, done);
    x86_begin(a, not_a_number);
    x86_emit(a, SSE_ADD | precision_of(node), result, right);
    x86_begin(a, done);
}

void x86_generate_fused(Generator *g, const Node *node)
{
    Register left = regalloc_use(g->r, node->inputs[0]), right = regalloc_use(g->r, node->inputs[1]);
    x86_emit(g->a, X86_VFMADD231SS | width_of(node->type) | (left - XMM0) << VEX_REGISTER_SHIFT,
             regalloc_define_over(g->r, node, node->inputs[2]), in_register(right));
}

/* The processor gives the least integer for whatever does not fit. Java saturates, and takes NaN to 0 (JLS 5.1.3). */
static void truncate_float(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    const Node *input = node->inputs[0];
    Opcode width = width_of(node->type);
    Register x = regalloc_use(g->r, input), result = regalloc_define(g->r, node);
    Fragment *extreme = x86_fragment(a, 0), *not_a_number = x86_fragment(a, 0), *done = x86_label(a);
    x86_emit(a, SSE_TRUNCATE | precision_of(input) | width, result, in_register(x));
    x86_arithmetic(a, ALU_CMP, width, in_register(result), immediate(1));
    x86_fork(a, IF_OVERFLOW, extreme, done);

    x86_begin(a, extreme);
    x86_move(a, 0, in_register(SCRATCH_XMM), immediate(0));
    x86_emit(a, X86_UCOMISS | (input->type == IR_F64 ? PREFIX_66 : 0), x, in_register(SCRATCH_XMM));
    x86_branch(a, IF_UNORDERED, not_a_number);
    x86_branch(a, IF_BELOW, done);
    x86_emit(a, X86_UNARY | width, DIGIT_NOT, in_register(result));
    x86_jump(a, done);
    x86_begin(a, not_a_number);
    x86_load_bits(a, result, 0);
    x86_begin(a, done);
}

void x86_generate_convert(Generator *g, const Node *node)
{
    const Node *input = node->inputs[0];
    if (ir_type_is_float(input->type)) {
        if (ir_type_is_float(node->type))
            apply_in_place(g, node, SSE_TO_OTHER_PRECISION);
        else
            truncate_float(g, node);
        return;
    }
    Operand x = x86_register_or_memory(g, input);
    Register result = regalloc_define(g->r, node);
    if (ir_type_is_float(node->type)) {
        x86_move(g->a, 0, in_register(result), immediate(0));
        x86_emit(g->a, SSE_FROM_INTEGER | precision_of(node) | width_of(input->type), result, x);
    } else {
        x86_emit(g->a, node->type == IR_I64 ? X86_MOVSXD : X86_LOAD, result, x);
    }
}

void x86_generate_reinterpret(Generator *g, const Node *node)
{
    Operand x = x86_register_or_memory(g, node->inputs[0]);
    x86_move(g->a, width_of(node->type), in_register(regalloc_define(g->r, node)), x);
}
