/* array_copy_test.c: elements_move against memmove, and against a thread that writes while it copies. */
#include "base/atomics.h"
#include "native/array_copy.h"
#include "unit.h"
#include <pthread.h>
#include <string.h>

TEST(test_every_size_and_overlap_matches_memmove)
{
    enum { MAX_SIZE = 140, MAX_SHIFT = 70, ROOM = MAX_SIZE + 2 * MAX_SHIFT };
    uint8_t expected[ROOM], actual[ROOM];
    for (size_t size = 0; size <= MAX_SIZE; size++) {
        for (size_t to = 0; to <= (size_t)2 * MAX_SHIFT; to++) {
            for (size_t i = 0; i < ROOM; i++)
                expected[i] = actual[i] = (uint8_t)(i % 251);
            memmove(expected + to, expected + MAX_SHIFT, size);
            elements_move(actual + to, actual + MAX_SHIFT, size);
            assert_memory_equal(expected, actual, ROOM);
        }
    }
}

enum { RACED_ELEMENTS = 1500 };

static volatile uint64_t raced[RACED_ELEMENTS];
static uint32_t is_race_over;

static void *flip_elements(void *unused)
{
    while (!atomic_load_u32(&is_race_over)) {
        for (int i = 0; i < RACED_ELEMENTS; i++)
            raced[i] = ~raced[i];
    }
    return unused;
}

TEST(test_elements_are_not_torn)
{
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, nullptr, flip_elements, nullptr), 0);
    static uint64_t copy[RACED_ELEMENTS];
    uint64_t seed = 1, torn = 0;
    for (int round = 0; round < 20000; round++) {
        uint32_t start = random_below(&seed, 8), count = random_below(&seed, RACED_ELEMENTS - 8);
        elements_move(copy, (const uint64_t *)raced + start, count * sizeof(uint64_t));
        for (uint32_t i = 0; i < count; i++)
            torn += copy[i] != 0 && copy[i] != UINT64_MAX;
    }
    atomic_store_u32(&is_race_over, true);
    pthread_join(writer, nullptr);
    assert_int_equal(torn, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_size_and_overlap_matches_memmove),
        cmocka_unit_test(test_elements_are_not_torn),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
