/* regalloc_edges.c: chooses where values are as a block begins, and moves them there on each edge. */
#include "base/bitset.h"
#include "jit/loops.h"
#include "jit/regalloc.h"

/* A block is never as rare as a slow path. */
static const float LEAST_FREQUENCY = 1e-9F;

static void load_file(Allocator *r, const RegisterFile *file)
{
    REGISTERS_FOR_EACH (reg, r->file.occupied)
        r->file.holders[reg]->reg = NO_REGISTER;
    r->file = *file;
    REGISTERS_FOR_EACH (reg, file->occupied)
        file->holders[reg]->reg = reg;
}

static RegisterFile *copy_file(const Allocator *r)
{
    return arena_copy(r->graph->arena, &r->file, sizeof r->file);
}

static bool is_phi_of(const Value *value, const IrBlock *block)
{
    return value->node->op == IR_PHI && value->node->block == block;
}

static float edge_frequency(const IrBlock *from, const IrBlock *to)
{
    float frequency = MIN(from->frequency, to->frequency);
    if (from->successor_count == 2 && to->predecessor_count > 1) {
        const IrBlock *other = from->successors[from->successors[0] == to];
        if (other->predecessor_count == 1)
            frequency = MIN(frequency, MAX(from->frequency - other->frequency, from->frequency / 1024));
    }
    return MAX(frequency, LEAST_FREQUENCY);
}

/* ---- Moves that happen all at once */

static void add_move(Allocator *r, uint32_t *readers, Value *target, Register reg, const Node *source)
{
    Value *origin = value_of(r, source);
    Move move = {.source = regalloc_locate(r, source), .width = width_of(source->type)};
    if (reg == NO_REGISTER ? origin == target : operand_is(move.source, reg))
        return;
    move.target = reg == NO_REGISTER ? regalloc_home(r, target) : in_register(reg);
    move.target_readers = reg == NO_REGISTER ? &target->readers : &readers[reg];
    move.source_readers = move.source.kind == OPERAND_REGISTER ? &readers[move.source.base] : &origin->readers;
    ++*move.source_readers;
    VECTOR_PUSH(&r->moves, move);
}

static void emit_moves(Allocator *r, uint32_t *readers)
{
    while (r->moves.count) {
        uint32_t blocked = 0;
        VECTOR_FOR_EACH (move, &r->moves) {
            if (*move->target_readers) {
                r->moves.items[blocked++] = *move;
            } else {
                x86_move(r->assembler, move->width, move->target, move->source);
                --*move->source_readers;
            }
        }
        if (blocked == r->moves.count) {
            /* Only cycles are left. This one unwinds wholly before rax is needed for the next. */
            Move *move = r->moves.items;
            x86_move(r->assembler, move->width, in_register(RAX), move->source);
            --*move->source_readers;
            move->source = in_register(RAX);
            move->source_readers = &readers[RAX];
            readers[RAX]++;
        }
        r->moves.count = blocked;
    }
}

static Fragment *edge_fragment(const Allocator *r, const IrBlock *from, const IrBlock *to)
{
    uint32_t index = 0;
    while (from->successors[index] != to)
        index++;
    return block_info(r, from)->edges[index];
}

static void write_edge(Allocator *r, const IrBlock *to, uint32_t predecessor_index)
{
    const IrBlock *from = to->predecessors[predecessor_index];
    const BlockInfo *info = block_info(r, to);
    const RegisterFile *entry = info->entry;
    x86_begin(r->assembler, edge_fragment(r, from, to));
    load_file(r, block_info(r, from)->exit);

    uint32_t readers[REGISTER_COUNT] = {};
    RegisterSet needs_no_save = r->file.saved;
    REGISTERS_FOR_EACH (reg, entry->occupied) {
        Value *value = entry->holders[reg];
        bool is_phi = is_phi_of(value, to);
        add_move(r, readers, value, reg, is_phi ? value->node->inputs[predecessor_index] : value->node);
        if (!is_phi && !(entry->saved & register_bit(reg)))
            needs_no_save |= register_bit(value->reg);
    }
    REGISTERS_FOR_EACH (reg, r->file.occupied & ~needs_no_save)
        if (value_is_in(info->live_in, r->file.holders[reg]))
            regalloc_save_late(r, r->file.holders[reg], reg);
    for (const Node *phi = to->first; phi->op == IR_PHI; phi = phi->next) {
        Value *value = value_of(r, phi);
        if (!value->is_always_home)
            continue;
        add_move(r, readers, value, NO_REGISTER, phi->inputs[predecessor_index]);
        value->start = MIN(value->start, block_info(r, from)->end);
        value->end = MAX(value->end, block_info(r, from)->end);
    }
    emit_moves(r, readers);
    x86_jump(r->assembler, info->fragment);
}

