/* x86_control.c: comparisons, and the selections, guards, branches and switches that they steer. */
#include "jit/x86_generator.h"

/* A jump table needs this many keys, and has at most this many entries for each. */
enum { LEAST_TABLE_KEYS = 10, MOST_ENTRIES_PER_KEY = 6, MOST_LINEAR_KEYS = 3 };

static const struct {
    uint8_t direct, swapped; /* X86Conditions */
} conditions[] = {
    [IS_EQ] = {IF_EQUAL, IF_EQUAL},
    [IS_NE] = {IF_NOT_EQUAL, IF_NOT_EQUAL},
    [IS_LT] = {IF_LESS, IF_GREATER},
    [IS_GE] = {IF_NOT_LESS, IF_NOT_GREATER},
    [IS_LE] = {IF_NOT_GREATER, IF_NOT_LESS},
    [IS_GT] = {IF_GREATER, IF_LESS},
    [IS_BELOW] = {IF_BELOW, IF_ABOVE},
    [IS_NOT_BELOW] = {IF_NOT_BELOW, IF_NOT_ABOVE},
    [IS_NOT_ABOVE] = {IF_NOT_ABOVE, IF_NOT_BELOW},
    [IS_ABOVE] = {IF_ABOVE, IF_BELOW},
};

/* Unordered operands set the flags as "below" and "equal" do, so the larger one goes first. */
static X86Condition compare_floats(Generator *g, const Node *node)
{
    Opcode width = width_of(node->inputs[0]->type);
    Register right = regalloc_use(g->r, node->inputs[1]);
    Operand left = x86_operand(g, node->inputs[0]);
    uint32_t negation = node->relation & 1;
    if (node->relation <= IS_NE) {
        x86_move(g->a, width, in_register(SCRATCH_XMM), left);
        x86_emit_with_immediate(g->a, SSE_COMPARE | sse_precision(width), SCRATCH_XMM, in_register(right), 0, 1);
        x86_move(g->a, 0, in_register(RAX), in_register(SCRATCH_XMM));
        x86_emit(g->a, X86_TEST, RAX, in_register(RAX));
        return IF_NOT_EQUAL ^ negation;
    }
    x86_emit(g->a, X86_UCOMISS | (width ? PREFIX_66 : 0), right, left);
    return ((node->relation & ~1) == IS_LT ? IF_ABOVE : IF_NOT_BELOW) ^ negation;
}

static void test_bits(Generator *g, const Node *conjunction)
{
    Opcode width = width_of(conjunction->type);
    Operand mask = x86_register_or_immediate(g, conjunction->inputs[1]);
    Operand x = x86_register_or_memory(g, conjunction->inputs[0]);
    if (mask.kind == OPERAND_REGISTER)
        x86_emit(g->a, X86_TEST | width, mask.base, x);
    else if ((uint32_t)mask.value <= UINT8_MAX)
        x86_emit_with_immediate(g->a, X86_UNARY_BYTE, DIGIT_TEST, x, mask.value, 1);
    else
        x86_emit_with_immediate(g->a, X86_UNARY | width, DIGIT_TEST, x, mask.value, 4);
}

/* Compares the node's first two inputs, and returns the condition under which its relation holds. */
static X86Condition compare(Generator *g, const Node *node)
{
    const Node *left = node->inputs[0], *right = node->inputs[1];
    if (ir_type_is_float(left->type))
        return compare_floats(g, node);
    X86Condition condition = conditions[node->relation].direct;
    if (is_folded(g, left)) {
        if (left->op == IR_IS_SUBTYPE) {
            x86_test_subtype(g, left);
            return condition ^ 1;
        }
        if (left->op == IR_AND) {
            test_bits(g, left);
            return condition;
        }
        if (left->op == IR_LOAD && !basic_type_info[left->access.type].size_log2) {
            x86_emit_with_immediate(g->a, X86_ALU_BYTE_IMMEDIATE, ALU_CMP, x86_operand(g, left), (int32_t)right->value,
                                    1);
            return condition;
        }
    }
    if (node_floats(left) && !node_is_constant(right)) {
        left = right;
        right = node->inputs[0];
        condition = conditions[node->relation].swapped;
    }
    Opcode width = width_of(left->type);
    Operand first, second;
    if (is_folded(g, left) || is_small_constant(right)) {
        second = x86_register_or_immediate(g, right);
        first = x86_register_or_memory(g, left);
    } else {
        first = in_register(regalloc_use(g->r, left));
        second = x86_operand(g, right);
    }
    if (first.kind == OPERAND_REGISTER && second.kind == OPERAND_IMMEDIATE && !second.value)
        x86_emit(g->a, X86_TEST | width, first.base, first);
    else
        x86_arithmetic(g->a, ALU_CMP, width, first, second);
    return condition;
}

void x86_define_as_condition(Generator *g, const Node *node, X86Condition condition)
{
    x86_emit(g->a, X86_SET | condition, 0, in_register(RAX));
    x86_emit(g->a, X86_MOVZX_BYTE, regalloc_define(g->r, node), in_register(RAX));
}

