/* dead_slots.c: an object that several dead slots lead to counts for the first. */
#include "gc/dead_slots.h"
#include "base/bitset.h"
#include "base/lock.h"
#include "base/vector.h"
#include "gc/blocks.h"
#include "gc/embedder.h"
#include "gc/generations.h"
#include "gc/references.h"
#include "gc/scan.h"

typedef struct {
    Ref *place;
    DeadVariable variable;
} DeadSlot;
typedef VECTOR(DeadSlot) DeadSlots;

static DeadSlots gathered; /* guarded by LOCK_SAMPLES */

typedef struct {
    DeadSlotVisitor visitor;
    bool young_only;
    DeadSlots slots;
} Gathering;

static void gather(DeadSlotVisitor *visitor, Ref *place, DeadVariable variable)
{
    Gathering *gathering = (Gathering *)visitor;
    if (gathering->young_only ? ref_is_young(*place) : *place != 0)
        VECTOR_PUSH(&gathering->slots, (DeadSlot){place, variable});
}

bool dead_slots_gather(Thread *thread, bool young_only)
{
    Gathering gathering = {{gather}, young_only, {0}};
    embedder_visit_dead_slots(thread, &gathering.visitor);
    if (!gathering.slots.count)
        return false;
    LOCK_SCOPE(LOCK_SAMPLES);
    VECTOR_FOR_EACH (slot, &gathering.slots)
        VECTOR_PUSH(&gathered, *slot);
    VECTOR_FREE(&gathering.slots);
    return true;
}

static uint64_t *counted_marks; /* a bit for each word of the heap; all clear between pauses */

typedef struct {
    Ref (*survivor)(Ref ref);
    VECTOR(Ref) counted;
} Measuring;

static void reach(void *context, Ref *place)
{
    Measuring *measuring = context;
    Ref ref = *place;
    if (!ref || measuring->survivor(ref) || bitset_has(counted_marks, ref))
        return;
    bitset_add(counted_marks, ref);
    VECTOR_PUSH(&measuring->counted, ref);
}

static size_t measure(Measuring *measuring, Ref *place)
{
    size_t size_bytes = 0;
    uint32_t next = measuring->counted.count;
    for (reach(measuring, place); next < measuring->counted.count; next++) {
        Object *object = ref_decode_nonnull(measuring->counted.items[next]);
        size_bytes += object_size_bytes(object);
        if (shape_is_reference(object_class(object)->shape))
            scan_instance(object, object_class(object), reference_referent(object), reach, measuring);
        else
            scan_object(object, reach, measuring);
    }
    return size_bytes;
}

void dead_slots_measure(Ref (*survivor)(Ref ref))
{
    if (!gathered.count)
        return;
    if (!counted_marks)
        counted_marks = blocks_reserve_table(BLOCK_WORDS / 8);
    Measuring measuring = {survivor, {0}};
    VECTOR_FOR_EACH (slot, &gathered) {
        size_t size_bytes = slot->variable.body ? measure(&measuring, slot->place) : 0;
        if (size_bytes)
            embedder_note_dead_bytes(slot->variable, size_bytes, generations.pause_count);
    }
    VECTOR_FOR_EACH (ref, &measuring.counted)
        bitset_remove(counted_marks, *ref);
    VECTOR_FREE(&measuring.counted);
}

void dead_slots_update(Ref (*survivor)(Ref ref))
{
    VECTOR_FOR_EACH (slot, &gathered)
        *slot->place = survivor(*slot->place);
    VECTOR_FREE(&gathered);
}
