/* regalloc.h: allocates registers while code is being written, in one pass over the blocks in reverse postorder.
 *
 * A live value is in one register, or in its home in the frame, or in both. When registers run out, the value whose
 * next use is furthest gives way. A merge takes over the registers of its most frequent predecessor, so the moves
 * fall on the rarer edges. Each value has optional stores to its home: an early one where it is defined, and a late
 * one wherever it leaves a register. When all code is written, whichever kind runs less often is kept.
 *
 * rax and SCRATCH_XMM are never allocated. A 32-bit value in a general register has an upper half of zeros.
 * A node asks for all its registers before it branches, and keeps them until it ends. */
#ifndef TENURE_JIT_REGALLOC_H
#define TENURE_JIT_REGALLOC_H
#include "base/bitset.h"
#include "jit/ir.h"
#include "jit/x86_assembler.h"

typedef uint32_t RegisterSet;

enum { GENERAL_REGISTERS = 0xFFFF & ~(1 << RAX | 1 << RSP | 1 << HEAP_BASE | 1 << CURRENT_THREAD) };
enum { FLOAT_REGISTERS = 0x7FFF << XMM0 };

/* A node reads its inputs at its position, which is even, and its state at the next. */
typedef uint32_t Position;
static const Position NEVER = UINT32_MAX;

typedef struct Use {
    Position position;
    struct Use *next;
} Use;

typedef struct Value {
    Node *node;
    struct Value *phi; /* one that it flows into, whose register it would like */
    Use *next_use;     /* of those that want a register, and are not rare */
    Position previous_use;
    Position start, end; /* bounds of where it is live */
    Position death;      /* its last use in the current block, unless it outlives that */
    uint32_t use_count;
    uint32_t epoch;         /* differs between two nodes if memory may change between them */
    uint32_t global_number; /* from 1, if it is used outside its block */
    uint32_t home_number;   /* from 1, if it has a home; for a constant, likewise its literal */
    uint32_t live_index;    /* in Allocator.live_references */
    uint32_t stamp, readers;
    float early_cost, late_cost;
    Home home;
    Register reg, hint;
    bool is_wanted;      /* in a register, by some use that is not rare */
    bool is_folded;      /* computed as part of its only user */
    bool is_always_home; /* defined there: a parameter, or a phi with no register */
} Value;

typedef struct {
    Value *holders[REGISTER_COUNT]; /* only those of `occupied` mean anything */
    RegisterSet occupied;
    RegisterSet saved; /* their values are at home as well */
} RegisterFile;

typedef struct {
    Value *value;
    Position position;
} LastUse;

typedef struct {
    Position start, end;
    Position first_call; /* for a loop's header: by here most trips have made a call; or NEVER */
    float call_frequency;
    uint32_t first_last_use, end_last_use; /* in Allocator.last_uses, latest first */
    uint64_t *live_in, *live_out;          /* by global number. Phis are not live in; their inputs are live out */
    RegisterFile *entry, *exit;
    Fragment *fragment;
    Fragment **edges; /* one for each successor */
} BlockInfo;

typedef struct {
    Operand target, source;
    uint32_t *target_readers, *source_readers;
    Opcode width;
} Move;

typedef struct Allocator {
    Graph *graph;
    Assembler *assembler;
    Value *values;     /* by node id */
    BlockInfo *blocks; /* by order */
    VECTOR(LastUse) last_uses;
    VECTOR(Value *) globals;
    uint32_t set_words, last_stamp;
    bool has_calls, ignores_dead_slots;
    struct Allocator *exact; /* with -XX:+ProfileDeadSlots: the same analysis, ignoring them */

    IrBlock *block;
    Position position;
    uint32_t next_death; /* just past it, in last_uses */
    RegisterFile file;
    RegisterSet pinned;
    Register result;
    uint32_t version; /* changes whenever a live value leaves a register */
    VECTOR(Value *) live_references;
    VECTOR(Value *) homes;
    VECTOR(Move) moves;

    VECTOR(uint64_t) literals;
    Label literal_table, object_table;
} Allocator;