void x86_generate_select(Generator *g, const Node *node)
{
    X86Condition condition = compare(g, node);
    const Node *chosen = node->inputs[2], *otherwise = node->inputs[3];
    if (node_is_constant(chosen) && node_is_constant(otherwise) && (uint64_t)chosen->value <= 1 &&
        otherwise->value == !chosen->value) {
        x86_define_as_condition(g, node, condition ^ otherwise->value);
        return;
    }
    if (node_is_constant(chosen) ? !regalloc_may_overwrite(g->r, otherwise)
                                 : regalloc_may_overwrite(g->r, chosen) &&
                                       (!regalloc_may_overwrite(g->r, otherwise) ||
                                        value_of(g->r, chosen)->reg == regalloc_wish(value_of(g->r, node)))) {
        chosen = otherwise;
        otherwise = node->inputs[2];
        condition ^= 1;
    }
    g->a->keeps_flags = true;
    Operand source = x86_register_or_memory(g, chosen);
    Register result = regalloc_define_over(g->r, node, otherwise);
    x86_emit(g->a, X86_CMOV | condition | width_of(node->type), result, source);
    g->a->keeps_flags = false;
}

void x86_generate_guard(Generator *g, const Node *node)
{
    X86Condition failure = compare(g, node) ^ 1;
    TrapExit *last = &g->last_exit;
    if (last->version == g->r->version && last->guard->state == node->state && last->guard->reason == node->reason) {
        x86_branch(g->a, failure, last->fragment);
        return;
    }
    *last = (TrapExit){x86_fragment(g->a, 0), node, g->r->version};
    Fragment *rest = x86_label(g->a);
    x86_fork(g->a, failure, last->fragment, rest);
    x86_begin(g->a, last->fragment);
    x86_exit(g, SITE_TRAP, node);
    x86_begin(g->a, rest);
}

void x86_generate_branch(Generator *g, const Node *node)
{
    Fragment **edges = block_info(g->r, node->block)->edges;
    X86Condition condition = compare(g, node);
    x86_fork(g->a, condition, edges[0], edges[1]);
}

typedef struct {
    Assembler *a;
    const SwitchTable *table;
    Fragment **edges;
    Register key, spare;
} Switch;

static void jump_through_table(const Switch *s, uint32_t from, uint32_t to)
{
    Assembler *a = s->a;
    const int32_t *keys = s->table->keys;
    int32_t last_entry = keys[to - 1] - keys[from];
    Fragment *entries = x86_fragment(a, 0);
    entries->is_data = true;
    x86_emit(a, X86_LEA, RAX, at_base(s->key, -keys[from]));
    x86_arithmetic(a, ALU_CMP, 0, in_register(RAX), immediate(last_entry));
    x86_branch(a, IF_ABOVE, s->edges[0]);
    x86_emit(a, X86_LEA | WIDE, s->spare, at_label(&entries->label, 0));
    x86_emit(a, X86_MOVSXD, RAX, at_index(s->spare, RAX, 2, 0));
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(RAX), in_register(s->spare));
    x86_emit(a, X86_INDIRECT, DIGIT_JUMP, in_register(RAX));
    x86_jump(a, nullptr);

    x86_begin(a, entries);
    for (int32_t entry = 0, least = keys[from]; entry <= last_entry; entry++) {
        uint32_t successor = keys[from] == least + entry ? s->table->successors[from++] : 0;
        x86_emit_distance(a, &s->edges[successor]->label, entry * (int32_t)sizeof(int32_t));
    }
    x86_jump(a, nullptr);
}

static void search_keys(const Switch *s, uint32_t from, uint32_t to)
{
    const int32_t *keys = s->table->keys;
    uint32_t count = to - from;
    if (count >= LEAST_TABLE_KEYS && (int64_t)keys[to - 1] - keys[from] < (int64_t)count * MOST_ENTRIES_PER_KEY) {
        jump_through_table(s, from, to);
    } else if (count <= MOST_LINEAR_KEYS) {
        for (uint32_t i = from; i < to; i++) {
            x86_arithmetic(s->a, ALU_CMP, 0, in_register(s->key), immediate(keys[i]));
            x86_branch(s->a, IF_EQUAL, s->edges[s->table->successors[i]]);
        }
        x86_jump(s->a, s->edges[0]);
    } else {
        uint32_t middle = from + count / 2;
        Fragment *upper = x86_label(s->a);
        x86_arithmetic(s->a, ALU_CMP, 0, in_register(s->key), immediate(keys[middle]));
        x86_branch(s->a, IF_EQUAL, s->edges[s->table->successors[middle]]);
        x86_branch(s->a, IF_GREATER, upper);
        search_keys(s, from, middle);
        x86_begin(s->a, upper);
        search_keys(s, middle + 1, to);
    }
}

void x86_generate_switch(Generator *g, const Node *node)
{
    Switch s = {g->a, node->table, block_info(g->r, node->block)->edges, regalloc_use(g->r, node->inputs[0]), RAX};
    if (node->table->count >= LEAST_TABLE_KEYS)
        s.spare = regalloc_temporary(g->r, GENERAL_REGISTERS);
    search_keys(&s, 0, node->table->count);
}
