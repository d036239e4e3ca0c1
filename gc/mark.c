/* mark.c: the marking loop. A work item is a reference shifted left by one, or slices of an array. An object is tested
 * and marked when it comes off the stack, by which time it and its chunk of the map have been prefetched. */
#include "gc/mark.h"
#include "gc/live_map.h"
#include "gc/roots.h"
#include "gc/scan.h"
#include "object/domain.h"

/* The scan of one object. */
typedef struct {
    Worker *worker;
    uint64_t zones;
} Marking;

static ALWAYS_INLINE void push_target(void *context, Ref *slot)
{
    Marking *marking = context;
    Ref ref = *slot;
    if (ref) {
        marking->zones |= live_map_zone(ref);
        worker_push(marking->worker, (WorkItem)ref << 1);
    }
}

static void keep_alive(Worker *worker, Ref *place)
{
    if (*place && !live_map_has(*place))
        worker_push(worker, (WorkItem)*place << 1);
}

static void visit_root(RefVisitor *visitor, Ref *place)
{
    keep_alive((Worker *)visitor, place);
}

static NOINLINE void mark_domain(Worker *worker, Domain *domain)
{
    if (domain->is_marked || !atomic_cas_u8(&domain->is_marked, false, true))
        return;
    worker->visitor.visit = visit_root;
    domain_visit_roots(domain, &worker->visitor);
}

static ALWAYS_INLINE void record_zones(const Worker *worker, Ref ref, uint64_t zones)
{
    volatile uint64_t *recorded = &live_map.blocks[block_of(ref)].zones;
    if (UNLIKELY(zones & ~*recorded))
        worker_set_bits_u64(worker, recorded, zones);
}

/* Marks the words of an object that lie past its first chunk. */
static ALWAYS_INLINE void mark_rest(const Worker *worker, Ref ref, Ref end)
{
    size_t last = (end - 1) / CHUNK_WORDS;
    for (size_t chunk = ref / CHUNK_WORDS + 1; chunk < last; chunk++)
        live_map.chunks[chunk].bits = UINT32_MAX;
    worker_set_bits_u32(worker, &live_map.chunks[last].bits, UINT32_MAX >> (CHUNK_WORDS - 1 - (end - 1) % CHUNK_WORDS));
    for (uint32_t block = block_of(end - 1); block > block_of(ref); block--)
        live_map.blocks[block].cover = ref;
}

/* False if another worker marked it first. */
static ALWAYS_INLINE bool mark_words(const Worker *worker, Ref ref, size_t words)
{
    uint32_t shift = ref % CHUNK_WORDS;
    uint32_t bits = (uint32_t)((UINT64_C(1) << MIN(words, (size_t)CHUNK_WORDS)) - 1) << shift;
    if (worker_set_bits_u32(worker, &live_map.chunks[ref / CHUNK_WORDS].bits, bits) >> shift & 1)
        return false;
    if (shift + words > CHUNK_WORDS)
        mark_rest(worker, ref, ref + (Ref)words);
    return true;
}

static void process_slices(Worker *worker, WorkItem item)
{
    Marking marking = {worker, ZONE_OF_ANY_GROUP};
    scan_slices(worker, item, push_target, &marking);
    record_zones(worker, slices_array(item), marking.zones);
}

/* The domain that a mirror or a loader keeps alive, or NULL. */
static Domain *anchored_domain(const Object *object, uint8_t shape)
{
    if (shape == SHAPE_LOADER)
        return OBJECT_FIELD(object, Domain *, offset_of.ClassLoader_vm_domain);
    return shape == SHAPE_MIRROR && mirror_class(object) ? mirror_class(object)->domain : nullptr;
}

static void scan_any_instance(Marking *marking, Object *object, const Class *cls)
{
    Domain *domain = anchored_domain(object, cls->shape);
    if (domain)
        mark_domain(marking->worker, domain);
    Ref *referent = shape_is_reference(cls->shape) ? reference_referent(object) : nullptr;
    bool is_discovered =
        referent && *referent && !live_map_has(*referent) && references_discover(marking->worker, object);
    if (is_discovered)
        marking->zones |= live_map_zone(*referent);
    scan_instance(object, cls, is_discovered ? referent : nullptr, push_target, marking);
}

