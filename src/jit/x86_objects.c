/* x86_objects.c: the fast paths of type tests, dispatch, allocation and locking. Each mirrors the C function that it
 * names. */
#include "gc/nursery.h"
#include "interp/dispatch.h"
#include "jit/x86_generator.h"
#include "threads/monitor.h"

#define CLASS_FIELD(reg, field) at_base(reg, offsetof(Class, field))

static Operand scratch(void)
{
    return in_register(RAX);
}

/* object_class */
void x86_generate_class_of(Generator *g, const Node *node)
{
    Register object = regalloc_use(g->r, node->inputs[0]);
    Operand result = in_register(regalloc_define(g->r, node));
    x86_move(g->a, 0, result, at_object(object, offsetof(Object, class_word)));
    static_assert(CLASS_ALIGNMENT == 1 << 8, "the rest of the word is its low byte");
    x86_emit(g->a, X86_XOR_BYTE, result.base, result);
}

/* class_is_subtype */
void x86_test_subtype(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    Register cls = regalloc_use(g->r, node->inputs[0]), table = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Operand super =
        node->value ? immediate((int32_t)node->inputs[1]->value) : in_register(regalloc_use(g->r, node->inputs[1]));
    Operand entry = at_index(table, RAX, 2, 0);
    Fragment *probe = x86_label(a), *missed = x86_fragment(a, 0), *done = x86_label(a);
    if (node->value) {
        x86_move(a, 0, scratch(), immediate((int32_t)node->value));
    } else {
        x86_move(a, 0, scratch(), CLASS_FIELD(super.base, display_index));
        x86_arithmetic(a, ALU_CMP, 0, at_index(cls, RAX, 2, offsetof(Class, display)), super);
        x86_branch(a, IF_EQUAL, done);
        x86_arithmetic(a, ALU_CMP, 0, scratch(), immediate(DISPLAY_DEPTH));
        x86_branch(a, IF_NOT_EQUAL, done);
        x86_move(a, 0, scratch(), CLASS_FIELD(super.base, secondary_hash));
    }
    x86_move(a, WIDE, in_register(table), CLASS_FIELD(cls, secondary));

    x86_begin(a, probe);
    x86_arithmetic(a, ALU_AND, 0, scratch(), CLASS_FIELD(cls, secondary_mask));
    x86_arithmetic(a, ALU_CMP, 0, entry, super);
    x86_fork(a, IF_NOT_EQUAL, missed, done);

    /* A vacant entry is below 1, and so leaves "not equal". */
    x86_begin(a, missed);
    x86_arithmetic(a, ALU_CMP, 0, entry, immediate(1));
    x86_emit(a, X86_LEA, RAX, at_base(RAX, 1));
    x86_fork(a, IF_NOT_BELOW, probe, done);
    x86_begin(a, done);
}

void x86_generate_is_subtype(Generator *g, const Node *node)
{
    x86_test_subtype(g, node);
    x86_define_as_condition(g, node, IF_EQUAL);
}

/* dispatch_find_interface */
void x86_generate_find_interface(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    Operand selector = immediate((int32_t)node->value);
    Register cls = regalloc_use(g->r, node->inputs[0]), mask = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Register offset = regalloc_define(g->r, node);
    Operand key = at_index(RAX, offset, 0, offsetof(DispatchEntry, key));
    Fragment *probe = x86_label(a), *missed = x86_fragment(a, 0), *absent = x86_fragment(a, 0), *done = x86_label(a);
    x86_move(a, WIDE, in_register(mask), CLASS_FIELD(cls, interface_cache));
    x86_move(a, 0, scratch(), in_register(mask));
    x86_shift(a, SHIFT_SHR, WIDE, mask, 32);
    x86_emit(a, X86_TEST, RAX, scratch());
    x86_branch(a, IF_EQUAL, absent);
    x86_move(a, 0, in_register(offset), selector);

    x86_begin(a, probe);
    x86_arithmetic(a, ALU_AND, 0, in_register(offset), in_register(mask));
    x86_arithmetic(a, ALU_CMP, 0, key, selector);
    x86_branch(a, IF_NOT_EQUAL, missed);
    x86_move(a, 0, in_register(offset), at_index(RAX, offset, 0, offsetof(DispatchEntry, value)));
    x86_jump(a, done);

    x86_begin(a, missed);
    x86_arithmetic(a, ALU_CMP, 0, key, immediate(0));
    x86_emit(a, X86_LEA, offset, at_base(offset, sizeof(DispatchEntry)));
    x86_fork(a, IF_NOT_EQUAL, probe, absent);
    x86_begin(a, absent);
    x86_load_bits(a, offset, 0);
    x86_begin(a, done);
}

