/* x86_calls.c: the ways into and out of a compiled frame, as runtime/compiled.h lays them down. */
#include "base/remainder.h"
#include "jit/x86_generator.h"
#include "runtime/compiled_frame.h"

enum { STACK_ALIGNMENT = 16 };

static void compare_with_poll_limit(Assembler *a)
{
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(RSP), THREAD_FIELD(poll_limit));
}

/* A method that calls nothing fits in the slack that its caller's check leaves. */
void x86_generate_prologue(Generator *g)
{
    Assembler *a = g->a;
    x86_begin(a, x86_fragment(a, g->r->graph->entry->frequency));
    if (g->r->has_calls) {
        Fragment *refused = x86_fragment(a, 0), *body = x86_label(a);
        if (g->r->graph->checks_stack) {
            compare_with_poll_limit(a);
            x86_branch(a, IF_BELOW, refused);
        }
        x86_jump(a, body);
        g->sites->to_interpreter = &refused->label;
        x86_begin(a, refused);
        x86_emit(a, X86_INDIRECT, DIGIT_JUMP, THREAD_FIELD(interpret_stub));
        x86_jump(a, nullptr);
        x86_begin(a, body);
    }
    x86_emit_optional(a, X86_LEA | WIDE, RSP, &g->new_bottom, POLICY_EARLY);
}

/* As far_arguments finds it. */
static Operand far_argument(Assembler *a, uint32_t slot)
{
    x86_move(a, WIDE, in_register(RAX), THREAD_FIELD(mapping));
    return at_base(RAX, (int32_t)(slot * sizeof(Slot)));
}

void x86_generate_parameter(Generator *g, const Node *node)
{
    Value *value = value_of(g->r, node);
    if (node->value >= NEAR_ARGUMENT_SLOTS && value->use_count)
        x86_move(g->a, width_of(node->type), regalloc_home(g->r, value), far_argument(g->a, node->value));
}

void x86_generate_return(Generator *g, const Node *node)
{
    if (node->input_count)
        x86_move(g->a, width_of(node->inputs[0]->type), in_register(RAX), regalloc_locate(g->r, node->inputs[0]));
    x86_emit_optional(g->a, X86_LEA | WIDE, RSP, &g->frame, POLICY_EARLY);
    x86_emit_short(g->a, X86_RET, 0);
    x86_jump(g->a, nullptr);
}

static void call_site_stub(Generator *g, SiteKind kind, const Node *node)
{
    x86_emit(g->a, X86_INDIRECT, DIGIT_CALL, THREAD_FIELD(site_stub));
    sites_add(g->sites, kind, node);
}

void x86_exit(Generator *g, SiteKind kind, const Node *node)
{
    call_site_stub(g, kind, node);
    x86_jump(g->a, nullptr);
}

void x86_generate_runtime(Generator *g, const Node *node)
{
    if (node->type != IR_VOID)
        regalloc_define_apart(g->r, node);
    call_site_stub(g, node->op == IR_RUNTIME ? (SiteKind)node->value : SITE_NEW_EXCEPTION, node);
}

/* The object may have moved. Any copy of the address that will be read again must follow it. */
static void renew_address(Generator *g, const Node *address)
{
    Value *value = value_of(g->r, address);
    x86_move(g->a, 0, in_register(RAX), regalloc_locate(g->r, address->inputs[0]));
    x86_emit(g->a, X86_LEA | WIDE, RAX, at_object(RAX, 0));
    if (value->reg != NO_REGISTER)
        x86_move(g->a, WIDE, in_register(value->reg), in_register(RAX));
    x86_emit_optional(g->a, X86_STORE | WIDE, RAX, &value->home, POLICY_EARLY);
    x86_emit_optional(g->a, X86_STORE | WIDE, RAX, &value->home, POLICY_LATE);
}

void x86_slow_path(Generator *g, Fragment *slow, SiteKind kind, const Node *node)
{
    Fragment *rest = x86_label(g->a);
    x86_jump(g->a, rest);
    x86_begin(g->a, slow);
    call_site_stub(g, kind, node);
    for (uint32_t i = 0; kind == SITE_POLL && i < node->input_count; i += 2)
        renew_address(g, node->inputs[i]);
    x86_begin(g->a, rest);
}

static void slow_path_if(Generator *g, X86Condition condition, SiteKind kind, const Node *node)
{
    Fragment *slow = x86_fragment(g->a, 0);
    x86_branch(g->a, condition, slow);
    x86_slow_path(g, slow, kind, node);
}

void x86_generate_poll(Generator *g, const Node *node)
{
    compare_with_poll_limit(g->a);
    slow_path_if(g, IF_BELOW, SITE_POLL, node);
}

void x86_generate_count(Generator *g, const Node *node)
{
    x86_arithmetic(g->a, ALU_SUB, 0, at_base(NO_REGISTER, (int32_t)node->value), immediate(1));
    slow_path_if(g, IF_LESS, SITE_HOT, node);
}

static void call_c(Assembler *a, uintptr_t function)
{
    x86_load_bits(a, RAX, function);
    x86_emit(a, X86_INDIRECT, DIGIT_CALL, in_register(RAX));
}

