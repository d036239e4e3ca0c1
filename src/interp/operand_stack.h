/* operand_stack.h: the translator's picture of the operand stack. Loads and constants emit nothing: a value is a
 * constant, or names whichever slot holds it now.
 * Invariants: nothing writes a slot that a value still names; and between blocks value n is in slot local_count + n. */
#ifndef TENURE_INTERP_OPERAND_STACK_H
#define TENURE_INTERP_OPERAND_STACK_H
#include "interp/emitter.h"

typedef struct {
    BasicType type; /* int, long, float, double or reference */
    int32_t slot;   /* NO_SLOT for a constant */
    uint64_t bits;
} Value;

typedef struct {
    Emitter *emitter;
    Value *values; /* a long or a double is one */
    uint32_t depth;
    uint32_t *users; /* by slot: how many values name it */
} OperandStack;

OperandStack stack_new(Arena *arena, Emitter *emitter, uint32_t max_depth);

/* Becomes the stack at the start of a block. */
void stack_reset(OperandStack *stack, const uint8_t *types, uint32_t depth);

void stack_push(OperandStack *stack, Value value);
void stack_drop(OperandStack *stack, uint32_t count);

/* The value that lies `below` under the top. */
static inline Value *stack_peek(const OperandStack *stack, uint32_t below)
{
    return &stack->values[stack->depth - 1 - below];
}

/* The slot of that value; a constant is put in one. */
int32_t stack_source(OperandStack *stack, uint32_t below);

/* Drops `consumed` values and pushes a result in a slot of its own, which may be one of theirs. */
Destination stack_replace(OperandStack *stack, uint32_t consumed, BasicType type);

/* Makes way for a write to `slot`, by moving the values that name it. The top `spared` are read before the write. */
void stack_vacate(OperandStack *stack, int32_t slot, uint32_t spared);

/* Copies a value into a slot that has been vacated. */
void stack_copy_value(OperandStack *stack, const Value *value, int32_t slot);

/* Puts all but the top `spared` values where the next block expects them. */
void stack_settle(OperandStack *stack, uint32_t spared);

/* The number of values that make up `slots` JVM slots, from `below` under the top. */
uint32_t stack_count_values(const OperandStack *stack, uint32_t below, uint32_t slots);

/* The dup family: copies the top `copied` JVM slots to beneath the next `skipped`. */
void stack_duplicate(OperandStack *stack, uint32_t copied, uint32_t skipped);
#endif
