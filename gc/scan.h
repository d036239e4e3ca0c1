/* scan.h: finds the references in an object, and drives a traversal. The callbacks are constants at each use, so each
 * use compiles to a loop of its own. */
#ifndef TENURE_GC_SCAN_H
#define TENURE_GC_SCAN_H
#include "gc/workers.h"
#include "object/known.h"

typedef void SlotAction(void *context, Ref *slot);

static ALWAYS_INLINE void scan_slots(Ref *first, const Ref *end, SlotAction *action, void *context)
{
    for (Ref *slot = first; slot < end; slot++)
        action(context, slot);
}

/* A plain instance of up to PLAIN_BYTES has a map: bit n is set if there is a reference at offset 4n, and bit 0, which
 * stands for the header, always is. Any other class has 0, and so has one that has not been met yet. */
enum { PLAIN_BYTES = 256, PLAIN_SLOTS = PLAIN_BYTES / sizeof(Ref) };

static inline void class_make_ref_map(Class *cls)
{
    if (cls->ref_map || cls->shape != SHAPE_INSTANCE || cls->instance_bytes > PLAIN_BYTES)
        return;
    uint64_t map = 1;
    for (const RefRun *run = cls->ref_runs; run != cls->ref_runs + cls->ref_run_count; run++)
        map |= ((UINT64_C(1) << run->count) - 1) << (run->offset / sizeof(Ref));
    cls->ref_map = map;
}

static ALWAYS_INLINE void scan_mapped(Object *object, uint64_t map, SlotAction *action, void *context)
{
    for (map--; map; map &= map - 1)
        action(context, (Ref *)object + __builtin_ctzll(map));
}

static ALWAYS_INLINE void scan_fields(Object *object, const Class *cls, const Ref *skipped, SlotAction *action,
                                      void *context)
{
    for (size_t run = 0; run < cls->ref_run_count; run++) {
        Ref *first = &OBJECT_FIELD(object, Ref, cls->ref_runs[run].offset);
        for (Ref *slot = first, *end = first + cls->ref_runs[run].count; slot < end; slot++)
            if (!skipped || slot != skipped)
                action(context, slot);
    }
}

/* Every reference in an object that is not an array, but for `skipped`, which may be NULL. */
static ALWAYS_INLINE void scan_instance(Object *object, const Class *cls, const Ref *skipped, SlotAction *action,
                                        void *context)
{
    scan_fields(object, cls, skipped, action, context);
    if (UNLIKELY(cls->shape == SHAPE_MIRROR)) {
        Ref *statics = &OBJECT_FIELD(object, Ref, cls->instance_bytes);
        scan_slots(statics, statics + OBJECT_FIELD(object, uint32_t, offset_of.Class_static_ref_count), action,
                   context);
    }
}

/* The elements of a reference array that lie in [from, to). */
static ALWAYS_INLINE void scan_elements_between(Object *array, void *from, const void *to, SlotAction *action,
                                                void *context)
{
    Ref *first = ARRAY_ELEMENTS(array, Ref);
    const Ref *end = first + array_length(array);
    scan_slots(MAX(first, (Ref *)from), MIN(end, (const Ref *)to), action, context);
}

static ALWAYS_INLINE void scan_object(Object *object, SlotAction *action, void *context)
{
    const Class *cls = object_class(object);
    if (LIKELY(cls->ref_map))
        scan_mapped(object, cls->ref_map, action, context);
    else if (cls->shape == SHAPE_REFERENCE_ARRAY)
        scan_slots(ARRAY_ELEMENTS(object, Ref), ARRAY_ELEMENTS(object, Ref) + array_length(object), action, context);
    else if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
        scan_instance(object, cls, nullptr, action, context);
}

static inline bool shape_is_reference(uint8_t shape)
{
    return shape >= SHAPE_SOFT_REFERENCE;
}

/* A work item with its low bit set is 2^order slices of an array:  | array: 32 | first slice: 26 | order: 5 | 1 | */
enum { SLICE_ELEMENTS = 256 };

static inline WorkItem slices_item(Ref array, uint32_t first_slice, uint32_t order)
{
    return (WorkItem)array << 32 | first_slice << 6 | order << 1 | 1;
}