/* Leaves in rax the end of an array that starts at `start`. */
static void find_array_end(Assembler *a, Register start, Operand length, uint32_t scale)
{
    if (length.kind == OPERAND_IMMEDIATE) {
        size_t size_bytes = align_up(ARRAY_BASE_OFFSET + ((size_t)length.value << scale), OBJECT_ALIGNMENT);
        x86_emit(a, X86_LEA | WIDE, RAX, at_base(start, (int32_t)size_bytes));
    } else {
        x86_emit(a, X86_LEA | WIDE, RAX, at_index(start, length.base, scale, ARRAY_BASE_OFFSET + OBJECT_ALIGNMENT - 1));
        x86_arithmetic(a, ALU_AND, WIDE, scratch(), immediate(-OBJECT_ALIGNMENT));
    }
}

/* heap_try_allocate */
void x86_generate_new(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    bool is_array = node->op == IR_NEW_ARRAY;
    Operand length = immediate(0);
    if (is_array) {
        const Node *input = node->inputs[1];
        length = node_is_constant(input) && (uint64_t)input->value <= UINT16_MAX
                     ? immediate((int32_t)input->value)
                     : in_register(regalloc_use(g->r, input));
    }
    Register object = regalloc_define_apart(g->r, node);
    Fragment *slow = x86_fragment(a, 0);
    bool is_old = node->reason == NEW_IS_PRETENURED;
    Operand top = is_old ? THREAD_FIELD(mutator.old_buffer.top) : THREAD_FIELD(mutator.buffer.top);
    Operand limit = is_old ? THREAD_FIELD(mutator.old_buffer.limit) : THREAD_FIELD(mutator.buffer.limit);
    x86_move(a, WIDE, in_register(object), top);
    if (is_array)
        find_array_end(a, object, length, node->value);
    else
        x86_emit(a, X86_LEA | WIDE, RAX, at_base(object, (int32_t)node->value));
    x86_arithmetic(a, ALU_CMP, WIDE, scratch(), limit);
    x86_branch(a, IF_ABOVE, slow);
    x86_move(a, WIDE, top, scratch());
    x86_emit(a, X86_PREFETCH, DIGIT_TO_SECOND_LEVEL, at_base(RAX, PIECE_BYTES));
    x86_move(a, 0, at_base(object, offsetof(Object, class_word)), immediate((int32_t)node->inputs[0]->value));
    if (is_array)
        x86_move(a, 0, at_base(object, offsetof(Array, length)), length);
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(object), in_register(HEAP_BASE));
    x86_shift(a, SHIFT_SHR, WIDE, object, REF_SHIFT);
    x86_slow_path(g, slow, is_array ? SITE_NEW_ARRAY : SITE_NEW, node);
}

static void test_byte(Assembler *a, Operand operand, int32_t mask)
{
    x86_emit_with_immediate(a, X86_UNARY_BYTE, DIGIT_TEST, operand, mask, 1);
}

