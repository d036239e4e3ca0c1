/* remainder.c: fmod takes a step for each bit of the quotient, so it gets only the unusual cases. */
#include "base/remainder.h"
#include <math.h>
#include <stdint.h>

double float_remainder(double dividend, double divisor)
{
    double magnitude = fabs(dividend), step = fabs(divisor), quotient = magnitude / step;
    if (!(quotient < 0x1p52 && isfinite(step)))
        return fmod(dividend, divisor);
    /* Rounding can have raised the whole quotient by one, but no further. Either way the difference is a double. */
    double rest = fma(-(double)(int64_t)quotient, step, magnitude);
    return copysign(rest < 0 ? rest + step : rest, dividend);
}
