/* intrinsics_big_integer.c: BigInteger's inner loops. A magnitude is an int[], most significant word first. Products
 * are worked in 64-bit limbs, least significant first, which takes a quarter of the multiplications. */
#include "base/memory.h"
#include "native/intrinsic.h"
#include "native/limbs.h"
#include "runtime/allocate.h"

enum {
    MAX_MONTGOMERY_LIMBS = 256, /* BigInteger uses no intrinsic beyond 512 words */
    STACK_LIMBS = 320,          /* enough for a modulus of 5,120 bits */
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

/* Two words in memory are a limb with its halves exchanged. */
static inline uint64_t swap_words(uint64_t limb)
{
    return limb << 32 | limb >> 32;
}

static void words_to_limbs(const uint32_t *words, int32_t count, uint64_t *limbs)
{
    for (uint64_t pair; count >= 2; count -= 2) {
        memcpy(&pair, words + count - 2, sizeof pair);
        *limbs++ = swap_words(pair);
    }
    if (count)
        *limbs = words[0];
}

static void limbs_to_words(const uint64_t *limbs, uint32_t *words, int32_t count)
{
    for (; count >= 2; count -= 2)
        memcpy(words + count - 2, &(uint64_t){swap_words(*limbs++)}, sizeof(uint64_t));
    if (count)
        words[0] = (uint32_t)*limbs;
}

/* Room for a product and its factors. It is on the stack if small: an intrinsic has little of that. */
typedef struct {
    uint64_t on_stack[STACK_LIMBS];
    uint64_t *limbs;
} Workspace;

static void workspace_release(Workspace *space)
{
    if (space->limbs != space->on_stack)
        mem_free(space->limbs);
}

#define WORKSPACE(name)                                         \
    __attribute__((cleanup(workspace_release))) Workspace name; \
    name.limbs = name.on_stack

/* Returns the limbs of x * y, after which there are as many again to spare; or NULL if there is no memory. */
static uint64_t *multiply_in(Workspace *space, const uint32_t *x, int32_t x_words, const uint32_t *y, int32_t y_words)
{
    int32_t x_count = limbs_for(x_words), y_count = limbs_for(y_words), count = x_count + y_count;
    if (2 * count > STACK_LIMBS)
        space->limbs = mem_try_alloc(2 * (size_t)count * sizeof(uint64_t));
    if (!space->limbs)
        return nullptr;
    uint64_t *product = space->limbs, *left = product + count, *right = left + x_count;
    words_to_limbs(x, x_words, left);
    if (x == y && x_words == y_words) {
        limbs_square(left, x_count, product);
    } else {
        words_to_limbs(y, y_words, right);
        if (x_count < y_count)
            limbs_multiply(left, x_count, right, y_count, product);
        else
            limbs_multiply(right, y_count, left, x_count, product);
    }
    return product;
}

static IntrinsicResult multiply_words(const uint32_t *x, int32_t x_words, const uint32_t *y, int32_t y_words,
                                      Object *result)
{
    uint32_t *product = words_of(result, 0, x_words + y_words);
    if (!x || !y || !product || !x_words || !y_words || (int64_t)x_words * y_words > MAX_WORD_PRODUCTS)
        return INTRINSIC_DECLINED;
    WORKSPACE(space);
    const uint64_t *limbs = multiply_in(&space, x, x_words, y, y_words);
    if (!limbs)
        return INTRINSIC_DECLINED;
    limbs_to_words(limbs, product, x_words + y_words);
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
    WORKSPACE(space);
    uint64_t *product = multiply_in(&space, x, word_count, y, word_count);
    if (!product)
        return INTRINSIC_DECLINED;
    uint64_t *modulus = product + 2 * count;
    words_to_limbs(n, word_count, modulus);
    if (!limbs_reduce(product, modulus, count, argument(arguments, slot + 2).bits))
        return INTRINSIC_DECLINED;
    limbs_to_words(product + count, words, word_count);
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
        sum_array ? words_of(sum_array, array_length(sum_array) - argument_int(arguments, 2) - count, count) : nullptr;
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
    Object *result = gap < 0 ? nullptr : array_try_new(t, known.array_of[TYPE_INT], count);
    if (!result)
        return nullptr;
    int64_t carry = 0;
    for (int32_t i = count - 1; i >= 0; i--, carry >>= 32) {
        carry +=
            ARRAY_ELEMENTS(longer, uint32_t)[i] + (i >= gap ? sign * ARRAY_ELEMENTS(shorter, uint32_t)[i - gap] : 0);
        ARRAY_ELEMENTS(result, uint32_t)[i] = (uint32_t)carry;
    }
    if (!carry)
        return result;
    Object *extended = carry < 0 ? nullptr : array_try_new(t, known.array_of[TYPE_INT], count + 1);
    if (extended) {
        ARRAY_ELEMENTS(extended, uint32_t)[0] = 1;
        memcpy(ARRAY_ELEMENTS(extended, uint32_t) + 1, ARRAY_ELEMENTS(result, uint32_t),
               (size_t)count * sizeof(uint32_t));
    }
    return object_try_both(t, result, extended);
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

static Object *small_decimal(Thread *t, int64_t unscaled, int32_t scale)
{
    const Object *shared = object_load_ref(class_mirror(known.BigDecimal), offset_of.BigDecimal_ZERO_THROUGH_TEN);
    if (!scale && unscaled >= 0 && unscaled < array_length(shared))
        return ref_decode(ARRAY_ELEMENTS(shared, Ref)[unscaled]);
    Object *decimal = object_try_new(t, known.BigDecimal);
    if (decimal) {
        OBJECT_FIELD(decimal, int64_t, offset_of.BigDecimal_intCompact) = unscaled;
        OBJECT_FIELD(decimal, int32_t, offset_of.BigDecimal_scale) = scale;
    }
    return decimal;
}

/* (BigInteger unscaled, int scale, long leastScale). An exact quotient of DECIMAL128 ends in up to 33 zeros, and Java
 * makes five objects to drop each. This takes numbers of up to 128 bits that come down to a long. */
INTRINSIC(strip_zeros)
{
    const Object *number = argument_object(arguments, 0),
                 *magnitude = object_load_ref(number, offset_of.BigInteger_mag);
    int32_t scale = argument_int(arguments, 1), count = array_length(magnitude);
    if (count < 1 || count > 4)
        return INTRINSIC_DECLINED;
    unsigned __int128 digits = 0;
    for (int32_t i = 0; i < count; i++)
        digits = digits << 32 | ARRAY_ELEMENTS(magnitude, uint32_t)[i];
    for (; scale > argument(arguments, 2).j && digits % 10 == 0; digits /= 10)
        if (scale-- == INT32_MIN)
            return INTRINSIC_DECLINED;
    int32_t sign = OBJECT_FIELD(number, const int32_t, offset_of.BigInteger_signum);
    return digits > INT64_MAX ? INTRINSIC_DECLINED : done_object(small_decimal(t, sign * (int64_t)digits, scale));
}

BUILTINS("java/math/BigDecimal",
         {"createAndStripZerosToMatchScale", "(Ljava/math/BigInteger;IJ)Ljava/math/BigDecimal;", nullptr, strip_zeros});
BUILTINS("java/math/BigInteger", {"implMultiplyToLen", "([II[II[I)[I", nullptr, multiply_to_length},
         {"implSquareToLen", "([II[II)[I", nullptr, square_to_length},
         {"implMontgomeryMultiply", "([I[I[IIJ[I)[I", nullptr, montgomery_multiply},
         {"implMontgomerySquare", "([I[IIJ[I)[I", nullptr, montgomery_square},
         {"implMulAdd", "([I[IIII)I", nullptr, multiply_add}, {"add", "([I[I)[I", nullptr, add},
         {"subtract", "([I[I)[I", nullptr, subtract}, {"shiftLeftImplWorker", "([I[IIII)V", nullptr, shift_left},
         {"shiftRightImplWorker", "([I[IIII)V", nullptr, shift_right});
BUILTINS("java/math/MutableBigInteger", {"mulsub", "([I[IIII)I", nullptr, multiply_subtract});
