/* graph_analyze.c: finds the blocks' order, their dominators and their loops. */
#include "jit/ir.h"

/* The likelier side of a branch is searched last, which puts it right after the branch. */
static IrBlock *successor_to_search(const IrBlock *block, uint32_t number)
{
    IrBlock **successors = block->successors;
    bool is_reversed = block->successor_count != 2 || successors[0]->frequency >= successors[1]->frequency;
    return successors[is_reversed ? block->successor_count - 1 - number : number];
}

/* `progress` is 0 for a block that was not reached, and else 1 more than the successors searched. */
static void find_reverse_postorder(Graph *graph, uint32_t *progress)
{
    /* The search's stack grows from the front of the array, and the finished blocks from its back. */
    IrBlock **array = ARENA_NEW(graph->arena, IrBlock *, graph->block_ids);
    uint32_t depth = 0;
    uint32_t first = graph->block_ids;
    progress[graph->entry->id] = 1;
    for (array[depth++] = graph->entry; depth;) {
        IrBlock *block = array[depth - 1];
        if (progress[block->id] > block->successor_count) {
            array[--first] = array[--depth];
            continue;
        }
        IrBlock *successor = successor_to_search(block, progress[block->id]++ - 1);
        if (!progress[successor->id]) {
            progress[successor->id] = 1;
            array[depth++] = successor;
        }
    }
    graph->blocks = array + first;
    graph->block_count = graph->block_ids - first;
}

static IrBlock *common_dominator(IrBlock *a, IrBlock *b)
{
    while (a != b) {
        GUARANTEE(a && b);
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* One round of Cooper, Harvey and Kennedy's iteration. Returns whether anything changed. */
static bool refine_dominators(const Graph *graph)
{
    bool has_changed = false;
    for (uint32_t i = 1; i < graph->block_count; i++) {
        IrBlock *block = graph->blocks[i];
        IrBlock *dominator = nullptr;
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            IrBlock *from = block->predecessors[p];
            if (from->dominator || from == graph->entry)
                dominator = dominator ? common_dominator(dominator, from) : from;
        }
        has_changed |= dominator != block->dominator;
        block->dominator = dominator;
    }
    return has_changed;
}

/* Siblings keep their order, so the preorder too has each block after its forward predecessors. */
static void number_dominator_tree(const Graph *graph)
{
    for (uint32_t i = 0; i < graph->block_count; i++)
        graph->blocks[i]->tree_end = 1;
    for (uint32_t i = graph->block_count; --i;)
        graph->blocks[i]->dominator->tree_end += graph->blocks[i]->tree_end;
    graph->entry->tree_start = 0;
    graph->entry->tree_end = 1;
    for (uint32_t i = 1; i < graph->block_count; i++) {
        IrBlock *block = graph->blocks[i];
        block->tree_start = block->dominator->tree_end;
        block->dominator->tree_end += block->tree_end;
        block->tree_end = block->tree_start + 1;
    }
}

/* Returns whether there is any cycle. */
static bool classify_cycles(Graph *graph)
{
    bool has_cycle = false;
    graph->is_irreducible = false;
    for (uint32_t i = 1; i < graph->block_count; i++) {
        const IrBlock *block = graph->blocks[i];
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            if (block->predecessors[p]->order >= i) {
                has_cycle = true;
                graph->is_irreducible |= !block_dominates(block, block->predecessors[p]);
            }
        }
    }
    return has_cycle;
}

/* Adds the block, or the outermost loop found around it, to `loop`, whose `end_order` counts its blocks for now.
 * Returns the block from which to search on, if any. */
static IrBlock *absorb(IrLoop *loop, IrBlock *block)
{
    IrLoop *inner = block->loop;
    if (!inner) {
        block->loop = loop;
        loop->end_order++;
        return block;
    }
    while (inner->parent)
        inner = inner->parent;
    if (inner == loop)
        return nullptr;
    inner->parent = loop;
    loop->end_order += inner->end_order;
    return inner->header;
}

static void find_loop(const Graph *graph, IrBlock *header, IrBlock **stack)
{
    uint32_t depth = 0;
    for (stack[depth++] = header; depth;) {
        const IrBlock *block = stack[--depth];
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            if (!block_dominates(header, block->predecessors[p]))
                continue;
            if (!header->loop) {
                header->loop = ARENA_NEW(graph->arena, IrLoop, 1);
                *header->loop = (IrLoop){.header = header, .end_order = 1};
            }
            stack[depth] = absorb(header->loop, block->predecessors[p]);
            depth += stack[depth] != nullptr;
        }
    }
}

/* Each header reserves room for its whole loop, and `end_order` then moves through that room. */
static void gather_loops(Graph *graph, IrBlock **gathered)
{
    uint32_t outside = 0;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        IrBlock *block = graph->blocks[i];
        IrLoop *loop = block->loop;
        if (loop && loop->header == block) {
            uint32_t *cursor = loop->parent ? &loop->parent->end_order : &outside;
            uint32_t size = loop->end_order;
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            loop->end_order = *cursor;
            *cursor += size;
        }
        block->order = loop ? loop->end_order++ : outside++;
        gathered[block->order] = block;
    }
    graph->blocks = gathered;
}

void graph_analyze(Graph *graph)
{
    uint32_t *progress = ARENA_NEW(graph->arena, uint32_t, graph->block_ids);
    find_reverse_postorder(graph, progress);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        IrBlock *block = graph->blocks[i];
        block->order = i;
        block->dominator = nullptr;
        block->loop = nullptr;
        for (uint32_t p = block->predecessor_count; p--;)
            if (!progress[block->predecessors[p]->id])
                graph_remove_edge(block->predecessors[p], block);
    }
    refine_dominators(graph);
    number_dominator_tree(graph);
    if (!classify_cycles(graph))
        return;
    while (graph->is_irreducible && refine_dominators(graph))
        number_dominator_tree(graph);
    IrBlock **scratch = ARENA_NEW(graph->arena, IrBlock *, graph->block_count + 1);
    for (uint32_t i = graph->block_count; --i;)
        find_loop(graph, graph->blocks[i], scratch);
    gather_loops(graph, scratch);
}
