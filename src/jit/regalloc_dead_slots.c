/* regalloc_dead_slots.c: under -XX:+ProfileDeadSlots states hold dead locals too. A value in one may still be needed,
 * since passes share values, so liveness is found once more, for the same instructions but without those slots. */
#include "jit/passes.h"
#include "jit/regalloc.h"

static void keep_folds(Allocator *r, const Node *user)
{
    (void)r;
    (void)user;
}

typedef VECTOR(const Node *) Readers;

/* Phis and virtual objects read their inputs only if they are read themselves. */
static void note_read(Allocator *exact, Readers *readers, const Node *node)
{
    if ((node->op == IR_PHI || node->op == IR_VIRTUAL) && !value_of(exact, node)->use_count++)
        VECTOR_PUSH(readers, node);
}

static void count_reads_of_phis(Allocator *exact)
{
    Readers readers = {};
    uint32_t mark = graph_new_mark(exact->graph);
    BLOCKS_FOR_EACH (block, exact->graph) {
        NODES_FOR_EACH (node, block) {
            if (node->op != IR_PHI)
                VECTOR_PUSH(&readers, node);
            for (State *state = node->op == IR_JUMP ? nullptr : node->state; state && state->mark != mark;
                 state = state->caller) {
                state->mark = mark;
                for (uint32_t i = 0; i < state->value_count + state->lock_count; i++)
                    if (state_value_is_read(state, i))
                        note_read(exact, &readers, state->values[i]);
            }
        }
    }
    while (readers.count) {
        const Node *reader = VECTOR_POP(&readers);
        for (uint32_t i = 0; i < reader->input_count; i++)
            note_read(exact, &readers, reader->inputs[i]);
    }
    VECTOR_FREE(&readers);
}

void regalloc_analyze_dead_slots(Allocator *r)
{
    Graph *graph = r->graph;
    Allocator *exact = r->exact = ARENA_NEW(graph->arena, Allocator, 1);
    *exact = (Allocator){.graph = graph,
                         .values = ARENA_NEW(graph->arena, Value, graph->node_count),
                         .blocks = arena_copy(graph->arena, r->blocks, graph->block_count * sizeof(BlockInfo)),
                         .ignores_dead_slots = true};
    for (uint32_t id = 0; id < graph->node_count; id++) {
        const Value *value = &r->values[id];
        if (value->node)
            exact->values[id] = (Value){.node = value->node,
                                        .start = value->start,
                                        .use_count = value->node->op == IR_PHI ? 0 : value->use_count,
                                        .is_folded = value->is_folded};
    }
    count_reads_of_phis(exact);
    regalloc_find_live_values(exact, keep_folds);
    LastUse *last_uses = arena_copy(graph->arena, exact->last_uses.items, exact->last_uses.count * sizeof(LastUse));
    mem_free(exact->last_uses.items);
    exact->last_uses.items = last_uses;
    VECTOR_FREE(&exact->globals);
}

bool regalloc_is_only_in_dead_slots(const Allocator *r, const Value *value, const Node *node)
{
    const Allocator *exact = r->exact;
    if (!exact)
        return false;
    const BlockInfo *info = block_info(exact, node->block);
    const Value *twin = value_of(exact, value->node);
    if (value_is_in(info->live_out, twin))
        return false;
    Position position = value_of(r, node)->start + (node->op == IR_CALL); /* arguments are the callee's by then */
    for (uint32_t i = info->first_last_use; i < info->end_last_use && exact->last_uses.items[i].position >= position;
         i++)
        if (exact->last_uses.items[i].value == twin)
            return false;
    return true;
}
