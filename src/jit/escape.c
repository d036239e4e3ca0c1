/* escape.c: the analysis ignores control flow, which costs little since paths that never ran are traps, and states let
 * nothing escape. An object that is stored anywhere escapes; once its holder is replaced, the store is gone. */
#include "jit/escape.h"

static int64_t offset_of_access(const Node *access)
{
    return access->value + access->inputs[1]->value * (1 << access->access.scale);
}

uint32_t local_field_index(const LocalObject *object, const Node *access)
{
    uint32_t index = 0;
    while (index < object->field_count && object->offsets[index] != offset_of_access(access))
        index++;
    return index;
}

/* An access that does not fit the object is behind a class test that will fail. */
static bool is_within(const Node *allocation, const Node *access)
{
    if (!node_is_constant(access->inputs[1]))
        return false;
    int64_t offset = offset_of_access(access);
    int size_log2 = basic_type_info[access->access.type].size_log2;
    if (allocation->op == IR_NEW)
        return access->access.place == PLACE_FIELD && offset >= (int64_t)sizeof(Object) &&
               offset + (1 << size_log2) <= allocation->value;
    return access->access.place == PLACE_ELEMENT && size_log2 == allocation->value && offset >= ARRAY_BASE_OFFSET &&
           offset < ARRAY_BASE_OFFSET + (allocation->inputs[1]->value << size_log2);
}

static bool overlaps_a_field(const LocalObject *object, int64_t offset, BasicType type)
{
    for (uint32_t i = 0; i < object->field_count; i++)
        if (offset < object->offsets[i] + (1 << basic_type_info[object->types[i]].size_log2) &&
            object->offsets[i] < offset + (1 << basic_type_info[type].size_log2))
            return true;
    return false;
}

static bool add_access(LocalObject *object, const Node *access)
{
    if (!is_within(object->allocation, access))
        return false;
    uint32_t index = local_field_index(object, access);
    if (index == object->field_count) {
        if (index == MAX_LOCAL_FIELDS || overlaps_a_field(object, offset_of_access(access), access->access.type))
            return false;
        object->offsets[index] = offset_of_access(access);
        object->types[object->field_count++] = access->access.type;
    }
    if (access->op == IR_STORE)
        object->last_store_order[index] = access->block->order;
    return object->types[index] == access->access.type;
}

static bool stays_local(LocalObject *object, const Node *user, uint32_t input)
{
    switch (user->op) {
    case IR_LOAD:
    case IR_STORE:
        return input == 0 && add_access(object, user);
    case IR_LOCK:
    case IR_UNLOCK:
        object->is_locked = true;
        return true;
    case IR_GUARD:
    case IR_BRANCH:
    case IR_SELECT:
        return input < 2;
    default:
        return false;
    }
}

const HeldLock *held_lock_push(Graph *graph, const HeldLock *held, const Node *lock)
{
    return arena_copy(graph->arena, &(HeldLock){lock->inputs[0], lock->state->depth, held}, sizeof(HeldLock));
}

/* Bytecode need not pair its monitors as javac does. */
static bool locks_nest(const Escapes *escapes)
{
    Graph *graph = escapes->graph;
    const HeldLock **at_start = ARENA_NEW(graph->arena, const HeldLock *, graph->block_count);
    bool *is_reached = ARENA_NEW(graph->arena, bool, graph->block_count);
    BLOCKS_FOR_EACH (block, graph) {
        const HeldLock *held = at_start[block->order];
        NODES_FOR_EACH (node, block) {
            if ((node->op != IR_LOCK && node->op != IR_UNLOCK) || !escapes_local(escapes, node->inputs[0]))
                continue;
            if (node->op == IR_UNLOCK &&
                (!held || held->object != node->inputs[0] || held->depth != node->state->depth))
                return false;
            held = node->op == IR_LOCK ? held_lock_push(graph, held, node) : held->earlier;
        }
        for (uint32_t i = 0; i < block->successor_count; i++) {
            uint32_t order = block->successors[i]->order;
            if (is_reached[order] && at_start[order] != held)
                return false;
            is_reached[order] = true;
            at_start[order] = held;
        }
        if (held && block->last->op == IR_RETURN)
            return false;
    }
    return true;
}

static bool find_allocations(Escapes *escapes)
{
    Graph *graph = escapes->graph;
    BLOCKS_FOR_EACH (block, graph) {
        NODES_FOR_EACH (node, block) {
            bool is_short_array =
                node_is_with_constant(node, IR_NEW_ARRAY) && (uint64_t)node->inputs[1]->value <= MAX_LOCAL_FIELDS;
            if (node->op != IR_NEW && !is_short_array)
                continue;
            escapes->by_id = escapes->by_id ?: ARENA_NEW(graph->arena, LocalObject *, graph->node_count);
            escapes->by_id[node->id] = ARENA_NEW(graph->arena, LocalObject, 1);
            escapes->by_id[node->id]->allocation = node;
        }
    }
    return escapes->by_id != NULL;
}

bool escapes_find(Escapes *escapes, Graph *graph)
{
    *escapes = (Escapes){.graph = graph, .id_count = graph->node_count};
    if (!find_allocations(escapes))
        return false;
    bool has_locks = false;
    BLOCKS_FOR_EACH (block, graph) {
        NODES_FOR_EACH (node, block) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                LocalObject *object = escapes_local(escapes, node->inputs[i]);
                if (object) {
                    object->escapes = !stays_local(object, node, i);
                    has_locks |= object->is_locked;
                }
            }
        }
    }
    bool can_drop_locks = !has_locks || locks_nest(escapes);
    for (uint32_t id = 0; id < escapes->id_count; id++) {
        LocalObject *object = escapes->by_id[id];
        if (!object)
            continue;
        object->escapes |= (object->is_locked && !can_drop_locks) || escapes->count == MAX_LOCAL_OBJECTS;
        if (!object->escapes) {
            object->number = escapes->count;
            escapes->objects[escapes->count++] = object;
        }
    }
    return escapes->count > 0;
}
