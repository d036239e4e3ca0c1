/* gc_sizing_test.c: the collector's defaults in a made-up control group. cgroup_test.c reads real ones' files. */
#include "base/cgroup.h"
#include "base/flags.h"
#include "gc/sizing.h"
#include "unit.h"

CgroupLimits cgroup_read_limits([[maybe_unused]] const char *membership, [[maybe_unused]] const char *mounts)
{
    return (CgroupLimits){.memory_bytes = 200 * MB, .processors = 1};
}

TEST(test_heap_and_workers_follow_the_control_group)
{
    assert_int_equal(sizing_from_flags().max_bytes, 50 * MB);
    assert_int_equal(flags.ParallelGCThreads, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_heap_and_workers_follow_the_control_group)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
