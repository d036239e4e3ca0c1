/* translator.h: the state that the parts of the translator share. */
#ifndef TENURE_INTERP_TRANSLATOR_H
#define TENURE_INTERP_TRANSLATOR_H
#include "interp/blocks.h"
#include "interp/operand_stack.h"

typedef struct {
    Arena *arena;
    MethodBody *body;
    Emitter emitter;
    OperandStack stack;
    Blocks blocks;
    const int32_t *local_slots; /* by local variable, if the method has very many; else NULL */

    Block *block; /* whose bytecode is being read */
    uint32_t next_pc;
    Block *successor; /* where control goes when the block has ended; NULL if nowhere */
    bool has_new_loops;
    bool is_copy;            /* the block is being repeated in place of a jump to it */
    VECTOR(Block *) reached; /* in the order of reaching */
} Translator;

/* Takes the next instruction only if it lies in this block and its opcode is in the range. */
bool translator_take(Translator *translator, Opcode lowest, Opcode highest, Instruction *instruction);

/* Consumes values and gives the place for a result: the local that the next instruction stores it in, if any. */
Destination translator_result(Translator *translator, uint32_t consumed, BasicType type);

/* Notes that `block` is entered with the settled stack, less the top `spared` values. */
Block *translator_reach(Translator *translator, Block *block, uint32_t spared);

/* Before a branch to `target`: whether it goes backwards, and so must poll. */
bool translator_goes_back(Translator *translator, Block *target);

/* Instructions that go on to the next one; and those that end a block, with the comparisons that feed them. */
void translate_operation(Translator *translator, const Instruction *instruction);
void translate_control(Translator *translator, const Instruction *instruction);

static inline int32_t translator_local(const Translator *translator, uint32_t local)
{
    return translator->local_slots ? translator->local_slots[local] : (int32_t)local;
}

/* Whether the value is a constant that an immediate word can hold. */
static inline bool value_is_immediate(const Value *value)
{
    return value->slot == NO_SLOT && (value->type != TYPE_LONG || (int64_t)value->bits == (int32_t)value->bits);
}
#endif
