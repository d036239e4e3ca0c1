/* intrinsics_p256.c: the two steps of a scalar multiplication on the curve P-256, for ECDSA and ECDH. They use the
 * complete formulas of Renes, Costello and Batina (2016) for a = -3, as the JDK does, on four words in Montgomery's
 * form. Projective coordinates may all be scaled alike, so only b is converted to that form.
 * Values are secret: no branch and no address depends on them. */
#include "native/field_limbs.h"

/* Inlined under ASan, each operation gets red zones of its own, which take more than an intrinsic's 4 KB of stack. */
#pragma GCC diagnostic error "-Wstack-usage=2048"
#ifdef __SANITIZE_ADDRESS__
#define FIELD_OPERATION NOINLINE
#else
#define FIELD_OPERATION ALWAYS_INLINE
#endif

enum { WORDS = 4, LIMBS = 10 };

/* Below the prime. */
typedef struct {
    uint64_t words[WORDS];
} Residue;

typedef struct {
    Residue x, y, z;
} Point;

/* 2^256 - 2^224 + 2^192 + 2^96 - 1. It is -1 modulo 2^64, so Montgomery's multiplier for a word is that word. */
static const Residue prime = {{UINT64_MAX, UINT32_MAX, 0, 0xFFFFFFFF00000001}};

/* Applies an instruction to the lowest words of `x` and `y`, and its form with a carry to the others and to `top`. */
#define CARRY_CHAIN(first, rest, x, top, y)                                                      \
    __asm__(first " %5, %0\n" rest " %6, %1\n" rest " %7, %2\n" rest " %8, %3\n" rest " $0, %4"  \
            : "+&r"((x)[0]), "+&r"((x)[1]), "+&r"((x)[2]), "+&r"((x)[3]), "+&r"(top)             \
            : "rme"((y).words[0]), "rme"((y).words[1]), "rme"((y).words[2]), "rme"((y).words[3]) \
            : "cc")

/* Returns `top` plus the carry. */
static ALWAYS_INLINE uint64_t add_words(uint64_t *words, uint64_t top, Residue value)
{
    CARRY_CHAIN("add", "adc", words, top, value);
    return top;
}

/* x - y, where x has `top` as a fifth word and the difference lies between -prime and prime. */
static ALWAYS_INLINE Residue settle(Residue x, uint64_t top, Residue y)
{
    CARRY_CHAIN("sub", "sbb", x.words, top, y);
    add_words(x.words, 0, (Residue){{top, top & prime.words[1], 0, top & prime.words[3]}});
    return x;
}

static FIELD_OPERATION Residue minus(Residue x, Residue y)
{
    return settle(x, 0, y);
}

static FIELD_OPERATION Residue plus(Residue x, Residue y)
{
    uint64_t overflow = add_words(x.words, 0, y);
    return settle(x, overflow, prime);
}

static ALWAYS_INLINE Residue twice(Residue x)
{
    return plus(x, x);
}

static ALWAYS_INLINE Residue thrice(Residue x)
{
    return plus(twice(x), x);
}

/* Adds x times `factor` to `words`, and returns the word above them. */
static ALWAYS_INLINE uint64_t add_multiple(uint64_t *words, const Residue *x, uint64_t factor)
{
    Residue low, high = {};
    uint64_t top = 0;
    UNROLLED_FOR (i, WORDS) {
        DoubleWord product = (DoubleWord)x->words[i] * factor;
        low.words[i] = (uint64_t)product;
        *(i < WORDS - 1 ? &high.words[i + 1] : &top) = (uint64_t)(product >> 64);
    }
    top = add_words(low.words, top, high);
    return add_words(words, top, low);
}

/* Divides the four words by 2^64, modulo the prime. Adding the lowest times the prime cancels it. */
static ALWAYS_INLINE Residue drop_word(Residue x)
{
    uint64_t lowest = x.words[0];
    DoubleWord upper = (DoubleWord)lowest * prime.words[3];
    Residue result = {{x.words[1], x.words[2], x.words[3], 0}};
    add_words(result.words, 0, (Residue){{lowest << 32, lowest >> 32, (uint64_t)upper, (uint64_t)(upper >> 64)}});
    return result;
}

/* x * y / 2^256 */
static FIELD_OPERATION Residue times(Residue x, Residue y)
{
    uint64_t product[2 * WORDS] = {};
    UNROLLED_FOR (i, WORDS)
        product[i + WORDS] = add_multiple(product + i, &x, y.words[i]);
    Residue lower = {{product[0], product[1], product[2], product[3]}};
    UNROLLED_FOR (i, WORDS)
        lower = drop_word(lower);
    return plus(lower, (Residue){{product[4], product[5], product[6], product[7]}});
}

/* The products of two points' coordinates: xx is x1 * x2, and xy is x1 * y2 + y1 * x2. */
typedef struct {
    Residue xx, yy, zz, xy, xz, yz;
} Products;

