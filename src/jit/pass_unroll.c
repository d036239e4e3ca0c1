/* pass_unroll.c: puts an unrolled copy in front of a small counted loop. The copy runs while the counter is so far from
 * the limit that no test of it can fail; the loop itself then does the last few turns.
 *
 *   preheader -> is it far? -> head -> body, body, ... -> is it far? -> head again
 *                    '---------------------------------------'--------> rest -> the loop
 *
 * pass_flatten instead copies all but the last turn of a loop whose few turns are known, which leaves no loop. */
#include "jit/loops.h"

enum { MAX_FLATTENED_NODES = 200, MAX_FLATTENED_TURNS = 16 };
enum { MAX_UNROLLED_NODES = 100, MAX_BODY_BLOCKS = 8, MAX_COPIES = 8, MAX_LOOPS = 16 };

/* The turns that the loop is expected to make, for each copy of its body. */
static const float LEAST_TURNS = 4;

typedef struct {
    StateMapper mapper;
    const IrLoop *loop;
    CountedLoop counted;
    uint32_t copy_count;
    Node **images; /* by id, in the latest copy */
    IrBlock *block_images[MAX_BODY_BLOCKS];
} Unrolling;

static Node *image_of(StateMapper *mapper, Node *value)
{
    const Unrolling *u = (Unrolling *)mapper;
    return loop_is_invariant(u->loop, value) ? value : u->images[value->id];
}

static IrBlock **image_of_block(Unrolling *u, const IrBlock *block)
{
    return &u->block_images[block->order - u->loop->header->order];
}

/* Roughly in instructions; 0 if it cannot be copied, or has a node other than a poll or a fence with one of the
 * effects. */
static uint32_t body_size(const Graph *graph, const IrLoop *loop, uint16_t refused_effects)
{
    if (loop->end_order - loop->header->order > MAX_BODY_BLOCKS)
        return 0;
    uint32_t size = 0;
    LOOP_FOR_EACH (block, graph, loop) {
        NODES_FOR_EACH (node, block) {
            if (block->loop != loop || node->op == IR_SWITCH || node->op == IR_FLOAT_REM ||
                (node->op != IR_POLL && node->op != IR_FENCE && node_has(node, refused_effects)))
                return 0;
            size += node->op == IR_GUARD || node->op == IR_BRANCH ? 3 : node->op != IR_PHI && node->op != IR_JUMP;
        }
    }
    return size;
}

static uint32_t count_for_unrolling(const Graph *graph, const IrLoop *loop, const CountedLoop *counted)
{
    uint32_t size = body_size(graph, loop, IR_MAY_GC | IR_CLOBBERS);
    uint32_t count = size ? MAX_COPIES : 1;
    while (count > 1 && (count * size > MAX_UNROLLED_NODES ||
                         loop->header->frequency < LEAST_TURNS * (float)count * counted->preheader->frequency))
        count /= 2;
    return count;
}

/* One more than the turns that pass the test. */
static uint32_t count_for_flattening(const Graph *graph, const IrLoop *loop, const CountedLoop *counted)
{
    if (!node_is_constant(counted->initial) || !node_is_constant(counted->limit) ||
        !range_includes((Range){INT32_MIN / 2, INT32_MAX / 2}, range_of_node(counted->initial)))
        return 1;
    uint32_t count = 1;
    for (int64_t tested = counted->initial->value + counted->tests_next * counted->step;
         range_decide(counted->relation, (Range){tested, tested}, range_of_node(counted->limit));
         tested += counted->step)
        if (++count > MAX_FLATTENED_TURNS)
            return 1;
    uint32_t size = body_size(graph, loop, 0);
    return size && count * size <= MAX_FLATTENED_NODES ? count : 1;
}

static void end_with_jump(Graph *graph, IrBlock *from, IrBlock *to)
{
    node_append(from, node_new(graph, IR_JUMP, IR_VOID, 0, nullptr));
    graph_add_edge(graph, from, to);
}

/* The loop's exits have been split, so each leads through an empty block to one whose phis take the loop's values. */
static void copy_exit(Unrolling *u, IrBlock *from, const IrBlock *exit)
{
    Graph *graph = u->mapper.graph;
    IrBlock *side = graph_new_block(graph, exit->frequency / (float)u->copy_count);
    graph_add_edge(graph, from, side);
    end_with_jump(graph, side, exit->successors[0]);
    PHIS_FOR_EACH (phi, exit->successors[0])
        node_add_input(graph, phi, image_of(&u->mapper, phi->inputs[0]));
}

