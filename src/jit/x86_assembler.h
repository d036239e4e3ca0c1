/* x86_assembler.h: x86-64 code as a graph of fragments: straight runs of bytes, each with up to two successors.
 * Fragments are written in any order. Their layout, the length of their branches, the size of the frame and which
 * spills are needed are all settled afterwards, so that one pass can both allocate registers and emit code. */
#ifndef TENURE_JIT_X86_ASSEMBLER_H
#define TENURE_JIT_X86_ASSEMBLER_H
#include "base/arena.h"
#include "base/vector.h"
#include "jit/x86_encoding.h"

typedef struct Fragment Fragment;

struct Fragment {
    Label label;
    float frequency; /* expected runs for each of the method; 0 for a slow path */
    uint32_t start, end, first_fixup, end_fixup;
    Fragment *taken, *next; /* `taken` if the condition holds; neither after a return */
    Fragment *written_next;
    const struct Origin *origin; /* see origins.h */
    uint8_t condition;
    bool is_data;
    bool is_patchable; /* it starts with x86_patchable_call */

    /* x86_layout.c's own. */
    bool is_skipped, is_placed, is_aligned, has_long_branch, has_long_jump;
    uint32_t number, place, size_bytes;
    float taken_weight, next_weight, waiting_weight;
};

typedef enum {
    FIXUP_DISTANCE, /* four bytes: from themselves to the label, plus the addend */
    FIXUP_HOME,     /* the one-byte displacement of an operand, which may grow to four */
    FIXUP_OPTIONAL, /* a whole instruction, present if the home's `policy` is this one's */
} FixupKind;

typedef struct {
    uint32_t at;
    uint8_t kind, reg, policy;
    union {
        int32_t addend;
        Opcode opcode;
    };
    union {
        Label *label;
        const Home *home;
    };
} Fixup;

typedef struct {
    Arena *arena;
    VECTOR(uint8_t) bytes;
    VECTOR(Fixup) fixups;
    Fragment *first, *last; /* in the order of writing */
    Fragment *current;      /* NULL after a jump */
    const struct Origin *origin;
    uint32_t fragment_count;
    bool keeps_flags; /* a comparison's result is still to be used */

    /* From x86_lay_out. */
    Fragment **placed;
    uint32_t placed_count;
    uint32_t instructions_end, data_end;
} Assembler;

void x86_release(Assembler *a);

/* `reg` is a register, or the digit that extends the opcode. */
void x86_emit(Assembler *a, Opcode opcode, uint8_t reg, Operand operand);
void x86_emit_with_immediate(Assembler *a, Opcode opcode, uint8_t reg, Operand operand, int32_t value, uint32_t bytes);

/* An opcode without operands, or with a register in its low bits. */
void x86_emit_short(Assembler *a, Opcode opcode, Register reg);
void x86_emit_optional(Assembler *a, Opcode opcode, Register reg, const Home *home, HomePolicy policy);
void x86_emit_data(Assembler *a, uint64_t bits, uint32_t bytes);
void x86_emit_distance(Assembler *a, Label *label, int32_t addend);

/* `width` is WIDE or 0. At most one operand is in memory. */
void x86_arithmetic(Assembler *a, Arithmetic operation, Opcode width, Operand target, Operand source);
void x86_shift(Assembler *a, Shift shift, Opcode width, Register reg, uint32_t count);
void x86_load_bits(Assembler *a, Register reg, uint64_t bits);

/* Between any two places; from memory to memory, through SCRATCH_XMM. A narrow move zeroes a register's upper half. */
void x86_move(Assembler *a, Opcode width, Operand target, Operand source);

Fragment *x86_fragment(Assembler *a, float frequency);

/* One that is as frequent as the current one. */
Fragment *x86_label(Assembler *a);

/* Goes on writing in `fragment`. The current one, if there is one, continues there. */
void x86_begin(Assembler *a, Fragment *fragment);
void x86_branch(Assembler *a, X86Condition condition, Fragment *target);

/* A direct call whose displacement a running thread fetches in one piece, and so sees all of a change or none. */
void x86_patchable_call(Assembler *a, Label *target);

/* These end the current fragment. `target` is NULL if control does not reach its end. */
void x86_jump(Assembler *a, Fragment *target);
void x86_fork(Assembler *a, X86Condition condition, Fragment *taken, Fragment *otherwise);

/* Once all homes are settled: orders the fragments, the first one at `start`, and gives each its position. */
void x86_lay_out(Assembler *a, uint32_t start);

/* Once all labels have positions: writes the code into the block that positions count from. */
void x86_copy_out(const Assembler *a, uint8_t *block);
#endif
