/* steps_arithmetic.h: moves, constants, arithmetic, conversions and comparisons. Signed overflow wraps. */
#ifndef TENURE_INTERP_STEPS_ARITHMETIC_H
#define TENURE_INTERP_STEPS_ARITHMETIC_H
#include "base/remainder.h"
#include "interp/arithmetic.h"
#include "interp/steps.h"

STEP(MOVE)
{
    produce(OPERAND(2), next, length);
}

STEP(CONST_32)
{
    produce((Slot){.bits = WORD(2)}, next, length);
}

STEP(CONST_64)
{
    produce((Slot){.bits = *(const UnalignedLong *)(ip + 2)}, next, length);
}

/* In these, `expression` is over `a` and `b`. */
#define UNARY(name, member, make, expression)    \
    STEP(name)                                   \
    {                                            \
        auto a = OPERAND(2).member;              \
        produce(make(expression), next, length); \
    }

#define BINARY_WITH(name, member, make, right, expression) \
    STEP(name)                                             \
    {                                                      \
        auto a = OPERAND(2).member;                        \
        typeof(a) b = right;                               \
        produce(make(expression), next, length);           \
    }

#define BINARY(name, member, make, expression) BINARY_WITH(name, member, make, OPERAND(3).member, expression)
#define IMMEDIATE(name, member, make, expression) BINARY_WITH(name##_IMM, member, make, (int32_t)WORD(3), expression)
#define BOTH_FORMS(name, member, make, expression) \
    BINARY(name, member, make, expression) IMMEDIATE(name, member, make, expression)

/* x86 traps on MIN / -1, so -1 is a case of its own. */
#define DIVISION(name, member, make, expression, by_minus_one)                              \
    IMMEDIATE(name, member, make, expression)                                               \
    STEP(name)                                                                              \
    {                                                                                       \
        auto a = OPERAND(2).member;                                                         \
        auto b = OPERAND(3).member;                                                         \
        if (UNLIKELY(!b))                                                                   \
            leave_to(slow_division_by_zero);                                                \
        else                                                                                \
            produce(make(UNLIKELY(b == -1) ? (by_minus_one) : (expression)), next, length); \
    }

#define INTEGER_STEPS(T, member, make, Unsigned, shift_mask)              \
    BOTH_FORMS(ADD_##T, member, make, a + b)                              \
    BOTH_FORMS(MUL_##T, member, make, (a * b))                            \
    BOTH_FORMS(AND_##T, member, make, (a & b))                            \
    BOTH_FORMS(OR_##T, member, make, a | b)                               \
    BOTH_FORMS(XOR_##T, member, make, a ^ b)                              \
    BOTH_FORMS(SHL_##T, member, make, (Unsigned)a << (b & (shift_mask)))  \
    BOTH_FORMS(SHR_##T, member, make, a >> (b & (shift_mask)))            \
    BOTH_FORMS(USHR_##T, member, make, (Unsigned)a >> (b & (shift_mask))) \
    DIVISION(DIV_##T, member, make, a / b, -a)                            \
    DIVISION(REM_##T, member, make, a % b, 0)                             \
    BINARY(SUB_##T, member, make, a - b)                                  \
    UNARY(NEG_##T, member, make, -a)

INTEGER_STEPS(I32, i, slot_of_int, uint32_t, 31)
INTEGER_STEPS(I64, j, slot_of_long, uint64_t, 63)

/* Fills the slot straight from the SSE register. Scalar arithmetic leaves the rest as the load cleared it. */
static ALWAYS_INLINE Slot slot_of_float_result(float value)
{
    double whole;
    __asm__("" : "=x"(whole) : "0"(value));
    return slot_of_double(whole);
}

#define FLOATING_STEPS(T, member, make)                        \
    BINARY(ADD_##T, member, make, a + b)                       \
    BINARY(SUB_##T, member, make, a - b)                       \
    BINARY(MUL_##T, member, make, (a * b))                     \
    BINARY(DIV_##T, member, make, a / b)                       \
    UNARY(NEG_##T, member, make, -a)                           \
    BINARY(CMPL_##T, member, slot_of_int, (a > b) - !(a >= b)) \
    BINARY(CMPG_##T, member, slot_of_int, !(a <= b) - (a < b))

FLOATING_STEPS(F32, f, slot_of_float_result)
FLOATING_STEPS(F64, d, slot_of_double)
BINARY(REM_F32, f, slot_of_float, (float)float_remainder(a, b))
BINARY(REM_F64, d, slot_of_double, float_remainder(a, b))

BINARY(CMP_I64, j, slot_of_int, (a > b) - (a < b))

UNARY(I2L, i, slot_of_long, a)
UNARY(I2F, i, slot_of_float, (float)a)
UNARY(I2D, i, slot_of_double, a)
UNARY(L2I, j, slot_of_int, (int32_t)a)
UNARY(L2F, j, slot_of_float, (float)a)
UNARY(L2D, j, slot_of_double, (double)a)
UNARY(F2I, f, slot_of_int, double_to_int(a))
UNARY(F2L, f, slot_of_long, double_to_long(a))
UNARY(F2D, f, slot_of_double, a)
UNARY(D2I, d, slot_of_int, double_to_int(a))
UNARY(D2L, d, slot_of_long, double_to_long(a))
UNARY(D2F, d, slot_of_float, (float)a)
UNARY(I2B, i, slot_of_int, (int8_t)a)
UNARY(I2C, i, slot_of_int, (uint16_t)a)
UNARY(I2S, i, slot_of_int, (int16_t)a)
#endif