/* ---- The registers on entry */

static RegisterSet vacant_for(const Allocator *r, const Value *value)
{
    return registers_for(value->node->type) & ~r->file.occupied;
}

/* rdx and rcx, which some instructions demand, are the last to be given to a long-lived value; but for those that are
 * `idle`, whose values may yet stay in them. */
static void bind_somewhere(Allocator *r, Value *value, bool is_saved, RegisterSet idle)
{
    RegisterSet vacant = vacant_for(r, value) & ~idle ?: vacant_for(r, value);
    Register wish = regalloc_wish(value);
    register_file_bind(&r->file, vacant & register_bit(wish) ? wish : 31 - __builtin_clz(vacant), value, is_saved);
}

/* Frees the register, if any, whose value is needed last, and later than `distance`. The block's phis stay. */
static bool free_furthest(Allocator *r, RegisterSet choices, uint32_t distance)
{
    Register victim = NO_REGISTER;
    REGISTERS_FOR_EACH (reg, choices & r->file.occupied) {
        Value *holder = r->file.holders[reg];
        if (!is_phi_of(holder, r->block) && regalloc_distance(r, holder) > distance) {
            distance = regalloc_distance(r, holder);
            victim = reg;
        }
    }
    if (victim != NO_REGISTER)
        register_file_unbind(&r->file, victim);
    return victim != NO_REGISTER;
}

static void shed(Allocator *r, RegisterSet choices, int spare)
{
    while (__builtin_popcount(choices & ~r->file.occupied) < spare && free_furthest(r, choices, 0))
        continue;
}

/* Whether the value can have a register without leaving fewer vacant than `spare`, or than there are now. */
static bool make_room_for(Allocator *r, Value *value, int spare)
{
    return __builtin_popcount(vacant_for(r, value)) > spare ||
           free_furthest(r, registers_for(value->node->type), regalloc_distance(r, value));
}

/* Phis that are not used before `horizon` do not seek a register. */
static void place_phis(Allocator *r, uint32_t predecessor_index, Position horizon, RegisterSet idle)
{
    bool is_loop = block_is_header(r->block);
    const RegisterFile *before = block_info(r, r->block->predecessors[predecessor_index])->exit;
    for (const Node *phi = r->block->first; phi->op == IR_PHI; phi = phi->next) {
        Value *value = value_of(r, phi);
        if (!value->use_count || (is_loop && regalloc_next_use(value, r->position) > horizon))
            continue;
        REGISTERS_FOR_EACH (reg, before->occupied & ~r->file.occupied) {
            if (before->holders[reg]->node == phi->inputs[predecessor_index]) {
                register_file_bind(&r->file, reg, value, false);
                break;
            }
        }
    }
    for (const Node *phi = r->block->first; phi->op == IR_PHI; phi = phi->next) {
        Value *value = value_of(r, phi);
        if (!value->use_count || value->reg != NO_REGISTER)
            continue;
        if ((!is_loop || regalloc_next_use(value, r->position) <= horizon) && make_room_for(r, value, is_loop))
            bind_somewhere(r, value, false, idle);
        else
            value->is_always_home = true;
        if (value->is_always_home)
            regalloc_home(r, value);
    }
}

/* The loop's own values come first. Then come those that it uses, which are loaded before it starts; and last those
 * that only pass through. */
