/* x86_assembler.c: writes instructions into fragments, and notes what is to be filled in later. */
#include "jit/x86_assembler.h"
#include <string.h>

enum { X86_LOAD_IMMEDIATE = 0xB8, X86_ALU_IMMEDIATE = 0x81, X86_ALU_SMALL_IMMEDIATE = 0x83, X86_SHIFT = 0xC1 };

void x86_release(Assembler *a)
{
    VECTOR_FREE(&a->bytes);
    VECTOR_FREE(&a->fixups);
}

/* Where the next instruction goes. */
static inline uint8_t *make_room(Assembler *a)
{
    ASSERT(a->current);
    while (UNLIKELY(a->bytes.capacity - a->bytes.count < 2 * MAX_INSTRUCTION_BYTES))
        a->bytes.items = vector_grow(a->bytes.items, &a->bytes.capacity, 1);
    return a->bytes.items + a->bytes.count;
}

void x86_emit_data(Assembler *a, uint64_t bits, uint32_t bytes)
{
    memcpy(make_room(a), &bits, sizeof bits);
    a->bytes.count += bytes;
}

void x86_emit_with_immediate(Assembler *a, Opcode opcode, uint8_t reg, Operand operand, int32_t value, uint32_t bytes)
{
    uint8_t *end = x86_encode(make_room(a), opcode, reg, operand);
    memcpy(end, &value, sizeof value);
    uint32_t at = end - a->bytes.items;
    a->bytes.count = at + bytes;
    if (operand.kind == OPERAND_HOME)
        VECTOR_PUSH(&a->fixups, (Fixup){at - 1, FIXUP_HOME, .addend = operand.value, .home = operand.home});
    else if (operand.kind == OPERAND_LABEL) /* rip is the instruction's end */
        VECTOR_PUSH(&a->fixups, (Fixup){at - 4, FIXUP_DISTANCE, .addend = operand.value - 4 - (int32_t)bytes,
                                        .label = operand.label});
}

void x86_emit(Assembler *a, Opcode opcode, uint8_t reg, Operand operand)
{
    x86_emit_with_immediate(a, opcode, reg, operand, 0, 0);
}

void x86_emit_short(Assembler *a, Opcode opcode, Register reg)
{
    uint8_t *end = x86_encode_short(make_room(a), opcode, reg);
    a->bytes.count = end - a->bytes.items;
}

void x86_emit_optional(Assembler *a, Opcode opcode, Register reg, const Home *home, HomePolicy policy)
{
    VECTOR_PUSH(&a->fixups, (Fixup){a->bytes.count, FIXUP_OPTIONAL, reg, policy, .opcode = opcode, .home = home});
}

void x86_emit_distance(Assembler *a, Label *label, int32_t addend)
{
    VECTOR_PUSH(&a->fixups, (Fixup){a->bytes.count, FIXUP_DISTANCE, .addend = addend, .label = label});
    x86_emit_data(a, 0, 4);
}

void x86_arithmetic(Assembler *a, Arithmetic operation, Opcode width, Operand target, Operand source)
{
    if (source.kind == OPERAND_IMMEDIATE && fits_int8(source.value))
        x86_emit_with_immediate(a, X86_ALU_SMALL_IMMEDIATE | width, operation, target, source.value, 1);
    else if (source.kind == OPERAND_IMMEDIATE)
        x86_emit_with_immediate(a, X86_ALU_IMMEDIATE | width, operation, target, source.value, 4);
    else if (target.kind == OPERAND_REGISTER)
        x86_emit(a, operation << 3 | 3 | width, target.base, source);
    else
        x86_emit(a, operation << 3 | 1 | width, source.base, target);
}

void x86_shift(Assembler *a, Shift shift, Opcode width, Register reg, uint32_t count)
{
    if (count)
        x86_emit_with_immediate(a, X86_SHIFT | width, shift, in_register(reg), (int32_t)count, 1);
}