static inline Ref slices_array(WorkItem item)
{
    return (Ref)(item >> 32);
}

/* The item for all of an array. */
static inline WorkItem slices_of_array(Ref array, int32_t length)
{
    uint32_t last_slice = (uint32_t)(MAX(length, 1) - 1) / SLICE_ELEMENTS;
    return slices_item(array, 0, last_slice ? 32 - (uint32_t)__builtin_clz(last_slice) : 0);
}

/* Scans the item's first slice, and pushes the rest in halves, the largest lowest: a thief takes half the array. */
static ALWAYS_INLINE void scan_slices(Worker *worker, WorkItem item, SlotAction *action, void *context)
{
    Object *array = ref_decode_nonnull(slices_array(item));
    size_t length = (size_t)array_length(array);
    uint32_t slice = (uint32_t)item >> 6;
    for (uint32_t order = item >> 1 & 31; order-- > 0;)
        if ((size_t)(slice + (1U << order)) * SLICE_ELEMENTS < length)
            worker_push(worker, slices_item(slices_array(item), slice + (1U << order), order));
    Ref *first = ARRAY_ELEMENTS(array, Ref) + (size_t)slice * SLICE_ELEMENTS;
    for (Ref *slot = first + MIN(length - (size_t)slice * SLICE_ELEMENTS, (size_t)SLICE_ELEMENTS); slot-- > first;)
        action(context, slot);
}

/* The top of a worker's stack, held in a register. The stack has room for what the fast paths push before the next
 * worker_share, so they push without a check. */
typedef struct {
    WorkItem *top;
} Pushing;

/* Not __builtin_prefetch: gcc drops calls to a function that does nothing else. */
static ALWAYS_INLINE void prefetch(const void *address)
{
    __asm__ volatile("prefetcht0 %a0" : : "p"(address));
}

enum { PREFETCH_DEPTH = 16, ITEMS_PER_SHARE = 64 };

typedef struct {
    void (*prefetch)(void *context, WorkItem item);
    /* Pushes at most PLAIN_SLOTS items. False, with nothing done, leaves the item to `process_slowly`. */
    bool (*process)(void *context, WorkItem item, Pushing *pushing);
    void (*process_slowly)(Worker *worker, WorkItem item);
    void (*process_slices)(Worker *worker, WorkItem item);
} Traversal;

static ALWAYS_INLINE Pushing pushing_resume(Worker *worker)
{
    if (UNLIKELY(worker->limit - worker->top <= (ptrdiff_t)ITEMS_PER_SHARE * PLAIN_SLOTS))
        worker_grow_stack(worker);
    return (Pushing){worker->top};
}

/* Empties the worker's stack. Items wait in a short queue after their prefetch, so that their cache misses overlap. */
static ALWAYS_INLINE void scan_drain(Worker *worker, Traversal traversal, void *context)
{
    WorkItem queue[PREFETCH_DEPTH];
    Pushing pushing = pushing_resume(worker);
    for (size_t head = 0, tail = 0;;) {
        while (tail - head < PREFETCH_DEPTH && pushing.top != worker->bottom) {
            WorkItem item = *--pushing.top;
            if (UNLIKELY(item & 1)) {
                worker->top = pushing.top;
                traversal.process_slices(worker, item);
                worker_share(worker, SLICE_ELEMENTS / 8);
                pushing = pushing_resume(worker);
            } else {
                traversal.prefetch(context, item);
                queue[tail++ % PREFETCH_DEPTH] = item;
            }
        }
        if (head == tail)
            break;
        WorkItem item = queue[head++ % PREFETCH_DEPTH];
        if (UNLIKELY(!traversal.process(context, item, &pushing))) {
            worker->top = pushing.top;
            traversal.process_slowly(worker, item);
            pushing = pushing_resume(worker);
        }
        if (UNLIKELY(head % ITEMS_PER_SHARE == 0)) {
            worker->top = pushing.top;
            worker_share(worker, ITEMS_PER_SHARE);
            pushing = pushing_resume(worker);
        }
    }
    worker->top = pushing.top;
}
#endif
