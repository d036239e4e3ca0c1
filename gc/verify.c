/* verify.c: walks every old object, dead or not, since a young collection may scan any; and traces the young objects
 * from them and from the roots. The live map, idle between collections, holds a bit for each young object seen. */
#include "gc/verify.h"
#include "base/log.h"
#include "base/vector.h"
#include "gc/embedder.h"
#include "gc/live_map.h"
#include "gc/roots.h"
#include "gc/scan.h"
#include "object/handle.h"
#include <string.h>

enum { CLASS_ID_COUNT = INT32_MAX / CLASS_ALIGNMENT + 1 };

static struct {
    const char *when;
    const char *root_kind; /* what is being checked, if `holder` is NULL */
    Object *holder;
    bool holder_is_old, root_is_thought_old;
    VECTOR(Ref) young_objects;
    VECTOR(uint32_t) class_ids;
} check;

static uint64_t loaded_classes[CLASS_ID_COUNT / 64];

static NORETURN COLD void fail_at(const Ref *place, const char *problem)
{
    TEXT(where);
    if (check.holder) {
        text_printf(&where, "offset %td of the ", (const char *)place - (const char *)check.holder);
        class_print_name(&where, object_class(check.holder));
        text_printf(&where, " at 0x%x", word_at(check.holder));
    } else {
        text_append(&where, check.root_kind);
    }
    fatal("Heap verification failed %s GC: %s holds 0x%x, which %s", check.when, text_chars(&where), *place, problem);
}

static void require_of_block(bool condition, uint32_t block, const char *problem)
{
    if (UNLIKELY(!condition))
        fatal("Heap verification failed %s GC: block %u, in state 0x%x, %s", check.when, block, blocks.states[block],
              problem);
}

static void list_classes(void)
{
    VECTOR_FOR_EACH (id, &check.class_ids)
        loaded_classes[*id / 64] = 0;
    check.class_ids.count = 0;
    for (const Domain *domain = domain_list(); domain; domain = domain->next) {
        for (const Class *cls = domain->classes; cls; cls = cls->next_in_domain) {
            uint32_t id = meta_address(cls) / CLASS_ALIGNMENT;
            loaded_classes[id / 64] |= UINT64_C(1) << (id % 64);
            VECTOR_PUSH(&check.class_ids, id);
        }
    }
}

/* What is wrong with the object at a word in a block that is in use, or NULL. */
static const char *object_problem(Ref ref)
{
    const Object *object = ref_decode_nonnull(ref);
    uint32_t id = object->class_word / CLASS_ALIGNMENT;
    if (id >= CLASS_ID_COUNT || !(loaded_classes[id / 64] >> (id % 64) & 1))
        return "has a header that names no loaded class";
    if (object->class_word & (HEADER_FORWARDED | HEADER_KEPT))
        return "has a header still marked by a collection";
    if (!object_class(object)->instance_bytes && array_length(object) < 0)
        return "is an array of negative length";
    size_t size_bytes = object_size_bytes(object);
    if (size_bytes < sizeof(Object) || (const char *)object + size_bytes > block_address(blocks.high_water))
        return "has an impossible size";
    for (uint32_t block = last_block_of(ref, size_bytes); block > block_of(ref); block--) {
        if (blocks.states[block] != block_state_of(ref))
            return "runs into a block of another kind";
        if ((blocks.states[block] & BLOCK_HAS_STARTS) && blocks.covers[block] != ref)
            return "runs into a block that does not know of it";
    }
    return nullptr;
}

static NOINLINE void check_young_target(const Ref *place)
{
    Ref ref = *place;
    const char *slot = (const char *)place, *header = (const char *)check.holder;
    if (check.holder_is_old && *card_at(heap_base, (size_t)(slot - heap_base)) != CARD_DIRTY &&
        (object_class(check.holder)->shape == SHAPE_REFERENCE_ARRAY ||
         *card_at(heap_base, (size_t)(header - heap_base)) != CARD_DIRTY))
        fail_at(place, "is young, but the card is clean");
    if (check.root_is_thought_old)
        fail_at(place, "is young, but the thread's roots are said to be old");
    if (live_map_has(ref))
        return;
    const char *problem = object_problem(ref);
    if (problem)
        fail_at(place, problem);
    live_map.chunks[ref / CHUNK_WORDS].bits |= 1U << (ref % CHUNK_WORDS);
    VECTOR_PUSH(&check.young_objects, ref);
}

