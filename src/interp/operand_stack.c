#include "interp/operand_stack.h"
#include <string.h>

OperandStack stack_new(Arena *arena, Emitter *emitter, uint32_t max_depth)
{
    /* A spare slot lies above the stack's depth, and at most that many are taken. */
    return (OperandStack){.emitter = emitter,
                          .values = ARENA_NEW(arena, Value, max_depth + 1),
                          .users = ARENA_NEW(arena, uint32_t, emitter->local_count + 2 * max_depth + 3)};
}

static int32_t home_slot(const OperandStack *stack, uint32_t index)
{
    return (int32_t)(stack->emitter->local_count + index);
}

static int32_t free_slot_from(const OperandStack *stack, uint32_t index)
{
    int32_t slot = home_slot(stack, index);
    while (stack->users[slot])
        slot++;
    return slot;
}

void stack_push(OperandStack *stack, Value value)
{
    if (value.slot != NO_SLOT)
        stack->users[value.slot]++;
    stack->values[stack->depth++] = value;
}

void stack_drop(OperandStack *stack, uint32_t count)
{
    for (; count; count--) {
        int32_t slot = stack->values[--stack->depth].slot;
        if (slot != NO_SLOT)
            stack->users[slot]--;
    }
}

void stack_reset(OperandStack *stack, const uint8_t *types, uint32_t depth)
{
    stack_drop(stack, stack->depth);
    for (uint32_t i = 0; i < depth; i++)
        stack_push(stack, (Value){types[i], home_slot(stack, i), 0});
}

void stack_copy_value(OperandStack *stack, const Value *value, int32_t slot)
{
    if (value->slot == NO_SLOT)
        emit_constant(stack->emitter, slot, value->type, value->bits);
    else if (value->slot != slot)
        emit(stack->emitter, OP_MOVE, (Destination){slot, false}, &value->slot, 0);
}

static void move_value(OperandStack *stack, uint32_t index, int32_t slot)
{
    Value *value = &stack->values[index];
    stack_copy_value(stack, value, slot);
    if (value->slot != NO_SLOT)
        stack->users[value->slot]--;
    stack->users[slot]++;
    value->slot = slot;
}

/* Moves a value to its home if that is free, and else to where it is in no other value's way. */
static void move_aside(OperandStack *stack, uint32_t index)
{
    int32_t home = home_slot(stack, index);
    move_value(stack, index, stack->users[home] ? free_slot_from(stack, stack->depth) : home);
}

int32_t stack_source(OperandStack *stack, uint32_t below)
{
    if (stack_peek(stack, below)->slot == NO_SLOT)
        move_aside(stack, stack->depth - 1 - below);
    return stack_peek(stack, below)->slot;
}

Destination stack_replace(OperandStack *stack, uint32_t consumed, BasicType type)
{
    stack_drop(stack, consumed);
    int32_t slot = free_slot_from(stack, stack->depth);
    stack_push(stack, (Value){type, slot, 0});
    return (Destination){slot, type == TYPE_REFERENCE};
}

void stack_vacate(OperandStack *stack, int32_t slot, uint32_t spared)
{
    for (uint32_t i = 0; stack->users[slot] && i < stack->depth - spared; i++)
        if (stack->values[i].slot == slot)
            move_aside(stack, i);
}

void stack_settle(OperandStack *stack, uint32_t spared)
{
    for (uint32_t i = 0; i < stack->depth - spared; i++) {
        int32_t home = home_slot(stack, i);
        if (stack->values[i].slot != home) {
            stack_vacate(stack, home, 0);
            move_value(stack, i, home);
        }
    }
}

uint32_t stack_count_values(const OperandStack *stack, uint32_t below, uint32_t slots)
{
    uint32_t count = 0;
    for (uint32_t taken = 0; taken < slots; count++)
        taken += basic_type_info[stack_peek(stack, below + count)->type].slots;
    return count;
}

void stack_duplicate(OperandStack *stack, uint32_t copied, uint32_t skipped)
{
    uint32_t copies = stack_count_values(stack, 0, copied);
    uint32_t moved = copies + stack_count_values(stack, copies, skipped);
    Value *lowest = stack_peek(stack, moved - 1);
    for (uint32_t i = 0; i < copies; i++)
        stack_push(stack, *stack_peek(stack, copies - 1));
    memmove(lowest + copies, lowest, moved * sizeof(Value));
    memcpy(lowest, lowest + moved, copies * sizeof(Value));
}
