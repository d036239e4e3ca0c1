/* full.c: the phases of a full collection, in order. */
#include "gc/full.h"
#include "gc/card_pages.h"
#include "gc/dead_slots.h"
#include "gc/embedder.h"
#include "gc/evacuate.h"
#include "gc/mark.h"
#include "gc/report.h"
#include "gc/roots.h"
#include "gc/samples.h"
#include "gc/slide.h"
#include <string.h>

static void size_live_map(void)
{
    uint32_t count = blocks.high_water;
    while (count > 1 && blocks.states[count - 1] == BLOCK_FREE)
        count--;
    live_map.block_count = count;
    /* No block lies in two zones. */
    live_map.zone_shift = BLOCK_SHIFT - REF_SHIFT;
    while (block_first_word(count) >> live_map.zone_shift >= ZONE_COUNT)
        live_map.zone_shift++;
}

static void unload_classes(void)
{
    roots_forget_young();
    for (const Domain *domain = domain_list(); domain; domain = domain->next) {
        if (!domain->is_marked) {
            embedder_unload_classes();
            domain_free_unmarked();
            return;
        }
    }
}

static void clear_task(Worker *worker, uint32_t segment)
{
    (void)worker;
    for (uint32_t block = segment * SEGMENT_BLOCKS; block < segment_end(segment); block++) {
        if (!live_block_is_empty(block))
            memset(live_map.chunks + (size_t)block * BLOCK_CHUNKS, 0, BLOCK_CHUNKS * sizeof(LiveChunk));
        if (blocks.poisons && live_map.blocks[block].is_occupied)
            block_poison_gaps(block);
    }
}

static void sweep(void)
{
    workers_run(&(Phase){segment_count(), 32, clear_task, nullptr});
    for (uint32_t block = 1; block < live_map.block_count; block++) {
        if (live_map.blocks[block].is_occupied) {
            blocks.states[block] = BLOCK_OLD;
        } else if (blocks.states[block] != BLOCK_FREE) {
            blocks.states[block] = BLOCK_NURSERY; /* the layout has dropped its starts */
            block_release(block);
        }
    }
    card_pages_clean_all();
    memset(live_map.blocks, 0, live_map.block_count * sizeof(LiveBlock));
    memset(live_map.moves, false, live_map.block_count);
}

size_t full_collect(SoftPolicy soft_policy, size_t free_bytes, bool is_maximal, Outcome *outcome)
{
    evacuation_forget_old_room();
    size_live_map();
    references_begin(soft_policy, free_bytes);
    mark_from_roots();
    report_phase("Marking Phase");
    references_settle(&marking_trace);
    dead_slots_measure(marking_trace.survivor);
    samples_follow(marking_trace.survivor);
    samples_judge(COLLECT_FULL);
    report_phase("Reference Processing");
    unload_classes();
    report_phase("Class Unloading");
    Layout layout = layout_plan(is_maximal);
    report_phase("Summary Phase");
    slide_heap(&layout);
    report_phase("Compaction Phase");
    references_sweep_weak_places(slide_survivor, false);
    dead_slots_update(slide_survivor);
    report_phase("Weak Processing");
    sweep();
    report_phase("Post Compact");
    outcome->survived_bytes[0] = layout.young_live_bytes;
    return layout.live_bytes;
}
