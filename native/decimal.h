/* decimal.h: numbers in decimal, as Java prints them. The text is Latin-1. */
#ifndef TENURE_NATIVE_DECIMAL_H
#define TENURE_NATIVE_DECIMAL_H
#include "base/bytes.h"

enum { MOST_DECIMAL_CHARS = 32 };

static inline uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* A bit is worth 1233/4096 of a digit, which leaves one comparison to make. */
static inline int32_t decimal_length(int64_t value)
{
    static const uint64_t powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    uint64_t magnitude = magnitude_of(value) | 1;
    int32_t fewer = (64 - __builtin_clzll(magnitude)) * 1233 >> 12;
    return (value < 0) + fewer + (magnitude >= powers[fewer]);
}

/* Writes it in Latin-1, to end at `end`. */
static inline void decimal_write(int64_t value, uint8_t *end)
{
#define PAIRS_FROM(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
    static const char pairs[] = PAIRS_FROM("0") PAIRS_FROM("1") PAIRS_FROM("2") PAIRS_FROM("3") PAIRS_FROM("4")
        PAIRS_FROM("5") PAIRS_FROM("6") PAIRS_FROM("7") PAIRS_FROM("8") PAIRS_FROM("9");
    uint64_t magnitude = magnitude_of(value);
    for (; magnitude >= 10; magnitude /= 100) {
        end -= 2;
        *(Bytes2 *)end = ((const Bytes2 *)pairs)[magnitude % 100];
    }
    if (magnitude || !value)
        *--end = (uint8_t)('0' + magnitude);
    if (value < 0)
        *--end = '-';
}

/* Writes a double, or a float if `precision` is FLT_MANT_DIG, from the start of `text`, and returns the length.
 * Returns 0 if the value is left to Java. */
int32_t decimal_write_real(double value, int precision, uint8_t text[MOST_DECIMAL_CHARS]);
#endif
