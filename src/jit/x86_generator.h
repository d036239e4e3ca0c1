/* x86_generator.h: what the files that select instructions share. Each x86_generate_* writes the code of one node. */
#ifndef TENURE_JIT_X86_GENERATOR_H
#define TENURE_JIT_X86_GENERATOR_H
#include "jit/x86_sites.h"
#include "threads/thread.h"

/* The exit of the latest guard, which the next may share. */
typedef struct {
    Fragment *fragment;
    const Node *guard;
    uint32_t version;
} TrapExit;

typedef struct {
    Assembler *a;
    Allocator *r;
    Sites *sites;
    Home frame;      /* the return address; its optional instruction pops the frame */
    Home new_bottom; /* rsp, as seen on entry; its optional instruction pushes the frame */
    TrapExit last_exit;
} Generator;

#define THREAD_FIELD(field) at_base(CURRENT_THREAD, offsetof(Thread, field))

static inline Operand at_object(Register ref, int32_t displacement)
{
    return at_index(HEAP_BASE, ref, REF_SHIFT, displacement);
}

static inline bool is_folded(const Generator *g, const Node *node)
{
    return value_of(g->r, node)->is_folded;
}

static inline bool is_small_constant(const Node *node)
{
    return node_is_constant(node) && !ir_type_is_float(node->type) && fits_int32(node->value);
}

/* x86_addresses.c */
void x86_share_addresses(Graph *graph);

/* x86_operands.c */
void x86_choose_folds(Allocator *r, const Node *user);

/* The place that a LOAD, an ARRAY_LENGTH or a node like a STORE names. It may be in terms of `scratch`. */
Operand x86_address(Generator *g, const Node *access, Register scratch);

/* An input as a register, memory or an integer's immediate. A folded load may take rax. */
Operand x86_operand(Generator *g, const Node *input);

/* Likewise, but never an immediate; and never memory. */
Operand x86_register_or_memory(Generator *g, const Node *input);
Operand x86_register_or_immediate(Generator *g, const Node *input);

/* x86_arithmetic.c */
void x86_generate_binary(Generator *g, const Node *node);
void x86_generate_negate(Generator *g, const Node *node);
void x86_generate_shift(Generator *g, const Node *node);
void x86_generate_bit_count(Generator *g, const Node *node);
void x86_generate_zero_count(Generator *g, const Node *node);
void x86_generate_reverse_bytes(Generator *g, const Node *node);

/* x86_division.c */
void x86_generate_division(Generator *g, const Node *node);
void x86_generate_multiply_high(Generator *g, const Node *node);

/* x86_floats.c */
void x86_generate_float_binary(Generator *g, const Node *node, const Node *left, const Node *right);
void x86_generate_float_sign(Generator *g, const Node *node);
void x86_generate_square_root(Generator *g, const Node *node);
void x86_generate_round(Generator *g, const Node *node);
void x86_generate_extreme(Generator *g, const Node *node);
void x86_generate_fused(Generator *g, const Node *node);
void x86_generate_convert(Generator *g, const Node *node);
void x86_generate_reinterpret(Generator *g, const Node *node);

/* x86_memory.c */
void x86_generate_address_of(Generator *g, const Node *node);
void x86_generate_load(Generator *g, const Node *node);
void x86_generate_narrow(Generator *g, const Node *node);
void x86_generate_store(Generator *g, const Node *node);
void x86_generate_atomic(Generator *g, const Node *node);
void x86_generate_fence(Generator *g, const Node *node);

/* x86_objects.c */
void x86_generate_class_of(Generator *g, const Node *node);
void x86_generate_is_subtype(Generator *g, const Node *node);
void x86_generate_find_interface(Generator *g, const Node *node);
void x86_generate_new(Generator *g, const Node *node);
void x86_generate_lock(Generator *g, const Node *node);
void x86_generate_unlock(Generator *g, const Node *node);

/* Leaves IF_EQUAL true if an IS_SUBTYPE is 1. */
void x86_test_subtype(Generator *g, const Node *node);

/* x86_control.c */
void x86_generate_select(Generator *g, const Node *node);
void x86_generate_guard(Generator *g, const Node *node);
void x86_generate_branch(Generator *g, const Node *node);
void x86_generate_switch(Generator *g, const Node *node);
void x86_define_as_condition(Generator *g, const Node *node, X86Condition condition);

/* x86_vector.c */
void x86_generate_vector_loop(Generator *g, const Node *node);

/* x86_calls.c */
void x86_store_value(Generator *g, Operand place, const Node *value);
void x86_generate_prologue(Generator *g);
void x86_generate_parameter(Generator *g, const Node *node);
void x86_generate_return(Generator *g, const Node *node);
void x86_generate_call(Generator *g, const Node *node);
void x86_generate_float_remainder(Generator *g, const Node *node);
void x86_generate_runtime(Generator *g, const Node *node);
void x86_generate_poll(Generator *g, const Node *node);
void x86_generate_count(Generator *g, const Node *node);

/* Calls `bool function(Thread *, Object *, uint32_t position)`, which cannot collect, keeping every register. */
void x86_try_monitor_call(Generator *g, uintptr_t function, Register ref, Register position, Fragment *done,
                          Fragment *refused);

/* A site that never comes back, which ends the fragment. */
void x86_exit(Generator *g, SiteKind kind, const Node *node);

/* Fills `slow` with a site. It comes back to where the current fragment goes on. */
void x86_slow_path(Generator *g, Fragment *slow, SiteKind kind, const Node *node);
#endif
