/* limbs.c: schoolbook products, a row at a time. BigInteger itself splits the numbers that are too long for that. */
#include "native/limbs.h"
#include <immintrin.h>
#include <string.h>
#include <sys/platform/x86.h>

typedef unsigned __int128 DoubleLimb;

static bool has_two_carry_chains(void)
{
    return CPU_FEATURE_ACTIVE(ADX) && CPU_FEATURE_ACTIVE(BMI2);
}

/* A run of `count` limbs of add_multiple. The carry flag joins the halves of neighbouring products while the overflow
 * flag adds them to the sum, which no compiler does from C. */
#define ADD_MULTIPLE_RUN(count, sum, limbs, factor, carry)                                                \
    ({                                                                                                    \
        uint64_t low, high, zero;                                                                         \
        __asm__("xor %k[zero], %k[zero]\n"                                                                \
                ".set .Lat, 0\n"                                                                          \
                ".rept " #count " / 2\n"                                                                  \
                "mulx .Lat(%[from]), %[low], %[high]\n"                                                   \
                "adcx %[rest], %[low]\n"                                                                  \
                "adox .Lat(%[to]), %[low]\n"                                                              \
                "mov %[low], .Lat(%[to])\n"                                                               \
                "mulx .Lat + 8(%[from]), %[low], %[rest]\n"                                               \
                "adcx %[high], %[low]\n"                                                                  \
                "adox .Lat + 8(%[to]), %[low]\n"                                                          \
                "mov %[low], .Lat + 8(%[to])\n"                                                           \
                ".set .Lat, .Lat + 16\n"                                                                  \
                ".endr\n"                                                                                 \
                "adcx %[zero], %[rest]\n"                                                                 \
                "adox %[zero], %[rest]"                                                                   \
                : [low] "=&r"(low), [high] "=&r"(high), [zero] "=&r"(zero), [rest] "+&r"(carry),          \
                  "+m"(*(uint64_t (*)[count])(sum))                                                       \
                : [to] "r"(sum), [from] "r"(limbs), "d"(factor), "m"(*(const uint64_t (*)[count])(limbs)) \
                : "cc");                                                                                  \
        (sum) += (count), (limbs) += (count);                                                             \
    })

/* Adds `limbs` times `factor` to `sum`, and returns the carry. */
static ALWAYS_INLINE uint64_t add_multiple(bool two_chains, uint64_t *sum, const uint64_t *limbs, int32_t count,
                                           uint64_t factor)
{
    uint64_t carry = 0;
    if (two_chains) {
        for (; count >= 16; count -= 16)
            ADD_MULTIPLE_RUN(16, sum, limbs, factor, carry);
        if (count & 8)
            ADD_MULTIPLE_RUN(8, sum, limbs, factor, carry);
        if (count & 4)
            ADD_MULTIPLE_RUN(4, sum, limbs, factor, carry);
        if (count & 2)
            ADD_MULTIPLE_RUN(2, sum, limbs, factor, carry);
        count &= 1;
    }
    for (int32_t i = 0; i < count; i++) {
        DoubleLimb product = (DoubleLimb)limbs[i] * factor + sum[i] + carry;
        sum[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    return carry;
}

void limbs_multiply(const uint64_t *x, int32_t x_count, const uint64_t *y, int32_t y_count, uint64_t *product)
{
    bool two_chains = has_two_carry_chains();
    memset(product, 0, (size_t)y_count * sizeof(uint64_t));
    for (int32_t i = 0; i < x_count; i++)
        product[i + y_count] = add_multiple(two_chains, product + i, y, y_count, x[i]);
}

/* Each product of two different limbs is made once and doubled; then the limbs' own squares are added. */
void limbs_square(const uint64_t *x, int32_t count, uint64_t *square)
{
    bool two_chains = has_two_carry_chains();
    memset(square, 0, (size_t)count * sizeof(uint64_t));
    for (int32_t i = 0; i < count; i++)
        square[i + count] = add_multiple(two_chains, square + 2 * i + 1, x + i + 1, count - i - 1, x[i]);
    uint64_t shifted_out = 0;
    unsigned char carry = 0;
    for (int32_t i = 0; i < count; i++, square += 2) {
        DoubleLimb own = (DoubleLimb)x[i] * x[i];
        unsigned long long low = square[0] << 1 | shifted_out, high = square[1] << 1 | square[0] >> 63;
        shifted_out = square[1] >> 63;
        carry = _addcarry_u64(_addcarry_u64(carry, low, (uint64_t)own, &low), high, (uint64_t)(own >> 64), &high);
        square[0] = low, square[1] = high;
    }
}

static bool is_below(const uint64_t *x, const uint64_t *y, int32_t count)
{
    while (count > 1 && x[count - 1] == y[count - 1])
        count--;
    return x[count - 1] < y[count - 1];
}

/* Returns the borrow. */
static bool subtract(uint64_t *x, const uint64_t *y, int32_t count)
{
    unsigned char borrow = 0;
    for (int32_t i = 0; i < count; i++)
        borrow = _subborrow_u64(borrow, x[i], y[i], (unsigned long long *)&x[i]);
    return borrow;
}

bool limbs_reduce(uint64_t *product, const uint64_t *modulus, int32_t count, uint64_t inverse)
{
    bool two_chains = has_two_carry_chains();
    uint64_t *upper = product + count;
    unsigned char overflow = 0;
    for (int32_t i = 0; i < count; i++) {
        uint64_t carry = add_multiple(two_chains, product + i, modulus, count, product[i] * inverse);
        overflow = _addcarry_u64(overflow, upper[i], carry, (unsigned long long *)&upper[i]);
    }
    if (overflow || !is_below(upper, modulus, count))
        overflow -= subtract(upper, modulus, count);
    return !overflow && is_below(upper, modulus, count);
}
