/* gc_heap_test.c: allocation, pinning, exhaustion, references and unloading, on a mock embedder. */
#include "gc/card_pages.h"
#include "gc/policy.h"
#include "mock_embedder.h"

static Object *new_node(int32_t id)
{
    Object *node = mock_new(mock.node);
    if (node)
        OBJECT_FIELD(node, int32_t, NODE_ID_OFFSET) = id;
    return node;
}

static int32_t id_of(const Object *node)
{
    assert_non_null(node);
    return OBJECT_FIELD(node, const int32_t, NODE_ID_OFFSET);
}

/* Pushes nodes until there are `count` or the heap is exhausted, and returns how many. */
static int32_t build_list(Handle list, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        Object *node = new_node(i);
        if (!node)
            return i;
        object_store_ref(node, node_offsets[0], handle_get(list));
        handle_set(list, node);
    }
    return count;
}

static void check_list(Handle list, int32_t count)
{
    for (const Object *node = handle_get(list); node; node = object_load_ref(node, node_offsets[0]))
        if (OBJECT_FIELD(node, const int32_t, NODE_ID_OFFSET) != --count)
            fail_msg("node %d has changed", count);
    assert_int_equal(count, 0);
}

static size_t old_bytes(void)
{
    return heap_statistics().pools[POOL_OLD].used_bytes;
}

HEAP_TEST(test_5000_threads_share_a_2_mb_heap, VERIFIED "MaxHeapSize=2m")
{
    static Handle kept[MOCK_THREADS];
    mock.thread_count = MOCK_THREADS;
    for (uint32_t i = 0; i < 3 * MOCK_THREADS; i++) {
        Thread *t = embedder_thread(i % MOCK_THREADS);
        Object *node = mock_allocate(t, mock.node, NODE_BYTES);
        assert_non_null(node);
        node->hash = i;
        kept[i % MOCK_THREADS] = handle_new(t, node);
    }
    for (uint32_t i = 0; i < MOCK_THREADS; i++) {
        assert_int_equal(handle_get(kept[i])->hash, 2 * MOCK_THREADS + i);
        assert_int_equal(heap_thread_allocated_bytes(embedder_thread(i)), 3 * NODE_BYTES);
    }
}

HEAP_TEST(test_list_of_ten_million_nodes, "MaxHeapSize=600m NewSize=400m ParallelGCThreads=8")
{
    Handle list = handle_new(main_thread, nullptr);
    assert_int_equal(build_list(list, 10000000), 10000000);
    collect_young();
    collect_fully();
    check_list(list, 10000000);
}

HEAP_TEST(test_large_objects_die_young_and_come_back_zeroed, VERIFIED "MaxHeapSize=16m")
{
    for (int i = 0; i < 100; i++) {
        uint8_t *bytes = ARRAY_ELEMENTS(mock_array(mock.bytes, MB + i), uint8_t);
        assert_true(bytes[0] == 0 && memcmp(bytes, bytes + 1, MB + i - 1) == 0);
        memset(bytes, 0xFF, MB + i);
    }
    assert_int_equal(collection_count(COLLECTOR_FULL), 0);
}

static void collect_in_every_way(void)
{
    heap_collect_young(main_thread, "Test");
    heap_collect_fully(main_thread, "Test", true);
}

/* The array of references takes the place of one of 0xFF bytes, above a gap that it could slide into. */
HEAP_TEST(test_collections_go_ahead_while_a_large_object_is_zeroed, VERIFIED "MaxHeapSize=16m")
{
    Object *used = mock_array(mock.bytes, 8 * MB);
    assert_non_null(used);
    memset(ARRAY_ELEMENTS(used, uint8_t), 0xFF, 8 * MB);
    collect_fully();
    mock_array(mock.bytes, MB);
    uint64_t before = collection_count(COLLECTOR_FULL);
    mock.while_aside = collect_in_every_way;
    Handle array = hold(mock_array(mock.references, MB / 2));
    assert_true(collection_count(COLLECTOR_FULL) >= before + 4);
    collect_in_every_way();
    for (int32_t i = 0; i < (int32_t)(MB / 2); i++)
        assert_null(array_load_ref(handle_get(array), i));
    assert_ptr_equal(handle_get(array), block_address(1));
}