void x86_load_bits(Assembler *a, Register reg, uint64_t bits)
{
    if (!bits && !a->keeps_flags) {
        x86_arithmetic(a, ALU_XOR, 0, in_register(reg), in_register(reg));
    } else if (bits > UINT32_MAX && fits_int32((int64_t)bits)) {
        x86_emit_with_immediate(a, X86_STORE_IMMEDIATE | WIDE, 0, in_register(reg), (int32_t)bits, 4);
    } else {
        x86_emit_short(a, X86_LOAD_IMMEDIATE | (bits > UINT32_MAX ? WIDE : 0), reg);
        x86_emit_data(a, bits, bits > UINT32_MAX ? 8 : 4);
    }
}

static void load_xmm(Assembler *a, Opcode width, Register reg, Operand source)
{
    if (source.kind == OPERAND_IMMEDIATE) {
        ASSERT(!source.value);
        x86_emit(a, X86_XORPS, reg, in_register(reg));
    } else if (source.kind == OPERAND_REGISTER) {
        x86_emit(a, source.base >= XMM0 ? X86_MOVAPS : X86_MOVD_TO_XMM | width, reg, source);
    } else {
        x86_emit(a, SSE_LOAD | sse_precision(width), reg, source);
    }
}

static void load_general(Assembler *a, Opcode width, Register reg, Operand source)
{
    if (source.kind == OPERAND_IMMEDIATE)
        x86_load_bits(a, reg, width ? (uint64_t)(int64_t)source.value : (uint32_t)source.value);
    else if (source.kind == OPERAND_REGISTER && source.base >= XMM0)
        x86_emit(a, X86_MOVD_FROM_XMM | width, source.base, in_register(reg));
    else
        x86_emit(a, X86_LOAD | width, reg, source);
}

void x86_move(Assembler *a, Opcode width, Operand target, Operand source)
{
    if (target.kind == OPERAND_REGISTER) {
        if (!operand_is(source, target.base))
            (target.base >= XMM0 ? load_xmm : load_general)(a, width, target.base, source);
    } else if (source.kind == OPERAND_IMMEDIATE) {
        x86_emit_with_immediate(a, X86_STORE_IMMEDIATE | width, 0, target, source.value, 4);
    } else if (source.kind == OPERAND_REGISTER) {
        x86_emit(a, store_opcode(width, source.base), source.base, target);
    } else {
        load_xmm(a, width, SCRATCH_XMM, source);
        x86_emit(a, store_opcode(width, SCRATCH_XMM), SCRATCH_XMM, target);
    }
}

Fragment *x86_fragment(Assembler *a, float frequency)
{
    Fragment *fragment = ARENA_NEW(a->arena, Fragment, 1);
    fragment->frequency = frequency;
    return fragment;
}

Fragment *x86_label(Assembler *a)
{
    return x86_fragment(a, a->current->frequency);
}

void x86_begin(Assembler *a, Fragment *fragment)
{
    if (a->current)
        x86_jump(a, fragment);
    fragment->start = a->bytes.count;
    fragment->first_fixup = a->fixups.count;
    fragment->origin = a->origin;
    fragment->number = a->fragment_count++;
    *(a->last ? &a->last->written_next : &a->first) = fragment;
    a->current = a->last = fragment;
}

void x86_jump(Assembler *a, Fragment *target)
{
    a->current->next = target;
    a->current->end = a->bytes.count;
    a->current->end_fixup = a->fixups.count;
    a->current = nullptr;
}

void x86_fork(Assembler *a, X86Condition condition, Fragment *taken, Fragment *otherwise)
{
    a->current->condition = condition;
    a->current->taken = taken;
    x86_jump(a, otherwise);
}

void x86_branch(Assembler *a, X86Condition condition, Fragment *target)
{
    Fragment *rest = x86_label(a);
    x86_fork(a, condition, target, rest);
    x86_begin(a, rest);
}

void x86_patchable_call(Assembler *a, Label *target)
{
    x86_begin(a, x86_label(a));
    a->current->is_patchable = true;
    x86_emit_short(a, X86_CALL, 0);
    x86_emit_distance(a, target, -(int32_t)sizeof(int32_t));
}