static NOINLINE void process_any_object(Worker *worker, WorkItem item)
{
    Ref ref = (Ref)(item >> 1);
    Object *object = ref_decode_nonnull(ref);
    Class *cls = object_class(object);
    if (!mark_words(worker, ref, object_size_bytes(object) >> REF_SHIFT))
        return;
    if (!cls->domain->is_marked)
        mark_domain(worker, cls->domain);
    class_make_ref_map(cls);
    Marking marking = {worker, ZONE_OF_ANY_GROUP};
    if (cls->shape == SHAPE_REFERENCE_ARRAY && array_length(object) > SLICE_ELEMENTS)
        worker_push(worker, slices_of_array(ref, array_length(object)));
    else if (cls->shape == SHAPE_REFERENCE_ARRAY)
        scan_slices(worker, slices_item(ref, 0, 0), push_target, &marking);
    else if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
        scan_any_instance(&marking, object, cls);
    record_zones(worker, ref, marking.zones);
}

/* What the fast path reads, copied so that its stores do not force it to read it again. */
typedef struct {
    Worker *worker;
    char *base;
    LiveChunk *chunks;
    uint32_t zone_shift;
} Marker;

typedef struct {
    Pushing *pushing;
    uint32_t zone_shift;
    uint64_t zones;
} PlainMarking;

static ALWAYS_INLINE void push_plain_target(void *context, Ref *slot)
{
    PlainMarking *marking = context;
    Ref ref = *slot;
    if (ref) {
        marking->zones |= UINT64_C(1) << (ref >> marking->zone_shift);
        *marking->pushing->top++ = (WorkItem)ref << 1;
    }
}

static ALWAYS_INLINE void prefetch_object(void *context, WorkItem item)
{
    const Marker *marker = context;
    prefetch(&marker->chunks[(item >> 1) / CHUNK_WORDS]);
    prefetch(marker->base + (item << (REF_SHIFT - 1)));
}

static ALWAYS_INLINE bool process_plain_object(void *context, WorkItem item, Pushing *pushing)
{
    const Marker *marker = context;
    Ref ref = (Ref)(item >> 1);
    if (marker->chunks[ref / CHUNK_WORDS].bits >> (ref % CHUNK_WORDS) & 1)
        return true;
    Object *object = (Object *)(marker->base + (item << (REF_SHIFT - 1)));
    const Class *cls = object_class(object);
    uint64_t map = cls->ref_map;
    if (UNLIKELY(!map || !cls->domain->is_marked))
        return false;
    if (mark_words(marker->worker, ref, cls->instance_bytes >> REF_SHIFT)) {
        PlainMarking marking = {pushing, marker->zone_shift, ZONE_OF_ANY_GROUP};
        scan_mapped(object, map, push_plain_target, &marking);
        record_zones(marker->worker, ref, marking.zones);
    }
    return true;
}

static void drain(Worker *worker)
{
    Marker marker = {worker, heap_base, live_map.chunks, live_map.zone_shift};
    scan_drain(worker, (Traversal){prefetch_object, process_plain_object, process_any_object, process_slices}, &marker);
}

static void root_task(Worker *worker, uint32_t task)
{
    worker->visitor.visit = visit_root;
    roots_visit(ROOTS_LIVE, task, &worker->visitor);
}

void mark_from_roots(void)
{
    for (Domain *domain = domain_list(); domain; domain = domain->next)
        domain->is_marked = domain->is_held;
    workers_run(&(Phase){roots_task_count(), 16, root_task, drain});
}

static Ref survivor(Ref ref)
{
    return live_map_has(ref) ? ref : 0;
}

static void note_store(Object *reference, Ref *field)
{
    static const Worker among_others;
    record_zones(&among_others, word_at(reference), live_map_zone(*field));
}

const Trace marking_trace = {survivor, keep_alive, drain, note_store};
