/* intrinsics_math.c: Math and StrictMath.
 * StrictMath must give fdlibm's bits, so its intrinsics call the JDK's own functions, which never use their JNIEnv.
 * Math may be up to 1 ulp from the exact result; it takes the C library's function where that is within the bound. */
#include "native/intrinsic.h"
#include "native/library.h"
#include <math.h>

#define INT(slot) argument(arguments, slot).i
#define LONG(slot) argument(arguments, slot).j
#define FLOAT(slot) argument(arguments, slot).f
#define DOUBLE(slot) argument(arguments, slot).d

INTRINSIC_VALUE(min_int, slot_of_int(MIN(INT(0), INT(1))))
INTRINSIC_VALUE(max_int, slot_of_int(MAX(INT(0), INT(1))))
INTRINSIC_VALUE(min_long, slot_of_long(MIN(LONG(0), LONG(2))))
INTRINSIC_VALUE(max_long, slot_of_long(MAX(LONG(0), LONG(2))))
INTRINSIC_VALUE(abs_int, slot_of_int(INT(0) < 0 ? -INT(0) : INT(0)))
INTRINSIC_VALUE(abs_long, slot_of_long(LONG(0) < 0 ? -LONG(0) : LONG(0)))
INTRINSIC_VALUE(abs_float, slot_of_float(fabsf(FLOAT(0))))
INTRINSIC_VALUE(abs_double, slot_of_double(fabs(DOUBLE(0))))
INTRINSIC_VALUE(multiply_high, slot_of_long((int64_t)((__int128)LONG(0) * LONG(2) >> 64)))
INTRINSIC_VALUE(square_root, slot_of_double(sqrt(DOUBLE(0))))
INTRINSIC_VALUE(round_down, slot_of_double(floor(DOUBLE(0))))
INTRINSIC_VALUE(round_up, slot_of_double(ceil(DOUBLE(0))))
INTRINSIC_VALUE(round_to_even, slot_of_double(rint(DOUBLE(0))))
INTRINSIC_VALUE(fused_double, slot_of_double(fma(DOUBLE(0), DOUBLE(2), DOUBLE(4))))
INTRINSIC_VALUE(fused_float, slot_of_float(fmaf(FLOAT(0), FLOAT(1), FLOAT(2))))
INTRINSIC_VALUE(sine, slot_of_double(sin(DOUBLE(0))))
INTRINSIC_VALUE(cosine, slot_of_double(cos(DOUBLE(0))))
INTRINSIC_VALUE(tangent, slot_of_double(tan(DOUBLE(0))))
INTRINSIC_VALUE(exponential, slot_of_double(exp(DOUBLE(0))))
INTRINSIC_VALUE(logarithm, slot_of_double(log(DOUBLE(0))))

/* C makes 1 of a base of 1 or -1 with an exponent that is not finite; Java makes NaN. */
INTRINSIC(power)
{
    return isfinite(DOUBLE(2)) ? done_double(pow(DOUBLE(0), DOUBLE(2))) : INTRINSIC_DECLINED;
}

/* Ties and NaNs, whose rules differ from C's, are left to Java. */
#define EXTREME_INTRINSIC(name, member, second_slot, beats)                             \
    INTRINSIC(name)                                                                     \
    {                                                                                   \
        Slot first = argument(arguments, 0), second = argument(arguments, second_slot); \
        return (IntrinsicResult){first.member beats second.member ? first : second,     \
                                 islessgreater(first.member, second.member)};           \
    }

EXTREME_INTRINSIC(min_float, f, 1, <)
EXTREME_INTRINSIC(max_float, f, 1, >)
EXTREME_INTRINSIC(min_double, d, 2, <)
EXTREME_INTRINSIC(max_double, d, 2, >)

#define EXACT_INTRINSIC(name, Type, member, second_slot, overflows)                                     \
    INTRINSIC(name)                                                                                     \
    {                                                                                                   \
        Type result;                                                                                    \
        if (overflows(argument(arguments, 0).member, argument(arguments, second_slot).member, &result)) \
            return INTRINSIC_DECLINED;                                                                  \
        return done_long(result);                                                                       \
    }

