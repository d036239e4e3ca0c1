/* intrinsics_decimal.c: strings of numbers. */
#include "native/decimal.h"
#include "native/intrinsic_string.h"
#include <float.h>

static IntrinsicResult decimal_string(Thread *t, int64_t value)
{
    Object *bytes = array_try_new(t, known.array_of[TYPE_BYTE], decimal_length(value));
    if (!bytes)
        return INTRINSIC_DECLINED;
    decimal_write(value, ARRAY_ELEMENTS(bytes, uint8_t) + array_length(bytes));
    return done_object(object_try_both(t, bytes, string_try_wrap(t, bytes, CODER_LATIN1)));
}

INTRINSIC(int_to_string)
{
    return decimal_string(t, argument_int(arguments, 0));
}

INTRINSIC(long_to_string)
{
    return decimal_string(t, argument(arguments, 0).j);
}

INTRINSIC_VALUE(int_string_size, slot_of_int(decimal_length(argument_int(arguments, 0))))
INTRINSIC_VALUE(long_string_size, slot_of_int(decimal_length(argument(arguments, 0).j)))

BUILTINS("java/lang/Integer", {"toString", "(I)" STRING, nullptr, int_to_string},
         {"stringSize", "(I)I", nullptr, int_string_size});
BUILTINS("java/lang/Long", {"toString", "(J)" STRING, nullptr, long_to_string},
         {"stringSize", "(J)I", nullptr, long_string_size});

static IntrinsicResult real_string(Thread *t, double value, int precision)
{
    uint8_t text[MOST_DECIMAL_CHARS];
    int32_t length = decimal_write_real(value, precision, text);
    return length ? done_string(t, (StringView){text, length, CODER_LATIN1}) : INTRINSIC_DECLINED;
}

INTRINSIC(double_to_string)
{
    return real_string(t, argument(arguments, 0).d, DBL_MANT_DIG);
}

INTRINSIC(float_to_string)
{
    return real_string(t, argument(arguments, 0).f, FLT_MANT_DIG);
}

BUILTINS("java/lang/Double", {"toString", "(D)" STRING, nullptr, double_to_string});
BUILTINS("java/lang/Float", {"toString", "(F)" STRING, nullptr, float_to_string});
