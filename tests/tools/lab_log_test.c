/* tenure-lab's reading of GC logs. Those in ../lab/logs are of ../lab/Job.java; awk added up the figures below. */
#include "tests/unit/unit.h"
#include "tools/lab/figures.h"
#include "tools/lab/log_files.h"
#include "tools/lab/log_summary.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"
#include <glib/gstdio.h>
#include <math.h>
#include <utime.h>

static const struct {
    const char *name;
    size_t pauses;
    double total_millis, longest_millis;
} real_logs[] = {
    {"g1-17", 12, 60.000, 12.911},       {"g1-25", 9, 22.415, 4.957},       {"parallel-17", 20, 118.025, 17.888},
    {"parallel-25", 19, 42.970, 15.616}, {"serial-17", 11, 74.407, 16.491}, {"serial-25", 11, 17.657, 5.324},
    {"tenure", 9, 6.195, 2.660},
};

static char *folder;

static char *real_log(size_t index)
{
    g_autofree char *path = g_strdup_printf("../lab/logs/%s.log", real_logs[index].name);
    char *text;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    return text;
}

static void put(const char *name, const char *text, gssize length, time_t modified)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    g_unlink(path); /* GLib does not truncate */
    assert_true(g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    assert_int_equal(utime(path, &(struct utimbuf){modified, modified}), 0);
}

/* Reads gc.log and its archives, and deletes them. */
static GcLog *read_folder(GError **error)
{
    g_autofree char *path = g_build_filename(folder, "gc.log", nullptr);
    g_autoptr(GPtrArray) paths = log_files_with_archives(path);
    GcLog *log = gc_log_read((const char **)paths->pdata, error);
    for (guint i = 0; i < paths->len; i++)
        g_unlink(paths->pdata[i]);
    return log;
}

static GcLog *read_text(const char *text)
{
    put("gc.log", text, -1, 0);
    GcLog *log = read_folder(nullptr);
    assert_non_null(log);
    return log;
}

/* All that is said about a log, which it frees. */
static char *everything_in(GcLog *read)
{
    g_autoptr(GcLog) log = read;
    Figures figures = figures_of(log);
    g_autoptr(GPtrArray) summary = log_summary(log, &figures);
    for (int age = 1; age <= 3; age++)
        strings_add(summary, "%.0f %.0f", log->cohorts[age].bytes, log->cohorts[age].survived_bytes);
    return g_strjoinv("\n", (char **)summary->pdata);
}

static void assert_reads_as(GcLog *log, const char *clean_text)
{
    g_autofree char *actual = everything_in(log), *expected = everything_in(read_text(clean_text));
    assert_string_equal(actual, expected);
}

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, nullptr);
    char *result = g_regex_replace(regex, text, -1, 0, replacement, 0, nullptr);
    assert_string_not_equal(result, text);
    return result;
}

TEST(test_real_logs_give_the_figures_of_their_lines)
{
    for (size_t i = 0; i < G_N_ELEMENTS(real_logs); i++) {
        g_autofree char *text = real_log(i);
        g_autoptr(GcLog) log = read_text(text);
        Figures figures = figures_of(log);
        assert_int_equal(figures.pauses.count, real_logs[i].pauses);
        assert_int_equal(figures.kind_counts[PAUSE_FULL], 1);
        assert_float_equal(figures.pauses.total_seconds * 1e3, real_logs[i].total_millis, 1e-4);
        assert_float_equal(figures.pauses.longest_seconds * 1e3, real_logs[i].longest_millis, 1e-4);
        assert_in_range(figures.allocated_bytes / MEGABYTE, 40, 56); /* of 120,000 arrays of 420 bytes */
        assert_in_range(figures.promoted_bytes / MEGABYTE, 1, 10);
        assert_int_equal(log->age_table_count > 0, !strstr(real_logs[i].name, "parallel"));
        assert_int_equal(log->notes->len, 0);
    }
}

TEST(test_logs_as_people_have_them_read_the_same)
{
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"([0-9])\\.([0-9]{3}m?s)", "\\1,\\2"},
        {"\n\\z", ""},
        {"\\A", "\xEF\xBB\xBF"},
        {"\n", "\nGC(7) Pause Young, it said; [9.999s] Using cache\n\n"},
        {"^\\[", "copied [3/4]..."
                 "["},
        {"^\\[", "2027-01-04T10:00:00.000000001Z stdout F ["},
        {"^\\[", "[2027-01-04T10:00:00.000+0100]["},
        {"^\\[0\\.([0-9]+)s\\]", "[1800000000000ms][\\1ms ][host-1][4242][4243]"},
        {"s\\]\\[.*?\\] ", "s] "},
        {"^.*Pause.*ms\n", "\\0\\0"},
        {"^.*Pause.*ms\n", "[0.001s][info][gc] GC(3) Pause Young (Allo\\0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(real_logs); i++) {
        g_autofree char *text = real_log(i);
        for (size_t k = 0; k < G_N_ELEMENTS(changes); k++) {
            g_autofree char *changed = replace(text, changes[k][0], changes[k][1]);
            assert_reads_as(read_text(changed), text);
        }
    }
}