static uint32_t used_while_aside;

static void note_first_use(void)
{
    used_while_aside = blocks.used_count;
    mock.while_aside = nullptr;
}

/* The first 2 MB have small pages. */
HEAP_TEST(test_a_large_object_has_its_first_huge_page_faulted_in_before_it_is_granted, "")
{
    mock_array(mock.bytes, 2 * MB);
    uint32_t used_count = blocks.used_count;
    mock.while_aside = note_first_use;
    mock_array(mock.bytes, MB);
    assert_int_equal(used_while_aside, used_count);
}

HEAP_TEST(test_buffers_have_the_size_that_was_set, "TLABSize=4m NewSize=24m UseTransparentHugePages=false")
{
    new_node(0);
    assert_int_equal(heap_usage().used_bytes, 4 * MB);
}

HEAP_TEST(test_max_heap_is_filled_and_never_passed, VERIFIED "MaxHeapSize=8m")
{
    Handle list = handle_new(main_thread, nullptr);
    int32_t count = build_list(list, INT32_MAX);
    assert_in_range((size_t)count * NODE_BYTES, 8 * MB * 97 / 100, 8 * MB);
    assert_in_range(collection_count(COLLECTOR_FULL), 1, 15);
    check_list(list, count);
    handle_set(list, nullptr);
    assert_non_null(mock_array(mock.bytes, 8 * MB - 64 * KB));
    assert_true(blocks.touched_count <= blocks.max_count);
}

HEAP_TEST(test_large_objects_are_packed_before_the_heap_gives_up, VERIFIED "MaxHeapSize=8m")
{
    size_t count = 0;
    for (Object *array = nullptr; (array = mock_array(mock.bytes, LARGE_OBJECT_BYTES)); count++)
        hold(array);
    assert_in_range(count * LARGE_OBJECT_BYTES, 8 * MB * 95 / 100, 8 * MB);
}

HEAP_TEST(test_large_allocation_does_not_fail_through_fragmentation, VERIFIED "MaxHeapSize=16m")
{
    /* Each array is too long for the holes that the earlier ones left between the small ones. */
    for (int32_t length = 2 * MB; length <= (int32_t)(12 * MB); length += MB) {
        assert_non_null(mock_array(mock.bytes, length));
        hold(mock_array(mock.bytes, LARGE_OBJECT_BYTES));
    }
}

HEAP_TEST(test_thrashing_ends_in_failure, "MaxHeapSize=8m UseAdaptiveSizePolicy=false")
{
    Handle list = handle_new(main_thread, nullptr);
    int32_t count = 8 * MB / NODE_BYTES / 1000 * 988;
    assert_int_equal(build_list(list, count), count);
    while (new_node(0))
        assert_true(collection_count(COLLECTOR_FULL) < 30);
    assert_non_null(new_node(0));
}

HEAP_TEST(test_pinned_object_stays_while_others_move, VERIFIED)
{
    mock_array(mock.bytes, 0); /* leaves a gap that no node fits */
    Object *pinned = new_node(1);
    Handle handle = hold(pinned);
    heap_pin(pinned);
    heap_pin(pinned);
    heap_unpin(pinned);
    mock_array(mock.bytes, 2 * BLOCK_BYTES);
    mock_array(mock.bytes, 4000);
    Object *other = new_node(2);
    object_store_ref(pinned, node_offsets[0], other);
    collect_young();
    assert_ptr_not_equal(object_load_ref(pinned, node_offsets[0]), other);
    collect_fully();
    assert_ptr_equal(handle_get(handle), pinned);
    assert_int_equal(id_of(object_load_ref(pinned, node_offsets[0])), 2);
    heap_unpin(pinned);
    collect_fully();
    assert_ptr_not_equal(handle_get(handle), pinned);
}

