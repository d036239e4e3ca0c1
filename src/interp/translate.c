/* translate.c: turns a method's bytecode into register form, block by block in the order of their PCs. */
#include "base/flags.h"
#include "interp/frame.h"
#include "interp/liveness.h"
#include "interp/saved_code.h"
#include "interp/stubs.h"
#include "interp/translator.h"
#include "interp/yield_points.h"
#include "object/revision.h"
#include "runtime/exception.h"
#include <string.h>

enum { MAX_DENSE_LOCALS = 4096, MAX_BLOCKS = 1 << 18, MAX_COPIED_INSTRUCTIONS = 8 };

/* Reads the instruction at next_pc and moves past it. */
static Instruction translator_next(Translator *translator)
{
    Instruction instruction;
    bytecode_decode(translator->body->bytecode, translator->next_pc, &instruction);
    translator->emitter.pc = translator->next_pc;
    translator->next_pc += instruction.length;
    return instruction;
}

bool translator_take(Translator *translator, Opcode lowest, Opcode highest, Instruction *instruction)
{
    if (translator->next_pc == translator->block->end_pc)
        return false;
    bytecode_decode(translator->body->bytecode, translator->next_pc, instruction);
    if (instruction->opcode < lowest || instruction->opcode > highest)
        return false;
    translator->next_pc += instruction->length;
    return true;
}

Destination translator_result(Translator *translator, uint32_t consumed, BasicType type)
{
    Instruction store;
    if (!translator_take(translator, BC_ISTORE, BC_ASTORE, &store))
        return stack_replace(&translator->stack, consumed, type);
    int32_t slot = translator_local(translator, store.index);
    stack_vacate(&translator->stack, slot, consumed);
    stack_drop(&translator->stack, consumed);
    return (Destination){slot, type == TYPE_REFERENCE};
}

static void note_reached(Translator *translator, Block *block, const uint8_t *types, uint32_t depth)
{
    block->stack_types = types;
    block->stack_depth = depth;
    VECTOR_PUSH(&translator->reached, block);
}

Block *translator_reach(Translator *translator, Block *block, uint32_t spared)
{
    if (!block->stack_types) {
        uint32_t depth = translator->stack.depth - spared;
        uint8_t *types = ARENA_NEW(translator->arena, uint8_t, depth + 1);
        for (uint32_t i = 0; i < depth; i++)
            types[i] = translator->stack.values[i].type;
        note_reached(translator, block, types, depth);
    }
    return block;
}

bool translator_goes_back(Translator *translator, Block *target)
{
    translator->has_new_loops |= target->is_placed && !target->is_loop_head;
    target->is_loop_head |= target->is_placed;
    if (UNLIKELY(translator->emitter.pointed_method) && target->is_placed)
        yield_points_emit_in_loop(&translator->emitter);
    return target->is_placed;
}

/* Gives the sites to come the handlers of `block`, sharing the last list if it is the same. */
static void select_handlers(Translator *translator, const Block *block)
{
    static const uint8_t exception_type = TYPE_REFERENCE;
    const Bytecode *bytecode = translator->body->bytecode;
    Emitter *emitter = &translator->emitter;
    uint32_t start = emitter->catches.count;
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        const ExceptionHandler *handler = &bytecode->handlers[i];
        if (!handler_covers(handler, block->start_pc))
            continue;
        Block *target = blocks_at(&translator->blocks, block->context, handler->handler_pc);
        if (!target->stack_types)
            note_reached(translator, target, &exception_type, 1);
        VECTOR_PUSH(&emitter->catches, (Catch){target->number + 1, handler->catch_type});
        if (!handler->catch_type)
            break;
    }
    emitter->catch_list = 0;
    if (emitter->catches.count == start)
        return;
    VECTOR_PUSH(&emitter->catches, (Catch){0, 0});
    uint32_t length = emitter->catches.count - start;
    const Catch *list = emitter->catches.items + start;
    if (start > length && !memcmp(list - length, list, length * sizeof(Catch)))
        emitter->catches.count = start;
    emitter->catch_list = emitter->catches.count - length;
}

static bool is_control(Opcode opcode)
{
    return (opcode >= BC_LCMP && opcode <= BC_RETURN) || opcode == BC_ATHROW || opcode >= BC_IFNULL;
}

