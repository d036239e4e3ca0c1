/* nursery.c: allocation buffers, and the objects that do not fit them. Each range handed out is a whole number of
 * cards, so no two threads record starts in one word. */
#include "gc/nursery.h"
#include "base/atomics.h"
#include "base/flags.h"
#include "base/lock.h"
#include "gc/embedder.h"
#include "gc/generations.h"
#include "gc/statistics.h"
#include "object/handle.h"
#include "object/known.h"
#include <string.h>

enum {
    BUFFERED_BYTES = 4 << 10, /* a larger object is no reason to give up the rest of a buffer */
    SHARED_RUN_BLOCKS = 32,
    ZEROED_BLOCKS = 8,       /* of a large object, between looks for a pause */
    FAULTED_BYTES = 8 << 20, /* a larger object may be used sparsely, and is left to be backed as it is touched */
    MOST_MARKS = 256,        /* in one object; a larger one gets longer gaps */
};

/* Guarded by LOCK_HEAP. */
static BlockRange young_range, old_range;
static BlockRun unbacked_run; /* of those ranges, which no thread has begun to fault in */
static bool ranges_are_unbacked, is_used_up, reserve_is_backed;
static volatile uint32_t backer_count; /* threads that are faulting memory in */

static bool records_starts(void)
{
    return generations.plan.next_kind == COLLECT_PROMOTE;
}

static bool has_many_buffers(void)
{
    return policy_has_many_buffers(&generations.config, &generations.plan, generations.direct_bytes);
}

static size_t allowed_bytes(Allowance allowance)
{
    if (allowance != WITHIN_MAX_HEAP && has_many_buffers())
        return 0;
    size_t used_bytes = generations.nursery_bytes + generations.born_old_bytes;
    return allowance == WITHIN_MAX_HEAP ? SIZE_MAX : MAX(generations.plan.nursery_bytes, used_bytes) - used_bytes;
}

/* Late in a nursery, an early pause is cheaper than trading free blocks' memory for page faults in other blocks. */
static Taker taker_for(Allowance allowance)
{
    return allowed_bytes(allowance) < generations.plan.nursery_bytes / 2 ? TAKER_PATIENT_MUTATOR : TAKER_MUTATOR;
}

/* Takes between `least` and `most` bytes; `top` is NULL if it cannot. */
static BlockRange carve(size_t least, size_t most, bool is_old, Allowance allowance)
{
    LOCK_SCOPE(LOCK_HEAP);
    BlockRange *shared = is_old ? &old_range : &young_range;
    least = align_up(least, CARD_BYTES);
    is_used_up |= least > allowed_bytes(allowance);
    if (least > allowed_bytes(allowance) || (ranges_are_unbacked && allowance == WITHIN_BACKED_MEMORY))
        return (BlockRange){};
    if ((size_t)(shared->end - shared->top) < least) {
        BlockState state = is_old ? BLOCK_OLD : records_starts() ? BLOCK_SURVIVOR : BLOCK_NURSERY;
        size_t run_bytes = is_old ? 4 * most : MAX(most, blocks_bytes(SHARED_RUN_BLOCKS));
        uint32_t wanted = blocks_for(MIN(allowed_bytes(WITHIN_PLAN), run_bytes));
        /* Under stress, a pause comes long before a run is used up, and would have to poison all of it. */
        BlockRun run = blocks_take(taker_for(allowance), blocks_for(least), flags.GCStressInterval ? 1 : wanted, state);
        if (!run.count)
            return (BlockRange){};
        blocks_continue_range(shared, run);
        if (allowance == WITHIN_BACKED_MEMORY && blocks_await_huge_page(run)) {
            unbacked_run = run;
            ranges_are_unbacked = true;
            return (BlockRange){};
        }
    }
    size_t size_bytes = MAX(least, MIN(align_down(most, CARD_BYTES), (size_t)(shared->end - shared->top)));
    *(is_old ? &generations.born_old_bytes : &generations.nursery_bytes) += size_bytes;
    shared->top += size_bytes;
    return (BlockRange){shared->top - size_bytes, shared->top};
}

