#include "interp/blocks.h"

static bool has_target(Opcode opcode)
{
    return opcode == BC_GOTO || opcode == BC_JSR || opcode_is_switch(opcode) || bytecode_is_conditional(opcode);
}

static void mark_starts(Blocks *blocks, bool *is_start)
{
    const Bytecode *bytecode = blocks->bytecode;
    Instruction instruction;
    for (uint32_t pc = 0; pc < bytecode->length; pc += instruction.length) {
        GUARANTEE(bytecode_decode(bytecode, pc, &instruction));
        Opcode opcode = instruction.opcode;
        blocks->has_monitors |= opcode == BC_MONITORENTER;
        if (opcode < BC_IFEQ)
            continue;
        blocks->has_subroutines |= opcode == BC_JSR;
        if (has_target(opcode))
            is_start[instruction.target] = true;
        if (has_target(opcode) || bytecode_ends_flow(opcode))
            is_start[pc + instruction.length] = true;
        for (int32_t i = 0; opcode_is_switch(opcode) && i < instruction.value; i++)
            is_start[bytecode_switch_case(bytecode, pc, i).target] = true;
    }
    for (const ExceptionHandler *handler = bytecode->handlers; handler < bytecode->handlers + bytecode->handler_count;
         handler++)
        is_start[handler->start_pc] = is_start[handler->end_pc] = is_start[handler->handler_pc] = true;
    is_start[0] = true;
}

uint32_t blocks_last_instruction(const Blocks *blocks, uint32_t start_pc, uint32_t end_pc, Instruction *last)
{
    uint32_t count = 0;
    uint32_t pc = start_pc;
    do {
        bytecode_decode(blocks->bytecode, pc, last);
        pc += last->length;
        count++;
    } while (pc < end_pc);
    return count;
}

typedef struct {
    const Blocks *blocks;
    bool *reaches;
    uint32_t *pending;
    uint32_t pending_count;
} Search;

static void reach(Search *search, uint32_t pc)
{
    if (pc >= search->blocks->bytecode->length)
        return;
    uint32_t range = search->blocks->range_at[pc];
    if (!search->reaches[range])
        search->pending[search->pending_count++] = range;
    search->reaches[range] = true;
}

static const bool *find_reach(Blocks *blocks, uint32_t entry_pc)
{
    for (const Context *other = blocks->method; other; other = other->next)
        if (other->entry_pc == entry_pc)
            return other->reaches;
    const Bytecode *bytecode = blocks->bytecode;
    Search search = {blocks, ARENA_NEW(blocks->arena, bool, blocks->range_count),
                     ARENA_NEW(blocks->arena, uint32_t, blocks->range_count), 0};
    reach(&search, entry_pc);
    while (search.pending_count) {
        uint32_t range = search.pending[--search.pending_count];
        uint32_t start = blocks->range_starts[range];
        uint32_t end = blocks->range_starts[range + 1];
        Instruction last;
        blocks_last_instruction(blocks, start, end, &last);
        if (last.opcode == BC_JSR || !bytecode_ends_flow(last.opcode))
            reach(&search, end);
        if (last.opcode != BC_JSR && has_target(last.opcode))
            reach(&search, last.target);
        for (int32_t i = 0; opcode_is_switch(last.opcode) && i < last.value; i++)
            reach(&search, bytecode_switch_case(bytecode, end - last.length, i).target);
        for (uint32_t i = 0; i < bytecode->handler_count; i++)
            if (handler_covers(&bytecode->handlers[i], start))
                reach(&search, bytecode->handlers[i].handler_pc);
    }
    return search.reaches;
}

static Context *add_context(Blocks *blocks, Context *parent, uint32_t entry_pc, uint32_t return_pc)
{
    Context *context = ARENA_NEW(blocks->arena, Context, 1);
    *context = (Context){.parent = parent,
                         .entry_pc = entry_pc,
                         .return_pc = return_pc,
                         .blocks = ARENA_NEW(blocks->arena, Block *, blocks->range_count),
                         .reaches = blocks->has_subroutines ? find_reach(blocks, entry_pc) : nullptr};
    *(blocks->last ? &blocks->last->next : &blocks->method) = context;
    return blocks->last = context;
}

Blocks blocks_find(Arena *arena, const Bytecode *bytecode)
{
    Blocks blocks = {.arena = arena, .bytecode = bytecode};
    bool *is_start = ARENA_NEW(arena, bool, bytecode->length + 1);
    mark_starts(&blocks, is_start);
    blocks.range_at = ARENA_NEW(arena, uint16_t, bytecode->length);
    for (uint32_t pc = 0; pc < bytecode->length; pc++) {
        blocks.range_count += is_start[pc];
        blocks.range_at[pc] = blocks.range_count - 1;
    }
    blocks.range_starts = ARENA_NEW(arena, uint32_t, blocks.range_count + 1);
    for (uint32_t pc = 0; pc < bytecode->length; pc++)
        blocks.range_starts[blocks.range_at[pc] + 1] = pc + 1;
    add_context(&blocks, nullptr, 0, 0);
    return blocks;
}

Block *blocks_at(Blocks *blocks, Context *context, uint32_t pc)
{
    uint32_t range = blocks->range_at[pc];
    /* Code that a caller reaches too is the caller's: the subroutine has left by a jump or an exception. */
    for (Context *outer = context->parent; outer; outer = outer->parent)
        if (outer->reaches[range])
            context = outer;
    Block **block = &context->blocks[range];
    if (!*block) {
        *block = ARENA_NEW(blocks->arena, Block, 1);
        **block = (Block){.context = context,
                          .start_pc = pc,
                          .end_pc = blocks->range_starts[range + 1],
                          .number = blocks->block_count++};
    }
    return *block;
}

Block *blocks_call_subroutine(Blocks *blocks, const Block *from, uint32_t target_pc)
{
    /* Subroutines cannot recurse (JVMS 4.9.2), so an earlier call of this one has been abandoned. */
    Context *caller = from->context;
    for (const Context *active = caller; active->parent; active = active->parent)
        if (active->entry_pc == target_pc)
            caller = active->parent;
    Context *call = caller->next;
    while (call && (call->parent != caller || call->return_pc != from->end_pc))
        call = call->next;
    return blocks_at(blocks, call ? call : add_context(blocks, caller, target_pc, from->end_pc), target_pc);
}

Block *blocks_return_from_subroutine(Blocks *blocks, const Block *from, uint32_t local)
{
    /* A ret may leave several subroutines at once: the one that it ends began by storing its address in `local`. */
    const Context *ended = from->context;
    for (const Context *active = ended; active->parent; active = active->parent) {
        Instruction first;
        bytecode_decode(blocks->bytecode, active->entry_pc, &first);
        if (first.opcode == BC_ASTORE && first.index == local) {
            ended = active;
            break;
        }
    }
    return ended->parent ? blocks_at(blocks, ended->parent, ended->return_pc) : nullptr;
}
