/* arithmetic.h: the conversions where Java differs from C: they saturate, and NaN gives 0 (JVMS 6.5 d2i). */
#ifndef TENURE_INTERP_ARITHMETIC_H
#define TENURE_INTERP_ARITHMETIC_H
#include "base/defs.h"
#include <math.h>

static inline int32_t double_to_int(double value)
{
    if (LIKELY(fabs(value) < 0x1p31))
        return (int32_t)value;
    return isnan(value) ? 0 : value < 0 ? INT32_MIN : INT32_MAX;
}

static inline int64_t double_to_long(double value)
{
    if (LIKELY(fabs(value) < 0x1p63))
        return (int64_t)value;
    return isnan(value) ? 0 : value < 0 ? INT64_MIN : INT64_MAX;
}
#endif
