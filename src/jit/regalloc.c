/* regalloc.c: hands out registers within a block. */
#include "jit/regalloc.h"

/* Added to a use's distance for each loop that must be left to reach it. */
enum { LOOP_EXIT_DISTANCE = 1 << 20 };

void regalloc_release(Allocator *r)
{
    VECTOR_FREE(&r->last_uses);
    VECTOR_FREE(&r->globals);
    VECTOR_FREE(&r->live_references);
    VECTOR_FREE(&r->homes);
    VECTOR_FREE(&r->moves);
    VECTOR_FREE(&r->literals);
}

Position regalloc_next_use(Value *value, Position from)
{
    for (; value->next_use && value->next_use->position < from; value->next_use = value->next_use->next)
        value->previous_use = value->next_use->position;
    return value->next_use ? value->next_use->position : NEVER;
}

uint32_t regalloc_distance(const Allocator *r, Value *value)
{
    Position next = regalloc_next_use(value, r->position);
    uint32_t exits = 0;
    for (const IrLoop *loop = r->block->loop; loop; loop = loop->parent, exits += LOOP_EXIT_DISTANCE) {
        Position start = block_info(r, loop->header)->start, end = r->blocks[loop->end_order - 1].end;
        if (next <= end)
            break;
        if (value->node->block->order < loop->header->order && value->previous_use >= start)
            return exits + (end - r->position) + (value->previous_use - start);
    }
    return next == NEVER ? NEVER : exits + next - r->position;
}

Operand regalloc_home(Allocator *r, Value *value)
{
    if (!value->home_number) {
        VECTOR_PUSH(&r->homes, value);
        value->home_number = r->homes.count;
    }
    return at_home(&value->home, 0);
}

void regalloc_save_late(Allocator *r, Value *value, Register reg)
{
    if (value->is_always_home)
        return;
    regalloc_home(r, value);
    value->late_cost += r->assembler->current->frequency;
    x86_emit_optional(r->assembler, store_opcode(width_of(value->node->type), reg), reg, &value->home, POLICY_LATE);
}

static void evict(Allocator *r, Register reg)
{
    if (!(r->file.saved & register_bit(reg)))
        regalloc_save_late(r, r->file.holders[reg], reg);
    register_file_unbind(&r->file, reg);
    r->version++;
}

Register regalloc_wish(const Value *value)
{
    if (value->hint != NO_REGISTER || !value->phi)
        return value->hint;
    const Value *phi = value->phi;
    return phi->hint == NO_REGISTER && phi->phi ? phi->phi->hint : phi->hint;
}

static Register furthest_needed(const Allocator *r, RegisterSet choices)
{
    GUARANTEE(choices);
    Register best = NO_REGISTER;
    uint64_t best_score = 0;
    REGISTERS_FOR_EACH (reg, choices) {
        /* One that is at home already costs no store. */
        uint64_t score = (uint64_t)regalloc_distance(r, r->file.holders[reg]) * (r->file.saved >> reg & 1 ? 3 : 2);
        if (score >= best_score) {
            best = reg;
            best_score = score;
        }
    }
    return best;
}

/* Registers that the innermost loop's header expects filled are the last to be taken for anything else. */
static Register first_choice(const Allocator *r, RegisterSet available)
{
    RegisterSet unclaimed = r->block->loop ? available & ~block_info(r, r->block->loop->header)->entry->occupied : 0;
    return __builtin_ctz(unclaimed ? unclaimed : available);
}

static Register take(Allocator *r, RegisterSet choices, Register wish)
{
    choices &= ~r->pinned;
    RegisterSet vacant = choices & ~r->file.occupied;
    Register reg;
    if (vacant) {
        reg = vacant & register_bit(wish) ? wish : first_choice(r, vacant);
    } else {
        reg = furthest_needed(r, choices);
        evict(r, reg);
    }
    r->pinned |= register_bit(reg);
    return reg;
}

Register regalloc_temporary(Allocator *r, RegisterSet choices)
{
    return take(r, choices, NO_REGISTER);
}

void regalloc_reserve(Allocator *r, Register reg)
{
    r->pinned |= register_bit(reg);
    if (!(r->file.occupied & register_bit(reg)))
        return;
    RegisterSet vacant = GENERAL_REGISTERS & ~r->pinned & ~r->file.occupied;
    if (!vacant) {
        evict(r, reg);
        return;
    }
    Value *value = r->file.holders[reg];
    Register refuge = first_choice(r, vacant);
    x86_move(r->assembler, width_of(value->node->type), in_register(refuge), in_register(reg));
    register_file_unbind(&r->file, reg);
    register_file_bind(&r->file, refuge, value, r->file.saved & register_bit(reg));
    r->version++;
}

uint32_t regalloc_literal(Allocator *r, const Node *constant)
{
    Value *value = value_of(r, constant);
    if (!value->home_number) {
        VECTOR_PUSH(&r->literals, (uint64_t)constant->value);
        value->home_number = r->literals.count;
    }
    return value->home_number - 1;
}

Operand regalloc_locate(Allocator *r, const Node *node)
{
    if (node->op == IR_OBJECT)
        return at_label(&r->object_table, (int32_t)(node->value * sizeof(Ref)));
    if (node->op == IR_CONSTANT) {
        if (ir_type_is_float(node->type) ? !node->value : node->type != IR_I64 || fits_int32(node->value))
            return immediate((int32_t)node->value);
        return at_label(&r->literal_table, (int32_t)(regalloc_literal(r, node) * sizeof(uint64_t)));
    }
    Value *value = value_of(r, node);
    ASSERT(value->reg != NO_REGISTER || value->home_number);
    return value->reg == NO_REGISTER ? regalloc_home(r, value) : in_register(value->reg);
}

