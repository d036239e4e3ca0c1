/* intrinsics_coding.c: the loops that move characters between arrays, and Character's questions about ASCII. */
#include "native/intrinsic.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"
#include <emmintrin.h>

/* Where `count` characters in the form `coder` start, in the byte[] or char[] of argument `slot`; the next argument is
 * their index. NULL if they are not all there. */
static inline void *character_range(Arguments arguments, int slot, Coder coder, int32_t count)
{
    const Object *array = argument_object(arguments, slot);
    int32_t start = argument_int(arguments, slot + 1);
    if (!array || (uint32_t)count > INTRINSIC_MAX_ELEMENTS ||
        !range_is_within(start, count, array_length(array) >> (coder - object_class(array)->element_size_log2)))
        return nullptr;
    return ARRAY_ELEMENTS(array, uint8_t) + ((size_t)start << coder);
}

static int32_t count_ascii(const uint8_t *bytes, int32_t count)
{
    int32_t i = 0;
    for (; count - i >= (int32_t)sizeof(__m128i); i += (int32_t)sizeof(__m128i)) {
        int negatives = _mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(bytes + i)));
        if (negatives)
            return i + __builtin_ctz((unsigned)negatives);
    }
    while (i < count && bytes[i] <= INT8_MAX)
        i++;
    return i;
}

INTRINSIC(has_negatives)
{
    int32_t count = argument_int(arguments, 2);
    const uint8_t *bytes = argument_range(arguments, 0, 0, count);
    return bytes ? done_int(count_ascii(bytes, count) < count) : INTRINSIC_DECLINED;
}

/* The arguments (source, sourceStart, target, targetStart, count) of a loop that changes the form of characters. */
typedef struct {
    const uint8_t *source;
    void *target; /* NULL if the loop is left to Java */
} Conversion;

static ALWAYS_INLINE Conversion conversion_of(Arguments arguments, Coder from, Coder to)
{
    int32_t count = argument_int(arguments, 4);
    const uint8_t *source = character_range(arguments, 0, from, count);
    bool is_valid = source && argument(arguments, 0).ref != argument(arguments, 2).ref;
    return (Conversion){source, is_valid ? character_range(arguments, 2, to, count) : nullptr};
}

INTRINSIC(inflate)
{
    Conversion conversion = conversion_of(arguments, CODER_LATIN1, CODER_UTF16);
    if (!conversion.target)
        return INTRINSIC_DECLINED;
    view_copy((StringView){conversion.source, argument_int(arguments, 4), CODER_LATIN1}, CODER_UTF16,
              conversion.target);
    return done_void();
}

INTRINSIC(decode_ascii)
{
    Conversion conversion = conversion_of(arguments, CODER_LATIN1, CODER_UTF16);
    if (!conversion.target)
        return INTRINSIC_DECLINED;
    int32_t count = count_ascii(conversion.source, argument_int(arguments, 4));
    view_copy((StringView){conversion.source, count, CODER_LATIN1}, CODER_UTF16, conversion.target);
    return done_int(count);
}

/* Copies units until one is above `greatest`, and returns their number. */
static ALWAYS_INLINE IntrinsicResult encode_prefix(Arguments arguments, uint16_t greatest)
{
    Conversion conversion = conversion_of(arguments, CODER_UTF16, CODER_LATIN1);
    if (!conversion.target)
        return INTRINSIC_DECLINED;
    int32_t count =
        view_count_narrow((StringView){conversion.source, argument_int(arguments, 4), CODER_UTF16}, greatest);
    view_copy((StringView){conversion.source, count, CODER_UTF16}, CODER_LATIN1, conversion.target);
    return done_int(count);
}

INTRINSIC(encode_latin1)
{
    return encode_prefix(arguments, UINT8_MAX);
}

INTRINSIC(encode_ascii)
{
    return encode_prefix(arguments, INT8_MAX);
}

INTRINSIC(compress)
{
    IntrinsicResult result = encode_prefix(arguments, UINT8_MAX);
    return result.is_done && result.value.i != argument_int(arguments, 4) ? done_int(0) : result;
}

/* (source, start, count) to a new byte[] in the form `coder`; null if they do not fit in it. */
static IntrinsicResult units_to_bytes(Thread *t, Arguments arguments, Coder coder)
{
    int32_t count = argument_int(arguments, 2);
    StringView source = {character_range(arguments, 0, CODER_UTF16, count), count, CODER_UTF16};
    if (!source.bytes)
        return INTRINSIC_DECLINED;
    if (coder == CODER_LATIN1 && view_narrowest_coder(source) != CODER_LATIN1)
        return INTRINSIC_DONE(slot_of_object(nullptr));
    Object *bytes = array_try_new(t, known.array_of[TYPE_BYTE], count << coder);
    if (bytes)
        view_copy(source, coder, ARRAY_ELEMENTS(bytes, uint8_t));
    return done_object(bytes);
}

