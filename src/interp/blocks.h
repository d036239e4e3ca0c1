/* blocks.h: cuts verified bytecode into basic blocks, and gives each jsr its own copy of its subroutine's blocks. */
#ifndef TENURE_INTERP_BLOCKS_H
#define TENURE_INTERP_BLOCKS_H
#include "classfile/bytecodes.h"

typedef struct Context Context;

typedef struct Block {
    Context *context;
    uint32_t start_pc, end_pc;
    uint32_t number; /* in the order of making */

    /* For the translator. */
    const uint8_t *stack_types; /* BasicType of each value on entry; NULL until the block is reached */
    uint32_t stack_depth;
    bool is_placed, is_loop_head;
    uint32_t offset; /* once placed */
} Block;

/* The method's own code, or one call of a subroutine. */
struct Context {
    Context *parent, *next;
    uint32_t entry_pc, return_pc;
    Block **blocks;      /* by range; NULL until asked for */
    const bool *reaches; /* by range: what the entry leads to without entering a subroutine; NULL if there are none */
};

typedef struct {
    Arena *arena;
    const Bytecode *bytecode;
    uint32_t range_count, block_count;
    uint32_t *range_starts; /* PCs, then the code's length */
    uint16_t *range_at;     /* by PC */
    bool has_subroutines, has_monitors;
    Context *method, *last; /* the list of contexts */
} Blocks;

Blocks blocks_find(Arena *arena, const Bytecode *bytecode);

/* The block that code in `context` reaches by going to `pc`. */
Block *blocks_at(Blocks *blocks, Context *context, uint32_t pc);

/* Where the jsr that ends `from` goes, and where a ret of `local` in `from` goes. */
Block *blocks_call_subroutine(Blocks *blocks, const Block *from, uint32_t target_pc);
Block *blocks_return_from_subroutine(Blocks *blocks, const Block *from, uint32_t local);

/* The last instruction of a block, and the number of its instructions. */
uint32_t blocks_last_instruction(const Blocks *blocks, uint32_t start_pc, uint32_t end_pc, Instruction *last);

static inline bool handler_covers(const ExceptionHandler *handler, uint32_t pc)
{
    return handler->start_pc <= pc && pc < handler->end_pc;
}

static inline bool opcode_is_switch(Opcode opcode)
{
    return opcode == BC_TABLESWITCH || opcode == BC_LOOKUPSWITCH;
}
#endif
