/* options_test.c: flags and the other options. */
#include "diag/vm_option.h"
#include "runtime/flag_option.h"
#include "runtime/options.h"
#include "unit.h"
#include <stdlib.h>
#include <string.h>

#define PARSE(...) options_parse((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), false)

TEST(test_sizes_take_units_and_refuse_overflow)
{
    size_t size;
    assert_true(parse_size("3G", &size) && size == 3 * GB);
    assert_true(parse_size("010k", &size) && size == 10 * KB);
    assert_true(parse_size("0x10", &size) && size == 16);
    static const char *const bad[] = {"", "k", "-1", " 1", "1.5g", "1mb", "16777216t", "18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_size(bad[i], &size));
}

TEST(test_later_sources_override_earlier_ones)
{
    setenv("JAVA_TOOL_OPTIONS", " -Da='x y'z -Db=1\t-Xss512k", true);
    setenv("_JAVA_OPTIONS", "-Dc=3", true);
    assert_true(PARSE("-Db=2=2", "-Dc=2", "-Dd", "-Xmx1g", "-Djava.class.path=."));
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    assert_string_equal(options_property("a"), "x yz");
    assert_string_equal(options_property("b"), "2=2");
    assert_string_equal(options_property("c"), "3");
    assert_string_equal(options_property("d"), "");
    assert_int_equal(flags.ThreadStackSize, 512);
    assert_int_equal(flag_origin(FLAG_ThreadStackSize), ORIGIN_ENVIRONMENT);
    assert_int_equal(flag_origin(FLAG_MaxHeapSize), ORIGIN_COMMAND_LINE);
    assert_int_equal(options.vm_arguments.count, 8);
}

TEST(test_module_options_become_numbered_properties)
{
    assert_true(PARSE("--add-opens=m/p=n", "--add-opens=m/q=n", "--patch-module=m=a:b", "--module-path=mods"));
    assert_string_equal(options_property("jdk.module.addopens.0"), "m/p=n");
    assert_string_equal(options_property("jdk.module.addopens.1"), "m/q=n");
    assert_string_equal(options_property("jdk.module.patch.0"), "m=a:b");
    assert_string_equal(options_property("jdk.module.path"), "mods");
    assert_string_equal(options.patches.items[0].path, "a:b");
}

TEST(test_flag_table_shows_values_and_origins)
{
    flags.InitialHeapSize = 8 * MB;
    TEXT(table);
    vm_options_print_table(&table);
    assert_non_null(strstr(table.chars, "\n   size_t InitialHeapSize                          = 8388608           "
                                        "                        {product} {ergonomic}\n"));
}

TEST(test_bad_flags_name_their_fault)
{
    static const char *const cases[][2] = {
        {"+VerifyAftrGC", "Unrecognized VM option 'VerifyAftrGC'\nDid you mean 'VerifyAfterGC'?"},
        {"+Zzz", "Unrecognized VM option 'Zzz'"},
        {"VerifyAfterGC", "write -XX:+VerifyAfterGC or -XX:-VerifyAfterGC"},
        {"+MaxHeapSize", "takes a size"},
        {"GCStressInterval=-1", "not negative"},
        {"MaxRAMPercentage=nan", "takes a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TEXT(problem);
        assert_false(flag_option_apply(cases[i][0], ORIGIN_COMMAND_LINE, &problem));
        assert_non_null(strstr(problem.chars, cases[i][1]));
    }
}

TEST(test_only_unknown_options_can_be_ignored)
{
    assert_false(PARSE("-Xnonsense"));
    assert_false(PARSE("-Xss1k"));
    assert_true(PARSE("-Xnonsense", "-XX:+Nonsense", "-Xss0", "-XX:+IgnoreUnrecognizedVMOptions"));
    assert_int_equal(flags.ThreadStackSize, 1024);
    assert_false(PARSE("-XX:+IgnoreUnrecognizedVMOptions", "-Xmx0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sizes_take_units_and_refuse_overflow),
        cmocka_unit_test(test_later_sources_override_earlier_ones),
        cmocka_unit_test(test_module_options_become_numbered_properties),
        cmocka_unit_test(test_flag_table_shows_values_and_origins),
        cmocka_unit_test(test_bad_flags_name_their_fault),
        cmocka_unit_test(test_only_unknown_options_can_be_ignored),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
