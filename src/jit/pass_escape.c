/* pass_escape.c: scalar replacement and lock elision. A walk of the blocks keeps, for each local object, a VIRTUAL node
 * with its fields' present values: a load reads it, a store makes another, and a state takes it for the object. */
#include "jit/escape.h"
#include <string.h>

typedef struct {
    Node **contents; /* by LocalObject.number; NULL where the allocation does not dominate */
    const ElidedLock *held;
} Objects;

/* A phi for one field, whose inputs are filled in once every block has been walked. */
typedef struct FieldPhi {
    Node *phi;
    const LocalObject *object;
    uint32_t field;
    bool is_of_phi; /* the object is a phi of the same block, so each input is another object's field */
    struct FieldPhi *next;
} FieldPhi;

typedef struct {
    StateMapper mapper;
    Escapes escapes;
    Objects now;
    Objects *at_end; /* by order */
    FieldPhi *phis;
} Replacer;

static Node *present_contents(StateMapper *mapper, Node *value)
{
    const Replacer *r = (Replacer *)mapper;
    const LocalObject *object = escapes_local(&r->escapes, value);
    return object ? r->now.contents[object->number] : value;
}

static void set_contents(Replacer *r, const LocalObject *object, Node *contents)
{
    r->now.contents[object->number] = contents;
    r->mapper.mark = graph_new_mark(r->mapper.graph);
}

/* With every field zero. */
static Node *new_contents(Graph *graph, const Family *family)
{
    const Node *allocation = family->allocation;
    Node *zeros[MAX_LOCAL_FIELDS];
    for (uint32_t i = 0; i < family->field_count; i++)
        zeros[i] = node_constant(graph, ir_type_of(family->types[i]), 0);
    int64_t length = allocation->op == IR_NEW_ARRAY ? allocation->inputs[1]->value
                     : allocation->op == IR_BOX     ? VIRTUAL_BOX
                                                    : 0;
    VirtualShape shape = {allocation->inputs[0]->value, (int32_t)length, family->offsets, family->types};
    Node *contents = node_new(graph, IR_VIRTUAL, IR_REF, family->field_count, zeros);
    contents->shape = arena_copy(graph->arena, &shape, sizeof(shape));
    return contents;
}

static Node *add_field_phi(Replacer *r, IrBlock *block, const LocalObject *object, uint32_t field)
{
    Graph *graph = r->mapper.graph;
    Node *phi = block_add_phi(graph, block, ir_type_of(object->family->types[field]));
    r->phis = arena_copy(graph->arena, &(FieldPhi){phi, object, field, object->definition->block == block, r->phis},
                         sizeof(FieldPhi));
    return phi;
}

static void replace_definition(Replacer *r, const LocalObject *object)
{
    Node *contents = new_contents(r->mapper.graph, object->family);
    for (uint32_t field = 0; object->definition->op == IR_PHI && field < contents->input_count; field++)
        contents->inputs[field] = add_field_phi(r, object->definition->block, object, field);
    if (object->definition->op == IR_BOX)
        contents->inputs[0] = node_resolve(object->definition->inputs[1]);
    set_contents(r, object, contents);
}

static void replace_access(Replacer *r, const LocalObject *object, Node *access)
{
    Node *contents = r->now.contents[object->number];
    uint32_t field = family_field_index(object->family, access);
    if (access->op == IR_STORE) {
        contents = node_copy(r->mapper.graph, contents);
        contents->inputs[field] = node_resolve(access->inputs[2]);
        set_contents(r, object, contents);
        node_unlink(access);
    } else if (access->type == IR_I32 && access->access.type != TYPE_INT) {
        node_become_narrowing(access, contents->inputs[field]);
    } else {
        node_replace(access, contents->inputs[field]);
    }
}

/* No other node can hold a local object. */
static void replace_comparison(Graph *graph, Node *test)
{
    test->inputs[1] = node_constant(graph, IR_I32, test->inputs[0] != test->inputs[1]);
    test->inputs[0] = node_constant(graph, IR_I32, 0);
}