TEST(test_each_clock_gives_the_same_span)
{
    static const char *const clocks[] = {"[2027-01-04T10:00:00.\\1+0100]", "[2027-01-04T10:00:00,\\1-0800]",
                                         "[1800000000\\1ms]", "[77\\g<1>000000ns]"};
    g_autofree char *text = real_log(0);
    g_autoptr(GcLog) by_uptime = read_text(text);
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        g_autofree char *changed = replace(text, "^\\[0\\.([0-9]+)s\\]", clocks[i]);
        g_autoptr(GcLog) log = read_text(changed);
        assert_true(log->has_times);
        assert_float_equal(figures_of(log).span_seconds, figures_of(by_uptime).span_seconds, 1e-5);
    }
}

TEST(test_log_without_decorators_gives_pauses_but_no_rates)
{
    g_autofree char *text = real_log(0), *bare = replace(text, "^.*?\\] ", "");
    g_autoptr(GcLog) log = read_text(bare);
    assert_float_equal(figures_of(log).pauses.total_seconds * 1e3, real_logs[0].total_millis, 1e-4);
    assert_true(isnan(figures_of(log).span_seconds));
    assert_non_null(strstr(log->notes->pdata[0], "no times"));
}

TEST(test_line_that_is_cut_off_does_not_count)
{
    g_autofree char *text = real_log(1);
    const char *line = g_strrstr(text, "[gc      ] GC("), *end = strchr(line, '\n');
    while (line[-1] != '\n')
        line--;
    g_autofree char *whole_lines = g_strndup(text, line - text);
    for (const char *cut = line; cut < end; cut++) {
        put("gc.log", text, cut - text, 0);
        assert_reads_as(read_folder(nullptr), whole_lines);
    }
}

/* Cuts the text at random lines. The last piece is gc.log, and the others go round a ring of archives. */
static void rotate(const char *text, uint64_t *seed, int first_number, time_t modified)
{
    g_autoptr(GPtrArray) pieces = strings_new();
    for (const char *start = text, *end; *start; start = end) {
        end = start;
        for (uint32_t lines = 1 + random_below(seed, 40); lines && *end; lines--)
            end = strchr(end, '\n') + 1;
        strings_add(pieces, "%.*s", (int)(end - start), start);
    }
    guint archives = pieces->len - 1, turn = random_below(seed, 100);
    for (guint i = 0; i < archives; i++) {
        g_autofree char *name = g_strdup_printf("gc.log.%u", first_number + (i + turn) % archives);
        put(name, pieces->pdata[i], -1, modified ? modified + i : 1 + random_below(seed, 3));
    }
    put("gc.log", pieces->pdata[archives], -1, modified + archives);
}

TEST(test_rotated_log_reads_the_same_whatever_the_files_dates)
{
    uint64_t seed = 3;
    for (int round = 0; round < 280; round++) {
        g_autofree char *text = real_log(round % G_N_ELEMENTS(real_logs));
        rotate(text, &seed, 0, round % 2 ? 1000 : 0);
        assert_reads_as(read_folder(nullptr), text);
    }
}

TEST(test_archives_of_an_earlier_run_are_left_out)
{
    uint64_t seed = 5;
    for (size_t i = 0; i < G_N_ELEMENTS(real_logs) * 10; i++) {
        size_t index = i % G_N_ELEMENTS(real_logs);
        g_autofree char *text = real_log(index), *earlier = replace(text, "[0-9]ms$", "0ms");
        rotate(earlier, &seed, 100, 1000);
        rotate(text, &seed, 0, 2000);
        g_autoptr(GcLog) log = read_folder(nullptr);
        assert_float_equal(figures_of(log).pauses.total_seconds * 1e3, real_logs[index].total_millis, 1e-4);
    }
}

#define YOUNG(id, time) "[" #time "s] GC(" #id ") Pause Young (Allocation Failure) 9M->1M(20M) 1.000ms\n"

TEST(test_files_joined_in_the_order_of_their_names_read_the_same)
{
    assert_reads_as(
        read_text(YOUNG(5, 6.0) YOUNG(6, 7.0) YOUNG(3, 4.0) YOUNG(4, 5.0) YOUNG(0, 1.0) YOUNG(1, 2.0) YOUNG(2, 3.0)),
        YOUNG(0, 1.0) YOUNG(1, 2.0) YOUNG(2, 3.0) YOUNG(3, 4.0) YOUNG(4, 5.0) YOUNG(5, 6.0) YOUNG(6, 7.0));
}