static ALWAYS_INLINE void check_place(void *context, Ref *place)
{
    (void)context;
    Ref ref = *place;
    if (!ref)
        return;
    uint8_t state = block_state_of(ref);
    if (state == BLOCK_FREE)
        fail_at(place, "is in no block that is in use");
    if ((state & BLOCK_HAS_STARTS) && !starts_has(ref))
        fail_at(place, "is not the start of an object");
    if (state & BLOCK_YOUNG)
        check_young_target(place);
}

static void check_root(RefVisitor *visitor, Ref *place)
{
    check_place(visitor, place);
}

/* A weak place may hold a dead young object, but even that refers only to whole objects. */
static void check_roots(void)
{
    WeakVisitor weak = {.visitor = {check_root}, .is_young = ref_is_young, .young_only = false};
    check.holder = nullptr;
    check.holder_is_old = false;
    check.root_kind = "a root";
    for (uint32_t task = 0; task < roots_task_count(); task++) {
        check.root_is_thought_old = roots_are_old(task);
        roots_visit(ROOTS_ALL, task, &weak.visitor);
    }
    check.root_is_thought_old = false;
    check.root_kind = "a weak handle or table";
    global_handles_visit(GLOBAL_WEAK, &weak.visitor);
    embedder_visit_weak_tables(&weak);
}

/* Returns how many objects start in the block. `end` is that of the last old object so far. */
static size_t check_old_block(uint32_t block, Ref *end)
{
    size_t count = 0;
    require_of_block(*end > block_first_word(block) || !blocks.covers[block], block, "has a stale cover");
    for (Ref card_word = block_first_word(block); card_word < block_first_word(block + 1); card_word += CARD_WORDS) {
        for (uint64_t starts = blocks.starts[card_word / CARD_WORDS]; starts; starts &= starts - 1, count++) {
            Ref ref = card_word + (Ref)__builtin_ctzll(starts);
            const char *problem = ref < *end ? "lies inside another object" : object_problem(ref);
            if (problem)
                fatal("Heap verification failed %s GC: the old object at 0x%x %s", check.when, ref, problem);
            check.holder = ref_decode_nonnull(ref);
            *end = end_of_object(ref);
            scan_object(check.holder, check_place, nullptr);
        }
    }
    return count;
}

static size_t check_blocks(void)
{
    size_t object_count = 0;
    uint32_t used_count = 0;
    Ref end = 0;
    check.holder_is_old = true;
    for (uint32_t block = 0; block < blocks.high_water; block++) {
        uint8_t state = blocks.states[block];
        used_count += state != BLOCK_FREE;
        require_of_block(state == BLOCK_FREE || state == BLOCK_OLD || state == BLOCK_NURSERY ||
                             state == BLOCK_SURVIVOR || state == BLOCK_YOUNG_LARGE,
                         block, "is in no state that outlasts a pause");
        Ref block_end = block_first_word(block + 1);
        if (state == BLOCK_OLD)
            object_count += check_old_block(block, &end);
        else if (!(state & BLOCK_HAS_STARTS))
            require_of_block(!blocks.covers[block] && starts_find_next(block_first_word(block), block_end) == block_end,
                             block, "has starts");
    }
    require_of_block(used_count == blocks.used_count, blocks.high_water, "ends a count of used blocks that is wrong");
    return object_count;
}

void verify_heap(const char *when)
{
    check.when = when;
    list_classes();
    check_roots();
    size_t old_count = check_blocks();
    check.holder_is_old = false;
    for (uint32_t i = 0; i < check.young_objects.count; i++) {
        check.holder = ref_decode_nonnull(check.young_objects.items[i]);
        scan_object(check.holder, check_place, nullptr);
    }
    LOG(LOG_GC_VERIFY, LEVEL_INFO, "Verified %zu old and %u young objects %s GC", old_count, check.young_objects.count,
        when);
    VECTOR_FOR_EACH (ref, &check.young_objects)
        live_map.chunks[*ref / CHUNK_WORDS].bits = 0;
    check.young_objects.count = 0;
}