static void count_block(Translator *translator, const Block *block)
{
    translator->emitter.pc = block->start_pc;
    if (block->is_loop_head && !translator->is_copy)
        emit(&translator->emitter, OP_COUNT_LOOP, NO_DESTINATION, nullptr, 0);
    else if (block->start_pc && !(translator->is_copy && block->is_placed))
        emit(&translator->emitter, OP_COUNT_BLOCK, NO_DESTINATION, nullptr, 0);
}

static void translate_instructions(Translator *translator, Block *block)
{
    translator->block = block;
    translator->next_pc = block->start_pc;
    translator->successor = nullptr;
    select_handlers(translator, block);
    if (flags.UseCompiler)
        count_block(translator, block);
    bool falls_through = true;
    while (translator->next_pc < block->end_pc) {
        Instruction instruction = translator_next(translator);
        if (is_control(instruction.opcode))
            translate_control(translator, &instruction);
        else
            translate_operation(translator, &instruction);
        falls_through = !bytecode_ends_flow(instruction.opcode);
    }
    if (falls_through && !translator->successor)
        translator->successor = blocks_at(&translator->blocks, block->context, block->end_pc);
}

/* A lone return, or the short test at the head of a loop, is cheaper to repeat than to jump to. */
static bool is_worth_copying(const Translator *translator, const Block *block)
{
    if (translator->blocks.has_subroutines || block->end_pc - block->start_pc > 3 * MAX_COPIED_INSTRUCTIONS)
        return false;
    Instruction last;
    uint32_t count = blocks_last_instruction(&translator->blocks, block->start_pc, block->end_pc, &last);
    if (last.opcode >= BC_IRETURN && last.opcode <= BC_RETURN)
        return count <= 2;
    return block->is_placed && count <= MAX_COPIED_INSTRUCTIONS && bytecode_is_conditional(last.opcode) &&
           (uint32_t)last.target == translator->block->end_pc;
}

static void jump_to_successor(Translator *translator)
{
    if (!translator->successor)
        return;
    if (translator_goes_back(translator, translator->successor))
        emit_site(&translator->emitter);
    emit(&translator->emitter, OP_GOTO, NO_DESTINATION, nullptr, 0);
    emit_word(&translator->emitter, translator->successor->number);
}

static void place_block(Translator *translator, Block *block)
{
    if (translator->successor != block)
        jump_to_successor(translator);
    block->is_placed = true;
    block->offset = translator->emitter.units.count;
    stack_reset(&translator->stack, block->stack_types, block->stack_depth);
    translator->is_copy = false;
    translate_instructions(translator, block);
    if (translator->successor && is_worth_copying(translator, translator->successor)) {
        translator->is_copy = true;
        translate_instructions(translator, translator->successor);
    }
    if (translator->successor) {
        stack_settle(&translator->stack, 0);
        translator_reach(translator, translator->successor, 0);
    }
}

static bool is_too_large(const Translator *translator)
{
    const Emitter *emitter = &translator->emitter;
    return translator->blocks.block_count > MAX_BLOCKS || emitter->slot_count >= MAX_FRAME_SLOTS ||
           emitter->units.count >= MAX_CODE_UNITS || emitter->catches.count >= MAX_CODE_UNITS;
}

/* Emits every reachable block. False if one was reached only after its turn, and so stands out of order. */
static bool place_blocks(Translator *translator, bool has_intrinsic)
{
    const Method *method = translator->body->method;
    Emitter *emitter = &translator->emitter;
    emitter_reset(emitter, emitter->local_count);
    VECTOR_FOR_EACH (block, &translator->reached)
        (*block)->is_placed = false;
    translator->successor = nullptr;

    size_t largest_frame =
        (emitter->local_count + (size_t)2 * translator->body->bytecode->max_stack + 4) * sizeof(Slot);
    emit_prologue(emitter, method, has_intrinsic, largest_frame > UNCHECKED_FRAME_BYTES);
    if (!method->holder->super && method->name == SYMBOL("<init>"))
        emit(emitter, OP_INIT_OBJECT, NO_DESTINATION, SOURCES(0), 0);

    for (const Context *context = translator->blocks.method; context; context = context->next)
        for (uint32_t range = 0; range < translator->blocks.range_count && !is_too_large(translator); range++)
            if (context->blocks[range] && context->blocks[range]->stack_types)
                place_block(translator, context->blocks[range]);
    bool is_in_order = true;
    for (uint32_t i = 0; i < translator->reached.count && !is_too_large(translator); i++) {
        if (!translator->reached.items[i]->is_placed) {
            place_block(translator, translator->reached.items[i]);
            is_in_order = false;
        }
    }
    jump_to_successor(translator);
    return is_in_order;
}

