/* escape.c: the analysis ignores control flow, which costs little since paths that never ran are traps, and states let
 * nothing escape. An object that is stored anywhere escapes; once its holder is replaced, the store is gone. */
#include "jit/escape.h"

static int64_t offset_of_access(const Node *access)
{
    return access->value + access->inputs[1]->value * (1 << access->access.scale);
}

uint32_t family_field_index(const Family *family, const Node *access)
{
    uint32_t index = 0;
    while (index < family->field_count && family->offsets[index] != offset_of_access(access))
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
    if (allocation->op != IR_NEW_ARRAY)
        return access->access.place == PLACE_FIELD && offset >= (int64_t)sizeof(Object) &&
               offset + (1 << size_log2) <= allocation->value;
    return access->access.place == PLACE_ELEMENT && size_log2 == allocation->value && offset >= ARRAY_BASE_OFFSET &&
           offset < ARRAY_BASE_OFFSET + (allocation->inputs[1]->value << size_log2);
}

static bool overlaps_a_field(const Family *family, int64_t offset, BasicType type)
{
    for (uint32_t i = 0; i < family->field_count; i++)
        if (offset < family->offsets[i] + (1 << basic_type_info[family->types[i]].size_log2) &&
            family->offsets[i] < offset + (1 << basic_type_info[type].size_log2))
            return true;
    return false;
}

static bool add_access(Family *family, const Node *access)
{
    if (!is_within(family->allocation, access))
        return false;
    uint32_t index = family_field_index(family, access);
    if (index == family->field_count) {
        if (index == MAX_LOCAL_FIELDS || overlaps_a_field(family, offset_of_access(access), access->access.type))
            return false;
        family->offsets[index] = offset_of_access(access);
        family->types[family->field_count++] = access->access.type;
    }
    if (access->op == IR_STORE)
        family->last_store_order[index] = access->block->order;
    return family->types[index] == access->access.type;
}

/* A box may be one from the cache, which others can hold too. */
static bool is_of_boxes(const Family *family)
{
    return family->allocation->op == IR_BOX;
}

static bool stays_local(const Escapes *escapes, Family *family, const Node *user, uint32_t input)
{
    switch (user->op) {
    case IR_LOAD:
    case IR_STORE:
        return input == 0 && add_access(family, user);
    case IR_LOCK:
    case IR_UNLOCK:
        family->is_locked = true;
        return !is_of_boxes(family);
    case IR_PHI:
        return escapes->by_id[user->id] != nullptr;
    case IR_CLASS_OF:
        return true;
    case IR_GUARD:
    case IR_BRANCH:
    case IR_SELECT:
        return input < 2 && (!is_of_boxes(family) || node_is_constant(user->inputs[!input]));
    default:
        return false;
    }
}

const ElidedLock *held_lock_push(Graph *graph, const ElidedLock *held, const Node *lock)
{
    return arena_copy(graph->arena, &(ElidedLock){lock->inputs[0], lock->state->depth, held}, sizeof(ElidedLock));
}