static void copy_edges(Unrolling *u, const IrBlock *block)
{
    IrBlock *from = *image_of_block(u, block);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const IrBlock *to = block->successors[i];
        if (to->loop != u->loop) {
            if (block->last != u->counted.test)
                copy_exit(u, from, to);
            continue;
        }
        graph_add_edge(u->mapper.graph, from, *image_of_block(u, to));
    }
}

static Node *copy_node(Unrolling *u, const Node *node)
{
    Graph *graph = u->mapper.graph;
    if (node == u->counted.test)
        return node->op == IR_BRANCH ? node_new(graph, IR_JUMP, IR_VOID, 0, nullptr) : nullptr;
    Node *copy = u->images[node->id] = node_copy(graph, node);
    const IrBlock *block = node->block;
    for (uint32_t i = 0; i < node->input_count; i++) {
        /* The copy's edges were made in the order of their blocks, which may not be the original's. */
        uint32_t place = i;
        if (node->op == IR_PHI)
            place = block_predecessor_index(*image_of_block(u, block), *image_of_block(u, block->predecessors[i]));
        copy->inputs[place] = image_of(&u->mapper, node->inputs[i]);
    }
    copy->state = state_map(&u->mapper, node->state);
    return copy;
}

/* Copies one turn into `start` and new blocks. Returns the copy of the latch, which has no JUMP yet. */
static IrBlock *copy_turn(Unrolling *u, IrBlock *start, bool polls)
{
    Graph *graph = u->mapper.graph;
    const IrBlock *header = u->loop->header;
    u->mapper.mark = graph_new_mark(graph);
    LOOP_FOR_EACH (block, graph, u->loop)
        *image_of_block(u, block) =
            block == header ? start : graph_new_block(graph, block->frequency / (float)u->copy_count);
    LOOP_FOR_EACH (block, graph, u->loop) {
        NODES_FOR_EACH (node, block) {
            bool is_left_out = (node->op == IR_PHI && block == header) || (node->op == IR_POLL && !polls) ||
                               node == u->counted.latch->last;
            Node *copy = is_left_out ? nullptr : copy_node(u, node);
            if (copy)
                node_append(*image_of_block(u, block), copy);
        }
        if (block != u->counted.latch)
            copy_edges(u, block);
    }
    return *image_of_block(u, u->counted.latch);
}

/* Gives the header's phis, all at once, the values that they have after a turn. */
static void advance_phis(Unrolling *u)
{
    const IrBlock *header = u->loop->header;
    uint32_t back = block_predecessor_index(header, u->counted.latch);
    uint32_t count = 0;
    PHIS_FOR_EACH (phi, header)
        count++;
    Node **values = ARENA_NEW(u->mapper.graph->arena, Node *, count);
    Node **value = values;
    PHIS_FOR_EACH (phi, header)
        *value++ = image_of(&u->mapper, phi->inputs[back]);
    PHIS_FOR_EACH (phi, header)
        u->images[phi->id] = *values++;
}

/* Ends `from` with the test of whether the counter is far from the limit, and passes the phis' values to both sides. */
static void branch_on_distance(Unrolling *u, IrBlock *from, Node *near_limit, IrBlock *const targets[2],
                               float far_share)
{
    Graph *graph = u->mapper.graph;
    Node *branch = node_new(graph, IR_BRANCH, IR_VOID, INPUTS(u->images[u->counted.counter->id], near_limit));
    branch->relation = u->counted.step > 0 ? IS_LT : IS_GT;
    node_append(from, branch);
    for (uint32_t i = 0; i < 2; i++) {
        IrBlock *side = graph_new_block(graph, from->frequency * (i ? 1 - far_share : far_share));
        graph_add_edge(graph, from, side);
        end_with_jump(graph, side, targets[i]);
        Node *target_phi = targets[i]->first;
        PHIS_FOR_EACH (phi, u->loop->header) {
            node_add_input(graph, target_phi, u->images[phi->id]);
            target_phi = target_phi->next;
        }
    }
}

/* The limit, less the way that the copies go; or the end of the type's range, if that is nearer. */
static Node *add_near_limit(const Unrolling *u)
{
    Graph *graph = u->mapper.graph;
    const CountedLoop *c = &u->counted;
    IrType type = c->counter->type;
    int64_t stride = c->step * u->copy_count;
    Node *edge = node_constant(graph, type, (stride > 0 ? range_of_type(type).low : range_of_type(type).high) + stride);
    Node *limit = block_add_select(graph, c->preheader, stride > 0 ? IS_LT : IS_GT, c->limit, edge, edge, c->limit);
    return block_add_value(graph, c->preheader, IR_ADD, type, INPUTS(limit, node_constant(graph, type, -stride)));
}

static void split_exits(Unrolling *u)
{
    Graph *graph = u->mapper.graph;
    LOOP_FOR_EACH (block, graph, u->loop)
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (block->successors[i]->loop != u->loop)
                graph_split_edge(graph, block, block->successors[i]);
}

