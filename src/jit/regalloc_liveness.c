/* regalloc_liveness.c: finds each value's uses, and what is live at the ends of each block. Only values that leave
 * their block take part in the sets. A state is walked once for each block that has it. */
#include "base/bitset.h"
#include "jit/regalloc.h"

/* Of the trips round a loop, or the runs of the method. */
static const float RARE_SHARE = 0.05F, USUAL_SHARE = 0.5F;

typedef struct {
    Allocator *r;
    const IrBlock *block;
    uint32_t mark, stamp;
    bool is_rare;
} Scan;

static void give_id(Graph *graph, Node *node, uint32_t mark)
{
    if (node->mark == mark)
        return;
    node->mark = mark;
    node->id = graph->node_count++;
    for (uint32_t i = 0; node->op == IR_VIRTUAL && i < node->input_count; i++)
        give_id(graph, node->inputs[i], mark);
}

/* Most ids have gone to nodes that the passes dropped, and each would cost a Value. */
static void compact_ids(Graph *graph)
{
    uint32_t mark = graph_new_mark(graph);
    graph->node_count = 0;
    for (uint32_t order = 0; order < graph->block_count; order++) {
        for (Node *node = graph->blocks[order]->first; node; node = node->next) {
            give_id(graph, node, mark);
            for (uint32_t i = 0; i < node->input_count; i++)
                give_id(graph, node->inputs[i], mark);
            for (State *state = node->state; state && state->mark != mark; state = state->caller) {
                state->mark = mark;
                for (uint32_t i = 0; i < state->value_count + state->lock_count; i++)
                    give_id(graph, state->values[i], mark);
            }
        }
    }
}

static void count_use(Allocator *r, const Node *node)
{
    if (!value_of(r, node)->use_count++ && node->op == IR_VIRTUAL)
        for (uint32_t i = 0; i < node->input_count; i++)
            count_use(r, node->inputs[i]);
}

static void note_call(Allocator *r, const IrBlock *block, Position position)
{
    r->has_calls = true;
    for (const IrLoop *loop = block->loop; loop; loop = loop->parent) {
        BlockInfo *header = block_info(r, loop->header);
        header->call_frequency += block->frequency;
        if (header->call_frequency >= USUAL_SHARE * loop->header->frequency)
            header->first_call = MIN(header->first_call, position);
    }
}

static void number_nodes(Allocator *r)
{
    uint32_t mark = graph_new_mark(r->graph), epoch = 0;
    Position position = 0;
    for (uint32_t order = 0; order < r->graph->block_count; order++) {
        const IrBlock *block = r->graph->blocks[order];
        BlockInfo *info = &r->blocks[order];
        info->start = position += 2;
        info->first_call = NEVER;
        epoch++;
        for (Node *node = block->first; node; node = node->next) {
            Value *value = value_of(r, node);
            value->node = node;
            value->start = value->end = node->op == IR_PHI ? info->start : (position += 2);
            value->reg = value->hint = NO_REGISTER;
            value->epoch = epoch;
            epoch += node_has(node, IR_WRITES | IR_CLOBBERS | IR_MAY_GC) || node->access.is_volatile;
            for (uint32_t i = 0; i < node->input_count; i++)
                count_use(r, node->inputs[i]);
            if (node->op == IR_CALL || node->op == IR_FLOAT_REM || node->op == IR_VECTOR_LOOP)
                note_call(r, block, position);
            if (node->op == IR_JUMP)
                continue;
            for (State *state = node->state; state && state->mark != mark; state = state->caller) {
                state->mark = mark;
                for (uint32_t i = 0; i < state->value_count + state->lock_count; i++)
                    count_use(r, state->values[i]);
            }
        }
        info->end = position += 2;
    }
}

