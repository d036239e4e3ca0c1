/* limbs.h: arithmetic on natural numbers held as 64-bit limbs, least significant first. Counts are at least 1, and a
 * product overlaps neither factor. */
#ifndef TENURE_NATIVE_LIMBS_H
#define TENURE_NATIVE_LIMBS_H
#include "base/defs.h"

void limbs_multiply(const uint64_t *x, int32_t x_count, const uint64_t *y, int32_t y_count, uint64_t *product);
void limbs_square(const uint64_t *x, int32_t count, uint64_t *square);

/* Montgomery's reduction: leaves product / 2^(64 * count) mod `modulus` in the upper of the product's 2 * count
 * limbs. `inverse` is -1 / modulus mod 2^64. May return false if neither factor was below the modulus. */
bool limbs_reduce(uint64_t *product, const uint64_t *modulus, int32_t count, uint64_t inverse);
#endif
