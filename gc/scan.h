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

/* The instance fields, last first, so that a stack gives the first back first. */
static ALWAYS_INLINE void scan_fields(Object *object, const Class *cls, const Ref *skipped, SlotAction *action,
                                      void *context)
{
    const RefRun *runs = cls->ref_runs;
    for (size_t run = cls->ref_run_count; run-- > 0;) {
        Ref *first = &OBJECT_FIELD(object, Ref, runs[run].offset);
        for (Ref *slot = first + runs[run].count; slot-- > first;)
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
    if (cls->shape == SHAPE_REFERENCE_ARRAY)
        scan_slots(ARRAY_ELEMENTS(object, Ref), ARRAY_ELEMENTS(object, Ref) + array_length(object), action, context);
    else if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
        scan_instance(object, cls, NULL, action, context);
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

typedef void ItemAction(void *context, WorkItem item);

enum { PREFETCH_DEPTH = 8, ITEMS_PER_SHARE = 128 };

/* Empties the worker's stack. Items wait in a short queue between `prefetch` and `process`, so that their cache misses
 * overlap; slices go straight to `process_slices`. */
static ALWAYS_INLINE void scan_drain(Worker *worker, ItemAction *prefetch, ItemAction *process,
                                     ItemAction *process_slices, void *context)
{
    WorkItem queue[PREFETCH_DEPTH];
    for (size_t head = 0, tail = 0;;) {
        while (tail - head < PREFETCH_DEPTH && worker->top != worker->bottom) {
            WorkItem item = *--worker->top;
            if (UNLIKELY(item & 1)) {
                process_slices(context, item);
                worker_share(worker, SLICE_ELEMENTS / 8);
            } else {
                prefetch(context, item);
                queue[tail++ % PREFETCH_DEPTH] = item;
            }
        }
        if (head == tail)
            return;
        process(context, queue[head++ % PREFETCH_DEPTH]);
        if (UNLIKELY(head % ITEMS_PER_SHARE == 0))
            worker_share(worker, ITEMS_PER_SHARE);
    }
}
#endif