HEAP_TEST(test_full_collection_leaves_dense_data_in_place, VERIFIED "NewSize=32m")
{
    Handle dropped = handle_new(main_thread, nullptr), list = handle_new(main_thread, nullptr);
    build_list(dropped, 100000);
    build_list(list, 200000);
    const Object *middle = handle_get(list);
    while (id_of(middle) > 100000)
        middle = object_load_ref(middle, node_offsets[0]);
    handle_set(dropped, nullptr);
    Handle handle = hold(middle);
    collect_fully();
    assert_ptr_equal(handle_get(handle), middle);
    heap_collect_fully(main_thread, "Test", true);
    assert_ptr_not_equal(handle_get(handle), middle);
    check_list(list, 200000);
    assert_int_equal(old_bytes(), 200000 * NODE_BYTES);
}

HEAP_TEST(test_data_that_all_survives_is_promoted_without_copying, VERIFIED)
{
    Handle list = handle_new(main_thread, nullptr);
    build_list(list, 100000);
    assert_int_equal(collection_count(COLLECTOR_YOUNG), 1);
    const Object *head = handle_get(list);
    collect_young();
    assert_ptr_equal(handle_get(list), head);
    assert_false(ref_is_young(ref_encode(head)));
    collect_young();
    check_list(list, 100000);
}

static Handle new_reference(const Class *cls, Handle referent)
{
    Handle reference = hold(mock_new(cls));
    object_store_ref(handle_get(reference), REFERENT_OFFSET, handle_get(referent));
    return reference;
}

static Object *referent_of(Handle reference)
{
    return object_load_ref(handle_get(reference), REFERENT_OFFSET);
}

static int take_pending_count(void)
{
    int count = 0;
    for (Object *next = nullptr, *reference = heap_take_pending_references(); reference; reference = next, count++) {
        next = object_load_ref(reference, DISCOVERED_OFFSET);
        object_store_ref(reference, DISCOVERED_OFFSET, nullptr);
    }
    return count;
}

static void settle_in_order_of_strength(void (*collect)(void))
{
    Handle target = hold(new_node(7));
    Handle weak = new_reference(mock.weak, target), phantom = new_reference(mock.phantom, target);
    Handle final = new_reference(mock.final, target), global = global_handle_new(GLOBAL_WEAK, handle_get(target));
    mock.weak_table[0] = *target.place;
    collect();
    assert_int_equal(take_pending_count(), 0);
    assert_ptr_equal(referent_of(weak), handle_get(target));

    handle_set(target, nullptr);
    collect();
    assert_int_equal(take_pending_count(), 2);
    assert_null(referent_of(weak));
    assert_int_equal(id_of(referent_of(final)), 7);
    collect();
    assert_int_equal(take_pending_count(), 0);
    assert_ptr_equal(referent_of(phantom), referent_of(final));
    assert_ptr_equal(handle_get(global), referent_of(final));
    assert_int_equal(mock.weak_table[0], *global.place);

    handle_set(final, nullptr);
    collect();
    assert_int_equal(take_pending_count(), 1);
    assert_true(!referent_of(phantom) && !handle_get(global) && !mock.weak_table[0]);
}

HEAP_TEST(test_young_collections_settle_references_in_order, VERIFIED "UseAdaptiveSizePolicy=false MaxNewSize=1m")
{
    settle_in_order_of_strength(collect_young);
}

HEAP_TEST(test_full_collections_settle_references_in_order, VERIFIED)
{
    settle_in_order_of_strength(collect_fully);
}

HEAP_TEST(test_many_references_all_become_pending, VERIFIED "ParallelGCThreads=8 NewSize=16m")
{
    enum { COUNT = 60000 };
    const Class *kinds[] = {mock.weak, mock.final, mock.phantom};
    for (int i = 0; i < COUNT; i++) {
        Handle target = hold(new_node(i));
        new_reference(kinds[i % 3], target);
        handle_set(target, nullptr);
    }
    collect_young();
    collect_fully();
    assert_int_equal(take_pending_count(), COUNT);
}

HEAP_TEST(test_soft_references_are_cleared_only_for_room, VERIFIED "MaxHeapSize=8m")
{
    Handle target = hold(mock_array(mock.bytes, 5 * MB)), soft = new_reference(mock.soft, target);
    handle_set(target, nullptr);
    collect_young();
    collect_fully();
    assert_non_null(referent_of(soft));
    assert_non_null(mock_array(mock.bytes, 5 * MB));
    assert_null(referent_of(soft));
}

