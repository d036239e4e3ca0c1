/* regalloc_frame.c: gives each home a slot of the frame. Values whose lives do not overlap share one. Until
 * regalloc_place_homes, a home's displacement is its slot. */
#include "interp/frame.h"
#include "jit/regalloc.h"

enum { MAX_SLOTS = UNCHECKED_FRAME_BYTES / sizeof(Slot) };

typedef struct {
    Position *busy_until;
    uint32_t count;
} Slots;

static void assign_slot(Slots *slots, Value *value)
{
    uint32_t slot = 0;
    if (value->node->op == IR_PARAMETER)
        slot = value->node->value;
    else
        while (slot < MIN(slots->count, MAX_SLOTS) && slots->busy_until[slot] >= value->start)
            slot++;
    slots->busy_until[slot] = value->end;
    slots->count = MAX(slots->count, slot + 1);
    value->home.displacement = (int32_t)slot;
    if (!value->is_always_home)
        value->home.policy = value->late_cost < value->early_cost ? POLICY_LATE : POLICY_EARLY;
}

uint32_t regalloc_assign_slots(Allocator *r)
{
    const Graph *graph = r->graph;
    Slots slots = {ARENA_NEW(graph->arena, Position, graph->parameter_slots + r->homes.count), graph->parameter_slots};
    for (uint32_t order = 0; order < graph->block_count; order++)
        for (const Node *node = graph->blocks[order]->first; node; node = node->next)
            if (value_of(r, node)->home_number)
                assign_slot(&slots, value_of(r, node));
    return slots.count;
}

void regalloc_place_homes(Allocator *r, uint32_t frame_bytes)
{
    VECTOR_FOR_EACH (value, &r->homes) {
        Home *home = &(*value)->home;
        home->displacement = (int32_t)frame_bytes - (int32_t)sizeof(Slot) * (home->displacement + 1);
    }
}
