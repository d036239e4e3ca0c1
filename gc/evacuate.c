/* evacuate.c: the copying loop. A work item is the address of a slot in the heap, or slices of an array.
 * Handling a slot twice, even at once, does no harm: card scanning relies on that. */
#include "gc/evacuate.h"
#include "base/lock.h"
#include "gc/blocks.h"
#include "gc/scan.h"
#include <string.h>

enum {
    SHORT_COPY_BYTES = 32,  /* copies go in steps of this, and so may write a little past the object */
    SMALL_COPY_BYTES = 256, /* above this, memcpy is faster */
    MEDIUM_BYTES = 8 << 10, /* objects of this size get longer runs, whose ends waste less */
    MAX_ROOM_BLOCKS = 8,
};

typedef enum { TO_SURVIVOR, TO_OLD, DESTINATION_COUNT } Destination;

typedef struct {
    CACHE_ALIGNED Worker *worker;
    BlockRange rooms[DESTINATION_COUNT];
    uint32_t taken_blocks; /* in this pause */
    uint32_t tenuring_threshold;
    bool ran_out_of_room;
    size_t copied_bytes[DESTINATION_COUNT][AGE_COUNT]; /* by the age that they had */
} Evacuator;

static Evacuator evacuators[MAX_WORKERS];
static uint32_t tenuring_threshold;
static uint32_t survivor_blocks_left; /* guarded by LOCK_HEAP */

static Evacuator *evacuator_of(Worker *worker)
{
    Evacuator *evacuator = &evacuators[worker->index];
    if (UNLIKELY(!evacuator->worker)) {
        evacuator->worker = worker;
        evacuator->tenuring_threshold = tenuring_threshold;
    }
    return evacuator;
}

/* Runs grow with what the worker has copied, so that the lock is rare and the unused part is small. */
static NOINLINE bool refill(Evacuator *evacuator, Destination destination, size_t size_bytes)
{
    uint32_t least = blocks_for(size_bytes + SHORT_COPY_BYTES);
    uint32_t most =
        size_bytes >= MEDIUM_BYTES ? 4 * least : MIN(evacuator->taken_blocks / 4 + 1, (uint32_t)MAX_ROOM_BLOCKS);
    LOCK_SCOPE(LOCK_HEAP);
    if (destination == TO_SURVIVOR) {
        if (least > survivor_blocks_left)
            return false;
        most = MIN(most, survivor_blocks_left);
    }
    BlockRun run = blocks_take(TAKER_COLLECTOR, least, most, destination == TO_OLD ? BLOCK_OLD : BLOCK_NEW_SURVIVOR);
    if (!run.count)
        return false;
    if (destination == TO_SURVIVOR)
        survivor_blocks_left -= run.count;
    blocks_continue_range(&evacuator->rooms[destination], run);
    evacuator->taken_blocks += run.count;
    return true;
}

static ALWAYS_INLINE bool has_room(const BlockRange *room, size_t size_bytes)
{
    return (size_t)(room->end - room->top) >= size_bytes + SHORT_COPY_BYTES;
}

static ALWAYS_INLINE void push_if_condemned(void *worker, Ref *slot)
{
    if (block_state_of(*slot) & BLOCK_CONDEMNED)
        worker_push(worker, (WorkItem)slot);
}

static Ref survivor(Ref ref)
{
    if (!(block_state_of(ref) & BLOCK_CONDEMNED))
        return ref;
    Object header = {.header = atomic_load_u64(&ref_decode_nonnull(ref)->header)};
    return header.class_word & HEADER_FORWARDED ? header.hash : header.class_word & HEADER_KEPT ? ref : 0;
}

static void push_slots(Worker *worker, Object *object, const Class *cls)
{
    if (cls->shape == SHAPE_REFERENCE_ARRAY && array_length(object) > SLICE_ELEMENTS) {
        worker_push(worker, slices_of_array(word_at(object), array_length(object)));
    } else if (cls->shape == SHAPE_REFERENCE_ARRAY) {
        scan_slices(worker, slices_item(word_at(object), 0, 0), push_if_condemned, worker);
    } else if (cls->shape != SHAPE_PRIMITIVE_ARRAY) {
        Ref *referent = shape_is_reference(cls->shape) ? reference_referent(object) : nullptr;
        bool is_discovered = referent && *referent && !survivor(*referent) && references_discover(worker, object);
        scan_instance(object, cls, is_discovered ? referent : nullptr, push_if_condemned, worker);
    }
}

static ALWAYS_INLINE bool claim(const Worker *worker, Object *object, uint64_t header, uint64_t claimed_header)
{
    if (!worker->is_alone)
        return atomic_cas_u64(&object->header, header, claimed_header);
    object->header = claimed_header;
    return true;
}

