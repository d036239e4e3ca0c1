/* x86_vector.c: a VECTOR_LOOP in AVX2. Like a call, it takes its inputs from below rsp and leaves no register alone. */
#include "jit/vector_loop.h"
#include "jit/x86_generator.h"

enum {
    PACKED = VEX | VEX_256 | PREFIX_66 | MAP_0F,
    PACKED_38 = VEX | VEX_256 | PREFIX_66 | MAP_0F38,
    VECTOR_LOAD = VEX | VEX_256 | PREFIX_F3 | MAP_0F | 0x6F,
    VECTOR_STORE = VEX | VEX_256 | PREFIX_F3 | MAP_0F | 0x7F,
    VECTOR_ZERO_UPPER = VEX | MAP_0F | 0x77,
    INDEX = RCX,
    LAST_INDEX = RDX,
};

/* By the lane's size; 0 where there is no such instruction. */
static const Opcode integer_opcodes[IR_OP_COUNT][4] = {
    [IR_ADD] = {PACKED | 0xFC, PACKED | 0xFD, PACKED | 0xFE, PACKED | 0xD4},
    [IR_SUB] = {PACKED | 0xF8, PACKED | 0xF9, PACKED | 0xFA, PACKED | 0xFB},
    [IR_MUL] = {0, PACKED | 0xD5, PACKED_38 | 0x40, 0},
    [IR_AND] = {PACKED | 0xDB, PACKED | 0xDB, PACKED | 0xDB, PACKED | 0xDB},
    [IR_OR] = {PACKED | 0xEB, PACKED | 0xEB, PACKED | 0xEB, PACKED | 0xEB},
    [IR_XOR] = {PACKED | 0xEF, PACKED | 0xEF, PACKED | 0xEF, PACKED | 0xEF},
    [IR_SHL] = {0, PACKED | 0x71, PACKED | 0x72, PACKED | 0x73},
    [IR_USHR] = {0, 0, PACKED | 0x72, PACKED | 0x73},
    [IR_SHR] = {0, 0, PACKED | 0x72, 0},
};
static const uint8_t shift_digits[IR_OP_COUNT] = {[IR_USHR] = 2, [IR_SHR] = 4, [IR_SHL] = 6};
static const Opcode floating_opcodes[IR_OP_COUNT] = {
    [IR_ADD] = SSE_ADD, [IR_SUB] = SSE_SUB, [IR_MUL] = SSE_MUL, [IR_DIV] = SSE_DIV, [IR_SQRT] = SSE_SQRT};
static const Opcode broadcast_opcodes[] = {PACKED_38 | 0x78, PACKED_38 | 0x79, PACKED_38 | 0x58, PACKED_38 | 0x59};
static const Register array_registers[MAX_VECTOR_ARRAYS] = {RSI, RDI, R8, R9, R10, R11, RBX, R14};

static Opcode opcode_for(const VectorProgram *program, IrOp op)
{
    if (!program->is_floating)
        return integer_opcodes[op][program->lane_size_log2];
    return floating_opcodes[op] ? floating_opcodes[op] | VEX | VEX_256 | (program->lane_size_log2 == 3 ? PREFIX_66 : 0)
                                : 0;
}

bool vector_has_operation(const VectorProgram *program, IrOp op)
{
    return x86_features.has_avx2 && opcode_for(program, op);
}

static Operand input_place(uint32_t input)
{
    return at_base(RSP, -(int32_t)sizeof(Slot) * (int32_t)(input + 1));
}

static void emit_three(Assembler *a, Opcode opcode, uint32_t target, uint32_t left, uint32_t right)
{
    x86_emit(a, opcode | left << VEX_REGISTER_SHIFT, XMM0 + target, in_register(XMM0 + right));
}

