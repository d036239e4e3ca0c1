/* build_nodes.c: appends nodes, blocks and states to the graph being built. */
#include "jit/builder.h"

static Node *append(Builder *b, Node *node)
{
    if (b->block)
        node_append(b->block, node);
    if (node_has(node, IR_ENDS))
        b->block = nullptr;
    return node;
}

static Node *append_folded(Builder *b, Node *node)
{
    Node *folded = ir_fold(b->graph, node);
    return folded == node && !node_is_constant(node) ? append(b, node) : folded;
}

static State *make_state(Builder *b, const uint64_t *live)
{
    const Activation *activation = b->activation;
    uint32_t words = activation->flow->words;
    uint32_t count = 0;
    for (uint32_t i = 0; i < words; i++)
        count += __builtin_popcountll(live[i]);
    State *state = ARENA_NEW(b->arena, State, 1);
    uint16_t *slots = ARENA_NEW(b->arena, uint16_t, count);
    const Site *site = current_step(b)->site;
    *state = (State){.caller = activation->caller_state,
                     .code = activation->code,
                     .offset = current_offset(b),
                     .pc = site ? site->pc : 0,
                     .depth = activation->depth,
                     .slots = slots,
                     .values = ARENA_NEW(b->arena, Node *, count)};
    BITSET_FOR_EACH (slot, live, words) {
        ASSERT(activation->slots[slot]);
        slots[state->value_count] = slot;
        state->values[state->value_count++] = activation->slots[slot];
    }
    return state;
}

State *state_before(Builder *b)
{
    Activation *activation = b->activation;
    if (!activation->state) {
        activation->state = make_state(b, flow_live(activation->flow, activation->step));
        if (activation->flow->exact)
            activation->state->live = flow_live(activation->flow->exact, activation->step);
    }
    return activation->state;
}

State *state_during_call(Builder *b)
{
    uint64_t live[b->activation->flow->words];
    flow_live_during(b->activation->flow, b->activation->step, live);
    State *state = make_state(b, live);
    if (b->activation->flow->exact) {
        flow_live_during(b->activation->flow->exact, b->activation->step, live);
        state->live = arena_copy(b->arena, live, sizeof live);
    }
    return state;
}

Node *add_node(Builder *b, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    return append(b, node_new(b->graph, op, type, input_count, inputs));
}

Node *add_with_state(Builder *b, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    Node *node = add_node(b, op, type, input_count, inputs);
    node->state = state_before(b);
    return node;
}

Node *add_pure(Builder *b, IrOp op, IrType type, int64_t value, uint32_t input_count, Node *const *inputs)
{
    Node *node = node_new(b->graph, op, type, input_count, inputs);
    node->value = value;
    return append_folded(b, node);
}

Node *add_select(Builder *b, Relation relation, Node *left, Node *right, Node *then, Node *otherwise)
{
    Node *node = node_new(b->graph, IR_SELECT, then->type, INPUTS(left, right, then, otherwise));
    node->relation = relation;
    return append_folded(b, node);
}

static Access in_memory(Access access)
{
    if (access.type == TYPE_BOOLEAN)
        access.type = TYPE_BYTE;
    return access;
}

Node *add_load(Builder *b, Access access, Node *base, Node *index, int64_t displacement)
{
    Node *node = add_node(b, IR_LOAD, ir_type_of(access.type), INPUTS(base, index ?: int_constant(b, 0)));
    node->access = in_memory(access);
    node->value = displacement;
    return node;
}

void add_store(Builder *b, Access access, Node *base, Node *index, int64_t displacement, Node *value)
{
    Node *node = add_node(b, IR_STORE, IR_VOID, INPUTS(base, index ?: int_constant(b, 0), value));
    node->access = in_memory(access);
    node->value = displacement;
}

Node *add_metadata_load(Builder *b, PlaceKind place, BasicType type, Node *base, size_t offset)
{
    return add_load(b, (Access){.type = type, .place = place}, base, nullptr, (int64_t)offset);
}