static void prepare_loop(Allocator *r, uint32_t predecessor_index)
{
    const BlockInfo *info = block_info(r, r->block);
    Position end = r->blocks[r->block->loop->end_order - 1].end;
    bool has_call = info->first_call != NEVER;
    RegisterFile before = r->file;
    RegisterSet idle = 0;
    REGISTERS_FOR_EACH (reg, r->file.occupied) {
        if (has_call || regalloc_next_use(r->file.holders[reg], r->position) > end) {
            idle |= register_bit(reg);
            register_file_unbind(&r->file, reg);
        }
    }
    place_phis(r, predecessor_index, MIN(end, info->first_call), has_call ? 0 : idle);
    if (has_call)
        return;
    Pressure spare = regalloc_loop_pressure(r, r->block->loop);
    REGISTERS_FOR_EACH (reg, r->file.occupied)
        spare.of[reg >= XMM0] -= is_phi_of(r->file.holders[reg], r->block);
    shed(r, GENERAL_REGISTERS, spare.of[0]);
    shed(r, FLOAT_REGISTERS, spare.of[1]);
    BITSET_FOR_EACH (number, info->live_in, r->set_words) {
        Value *value = r->globals.items[number];
        if (value->reg == NO_REGISTER && regalloc_next_use(value, r->position) <= end &&
            make_room_for(r, value, spare.of[ir_type_is_float(value->node->type)]))
            bind_somewhere(r, value, true, idle);
    }
    REGISTERS_FOR_EACH (reg, idle & ~r->file.occupied)
        if (__builtin_popcount(vacant_for(r, before.holders[reg])) > spare.of[reg >= XMM0])
            register_file_bind(&r->file, reg, before.holders[reg], before.saved & register_bit(reg));
}

static uint32_t likeliest_predecessor(const Allocator *r, const IrBlock *block)
{
    uint32_t best = 0;
    float best_frequency = -1;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrBlock *predecessor = block->predecessors[i];
        if (!block_info(r, predecessor)->exit)
            continue;
        /* Of two that are about as likely, the one that has kept more in registers. */
        float frequency = edge_frequency(predecessor, block) *
                          (float)(16 + __builtin_popcount(block_info(r, predecessor)->exit->occupied));
        if (frequency > best_frequency) {
            best = i;
            best_frequency = frequency;
        }
    }
    return best;
}

static void enter_from_predecessors(Allocator *r, const IrBlock *block)
{
    BlockInfo *info = block_info(r, block);
    uint32_t likeliest = likeliest_predecessor(r, block);
    load_file(r, block_info(r, block->predecessors[likeliest])->exit);
    REGISTERS_FOR_EACH (reg, r->file.occupied)
        if (!value_is_in(info->live_in, r->file.holders[reg]))
            register_file_unbind(&r->file, reg);
    if (block->predecessor_count == 1 && block->first->op != IR_PHI) {
        info->fragment = edge_fragment(r, block->predecessors[0], block);
        return;
    }
    if (block_is_header(block))
        prepare_loop(r, likeliest);
    else
        place_phis(r, likeliest, NEVER, 0);
    info->entry = copy_file(r);
    info->fragment = x86_fragment(r->assembler, MAX(block->frequency, LEAST_FREQUENCY));
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->order < block->order)
            write_edge(r, block, i);
    load_file(r, info->entry);
}

void regalloc_begin_block(Allocator *r, IrBlock *block)
{
    BlockInfo *info = block_info(r, block);
    r->block = block;
    r->position = info->start;
    r->version++;
    if (block->order) {
        enter_from_predecessors(r, block);
        x86_begin(r->assembler, info->fragment);
    } else {
        GUARANTEE(!block->predecessor_count);
    }
    info->edges = ARENA_NEW(r->graph->arena, Fragment *, block->successor_count);
    for (uint32_t i = 0; i < block->successor_count; i++)
        info->edges[i] = x86_fragment(r->assembler, edge_frequency(block, block->successors[i]));

    r->next_death = info->end_last_use;
    for (uint32_t i = info->first_last_use; i < info->end_last_use; i++) {
        const LastUse *use = &r->last_uses.items[i];
        use->value->death = value_is_in(info->live_out, use->value) ? 0 : use->position;
    }
    r->live_references.count = 0;
    BITSET_FOR_EACH (number, info->live_in, r->set_words)
        regalloc_note_live(r, r->globals.items[number]);
    for (const Node *phi = block->first; phi->op == IR_PHI; phi = phi->next)
        regalloc_note_defined(r, value_of(r, phi));
}

void regalloc_end_block(Allocator *r)
{
    const IrBlock *block = r->block;
    if (!block->successor_count)
        return;
    block_info(r, block)->exit = copy_file(r);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const IrBlock *successor = block->successors[i];
        if (successor->order <= block->order)
            write_edge(r, successor, block_predecessor_index(successor, block));
    }
}