static void prepare(Assembler *a, const VectorProgram *program)
{
    for (uint32_t i = 0; i < program->array_count; i++) {
        Register pointer = array_registers[i];
        x86_move(a, 0, in_register(pointer), input_place(program->arrays[i].base));
        x86_emit(a, X86_MOVSXD, RAX, input_place(program->arrays[i].offset));
        x86_emit(a, X86_LEA | WIDE, pointer, at_object(pointer, ARRAY_BASE_OFFSET));
        x86_emit(a, X86_LEA | WIDE, pointer, at_index(pointer, RAX, program->lane_size_log2, 0));
    }
    for (uint32_t i = 0; i < program->step_count; i++) {
        if (program->steps[i].op == IR_PARAMETER)
            x86_emit(a, broadcast_opcodes[program->lane_size_log2], XMM0 + i, input_place(program->steps[i].left));
        else if (program->steps[i].op == IR_PHI)
            emit_three(a, opcode_for(program, IR_XOR), i, i, i);
    }
}

static void emit_step(Assembler *a, const VectorProgram *program, uint32_t number)
{
    VectorStep step = program->steps[number];
    if (step.op == IR_LOAD || step.op == IR_STORE)
        x86_emit(a, step.op == IR_LOAD ? VECTOR_LOAD : VECTOR_STORE, XMM0 + (step.op == IR_LOAD ? number : step.right),
                 at_index(array_registers[step.left], INDEX, program->lane_size_log2, 0));
    else if (step.op == IR_PHI)
        emit_three(a, opcode_for(program, IR_ADD), number, number, step.right);
    else if (shift_digits[step.op])
        x86_emit_with_immediate(a, opcode_for(program, step.op) | number << VEX_REGISTER_SHIFT, shift_digits[step.op],
                                in_register(XMM0 + step.left), step.right, 1);
    else if (step.op != IR_PARAMETER)
        emit_three(a, opcode_for(program, step.op), number, step.op == IR_SQRT ? 0 : step.left, step.right);
}

/* A sum is the last step. */
static void total_lanes(Assembler *a, const VectorProgram *program)
{
    Opcode width = program->lane_size_log2 == 3 ? WIDE : 0;
    x86_emit(a, VECTOR_STORE, XMM0 + program->step_count - 1, at_base(RSP, -VECTOR_BYTES));
    x86_move(a, width, in_register(RAX), at_base(RSP, -VECTOR_BYTES));
    for (int32_t lane = 1 << program->lane_size_log2; lane < VECTOR_BYTES; lane += 1 << program->lane_size_log2)
        x86_arithmetic(a, ALU_ADD, width, in_register(RAX), at_base(RSP, lane - VECTOR_BYTES));
    x86_move(a, WIDE, THREAD_FIELD(vector_sum), in_register(RAX));
}

void x86_generate_vector_loop(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    const VectorProgram *program = node->program;
    int32_t lanes = VECTOR_BYTES >> program->lane_size_log2;
    for (uint32_t i = 0; i < node->input_count; i++)
        x86_store_value(g, input_place(i), node->inputs[i]);
    regalloc_vacate(g->r);
    prepare(a, program);
    x86_move(a, WIDE, in_register(INDEX), input_place(0));
    x86_move(a, WIDE, in_register(LAST_INDEX), input_place(1));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(LAST_INDEX), immediate(lanes));

    Fragment *turn = x86_fragment(a, 16 * a->current->frequency), *poll = x86_fragment(a, 15 * a->current->frequency);
    Fragment *done = x86_label(a);
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(INDEX), in_register(LAST_INDEX));
    x86_fork(a, IF_GREATER, done, turn);
    x86_begin(a, turn);
    for (uint32_t i = 0; i < program->step_count; i++)
        emit_step(a, program, i);
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(INDEX), immediate(lanes));
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(INDEX), in_register(LAST_INDEX));
    x86_fork(a, IF_GREATER, done, poll);
    x86_begin(a, poll);
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(RSP), THREAD_FIELD(poll_limit));
    x86_fork(a, IF_NOT_BELOW, turn, done);

    x86_begin(a, done);
    if (program->steps[program->step_count - 1].op == IR_PHI)
        total_lanes(a, program);
    x86_emit_short(a, VECTOR_ZERO_UPPER, 0);
    x86_move(a, 0, in_register(regalloc_define_apart(g->r, node)), in_register(INDEX));
}