INTRINSIC(compress_to_new)
{
    return units_to_bytes(t, arguments, CODER_LATIN1);
}

INTRINSIC(to_bytes)
{
    return units_to_bytes(t, arguments, CODER_UTF16);
}

INTRINSIC(get_char)
{
    const uint16_t *unit = character_range(arguments, 0, CODER_UTF16, 1);
    return unit ? done_int(*unit) : INTRINSIC_DECLINED;
}

INTRINSIC(put_char)
{
    uint16_t *unit = character_range(arguments, 0, CODER_UTF16, 1);
    if (!unit)
        return INTRINSIC_DECLINED;
    *unit = (uint16_t)argument_int(arguments, 2);
    return done_void();
}

BUILTINS("java/lang/String", {"decodeASCII", "([BI[CII)I", nullptr, decode_ascii});
BUILTINS("java/lang/StringCoding", {"hasNegatives", "([BII)Z", nullptr, has_negatives},
         {"implEncodeISOArray", "([BI[BII)I", nullptr, encode_latin1},
         {"implEncodeAsciiArray", "([CI[BII)I", nullptr, encode_ascii});
BUILTINS("sun/nio/cs/ISO_8859_1$Encoder", {"implEncodeISOArray", "([CI[BII)I", nullptr, encode_latin1});
BUILTINS("java/lang/StringLatin1", {"inflate", "([BI[CII)V", nullptr, inflate},
         {"inflate", "([BI[BII)V", nullptr, inflate});
BUILTINS("java/lang/StringUTF16", {"compress", "([CI[BII)I", nullptr, compress},
         {"compress", "([BI[BII)I", nullptr, compress}, {"compress", "([CII)[B", nullptr, compress_to_new},
         {"compress", "([BII)[B", nullptr, compress_to_new}, {"toBytes", "([CII)[B", nullptr, to_bytes},
         {"getChar", "([BI)C", nullptr, get_char}, {"putChar", "([BII)V", nullptr, put_char});

/* Defines an intrinsic of the character `c` that declines beyond ASCII. */
#define ASCII_INTRINSIC(name, expression)                                           \
    INTRINSIC(name)                                                                 \
    {                                                                               \
        int32_t c = argument_int(arguments, 0);                                     \
        return (uint32_t)c <= INT8_MAX ? done_int(expression) : INTRINSIC_DECLINED; \
    }

static bool is_between(int32_t c, char first, char last)
{
    return c >= first && c <= last;
}

ASCII_INTRINSIC(is_digit, is_between(c, '0', '9'))
ASCII_INTRINSIC(is_upper_case, is_between(c, 'A', 'Z'))
ASCII_INTRINSIC(is_lower_case, is_between(c, 'a', 'z'))
ASCII_INTRINSIC(is_letter, is_between(c | 0x20, 'a', 'z'))
ASCII_INTRINSIC(is_letter_or_digit, is_between(c | 0x20, 'a', 'z') || is_between(c, '0', '9'))
ASCII_INTRINSIC(is_whitespace, is_between(c, '\t', '\r') || is_between(c, 0x1C, ' '))
ASCII_INTRINSIC(to_lower_case, is_between(c, 'A', 'Z') ? c | 0x20 : c)
ASCII_INTRINSIC(to_upper_case, is_between(c, 'a', 'z') ? c & ~0x20 : c)

static int32_t ascii_digit(int32_t c, int32_t radix)
{
    int32_t value = is_between(c, '0', '9') ? c - '0' : is_between(c | 0x20, 'a', 'z') ? (c | 0x20) - 'a' + 10 : -1;
    return radix >= 2 && radix <= 36 && value < radix ? value : -1;
}

ASCII_INTRINSIC(digit, ascii_digit(c, argument_int(arguments, 1)))

#define CHARACTER_TEST(name, intrinsic)  \
    {name, "(C)Z", nullptr, intrinsic},  \
    {                                    \
        name, "(I)Z", nullptr, intrinsic \
    }
#define CHARACTER_MAP(name, intrinsic)   \
    {name, "(C)C", nullptr, intrinsic},  \
    {                                    \
        name, "(I)I", nullptr, intrinsic \
    }

BUILTINS("java/lang/Character", CHARACTER_TEST("isDigit", is_digit), CHARACTER_TEST("isUpperCase", is_upper_case),
         CHARACTER_TEST("isLowerCase", is_lower_case), CHARACTER_TEST("isLetter", is_letter),
         CHARACTER_TEST("isLetterOrDigit", is_letter_or_digit), CHARACTER_TEST("isWhitespace", is_whitespace),
         CHARACTER_MAP("toLowerCase", to_lower_case), CHARACTER_MAP("toUpperCase", to_upper_case),
         {"digit", "(CI)I", nullptr, digit}, {"digit", "(II)I", nullptr, digit});