static Grant grant_large(size_t size_bytes, bool is_old, Allowance allowance)
{
    LOCK_SCOPE(LOCK_HEAP);
    uint32_t count = blocks_for(size_bytes);
    /* A pause would not make an empty nursery any larger. */
    if (blocks_bytes(count) > allowed_bytes(allowance) && generations.nursery_bytes + generations.born_old_bytes > 0) {
        is_used_up = true;
        return (Grant){};
    }
    BlockRun run = blocks_take(taker_for(allowance), count, count, is_old ? BLOCK_OLD : BLOCK_YOUNG_LARGE);
    if (!run.count)
        return (Grant){};
    *(is_old ? &generations.born_old_bytes : &generations.nursery_bytes) += blocks_bytes(count);
    starts_record(block_first_word(run.first), size_bytes);
    return (Grant){block_address(run.first), size_bytes, run};
}

static Grant grant_outside_buffer(size_t size_bytes, bool is_old, Allowance allowance)
{
    if (size_bytes >= LARGE_OBJECT_BYTES)
        return grant_large(size_bytes, is_old, allowance);
    char *start = carve(size_bytes, size_bytes, is_old, allowance).top;
    if (start && (is_old || records_starts()))
        starts_record(word_at(start), size_bytes);
    return (Grant){.start = start, .unzeroed_bytes = size_bytes};
}

static AllocationBuffer *buffer_for(Demand demand)
{
    return demand.is_pretenured ? &demand.mutator->old_buffer : &demand.mutator->buffer;
}

/* Accounts for the objects in the window, which all have their headers by now, and leaves it empty. */
static void close_window(Mutator *mutator, AllocationBuffer *buffer)
{
    if (!buffer->window_bytes)
        return;
    uint32_t unused_bytes = (uint32_t)(buffer->limit - buffer->top);
    if (buffer == &mutator->old_buffer || records_starts()) {
        for (char *object = buffer->limit - buffer->window_bytes; object < buffer->top;) {
            size_t size_bytes = object_size_bytes((Object *)object);
            starts_record(word_at(object), size_bytes);
            object += size_bytes;
        }
    }
    mutator->allocated_bytes += buffer->window_bytes - unused_bytes;
    buffer->bytes_to_sample += buffer->is_sampling ? (int32_t)unused_bytes : 0;
    buffer->spare_bytes += unused_bytes;
    buffer->window_bytes = 0;
    buffer->limit = buffer->top;
}

static bool refill_buffer(Demand demand, Allowance allowance)
{
    AllocationBuffer *buffer = buffer_for(demand);
    buffer->next_size_bytes =
        flags.TLABSize ? flags.TLABSize : policy_buffer_bytes(buffer->next_size_bytes, generations.plan.nursery_bytes);
    BlockRange range = carve(demand.size_bytes, buffer->next_size_bytes, demand.is_pretenured, allowance);
    if (!range.top)
        return false;
    if (!buffer->top || range.top != buffer->top + buffer->spare_bytes)
        buffer->top = buffer->limit = range.top;
    buffer->spare_bytes = (uint32_t)(range.end - buffer->top);
    return true;
}

/* How far ahead a buffer is zeroed, which is as far as the fast path may allocate unseen. */
static size_t piece_bytes(void)
{
    if (flags.GCStressInterval || flags.AllocationFailureInterval)
        return 0;
    size_t threshold = flags.PretenureSizeThreshold;
    return threshold ? MIN(align_down(threshold - 1, OBJECT_ALIGNMENT), (size_t)PIECE_BYTES) : PIECE_BYTES;
}

/* The window holds the object that is granted, and then a piece that ends before the next sample. */
static Grant open_window(AllocationBuffer *buffer, size_t size_bytes)
{
    size_t free_bytes = MIN(piece_bytes(), buffer->spare_bytes - size_bytes);
    if (buffer->is_sampling) {
        free_bytes = MIN(free_bytes, align_down((size_t)buffer->bytes_to_sample, OBJECT_ALIGNMENT));
        buffer->bytes_to_sample -= (int32_t)free_bytes;
    }
    char *start = buffer->top;
    buffer->top += size_bytes;
    buffer->limit = buffer->top + free_bytes;
    buffer->window_bytes = (uint32_t)(size_bytes + free_bytes);
    buffer->spare_bytes -= buffer->window_bytes;
    return (Grant){.start = start, .unzeroed_bytes = buffer->window_bytes};
}

static size_t sample_interval_bytes(void)
{
    return flags.ProfileAllocationSites ? policy_profile_interval_bytes(generations_allocated_bytes())
                                        : generations.plan.sample_interval_bytes;
}

