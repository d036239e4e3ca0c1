/* intrinsics_big_integer.c: BigInteger's inner loops. A magnitude is an int[], most significant word first. Products
 * are worked in 64-bit limbs, least significant first, which takes a quarter of the multiplications. */
#include "base/memory.h"
#include "native/intrinsic.h"
#include "runtime/allocate.h"

typedef unsigned __int128 DoubleLimb;

enum {
    MAX_MONTGOMERY_LIMBS = 256, /* BigInteger uses no intrinsic beyond 512 words */
    STACK_LIMBS = 256,
    MAX_WORD_PRODUCTS = 4 * INTRINSIC_MAX_ELEMENTS,
};

static uint32_t *words_of(const Object *array, int32_t start, int32_t count)
{
    return array_range(array, 2, start, count);
}

static int32_t limbs_for(int32_t word_count)
{
    return (word_count + 1) / 2;
}

static void words_to_limbs(const uint32_t *words, int32_t count, uint64_t *limbs)
{
    for (int32_t i = 0, last = count - 1; i < limbs_for(count); i++, last -= 2)
        limbs[i] = words[last] | (last ? (uint64_t)words[last - 1] << 32 : 0);
}

static void limbs_to_words(const uint64_t *limbs, uint32_t *words, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        words[count - 1 - i] = (uint32_t)(limbs[i / 2] >> (i % 2 * 32));
}