/* A copy of the state in which the frames hold the locks that were left out. */
static State *with_locks(Replacer *r, State *state, const ElidedLock *held)
{
    if (!held)
        return state;
    Arena *arena = r->mapper.graph->arena;
    State *copy = arena_copy(arena, state, sizeof(State));
    const ElidedLock *outer = held;
    for (; outer && outer->depth == state->depth; outer = outer->earlier)
        copy->lock_count++;
    copy->values =
        memcpy(ARENA_NEW(arena, Node *, state_size(copy) + 1), state->values, state_size(state) * sizeof(Node *));
    for (uint32_t i = state_size(copy); held != outer; held = held->earlier)
        copy->values[--i] = held->object;
    copy->caller = with_locks(r, state->caller, outer);
    copy->mark = 0;
    return copy;
}

static void replace_node(Replacer *r, Node *node)
{
    const LocalObject *object = escapes_local(&r->escapes, node);
    if (object) {
        replace_definition(r, object);
        node_unlink(node);
        return;
    }
    object = node->input_count ? escapes_local(&r->escapes, node->inputs[0]) : nullptr;
    if (object && (node->op == IR_LOAD || node->op == IR_STORE)) {
        replace_access(r, object, node);
    } else if (object && (node->op == IR_LOCK || node->op == IR_UNLOCK)) {
        r->now.held = node->op == IR_LOCK ? held_lock_push(r->mapper.graph, r->now.held, node) : r->now.held->earlier;
        node_unlink(node);
        return;
    } else if (object && node->op == IR_CLASS_OF) {
        node_replace(node, object->family->allocation->inputs[0]);
    } else if (object || (node->input_count > 1 && escapes_local(&r->escapes, node->inputs[1]))) {
        replace_comparison(r->mapper.graph, node);
    }
    if (node->state)
        node->state = state_map(&r->mapper, with_locks(r, node->state, r->now.held));
}

static bool field_differs(const Replacer *r, const IrBlock *block, const LocalObject *object, uint32_t field)
{
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        uint32_t order = block->predecessors[p]->order;
        if (order >= block->order ? object->family->last_store_order[field] >= block->order
                                  : r->at_end[order].contents[object->number]->inputs[field] !=
                                        r->now.contents[object->number]->inputs[field])
            return true;
    }
    return false;
}

static void merge_object(Replacer *r, IrBlock *block, const LocalObject *object)
{
    Graph *graph = r->mapper.graph;
    Node *first = r->now.contents[object->number];
    Node *merged = first;
    for (uint32_t field = 0; field < first->input_count; field++) {
        if (!field_differs(r, block, object, field))
            continue;
        merged = merged == first ? node_copy(graph, first) : merged;
        merged->inputs[field] = add_field_phi(r, block, object, field);
    }
    r->now.contents[object->number] = merged;
}

static void enter_block(Replacer *r, IrBlock *block)
{
    Graph *graph = r->mapper.graph;
    r->mapper.mark = graph_new_mark(graph);
    r->now.contents = ARENA_NEW(graph->arena, Node *, r->escapes.count);
    if (!block->dominator)
        return;
    uint32_t forward = 0;
    while (block->predecessors[forward]->order >= block->order)
        forward++;
    const Objects *before = &r->at_end[block->predecessors[forward]->order];
    r->now.held = before->held;
    for (uint32_t i = 0; i < r->escapes.count; i++) {
        if (!r->at_end[block->dominator->order].contents[i])
            continue;
        r->now.contents[i] = before->contents[i];
        if (block->predecessor_count > 1)
            merge_object(r, block, r->escapes.objects[i]);
    }
}

bool pass_escape(Graph *graph)
{
    Replacer r = {.mapper = {graph, present_contents, 0}};
    if (graph->is_irreducible || !escapes_find(&r.escapes, graph))
        return false;
    r.at_end = ARENA_NEW(graph->arena, Objects, graph->block_count);
    BLOCKS_FOR_EACH (block, graph) {
        enter_block(&r, block);
        NODES_FOR_EACH (node, block)
            replace_node(&r, node);
        r.at_end[block->order] = r.now;
    }
    for (const FieldPhi *field = r.phis; field; field = field->next) {
        const IrBlock *block = field->phi->block;
        for (uint32_t p = 0; p < block->predecessor_count; p++) {
            const LocalObject *source =
                field->is_of_phi ? escapes_local(&r.escapes, field->object->definition->inputs[p]) : field->object;
            node_add_input(graph, field->phi,
                           r.at_end[block->predecessors[p]->order].contents[source->number]->inputs[field->field]);
        }
    }
    return pass_clean(graph);
}