static void unroll(Unrolling *u)
{
    Graph *graph = u->mapper.graph;
    IrBlock *header = u->loop->header;
    IrBlock *preheader = u->counted.preheader;
    split_exits(u);
    Node *near_limit = add_near_limit(u);
    IrBlock *head = graph_new_block(graph, header->frequency / (float)u->copy_count);
    IrBlock *rest = graph_new_block(graph, preheader->frequency);
    uint32_t entry = block_predecessor_index(header, preheader);
    PHIS_FOR_EACH (phi, header) {
        u->images[phi->id] = phi->inputs[entry];
        node_append(head, node_new(graph, IR_PHI, phi->type, 0, nullptr));
        node_append(rest, node_new(graph, IR_PHI, phi->type, 0, nullptr));
    }
    graph_remove_edge(preheader, header);
    node_unlink(preheader->last);
    branch_on_distance(u, preheader, near_limit, (IrBlock *[]){head, rest}, 0.9F);
    end_with_jump(graph, rest, header);
    Node *head_phi = head->first;
    Node *rest_phi = rest->first;
    PHIS_FOR_EACH (phi, header) {
        u->images[phi->id] = head_phi;
        node_add_input(graph, phi, rest_phi);
        head_phi = head_phi->next;
        rest_phi = rest_phi->next;
    }
    IrBlock *foot = head;
    Node *counter = u->images[u->counted.counter->id];
    for (uint32_t i = 1; i <= u->copy_count; i++) {
        foot = copy_turn(u, foot, i == u->copy_count);
        advance_phis(u);
    }
    /* In one step, so that the copy is a counted loop too, whose counter has a range. */
    Node *stride = node_constant(graph, counter->type, u->counted.step * u->copy_count);
    node_append(foot, node_new(graph, IR_ADD, counter->type, INPUTS(counter, stride)));
    u->images[u->counted.counter->id] = foot->last;
    branch_on_distance(u, foot, near_limit, (IrBlock *[]){head, rest}, 1 - preheader->frequency / head->frequency);
    float remaining_share = preheader->frequency * (float)(u->copy_count + 1) / 2 / header->frequency;
    LOOP_FOR_EACH (block, graph, u->loop)
        block->frequency *= remaining_share;
}

static void flatten(Unrolling *u)
{
    Graph *graph = u->mapper.graph;
    IrBlock *header = u->loop->header;
    IrBlock *foot = u->counted.preheader;
    split_exits(u);
    uint32_t entry = block_predecessor_index(header, foot);
    PHIS_FOR_EACH (phi, header)
        u->images[phi->id] = phi->inputs[entry];
    graph_remove_edge(foot, header);
    node_unlink(foot->last);
    for (uint32_t i = 1; i < u->copy_count; i++) {
        foot = copy_turn(u, foot, false);
        advance_phis(u);
    }
    end_with_jump(graph, foot, header);
    PHIS_FOR_EACH (phi, header)
        node_add_input(graph, phi, u->images[phi->id]);
    LOOP_FOR_EACH (block, graph, u->loop)
        block->frequency /= (float)u->copy_count;
}

static bool copy_loops(Graph *graph, uint32_t (*choose_count)(const Graph *, const IrLoop *, const CountedLoop *),
                       void (*copy)(Unrolling *u))
{
    Unrolling loops[MAX_LOOPS];
    IrBlockRun runs[MAX_LOOPS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->block_count && count < MAX_LOOPS && !graph->is_irreducible; i++) {
        const IrBlock *header = graph->blocks[i];
        Unrolling *u = &loops[count];
        if (!block_is_header(header) || !(header->frequency > 0) || !loop_find_counter(header->loop, &u->counted))
            continue;
        u->loop = header->loop;
        u->copy_count = choose_count(graph, u->loop, &u->counted);
        if (u->copy_count > 1)
            runs[count++] = (IrBlockRun){header->order, u->loop->end_order};
    }
    if (!count)
        return false;
    graph_close_runs(graph, runs, count);
    Node **images = ARENA_NEW(graph->arena, Node *, graph->node_count);
    for (Unrolling *u = loops; u < loops + count; u++) {
        u->mapper = (StateMapper){graph, image_of, 0};
        u->images = images;
        /* Closing may have given the limit another name. */
        loop_find_counter(u->loop, &u->counted);
        copy(u);
    }
    graph_analyze(graph);
    return pass_clean(graph);
}

bool pass_unroll(Graph *graph)
{
    return copy_loops(graph, count_for_unrolling, unroll);
}

bool pass_flatten(Graph *graph)
{
    return copy_loops(graph, count_for_flattening, flatten);
}