/* Uses are met from last to first. */
static void note_use(Scan *scan, const Node *node, Position position, bool wants_register)
{
    if (node_floats(node))
        return;
    Allocator *r = scan->r;
    Value *value = value_of(r, node);
    if (value->is_folded || node->op == IR_VIRTUAL) {
        if (value->stamp == scan->stamp)
            return;
        value->stamp = scan->stamp;
        for (uint32_t i = 0; i < node->input_count; i++)
            note_use(scan, node->inputs[i], position, wants_register);
        return;
    }
    if (r->ignores_dead_slots && node->type != IR_REF)
        return;
    if (wants_register && !scan->is_rare && !r->ignores_dead_slots) {
        Use *use = ARENA_NEW(r->graph->arena, Use, 1);
        *use = (Use){position, value->next_use};
        value->next_use = use;
        value->is_wanted = true;
    }
    if (value->stamp == scan->stamp)
        return;
    value->stamp = scan->stamp;
    VECTOR_PUSH(&r->last_uses, (LastUse){value, position});
    if (node->block != scan->block && !value->global_number) {
        value->global_number = r->globals.count;
        VECTOR_PUSH(&r->globals, value);
    }
}

static void note_phi_inputs(Scan *scan, const IrBlock *successor)
{
    if (successor->first->op != IR_PHI)
        return;
    uint32_t index = block_predecessor_index(successor, scan->block);
    for (const Node *phi = successor->first; phi->op == IR_PHI; phi = phi->next) {
        Value *value = value_of(scan->r, phi), *input = value_of(scan->r, phi->inputs[index]);
        if (!value->use_count)
            continue;
        note_use(scan, phi->inputs[index], block_info(scan->r, scan->block)->end, true);
        if (!input->phi && input != value)
            input->phi = value;
    }
}

static void note_node(Scan *scan, const Node *node)
{
    Position position = value_of(scan->r, node)->start;
    State *state = node->op == IR_JUMP ? nullptr : node->state;
    for (; state && state->mark != scan->mark; state = state->caller) {
        state->mark = scan->mark;
        for (uint32_t i = 0; i < state->value_count + state->lock_count; i++)
            if (!scan->r->ignores_dead_slots || state_value_is_read(state, i))
                note_use(scan, state->values[i], position + 1, false);
    }
    /* If an intrinsic declines, the entry is read after a call. */
    if (node->op == IR_CALL && node->value)
        note_use(scan, node->inputs[0], position + 1, false);
    for (uint32_t i = 0; i < node->input_count; i++)
        note_use(scan, node->inputs[i], position, node->op != IR_KEEP_ALIVE && node->op != IR_POLL);
}

static void scan_block(Allocator *r, const IrBlock *block, void (*choose_folds)(Allocator *r, const Node *user))
{
    float usual_frequency = block->loop ? block->loop->header->frequency : r->graph->entry->frequency;
    Scan scan = {r, block, graph_new_mark(r->graph), ++r->last_stamp, block->frequency < RARE_SHARE * usual_frequency};
    BlockInfo *info = block_info(r, block);
    info->first_last_use = r->last_uses.count;
    for (uint32_t i = 0; i < block->successor_count; i++)
        note_phi_inputs(&scan, block->successors[i]);
    for (const Node *node = block->last; node && node->op != IR_PHI; node = node->previous) {
        if (node_is_emitted(r, node)) {
            choose_folds(r, node);
            note_node(&scan, node);
        }
    }
    info->end_last_use = r->last_uses.count;
}

static void seed_sets(Allocator *r, const IrBlock *block, uint64_t *defined)
{
    BlockInfo *info = block_info(r, block);
    for (uint32_t i = info->first_last_use; i < info->end_last_use; i++) {
        const Value *value = r->last_uses.items[i].value;
        if (value->node->block != block)
            bitset_add(info->live_in, value->global_number);
    }
    for (const Node *node = block->first; node; node = node->next)
        bitset_add(defined, value_of(r, node)->global_number);
}

