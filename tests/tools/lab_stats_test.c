/* tenure-lab's statistics, against printed tables and against brute force. */
#include "tests/unit/unit.h"
#include "tools/lab/figures.h"
#include "tools/lab/stats.h"
#include <math.h>

static Sample sample_of(const double *values, size_t count)
{
    Sample sample = {};
    for (size_t i = 0; i < count; i++)
        sample_add(&sample, values[i]);
    return sample;
}

#define SAMPLE(...) sample_of((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

TEST(test_t_agrees_with_the_table)
{
    static const double table[][2] = {{1, 12.706}, {2, 4.303},  {3, 3.182},   {4, 2.776},
                                      {9, 2.262},  {30, 2.042}, {1000, 1.962}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        assert_float_equal(student_t_95((int)table[i][0]), table[i][1], 0.0006);
}

TEST(test_interval_of_a_mean)
{
    Sample sample = SAMPLE(1e9 + 1, NAN, 1e9 + 2, 1e9 + 3);
    assert_int_equal(sample.count, 3);
    assert_true(sample.mean == 1e9 + 2);
    assert_float_equal(sample_margin(&sample), 4.303 / sqrt(3), 0.001);
}

TEST(test_one_value_has_no_interval_and_proves_no_difference)
{
    Sample one = SAMPLE(1), far = SAMPLE(100, 101, 102);
    assert_true(isnan(sample_margin(&one)));
    assert_false(sample_differs(&one, &far));
}

TEST(test_difference_is_judged_by_the_spread)
{
    Sample base = SAMPLE(1, 2, 3), near = SAMPLE(3, 4, 5), far = SAMPLE(4, 5, 6), flat = SAMPLE(7, 7);
    assert_float_equal(sample_difference_margin(&base, &near), 2.776 * sqrt(2.0 / 3), 0.001);
    assert_false(sample_differs(&base, &near));
    assert_true(sample_differs(&base, &far));
    assert_float_equal(sample_difference_margin(&base, &flat), sample_margin(&base), 1e-6);
    assert_false(sample_differs(&flat, &flat));
}

TEST(test_noise_passes_for_a_difference_about_once_in_twenty)
{
    uint64_t seed = 1;
    int alarms = 0;
    for (int trial = 0; trial < 4000; trial++) {
        Sample samples[2] = {{0}};
        for (int i = 0; i < 12; i++)
            sample_add(&samples[i % 2],
                       random_below(&seed, 1000) + random_below(&seed, 1000) + random_below(&seed, 1000));
        alarms += sample_differs(&samples[0], &samples[1]);
    }
    assert_in_range(alarms, 120, 240);
}

TEST(test_percentiles_are_by_nearest_rank)
{
    double values[1000];
    for (int i = 0; i < 1000; i++)
        values[i] = 1000 - i;
    sort_doubles(values, 1000);
    static const double ranks[][2] = {{0, 1}, {50, 500}, {99, 990}, {99.9, 999}, {99.99, 1000}, {100, 1000}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
        assert_int_equal(percentile_of_sorted(values, 1000, ranks[i][0]), ranks[i][1]);
    assert_int_equal(percentile_of_sorted(values, 3, 50), 2);
}

enum { TICKS = 200 };

static double least_share_by_counting(const bool *is_paused, int window)
{
    int most = 0;
    for (int start = 0; start + window <= TICKS; start++) {
        int paused = 0;
        for (int tick = start; tick < start + window; tick++)
            paused += is_paused[tick];
        most = MAX(most, paused);
    }
    return 1 - (double)most / window;
}

TEST(test_utilisation_agrees_with_trying_every_window)
{
    uint64_t seed = 7;
    for (int round = 0; round < 200; round++) {
        g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(Pause));
        bool is_paused[TICKS] = {false};
        for (int tick = (int)random_below(&seed, 30), length;
             tick + (length = 1 + (int)random_below(&seed, 12)) <= TICKS;
             tick += length + (int)random_below(&seed, 40)) {
            memset(is_paused + tick, true, length);
            g_array_append_vals(pauses, &(Pause){.line.seconds = length, .end_seconds = tick + length}, 1);
        }
        GcLog log = {.has_times = true, .end_seconds = TICKS, .pauses = pauses};
        double windows[] = {1, 5, 13, 40, 150, TICKS}, shares[G_N_ELEMENTS(windows)];
        figures_utilisation(&log, windows, G_N_ELEMENTS(windows), shares);
        for (size_t i = 0; i < G_N_ELEMENTS(windows); i++)
            assert_float_equal(shares[i], least_share_by_counting(is_paused, (int)windows[i]), 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_t_agrees_with_the_table),
        cmocka_unit_test(test_interval_of_a_mean),
        cmocka_unit_test(test_one_value_has_no_interval_and_proves_no_difference),
        cmocka_unit_test(test_difference_is_judged_by_the_spread),
        cmocka_unit_test(test_noise_passes_for_a_difference_about_once_in_twenty),
        cmocka_unit_test(test_percentiles_are_by_nearest_rank),
        cmocka_unit_test(test_utilisation_agrees_with_trying_every_window),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
