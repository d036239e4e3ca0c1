/* log_test.c: the grammar of -Xlog, the format of lines, and rotation. */
#include "base/clock.h"
#include "base/log.h"
#include "scratch_folder.h"
#include <regex.h>

/* Replaces every earlier setting. */
static void configure(const char *setting)
{
    TEXT(problem);
    assert_true(log_configure("disable", &problem));
    assert_true(log_configure(setting, &problem));
}

TEST(test_selection_is_exact_unless_it_has_a_wildcard)
{
    configure("gc");
    assert_int_equal(log_levels[LOG_GC], LEVEL_INFO);
    assert_int_equal(log_levels[LOG_GC_HEAP], LEVEL_OFF);
    configure("gc*=debug,heap+gc=off,gc+ref*=trace,class");
    assert_int_equal(log_levels[LOG_GC], LEVEL_DEBUG);
    assert_int_equal(log_levels[LOG_GC_START], LEVEL_DEBUG);
    assert_int_equal(log_levels[LOG_GC_HEAP], LEVEL_OFF);
    assert_int_equal(log_levels[LOG_CLASS_LOAD], LEVEL_OFF);
    configure("");
    assert_int_equal(log_levels[LOG_CLASS_LOAD], LEVEL_INFO);
}

TEST(test_columns_widen_and_levels_filter)
{
    configure("gc*:file=\"a:b.log\":tags,level");
    LOG(LOG_GC, LEVEL_INFO, "one");
    LOG(LOG_GC_HEAP, LEVEL_WARNING, "%d", 2);
    LOG(LOG_GC, LEVEL_DEBUG, "unwanted");
    LOG(LOG_GC, LEVEL_INFO, "three");
    assert_string_equal(scratch_read("a:b.log"), "[info][gc] one\n[warning][gc,heap] 2\n[info   ][gc     ] three\n");
}

TEST(test_decorations_have_hotspots_formats)
{
    clock_start();
    configure("gc:%p.log:t,utc,u,tm,um,tn,un,p,ti");
    LOG(LOG_GC, LEVEL_INFO, "x");
    TEXT(path);
    text_printf(&path, "%d.log", getpid());
    regex_t pattern;
    regcomp(&pattern,
            "^(\\[[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}[-+][0-9]{4}]){2}\\[[0-9]+\\.[0-9]{3}s]"
            "(\\[[0-9]+ms]){2}(\\[[0-9]+ns]){2}(\\[[0-9]+]){2} x\n$",
            REG_EXTENDED);
    assert_int_equal(regexec(&pattern, scratch_read(path.chars), 0, nullptr, 0), 0);
    regfree(&pattern);
}

TEST(test_rotation_archives_the_old_file_then_wraps)
{
    scratch_write("gc.log", "earlier run\n");
    configure("gc:file=gc.log:none:filecount=2,filesize=8");
    assert_string_equal(scratch_read("gc.log.0"), "earlier run\n");
    for (int i = 0; i < 5; i++)
        LOG(LOG_GC, LEVEL_INFO, "no%d", i);
    assert_string_equal(scratch_read("gc.log.1"), "no0\nno1\n");
    assert_string_equal(scratch_read("gc.log.0"), "no2\nno3\n");
    assert_string_equal(scratch_read("gc.log"), "no4\n");
}

TEST(test_file_behind_a_link_is_added_to)
{
    scratch_write("app.log", "earlier run\n");
    assert_int_equal(symlink("app.log", "link.log"), 0);
    configure("gc:file=link.log:none");
    LOG(LOG_GC, LEVEL_INFO, "this run");
    assert_string_equal(scratch_read("app.log"), "earlier run\nthis run\n");
}

TEST(test_bad_settings_name_their_fault)
{
    static const char *const cases[][2] = {
        {"gc+colour", "Invalid tag 'colour' in log selection."},
        {"gc,", "Invalid tag '' in log selection."},
        {"gc=loud", "Invalid level 'loud' in log selection."},
        {"gc::moon", "Invalid decorator 'moon'."},
        {"gc:x.log::size=1", "Invalid option 'size' for log file output."},
        {"gc:x.log::filecount=many", "Invalid value 'many' for filecount."},
        {"gc:file=missing/x.log", "Error opening log file 'missing/x.log': No such file or directory"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TEXT(problem);
        assert_false(log_configure(cases[i][0], &problem));
        assert_string_equal(problem.chars, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_selection_is_exact_unless_it_has_a_wildcard),
        SCRATCH_TEST(test_columns_widen_and_levels_filter),
        SCRATCH_TEST(test_decorations_have_hotspots_formats),
        SCRATCH_TEST(test_rotation_archives_the_old_file_then_wraps),
        SCRATCH_TEST(test_file_behind_a_link_is_added_to),
        SCRATCH_TEST(test_bad_settings_name_their_fault),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