TEST(test_what_is_left_out_or_missing_is_said)
{
    g_autoptr(GcLog) twice =
        read_text("[0.1s] Using G1\n" YOUNG(0, 1.0) YOUNG(1, 2.0) "[0.1s] Using G1\n" YOUNG(0, 1.5));
    assert_int_equal(twice->pauses->len, 1);
    assert_non_null(strstr(twice->notes->pdata[0], "2 pauses from other runs"));
    g_autoptr(GcLog) holed = read_text(YOUNG(40, 1.0) YOUNG(90, 2.0));
    assert_int_equal(holed->pauses->len, 2);
    assert_non_null(strstr(holed->notes->pdata[0], "begins at collection 40"));
    assert_non_null(strstr(holed->notes->pdata[1], "missing in 1 place"));
}

TEST(test_full_pause_inside_a_young_one_counts_once)
{
    g_autoptr(GcLog) log =
        read_text(YOUNG(0, 1.0) "[2.0s] GC(2) Pause Full (Allocation Failure) 9M->5M(20M) 30.000ms\n"
                                "[2.0s] GC(1) Pause Young (Allocation Failure) 9M->5M(20M) 32.000ms\n");
    assert_float_equal(figures_of(log).pauses.total_seconds, 0.033, 1e-6);
}

TEST(test_survival_counts_only_the_ages_whose_fate_shows)
{
    g_autoptr(GcLog) log = read_text("[1.0s] GC(0) - age   1: 1000 bytes, 1000 total\n" YOUNG(
        0, 1.0) "[2.0s] GC(1) - age   1:  600 bytes,  600 total\n"
                "[2.0s] GC(1) - age   2:  250 bytes,  850 total\n" YOUNG(
                    1, 2.0) "[3.0s] GC(2) - age   1:  800 bytes,  800 total\n" YOUNG(2, 3.0));
    assert_int_equal(log->cohorts[1].bytes / log->age_table_count, 800);
    assert_float_equal(log->cohorts[1].survived_bytes / log->cohorts[1].followed_bytes, 0.25, 1e-6);
    assert_int_equal(log->cohorts[2].followed_bytes, 0);
}

TEST(test_sites_and_dead_slots_keep_their_names)
{
    g_autoptr(GcLog) log = read_text(YOUNG(
        0, 1.0) "[2.0s][info][gc,sites] Site allocated=900 survived=80 promoted=7 class=[[B at=a.B.<init>(B.java:12)\n"
                "[2.0s][info][gc,deadslots] Dead bytes=64 variable=big at=a.B.run(Unknown Source)\n"
                "[2.0s][info][gc,sites] Site allocated=1 survived=1 promoted=1 class=a.C at=a.C.ma");
    assert_int_equal(log->sites->len, 1);
    const AllocationSite *site = (AllocationSite *)log->sites->data;
    assert_true(site->allocated_bytes == 900 && site->survived_bytes == 80 && site->promoted_bytes == 7);
    assert_string_equal(site->class_name, "byte[][]");
    assert_string_equal(site->place, "a.B.<init>(B.java:12)");
    assert_string_equal(((DeadSlot *)log->dead_slots->data)->variable, "big");
}

TEST(test_logs_that_cannot_be_read_are_named)
{
    g_autoptr(GString) newest_first = g_string_new(nullptr);
    for (int id = 20000; id >= 0; id--)
        g_string_append_printf(newest_first, "GC(%d) Pause Young 9M->1M(20M) 1.000ms\n", id);
    const char *const cases[][2] = {
        {"[0.1s][info][gc] Using Shenandoah\n", "collector that is not read"},
        {"0.3: [GC (Allocation Failure)  8704K->1024K(31744K), 0.0021 secs]\n", "Java 8"},
        {newest_first->str, "out of order"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        put("gc.log", cases[i][0], -1, 0);
        assert_null(read_folder(&error));
        assert_non_null(strstr(error->message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_real_logs_give_the_figures_of_their_lines),
        cmocka_unit_test(test_logs_as_people_have_them_read_the_same),
        cmocka_unit_test(test_each_clock_gives_the_same_span),
        cmocka_unit_test(test_log_without_decorators_gives_pauses_but_no_rates),
        cmocka_unit_test(test_line_that_is_cut_off_does_not_count),
        cmocka_unit_test(test_rotated_log_reads_the_same_whatever_the_files_dates),
        cmocka_unit_test(test_archives_of_an_earlier_run_are_left_out),
        cmocka_unit_test(test_files_joined_in_the_order_of_their_names_read_the_same),
        cmocka_unit_test(test_what_is_left_out_or_missing_is_said),
        cmocka_unit_test(test_full_pause_inside_a_young_one_counts_once),
        cmocka_unit_test(test_survival_counts_only_the_ages_whose_fate_shows),
        cmocka_unit_test(test_sites_and_dead_slots_keep_their_names),
        cmocka_unit_test(test_logs_that_cannot_be_read_are_named),
    };
    folder = g_dir_make_tmp(nullptr, nullptr);
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    g_rmdir(folder);
    return failed;
}