static void move_volatile_registers(Generator *g, bool saves)
{
    enum { KEPT_BY_C = 1 << RBX | 1 << RBP | 1 << R13 | 1 << R14 | 1 << RAX };
    uint32_t count = 0;
    REGISTERS_FOR_EACH (reg, (g->r->file.occupied | g->r->pinned) & ~(RegisterSet)KEPT_BY_C) {
        Operand place = at_base(RSP, (int32_t)(sizeof(Slot) * count++));
        x86_move(g->a, WIDE, saves ? place : in_register(reg), saves ? in_register(reg) : place);
    }
}

void x86_try_monitor_call(Generator *g, uintptr_t function, Register ref, Register position, Fragment *done,
                          Fragment *refused)
{
    Assembler *a = g->a;
    Operand clearance = immediate(REGISTER_COUNT * sizeof(Slot));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(RSP), clearance);
    move_volatile_registers(g, true);
    x86_emit(a, X86_LEA | WIDE, RAX, at_object(ref, 0));
    x86_move(a, 0, in_register(RDX), in_register(position));
    x86_move(a, WIDE, in_register(RSI), in_register(RAX));
    x86_move(a, WIDE, in_register(RDI), in_register(CURRENT_THREAD));
    call_c(a, function);
    move_volatile_registers(g, false);
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(RSP), clearance);
    x86_emit_with_immediate(a, X86_UNARY_BYTE, DIGIT_TEST, in_register(RAX), 1, 1);
    x86_fork(a, IF_EQUAL, refused, done);
}

/* Below the return address that the call will push. */
static int32_t argument_displacement(uint32_t slot)
{
    return -(int32_t)sizeof(Slot) * ((int32_t)slot + 2);
}

/* Goes to `done` with the result in rax, unless the intrinsic declines. */
static void try_intrinsic(Assembler *a, const Node *call, Fragment *done)
{
    Operand clearance = immediate((int32_t)align_up(call->input_count * sizeof(Slot), STACK_ALIGNMENT));
    Fragment *declined = x86_fragment(a, a->current->frequency / 64);
    x86_move(a, WIDE, in_register(RDI), in_register(CURRENT_THREAD));
    x86_emit(a, X86_LEA | WIDE, RSI, at_base(RSP, argument_displacement(0)));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(RSP), clearance);
    call_c(a, call->value);
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(RSP), clearance);
    x86_emit_with_immediate(a, X86_UNARY_BYTE, DIGIT_TEST, in_register(RDX), 1, 1);
    x86_fork(a, IF_EQUAL, declined, done);
    x86_begin(a, declined);
}

/* Writes the whole slot, so that a load of all of it can be forwarded from the store. */
void x86_store_value(Generator *g, Operand place, const Node *value)
{
    Opcode width = width_of(value->type);
    Operand source = regalloc_locate(g->r, value);
    if (operand_is_memory(source)) {
        x86_move(g->a, width, in_register(RAX), source);
        source = in_register(RAX);
    }
    x86_move(g->a, WIDE, place, source);
}

static void store_arguments(Generator *g, const Node *call)
{
    for (uint32_t i = 1; i < call->input_count; i++) {
        const Node *argument = call->inputs[i];
        if (argument->type == IR_VOID)
            continue;
        if (i > NEAR_ARGUMENT_SLOTS) {
            Operand source = regalloc_locate(g->r, argument);
            x86_move(g->a, width_of(argument->type), far_argument(g->a, i - 1), source);
        } else {
            x86_store_value(g, at_base(RSP, argument_displacement(i - 1)), argument);
        }
    }
}

void x86_generate_call(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    Fragment *done = node->value && node->input_count - 1 <= NEAR_ARGUMENT_SLOTS ? x86_label(a) : nullptr;
    store_arguments(g, node);
    if (done) {
        regalloc_vacate(g->r);
        try_intrinsic(a, node, done);
    }
    x86_move(a, 0, in_register(RAX), regalloc_locate(g->r, node->inputs[0]));
    regalloc_vacate(g->r);
    if (node_is_constant(node->inputs[0]))
        x86_patchable_call(a, g->sites->to_interpreter);
    else
        x86_emit(a, X86_INDIRECT, DIGIT_CALL,
                 at_base(RAX, (int32_t)(offsetof(Code, machine_entry) - offsetof(Code, instructions))));
    x86_emit_data(a, SITE_NOP, 4);
    sites_add(g->sites, SITE_CALL, node);
    if (done)
        x86_begin(a, done);
    if (node->type != IR_VOID && value_of(g->r, node)->use_count)
        x86_move(a, width_of(node->type), in_register(regalloc_define_apart(g->r, node)), in_register(RAX));
}

void x86_generate_float_remainder(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    x86_move(a, WIDE, in_register(RAX), regalloc_locate(g->r, node->inputs[0]));
    x86_move(a, WIDE, in_register(SCRATCH_XMM), regalloc_locate(g->r, node->inputs[1]));
    regalloc_vacate(g->r);
    x86_move(a, WIDE, in_register(XMM0), in_register(RAX));
    x86_move(a, WIDE, in_register(XMM1), in_register(SCRATCH_XMM));
    call_c(a, (uintptr_t)float_remainder);
    x86_move(a, WIDE, in_register(regalloc_define_apart(g->r, node)), in_register(XMM0));
}
