/* references.c: settles discovered references as the java.lang.ref package documents. */
#include "gc/references.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/vector.h"
#include "gc/blocks.h"
#include "gc/embedder.h"
#include "gc/heap.h"
#include "object/handle.h"

typedef enum { STRENGTH_WEAK, STRENGTH_FINAL, STRENGTH_PHANTOM, STRENGTH_COUNT } Strength;
typedef VECTOR(Ref) RefVector;

enum { REFERENCES_PER_TASK = 1024, PREFETCH_DISTANCE = 8 };

static struct {
    CACHE_ALIGNED RefVector by_strength[STRENGTH_COUNT];
} discovered[MAX_WORKERS];

static volatile Ref pending_list;

static struct {
    SoftPolicy soft_policy;
    double oldest_kept_timestamp;
    bool is_past_finalization;
    const Trace *trace;
    Strength strength;
    RefVector batch; /* all workers' references of that strength */
} settling;

/* SoftReference.clock, or NULL while the class is not there. */
static int64_t *soft_clock(void)
{
    const Class *cls = known.SoftReference;
    if (!cls || !cls->mirror || !*cls->mirror)
        return nullptr;
    return &OBJECT_FIELD(class_mirror(cls), int64_t, offset_of.SoftReference_clock);
}

void references_advance_clock(void)
{
    int64_t *clock = soft_clock();
    if (clock)
        *clock = clock_uptime_nanos() / NANOS_PER_MILLI;
}

void references_begin(SoftPolicy policy, size_t free_bytes)
{
    const int64_t *clock = soft_clock();
    size_t free_megabytes = free_bytes / MB;
    settling.soft_policy = policy;
    settling.oldest_kept_timestamp =
        (double)(clock ? *clock : 0) - (double)free_megabytes * (double)flags.SoftRefLRUPolicyMSPerMB;
    settling.is_past_finalization = false;
}

static bool soft_referent_is_kept(const Object *reference)
{
    if (settling.soft_policy != SOFT_KEEP_RECENT)
        return settling.soft_policy == SOFT_KEEP_ALL;
    return (double)OBJECT_FIELD(reference, const int64_t, offset_of.SoftReference_timestamp) >=
           settling.oldest_kept_timestamp;
}

bool references_discover(const Worker *worker, Object *reference)
{
    uint8_t shape = object_class(reference)->shape;
    if (shape == SHAPE_SOFT_REFERENCE && soft_referent_is_kept(reference))
        return false;
    /* A FinalReference keeps its referent when it becomes pending; `next` tells that it has. */
    if (shape == SHAPE_FINAL_REFERENCE &&
        (settling.is_past_finalization || OBJECT_FIELD(reference, Ref, offset_of.Reference_next)))
        return false;
    Strength strength = shape == SHAPE_FINAL_REFERENCE     ? STRENGTH_FINAL
                        : shape == SHAPE_PHANTOM_REFERENCE ? STRENGTH_PHANTOM
                                                           : STRENGTH_WEAK;
    VECTOR_PUSH(&discovered[worker->index].by_strength[strength], word_at(reference));
    return true;
}

static void store_field(Object *reference, uint32_t offset, Ref value)
{
    Ref *field = &OBJECT_FIELD(reference, Ref, offset);
    *field = value;
    settling.trace->note_store(reference, field);
}

static uint32_t task_end(uint32_t task)
{
    return MIN((task + 1) * REFERENCES_PER_TASK, settling.batch.count);
}