/* Bytecode need not pair its monitors as javac does. */
static bool locks_nest(const Escapes *escapes)
{
    Graph *graph = escapes->graph;
    const ElidedLock **at_start = ARENA_NEW(graph->arena, const ElidedLock *, graph->block_count);
    bool *is_reached = ARENA_NEW(graph->arena, bool, graph->block_count);
    BLOCKS_FOR_EACH (block, graph) {
        const ElidedLock *held = at_start[block->order];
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

static void add_object(Escapes *escapes, Node *definition)
{
    Arena *arena = escapes->graph->arena;
    escapes->by_id = escapes->by_id ?: ARENA_NEW(arena, LocalObject *, escapes->id_count);
    LocalObject *object = escapes->by_id[definition->id] = ARENA_NEW(arena, LocalObject, 1);
    object->definition = definition;
    object->family = ARENA_NEW(arena, Family, 1);
    object->family->allocation = definition->op == IR_PHI ? nullptr : definition;
    object->family->member_count = 1;
}

static bool may_merge_allocations(const Escapes *escapes, const Node *phi)
{
    bool takes_one = false;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const Node *input = phi->inputs[i];
        if (input->op != IR_NEW && input->op != IR_BOX && input->op != IR_PHI)
            return false;
        takes_one |= escapes->by_id && escapes->by_id[input->id];
    }
    return takes_one;
}

static Family *whole_family(Family *family)
{
    while (family->joined)
        family = family->joined;
    return family;
}

static void join_families(Family *a, Family *b)
{
    if (a == b)
        return;
    if (a->member_count < b->member_count) {
        join_families(b, a);
        return;
    }
    a->escapes |= b->escapes ||
                  (a->allocation && b->allocation &&
                   (a->allocation->inputs[0] != b->allocation->inputs[0] || a->allocation->op != b->allocation->op));
    a->allocation = a->allocation ?: b->allocation;
    a->member_count += b->member_count;
    b->joined = a;
}

#define OBJECTS_FOR_EACH(object, escapes)                                                                             \
    for (LocalObject **object##_at = (escapes)->by_id, *object; object##_at < (escapes)->by_id + (escapes)->id_count; \
         object##_at++)                                                                                               \
        if ((object = *object##_at))

static void find_families(Escapes *escapes)
{
    BLOCKS_FOR_EACH (block, escapes->graph) {
        NODES_FOR_EACH (node, block) {
            bool is_short_array =
                node_is_with_constant(node, IR_NEW_ARRAY) && (uint64_t)node->inputs[1]->value <= MAX_LOCAL_FIELDS;
            if (node->op == IR_NEW || node->op == IR_BOX || is_short_array ||
                (node->op == IR_PHI && may_merge_allocations(escapes, node)))
                add_object(escapes, node);
        }
    }
    if (!escapes->by_id)
        return;
    OBJECTS_FOR_EACH (object, escapes) {
        const Node *phi = object->definition;
        for (uint32_t i = 0; phi->op == IR_PHI && i < phi->input_count; i++) {
            const LocalObject *input = escapes->by_id[phi->inputs[i]->id];
            if (input)
                join_families(whole_family(object->family), whole_family(input->family));
            else
                whole_family(object->family)->escapes = true;
        }
    }
    OBJECTS_FOR_EACH (object, escapes) {
        Family *family = object->family = whole_family(object->family);
        if (object->definition->op == IR_BOX) {
            family->offsets[0] = BOX_VALUE_OFFSET;
            family->types[0] = object->definition->access.type;
            family->field_count = 1;
        }
    }
}

/* Returns whether any object that may be local is locked. */
static bool examine_uses(const Escapes *escapes)
{
    bool has_locks = false;
    BLOCKS_FOR_EACH (block, escapes->graph) {
        NODES_FOR_EACH (node, block) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                const LocalObject *object = escapes_local(escapes, node->inputs[i]);
                if (!object)
                    continue;
                Family *family = object->family;
                family->escapes =
                    !stays_local(escapes, family, node, i) || (family->is_locked && family->member_count > 1);
                has_locks |= family->is_locked;
            }
        }
    }
    return has_locks;
}

bool escapes_find(Escapes *escapes, Graph *graph)
{
    *escapes = (Escapes){.graph = graph, .id_count = graph->node_count};
    find_families(escapes);
    if (!escapes->by_id)
        return false;
    bool can_drop_locks = !examine_uses(escapes) || locks_nest(escapes);
    uint32_t room = MAX_LOCAL_OBJECTS;
    bool has_merges = false;
    OBJECTS_FOR_EACH (object, escapes) {
        Family *family = object->family;
        family->escapes |=
            (family->is_locked && !can_drop_locks) || (!family->is_numbered && family->member_count > room);
        if (family->escapes)
            continue;
        room -= family->is_numbered ? 0 : family->member_count;
        family->is_numbered = true;
        has_merges |= family->member_count > 1;
        object->number = escapes->count;
        escapes->objects[escapes->count++] = object;
    }
    if (has_merges)
        escapes_reject_aliases(escapes);
    for (uint32_t i = 0; i < escapes->count; i++)
        if (!escapes->objects[i]->family->escapes)
            return true;
    return false;
}