static NOINLINE void finish(Point *result, const Products *p, const Residue *b, bool is_doubling)
{
    Residue u = thrice(minus(p->xz, times(*b, p->zz))), sum = plus(p->yy, u), difference = minus(p->yy, u);
    Residue v = thrice(minus(times(*b, p->xz), plus(thrice(p->zz), p->xx))), w = thrice(minus(p->xx, p->zz));
    result->x = minus(times(sum, p->xy), times(v, p->yz));
    result->y = plus(times(sum, difference), times(v, w));
    result->z = is_doubling ? twice(twice(times(p->yy, p->yz))) : plus(times(difference, p->yz), times(w, p->xy));
}

static void double_point(Point *p, const Residue *b)
{
    finish(p,
           &(Products){times(p->x, p->x), times(p->y, p->y), times(p->z, p->z), twice(times(p->x, p->y)),
                       twice(times(p->x, p->z)), twice(times(p->y, p->z))},
           b, true);
}

static void add_point(Point *p, const Point *q, const Residue *b)
{
    Products products = {.xx = times(p->x, q->x), .yy = times(p->y, q->y), .zz = times(p->z, q->z)};
    products.xy = minus(times(plus(p->x, p->y), plus(q->x, q->y)), plus(products.xx, products.yy));
    products.xz = minus(times(plus(p->x, p->z), plus(q->x, q->z)), plus(products.xx, products.zz));
    products.yz = minus(times(plus(p->y, p->z), plus(q->y, q->z)), plus(products.yy, products.zz));
    finish(p, &products, b, false);
}

/* Reads the element in a field of `holder`, divided by 2^64. */
static NOINLINE bool load(Residue *result, const Object *holder, uint32_t offset)
{
    const int64_t *limbs = element_limbs(object_load_ref(holder, offset), known.FieldP256, LIMBS);
    if (!limbs)
        return false;
    uint64_t words[WORDS + 1];
    words_from_limbs(words, limbs, LIMBS);
    /* The fifth word is small, and has a sign. It is counted from -2^32, so as not to depend on that. */
    const uint64_t bias = UINT64_C(1) << 32;
    Residue lower = settle(drop_word((Residue){{words[0], words[1], words[2], words[3]}}), 0, prime);
    *result = minus(plus(lower, (Residue){{0, 0, 0, words[WORDS] + bias}}), (Residue){{0, 0, 0, bias}});
    return true;
}

static NOINLINE void store(const Object *point, uint32_t offset, const Residue *value)
{
    uint64_t words[WORDS + 1] = {value->words[0], value->words[1], value->words[2], value->words[3]};
    element_set(object_load_ref(point, offset), words, LIMBS);
}

static bool load_point(Point *result, const Object *point)
{
    return point && known.ProjectivePoint && load(&result->x, point, offset_of.ProjectivePoint_x) &&
           load(&result->y, point, offset_of.ProjectivePoint_y) && load(&result->z, point, offset_of.ProjectivePoint_z);
}

static IntrinsicResult store_point(const Object *point, const Point *value)
{
    store(point, offset_of.ProjectivePoint_x, &value->x);
    store(point, offset_of.ProjectivePoint_y, &value->y);
    store(point, offset_of.ProjectivePoint_z, &value->z);
    return done_void();
}

static bool load_b(Residue *b, Arguments arguments)
{
    static const Residue two_to_576 = {{0x500000002, 0xFFFFFFFE00000003, 0xFFFFFFFBFFFFFFF9, 0xFFFFFFFCFFFFFFFC}};
    if (!known.CurveOperations || !load(b, argument_receiver(arguments), offset_of.CurveOperations_b))
        return false;
    *b = times(*b, two_to_576);
    return true;
}

INTRINSIC(double_four_times)
{
    Residue b;
    Point p;
    if (!load_b(&b, arguments) || !load_point(&p, argument_object(arguments, 1)))
        return INTRINSIC_DECLINED;
    for (int i = 0; i < 4; i++)
        double_point(&p, &b);
    return store_point(argument_object(arguments, 1), &p);
}

INTRINSIC(set_sum)
{
    Residue b;
    Point p, q;
    if (!load_b(&b, arguments) || !load_point(&p, argument_object(arguments, 1)) ||
        !load_point(&q, argument_object(arguments, 2)))
        return INTRINSIC_DECLINED;
    add_point(&p, &q, &b);
    return store_point(argument_object(arguments, 1), &p);
}

#define POINT "Lsun/security/ec/point/ProjectivePoint$Mutable;"
#define SCRATCH "Lsun/security/util/math/MutableIntegerModuloP;"
#define FIVE_SCRATCH SCRATCH SCRATCH SCRATCH SCRATCH SCRATCH

BUILTINS("sun/security/ec/ECOperations", {"double4", "(" POINT FIVE_SCRATCH ")V", nullptr, double_four_times},
         {"setSum", "(" POINT POINT FIVE_SCRATCH ")V", nullptr, set_sum});
