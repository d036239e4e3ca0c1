/* escape_aliases.c: a phi may stand for an object of its own only if each input dies on its way in. Liveness is a word
 * for each block, with a bit for each local object. */
#include "jit/escape.h"

typedef uint64_t ObjectSet;

static_assert(MAX_LOCAL_OBJECTS <= 64, "an ObjectSet has a bit for each");

typedef struct {
    StateMapper mapper;
    const Escapes *escapes;
    ObjectSet used;
} Uses;

static ObjectSet set_of(const Escapes *escapes, const Node *node)
{
    const LocalObject *object = escapes_local(escapes, node);
    return object ? (ObjectSet)1 << object->number : 0;
}

static Node *note_use(StateMapper *mapper, Node *value)
{
    Uses *uses = (Uses *)mapper;
    uses->used |= set_of(uses->escapes, value);
    return value;
}

/* What the block uses, with the phis that follow it; and what it defines. */
static void scan_block(const Escapes *escapes, const IrBlock *block, ObjectSet *used, ObjectSet *defined)
{
    Uses uses = {{escapes->graph, note_use, graph_new_mark(escapes->graph)}, escapes, 0};
    NODES_FOR_EACH (node, block) {
        *defined |= set_of(escapes, node);
        for (uint32_t i = 0; node->op != IR_PHI && i < node->input_count; i++)
            note_use(&uses.mapper, node->inputs[i]);
        state_map(&uses.mapper, node->state);
    }
    if (block->last->op == IR_JUMP) {
        uint32_t edge = block_predecessor_index(block->successors[0], block);
        PHIS_FOR_EACH (phi, block->successors[0])
            note_use(&uses.mapper, phi->inputs[edge]);
    }
    *used = uses.used & ~*defined;
}

static ObjectSet *find_live_at_starts(const Escapes *escapes)
{
    const Graph *graph = escapes->graph;
    ObjectSet *live = ARENA_NEW(graph->arena, ObjectSet, graph->block_count);
    ObjectSet *defined = ARENA_NEW(graph->arena, ObjectSet, graph->block_count);
    BLOCKS_FOR_EACH (block, graph)
        scan_block(escapes, block, &live[block->order], &defined[block->order]);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t order = graph->block_count; order--;) {
            const IrBlock *block = graph->blocks[order];
            ObjectSet set = live[order];
            for (uint32_t i = 0; i < block->successor_count; i++)
                set |= live[block->successors[i]->order];
            set &= ~defined[order];
            has_changed |= set != live[order];
            live[order] = set;
        }
    }
    return live;
}

void escapes_reject_aliases(Escapes *escapes)
{
    const ObjectSet *live = find_live_at_starts(escapes);
    BLOCKS_FOR_EACH (block, escapes->graph) {
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            ObjectSet named = live[block->order];
            PHIS_FOR_EACH (phi, block) {
                ObjectSet input = set_of(escapes, phi->inputs[p]);
                if (named & input)
                    escapes->by_id[phi->id]->family->escapes = true;
                named |= input;
            }
        }
    }
}
