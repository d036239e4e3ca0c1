/* verify_method.h: what the parts of the verifier share while they check one method.
 * A function that returns false has recorded the error, or a class has failed to load. */
#ifndef TENURE_CLASSFILE_VERIFY_METHOD_H
#define TENURE_CLASSFILE_VERIFY_METHOD_H
#include "classfile/bytecodes.h"
#include "classfile/verify_type.h"

/* A stack map frame's locals, as a list from the last one back. Frames share what they have in common, so the table
 * takes memory in proportion to its bytes. NULL is the empty list. */
typedef struct Locals {
    const struct Locals *previous;
    VerifyType type;
    uint32_t count; /* of this and all before it */
    bool has_uninitialized_this;
} Locals;

typedef struct {
    const Locals *locals;
    const VerifyType *stack;
    uint32_t depth;
    bool is_this_uninitialized;
} MapFrame;

/* What is known of each byte of code. */
typedef struct {
    const MapFrame *frame;
    uint16_t first_handler; /* the number, from 1, of the first handler whose range starts here */
    bool starts_instruction;
} CodePoint;

typedef struct {
    TypeSystem *types;
    const ClassFile *file;
    ClassError *error;
    const MemberInfo *method;
    const Bytecode *bytecode;
    Arena *arena; /* released after each method */
    CodePoint *points;
    VerifyType result;
    uint32_t pc;

    /* The type state before the instruction at `pc`. Locals from `local_count` on are top, whatever the array says. */
    VerifyType *locals, *stack;
    uint32_t local_count, depth;
    bool is_this_uninitialized;
    const Locals *pristine; /* a list that the locals are known to equal, or NULL */

    /* The handlers whose ranges have started, and the locals that changed since they were last checked. */
    uint16_t *next_handler, *active_handlers;
    uint32_t active_count, changed_from, changed_to;
} Verifier;

/* Each returns false. The message is HotSpot's first line; the last one adds the two types as the reason. */
COLD PRINTF_LIKE(2) bool verify_fail(Verifier *verifier, const char *format, ...);
COLD PRINTF_LIKE(2) bool verify_fail_format(Verifier *verifier, const char *format, ...);
COLD PRINTF_LIKE(4) bool verify_fail_type(Verifier *verifier, VerifyType found, VerifyType wanted, const char *format,
                                          ...);

static inline bool verify_starts_instruction(const Verifier *verifier, uint32_t pc)
{
    return pc < verifier->bytecode->length && verifier->points[pc].starts_instruction;
}

/* stack_map.c */

/* Adds one slot, or two for a long or a double. */
const Locals *locals_append(Arena *arena, const Locals *locals, VerifyType type);

/* Sets the frame of each code point that has one. */
bool stack_map_read(Verifier *verifier, MapFrame initial);

/* verify_state.c */

/* Both move a whole value. `found` may be NULL. */
bool state_push(Verifier *verifier, VerifyType type);
bool state_pop(Verifier *verifier, VerifyType wanted, VerifyType *found);

/* Pops `count` slots; and if `is_copied`, pushes them twice, around the `skipped` slots that lay below them. */
bool state_shuffle(Verifier *verifier, uint32_t count, uint32_t skipped, bool is_copied);
bool state_read_local(Verifier *verifier, uint32_t index, VerifyType wanted, VerifyType *found);
bool state_write_local(Verifier *verifier, uint32_t index, VerifyType type);
void state_replace(Verifier *verifier, VerifyType uninitialized, VerifyType initialized);

void state_load(Verifier *verifier, const MapFrame *frame);

/* Whether the state may flow into the frame at `pc`, by falling through or by a branch. */
bool state_falls_into(Verifier *verifier, const MapFrame *frame);
bool state_branches_to(Verifier *verifier, int32_t target);

/* Whether it may flow into each handler that covers the current instruction. */
bool state_reaches_handlers(Verifier *verifier);

/* verify_instruction.c and verify_member.c: each checks an instruction and applies it to the state. */

bool verify_instruction(Verifier *verifier, const Instruction *instruction);
bool verify_field_access(Verifier *verifier, const Instruction *instruction);
bool verify_invoke(Verifier *verifier, const Instruction *instruction);

/* `tags` has a bit for each tag that the pool entry may have. */
bool verify_constant(Verifier *verifier, uint32_t index, uint32_t tags);
#endif
