/* verify_state.c: the types of the locals and the operand stack, and how they flow into frames (JVMS 4.10.1.4, .6).
 * Invariant: the two halves of a long or a double are adjacent; overwriting one turns the other into top. */
#include "classfile/verify_method.h"
#include <string.h>

static bool conforms(Verifier *verifier, VerifyType found, VerifyType wanted)
{
    if (LIKELY(found == wanted))
        return true;
    return wanted == WANTED_REFERENCE ? type_is_reference(found) : type_is_assignable(verifier->types, found, wanted);
}

bool state_push(Verifier *verifier, VerifyType type)
{
    if (verifier->depth + type_is_wide(type) >= verifier->bytecode->max_stack)
        return verify_fail(verifier, "Operand stack overflow");
    verifier->stack[verifier->depth++] = type;
    if (type_is_wide(type))
        verifier->stack[verifier->depth++] = VERIFY_SECOND_HALF;
    return true;
}

bool state_pop(Verifier *verifier, VerifyType wanted, VerifyType *found)
{
    if (verifier->depth <= type_is_wide(wanted))
        return verify_fail(verifier, "Operand stack underflow");
    verifier->depth -= verifier->stack[verifier->depth - 1] == VERIFY_SECOND_HALF ? 2 : 1;
    VerifyType type = verifier->stack[verifier->depth];
    if (found)
        *found = type;
    return conforms(verifier, type, wanted) || verify_fail_type(verifier, type, wanted, "Bad type on operand stack");
}

/* Pops whole values that fill exactly `count` slots. */
static bool pop_slots(Verifier *verifier, uint32_t count)
{
    for (; count; count--) {
        if (!verifier->depth)
            return verify_fail(verifier, "Operand stack underflow");
        VerifyType type = verifier->stack[--verifier->depth];
        if (type == VERIFY_TOP || (type == VERIFY_SECOND_HALF && count == 1))
            return verify_fail(verifier, "Bad type on operand stack");
    }
    return true;
}

bool state_shuffle(Verifier *verifier, uint32_t count, uint32_t skipped, bool is_copied)
{
    if (!pop_slots(verifier, count) || !pop_slots(verifier, skipped))
        return false;
    if (!is_copied)
        return true;
    VerifyType *base = verifier->stack + verifier->depth;
    verifier->depth += 2 * count + skipped;
    if (verifier->depth > verifier->bytecode->max_stack)
        return verify_fail(verifier, "Operand stack overflow");
    memmove(base + count, base, (skipped + count) * sizeof *base);
    memcpy(base, base + count + skipped, count * sizeof *base);
    return true;
}

static VerifyType local_type(const Verifier *verifier, uint32_t index)
{
    return index < verifier->local_count ? verifier->locals[index] : VERIFY_TOP;
}

bool state_read_local(Verifier *verifier, uint32_t index, VerifyType wanted, VerifyType *found)
{
    if (type_is_wide(wanted) && index + 1 >= verifier->local_count)
        return verify_fail(verifier, "get long/double overflows locals");
    if (index >= verifier->bytecode->max_locals)
        return verify_fail(verifier, "Local variable table overflow");
    *found = local_type(verifier, index);
    return conforms(verifier, *found, wanted) || verify_fail_type(verifier, *found, wanted, "Bad local variable type");
}

static void note_change(Verifier *verifier, uint32_t from, uint32_t to)
{
    verifier->changed_from = verifier->changed_to ? MIN(verifier->changed_from, from) : from;
    verifier->changed_to = MAX(verifier->changed_to, to);
    verifier->pristine = nullptr;
}

static void set_local(Verifier *verifier, uint32_t index, VerifyType type)
{
    while (verifier->local_count <= index)
        verifier->locals[verifier->local_count++] = VERIFY_TOP;
    verifier->locals[index] = type;
    note_change(verifier, index, index + 1);
}

bool state_write_local(Verifier *verifier, uint32_t index, VerifyType type)
{
    uint32_t last = index + type_is_wide(type);
    if (last >= verifier->bytecode->max_locals)
        return verify_fail(verifier, "Local variable table overflow");
    if (local_type(verifier, index) == type)
        return true;
    if (local_type(verifier, index) == VERIFY_SECOND_HALF)
        set_local(verifier, index - 1, VERIFY_TOP);
    if (type_is_wide(local_type(verifier, last)))
        set_local(verifier, last + 1, VERIFY_TOP);
    set_local(verifier, index, type);
    if (last != index)
        set_local(verifier, last, VERIFY_SECOND_HALF);
    return true;
}

void state_replace(Verifier *verifier, VerifyType uninitialized, VerifyType initialized)
{
    for (uint32_t i = 0; i < verifier->local_count; i++) {
        if (verifier->locals[i] == uninitialized)
            set_local(verifier, i, initialized);
    }
    for (uint32_t i = 0; i < verifier->depth; i++) {
        if (verifier->stack[i] == uninitialized)
            verifier->stack[i] = initialized;
    }
}