Register regalloc_use(Allocator *r, const Node *node)
{
    Value *value = value_of(r, node);
    Operand source = regalloc_locate(r, node);
    if (source.kind == OPERAND_REGISTER) {
        r->pinned |= register_bit(source.base);
        return source.base;
    }
    Register reg = take(r, registers_for(node->type), node_floats(node) ? NO_REGISTER : regalloc_wish(value));
    x86_move(r->assembler, width_of(node->type), in_register(reg), source);
    if (!node_floats(node))
        register_file_bind(&r->file, reg, value, true);
    return reg;
}

Operand regalloc_use_any(Allocator *r, const Node *node)
{
    Value *value = value_of(r, node);
    Operand place = regalloc_locate(r, node);
    if (place.kind == OPERAND_REGISTER ||
        (place.kind == OPERAND_HOME && value->death != r->position &&
         registers_for(node->type) & ~r->file.occupied & ~r->pinned && value->next_use &&
         regalloc_next_use(value, r->position) != NEVER && value->next_use->next))
        return in_register(regalloc_use(r, node));
    return place;
}

bool regalloc_may_overwrite(const Allocator *r, const Node *input)
{
    const Value *value = value_of(r, input);
    return !node_floats(input) && value->reg != NO_REGISTER && value->death == r->position;
}

Register regalloc_define_apart(Allocator *r, const Node *node)
{
    return r->result = take(r, registers_for(node->type), regalloc_wish(value_of(r, node)));
}

Register regalloc_define(Allocator *r, const Node *node)
{
    RegisterSet choices = registers_for(node->type), dying = 0;
    REGISTERS_FOR_EACH (reg, choices & r->pinned & r->file.occupied)
        if (r->file.holders[reg]->death == r->position)
            dying |= register_bit(reg);
    Register wish = regalloc_wish(value_of(r, node));
    if (!dying || choices & ~r->file.occupied & ~r->pinned & register_bit(wish))
        return regalloc_define_apart(r, node);
    return r->result = dying & register_bit(wish) ? wish : __builtin_ctz(dying);
}

Register regalloc_define_over(Allocator *r, const Node *node, const Node *input)
{
    Operand source = regalloc_locate(r, input);
    if (source.kind == OPERAND_REGISTER)
        r->pinned |= register_bit(source.base);
    if (regalloc_may_overwrite(r, input))
        return r->result = source.base;
    Register reg = regalloc_define_apart(r, node);
    x86_move(r->assembler, width_of(input->type), in_register(reg), source);
    return reg;
}

void regalloc_note_live(Allocator *r, Value *value)
{
    const BlockInfo *info = block_info(r, r->block);
    value->end = MAX(value->end, value_is_in(info->live_out, value) ? info->end : value->death);
    if (value->node->type == IR_REF) {
        value->live_index = r->live_references.count;
        VECTOR_PUSH(&r->live_references, value);
    }
}

void regalloc_note_defined(Allocator *r, Value *value)
{
    /* Its only users may be nodes that are left out. */
    if (!value->global_number && !value->death) {
        if (value->reg != NO_REGISTER)
            register_file_unbind(&r->file, value->reg);
        return;
    }
    regalloc_note_live(r, value);
    if (value->reg == NO_REGISTER)
        return;
    if (value->phi && value->phi->hint == NO_REGISTER)
        value->phi->hint = value->reg;
    value->early_cost = r->assembler->current->frequency;
    x86_emit_optional(r->assembler, store_opcode(width_of(value->node->type), value->reg), value->reg, &value->home,
                      POLICY_EARLY);
}

static void bury_until(Allocator *r, Position position)
{
    uint32_t first = block_info(r, r->block)->first_last_use;
    for (; r->next_death > first && r->last_uses.items[r->next_death - 1].position <= position; r->next_death--) {
        const LastUse *use = &r->last_uses.items[r->next_death - 1];
        Value *value = use->value;
        if (value->death != use->position)
            continue;
        if (value->reg != NO_REGISTER)
            register_file_unbind(&r->file, value->reg);
        if (value->node->type == IR_REF) {
            Value *moved = VECTOR_POP(&r->live_references);
            moved->live_index = value->live_index;
            r->live_references.items[moved->live_index] = moved;
        }
    }
}

void regalloc_vacate(Allocator *r)
{
    bury_until(r, r->position);
    REGISTERS_FOR_EACH (reg, r->file.occupied)
        evict(r, reg);
    r->pinned = 0;
}

void regalloc_begin_node(Allocator *r, const Node *node)
{
    r->position = value_of(r, node)->start;
    r->result = NO_REGISTER;
    r->pinned = 0;
}

void regalloc_end_node(Allocator *r, const Node *node)
{
    bury_until(r, r->position + 1);
    Value *value = value_of(r, node);
    if (r->result != NO_REGISTER) {
        register_file_bind(&r->file, r->result, value, false);
    } else if (node->op == IR_PARAMETER) {
        value->is_always_home = true;
        regalloc_home(r, value);
    } else {
        return;
    }
    regalloc_note_defined(r, value);
}