/* Adds `limbs` times `factor` to `sum`, and returns the carry. */
static inline uint64_t add_multiple(uint64_t *sum, const uint64_t *limbs, int32_t count, uint64_t factor)
{
    uint64_t carry = 0;
    for (int32_t i = 0; i < count; i++) {
        DoubleLimb product = (DoubleLimb)limbs[i] * factor + sum[i] + carry;
        sum[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    return carry;
}

static void multiply_limbs(const uint64_t *x, int32_t x_count, const uint64_t *y, int32_t y_count, uint64_t *product)
{
    memset(product, 0, (size_t)y_count * sizeof(uint64_t));
    for (int32_t i = 0; i < x_count; i++)
        product[i + y_count] = add_multiple(product + i, y, y_count, x[i]);
}

static IntrinsicResult multiply_words(const uint32_t *x, int32_t x_words, const uint32_t *y, int32_t y_words,
                                      Object *result)
{
    uint32_t *product = words_of(result, 0, x_words + y_words);
    if (!x || !y || !product || !x_words || !y_words || (int64_t)x_words * y_words > MAX_WORD_PRODUCTS)
        return INTRINSIC_DECLINED;
    int32_t x_count = limbs_for(x_words), y_count = limbs_for(y_words), count = x_count + y_count;
    uint64_t on_stack[STACK_LIMBS];
    AUTO_FREE uint64_t *on_heap = 2 * count > STACK_LIMBS ? mem_try_alloc(2 * (size_t)count * sizeof(uint64_t)) : NULL;
    uint64_t *limbs = 2 * count > STACK_LIMBS ? on_heap : on_stack;
    if (!limbs)
        return INTRINSIC_DECLINED;
    words_to_limbs(x, x_words, limbs);
    words_to_limbs(y, y_words, limbs + x_count);
    multiply_limbs(limbs, x_count, limbs + x_count, y_count, limbs + count);
    limbs_to_words(limbs + count, product, x_words + y_words);
    return done_object(result);
}

/* (int[] x, int xLength, int[] y, int yLength, int[] product), which is made anew if null or short. */
INTRINSIC(multiply_to_length)
{
    int32_t x_words = argument_int(arguments, 1), y_words = argument_int(arguments, 3);
    const uint32_t *x = words_of(argument_object(arguments, 0), 0, x_words),
                   *y = words_of(argument_object(arguments, 2), 0, y_words);
    Object *product = argument_object(arguments, 4);
    if (x && y && (!product || array_length(product) < x_words + y_words))
        product = array_try_new(t, known.array_of[TYPE_INT], x_words + y_words);
    return multiply_words(x, x_words, y, y_words, product);
}

/* (int[] x, int length, int[] square, int squareLength) */
INTRINSIC(square_to_length)
{
    int32_t count = argument_int(arguments, 1);
    const uint32_t *x = words_of(argument_object(arguments, 0), 0, count);
    Object *square = argument_object(arguments, 2);
    if (!square || array_length(square) != 2 * count || argument_int(arguments, 3) != 2 * count)
        return INTRINSIC_DECLINED;
    return multiply_words(x, count, x, count, square);
}

static bool is_below(const uint64_t *x, const uint64_t *y, int32_t count)
{
    while (count > 1 && x[count - 1] == y[count - 1])
        count--;
    return x[count - 1] < y[count - 1];
}

static bool subtract_limbs(uint64_t *x, const uint64_t *y, int32_t count)
{
    bool borrow = false;
    for (int32_t i = 0; i < count; i++) {
        DoubleLimb difference = (DoubleLimb)x[i] - y[i] - borrow;
        x[i] = (uint64_t)difference;
        borrow = difference >> 64;
    }
    return borrow;
}

/* Puts x * y / 2^(32 * length) mod n at the start of `product`. From `slot` on, the arguments are
 * (int[] n, int length, long inverse, int[] product), where the inverse is -1 / n mod 2^64. */
static IntrinsicResult montgomery(Arguments arguments, const Object *first, const Object *second, int slot)
{
    int32_t word_count = argument_int(arguments, slot + 1), count = limbs_for(word_count);
    Object *result = argument_object(arguments, slot + 4);
    const uint32_t *x = words_of(first, 0, word_count), *y = words_of(second, 0, word_count);
    const uint32_t *n = words_of(argument_object(arguments, slot), 0, word_count);
    uint32_t *words = words_of(result, 0, word_count);
    if (!x || !y || !n || !words || word_count % 2 || count < 1 || count > MAX_MONTGOMERY_LIMBS)
        return INTRINSIC_DECLINED;
    uint64_t left[MAX_MONTGOMERY_LIMBS], right[MAX_MONTGOMERY_LIMBS], product[2 * MAX_MONTGOMERY_LIMBS];
    words_to_limbs(x, word_count, left);
    words_to_limbs(y, word_count, right);
    multiply_limbs(left, count, right, count, product);

    uint64_t *modulus = left, *upper = product + count, overflow = 0;
    words_to_limbs(n, word_count, modulus);
    for (int32_t i = 0; i < count; i++) {
        DoubleLimb sum = add_multiple(product + i, modulus, count, product[i] * argument(arguments, slot + 2).bits);
        sum += (DoubleLimb)upper[i] + overflow;
        upper[i] = (uint64_t)sum;
        overflow = (uint64_t)(sum >> 64);
    }
    if (overflow || !is_below(upper, modulus, count))
        overflow -= subtract_limbs(upper, modulus, count);
    /* One subtraction is enough when the factors are below the modulus. */
    if (overflow || !is_below(upper, modulus, count))
        return INTRINSIC_DECLINED;
    limbs_to_words(upper, words, word_count);
    return done_object(result);
}

INTRINSIC(montgomery_multiply)
{
    return montgomery(arguments, argument_object(arguments, 0), argument_object(arguments, 1), 2);
}

INTRINSIC(montgomery_square)
{
    return montgomery(arguments, argument_object(arguments, 0), argument_object(arguments, 0), 1);
}

/* (int[] sum, int[] x, int shift, int length, int factor): adds x * factor, `shift` words from the low end. */
INTRINSIC(multiply_add)
{
    const Object *sum_array = argument_object(arguments, 0);
    int32_t count = argument_int(arguments, 3);
    uint32_t *sum =
        sum_array ? words_of(sum_array, array_length(sum_array) - argument_int(arguments, 2) - count, count) : NULL;
    const uint32_t *x = words_of(argument_object(arguments, 1), 0, count);
    if (!sum || !x)
        return INTRINSIC_DECLINED;
    uint64_t factor = (uint32_t)argument_int(arguments, 4), carry = 0;
    for (int32_t i = count - 1; i >= 0; i--, carry >>= 32) {
        carry += x[i] * factor + sum[i];
        sum[i] = (uint32_t)carry;
    }
    return done_int((int32_t)carry);
}

/* (this, int[] rest, int[] x, int factor, int length, int offset): subtracts x * factor from after `offset`. */
INTRINSIC(multiply_subtract)
{
    int32_t count = argument_int(arguments, 4);
    uint32_t *rest = words_of(argument_object(arguments, 1), argument_int(arguments, 5) + 1, count);
    const uint32_t *x = words_of(argument_object(arguments, 2), 0, count);
    if (!rest || !x)
        return INTRINSIC_DECLINED;
    uint64_t factor = (uint32_t)argument_int(arguments, 3), borrow = 0;
    for (int32_t i = count - 1; i >= 0; i--) {
        uint64_t product = x[i] * factor + borrow;
        borrow = (product >> 32) + __builtin_sub_overflow(rest[i], (uint32_t)product, &rest[i]);
    }
    return done_int((int32_t)borrow);
}

/* A new magnitude as long as `longer`: that plus `sign` times `shorter`. NULL if that does not fit. */
static Object *combine(Thread *t, const Object *longer, const Object *shorter, int64_t sign)
{
    int32_t count = array_length(longer), gap = count - array_length(shorter);
    Object *result = gap < 0 ? NULL : array_try_new(t, known.array_of[TYPE_INT], count);
    if (!result)
        return NULL;
    int64_t carry = 0;
    for (int32_t i = count - 1; i >= 0; i--, carry >>= 32) {
        carry +=
            ARRAY_ELEMENTS(longer, uint32_t)[i] + (i >= gap ? sign * ARRAY_ELEMENTS(shorter, uint32_t)[i - gap] : 0);
        ARRAY_ELEMENTS(result, uint32_t)[i] = (uint32_t)carry;
    }
    if (!carry)
        return result;
    Object *extended = carry < 0 ? NULL : array_try_new(t, known.array_of[TYPE_INT], count + 1);
    if (extended) {
        ARRAY_ELEMENTS(extended, uint32_t)[0] = 1;
        memcpy(ARRAY_ELEMENTS(extended, uint32_t) + 1, ARRAY_ELEMENTS(result, uint32_t),
               (size_t)count * sizeof(uint32_t));
    }
    return extended;
}

INTRINSIC(add)
{
    const Object *x = argument_object(arguments, 0), *y = argument_object(arguments, 1);
    if (!x || !y)
        return INTRINSIC_DECLINED;
    return done_object(array_length(x) < array_length(y) ? combine(t, y, x, 1) : combine(t, x, y, 1));
}

INTRINSIC(subtract)
{
    const Object *x = argument_object(arguments, 0), *y = argument_object(arguments, 1);
    return x && y ? done_object(combine(t, x, y, -1)) : INTRINSIC_DECLINED;
}

/* (int[] target, int[] source, int targetStart, int shift, int count): the arrays may be one. */
INTRINSIC(shift_left)
{
    int32_t shift = argument_int(arguments, 3), count = argument_int(arguments, 4);
    uint32_t *target = words_of(argument_object(arguments, 0), argument_int(arguments, 2), count);
    const uint32_t *source = words_of(argument_object(arguments, 1), 0, count + 1);
    if (!target || !source)
        return INTRINSIC_DECLINED;
    for (int32_t i = 0; i < count; i++)
        target[i] = source[i] << (shift & 31) | source[i + 1] >> (-shift & 31);
    return done_void();
}

/* Likewise; `targetStart` is 0 or 1. */
INTRINSIC(shift_right)
{
    int32_t start = argument_int(arguments, 2), shift = argument_int(arguments, 3), count = argument_int(arguments, 4);
    uint32_t *target = words_of(argument_object(arguments, 0), start, count);
    const uint32_t *source = words_of(argument_object(arguments, 1), 0, count + 1);
    if (!target || !source || start > 1)
        return INTRINSIC_DECLINED;
    for (int32_t i = count - 1; i >= 0; i--)
        target[i] = source[i + 1] >> (shift & 31) | source[i] << (-shift & 31);
    return done_void();
}

BUILTINS("java/math/BigInteger", {"implMultiplyToLen", "([II[II[I)[I", NULL, multiply_to_length},
         {"implSquareToLen", "([II[II)[I", NULL, square_to_length},
         {"implMontgomeryMultiply", "([I[I[IIJ[I)[I", NULL, montgomery_multiply},
         {"implMontgomerySquare", "([I[IIJ[I)[I", NULL, montgomery_square},
         {"implMulAdd", "([I[IIII)I", NULL, multiply_add}, {"add", "([I[I)[I", NULL, add},
         {"subtract", "([I[I)[I", NULL, subtract}, {"shiftLeftImplWorker", "([I[IIII)V", NULL, shift_left},
         {"shiftRightImplWorker", "([I[IIII)V", NULL, shift_right});
BUILTINS("java/math/MutableBigInteger", {"mulsub", "([I[IIII)I", NULL, multiply_subtract});
