/* remainder.h: the remainder of floating-point division (JVMS 6.5 drem). It is exact, so it serves floats too. */
#ifndef TENURE_BASE_REMAINDER_H
#define TENURE_BASE_REMAINDER_H
double float_remainder(double dividend, double divisor);
#endif