static NOINLINE Ref keep_in_place(Worker *worker, Ref ref, uint64_t header)
{
    Object *object = ref_decode_nonnull(ref);
    if (!claim(worker, object, header, header | HEADER_KEPT))
        return survivor(ref);
    size_t size_bytes = object_size_bytes(object);
    if (block_state_of(ref) & BLOCK_IS_LARGE) {
        blocks.states[block_of(ref)] |= BLOCK_KEPT;
    } else {
        for (uint32_t block = block_of(ref); block <= last_block_of(ref, size_bytes); block++)
            if (!(blocks.states[block] & BLOCK_KEPT))
                worker_set_bits_u8(worker, &blocks.states[block], BLOCK_KEPT);
        worker_set_bits_u64(worker, &blocks.starts[ref / CARD_WORDS], UINT64_C(1) << (ref % CARD_WORDS));
    }
    push_slots(worker, object, object_class(object));
    return ref;
}

/* Where an object goes that its own room cannot take; DESTINATION_COUNT if nowhere. */
static NOINLINE Destination find_room(Evacuator *evacuator, Destination destination, size_t size_bytes)
{
    if (!evacuator->ran_out_of_room && refill(evacuator, destination, size_bytes))
        return destination;
    if (destination == TO_SURVIVOR) {
        evacuator->tenuring_threshold = 0;
        return has_room(&evacuator->rooms[TO_OLD], size_bytes) ? TO_OLD : find_room(evacuator, TO_OLD, size_bytes);
    }
    evacuator->ran_out_of_room = true;
    return DESTINATION_COUNT;
}

static ALWAYS_INLINE void copy_body(char *to, const char *from, size_t size_bytes)
{
#ifndef __SANITIZE_ADDRESS__ /* which would report the read past the object */
    if (LIKELY(size_bytes <= SMALL_COPY_BYTES)) {
        size_t offset = 0;
        do {
            memcpy(to + offset, from + offset, SHORT_COPY_BYTES);
            atomic_order(); /* or the compiler makes the loop a call */
            offset += SHORT_COPY_BYTES;
        } while (offset < size_bytes);
        return;
    }
#endif
    memcpy(to, from, size_bytes);
}

static ALWAYS_INLINE Destination destination_of(const Evacuator *evacuator, Object header)
{
    return (header.class_word & HEADER_AGE_MASK) >= evacuator->tenuring_threshold ? TO_OLD : TO_SURVIVOR;
}

/* `old` is the object's header, as read before. NULL if another worker claimed the object first. */
static ALWAYS_INLINE Object *copy_to(Evacuator *evacuator, Destination destination, Object *object, Object old,
                                     size_t size_bytes)
{
    BlockRange *room = &evacuator->rooms[destination];
    Object *copy = (Object *)room->top;
    Ref forwardee = word_at(copy);
    copy_body((char *)copy, (const char *)object, size_bytes);
    if (!claim(evacuator->worker, object, old.header, (uint64_t)forwardee << 32 | old.class_word | HEADER_FORWARDED))
        return nullptr;
    copy->header = old.header + (destination == TO_SURVIVOR);
    room->top = (char *)copy + size_bytes;
    evacuator->copied_bytes[destination][old.class_word & HEADER_AGE_MASK] += size_bytes;
    atomic_order(); /* a card scanner that sees the start sees the whole copy */
    starts_record(forwardee, size_bytes);
    return copy;
}

/* Any object, in any block. */
static Ref evacuate(Worker *worker, Ref ref)
{
    uint8_t state = block_state_of(ref);
    if (!(state & BLOCK_CONDEMNED))
        return ref;
    Object *object = ref_decode_nonnull(ref);
    Object old = {.header = atomic_load_u64(&object->header)};
    if (old.class_word & (HEADER_FORWARDED | HEADER_KEPT))
        return survivor(ref);
    if (state & BLOCK_IN_PLACE)
        return keep_in_place(worker, ref, old.header);

    Evacuator *evacuator = &evacuators[worker->index];
    size_t size_bytes = object_size_bytes(object);
    Destination destination = destination_of(evacuator, old);
    if (!has_room(&evacuator->rooms[destination], size_bytes))
        destination = find_room(evacuator, destination, size_bytes);
    if (destination == DESTINATION_COUNT)
        return keep_in_place(worker, ref, old.header);
    Object *copy = copy_to(evacuator, destination, object, old, size_bytes);
    if (!copy)
        return survivor(ref);
    class_make_ref_map(object_class(copy));
    push_slots(worker, copy, object_class(copy));
    return word_at(copy);
}

static ALWAYS_INLINE void update_slot(Ref *slot, Ref ref)
{
    *slot = ref;
    if (ref_is_young(ref))
        card_mark(slot);
}

static NOINLINE void process_any_slot(Worker *worker, WorkItem item)
{
    update_slot((Ref *)item, evacuate(worker, *(volatile Ref *)item));
}

