/* census.c: a parallel trace that marks the first word of each object, in a map of its own, and then a sweep of that
 * map. A work item is a reference shifted left by one, or slices of an array. */
#include "gc/census.h"
#include "base/memory.h"
#include "gc/blocks.h"
#include "gc/roots.h"
#include "gc/scan.h"

enum { TASK_MARK_WORDS = 512, BATCH_OBJECTS = 256, TASK_EFFORT = 1024 };

static_assert((int)CENSUS_MAX_WORKERS == (int)MAX_WORKERS, "a worker's number is its index");

static struct {
    uint64_t *marks; /* a bit for each word of the heap */
    size_t mark_words;
    CensusAction *action;
    void *context;
    const Class *sought; /* by census_find */
} census;

static ALWAYS_INLINE void push_target(void *worker, Ref *place)
{
    if (*place)
        worker_push(worker, (WorkItem)*place << 1);
}

static ALWAYS_INLINE void push_plain_target(void *pushing, Ref *place)
{
    if (*place)
        *((Pushing *)pushing)->top++ = (WorkItem)*place << 1;
}

static void visit_root(RefVisitor *visitor, Ref *place)
{
    push_target(visitor, place);
}

static void root_task(Worker *worker, uint32_t task)
{
    worker->visitor.visit = visit_root;
    roots_visit(ROOTS_ALL, task, &worker->visitor);
}

/* False if the object was marked already. */
static ALWAYS_INLINE bool mark(const Worker *worker, Ref ref)
{
    uint64_t bit = UINT64_C(1) << (ref % 64), *word = &census.marks[ref / 64];
    return !(*word & bit) && !(worker_set_bits_u64(worker, word, bit) & bit);
}

static ALWAYS_INLINE void prefetch_object(void *worker, WorkItem item)
{
    (void)worker;
    prefetch(&census.marks[(item >> 1) / 64]);
    prefetch(ref_decode_nonnull((Ref)(item >> 1)));
}

static ALWAYS_INLINE bool process_plain_object(void *worker, WorkItem item, Pushing *pushing)
{
    Object *object = ref_decode_nonnull((Ref)(item >> 1));
    const Class *cls = object_class(object);
    uint64_t map = cls->ref_map | (cls->shape == SHAPE_PRIMITIVE_ARRAY); /* as of an instance with no references */
    if (map && mark(worker, (Ref)(item >> 1)))
        scan_mapped(object, map, push_plain_target, pushing);
    return map;
}

/* False if the object was marked already. */
static bool visit_any_object(Worker *worker, WorkItem item)
{
    Ref ref = (Ref)(item >> 1);
    Object *object = ref_decode_nonnull(ref);
    if (!mark(worker, ref))
        return false;
    class_make_ref_map(object_class(object));
    if (object_class(object)->shape == SHAPE_REFERENCE_ARRAY && array_length(object) > SLICE_ELEMENTS)
        worker_push(worker, slices_of_array(ref, array_length(object)));
    else
        scan_object(object, push_target, worker);
    return true;
}

static void process_any_object(Worker *worker, WorkItem item)
{
    visit_any_object(worker, item);
}

static void process_slices(Worker *worker, WorkItem item)
{
    scan_slices(worker, item, push_target, worker);
}

static void drain(Worker *worker)
{
    scan_drain(worker, (Traversal){prefetch_object, process_plain_object, process_any_object, process_slices}, worker);
}

/* A search passes over what can lead to no instance, which is most of a heap, and needs no sweep. */
static ALWAYS_INLINE bool search_plain_object(void *worker, WorkItem item, Pushing *pushing)
{
    const Class *cls = object_class(ref_decode_nonnull((Ref)(item >> 1)));
    if (cls->ref_map == 1 || cls->shape == SHAPE_PRIMITIVE_ARRAY || cls == known.String)
        return true;
    return !class_is_subtype(cls, census.sought) && process_plain_object(worker, item, pushing);
}

static void search_any_object(Worker *worker, WorkItem item)
{
    Object *object = ref_decode_nonnull((Ref)(item >> 1));
    if (visit_any_object(worker, item) && class_is_subtype(object_class(object), census.sought))
        census.action(census.context, worker->index, &object, 1);
}

static void search(Worker *worker)
{
    scan_drain(worker, (Traversal){prefetch_object, search_plain_object, search_any_object, process_slices}, worker);
}

/* Returns the number of tasks in the sweep. */
static uint32_t trace(void (*drain_stack)(Worker *worker), CensusAction *action, void *context)
{
    census.mark_words = align_up(block_first_word(blocks.high_water) / 64 + 1, TASK_MARK_WORDS);
    census.marks = mem_alloc_zeroed(census.mark_words, sizeof(uint64_t));
    census.action = action;
    census.context = context;
    workers_begin_pause();
    workers_run(&(Phase){roots_task_count(), 16, root_task, drain_stack});
    return (uint32_t)(census.mark_words / TASK_MARK_WORDS);
}

static void sweep_task(Worker *worker, uint32_t task)
{
    Object *batch[BATCH_OBJECTS + 64];
    size_t count = 0;
    for (size_t word = (size_t)task * TASK_MARK_WORDS, end = word + TASK_MARK_WORDS; word < end; word++) {
        for (uint64_t bits = census.marks[word]; bits; bits &= bits - 1) {
            batch[count] = ref_decode_nonnull((Ref)(word * 64 + (size_t)__builtin_ctzll(bits)));
            prefetch(batch[count++]);
        }
        if (count >= BATCH_OBJECTS || (count && word + 1 == end)) {
            census.action(census.context, worker->index, batch, count);
            count = 0;
        }
    }
}

void census_in_parallel(CensusAction *action, void *context)
{
    uint32_t task_count = trace(drain, action, context);
    workers_run(&(Phase){task_count, TASK_EFFORT, sweep_task, nullptr});
    workers_end_pause();
    mem_free(census.marks);
}

void census_find(const Class *ancestor, CensusAction *action, void *context)
{
    census.sought = ancestor;
    trace(search, action, context);
    workers_end_pause();
    mem_free(census.marks);
}
