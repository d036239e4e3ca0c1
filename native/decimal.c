/* decimal.c: the digits of doubles and floats of everyday size. */
#include "native/decimal.h"
#include "object/handle.h"
#include <float.h>
#include <math.h>

/* Below this, JDK 17's arithmetic can overflow, and its digits are then not always the fewest that identify the value.
 */
static const double least_real = 0x1p-7, least_with_exponent = 1e7;

enum { FRACTION_BITS = 60 };

/* Digits are taken from a fixed-point fraction until rounding down or up there stays within half a unit in the last
 * place of the value. If both would, the nearer is taken, or the even one. */
int32_t decimal_write_real(double value, int precision, uint8_t text[MOST_DECIMAL_CHARS])
{
    const uint64_t one = UINT64_C(1) << FRACTION_BITS;
    double magnitude = fabs(value);
    if (!(magnitude < least_with_exponent) || (magnitude < least_real && magnitude != 0))
        return 0;
    int64_t whole = (int64_t)magnitude;
    int32_t length = !!signbit(value) + decimal_length(whole);
    text[0] = '-';
    decimal_write(whole, text + length);
    text[length++] = '.';
    int exponent = (int)(slot_of_double(MAX(magnitude, least_real)).bits >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1);
    uint64_t rest = (uint64_t)(int64_t)((magnitude - (double)whole) * (double)one);
    for (uint64_t margin = UINT64_C(10) << (FRACTION_BITS + exponent - precision);; margin *= 10) {
        uint64_t digit = rest * 10 / one;
        rest = rest * 10 % one;
        bool down_fits = rest < margin, up_fits = one - rest < margin;
        if (down_fits || up_fits) {
            text[length] = (uint8_t)('0' + digit + (up_fits && (!down_fits || rest + digit % 2 > one / 2)));
            return length + 1;
        }
        text[length++] = (uint8_t)('0' + digit);
    }
}
