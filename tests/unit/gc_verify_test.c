/* gc_verify_test.c: the heap verifier catches each kind of planted corruption, and stress makes stale pointers fail. */
#include "mock_embedder.h"

static Handle old_node, old_array;

static void make_old_objects(void)
{
    old_node = hold(mock_new(mock.node));
    old_array = hold(mock_array(mock.references, 1000));
    collect_fully();
}

static void expect_caught(void (*plant)(void), const char *message)
{
    int status = run_scenario("VerifyBeforeGC=true", plant);
    if (!WIFSIGNALED(status) || !strstr(mock.output, "Heap verification failed before GC") ||
        !strstr(mock.output, message))
        fail_msg("status 0x%x and no \"%s\" in:\n%s", status, message, mock.output);
}

/* Declares a test whose body corrupts a heap that holds `old_node` and `old_array`. */
#define CORRUPTION_TEST(name, message)           \
    static void name##_plant(void);              \
    static void name##_scenario(void)            \
    {                                            \
        make_old_objects();                      \
        name##_plant();                          \
        collect_young();                         \
    }                                            \
    TEST(name)                                   \
    {                                            \
        expect_caught(name##_scenario, message); \
    }                                            \
    static void name##_plant(void)

static void store_unseen(Ref ref)
{
    OBJECT_FIELD(handle_get(old_node), Ref, node_offsets[1]) = ref;
}

CORRUPTION_TEST(test_field_store_without_barrier, "is young, but the card is clean")
{
    store_unseen(ref_encode(mock_new(mock.node)));
}

CORRUPTION_TEST(test_element_store_that_marks_the_header_card, "is young, but the card is clean")
{
    Object *young = mock_new(mock.node);
    object_store_ref(handle_get(old_array), ARRAY_BASE_OFFSET + 999 * sizeof(Ref), young);
}

CORRUPTION_TEST(test_wild_reference, "offset 16 of the Mock")
{
    store_unseen(0x7654321);
}

CORRUPTION_TEST(test_reference_into_an_object, "is not the start of an object")
{
    store_unseen(*old_array.place + 1);
}

CORRUPTION_TEST(test_root_that_missed_a_collection, "a root holds")
{
    mock_array(mock.bytes, 3 * BLOCK_BYTES);
    Object *stale = mock_array(mock.bytes, BLOCK_BYTES);
    collect_fully();
    hold(stale);
}

CORRUPTION_TEST(test_overwritten_young_header, "names no loaded class")
{
    handle_get(hold(mock_new(mock.node)))->class_word = 0x41414100;
}

CORRUPTION_TEST(test_old_array_that_overruns_its_neighbour, "lies inside another object")
{
    Handle bytes = hold(mock_array(mock.bytes, 8));
    hold(mock_new(mock.node));
    collect_fully();
    ((Array *)handle_get(bytes))->length = 16;
}

CORRUPTION_TEST(test_dangling_weak_table_entry, "a weak handle or table")
{
    mock.weak_table[1] = *old_node.place + 1;
}

CORRUPTION_TEST(test_young_root_of_a_thread_thought_to_sleep, "is young, but the thread")
{
    hold(mock_new(mock.node));
    mock.threads[0].roots_are_old = true;
}

HEAP_TEST(test_stress_collects_at_each_nth_allocation, "GCStressInterval=10")
{
    for (int i = 0; i < 1600; i++)
        mock_new(mock.node);
    assert_int_equal(collection_count(COLLECTOR_YOUNG), 140);
    assert_int_equal(collection_count(COLLECTOR_FULL), 20);
}

#ifndef __SANITIZE_ADDRESS__ /* which poisons in its own way, and would report the read */
HEAP_TEST(test_vacated_space_is_poisoned, "VerifyAfterGC=true")
{
    mock_new(mock.node);
    Object *slid = mock_new(mock.node);
    hold(slid);
    collect_fully();
    assert_int_equal(slid->hash, POISON_BYTE * 0x01010101U);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_field_store_without_barrier),
        cmocka_unit_test(test_element_store_that_marks_the_header_card),
        cmocka_unit_test(test_wild_reference),
        cmocka_unit_test(test_reference_into_an_object),
        cmocka_unit_test(test_root_that_missed_a_collection),
        cmocka_unit_test(test_overwritten_young_header),
        cmocka_unit_test(test_old_array_that_overruns_its_neighbour),
        cmocka_unit_test(test_dangling_weak_table_entry),
        cmocka_unit_test(test_young_root_of_a_thread_thought_to_sleep),
        cmocka_unit_test(test_stress_collects_at_each_nth_allocation),
#ifndef __SANITIZE_ADDRESS__
        cmocka_unit_test(test_vacated_space_is_poisoned),
#endif
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
