/* arena_test.c: scratch and metadata arenas, and the low memory under the latter. */
#include "base/arena.h"
#include "base/flags.h"
#include "unit.h"
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

static bool is_filled(const unsigned char *bytes, size_t length, unsigned char value)
{
    return !length || (bytes[0] == value && memcmp(bytes, bytes + 1, length - 1) == 0);
}

/* Runs first, while low memory is still unmapped. */
TEST(test_metadata_goes_around_other_mappings)
{
    unsigned char *other = mmap((void *)(65 * MB), 4 * KB, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    assert_ptr_equal(other, 65 * MB);
    memset(other, 7, 4 * KB);
    Arena arena = {.is_metadata = true};
    for (int i = 0; i < 100; i++)
        memset(arena_alloc(&arena, 100 * KB), 1, 100 * KB);
    arena_release(&arena);
    assert_true(is_filled(other, 4 * KB, 7));
}

static void check_random_use(bool is_metadata)
{
    enum { ARENAS = 16, BLOCKS = 64 };
    Arena arenas[ARENAS];
    struct {
        unsigned char *start;
        size_t length;
    } blocks[ARENAS][BLOCKS] = {};
    for (int i = 0; i < ARENAS; i++)
        arenas[i] = (Arena){.is_metadata = is_metadata};
    uint64_t seed = 1;
    for (int step = 0; step < 20000; step++) {
        uint32_t which = random_below(&seed, ARENAS), slot = random_below(&seed, BLOCKS);
        assert_true(is_filled(blocks[which][slot].start, blocks[which][slot].length, which + slot + 1));
        if (random_below(&seed, 50) == 0) {
            arena_release(&arenas[which]);
            memset(blocks[which], 0, sizeof blocks[which]);
            continue;
        }
        size_t length = random_below(&seed, 1U << random_below(&seed, 18)), alignment = 8 << random_below(&seed, 6);
        unsigned char *start = arena_alloc_aligned(&arenas[which], length, alignment);
        assert_non_null(start);
        assert_int_equal((uintptr_t)start % alignment, 0);
        assert_true(!is_metadata || (uintptr_t)start + length <= INT32_MAX);
        assert_true(is_filled(start, length, 0));
        blocks[which][slot].start = memset(start, (int)(which + slot + 1), length);
        blocks[which][slot].length = length;
    }
    for (int i = 0; i < ARENAS; i++)
        arena_release(&arenas[i]);
    assert_int_equal(metadata_used_bytes(), 0);
}

TEST(test_scratch_blocks_are_zeroed_aligned_and_apart)
{
    check_random_use(false);
}

TEST(test_metadata_blocks_are_zeroed_aligned_apart_and_low)
{
    check_random_use(true);
}

TEST(test_freed_metadata_goes_back_to_the_kernel)
{
    enum { PAGES = 64 };
    Arena arena = {.is_metadata = true};
    char *start = memset(arena_alloc_aligned(&arena, 4 * KB * PAGES, 4 * KB), 1, 4 * KB * PAGES);
    arena_release(&arena);
    unsigned char resident[PAGES];
    assert_int_equal(mincore(start, 4 * KB * PAGES, resident), 0);
    assert_true(is_filled(resident, PAGES, 0));
}

TEST(test_exhaustion_is_reported_before_the_address_limit)
{
    Arena arena = {.is_metadata = true};
    while (!metadata_is_exhausted())
        arena_alloc(&arena, MB - KB);
    assert_in_range(metadata_used_bytes(), 3 * GB / 2, 2 * GB);
    arena_release(&arena);
    assert_false(metadata_is_exhausted());

    flags.MaxMetaspaceSize = MB;
    arena_alloc(&arena, MB);
    assert_true(metadata_is_exhausted());
    arena_release(&arena);
    flags.MaxMetaspaceSize = 0;
}

enum { CELLS = 100000 };
static Arena shared = {.is_metadata = true};

static void *fill_cells(void *cells)
{
    for (void ***cell = cells; cell < (void ***)cells + CELLS; cell++) {
        *cell = arena_alloc(&shared, 24);
        **cell = cell;
    }
    return nullptr;
}

TEST(test_threads_never_get_the_same_metadata)
{
    static void **cells[3][CELLS];
    pthread_t threads[COUNT_OF(cells)];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        pthread_create(&threads[i], nullptr, fill_cells, cells[i]);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        pthread_join(threads[i], nullptr);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        for (size_t k = 0; k < CELLS; k++)
            assert_ptr_equal(*cells[i][k], &cells[i][k]);
    arena_release(&shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_metadata_goes_around_other_mappings),
        cmocka_unit_test(test_scratch_blocks_are_zeroed_aligned_and_apart),
        cmocka_unit_test(test_metadata_blocks_are_zeroed_aligned_apart_and_low),
        cmocka_unit_test(test_freed_metadata_goes_back_to_the_kernel),
        cmocka_unit_test(test_exhaustion_is_reported_before_the_address_limit),
        cmocka_unit_test(test_threads_never_get_the_same_metadata),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