/* monitor_try_enter */
void x86_generate_lock(Generator *g, const Node *node)
{
    Assembler *a = g->a;
    Register ref = regalloc_use(g->r, node->inputs[0]), top = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Register position = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Register locked = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Operand class_word = at_object(ref, offsetof(Object, class_word));
    Fragment *slow = x86_fragment(a, 0), *again = x86_fragment(a, 0), *push = x86_label(a);
    Fragment *older = x86_fragment(a, 0), *inflated = x86_fragment(a, 0), *done = x86_label(a);
    x86_move(a, WIDE, in_register(top), THREAD_FIELD(locks.top));
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(top), THREAD_FIELD(locks.limit));
    x86_branch(a, IF_EQUAL, slow);
    x86_move(a, 0, in_register(position), THREAD_FIELD(stack.top));
    x86_emit(a, X86_LEA, RAX, at_home(&g->frame, -(int32_t)sizeof(Slot) * node->state->depth));
    x86_arithmetic(a, ALU_SUB, 0, in_register(position), scratch());
    x86_move(a, 0, scratch(), class_word);
    test_byte(a, scratch(), HEADER_LOCK_MASK);
    x86_branch(a, IF_NOT_EQUAL, again);
    x86_emit(a, X86_LEA, locked, at_base(RAX, HEADER_LOCKED));
    x86_emit(a, X86_CMPXCHG, locked, class_word);
    x86_fork(a, IF_NOT_EQUAL, slow, push);

    x86_begin(a, again);
    x86_move(a, WIDE, scratch(), in_register(top));
    x86_begin(a, older);
    x86_arithmetic(a, ALU_SUB, WIDE, scratch(), immediate(sizeof(HeldLock)));
    x86_arithmetic(a, ALU_CMP, 0, at_base(RAX, offsetof(HeldLock, object)), immediate(0));
    x86_branch(a, IF_EQUAL, inflated);
    x86_arithmetic(a, ALU_CMP, 0, at_base(RAX, offsetof(HeldLock, object)), in_register(ref));
    x86_branch(a, IF_NOT_EQUAL, older);
    x86_arithmetic(a, ALU_OR, 0, in_register(position), immediate(HELD_AGAIN));
    x86_jump(a, push);
    x86_begin(a, inflated);
    x86_try_monitor_call(g, (uintptr_t)monitor_try_enter_inflated, ref, position, done, slow);

    x86_begin(a, push);
    x86_move(a, 0, at_base(top, offsetof(HeldLock, object)), in_register(ref));
    x86_move(a, 0, at_base(top, offsetof(HeldLock, frame)), in_register(position));
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(top), immediate(sizeof(HeldLock)));
    x86_move(a, WIDE, THREAD_FIELD(locks.top), in_register(top));
    x86_begin(a, done);
    x86_slow_path(g, slow, SITE_LOCK, node);
}

/* monitor_try_exit */
void x86_generate_unlock(Generator *g, const Node *node)
{
    static_assert(MONITOR_CONTENDER_SLOTS == 256, "a reference's low byte picks the count");
    Assembler *a = g->a;
    Register ref = regalloc_use(g->r, node->inputs[0]), held = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Register counts = regalloc_temporary(g->r, GENERAL_REGISTERS);
    Operand flags = at_base(held, offsetof(HeldLock, frame));
    Fragment *slow = x86_fragment(a, 0), *flagged = x86_fragment(a, 0), *contended = x86_fragment(a, 0);
    Fragment *inflated = x86_fragment(a, 0), *pop = x86_label(a), *done = x86_label(a);
    x86_move(a, WIDE, in_register(held), THREAD_FIELD(locks.top));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(held), immediate(sizeof(HeldLock)));
    x86_arithmetic(a, ALU_CMP, 0, at_base(held, offsetof(HeldLock, object)), in_register(ref));
    x86_branch(a, IF_NOT_EQUAL, slow);
    test_byte(a, flags, HELD_FLAGS);
    x86_branch(a, IF_NOT_EQUAL, flagged);
    x86_arithmetic(a, ALU_AND, 0, at_object(ref, offsetof(Object, class_word)), immediate(~HEADER_LOCKED));
    x86_emit(a, X86_MOVZX_BYTE, RAX, in_register(ref));
    x86_load_bits(a, counts, (uintptr_t)monitor_contenders);
    x86_arithmetic(a, ALU_CMP, 0, at_index(counts, RAX, 2, 0), immediate(0));
    x86_fork(a, IF_NOT_EQUAL, contended, pop);

    x86_begin(a, contended);
    x86_arithmetic(a, ALU_OR, 0, flags, immediate(HELD_RELEASED));
    x86_jump(a, slow);
    x86_begin(a, flagged);
    test_byte(a, flags, HELD_AGAIN);
    x86_fork(a, IF_EQUAL, inflated, pop);
    x86_begin(a, inflated);
    x86_try_monitor_call(g, (uintptr_t)monitor_exit, ref, ref, done, slow);

    x86_begin(a, pop);
    x86_move(a, WIDE, THREAD_FIELD(locks.top), in_register(held));
    x86_begin(a, done);
    x86_slow_path(g, slow, SITE_UNLOCK, node);
}