typedef enum { BY_INSTANCE, BY_MIRROR, BY_LOADER, ANCHOR_COUNT } Anchor;

static Object *new_anchor(Anchor anchor, Class *cls)
{
    Object *object = mock_new(anchor == BY_INSTANCE ? cls : anchor == BY_MIRROR ? mock.mirror : mock.loader);
    if (anchor == BY_MIRROR) {
        OBJECT_FIELD(object, Class *, offset_of.Class_vm_class) = cls;
        OBJECT_FIELD(object, uint32_t, offset_of.Class_size_bytes) = mock.mirror->instance_bytes;
    } else if (anchor == BY_LOADER) {
        OBJECT_FIELD(object, Domain *, offset_of.ClassLoader_vm_domain) = cls->domain;
    }
    return object;
}

HEAP_TEST(test_domain_lives_as_long_as_an_instance_a_mirror_or_its_loader, VERIFIED)
{
    for (Anchor anchor = 0; anchor < ANCHOR_COUNT; anchor++) {
        Domain *domain = domain_new(false);
        Class *cls = mock_class(domain, SHAPE_INSTANCE, NODE_BYTES);
        Ref *root = domain_add_root(domain, new_node(5));
        Handle watched = global_handle_new(GLOBAL_WEAK, ref_decode(*root));
        collect_fully();
        Handle handle = hold(new_anchor(anchor, cls));
        domain_unhold(domain);
        collect_fully();
        assert_int_equal(id_of(ref_decode(*root)), 5);
        assert_int_equal(mock.unloadings, anchor);
        handle_set(handle, nullptr);
        collect_fully();
        assert_null(handle_get(watched));
        assert_int_equal(mock.unloadings, anchor + 1);
        assert_ptr_equal(domain_list(), mock.boot);
    }
}

HEAP_TEST(test_metadata_growth_unloads_classes, "")
{
    for (int i = 0; i < 300; i++) {
        Domain *domain = domain_new(false);
        arena_alloc(&domain->arena, MB);
        domain_unhold(domain);
        mock_array(mock.bytes, 9000);
        assert_true(metadata_used_bytes() < 100 * MB);
    }
}

static int visit_count;

static void count_visit([[maybe_unused]] RefVisitor *visitor, [[maybe_unused]] Ref *place)
{
    visit_count++;
}

HEAP_TEST(test_young_collections_skip_domain_roots_that_are_old, "MaxTenuringThreshold=0")
{
    Ref *root = nullptr;
    for (int i = 0; i < 1000; i++)
        root = domain_add_root(mock.boot, new_node(i));
    collect_young();
    domain_visit_recent_roots(&(RefVisitor){count_visit}, ref_is_young);
    assert_int_equal(visit_count, 0);
    domain_set_root(root, new_node(1));
    domain_visit_recent_roots(&(RefVisitor){count_visit}, ref_is_young);
    assert_in_range(visit_count, 1, 32);
}

HEAP_TEST(test_young_collections_skip_sleeping_threads_whose_roots_are_old,
          "MaxTenuringThreshold=1 UseAdaptiveSizePolicy=false")
{
    mock.thread_count = 2;
    mock.sleeping_count = 1;
    Handle handle = handle_new(embedder_thread(1), new_node(3));
    for (int i = 0; i < 4; i++) {
        mock.thread_visits = 0;
        collect_young();
        assert_int_equal(mock.thread_visits, i < 2 ? 2 : 1);
    }
    assert_int_equal(id_of(handle_get(handle)), 3);
}

HEAP_TEST(test_handle_scopes_nest_across_chunks, "")
{
    Handle outer = hold(new_node(1));
    for (int count = 0; count < 1200; count += 63) {
        HANDLE_SCOPE(main_thread);
        for (int i = 0; i < count; i++)
            hold(handle_get(outer));
        visit_count = 0;
        embedder_visit_thread(main_thread, &(RefVisitor){count_visit}, false);
        assert_int_equal(visit_count, count + 1);
    }
    Handle global = global_handle_new(GLOBAL_STRONG, handle_get(outer));
    assert_true(global_handle_is(GLOBAL_STRONG, global));
    assert_false(global_handle_is(GLOBAL_WEAK, global) || global_handle_is(GLOBAL_STRONG, outer));
    global_handle_free(GLOBAL_STRONG, global);
    assert_ptr_equal(global_handle_new(GLOBAL_STRONG, nullptr).place, global.place);
}