void state_load(Verifier *verifier, const MapFrame *frame)
{
    if (!frame->locals || frame->locals != verifier->pristine ||
        frame->is_this_uninitialized != verifier->is_this_uninitialized) {
        for (const Locals *local = frame->locals; local; local = local->previous)
            verifier->locals[local->count - 1] = local->type;
        verifier->local_count = frame->locals ? frame->locals->count : 0;
        verifier->is_this_uninitialized = frame->is_this_uninitialized;
        note_change(verifier, 0, UINT32_MAX);
        verifier->pristine = frame->locals;
    }
    for (verifier->depth = 0; verifier->depth < frame->depth; verifier->depth++)
        verifier->stack[verifier->depth] = frame->stack[verifier->depth];
}

/* A way into a frame. `complaint` is the message for a mismatch, and may print the PC. */
typedef struct {
    const MapFrame *frame;
    const char *complaint;
    uint32_t pc;
} Edge;

static bool type_flows(Verifier *verifier, Edge edge, VerifyType found, VerifyType wanted)
{
    return conforms(verifier, found, wanted) || verify_fail_type(verifier, found, wanted, edge.complaint, edge.pc);
}

static bool stack_flows(Verifier *verifier, Edge edge, const VerifyType *stack, uint32_t depth)
{
    if (depth != edge.frame->depth)
        return verify_fail(verifier, edge.complaint, edge.pc);
    for (uint32_t i = 0; i < depth; i++) {
        if (!type_flows(verifier, edge, stack[i], edge.frame->stack[i]))
            return false;
    }
    return true;
}

/* Checks the locals from `from` up to `to`, and the flag. */
static bool locals_flow(Verifier *verifier, Edge edge, uint32_t from, uint32_t to)
{
    for (const Locals *local = edge.frame->locals; local && local->count > from; local = local->previous) {
        if (local == verifier->pristine)
            break;
        if (local->count <= to && !type_flows(verifier, edge, local_type(verifier, local->count - 1), local->type))
            return false;
    }
    return !verifier->is_this_uninitialized || edge.frame->is_this_uninitialized ||
           verify_fail(verifier, edge.complaint, edge.pc);
}

static bool flows(Verifier *verifier, Edge edge, const VerifyType *stack, uint32_t depth)
{
    if (!edge.frame)
        return verify_fail(verifier, "Expecting a stackmap frame at branch target %d", (int32_t)edge.pc);
    return locals_flow(verifier, edge, 0, UINT32_MAX) && stack_flows(verifier, edge, stack, depth);
}

bool state_falls_into(Verifier *verifier, const MapFrame *frame)
{
    Edge edge = {frame, "Instruction type does not match stack map", verifier->pc};
    return flows(verifier, edge, verifier->stack, verifier->depth);
}

bool state_branches_to(Verifier *verifier, int32_t target)
{
    uint32_t pc = (uint32_t)target;
    Edge edge = {pc < verifier->bytecode->length ? verifier->points[pc].frame : nullptr,
                 "Inconsistent stackmap frames at branch target %u", pc};
    return flows(verifier, edge, verifier->stack, verifier->depth);
}

static Edge handler_edge(const Verifier *verifier, const ExceptionHandler *handler)
{
    return (Edge){verifier->points[handler->handler_pc].frame,
                  "Stack map does not match the one at exception handler %u", handler->handler_pc};
}

/* A handler is checked in full where its range starts, and from then on only against the locals that change. */
bool state_reaches_handlers(Verifier *verifier)
{
    const ExceptionHandler *handlers = verifier->bytecode->handlers;
    for (uint32_t i = 0; verifier->changed_to && i < verifier->active_count;) {
        const ExceptionHandler *handler = &handlers[verifier->active_handlers[i]];
        if (handler->end_pc <= verifier->pc)
            verifier->active_handlers[i] = verifier->active_handlers[--verifier->active_count];
        else if (locals_flow(verifier, handler_edge(verifier, handler), verifier->changed_from, verifier->changed_to))
            i++;
        else
            return false;
    }
    verifier->changed_to = 0;
    for (uint16_t *first = &verifier->points[verifier->pc].first_handler; *first;) {
        uint16_t index = *first - 1;
        const ExceptionHandler *handler = &handlers[index];
        VerifyType caught = type_named(handler->catch_type ? constant_text(verifier->file, handler->catch_type)
                                                           : SYMBOL("java/lang/Throwable"));
        if (!flows(verifier, handler_edge(verifier, handler), &caught, 1))
            return false;
        verifier->active_handlers[verifier->active_count++] = index;
        *first = verifier->next_handler[index];
    }
    return true;
}