typedef struct {
    Pushing *pushing;
    ptrdiff_t distance; /* from the original to the copy */
} PlainCopy;

/* Reads the original's slot, which need not wait for the stores of the copy. */
static ALWAYS_INLINE void push_plain_slot(void *context, Ref *slot)
{
    const PlainCopy *copy = context;
    if (block_state_of(*slot) & BLOCK_CONDEMNED)
        *copy->pushing->top++ = (WorkItem)((char *)slot + copy->distance);
}

/* The common cases: an object already copied, a plain instance, and an array of primitives. */
static ALWAYS_INLINE bool process_plain_slot(void *context, WorkItem item, Pushing *pushing)
{
    Evacuator *evacuator = context;
    Ref *slot = (Ref *)item, ref = *(volatile Ref *)slot;
    if (UNLIKELY((block_state_of(ref) & (BLOCK_CONDEMNED | BLOCK_IN_PLACE)) != BLOCK_CONDEMNED))
        return false;
    Object *object = ref_decode_nonnull(ref);
    Object old = {.header = atomic_load_u64(&object->header)};
    if (old.class_word & HEADER_FORWARDED) {
        update_slot(slot, old.hash);
        return true;
    }
    const Class *cls = object_class(&old);
    uint64_t map = cls->ref_map;
    size_t size_bytes = cls->instance_bytes;
    if (!map) {
        if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
            return false;
        map = 1;
        size_bytes = array_size_bytes(cls, array_length(object));
    }
    Destination destination = destination_of(evacuator, old);
    if (UNLIKELY((old.class_word & HEADER_KEPT) || !has_room(&evacuator->rooms[destination], size_bytes)))
        return false;
    Object *copy = copy_to(evacuator, destination, object, old, size_bytes);
    if (UNLIKELY(!copy))
        return false;
    *slot = word_at(copy);
    if (destination == TO_SURVIVOR)
        card_mark(slot);
    scan_mapped(object, map, push_plain_slot, &(PlainCopy){pushing, (char *)copy - (char *)object});
    return true;
}

static ALWAYS_INLINE void prefetch_target(void *evacuator, WorkItem item)
{
    (void)evacuator;
    const char *object = (const char *)ref_decode_nonnull(*(const Ref *)item);
    prefetch(object);
    prefetch(object + SHORT_COPY_BYTES - 1);
}

static void process_slices(Worker *worker, WorkItem item)
{
    scan_slices(worker, item, push_if_condemned, worker);
}

static void drain(Worker *worker)
{
    scan_drain(worker, (Traversal){prefetch_target, process_plain_slot, process_any_slot, process_slices},
               evacuator_of(worker));
}

static void visit_root(RefVisitor *visitor, Ref *place)
{
    *place = evacuate((Worker *)visitor, *place);
}

RefVisitor *evacuation_root_visitor(Worker *worker)
{
    evacuator_of(worker);
    worker->visitor.visit = visit_root;
    return &worker->visitor;
}

static void keep_alive(Worker *worker, Ref *referent)
{
    worker_push(worker, (WorkItem)referent);
}

static void note_store(Object *reference, Ref *field)
{
    if (ref_is_young(*field))
        card_mark(reference);
}

const Trace evacuation_trace = {survivor, keep_alive, drain, note_store};

void evacuation_begin(const Plan *plan)
{
    tenuring_threshold = plan->tenuring_threshold;
    survivor_blocks_left = blocks_for(plan->survivor_limit_bytes);
}

size_t evacuation_end(Outcome *outcome)
{
    size_t promoted_bytes = 0;
    for (uint32_t i = 0; i < workers_started(); i++) {
        Evacuator *evacuator = &evacuators[i];
        for (int age = 0; age < AGE_COUNT; age++) {
            size_t aged_bytes = evacuator->copied_bytes[TO_SURVIVOR][age];
            outcome->survived_bytes[age] += aged_bytes + evacuator->copied_bytes[TO_OLD][age];
            outcome->aged_bytes[MIN(age + 1, AGE_COUNT - 1)] += aged_bytes;
            promoted_bytes += evacuator->copied_bytes[TO_OLD][age];
        }
        outcome->ran_out_of_room |= evacuator->ran_out_of_room;
        blocks_release_unused(&evacuator->rooms[TO_SURVIVOR]);
        blocks_release_unused(&evacuator->rooms[TO_OLD]);
        *evacuator = (Evacuator){.rooms[TO_OLD] = evacuator->rooms[TO_OLD]};
    }
    return promoted_bytes;
}

void evacuation_forget_old_room(void)
{
    for (uint32_t i = 0; i < workers_started(); i++)
        evacuators[i].rooms[TO_OLD] = (BlockRange){};
}