/* Each array has 8 pages of cards. Its memory is never written, and so never backed. */
HEAP_TEST(test_young_collections_read_only_the_cards_that_were_written, "MaxHeapSize=1g MaxNewSize=6m")
{
    enum { ARRAYS = 16, LENGTH = 4 << 20 };
    Handle arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
        arrays[i] = hold(mock_array(i % 8 ? mock.bytes : mock.references, i % 8 ? 4 * LENGTH : LENGTH));
    collect_fully();
    for (int32_t round = 0; round < 3; round++) {
        for (int i = 0; i < 2 * AGE_COUNT; i++)
            collect_young();
        uint32_t clean_count = card_pages_to_scan().count;
        assert_in_range(clean_count, 0, 8);
        Object *node = new_node(round);
        array_store_ref(handle_get(arrays[8]), LENGTH / 2, node);
        assert_int_equal(card_pages_to_scan().count, clean_count + 1);
        collect_young();
        assert_ptr_not_equal(array_load_ref(handle_get(arrays[8]), LENGTH / 2), node);
        assert_int_equal(id_of(array_load_ref(handle_get(arrays[8]), LENGTH / 2)), round);
    }
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){});
    assert_true(card_pages_to_scan().count >= 8 * ARRAYS);
}

HEAP_TEST(test_many_global_handles_are_shared_out, VERIFIED "ParallelGCThreads=8")
{
    enum { COUNT = 50000 };
    static Handle weak[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        weak[i] = global_handle_new(GLOBAL_WEAK, new_node(i));
        if (i % 3)
            global_handle_new(GLOBAL_STRONG, handle_get(weak[i]));
    }
    collect_young();
    collect_fully();
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(handle_get(weak[i]) ? id_of(handle_get(weak[i])) : -1, i % 3 ? i : -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_5000_threads_share_a_2_mb_heap),
        cmocka_unit_test(test_list_of_ten_million_nodes),
        cmocka_unit_test(test_large_objects_die_young_and_come_back_zeroed),
        cmocka_unit_test(test_collections_go_ahead_while_a_large_object_is_zeroed),
        cmocka_unit_test(test_a_large_object_has_its_first_huge_page_faulted_in_before_it_is_granted),
        cmocka_unit_test(test_buffers_have_the_size_that_was_set),
        cmocka_unit_test(test_max_heap_is_filled_and_never_passed),
        cmocka_unit_test(test_large_objects_are_packed_before_the_heap_gives_up),
        cmocka_unit_test(test_large_allocation_does_not_fail_through_fragmentation),
        cmocka_unit_test(test_thrashing_ends_in_failure),
        cmocka_unit_test(test_pinned_object_stays_while_others_move),
        cmocka_unit_test(test_full_collection_leaves_dense_data_in_place),
        cmocka_unit_test(test_data_that_all_survives_is_promoted_without_copying),
        cmocka_unit_test(test_young_collections_settle_references_in_order),
        cmocka_unit_test(test_full_collections_settle_references_in_order),
        cmocka_unit_test(test_many_references_all_become_pending),
        cmocka_unit_test(test_soft_references_are_cleared_only_for_room),
        cmocka_unit_test(test_domain_lives_as_long_as_an_instance_a_mirror_or_its_loader),
        cmocka_unit_test(test_metadata_growth_unloads_classes),
        cmocka_unit_test(test_young_collections_skip_domain_roots_that_are_old),
        cmocka_unit_test(test_young_collections_skip_sleeping_threads_whose_roots_are_old),
        cmocka_unit_test(test_young_collections_read_only_the_cards_that_were_written),
        cmocka_unit_test(test_many_global_handles_are_shared_out),
        cmocka_unit_test(test_handle_scopes_nest_across_chunks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
