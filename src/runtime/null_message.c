/* null_message.c: finds the instruction that pushed the null, and prints the expression that it stands for.
 * A forward pass gives each reachable PC its operand stack as a list of the PCs that pushed the slots. Lists share
 * their tails, so the pass takes linear space. A slot that two paths push has no one source. */
#include "runtime/null_message.h"
#include "base/vector.h"
#include "classfile/bytecodes.h"
#include <string.h>

enum { NO_SOURCE = -1, MAX_DETAIL = 5, TRACKED_PARAMETERS = 64 };

typedef struct Operand {
    int32_t source;
    const struct Operand *below;
} Operand;

typedef struct {
    const Operand *top;
    uint64_t assigned_locals; /* on some path to here */
    bool is_reached, is_queued;
} State;

typedef struct {
    const MethodBody *body;
    const ClassFile *file;
    Arena *arena;
    State *states; /* on entry, by PC */
    VECTOR(uint32_t) queue;
    Text *text;
} Analysis;

static const Operand *push(Analysis *analysis, const Operand *top, int32_t source, uint32_t slots)
{
    for (; slots; slots--)
        top = arena_copy(analysis->arena, &(Operand){source, top}, sizeof(Operand));
    return top;
}

/* Unverified code may pop more than it pushed. */
static const Operand *pop(const Operand *top, uint32_t slots)
{
    for (; slots && top; slots--)
        top = top->below;
    return top;
}

static int32_t source_at(const Operand *top, uint32_t depth)
{
    top = pop(top, depth);
    return top ? top->source : NO_SOURCE;
}

static uint32_t slots_of_letters(const char *letters)
{
    uint32_t slots = 0;
    for (; *letters; letters++)
        slots += *letters == 'J' || *letters == 'D' ? 2 : 1;
    return slots;
}

static uint32_t slots_of_type(const char *descriptor)
{
    return basic_type_info[descriptor_type(descriptor)].slots;
}

static const char *member_descriptor(const Analysis *analysis, const Instruction *instruction)
{
    return constant_member_descriptor(analysis->file, instruction->index)->chars;
}

/* For an instruction that does not just shuffle the stack. */
static uint32_t popped_slots(const Analysis *analysis, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (bytecode_info[opcode].pops)
        return slots_of_letters(bytecode_info[opcode].pops);
    switch (opcode) {
    case BC_POP:
    case BC_GETFIELD:
        return 1;
    case BC_POP2:
        return 2;
    case BC_PUTSTATIC:
    case BC_PUTFIELD:
        return slots_of_type(member_descriptor(analysis, instruction)) + (opcode == BC_PUTFIELD);
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return descriptor_parameter_slots(member_descriptor(analysis, instruction)) +
               (opcode != BC_INVOKESTATIC && opcode != BC_INVOKEDYNAMIC);
    case BC_MULTIANEWARRAY:
        return (uint32_t)instruction->value;
    default:
        return 0;
    }
}

static uint32_t pushed_slots(const Analysis *analysis, const Instruction *instruction)
{
    if (bytecode_info[instruction->opcode].pushes)
        return slots_of_letters(bytecode_info[instruction->opcode].pushes);
    switch (instruction->opcode) {
    case BC_LDC:
    case BC_JSR:
    case BC_MULTIANEWARRAY:
        return 1;
    case BC_LDC2_W:
        return 2;
    case BC_GETSTATIC:
    case BC_GETFIELD:
        return slots_of_type(member_descriptor(analysis, instruction));
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return slots_of_type(descriptor_result(member_descriptor(analysis, instruction)));
    default:
        return 0;
    }
}

/* dup to swap: the number of slots taken, then the depths that the pushed ones came from. */
static const Operand *shuffle(Analysis *analysis, const Operand *top, Opcode opcode)
{
    static const char *const patterns[] = {"100", "2010", "30210", "21010", "310210", "4103210", "201"};
    const char *pattern = patterns[opcode - BC_DUP];
    const Operand *result = pop(top, (uint32_t)(*pattern++ - '0'));
    for (; *pattern; pattern++)
        result = push(analysis, result, source_at(top, (uint32_t)(*pattern - '0')), 1);
    return result;
}

/* Returns `old` itself if it already covers `incoming`. */
static const Operand *merge(Analysis *analysis, const Operand *old, const Operand *incoming)
{
    uint32_t differing = 0, depth = 0;
    for (const Operand *a = old, *b = incoming; a && b && a != b; a = a->below, b = b->below) {
        depth++;
        if (a->source != b->source && a->source != NO_SOURCE)
            differing = depth;
    }
    if (!differing)
        return old;
    Operand *merged = ARENA_NEW(analysis->arena, Operand, differing);
    for (uint32_t i = 0; i < differing; i++, old = old->below, incoming = incoming->below)
        merged[i] = (Operand){old->source == incoming->source ? old->source : NO_SOURCE,
                              i + 1 < differing ? &merged[i + 1] : old->below};
    return merged;
}

