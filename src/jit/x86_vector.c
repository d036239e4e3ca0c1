/* x86_vector.c: a VECTOR_LOOP in AVX2 or AVX-512. Like a call, it takes its inputs from below rsp and leaves no
 * register alone. With AVX-512 a last, masked turn takes the indexes that do not fill a vector. */
#include "jit/vector_loop.h"
#include "jit/x86_generator.h"

enum {
    PACKED = PREFIX_66 | MAP_0F,
    PACKED_38 = PREFIX_66 | MAP_0F38,
    PACKED_3A = PREFIX_66 | MAP_0F3A,
    VECTOR_LOAD = MAP_0F | 0x6F,
    VECTOR_STORE = MAP_0F | 0x7F,
    AND_NOT = PACKED | 0xDF,
    SHUFFLE_WORDS = PACKED | 0x70,
    SHUFFLE_QUARTERS = PACKED_3A | 0x43 | EVEX_512,
    SHUFFLE_HALVES = PACKED_3A | 0x46,
    ZERO_UPPER = VEX | MAP_0F | 0x77,
    SET_MASK = VEX | PREFIX_F2 | MAP_0F | 0x92 | WIDE,
    INDEX = RCX,
    LAST_INDEX = RDX,
    OTHER_SPARE = MAX_VECTOR_STEPS,
    SPARE,
};

/* By the lane's size; 0 where there is no such instruction, and EVEX_512 where only AVX-512 has it. */
static const Opcode integer_opcodes[IR_OP_COUNT][4] = {
    [IR_PARAMETER] = {PACKED_38 | 0x78, PACKED_38 | 0x79, PACKED_38 | 0x58, PACKED_38 | 0x59},
    [IR_ADD] = {PACKED | 0xFC, PACKED | 0xFD, PACKED | 0xFE, PACKED | 0xD4},
    [IR_SUB] = {PACKED | 0xF8, PACKED | 0xF9, PACKED | 0xFA, PACKED | 0xFB},
    [IR_MUL] = {0, PACKED | 0xD5, PACKED_38 | 0x40, PACKED_38 | 0x40 | EVEX_512},
    [IR_AND] = {PACKED | 0xDB, PACKED | 0xDB, PACKED | 0xDB, PACKED | 0xDB},
    [IR_OR] = {PACKED | 0xEB, PACKED | 0xEB, PACKED | 0xEB, PACKED | 0xEB},
    [IR_XOR] = {PACKED | 0xEF, PACKED | 0xEF, PACKED | 0xEF, PACKED | 0xEF},
    [IR_SHL] = {0, PACKED | 0x71, PACKED | 0x72, PACKED | 0x73},
    [IR_USHR] = {0, 0, PACKED | 0x72, PACKED | 0x73},
    [IR_SHR] = {0, 0, PACKED | 0x72, PACKED | 0x72 | EVEX_512},
    [IR_BIT_COUNT] = {0, 0, PACKED_38 | 0x55 | EVEX_512, PACKED_38 | 0x55 | EVEX_512},
    [IR_CONVERT] = {0, 0, PREFIX_F3 | MAP_0F | 0x5B, PACKED | 0x7A | EVEX_512},
    [IR_MIN] = {0, 0, PACKED_38 | 0x39, PACKED_38 | 0x39 | EVEX_512},
    [IR_MAX] = {0, 0, PACKED_38 | 0x3D, PACKED_38 | 0x3D | EVEX_512},
};
static const Opcode floating_opcodes[IR_OP_COUNT][4] = {
    [IR_ADD] = {0, 0, SSE_ADD, SSE_ADD | PREFIX_66},
    [IR_SUB] = {0, 0, SSE_SUB, SSE_SUB | PREFIX_66},
    [IR_MUL] = {0, 0, SSE_MUL, SSE_MUL | PREFIX_66},
    [IR_DIV] = {0, 0, SSE_DIV, SSE_DIV | PREFIX_66},
    [IR_MIN] = {0, 0, SSE_MIN, SSE_MIN | PREFIX_66},
    [IR_MAX] = {0, 0, SSE_MAX, SSE_MAX | PREFIX_66},
    [IR_SQRT] = {0, 0, SSE_SQRT, SSE_SQRT | PREFIX_66},
    [IR_ROUND] = {0, 0, 0, PACKED_3A | 0x09},
    [IR_CONVERT] = {0, 0, MAP_0F | 0x5B, PREFIX_F3 | MAP_0F | 0xE6 | EVEX_512},
};
static const uint8_t shift_digits[IR_OP_COUNT] = {[IR_USHR] = 2, [IR_SHR] = 4, [IR_SHL] = 6};
static const Register array_registers[MAX_VECTOR_ARRAYS] = {RSI, RDI, R8, R9, R10, R11, RBX, R14};