EXACT_INTRINSIC(add_int, int32_t, i, 1, __builtin_add_overflow)
EXACT_INTRINSIC(add_long, int64_t, j, 2, __builtin_add_overflow)
EXACT_INTRINSIC(subtract_int, int32_t, i, 1, __builtin_sub_overflow)
EXACT_INTRINSIC(subtract_long, int64_t, j, 2, __builtin_sub_overflow)
EXACT_INTRINSIC(multiply_int, int32_t, i, 1, __builtin_mul_overflow)
EXACT_INTRINSIC(multiply_long, int64_t, j, 2, __builtin_mul_overflow)

#define FDLIBM_INTRINSIC(function)                                                                          \
    INTRINSIC(strict_##function)                                                                            \
    {                                                                                                       \
        static double (*volatile found)(JNIEnv *, jclass, double);                                          \
        if (UNLIKELY(!found) && !(found = library_find_in_libjava("Java_java_lang_StrictMath_" #function))) \
            return INTRINSIC_DECLINED;                                                                      \
        return done_double(found(nullptr, nullptr, DOUBLE(0)));                                             \
    }

#define FDLIBM_FUNCTIONS(X) \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(log) X(log10) X(sinh) X(cosh) X(tanh) X(expm1) X(log1p)
#define AS_FDLIBM_ROW(function) {#function, "(D)D", nullptr, strict_##function},

FDLIBM_FUNCTIONS(FDLIBM_INTRINSIC)

INTRINSIC(strict_atan2)
{
    static double (*volatile found)(JNIEnv *, jclass, double, double);
    if (UNLIKELY(!found) && !(found = library_find_in_libjava("Java_java_lang_StrictMath_atan2")))
        return INTRINSIC_DECLINED;
    return done_double(found(nullptr, nullptr, DOUBLE(0), DOUBLE(2)));
}

#define CORRECTLY_ROUNDED                                                           \
    {"sqrt", "(D)D", nullptr, square_root}, {"floor", "(D)D", nullptr, round_down}, \
        {"ceil", "(D)D", nullptr, round_up},                                        \
    {                                                                               \
        "rint", "(D)D", nullptr, round_to_even                                      \
    }

BUILTINS("java/lang/StrictMath", FDLIBM_FUNCTIONS(AS_FDLIBM_ROW) CORRECTLY_ROUNDED,
         {"atan2", "(DD)D", nullptr, strict_atan2});
BUILTINS("java/lang/Math", CORRECTLY_ROUNDED, {"min", "(II)I", nullptr, min_int}, {"max", "(II)I", nullptr, max_int},
         {"min", "(JJ)J", nullptr, min_long}, {"max", "(JJ)J", nullptr, max_long}, {"min", "(FF)F", nullptr, min_float},
         {"max", "(FF)F", nullptr, max_float}, {"min", "(DD)D", nullptr, min_double},
         {"max", "(DD)D", nullptr, max_double}, {"abs", "(I)I", nullptr, abs_int}, {"abs", "(J)J", nullptr, abs_long},
         {"abs", "(F)F", nullptr, abs_float}, {"abs", "(D)D", nullptr, abs_double},
         {"multiplyHigh", "(JJ)J", nullptr, multiply_high}, {"fma", "(DDD)D", nullptr, fused_double},
         {"fma", "(FFF)F", nullptr, fused_float}, {"sin", "(D)D", nullptr, sine}, {"cos", "(D)D", nullptr, cosine},
         {"tan", "(D)D", nullptr, tangent}, {"exp", "(D)D", nullptr, exponential}, {"log", "(D)D", nullptr, logarithm},
         {"pow", "(DD)D", nullptr, power}, {"addExact", "(II)I", nullptr, add_int},
         {"addExact", "(JJ)J", nullptr, add_long}, {"subtractExact", "(II)I", nullptr, subtract_int},
         {"subtractExact", "(JJ)J", nullptr, subtract_long}, {"multiplyExact", "(II)I", nullptr, multiply_int},
         {"multiplyExact", "(JJ)J", nullptr, multiply_long});