static void flow_to(Analysis *analysis, int64_t pc, State incoming)
{
    if (pc < 0 || pc >= analysis->body->bytecode->length)
        return;
    State *state = &analysis->states[pc];
    if (state->is_reached) {
        incoming.top = merge(analysis, state->top, incoming.top);
        incoming.assigned_locals |= state->assigned_locals;
        if (incoming.top == state->top && incoming.assigned_locals == state->assigned_locals)
            return;
    }
    if (!state->is_queued)
        VECTOR_PUSH(&analysis->queue, (uint32_t)pc);
    *state = (State){incoming.top, incoming.assigned_locals, true, true};
}

static void step(Analysis *analysis, uint32_t pc)
{
    const Bytecode *bytecode = analysis->body->bytecode;
    Instruction instruction;
    if (!bytecode_decode(bytecode, pc, &instruction))
        return;
    Opcode opcode = instruction.opcode;
    const State before = analysis->states[pc];
    State after = before;
    if (opcode >= BC_DUP && opcode <= BC_SWAP)
        after.top = shuffle(analysis, before.top, opcode);
    else if (opcode != BC_CHECKCAST)
        after.top = push(analysis, pop(before.top, popped_slots(analysis, &instruction)), (int32_t)pc,
                         pushed_slots(analysis, &instruction));
    if (opcode >= BC_ISTORE && opcode <= BC_ASTORE && instruction.index < TRACKED_PARAMETERS)
        after.assigned_locals |= (uint64_t)(opcode == BC_LSTORE || opcode == BC_DSTORE ? 3 : 1) << instruction.index;

    bool is_switch = opcode == BC_TABLESWITCH || opcode == BC_LOOKUPSWITCH;
    for (int32_t i = 0; is_switch && i < instruction.value; i++)
        flow_to(analysis, bytecode_switch_case(bytecode, pc, (uint32_t)i).target, after);
    if (is_switch || opcode == BC_GOTO || opcode == BC_JSR || bytecode_is_conditional(opcode))
        flow_to(analysis, instruction.target, after);
    if (opcode == BC_JSR)
        flow_to(analysis, pc + instruction.length, before);
    else if (!bytecode_ends_flow(opcode))
        flow_to(analysis, pc + instruction.length, after);
}

/* Stops on first reaching `goal` by way of the lower PCs, so a loop's later stores do not rename a parameter. */
static void analyse(Analysis *analysis, uint32_t goal)
{
    const Bytecode *bytecode = analysis->body->bytecode;
    flow_to(analysis, 0, (State){});
    for (uint32_t i = 0; i < bytecode->handler_count; i++)
        flow_to(analysis, bytecode->handlers[i].handler_pc, (State){.top = push(analysis, nullptr, NO_SOURCE, 1)});
    for (uint32_t pc = 0; pc < goal; pc++) {
        if (analysis->states[pc].is_reached)
            step(analysis, pc);
    }
    while (analysis->queue.count && !analysis->states[goal].is_reached) {
        uint32_t pc = VECTOR_POP(&analysis->queue);
        analysis->states[pc].is_queued = false;
        step(analysis, pc);
    }
    VECTOR_FREE(&analysis->queue);
}

/* java.lang.Object and java.lang.String lose their package. */
static void print_short_name(Text *text, const Text *name)
{
    const char *chars = text_chars(name);
    size_t length = strcspn(chars, "[");
    bool is_short = length == strlen("java.lang.Object") && (strncmp(chars, "java.lang.Object", length) == 0 ||
                                                             strncmp(chars, "java.lang.String", length) == 0);
    text_append(text, chars + (is_short ? strlen("java.lang.") : 0));
}

static void print_qualified_member(const Analysis *analysis, uint32_t index)
{
    TEXT(holder);
    descriptor_print_class_name(&holder, constant_text(analysis->file, analysis->file->constants[index].first)->chars);
    print_short_name(analysis->text, &holder);
    text_printf(analysis->text, ".%s", constant_member_name(analysis->file, index)->chars);
}

static void print_method(const Analysis *analysis, const Instruction *call)
{
    print_qualified_member(analysis, call->index);
    text_append(analysis->text, "(");
    const char *first = member_descriptor(analysis, call) + 1;
    for (const char *parameter = first; *parameter != ')'; parameter = descriptor_skip(parameter)) {
        TEXT(type);
        descriptor_print_type(&type, parameter);
        const char *chars = text_chars(&type);
        /* In parameters, HotSpot shortens every name that starts like those two, such as StringBuilder's. */
        bool is_short = strstr(chars, "java.lang.Object") == chars || strstr(chars, "java.lang.String") == chars;
        text_printf(analysis->text, "%s%s", parameter == first ? "" : ", ",
                    chars + (is_short ? strlen("java.lang.") : 0));
    }
    text_append(analysis->text, ")");
}

/* The number, from 1, of the parameter in this slot; or 0. */
static uint32_t parameter_number(const Method *method, uint32_t local)
{
    uint32_t slot = !method_is_static(method), number = 1;
    for (const char *type = method->descriptor->chars + 1; *type != ')'; type = descriptor_skip(type), number++) {
        slot += slots_of_type(type);
        if (local < slot)
            return number;
    }
    return 0;
}

