/* cgroup_test.c: limits, read from made-up trees of control groups. */
#include "base/cgroup.h"
#include "scratch_folder.h"

static void check_limits(size_t memory_bytes, size_t processors)
{
    CgroupLimits limits = cgroup_read_limits("self", "mount");
    assert_int_equal(limits.memory_bytes, memory_bytes);
    assert_int_equal(limits.processors, processors);
}

TEST(test_no_cgroup_is_no_limit)
{
    check_limits(SIZE_MAX, SIZE_MAX);
}

TEST(test_version_2_takes_the_tightest_ancestor)
{
    scratch_write("self", "0::/pod/app\n");
    scratch_write("mount/pod/app/memory.max", "max\n");
    scratch_write("mount/pod/app/cpu.max", "max 100000\n");
    check_limits(SIZE_MAX, SIZE_MAX);
    scratch_write("mount/pod/memory.max", "536870912\n");
    scratch_write("mount/pod/cpu.max", "400000 100000\n");
    scratch_write("mount/pod/app/cpu.max", "150000 100000\n");
    check_limits(512 * MB, 2);
}

TEST(test_version_1_container_sees_its_group_as_the_root)
{
    scratch_write("self", "5:cpuset:/\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n");
    scratch_write("mount/memory/memory.limit_in_bytes", "1073741824\n");
    scratch_write("mount/cpu/cpu.cfs_quota_us", "-1\n");
    scratch_write("mount/cpu/cpu.cfs_period_us", "100000\n");
    check_limits(GB, SIZE_MAX);
    scratch_write("mount/cpu/cpu.cfs_quota_us", "300000\n");
    check_limits(GB, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_no_cgroup_is_no_limit),
        SCRATCH_TEST(test_version_2_takes_the_tightest_ancestor),
        SCRATCH_TEST(test_version_1_container_sees_its_group_as_the_root),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
