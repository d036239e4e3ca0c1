/* x86_memory.c: loads, stores, atomic updates, and the card marks of gc/barrier.h. */
#include "gc/barrier.h"
#include "jit/x86_generator.h"

static void load_extended(Assembler *a, BasicType type, Register reg, Operand source)
{
    static const Opcode extensions[TYPE_COUNT] = {[TYPE_BOOLEAN] = X86_MOVSX_BYTE,
                                                  [TYPE_BYTE] = X86_MOVSX_BYTE,
                                                  [TYPE_CHAR] = X86_MOVZX_WORD,
                                                  [TYPE_SHORT] = X86_MOVSX_WORD};
    if (extensions[type])
        x86_emit(a, extensions[type], reg, source);
    else
        x86_move(a, basic_type_info[type].size_log2 == 3 ? WIDE : 0, in_register(reg), source);
}

void x86_generate_address_of(Generator *g, const Node *node)
{
    Register ref = regalloc_use(g->r, node->inputs[0]);
    x86_emit(g->a, X86_LEA | WIDE, regalloc_define(g->r, node), at_object(ref, 0));
}

void x86_generate_load(Generator *g, const Node *node)
{
    Operand place = x86_address(g, node, RAX);
    load_extended(g->a, node->op == IR_LOAD ? node->access.type : TYPE_INT, regalloc_define(g->r, node), place);
}

void x86_generate_narrow(Generator *g, const Node *node)
{
    Operand x = x86_register_or_memory(g, node->inputs[0]);
    load_extended(g->a, (BasicType)node->value, regalloc_define(g->r, node), x);
}

/* The form of a 32-bit opcode that writes as many bytes as the access does. */
static Opcode sized(Opcode opcode, const Node *access)
{
    static const Opcode flags[] = {BYTE_REGISTER, PREFIX_66, 0, WIDE};
    uint32_t size_log2 = basic_type_info[access->access.type].size_log2;
    return (size_log2 ? opcode : opcode & ~1U) | flags[size_log2];
}

static void mark_card_in_rax(Assembler *a)
{
    x86_emit_with_immediate(a, X86_STORE_BYTE_IMMEDIATE, 0, at_index(HEAP_BASE, RAX, 0, -CARD_TABLE_BYTES), CARD_DIRTY,
                            1);
}

static bool needs_card(const Node *access, const Node *stored)
{
    return access->access.type == TYPE_REFERENCE &&
           (access->inputs[0]->type == IR_REF || access->inputs[0]->op == IR_ADDRESS_OF) &&
           !access->access.needs_no_card && !node_is_constant(stored);
}

/* Unsafe does not say whether it writes a field or an element, so it marks both cards. */
static void mark_cards(Generator *g, const Node *access, Operand place, Register base)
{
    Assembler *a = g->a;
    if (access->access.place != PLACE_FIELD) {
        x86_emit(a, X86_LEA | WIDE, RAX, place);
        x86_arithmetic(a, ALU_SUB, WIDE, in_register(RAX), in_register(HEAP_BASE));
        x86_shift(a, SHIFT_SHR, WIDE, RAX, CARD_SHIFT);
        mark_card_in_rax(a);
    }
    if (access->access.place != PLACE_ELEMENT) {
        x86_move(a, 0, in_register(RAX), in_register(base));
        x86_shift(a, SHIFT_SHR, 0, RAX, CARD_SHIFT - REF_SHIFT);
        mark_card_in_rax(a);
    }
}

/* A constant base has no register of its own to be found in again. */
static Register base_for_card(Generator *g, const Node *access, Operand place)
{
    if (access->access.place == PLACE_ELEMENT)
        return NO_REGISTER;
    return place.base == HEAP_BASE ? place.index : regalloc_use(g->r, access->inputs[0]);
}

void x86_generate_store(Generator *g, const Node *node)
{
    const Node *stored = node->inputs[2];
    Operand x = node_is_constant(stored) && (!width_of(stored->type) || fits_int32(stored->value))
                    ? immediate((int32_t)stored->value)
                    : in_register(regalloc_use(g->r, stored));
    Operand place = x86_address(g, node, RAX);
    if (x.kind == OPERAND_IMMEDIATE)
        x86_emit_with_immediate(g->a, sized(X86_STORE_IMMEDIATE, node), 0, place, x.value,
                                MIN(4, 1 << basic_type_info[node->access.type].size_log2));
    else if (x.base >= XMM0)
        x86_move(g->a, width_of(stored->type), place, x);
    else
        x86_emit(g->a, sized(X86_STORE, node), x.base, place);
    if (needs_card(node, stored))
        mark_cards(g, node, place, base_for_card(g, node, place));
}

void x86_generate_atomic(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    const Node *stored = node->inputs[node->input_count - 1];
    Opcode width = width_of(stored->type);
    GUARANTEE(!ir_type_is_float(stored->type));
    Operand place = x86_address(g, node, regalloc_temporary(g->r, GENERAL_REGISTERS));
    Register base = needs_card(node, stored) ? base_for_card(g, node, place) : NO_REGISTER;
    if (node->op == IR_COMPARE_EXCHANGE) {
        Register x = regalloc_use(g->r, stored);
        x86_move(a, width, in_register(RAX), regalloc_locate(g->r, node->inputs[2]));
        x86_emit(a, sized(X86_CMPXCHG, node), x, place);
    } else {
        x86_move(a, width, in_register(RAX), regalloc_locate(g->r, stored));
        x86_emit(a, sized(node->op == IR_SWAP ? X86_XCHG : X86_XADD, node), RAX, place);
    }
    load_extended(a, node->access.type, regalloc_define_apart(g->r, node), in_register(RAX));
    if (needs_card(node, stored))
        mark_cards(g, node, place, base);
}

/* A locked instruction orders as much as mfence does here, and sooner. */
void x86_generate_fence(Generator *g, const Node *node)
{
    enum { UNUSED_STACK_DISPLACEMENT = -120 };
    if (node->value)
        x86_arithmetic(g->a, ALU_ADD, LOCKED, at_base(RSP, UNUSED_STACK_DISPLACEMENT), immediate(0));
}
