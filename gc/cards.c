/* cards.c: scans runs of dirty cards, finding their objects by the start bits. Other workers may be promoting into the
 * same block and dirtying its cards meanwhile, so only cards seen dirty are cleaned, and before they are read. */
#include "gc/cards.h"
#include "gc/blocks.h"
#include "gc/scan.h"
#include <emmintrin.h>

typedef struct {
    Worker *worker;
    const Ref *from, *to;
} ClippedScan;

/* A bit for each of the block's cards. */
static uint64_t dirty_cards(uint32_t block)
{
    const __m128i *cards = (const __m128i *)block_cards(block);
    uint64_t dirty = 0;
    for (int i = 0; i < BLOCK_CARDS / 16; i++)
        dirty |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(cards[i], _mm_set1_epi8(CARD_DIRTY))) << 16 * i;
    return dirty;
}

static ALWAYS_INLINE void push_if_young(void *worker, Ref *slot)
{
    if (ref_is_young(*slot))
        worker_push(worker, (WorkItem)slot);
}

static ALWAYS_INLINE void push_if_inside(void *context, Ref *slot)
{
    const ClippedScan *scan = context;
    if (slot >= scan->from && slot < scan->to)
        push_if_young(scan->worker, slot);
}

static void scan_overhang(Worker *worker, Ref from, Ref to)
{
    Object *object = ref_decode(starts_has(from) ? 0 : starts_find_before(from));
    if (!object)
        return;
    const Class *cls = object_class(object);
    Ref *first = (Ref *)ref_decode_nonnull(from), *end = (Ref *)ref_decode_nonnull(to);
    if (cls->shape == SHAPE_REFERENCE_ARRAY)
        scan_elements_between(object, first, end, push_if_young, worker);
    else if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
        scan_instance(object, cls, nullptr, push_if_inside, &(ClippedScan){worker, first, end});
}

/* An object that was promoted untraced may be the first of its class that the collector meets. */
static NOINLINE void scan_unmapped(Worker *worker, Object *object)
{
    class_make_ref_map(object_class(object));
    scan_instance(object, object_class(object), nullptr, push_if_young, worker);
}

static void scan_run(Worker *worker, Ref from, Ref to)
{
    scan_overhang(worker, from, to);
    for (Ref card_word = from; card_word < to; card_word += CARD_WORDS) {
        for (uint64_t starts = atomic_load_u64(&blocks.starts[card_word / CARD_WORDS]); starts; starts &= starts - 1) {
            Object *object = ref_decode_nonnull(card_word + (Ref)__builtin_ctzll(starts));
            const Class *cls = object_class(object);
            if (LIKELY(cls->ref_map))
                scan_mapped(object, cls->ref_map, push_if_young, worker);
            else if (cls->shape == SHAPE_REFERENCE_ARRAY)
                scan_elements_between(object, object, ref_decode_nonnull(to), push_if_young, worker);
            else if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
                scan_unmapped(worker, object);
        }
    }
}

uint32_t cards_scan_block(Worker *worker, uint32_t block)
{
    uint64_t dirty = dirty_cards(block);
    if (LIKELY(!dirty))
        return 0;
    uint32_t effort = 0;
    for (uint64_t left = dirty; left; left &= left - 1) {
        int card = __builtin_ctzll(left);
        block_cards(block)[card] = CARD_CLEAN;
        for (int line = 0; line < CARD_BYTES && !(dirty << 1 >> card & 1); line += CACHE_LINE_BYTES)
            __builtin_prefetch(block_address(block) + (size_t)card * CARD_BYTES + line);
        effort += 8;
    }
    if (!worker->is_alone)
        atomic_fence();
    while (dirty) {
        uint64_t carried = dirty + (dirty & -dirty); /* the lowest run of ones becomes a one just above it */
        Ref first = (Ref)__builtin_ctzll(dirty), end = carried ? (Ref)__builtin_ctzll(carried) : BLOCK_CARDS;
        scan_run(worker, block_first_word(block) + first * CARD_WORDS, block_first_word(block) + end * CARD_WORDS);
        dirty &= carried;
    }
    return effort;
}
