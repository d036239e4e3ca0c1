/* nursery.c: allocation buffers, and the objects that do not fit them. Each range handed out is a whole number of
 * cards, so no two threads record starts in one word. */
#include "gc/nursery.h"
#include "base/flags.h"
#include "base/lock.h"
#include "gc/embedder.h"
#include "gc/generations.h"
#include "gc/statistics.h"
#include "object/known.h"
#include <string.h>

enum {
    PIECE_BYTES = 8 << 10,    /* zeroed at once: well within the first-level cache */
    BUFFERED_BYTES = 4 << 10, /* a larger object is no reason to give up the rest of a buffer */
    SHARED_RUN_BLOCKS = 32,
};

/* Guarded by LOCK_HEAP. */
static BlockRange young_range, old_range;
static volatile bool needs_preparing;

static bool records_starts(void)
{
    return generations.plan.next_kind == COLLECT_PROMOTE;
}

static size_t allowed_bytes(Allowance allowance)
{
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
    if (least > allowed_bytes(allowance))
        return (BlockRange){0};
    if ((size_t)(shared->end - shared->top) < least) {
        BlockState state = is_old ? BLOCK_OLD : records_starts() ? BLOCK_SURVIVOR : BLOCK_NURSERY;
        uint32_t wanted =
            blocks_for(MIN(allowed_bytes(WITHIN_PLAN), is_old ? 4 * least : blocks_bytes(SHARED_RUN_BLOCKS)));
        /* Under stress, a pause comes long before a run is used up, and would have to poison all of it. */
        BlockRun run = blocks_take(taker_for(allowance), blocks_for(least), flags.GCStressInterval ? 1 : wanted, state);
        if (!run.count)
            return (BlockRange){0};
        blocks_continue_range(shared, run);
        needs_preparing = (size_t)(shared->end - shared->top) >= allowed_bytes(WITHIN_PLAN) && !flags.GCStressInterval;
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
    if (blocks_bytes(count) > allowed_bytes(allowance) && generations.nursery_bytes + generations.born_old_bytes > 0)
        return (Grant){0};
    BlockRun run = blocks_take(taker_for(allowance), count, count, is_old ? BLOCK_OLD : BLOCK_YOUNG_LARGE);
    if (!run.count)
        return (Grant){0};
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

/* Accounts for the objects allocated since the last call, which all have their headers by now. */
static void settle_buffer(Mutator *mutator)
{
    AllocationBuffer *buffer = &mutator->buffer;
    if (records_starts()) {
        for (char *object = buffer->start; object < buffer->top;) {
            size_t size_bytes = object_size_bytes((Object *)object);
            starts_record(word_at(object), size_bytes);
            object += size_bytes;
        }
    }
    mutator->allocated_bytes += (uint64_t)(buffer->top - buffer->start);
    buffer->start = buffer->top;
}

static bool refill_buffer(AllocationBuffer *buffer, size_t size_bytes, Allowance allowance)
{
    buffer->next_size_bytes =
        flags.TLABSize ? flags.TLABSize : policy_buffer_bytes(buffer->next_size_bytes, generations.plan.nursery_bytes);
    BlockRange range = carve(size_bytes, buffer->next_size_bytes, false, allowance);
    if (!range.top)
        return false;
    if (range.top != buffer->end)
        buffer->start = buffer->top = buffer->limit = range.top;
    buffer->end = range.end;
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

Grant nursery_grant(Mutator *mutator, size_t size_bytes, Allowance allowance)
{
    AllocationBuffer *buffer = &mutator->buffer;
    settle_buffer(mutator);
    bool is_old = flags.PretenureSizeThreshold && size_bytes >= flags.PretenureSizeThreshold;
    bool fits = size_bytes <= (size_t)(buffer->end - buffer->top) && size_bytes < LARGE_OBJECT_BYTES;
    if (is_old || (!fits && size_bytes > BUFFERED_BYTES)) {
        Grant grant = grant_outside_buffer(size_bytes, is_old, allowance);
        mutator->allocated_bytes += grant.start ? size_bytes : 0;
        return grant;
    }
    if (!fits && !refill_buffer(buffer, size_bytes, allowance))
        return (Grant){0};
    char *start = buffer->top;
    buffer->top += size_bytes;
    buffer->limit = buffer->top + MIN(piece_bytes(), (size_t)(buffer->end - buffer->top));
    return (Grant){.start = start, .unzeroed_bytes = (size_t)(buffer->limit - start)};
}

Object *nursery_zero(Grant grant)
{
    if (grant.own_blocks.count)
        blocks_zero(grant.own_blocks, grant.unzeroed_bytes);
    else if (grant.start)
        memset(grant.start, 0, grant.unzeroed_bytes);
    return (Object *)grant.start;
}

static BlockRun claim_reserve(void)
{
    LOCK_SCOPE(LOCK_HEAP);
    needs_preparing = false;
    return blocks_claim_unbacked(generations.plan.reserve_bytes);
}

void nursery_prepare_for_pause(void)
{
    if (UNLIKELY(needs_preparing))
        blocks_fault_in(claim_reserve());
}

void heap_retire_buffer(Thread *t)
{
    Mutator *mutator = thread_mutator(t);
    settle_buffer(mutator);
    /* The next is half this one's size, so a thread that has gone quiet comes to hold little. */
    mutator->buffer = (AllocationBuffer){.next_size_bytes = mutator->buffer.next_size_bytes / 4};
}

void nursery_retire_all(void)
{
    for (uint32_t i = 0, count = embedder_thread_count(); i < count; i++)
        heap_retire_buffer(embedder_thread(i));
    blocks_release_unused(&young_range);
    blocks_release_unused(&old_range);
    young_range = old_range = (BlockRange){0};
}

uint64_t heap_thread_allocated_bytes(Thread *thread)
{
    const volatile Mutator *mutator = thread_mutator(thread);
    /* Another thread may be between buffers, and then the two pointers do not belong together. */
    size_t unsettled_bytes = (size_t)(mutator->buffer.top - mutator->buffer.start);
    return mutator->allocated_bytes + (unsettled_bytes <= LARGE_OBJECT_BYTES + PIECE_BYTES ? unsettled_bytes : 0);
}
