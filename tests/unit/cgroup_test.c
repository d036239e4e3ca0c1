/* cgroup_test.c: limits, read from made-up trees of control groups. */
#include "base/cgroup.h"
#include "scratch_folder.h"

static void check_limits(size_t memory_bytes, size_t processors)
{
    CgroupLimits limits = cgroup_read_limits("self", "mounts");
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
    scratch_write("mounts", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                            "30 20 0:26 / mount rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n");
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
    scratch_write("mounts", "31 20 0:27 /docker/abc mount/cpuset ro - cgroup cgroup rw,cpuset\n"
                            "32 20 0:28 /docker/abc mount/memory ro - cgroup cgroup rw,memory\n"
                            "33 20 0:29 /docker/abc mount/cpu ro - cgroup cgroup rw,cpuacct,cpu\n");
    scratch_write("mount/memory/memory.limit_in_bytes", "1073741824\n");
    scratch_write("mount/cpu/cpu.cfs_quota_us", "-1\n");
    scratch_write("mount/cpu/cpu.cfs_period_us", "100000\n");
    check_limits(GB, SIZE_MAX);
    scratch_write("mount/cpu/cpu.cfs_quota_us", "300000\n");
    check_limits(GB, 3);
}

TEST(test_version_1_knows_the_limit_of_a_hidden_ancestor)
{
    scratch_write("self", "4:memory:/task/container\n");
    scratch_write("mounts", "32 20 0:28 /task/container memory ro - cgroup cgroup rw,memory\n");
    scratch_write("memory/memory.limit_in_bytes", "9223372036854771712\n");
    scratch_write("memory/memory.stat", "cache 0\nhierarchical_memory_limit 268435456\nhierarchical_memsw_limit 1\n");
    check_limits(256 * MB, SIZE_MAX);
}

TEST(test_a_group_is_found_below_the_root_of_its_mount)
{
    scratch_write("self", "0::/lxc\\x2d1/service\n");
    scratch_write("mounts", "29 20 0:26 /lxc other rw - cgroup2 none rw\n"
                            "30 20 0:26 /lxc\\134x2d1 my\\040groups rw - cgroup2 none rw\n");
    scratch_write("other/memory.max", "4096\n");
    scratch_write("my groups/memory.max", "1073741824\n");
    scratch_write("my groups/service/memory.max", "134217728\n");
    check_limits(128 * MB, SIZE_MAX);
}

TEST(test_a_group_outside_the_namespace_takes_no_limit_from_it)
{
    scratch_write("self", "0::/../sibling\n");
    scratch_write("mounts", "30 20 0:26 / mount rw - cgroup2 none rw\n");
    scratch_write("mount/memory.max", "4096\n");
    check_limits(SIZE_MAX, SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_no_cgroup_is_no_limit),
        SCRATCH_TEST(test_version_2_takes_the_tightest_ancestor),
        SCRATCH_TEST(test_version_1_container_sees_its_group_as_the_root),
        SCRATCH_TEST(test_version_1_knows_the_limit_of_a_hidden_ancestor),
        SCRATCH_TEST(test_a_group_is_found_below_the_root_of_its_mount),
        SCRATCH_TEST(test_a_group_outside_the_namespace_takes_no_limit_from_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
