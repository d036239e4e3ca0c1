/* slide.c: a task first rewrites the references in its segment's groups, which depends on nobody. Then it waits for
 * the lower segments whose groups lie where its own are going, and moves them while they are still in its cache.
 * Tasks begin in order, so the lowest unfinished one never waits. */
#pragma GCC target("popcnt")
#include "gc/slide.h"
#include "gc/roots.h"
#include "gc/scan.h"
#include <string.h>

enum { SEGMENT_EFFORT = 256 };

static uint64_t moving_zones;
static volatile uint8_t is_vacated[MAX_BLOCKS / SEGMENT_BLOCKS];

static ALWAYS_INLINE void forward_slot(void *context, Ref *slot)
{
    (void)context;
    Ref ref = *slot;
    if (live_map.moves[block_of(ref)])
        *slot = live_map_forward(ref);
}

static bool refers_to_movers(uint32_t block)
{
    return live_map.blocks[block].zones & moving_zones;
}

/* The elements of an array that stays are rewritten by the blocks that they lie in, so a huge one is shared out. */
static void forward_overhang(uint32_t block)
{
    Ref cover = live_map.blocks[block].cover;
    if (!cover || live_map.moves[block_of(cover)] || !refers_to_movers(block_of(cover)))
        return;
    Object *array = ref_decode_nonnull(cover);
    if (object_class(array)->shape == SHAPE_REFERENCE_ARRAY)
        scan_elements_between(array, block_address(block), block_address(block + 1), forward_slot, nullptr);
}

/* Rewrites the group's references, and records the starts that its objects are going to have. */
static ALWAYS_INLINE void forward_group(const Worker *worker, uint32_t block, bool moves)
{
    const LiveBlock *live = &live_map.blocks[block];
    bool must_forward = refers_to_movers(block);
    Ref destination = live->destination, end = live->end;
    size_t card = destination / CARD_WORDS;
    uint64_t starts = 0;
    for (Ref ref = live->start; ref < end;) {
        Object *object = ref_decode_nonnull(ref);
        const Class *cls = object_class(object);
        size_t size_bytes = LIKELY(cls->shape == SHAPE_INSTANCE) ? cls->instance_bytes : object_size_bytes(object);
        if (must_forward && !moves && cls->shape == SHAPE_REFERENCE_ARRAY)
            scan_elements_between(object, object, block_address(block + 1), forward_slot, nullptr);
        else if (must_forward)
            scan_object(object, forward_slot, nullptr);

        Ref start = moves ? destination : ref;
        if (start / CARD_WORDS != card) {
            worker_set_bits_u64(worker, &blocks.starts[card], starts);
            card = start / CARD_WORDS;
            starts = 0;
        }
        starts |= UINT64_C(1) << (start % CARD_WORDS);
        if (moves)
            covers_record(start, size_bytes);
        destination += (Ref)(size_bytes >> REF_SHIFT);
        ref += (Ref)(size_bytes >> REF_SHIFT);
        if (ref < end && !live_map_has(ref)) /* a branch, so that the next object's address need not wait for it */
            ref = live_map_find(ref, end, true);
    }
    worker_set_bits_u64(worker, &blocks.starts[card], starts);
}

/* Waits until nothing that must move lies in [start, end), the segment's own groups aside. */
static void await_room(uint32_t segment, Ref start, Ref end)
{
    Ref cover = live_map.blocks[block_of(start)].cover;
    uint32_t first = block_of(cover ? cover : start) / SEGMENT_BLOCKS, last = block_of(end - 1) / SEGMENT_BLOCKS;
    for (uint32_t other = first; other <= last && other < segment; other++)
        for (uint32_t spins = 0; !atomic_load_u8(&is_vacated[other]);)
            worker_wait(&spins);
}

static void move_group(const LiveBlock *live)
{
    Ref destination = live->destination;
    for (Ref from = live->start; from < live->end;) {
        Ref to = live_map_find(from, live->end, false);
        memmove(ref_decode_nonnull(destination), ref_decode_nonnull(from), (size_t)(to - from) << REF_SHIFT);
        destination += to - from;
        from = live_map_find(to, live->end, true);
    }
}

static void slide_segment(const Worker *worker, uint32_t segment)
{
    uint32_t first = segment * SEGMENT_BLOCKS, end = segment_end(segment);
    for (uint32_t block = first; block < end; block++) {
        forward_overhang(block);
        if (live_map.moves[block])
            forward_group(worker, block, true);
        else if (refers_to_movers(block) ||
                 (live_map.blocks[block].zones && !(blocks.states[block] & BLOCK_HAS_STARTS)))
            forward_group(worker, block, false);
    }
    for (uint32_t block = first; block < end; block++) {
        const LiveBlock *live = &live_map.blocks[block];
        if (live_map.moves[block]) {
            await_room(segment, live->destination, live->destination + live->group_words);
            move_group(live);
        }
    }
    atomic_store_u8(&is_vacated[segment], true);
}

static void forward_root(RefVisitor *visitor, Ref *place)
{
    forward_slot(visitor, place);
}

static void slide_task(Worker *worker, uint32_t task)
{
    if (task < segment_count())
        slide_segment(worker, task);
    else
        roots_visit(ROOTS_ALL, task - segment_count(), &(RefVisitor){forward_root});
}

void slide_heap(const Layout *layout)
{
    moving_zones = layout->moving_zones;
    memset((uint8_t *)is_vacated, false, segment_count());
    workers_run(
        &(Phase){segment_count() + (moving_zones ? roots_task_count() : 0), SEGMENT_EFFORT, slide_task, nullptr});
}

Ref slide_survivor(Ref ref)
{
    return live_map_has(ref) ? live_map_forward(ref) : 0;
}