uint32_t vector_bytes(void)
{
    return x86_features.has_avx512 ? 64 : x86_features.has_avx2 ? 32 : 0;
}

/* The instruction for whole vectors, or 0. Only AVX-512 tells by WIDE what size of lane is meant. */
static Opcode at_full_width(Opcode opcode, bool is_wide)
{
    if (!opcode || !x86_features.has_avx512)
        return !opcode || opcode & EVEX_512 ? 0 : opcode | VEX | VEX_256;
    return opcode | VEX | EVEX_512 | (is_wide ? WIDE : 0);
}

static uint32_t element_size_log2(const VectorProgram *program, uint32_t array)
{
    return basic_type_info[program->arrays[array].type].size_log2;
}

static Opcode access_opcode(const VectorProgram *program, VectorStep step)
{
    static const uint8_t resizings[3][4] = {{0, 0x20, 0x21, 0x22}, {0, 0, 0x23, 0x24}, {0, 0, 0, 0x25}};
    enum { UNSIGNED = 0x10 };
    uint32_t lane = program->lane_size_log2, element = element_size_log2(program, step.left);
    if (element == lane) {
        Opcode prefix = lane < 2 && x86_features.has_avx512 ? PREFIX_F2 : PREFIX_F3;
        return at_full_width((step.op == IR_LOAD ? VECTOR_LOAD : VECTOR_STORE) | prefix, lane & 1);
    }
    Opcode resizing = resizings[element][lane];
    if (step.op == IR_STORE)
        return at_full_width(PREFIX_F3 | MAP_0F38 | (resizing + UNSIGNED) | EVEX_512, false);
    return at_full_width(PACKED_38 | (resizing + (program->arrays[step.left].type == TYPE_CHAR ? UNSIGNED : 0)), false);
}

static Opcode opcode_for(const VectorProgram *program, VectorStep step)
{
    if (step.op == IR_LOAD || step.op == IR_STORE)
        return access_opcode(program, step);
    uint32_t lane = program->lane_size_log2;
    return at_full_width((step.is_floating ? floating_opcodes : integer_opcodes)[step.op][lane], lane == 3);
}

bool vector_has_step(const VectorProgram *program, VectorStep step)
{
    return opcode_for(program, step);
}

static Operand input_place(uint32_t input)
{
    return at_base(RSP, -(int32_t)sizeof(Slot) * (int32_t)(input + 1));
}

static Operand vector(uint32_t number)
{
    return in_register(XMM0 + number);
}

static void emit_three(Assembler *a, Opcode opcode, uint32_t target, uint32_t left, uint32_t right)
{
    x86_emit(a, opcode | left << VEX_REGISTER_SHIFT, XMM0 + target, vector(right));
}

static void prepare(Assembler *a, const VectorProgram *program)
{
    for (uint32_t i = 0; i < program->array_count; i++) {
        Register pointer = array_registers[i];
        x86_move(a, 0, in_register(pointer), input_place(program->arrays[i].base));
        if (program->arrays[i].is_raw) {
            x86_emit(a, X86_LEA | WIDE, RAX, at_object(pointer, 0));
            x86_emit(a, X86_TEST, pointer, in_register(pointer));
            x86_emit(a, (X86_CMOV + IF_NOT_EQUAL) | WIDE, pointer, in_register(RAX));
            x86_arithmetic(a, ALU_ADD, WIDE, in_register(pointer), input_place(program->arrays[i].offset));
            continue;
        }
        x86_emit(a, X86_MOVSXD, RAX, input_place(program->arrays[i].offset));
        x86_emit(a, X86_LEA | WIDE, pointer, at_object(pointer, ARRAY_BASE_OFFSET));
        x86_emit(a, X86_LEA | WIDE, pointer, at_index(pointer, RAX, element_size_log2(program, i), 0));
    }
    for (uint32_t i = 0; i < program->step_count; i++)
        if (program->steps[i].op == IR_PARAMETER)
            x86_emit(a, opcode_for(program, program->steps[i]), XMM0 + i, input_place(program->steps[i].left));
    if (program->gathers)
        x86_emit(a, at_full_width(X86_MOVAPS, false), XMM0 + program->step_count - 1, vector(program->gathering_start));
}