static void print_local(const Analysis *analysis, uint32_t load_pc, uint32_t use_pc, uint32_t local)
{
    const Method *method = analysis->body->method;
    const Symbol *name = bytecode_local_name(analysis->file, analysis->body->bytecode, load_pc, local);
    bool is_original = local < TRACKED_PARAMETERS && !(analysis->states[use_pc].assigned_locals >> local & 1);
    if (name)
        text_append(analysis->text, name->chars);
    else if (is_original && local == 0 && !method_is_static(method))
        text_append(analysis->text, "this");
    else if (is_original && parameter_number(method, local))
        text_printf(analysis->text, "<parameter%u>", parameter_number(method, local));
    else
        text_printf(analysis->text, "<local%u>", local);
}

/* Prints the expression in the slot at `depth` on entry to `pc`. False, printing nothing, if it has no simple one. */
static bool print_expression(const Analysis *analysis, uint32_t pc, uint32_t depth, int detail)
{
    int32_t source = source_at(analysis->states[pc].top, depth);
    Instruction instruction;
    if (!detail || source == NO_SOURCE || !bytecode_decode(analysis->body->bytecode, (uint32_t)source, &instruction))
        return false;
    Text *text = analysis->text;
    switch (instruction.opcode) {
    case BC_ILOAD:
    case BC_ALOAD:
        print_local(analysis, (uint32_t)source, pc, instruction.index);
        return true;
    case BC_ACONST_NULL:
        text_append(text, "null");
        return true;
    case BC_SIPUSH:
        text_printf(text, "%d", instruction.value);
        return true;
    case BC_IALOAD:
    case BC_AALOAD:
        text_append(text, print_expression(analysis, (uint32_t)source, 1, detail - 1) ? "[" : "<array>[");
        text_append(text, print_expression(analysis, (uint32_t)source, 0, detail) ? "]" : "...]");
        return true;
    case BC_GETSTATIC:
        print_qualified_member(analysis, instruction.index);
        return true;
    case BC_GETFIELD:
        text_append(text, print_expression(analysis, (uint32_t)source, 0, detail - 1) ? "." : "");
        text_append(text, constant_member_name(analysis->file, instruction.index)->chars);
        return true;
    case BC_INVOKEVIRTUAL ... BC_INVOKEINTERFACE:
        print_method(analysis, &instruction);
        return true;
    default:
        return false;
    }
}

static bool print_action(const Analysis *analysis, const Instruction *instruction)
{
    static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    Text *text = analysis->text;
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case BC_IALOAD ... BC_SALOAD:
        text_printf(text, "Cannot load from %s array", elements[opcode - BC_IALOAD]);
        return true;
    case BC_IASTORE ... BC_SASTORE:
        text_printf(text, "Cannot store to %s array", elements[opcode - BC_IASTORE]);
        return true;
    case BC_ARRAYLENGTH:
        text_append(text, "Cannot read the array length");
        return true;
    case BC_ATHROW:
        text_append(text, "Cannot throw exception");
        return true;
    case BC_MONITORENTER:
    case BC_MONITOREXIT:
        text_printf(text, "Cannot %s synchronized block", opcode == BC_MONITORENTER ? "enter" : "exit");
        return true;
    case BC_GETFIELD:
    case BC_PUTFIELD:
        text_printf(text, "Cannot %s field \"%s\"", opcode == BC_GETFIELD ? "read" : "assign",
                    constant_member_name(analysis->file, instruction->index)->chars);
        return true;
    case BC_INVOKEVIRTUAL:
    case BC_INVOKESPECIAL:
    case BC_INVOKEINTERFACE:
        if (constant_member_name(analysis->file, instruction->index) == SYMBOL("<init>"))
            return false;
        text_append(text, "Cannot invoke \"");
        print_method(analysis, instruction);
        text_append(text, "\"");
        return true;
    default:
        return false;
    }
}

bool null_message_print(Text *text, const MethodBody *body, uint32_t pc)
{
    SCRATCH_ARENA(arena);
    Analysis analysis = {.body = body, .file = body->pool->file, .arena = &arena, .text = text};
    Instruction instruction, origin;
    if (!body->bytecode || !bytecode_decode(body->bytecode, pc, &instruction) || !print_action(&analysis, &instruction))
        return false;
    analysis.states = ARENA_NEW(&arena, State, body->bytecode->length);
    analyse(&analysis, pc);

    /* The reference is the deepest operand of each of those instructions. */
    uint32_t depth = popped_slots(&analysis, &instruction) - 1;
    TEXT(expression);
    analysis.text = &expression;
    if (print_expression(&analysis, pc, depth, MAX_DETAIL) &&
        bytecode_decode(body->bytecode, (uint32_t)source_at(analysis.states[pc].top, depth), &origin)) {
        bool is_call = origin.opcode >= BC_INVOKEVIRTUAL && origin.opcode <= BC_INVOKEINTERFACE;
        text_printf(text, " because %s\"%s\" is null", is_call ? "the return value of " : "", text_chars(&expression));
    }
    return true;
}