/* From 1 to `most`. The seed is the thread's own history, so that a run can be repeated. */
static size_t random_gap(uint64_t *seed, size_t most)
{
    *seed = (*seed ^ *seed >> 29) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return (size_t)((*seed >> 32) * most >> 32) + 1;
}

/* Marks fall on the bytes that a buffer hands out, at random gaps so that no loop keeps step with them. An object
 * stands for the gap after each mark that it holds, which makes the sum for any site an unbiased estimate. */
size_t nursery_draw_sample(Demand *demand)
{
    AllocationBuffer *buffer = buffer_for(*demand);
    close_window(demand->mutator, buffer);
    size_t interval_bytes = sample_interval_bytes(), sampled_bytes = 0;
    bool was_sampling = buffer->is_sampling;
    buffer->is_sampling = interval_bytes > 0;
    if (LIKELY(!interval_bytes))
        return 0;
    uint64_t seed = (demand->mutator->allocated_bytes + generations_allocated_bytes()) * UINT64_C(0xD1342543DE82EF95);
    size_t mark = was_sampling ? (size_t)buffer->bytes_to_sample : random_gap(&seed, interval_bytes);
    while (mark + sampled_bytes < demand->size_bytes)
        sampled_bytes += random_gap(&seed, 2 * MAX(interval_bytes, demand->size_bytes / MOST_MARKS));
    buffer->bytes_to_sample = (int32_t)(mark + sampled_bytes - demand->size_bytes);
    demand->is_pretenured &= !sampled_bytes;
    return sampled_bytes;
}

Grant nursery_grant(Demand demand, Allowance allowance)
{
    size_t size_bytes = demand.size_bytes;
    AllocationBuffer *buffer = buffer_for(demand);
    close_window(demand.mutator, buffer);
    bool is_old_by_size = flags.PretenureSizeThreshold && size_bytes >= flags.PretenureSizeThreshold;
    bool fits = size_bytes <= buffer->spare_bytes && size_bytes < LARGE_OBJECT_BYTES;
    if (is_old_by_size || (!fits && size_bytes > BUFFERED_BYTES)) {
        bool is_old = is_old_by_size || (demand.is_pretenured && size_bytes < LARGE_OBJECT_BYTES);
        Grant grant = grant_outside_buffer(size_bytes, is_old, allowance);
        demand.mutator->allocated_bytes += grant.start ? size_bytes : 0;
        return grant;
    }
    return fits || refill_buffer(demand, allowance) ? open_window(buffer, size_bytes) : (Grant){};
}

/* Collections meanwhile see a pinned array of longs, and so read nothing past its length. The thread waits for each
 * of them at its next step, so as to leave the processors to the workers. */
MAY_GC static void zero_large(Thread *t, Grant grant)
{
    BlockRun run = grant.own_blocks;
    Array *array = (Array *)grant.start;
    char *end = grant.start + grant.unzeroed_bytes;
    array->object.header = meta_address(known.array_of[TYPE_LONG]);
    array->length = (int32_t)((size_t)(end - (char *)array->elements) / sizeof(int64_t));
    HANDLE_SCOPE(t);
    handle_new(t, &array->object);
    block_pin(run.first);
    for (uint32_t done = 0; done < run.count; done += ZEROED_BLOCKS) {
        BlockRun step = {run.first + done, MIN(run.count - done, (uint32_t)ZEROED_BLOCKS)};
        embedder_step_aside(t);
        if (grant.unzeroed_bytes <= FAULTED_BYTES && blocks_await_huge_page(step))
            blocks_fault_in(step);
        blocks_zero(MAX(block_address(step.first), (char *)array->elements),
                    MIN(block_address(step.first + step.count), end));
        embedder_step_back(t);
    }
    block_unpin(run.first);
    *array = (Array){};
}

MAY_GC Object *nursery_zero(Thread *t, Grant grant)
{
    if (grant.own_blocks.count)
        zero_large(t, grant);
    else if (grant.start)
        memset(grant.start, 0, grant.unzeroed_bytes);
    return (Object *)grant.start;
}