/* Leaves in the batch the references that became pending, and 0 for the others. */
static void settle_task(Worker *worker, uint32_t task)
{
    (void)worker;
    Ref *batch = settling.batch.items;
    Ref chain = 0;
    Object *chain_end = nullptr;
    for (uint32_t i = task * REFERENCES_PER_TASK, end = task_end(task); i < end; i++) {
        if (i + PREFETCH_DISTANCE < end)
            __builtin_prefetch(ref_decode_nonnull(batch[i + PREFETCH_DISTANCE]), 1);
        Object *reference = ref_decode_nonnull(batch[i]);
        Ref referent = *reference_referent(reference), survivor = settling.trace->survivor(referent);
        if (survivor) {
            if (survivor != referent || ref_is_young(survivor))
                store_field(reference, offset_of.Reference_referent, survivor);
            batch[i] = 0;
            continue;
        }
        if (settling.strength == STRENGTH_FINAL)
            store_field(reference, offset_of.Reference_next, batch[i]);
        else
            *reference_referent(reference) = 0;
        store_field(reference, offset_of.Reference_discovered, chain);
        chain_end = chain ? chain_end : reference;
        chain = batch[i];
    }
    if (chain)
        store_field(chain_end, offset_of.Reference_discovered, atomic_swap_u32(&pending_list, chain));
}

static void resurrect_task(Worker *worker, uint32_t task)
{
    for (uint32_t i = task * REFERENCES_PER_TASK; i < task_end(task); i++)
        if (settling.batch.items[i])
            settling.trace->keep_alive(worker, reference_referent(ref_decode_nonnull(settling.batch.items[i])));
}

static void run_on_batch(void (*run_task)(Worker *worker, uint32_t task))
{
    uint32_t count = settling.batch.count;
    if (count)
        workers_run(&(Phase){(count + REFERENCES_PER_TASK - 1) / REFERENCES_PER_TASK,
                             MIN(count, (uint32_t)REFERENCES_PER_TASK), run_task, settling.trace->drain});
}

static void settle(Strength strength)
{
    VECTOR_FREE(&settling.batch);
    settling.strength = strength;
    for (uint32_t i = 0; i < workers_started(); i++) {
        RefVector *found = &discovered[i].by_strength[strength];
        if (!settling.batch.count) {
            settling.batch = *found;
            *found = (RefVector){};
        }
        VECTOR_FOR_EACH (reference, found)
            VECTOR_PUSH(&settling.batch, *reference);
        VECTOR_FREE(found);
    }
    run_on_batch(settle_task);
}

void references_settle(const Trace *trace)
{
    settling.trace = trace;
    settle(STRENGTH_WEAK);
    /* Every finalizable object is found before any is traced, since one may reach another. */
    settle(STRENGTH_FINAL);
    settling.is_past_finalization = true;
    run_on_batch(resurrect_task);
    settle(STRENGTH_WEAK);
    settle(STRENGTH_PHANTOM);
    VECTOR_FREE(&settling.batch);
}

static struct {
    WeakVisitor weak;
    Ref (*survivor)(Ref ref);
    WeakRangeAction *action;
} sweep;

static void sweep_place(RefVisitor *visitor, Ref *place)
{
    (void)visitor;
    if (*place)
        *place = sweep.survivor(*place);
}

static bool is_young_after_sweep(Ref ref)
{
    return sweep.weak.young_only && ref_is_young(ref);
}

static void sweep_range(uint32_t first, uint32_t end)
{
    sweep.action(&sweep.weak, first, end);
}

static void share_out(uint32_t count, WeakRangeAction *action)
{
    sweep.action = action;
    workers_share_ranges(count, sweep_range);
}

static void sweep_weak_handles(WeakVisitor *weak, uint32_t first, uint32_t end)
{
    global_handles_visit_range(GLOBAL_WEAK, first, end, &weak->visitor);
}

void references_sweep_weak_places(Ref (*survivor)(Ref ref), bool young_only)
{
    sweep.weak = (WeakVisitor){{sweep_place}, is_young_after_sweep, young_only, share_out};
    sweep.survivor = survivor;
    embedder_visit_weak_tables(&sweep.weak);
    share_out(global_handles_extent(GLOBAL_WEAK), sweep_weak_handles);
}

void references_visit_pending_list(RefVisitor *visitor)
{
    visitor->visit(visitor, (Ref *)&pending_list);
}

Object *heap_take_pending_references(void)
{
    return ref_decode(atomic_swap_u32(&pending_list, 0));
}

bool heap_has_pending_references(void)
{
    return pending_list != 0;
}
