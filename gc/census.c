/* census.c: a depth-first trace, with marks of its own. */
#include "gc/census.h"
#include "base/vector.h"
#include "gc/blocks.h"
#include "gc/roots.h"
#include "gc/scan.h"

typedef struct {
    RefVisitor visitor;
    uint64_t *marks; /* a bit for each word of the heap */
    VECTOR(Ref) unscanned;
} Census;

static void reach(void *context, Ref *place)
{
    Census *census = context;
    Ref ref = *place;
    uint64_t bit = UINT64_C(1) << (ref % 64);
    if (!ref || (census->marks[ref / 64] & bit))
        return;
    census->marks[ref / 64] |= bit;
    VECTOR_PUSH(&census->unscanned, ref);
}

static void reach_root(RefVisitor *visitor, Ref *place)
{
    reach(visitor, place);
}

void census_for_each_object(CensusAction *action, void *context)
{
    AUTO_FREE uint64_t *marks = mem_alloc_zeroed(block_first_word(blocks.high_water) / 64 + 1, sizeof(uint64_t));
    Census census = {.visitor = {reach_root}, .marks = marks};
    for (uint32_t task = 0; task < roots_task_count(); task++)
        roots_visit(ROOTS_ALL, task, &census.visitor);
    while (census.unscanned.count) {
        Object *object = ref_decode_nonnull(VECTOR_POP(&census.unscanned));
        action(context, object);
        scan_object(object, reach, &census);
    }
    VECTOR_FREE(&census.unscanned);
}