static void solve_sets(Allocator *r)
{
    const Graph *graph = r->graph;
    size_t words = r->set_words = bitset_words(r->globals.count);
    uint64_t *sets = ARENA_NEW(graph->arena, uint64_t, 3 * words * graph->block_count);
    for (uint32_t order = 0; order < graph->block_count; order++, sets += 3 * words) {
        r->blocks[order].live_in = sets;
        r->blocks[order].live_out = sets + words;
        seed_sets(r, graph->blocks[order], sets + 2 * words);
    }
    for (bool is_unsettled = true; is_unsettled;) {
        is_unsettled = false;
        for (uint32_t order = graph->block_count; order--;) {
            const IrBlock *block = graph->blocks[order];
            const BlockInfo *info = &r->blocks[order];
            const uint64_t *defined = info->live_out + words;
            for (size_t i = 0; i < words; i++)
                info->live_in[i] |= info->live_out[i] & ~defined[i];
            for (uint32_t i = 0; i < block->predecessor_count; i++) {
                const IrBlock *predecessor = block->predecessors[i];
                if (bitset_unite(block_info(r, predecessor)->live_out, info->live_in, words))
                    is_unsettled |= predecessor->order >= order;
            }
        }
    }
}

static void press(Pressure *pressure, const Value *value, int change)
{
    pressure->of[ir_type_is_float(value->node->type)] += change;
}

static bool is_own(const Value *value, const IrLoop *loop)
{
    return value->is_wanted && value->node->block->order >= loop->header->order;
}

static void press_block(const Allocator *r, const IrBlock *block, const IrLoop *loop, Pressure *most)
{
    const BlockInfo *info = block_info(r, block);
    Pressure now = {.of = {1, 1}}; /* for a constant or a temporary */
    BITSET_FOR_EACH (number, info->live_in, r->set_words)
        press(&now, r->globals.items[number], is_own(r->globals.items[number], loop));
    const LastUse *first = r->last_uses.items + info->first_last_use, *use = r->last_uses.items + info->end_last_use;
    for (const Node *node = block->first; node; node = node->next) {
        const Value *value = value_of(r, node);
        for (; use > first && use[-1].position <= value->start; use--)
            if (!value_is_in(info->live_out, use[-1].value))
                press(&now, use[-1].value, -is_own(use[-1].value, loop));
        press(&now, value, value->is_wanted);
        for (size_t i = 0; i < COUNT_OF(now.of); i++)
            most->of[i] = MAX(most->of[i], now.of[i]);
    }
}

Pressure regalloc_loop_pressure(const Allocator *r, const IrLoop *loop)
{
    enum { MOST_NESTING = 8 }; /* so that a block is looked at for a few of the loops around it, not for all */
    Pressure most = {};
    for (uint32_t order = loop->header->order; order < loop->end_order; order++) {
        const IrBlock *block = r->graph->blocks[order];
        bool is_near = !block->loop || block->loop->depth <= loop->depth + MOST_NESTING;
        if (is_near && block->frequency >= RARE_SHARE * loop->header->frequency)
            press_block(r, block, loop, &most);
    }
    return most;
}

void regalloc_find_live_values(Allocator *r, void (*choose_folds)(Allocator *r, const Node *user))
{
    VECTOR_PUSH(&r->globals, nullptr); /* number 0 stands for all the others, and is never live */
    for (uint32_t order = r->graph->block_count; order--;)
        scan_block(r, r->graph->blocks[order], choose_folds);
    solve_sets(r);
}

void regalloc_analyze(Allocator *r, void (*choose_folds)(Allocator *r, const Node *user))
{
    if (r->graph->budget == BUDGET_FULL)
        compact_ids(r->graph);
    r->values = ARENA_NEW(r->graph->arena, Value, r->graph->node_count);
    r->blocks = ARENA_NEW(r->graph->arena, BlockInfo, r->graph->block_count);
    number_nodes(r);
    regalloc_find_live_values(r, choose_folds);
}