/* JVMS 6.5 f2i. The instruction gives the least integer for NaN and for what is too large. So NaN is first made 0, as
 * the minimum and the maximum both do; and a negative result of a positive number is then inverted. */
static void emit_truncation(Assembler *a, const VectorProgram *program, uint32_t result, VectorStep step)
{
    bool is_wide = program->lane_size_log2 == 3;
    Opcode precision = is_wide ? PREFIX_66 : 0, exclusive_or = opcode_for(program, (VectorStep){.op = IR_XOR});
    emit_three(a, exclusive_or, SPARE, SPARE, SPARE);
    emit_three(a, at_full_width(SSE_MAX | precision, is_wide), result, step.left, SPARE);
    emit_three(a, at_full_width(SSE_MIN | precision, is_wide), SPARE, step.left, SPARE);
    emit_three(a, at_full_width(SSE_ADD | precision, is_wide), SPARE, SPARE, result);
    x86_emit(a, opcode_for(program, step), XMM0 + result, vector(SPARE));
    emit_three(a, at_full_width(AND_NOT, is_wide), SPARE, SPARE, result);
    x86_emit_with_immediate(a, opcode_for(program, (VectorStep){.op = IR_SHR}) | (Opcode)SPARE << VEX_REGISTER_SHIFT,
                            shift_digits[IR_SHR], vector(SPARE), is_wide ? 63 : 31, 1);
    emit_three(a, exclusive_or, result, result, SPARE);
}

/* The minimum and maximum of floats give their second operand for NaN and for two zeros, so both orders are taken.
 * Their union is NaN or -0 if either is; for a maximum, subtracting what they differ in then makes +0 of -0. */
static void emit_binary(Assembler *a, const VectorProgram *program, uint32_t result, VectorStep step, Opcode mask)
{
    bool is_extreme = step.is_floating && (step.op == IR_MIN || step.op == IR_MAX);
    if (is_extreme)
        emit_three(a, opcode_for(program, step), OTHER_SPARE, step.right, step.left);
    emit_three(a, opcode_for(program, step) | mask, result, step.left, step.right);
    if (!is_extreme)
        return;
    emit_three(a, opcode_for(program, (VectorStep){.op = IR_XOR}), SPARE, OTHER_SPARE, result);
    emit_three(a, opcode_for(program, (VectorStep){.op = IR_OR}) | mask, result, result, OTHER_SPARE);
    if (step.op == IR_MAX)
        emit_three(a, opcode_for(program, (VectorStep){IR_SUB, .is_floating = true}) | mask, result, result, SPARE);
}

/* `mask` is EVEX_MASKED or 0. Lanes that it leaves out may hold anything, but are neither stored nor gathered. */
static void emit_turn(Assembler *a, const VectorProgram *program, Opcode mask)
{
    for (uint32_t number = 0; number < program->step_count; number++) {
        VectorStep step = program->steps[number];
        Opcode opcode = opcode_for(program, step);
        if (step.op == IR_LOAD || step.op == IR_STORE) {
            bool loads = step.op == IR_LOAD;
            x86_emit(a, opcode | mask | (mask && loads ? EVEX_ZEROING : 0), XMM0 + (loads ? number : step.right),
                     at_index(array_registers[step.left], INDEX, element_size_log2(program, step.left), 0));
        } else if (shift_digits[step.op]) {
            x86_emit_with_immediate(a, opcode | number << VEX_REGISTER_SHIFT, shift_digits[step.op], vector(step.left),
                                    step.right, 1);
        } else if (step.op == IR_ROUND) {
            x86_emit_with_immediate(a, opcode, XMM0 + number, vector(step.left), step.right, 1);
        } else if (step.op == IR_CONVERT && !step.is_floating) {
            emit_truncation(a, program, number, step);
        } else if (step.op == IR_SQRT || step.op == IR_CONVERT || step.op == IR_BIT_COUNT) {
            x86_emit(a, opcode, XMM0 + number, vector(step.left));
        } else if (step.op != IR_PARAMETER) {
            emit_binary(a, program, number, step, step.left == number ? mask : 0);
        }
    }
}