/* A method may declare 65,535 locals, but has room to use only some: gives those the slots after the arguments. */
static uint32_t pack_locals(Translator *translator)
{
    const Bytecode *bytecode = translator->body->bytecode;
    int32_t *slots = ARENA_NEW(translator->arena, int32_t, bytecode->max_locals);
    int32_t count = MAX(translator->body->method->argument_slots, 1);
    for (int32_t local = 0; local < count; local++)
        slots[local] = local;
    Instruction instruction;
    for (uint32_t pc = 0; pc < bytecode->length; pc += instruction.length) {
        bytecode_decode(bytecode, pc, &instruction);
        bool is_store = instruction.opcode >= BC_ISTORE && instruction.opcode <= BC_ASTORE;
        if (is_store && instruction.index && !slots[instruction.index])
            slots[instruction.index] = count++;
    }
    translator->local_slots = slots;
    return count;
}

/* NULL if the method is too large. */
static Code *translate_bytecode(MethodBody *body, bool has_intrinsic)
{
    SCRATCH_ARENA(arena);
    const Bytecode *bytecode = body->bytecode;
    Translator translator = {.arena = &arena, .body = body, .blocks = blocks_find(&arena, bytecode)};
    translator.emitter.local_count =
        bytecode->max_locals > MAX_DENSE_LOCALS ? pack_locals(&translator) : bytecode->max_locals;
    translator.stack = stack_new(&arena, &translator.emitter, bytecode->max_stack);
    translator_reach(&translator, blocks_at(&translator.blocks, translator.blocks.method, 0), 0);
    if (!place_blocks(&translator, has_intrinsic) || (flags.UseCompiler && translator.has_new_loops))
        place_blocks(&translator, has_intrinsic);

    Code *code = nullptr;
    if (!is_too_large(&translator)) {
        uint32_t *offsets = ARENA_NEW(&arena, uint32_t, translator.blocks.block_count);
        VECTOR_FOR_EACH (block, &translator.reached)
            offsets[(*block)->number] = (*block)->offset;
        code = emitter_finish(&translator.emitter, body, offsets);
    }
    emitter_free(&translator.emitter);
    VECTOR_FREE(&translator.reached);
    return code;
}

static IntrinsicResult always_decline(Thread *t, Arguments arguments)
{
    return INTRINSIC_DECLINED;
}

MAY_GC THROWS Code *code_translate(Thread *t, MethodBody *body)
{
    const Method *method = body->method;
    TEXT(signature);
    if (method->access & ACC_ABSTRACT) {
        method_print_signature(&signature, method);
        exception_raise(t, JAVA_LANG "AbstractMethodError", "Missing implementation of resolved method '%s'",
                        text_chars(&signature));
        return nullptr;
    }
    Intrinsic intrinsic = method->polymorphic ? nullptr : native_find_intrinsic(method);
    if (intrinsic && body_is_revised(body))
        intrinsic = always_decline; /* call sites may expect one */
    Code *code = saved_code_take(t, body, intrinsic);
    if (!code)
        code = body->bytecode ? translate_bytecode(body, intrinsic) : stub_for_native_method(body, intrinsic);
    if (!code) {
        method_print_signature(&signature, method);
        exception_raise(
            t, JAVA_LANG "InternalError",
            "'%s' is too large: a method may need at most %d frame slots and, with its subroutines inlined, %d blocks",
            text_chars(&signature), MAX_FRAME_SLOTS, MAX_BLOCKS);
        return nullptr;
    }
    code->intrinsic = intrinsic;
    if (atomic_cas_pointer(&body->code, nullptr, code) && flags.PrintLivenessMaps)
        liveness_print(code);
    return body->code;
}
