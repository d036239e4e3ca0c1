/* young.c: a young collection: evacuate from the roots and the cards, settle what is weak, sweep the blocks. */
#include "gc/young.h"
#include "base/flags.h"
#include "gc/blocks.h"
#include "gc/card_pages.h"
#include "gc/cards.h"
#include "gc/dead_slots.h"
#include "gc/evacuate.h"
#include "gc/report.h"
#include "gc/roots.h"
#include "gc/samples.h"
#include <string.h>

enum { TASK_EFFORT = 12 };

static uint32_t root_task_count;
static CardPages card_pages;

static void evacuate_task(Worker *worker, uint32_t task)
{
    if (task < root_task_count) {
        roots_visit(ROOTS_YOUNG, task, evacuation_root_visitor(worker));
        return;
    }
    uint32_t page = card_pages.numbers[task - root_task_count];
    for (uint32_t block = page * CARD_PAGE_BLOCKS; block < (page + 1) * CARD_PAGE_BLOCKS; block++) {
        uint32_t effort = atomic_load_u8(&blocks.states[block]) == BLOCK_OLD ? cards_scan_block(worker, block) : 0;
        if (effort) {
            card_page_note_dirty(page);
            worker_share(worker, effort);
            evacuation_trace.drain(worker);
        }
    }
}

static void hold_pinned_blocks(void)
{
    if (!blocks_may_be_pinned())
        return;
    YOUNG_BLOCKS_FOR_EACH (block)
        if (block_is_pinned(block))
            blocks.states[block] |= BLOCK_IN_PLACE;
}

/* Leaves starts only for the objects that were kept. `last_kept` is the latest such object in a lower block. */
static size_t promote_in_place(uint32_t block, Ref *last_kept)
{
    size_t kept_bytes = 0;
    bool is_covered =
        *last_kept && last_block_of(*last_kept, object_size_bytes(ref_decode_nonnull(*last_kept))) >= block;
    blocks.covers[block] = is_covered ? *last_kept : 0;
    Ref end = block_first_word(block + 1);
    for (Ref ref = starts_find_next(block_first_word(block), end); ref < end; ref = starts_find_next(ref + 1, end)) {
        Object *object = ref_decode_nonnull(ref);
        if (object->class_word & HEADER_KEPT) {
            object->class_word &= ~(uint32_t)HEADER_KEPT;
            kept_bytes += object_size_bytes(object);
            *last_kept = ref;
        } else {
            blocks.starts[ref / CARD_WORDS] &= ~(UINT64_C(1) << (ref % CARD_WORDS));
        }
    }
    blocks.states[block] = BLOCK_OLD;
    if (blocks.poisons)
        block_poison_gaps(block);
    return kept_bytes;
}

/* An array of primitives costs nothing to keep young, and may then die young. Returns the object's last block. */
static uint32_t age_large_object(uint32_t first, const Plan *plan, YoungResult *result)
{
    Object *object = (Object *)block_address(first);
    size_t size_bytes = object_size_bytes(object);
    uint32_t threshold = object_class(object)->shape == SHAPE_PRIMITIVE_ARRAY ? (uint32_t)flags.MaxTenuringThreshold
                                                                              : plan->tenuring_threshold;
    bool is_promoted = (object->class_word & HEADER_AGE_MASK) >= threshold;
    object->class_word = (object->class_word & ~(uint32_t)HEADER_KEPT) + !is_promoted;
    *(is_promoted ? &result->promoted_bytes : &result->survivor_bytes) += size_bytes;
    memset(&blocks.states[first], is_promoted ? BLOCK_OLD : BLOCK_YOUNG_LARGE, blocks_for(size_bytes));
    return first + blocks_for(size_bytes) - 1;
}

static void sweep(const Plan *plan, YoungResult *result)
{
    Ref last_kept = 0;
    YOUNG_BLOCKS_FOR_EACH (block) {
        uint8_t state = blocks.states[block];
        if (state == BLOCK_NEW_SURVIVOR)
            blocks.states[block] = BLOCK_SURVIVOR;
        else if (!(state & BLOCK_KEPT))
            block_release(block);
        else if (state & BLOCK_IS_LARGE)
            block = age_large_object(block, plan, result);
        else
            result->promoted_bytes += promote_in_place(block, &last_kept);
    }
}

YoungResult young_collect(const Plan *plan, Outcome *outcome)
{
    hold_pinned_blocks();
    references_begin(SOFT_KEEP_ALL, 0);
    evacuation_begin(plan);
    root_task_count = roots_task_count();
    card_pages = card_pages_to_scan();
    workers_run(&(Phase){root_task_count + card_pages.count, TASK_EFFORT, evacuate_task, evacuation_trace.drain});
    report_phase("Evacuate");

    references_settle(&evacuation_trace);
    report_phase("Reference Processing");
    references_sweep_weak_places(evacuation_trace.survivor, true);
    dead_slots_measure(evacuation_trace.survivor);
    dead_slots_update(evacuation_trace.survivor);
    samples_follow(evacuation_trace.survivor);
    report_phase("Weak Processing");

    YoungResult result = {.promoted_bytes = evacuation_end(outcome)};
    for (int age = 0; age < AGE_COUNT; age++)
        result.survivor_bytes += outcome->aged_bytes[age];
    sweep(plan, &result);
    card_pages_drop_clean();
    report_phase("Free Blocks");
    return result;
}

void young_promote_all(void)
{
    YOUNG_BLOCKS_FOR_EACH (block) {
        ASSERT(blocks.states[block] & BLOCK_HAS_STARTS);
        blocks.states[block] = BLOCK_OLD;
    }
    card_pages_clean_all();
    roots_forget_young();
    report_phase("Promote In Place");
}