/* Takes the indexes from INDEX to the end, which are fewer than the lanes. */
static void emit_masked_turn(Assembler *a, const VectorProgram *program, Fragment *done)
{
    x86_move(a, WIDE, in_register(LAST_INDEX), input_place(1));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(LAST_INDEX), in_register(INDEX));
    x86_branch(a, IF_NOT_GREATER, done);
    x86_load_bits(a, RAX, 1);
    x86_emit(a, X86_SHLX | WIDE | LAST_INDEX << VEX_REGISTER_SHIFT, RAX, in_register(RAX));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(RAX), immediate(1));
    x86_emit(a, SET_MASK, 1, in_register(RAX));
    emit_turn(a, program, EVEX_MASKED);
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(INDEX), in_register(LAST_INDEX));
}

/* Combines each part of the vector with the part that a shuffle brings next to it, from halves down to lanes. */
static void total_lanes(Assembler *a, const VectorProgram *program)
{
    enum { SWAP_PAIRS = 0x4E, SWAP_NEIGHBOURS = 0xB1, SWAP_HALVES = 1 };
    uint32_t total = program->step_count - 1;
    for (uint32_t part_bytes = vector_bytes() / 2; part_bytes >> program->lane_size_log2; part_bytes /= 2) {
        Opcode shuffle = part_bytes < 16 ? SHUFFLE_WORDS
                                         : (x86_features.has_avx512 ? SHUFFLE_QUARTERS : SHUFFLE_HALVES) |
                                               total << VEX_REGISTER_SHIFT;
        int32_t order = part_bytes == 32 || part_bytes == 8            ? SWAP_PAIRS
                        : part_bytes == 16 && !x86_features.has_avx512 ? SWAP_HALVES
                                                                       : SWAP_NEIGHBOURS;
        x86_emit_with_immediate(a, at_full_width(shuffle, false), XMM0 + SPARE, vector(total), order, 1);
        VectorStep step = program->steps[total];
        step.right = SPARE;
        emit_binary(a, program, total, step, 0);
    }
    x86_emit(a, VEX | X86_MOVD_FROM_XMM | WIDE, XMM0 + total, THREAD_FIELD(vector_sum));
}

void x86_generate_vector_loop(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    const VectorProgram *program = node->program;
    int32_t lanes = (int32_t)vector_bytes() >> program->lane_size_log2;
    for (uint32_t i = 0; i < node->input_count; i++)
        x86_store_value(g, input_place(i), node->inputs[i]);
    regalloc_vacate(g->r);
    prepare(a, program);
    x86_move(a, WIDE, in_register(INDEX), input_place(0));
    x86_move(a, WIDE, in_register(LAST_INDEX), input_place(1));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(LAST_INDEX), immediate(lanes));

    Fragment *turn = x86_fragment(a, 16 * a->current->frequency), *poll = x86_fragment(a, 15 * a->current->frequency);
    Fragment *rest = x86_label(a), *done = x86_label(a);
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(INDEX), in_register(LAST_INDEX));
    x86_fork(a, IF_GREATER, rest, turn);
    x86_begin(a, turn);
    emit_turn(a, program, 0);
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(INDEX), immediate(lanes));
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(INDEX), in_register(LAST_INDEX));
    x86_fork(a, IF_GREATER, rest, poll);
    x86_begin(a, poll);
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(RSP), THREAD_FIELD(poll_limit));
    x86_fork(a, IF_NOT_BELOW, turn, done);

    x86_begin(a, rest);
    if (x86_features.has_avx512)
        emit_masked_turn(a, program, done);
    x86_begin(a, done);
    if (program->gathers)
        total_lanes(a, program);
    x86_emit_short(a, ZERO_UPPER, 0);
    x86_move(a, 0, in_register(regalloc_define_apart(g->r, node)), in_register(INDEX));
}
