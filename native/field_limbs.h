/* field_limbs.h: the JDK's form of a residue modulo a prime (IntegerPolynomial.Element), for the fields that have limbs
 * of 26 bits. Limbs are signed, least significant first, and their sum is any number congruent to the residue.
 * Values may be secret, so nothing branches on them. */
#ifndef TENURE_NATIVE_FIELD_LIMBS_H
#define TENURE_NATIVE_FIELD_LIMBS_H
#include "native/intrinsic_stream.h"

enum { FIELD_LIMB_BITS = 26 };

typedef unsigned __int128 DoubleWord;

/* The limbs of `element`, if it is a member of the field of class `field` and has `count` of them; or NULL. */
static inline int64_t *element_limbs(const Object *element, const Class *field, int32_t count)
{
    if (!element || !known.FieldElement || object_class(element)->super != known.FieldElement ||
        object_class(object_load_ref(element, offset_of.FieldElement_this$0)) != field)
        return nullptr;
    return array_field(element, offset_of.FieldElement_limbs, 3, count);
}

/* The sum of the limbs, in two's complement. It takes `count` * 26 / 64 + 1 words. */
static ALWAYS_INLINE void words_from_limbs(uint64_t *words, const int64_t *limbs, int32_t count)
{
    __int128 sum = 0;
    int32_t shift = 0;
    UNROLLED_FOR (i, count) {
        sum += (__int128)limbs[i] * ((__int128)1 << shift);
        shift += FIELD_LIMB_BITS;
        if (shift >= 64) {
            *words++ = (uint64_t)sum;
            sum >>= 64;
            shift -= 64;
        }
    }
    *words = (uint64_t)sum;
}

/* Gives an element that element_limbs has accepted the value in as many words. Each limb but the last is within 2^25
 * of zero, as after the JDK's own carries. */
static ALWAYS_INLINE void element_set(Object *element, const uint64_t *words, int32_t count)
{
    int64_t *limbs = ARRAY_ELEMENTS(object_load_ref(element, offset_of.FieldElement_limbs), int64_t), carry = 0;
    UNROLLED_FOR (i, count) {
        int32_t word = i * FIELD_LIMB_BITS / 64, shift = i * FIELD_LIMB_BITS % 64;
        uint64_t bits = words[word] >> shift | (shift + FIELD_LIMB_BITS > 64 ? words[word + 1] << (64 - shift) : 0);
        bool is_last = i == count - 1;
        int64_t limb = (int64_t)(is_last ? bits : bits % (1 << FIELD_LIMB_BITS)) + carry;
        carry = is_last ? 0 : (limb + (1 << (FIELD_LIMB_BITS - 1))) >> FIELD_LIMB_BITS;
        limbs[i] = limb - carry * (1 << FIELD_LIMB_BITS);
    }
    OBJECT_FIELD(element, int32_t, offset_of.FieldElement_numAdds) = 0;
}
#endif
