/* stats.h: means, confidence intervals and percentiles. Every interval is two-sided, at 95%. */
#ifndef TENURE_TOOLS_LAB_STATS_H
#define TENURE_TOOLS_LAB_STATS_H
#include <stddef.h>

/* All zeros is an empty sample. */
typedef struct {
    int count;
    double mean, squared_deviations;
} Sample;

/* NaN stands for a figure that was not measured, and is left out. */
void sample_add(Sample *sample, double value);

/* Half the width of the mean's interval, by Student's t; NaN for fewer than two values. */
double sample_margin(const Sample *sample);

/* The same for the difference of two means, by Welch's method. */
double sample_difference_margin(const Sample *a, const Sample *b);

/* Whether the interval of the difference leaves out zero. */
bool sample_differs(const Sample *a, const Sample *b);

/* The t that |T| exceeds with probability 0.05. */
double student_t_95(int degrees_of_freedom);

/* By nearest rank: the least value that `percent` of the values do not exceed. `count` is not 0. */
double percentile_of_sorted(const double *values, size_t count, double percent);

void sort_doubles(double *values, size_t count);
#endif