void add_trap(Builder *b, TrapReason reason)
{
    add_with_state(b, IR_TRAP, IR_VOID, 0, nullptr)->reason = reason;
}

void add_guard(Builder *b, Relation relation, Node *left, Node *right, TrapReason reason)
{
    int known = ir_decide(relation, left, right);
    if (!known)
        add_trap(b, reason);
    if (known >= 0)
        return;
    Node *guard = add_with_state(b, IR_GUARD, IR_VOID, INPUTS(left, right));
    guard->relation = relation;
    guard->reason = reason;
}

bool is_known_not_null(const Builder *b, const Node *object)
{
    for (uint32_t i = 0; !object->is_not_null && i < MIN(b->check_count, REMEMBERED_CHECKS); i++)
        if (b->not_null[i] == object)
            return true;
    return object->is_not_null;
}

void add_null_check(Builder *b, Node *object)
{
    if (is_known_not_null(b, object))
        return;
    add_check(b, IS_NE, object, null_constant(b), CHECK_NULL, nullptr, nullptr);
    b->not_null[b->check_count++ % REMEMBERED_CHECKS] = object;
}

void continue_in(Builder *b, IrBlock *block)
{
    b->block = block;
    b->check_count = 0;
}

IrBlock *add_branch(Builder *b, Relation relation, Node *left, Node *right, float probability)
{
    IrBlock *from = b->block;
    int known = ir_decide(relation, left, right);
    if (!from || known > 0)
        return nullptr;
    if (!known) {
        b->block = nullptr;
        return from;
    }
    add_node(b, IR_BRANCH, IR_VOID, INPUTS(left, right))->relation = relation;
    b->block = graph_new_block(b->graph, from->frequency * probability);
    IrBlock *otherwise = graph_new_block(b->graph, from->frequency * (1 - probability));
    graph_add_edge(b->graph, from, b->block);
    graph_add_edge(b->graph, from, otherwise);
    return otherwise;
}

void leave_with(Builder *b, Edge **edges, Node *value)
{
    if (!b->block)
        return;
    Edge *edge = ARENA_NEW(b->arena, Edge, 1);
    *edge = (Edge){.from = b->block, .values = arena_copy(b->arena, &value, sizeof(Node *)), .next = *edges};
    *edges = edge;
    b->block = nullptr;
}

void join_edges(Builder *b, Edge *edges)
{
    if (!edges || !edges->next) {
        continue_in(b, edges ? edges->from : nullptr);
        return;
    }
    IrBlock *block = graph_new_block(b->graph, 0);
    for (const Edge *edge = edges; edge; edge = edge->next) {
        node_append(edge->from, node_new(b->graph, IR_JUMP, IR_VOID, 0, nullptr));
        graph_add_edge(b->graph, edge->from, block);
        block->frequency += edge->from->frequency;
    }
    continue_in(b, block);
}

Node *merge_value(Builder *b, const Edge *edges, uint32_t index)
{
    Node *first = edges->values[index];
    bool differs = false;
    for (const Edge *edge = edges; edge; edge = edge->next) {
        if (!edge->values[index])
            return nullptr;
        differs |= edge->values[index] != first;
    }
    if (!differs)
        return first;
    Node *phi = add_node(b, IR_PHI, first->type, 0, nullptr);
    phi->is_not_null = true;
    phi->is_exact = first->is_exact;
    phi->cls = first->cls;
    for (const Edge *edge = edges; edge; edge = edge->next) {
        Node *input = edge->values[index];
        node_add_input(b->graph, phi, input);
        phi->is_not_null &= input->is_not_null;
        phi->cls = input->cls == phi->cls ? phi->cls : nullptr;
        phi->is_exact &= input->is_exact && phi->cls;
    }
    return phi;
}

Node *join_values(Builder *b, Edge *edges)
{
    join_edges(b, edges);
    return edges ? merge_value(b, edges, 0) : nullptr;
}
