/* code_cache_test.c: the code cache hands out disjoint executable blocks, stays in its bound and joins what is freed.
 */
#include "base/flags.h"
#include "jit/code_cache.h"
#include "unit.h"
#include <string.h>

enum { CAPACITY_BYTES = 64 << 10, BLOCK_COUNT = 100, LARGEST_BYTES = 3000 };

TEST(test_blocks_can_be_executed)
{
    static const uint8_t return_42[] = {0xB8, 42, 0, 0, 0, 0xC3};
    void *block = memcpy(code_cache_alloc(sizeof return_42), return_42, sizeof return_42);
    assert_true((uintptr_t)block <= INT32_MAX);
    assert_int_equal(((int (*)(void))block)(), 42);
    code_cache_free(block, sizeof return_42);
}

TEST(test_random_blocks_are_disjoint_and_join_again)
{
    uint8_t *blocks[BLOCK_COUNT] = {};
    size_t sizes[BLOCK_COUNT];
    uint64_t seed = 1;
    unsigned refusals = 0;
    for (int step = 0; step < 20000; step++) {
        int index = (int)random_below(&seed, BLOCK_COUNT);
        if (blocks[index]) {
            for (size_t i = 0; i < sizes[index]; i++)
                assert_int_equal(blocks[index][i], index);
            code_cache_free(blocks[index], sizes[index]);
            blocks[index] = nullptr;
            continue;
        }
        sizes[index] = 1 + random_below(&seed, LARGEST_BYTES);
        bool has_room = code_cache_has_room(sizes[index]);
        blocks[index] = code_cache_alloc(sizes[index]);
        assert_int_equal(blocks[index] != nullptr, has_room);
        assert_int_equal((uintptr_t)blocks[index] % 64, 0);
        assert_true(code_cache_used_bytes() <= CAPACITY_BYTES);
        if (blocks[index])
            memset(blocks[index], index, sizes[index]);
        refusals += !has_room;
    }
    assert_true(refusals > 0);
    for (int index = 0; index < BLOCK_COUNT; index++)
        if (blocks[index])
            code_cache_free(blocks[index], sizes[index]);
    assert_int_equal(code_cache_used_bytes(), 0);
    assert_true(code_cache_has_room(CAPACITY_BYTES));
    assert_false(code_cache_has_room(CAPACITY_BYTES + 1));
}

int main(void)
{
    flags.ReservedCodeCacheSize = CAPACITY_BYTES;
    GUARANTEE(code_cache_reserve());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_blocks_can_be_executed),
        cmocka_unit_test(test_random_blocks_are_disjoint_and_join_again),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
