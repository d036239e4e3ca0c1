/* Child processes, shell quoting, durations and progress. */
#include "tests/unit/unit.h"
#include "tools/common/child.h"
#include "tools/common/duration.h"
#include "tools/common/progress.h"
#include "tools/common/shell.h"
#include <signal.h>

static ChildResult run_script(const char *script, ChildSpec spec)
{
    const char *argv[] = {"sh", "-c", script, nullptr};
    spec.argv = argv;
    ChildResult result;
    assert_true(child_run(&spec, &result, nullptr));
    return result;
}

/* An orphan stays a zombie where nothing reaps it. */
static bool is_dead(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid), *status = nullptr;
    return !g_file_get_contents(path, &status, nullptr, nullptr) || strstr(status, ") Z ");
}

static bool until_ready(const char *line, void *count)
{
    ++*(int *)count;
    return strcmp(line, "ready") != 0;
}

TEST(test_streams_and_exit_code_are_captured)
{
    g_auto(ChildResult) result = run_script("echo out; echo err >&2; exit 3", (ChildSpec){});
    assert_int_equal(result.end, CHILD_EXITED);
    assert_int_equal(result.code, 3);
    assert_string_equal(result.out->str, "out\n");
    assert_string_equal(result.err->str, "err\n");
    assert_true(result.peak_resident_bytes > 0);
    g_auto(ChildResult) merged = run_script("echo out; echo err >&2", (ChildSpec){.merges_streams = true});
    assert_string_equal(merged.out->str, "out\nerr\n");
}

TEST(test_signal_is_named)
{
    g_auto(ChildResult) result = run_script("kill -TERM $$", (ChildSpec){});
    g_autofree char *description = child_describe_end(&result);
    assert_string_equal(description, "killed by SIGTERM");
}

TEST(test_time_limit_ends_the_child)
{
    g_auto(ChildResult) result = run_script("sleep 170", (ChildSpec){.timeout_seconds = 0.05});
    assert_int_equal(result.end, CHILD_TIMED_OUT);
    assert_true(result.wall_seconds >= 0.05);
}

TEST(test_grandchild_does_not_outlive_the_child)
{
    g_auto(ChildResult) result = run_script("sleep 900 & printf $!", (ChildSpec){});
    assert_int_equal(result.end, CHILD_EXITED);
    while (!is_dead(result.out->str))
        g_usleep(1000);
}

TEST(test_watcher_sees_lines_and_can_stop_the_child)
{
    int count = 0;
    g_auto(ChildResult) result =
        run_script("echo a; printf rea; echo dy; sleep 900", (ChildSpec){.on_line = until_ready, .context = &count});
    assert_int_equal(result.end, CHILD_STOPPED_BY_CALLER);
    assert_int_equal(count, 2);
}

TEST(test_only_the_end_of_a_flood_is_kept)
{
    g_auto(ChildResult) result = run_script("head -c 9000000 /dev/zero; printf end", (ChildSpec){});
    assert_in_range(result.out->len, CHILD_KEPT_BYTES, 2 * CHILD_KEPT_BYTES);
    assert_string_equal(result.out->str + result.out->len - 3, "end");
}

TEST(test_missing_program_is_an_error)
{
    g_autoptr(GError) error = nullptr;
    ChildResult result;
    assert_false(child_run(&(ChildSpec){.argv = (const char *[]){"/no/such/vm", nullptr}}, &result, &error));
    assert_non_null(strstr(error->message, "/no/such/vm"));
}

TEST(test_shell_reads_joined_words_back)
{
    g_autofree char *command =
        shell_join((const char *[]){"printf", "<%s>", "-Xmx1g", "", "a b", "it's", "$HOME", "*", "~", "x\ny", nullptr});
    g_auto(ChildResult) result = run_script(command, (ChildSpec){});
    assert_string_equal(result.out->str, "<-Xmx1g><><a b><it's><$HOME><*><~><x\ny>");
    assert_non_null(strstr(command, " -Xmx1g "));
}

TEST(test_durations_are_read_with_their_units)
{
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {{"90", 90}, {"1.5s", 1.5}, {"250ms", 0.25}, {"2m", 120}, {"2min", 120}, {"1h30m", 5400}};
    double seconds;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(duration_parse(cases[i].text, &seconds));
        assert_float_equal(seconds, cases[i].seconds, 1e-6);
    }
    for (const char **bad = (const char *[]){"", "0", "-1", "s", "1x", "1,5s", "1h30", "inf", "1e3", nullptr}; *bad;
         bad++)
        assert_false(duration_parse(*bad, &seconds));
    g_autofree char *text = duration_format(185.2);
    assert_string_equal(text, "3 min 5 s");
}

TEST(test_pace_leaves_out_the_steps_of_an_earlier_process)
{
    Progress progress = progress_start(6, 10, 0);
    assert_true(progress_seconds_left(&progress) < 0);
    progress.start_micros -= 1000 * (gint64)G_USEC_PER_SEC;
    progress.done++;
    assert_float_equal(progress_seconds_left(&progress), 3000, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_streams_and_exit_code_are_captured),
        cmocka_unit_test(test_signal_is_named),
        cmocka_unit_test(test_time_limit_ends_the_child),
        cmocka_unit_test(test_grandchild_does_not_outlive_the_child),
        cmocka_unit_test(test_watcher_sees_lines_and_can_stop_the_child),
        cmocka_unit_test(test_only_the_end_of_a_flood_is_kept),
        cmocka_unit_test(test_missing_program_is_an_error),
        cmocka_unit_test(test_shell_reads_joined_words_back),
        cmocka_unit_test(test_durations_are_read_with_their_units),
        cmocka_unit_test(test_pace_leaves_out_the_steps_of_an_earlier_process),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