#define REGISTERS_FOR_EACH(reg, set)                                                                       \
    for (RegisterSet reg##_rest = (set), reg = 0; reg##_rest && ((reg) = __builtin_ctz(reg##_rest), true); \
         reg##_rest &= reg##_rest - 1)

static inline RegisterSet register_bit(Register reg)
{
    return (RegisterSet)(UINT64_C(1) << reg);
}

static inline RegisterSet registers_for(IrType type)
{
    return ir_type_is_float(type) ? FLOAT_REGISTERS : GENERAL_REGISTERS;
}

static inline Opcode width_of(IrType type)
{
    return type == IR_I64 || type == IR_F64 ? WIDE : 0;
}

static inline Value *value_of(const Allocator *r, const Node *node)
{
    return &r->values[node->id];
}

static inline BlockInfo *block_info(const Allocator *r, const IrBlock *block)
{
    return &r->blocks[block->order];
}

/* Constants have no register and no home: they are made wherever they are needed. */
static inline bool node_floats(const Node *node)
{
    return node->op == IR_CONSTANT || node->op == IR_OBJECT;
}

static inline bool node_is_emitted(const Allocator *r, const Node *node)
{
    const Value *value = value_of(r, node);
    return node_has(node, IR_EFFECT | IR_ENDS) || (value->use_count && !value->is_folded);
}

/* regalloc_liveness.c */

/* Numbers the nodes, lets `choose_folds` mark inputs as folded, and finds what is live where. */
void regalloc_analyze(Allocator *r, void (*choose_folds)(Allocator *r, const Node *user));

/* The last part of that alone. */
void regalloc_find_live_values(Allocator *r, void (*choose_folds)(Allocator *r, const Node *user));

/* General registers, then float ones. */
typedef struct {
    int of[2];
} Pressure;

/* The most registers that the values defined in the loop want at once, outside its rare blocks. */
Pressure regalloc_loop_pressure(const Allocator *r, const IrLoop *loop);

/* regalloc_edges.c */

/* Chooses where values are on entry to the block, writes the edges that lead there, and begins its fragment. */
void regalloc_begin_block(Allocator *r, IrBlock *block);

/* After the block's last node, which has branched to its `edges`. */
void regalloc_end_block(Allocator *r);

/* regalloc_frame.c */

/* Settles every home, and returns how many slots the frame needs. */
uint32_t regalloc_assign_slots(Allocator *r);

/* Turns the slots into displacements. */
void regalloc_place_homes(Allocator *r, uint32_t frame_bytes);

/* regalloc.c */

void regalloc_release(Allocator *r);
void regalloc_begin_node(Allocator *r, const Node *node);
void regalloc_end_node(Allocator *r, const Node *node);

/* Where the value is now: a register, memory or an immediate. A float is an immediate only if its bits are 0. */
Operand regalloc_locate(Allocator *r, const Node *node);
Register regalloc_use(Allocator *r, const Node *node);

/* Like regalloc_locate, but loads a value that will soon be needed again. */
Operand regalloc_use_any(Allocator *r, const Node *node);
Register regalloc_temporary(Allocator *r, RegisterSet choices);

/* Empties a particular register for the node. Comes before its other requests. */
void regalloc_reserve(Allocator *r, Register reg);

/* The result's register: one that may be an input's; one that is not; one that starts as a copy of `input`. */
Register regalloc_define(Allocator *r, const Node *node);
Register regalloc_define_apart(Allocator *r, const Node *node);
Register regalloc_define_over(Allocator *r, const Node *node, const Node *input);

/* Whether the node at hand may overwrite this input's register. */
bool regalloc_may_overwrite(const Allocator *r, const Node *input);

/* The register that the value had best be in, or NO_REGISTER. */
Register regalloc_wish(const Value *value);

/* Once a call has its inputs: forgets those that die, and sends all other values home. */
void regalloc_vacate(Allocator *r);

uint32_t regalloc_literal(Allocator *r, const Node *constant);

/* For the files above. */
Position regalloc_next_use(Value *value, Position from);
uint32_t regalloc_distance(const Allocator *r, Value *value);
Operand regalloc_home(Allocator *r, Value *value);
void regalloc_save_late(Allocator *r, Value *value, Register reg);
void regalloc_note_live(Allocator *r, Value *value);
void regalloc_note_defined(Allocator *r, Value *value);

static inline void register_file_bind(RegisterFile *file, Register reg, Value *value, bool is_saved)
{
    file->holders[reg] = value;
    file->occupied |= register_bit(reg);
    file->saved = is_saved ? file->saved | register_bit(reg) : file->saved & ~register_bit(reg);
    value->reg = value->hint = reg;
}

static inline void register_file_unbind(RegisterFile *file, Register reg)
{
    file->holders[reg]->reg = NO_REGISTER;
    file->occupied &= ~register_bit(reg);
}

static inline bool value_is_in(const uint64_t *set, const Value *value)
{
    return set[value->global_number / 64] >> value->global_number % 64 & 1;
}

/* regalloc_dead_slots.c */

/* Whether the value is there for more than -XX:+ProfileDeadSlots. */
static inline bool state_value_is_read(const State *state, uint32_t index)
{
    return !state->live || index >= state->value_count || bitset_has(state->live, state->slots[index]);
}

/* After regalloc_analyze: sets `exact`. */
void regalloc_analyze_dead_slots(Allocator *r);

/* Whether from this node on only dead slots hold the value, so that the collector may clear it. */
bool regalloc_is_only_in_dead_slots(const Allocator *r, const Value *value, const Node *node);
#endif
