/* intrinsics_search.c: String.indexOf and lastIndexOf. A vector of places is tested at once for the first and the last
 * unit of what is sought, and only those that have both are compared in full. */
#include "native/intrinsic_string.h"
#include <emmintrin.h>

enum { NOT_FOUND = -1, VECTOR_BYTES = sizeof(__m128i), LIBRARY_SEARCH_BYTES = 4 * VECTOR_BYTES };

typedef enum { FORWARD, BACKWARD } Direction;

/* Has a bit for each of the `size_bytes` from `start` that begins `unit`. It reads the vector that ends with them,
 * which the header of their array makes safe. */
static ALWAYS_INLINE uint32_t places_of(uint16_t unit, Coder coder, const uint8_t *start, int32_t size_bytes)
{
    __m128i text = _mm_loadu_si128((const __m128i *)(start + size_bytes - VECTOR_BYTES));
    uint32_t places = coder == CODER_LATIN1
                          ? _mm_movemask_epi8(_mm_cmpeq_epi8(text, _mm_set1_epi8((char)unit)))
                          : _mm_movemask_epi8(_mm_cmpeq_epi16(text, _mm_set1_epi16((short)unit))) & 0x5555;
    return places >> (VECTOR_BYTES - size_bytes);
}

/* Tries the indexes from `low` to `high`, at which all of `part` fits. Declines rather than take quadratic time. */
static ALWAYS_INLINE IntrinsicResult search_in(StringView text, Coder coder, StringView part, int32_t low, int32_t high,
                                               Direction direction)
{
    uint16_t first = view_unit(part, 0), last = view_unit(part, part.length - 1);
    if (coder == CODER_LATIN1 && (first | last) > UINT8_MAX)
        return done_int(NOT_FOUND);
    int32_t budget = INTRINSIC_MAX_ELEMENTS, end = (high + 1) << coder;
    for (int32_t left = end - (low << coder); left > 0 && budget >= 0; left -= VECTOR_BYTES, budget--) {
        int32_t size = MIN(left, VECTOR_BYTES), at = direction == FORWARD ? end - left : (low << coder) + left - size;
        uint32_t places = places_of(first, coder, text.bytes + at, size) &
                          places_of(last, coder, text.bytes + at + ((part.length - 1) << coder), size);
        while (UNLIKELY(places)) {
            int32_t place = direction == FORWARD ? __builtin_ctz(places) : 31 - __builtin_clz(places);
            int32_t index = (at + place) >> coder;
            int32_t matched =
                part.length <= 2 ? part.length : first_difference(view_slice(text, index, part.length), part);
            if (matched == part.length)
                return done_int(index);
            places ^= 1U << place;
            budget -= matched;
        }
    }
    return budget < 0 ? INTRINSIC_DECLINED : done_int(NOT_FOUND);
}

/* `part` is not empty. */
static ALWAYS_INLINE IntrinsicResult search(StringView text, StringView part, int32_t start, Direction direction)
{
    int32_t last = text.length - part.length;
    int32_t low = direction == FORWARD ? MAX(start, 0) : 0, high = direction == FORWARD ? last : MIN(start, last);
    if (low > high)
        return done_int(NOT_FOUND);
    return text.coder == CODER_LATIN1 ? search_in(text, CODER_LATIN1, part, low, high, direction)
                                      : search_in(text, CODER_UTF16, part, low, high, direction);
}

/* The C library has wider vectors, which pay once the first few have failed. */
static NOINLINE IntrinsicResult find_far_byte(StringView text, uint8_t byte, int32_t start)
{
    int32_t count = MIN(text.length - start, INTRINSIC_MAX_ELEMENTS);
    const uint8_t *found = memchr(text.bytes + start, byte, (size_t)count);
    return found                         ? done_int((int32_t)(found - text.bytes))
           : start + count < text.length ? INTRINSIC_DECLINED
                                         : done_int(NOT_FOUND);
}

/* Supplementary code points are left to Java. */
static ALWAYS_INLINE IntrinsicResult find_unit(Arguments arguments, int32_t start, Direction direction)
{
    StringView text = receiver_view(arguments), near = text;
    uint16_t unit = (uint16_t)argument_int(arguments, 1);
    if (unit != argument_int(arguments, 1))
        return INTRINSIC_DECLINED;
    if (direction == FORWARD && text.coder == CODER_LATIN1 && unit <= UINT8_MAX && start >= 0 &&
        text.length - start > LIBRARY_SEARCH_BYTES)
        near.length = start + LIBRARY_SEARCH_BYTES;
    IntrinsicResult result = search(near, (StringView){(const uint8_t *)&unit, 1, CODER_UTF16}, start, direction);
    return result.value.i == NOT_FOUND && near.length < text.length ? find_far_byte(text, (uint8_t)unit, near.length)
                                                                    : result;
}

static ALWAYS_INLINE IntrinsicResult find_part(Arguments arguments, int32_t start, Direction direction)
{
    StringView part;
    return argument_view(arguments, 1, &part) && part.length ? search(receiver_view(arguments), part, start, direction)
                                                             : INTRINSIC_DECLINED;
}

/* Defines a search from the end at which it starts, and one from an index. */
#define SEARCHES(name, find, direction)                                            \
    INTRINSIC(name)                                                                \
    {                                                                              \
        return find(arguments, (direction) == FORWARD ? 0 : INT32_MAX, direction); \
    }                                                                              \
    INTRINSIC(name##_from)                                                         \
    {                                                                              \
        return find(arguments, argument_int(arguments, 2), direction);             \
    }

SEARCHES(index_of_char, find_unit, FORWARD)
SEARCHES(last_index_of_char, find_unit, BACKWARD)
SEARCHES(index_of_string, find_part, FORWARD)
SEARCHES(last_index_of_string, find_part, BACKWARD)

BUILTINS("java/lang/String", {"indexOf", "(I)I", nullptr, index_of_char},
         {"indexOf", "(II)I", nullptr, index_of_char_from}, {"lastIndexOf", "(I)I", nullptr, last_index_of_char},
         {"lastIndexOf", "(II)I", nullptr, last_index_of_char_from},
         {"indexOf", "(" STRING ")I", nullptr, index_of_string},
         {"indexOf", "(" STRING "I)I", nullptr, index_of_string_from},
         {"lastIndexOf", "(" STRING ")I", nullptr, last_index_of_string},
         {"lastIndexOf", "(" STRING "I)I", nullptr, last_index_of_string_from});