static BlockRun claim_backing(bool *is_for_ranges)
{
    LOCK_SCOPE(LOCK_HEAP);
    BlockRun run = unbacked_run;
    *is_for_ranges = run.count;
    unbacked_run = (BlockRun){};
    if (!run.count && is_used_up && !reserve_is_backed && !flags.GCStressInterval) {
        run = blocks_claim_unbacked(generations.plan.reserve_bytes);
        reserve_is_backed = !run.count;
    }
    atomic_add_u32(&backer_count, run.count > 0);
    return run;
}

static void finish_backing(bool is_for_ranges)
{
    LOCK_SCOPE(LOCK_HEAP);
    ranges_are_unbacked &= !is_for_ranges;
    atomic_add_u32(&backer_count, UINT32_MAX);
}

MAY_GC bool nursery_back_memory(Thread *t)
{
    bool is_for_ranges = false;
    BlockRun run = claim_backing(&is_for_ranges);
    uint32_t count = atomic_load_u32(&backer_count);
    if (!count)
        return false;
    embedder_step_aside(t);
    if (run.count) {
        blocks_fault_in(run);
        finish_backing(is_for_ranges);
        embedder_announce_change(&backer_count);
    } else {
        embedder_await_change(&backer_count, count);
    }
    embedder_step_back(t);
    return true;
}

static uint32_t unbacked_header_block(size_t size_bytes)
{
    LOCK_SCOPE(LOCK_HEAP);
    return size_bytes <= allowed_bytes(WITHIN_PLAN)
               ? blocks_peek_unbacked(taker_for(WITHIN_PLAN), blocks_for(size_bytes))
               : 0;
}

/* Another thread may take the block meanwhile. */
MAY_GC void nursery_back_header(Thread *t, size_t size_bytes)
{
    for (uint32_t backed = 0, block; (block = unbacked_header_block(size_bytes)) && block != backed; backed = block) {
        embedder_step_aside(t);
        blocks_fault_in((BlockRun){block, 1});
        embedder_step_back(t);
    }
}

static void retire_buffer(Mutator *mutator, AllocationBuffer *buffer)
{
    close_window(mutator, buffer);
    buffer->top = buffer->limit = nullptr;
    buffer->spare_bytes = 0;
    /* The next is half this one's size, so a thread that has gone quiet comes to hold little. */
    buffer->next_size_bytes /= 4;
}

void heap_retire_buffers(Thread *t)
{
    Mutator *mutator = thread_mutator(t);
    retire_buffer(mutator, &mutator->buffer);
    retire_buffer(mutator, &mutator->old_buffer);
}

void heap_note_direct_buffer(Thread *t, size_t size_bytes)
{
    LOCK_SCOPE(LOCK_HEAP);
    generations.direct_bytes += size_bytes;
    if (has_many_buffers())
        heap_retire_buffers(t);
}

void nursery_round_up(Thread *t)
{
    heap_retire_buffers(t);
    thread_mutator(t)->buffer.next_size_bytes = 0;
    LOCK_SCOPE(LOCK_HEAP);
    blocks_release_unused(&young_range);
    young_range = (BlockRange){};
    size_t skipped_bytes = align_up(generations.nursery_bytes, MB) - generations.nursery_bytes;
    generations.nursery_bytes += MIN(skipped_bytes, allowed_bytes(WITHIN_PLAN));
}

void nursery_retire_all(bool includes_old)
{
    for (uint32_t i = 0, count = embedder_thread_count(); i < count; i++) {
        Mutator *mutator = thread_mutator(embedder_thread(i));
        retire_buffer(mutator, &mutator->buffer);
        (includes_old ? retire_buffer : close_window)(mutator, &mutator->old_buffer);
    }
    blocks_release_unused(&young_range);
    young_range = (BlockRange){};
    is_used_up = reserve_is_backed = false;
    blocks_release_unused(&old_range);
    if (includes_old)
        old_range = (BlockRange){};
}

/* Another thread may be between windows, and then the fields do not belong together. */
static size_t bytes_in_window(const volatile AllocationBuffer *buffer)
{
    size_t used_bytes = buffer->window_bytes - (size_t)(buffer->limit - buffer->top);
    return used_bytes <= LARGE_OBJECT_BYTES + PIECE_BYTES ? used_bytes : 0;
}

uint64_t heap_thread_allocated_bytes(Thread *thread)
{
    const volatile Mutator *mutator = thread_mutator(thread);
    return mutator->allocated_bytes + bytes_in_window(&mutator->buffer) + bytes_in_window(&mutator->old_buffer);
}
