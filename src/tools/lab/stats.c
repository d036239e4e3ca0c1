#include "tools/lab/stats.h"
#include <math.h>
#include <stdlib.h>

/* Welford's update, which does not cancel. */
void sample_add(Sample *sample, double value)
{
    if (isnan(value))
        return;
    double from_old_mean = value - sample->mean;
    sample->mean += from_old_mean / ++sample->count;
    sample->squared_deviations += from_old_mean * (value - sample->mean);
}

/* P(|T| < sqrt(degrees) tan(angle)). For whole degrees of freedom it is a finite series in cos(angle). */
static double student_mass_within(double angle, int degrees)
{
    bool is_odd = degrees % 2;
    double cosine = cos(angle), sum = 0, term = is_odd ? cosine : 1;
    for (int power = is_odd; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_t_95(int degrees_of_freedom)
{
    double low = 0, high = M_PI_2;
    while (high - low > 1e-12) {
        double middle = (low + high) / 2;
        *(student_mass_within(middle, degrees_of_freedom) < 0.95 ? &low : &high) = middle;
    }
    return sqrt(degrees_of_freedom) * tan(low);
}

static double variance_of_mean(const Sample *sample)
{
    return sample->squared_deviations / (sample->count - 1) / sample->count;
}

double sample_margin(const Sample *sample)
{
    return sample->count < 2 ? NAN : student_t_95(sample->count - 1) * sqrt(variance_of_mean(sample));
}

double sample_difference_margin(const Sample *a, const Sample *b)
{
    if (a->count < 2 || b->count < 2)
        return NAN;
    double of_a = variance_of_mean(a), of_b = variance_of_mean(b), variance = of_a + of_b;
    if (variance == 0)
        return 0;
    double degrees = variance * variance / (of_a * of_a / (a->count - 1) + of_b * of_b / (b->count - 1));
    return student_t_95((int)(degrees + 1e-9)) * sqrt(variance); /* rounding down can only widen the interval */
}

bool sample_differs(const Sample *a, const Sample *b)
{
    return fabs(a->mean - b->mean) > sample_difference_margin(a, b);
}

double percentile_of_sorted(const double *values, size_t count, double percent)
{
    double rank = ceil(percent * (double)count / 100 - 1e-7); /* 99.9 is not exact in binary */
    return values[rank < 1 ? 0 : (size_t)rank - 1];
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
}
