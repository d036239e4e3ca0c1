/* intrinsics_string.c: String's comparisons, hashes and slices. */
#include "native/intrinsic_string.h"
#include "native/polynomial_hash.h"
#include "runtime/allocate.h"

static inline bool occurs_at(StringView text, int32_t index, StringView part)
{
    return range_is_within(index, part.length, text.length) &&
           first_difference(view_slice(text, index, part.length), part) == part.length;
}

INTRINSIC_VALUE(length, slot_of_int(receiver_view(arguments).length))
INTRINSIC_VALUE(is_empty, slot_of_int(!receiver_view(arguments).length))

INTRINSIC(char_at)
{
    StringView view = receiver_view(arguments);
    int32_t index = argument_int(arguments, 1);
    return LIKELY((uint32_t)index < (uint32_t)view.length) ? done_int(view_unit(view, index)) : INTRINSIC_DECLINED;
}

INTRINSIC(code_point_at)
{
    IntrinsicResult unit = char_at(t, arguments);
    return (unit.value.i & 0xFC00) == 0xD800 ? INTRINSIC_DECLINED : unit;
}

INTRINSIC(equals)
{
    const Object *other = argument_object(arguments, 1);
    if (argument(arguments, 0).ref == argument(arguments, 1).ref)
        return done_int(true);
    if (!other || object_class(other) != known.String)
        return done_int(false);
    StringView first = receiver_view(arguments), second = string_view(other);
    if (first.length != second.length || first.coder != second.coder)
        return done_int(false);
    return first.length > INTRINSIC_MAX_ELEMENTS ? INTRINSIC_DECLINED
                                                 : done_int(first_difference(first, second) == first.length);
}

static ALWAYS_INLINE int32_t hash_of(StringView view)
{
    return view.coder == CODER_LATIN1 ? polynomial_hash(0, view.bytes, view.length, HASH_LATIN1)
                                      : polynomial_hash(0, view.bytes, view.length, HASH_CHARS);
}

static NOINLINE IntrinsicResult compute_hash(Object *string)
{
    StringView view = string_view(string);
    if (OBJECT_FIELD(string, bool, offset_of.String_hashIsZero))
        return done_int(0);
    if (view.length > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    int32_t hash = hash_of(view);
    if (hash)
        OBJECT_FIELD(string, int32_t, offset_of.String_hash) = hash;
    else
        OBJECT_FIELD(string, bool, offset_of.String_hashIsZero) = true;
    return done_int(hash);
}

INTRINSIC(hash_code)
{
    Object *string = argument_receiver(arguments);
    int32_t hash = OBJECT_FIELD(string, int32_t, offset_of.String_hash);
    return LIKELY(hash) ? done_int(hash) : compute_hash(string);
}

/* (byte[] value): what String.hashCode calls where compiled code has inlined it. */
static ALWAYS_INLINE IntrinsicResult hash_value(Arguments arguments, Coder coder)
{
    const Object *value = argument_object(arguments, 0);
    if (!value || array_length(value) > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    return done_int(hash_of((StringView){ARRAY_ELEMENTS(value, uint8_t), array_length(value) >> coder, coder}));
}

INTRINSIC(hash_latin1)
{
    return hash_value(arguments, CODER_LATIN1);
}

INTRINSIC(hash_utf16)
{
    return hash_value(arguments, CODER_UTF16);
}

static NOINLINE IntrinsicResult compare_in_full(Arguments arguments)
{
    StringView first = receiver_view(arguments), second;
    if (!argument_view(arguments, 1, &second))
        return INTRINSIC_DECLINED;
    int32_t index = first_difference(first, second);
    if (index == MIN(first.length, second.length))
        return done_int(first.length - second.length);
    return done_int(view_unit(first, index) - view_unit(second, index));
}

/* A sort or a search waits for this to know which way to go, so the usual case loads nothing that depends on a length.
 * An array that is not empty is padded to a whole word. */
INTRINSIC(compare_to)
{
    if (!argument(arguments, 1).ref)
        return INTRINSIC_DECLINED;
    StringView first = receiver_view(arguments), second = string_view(argument_object(arguments, 1));
    int32_t common = MIN(first.length, second.length);
    if ((first.coder | second.coder) != CODER_LATIN1 || !common)
        return compare_in_full(arguments);
    uint64_t left = *(const Bytes8 *)first.bytes, right = *(const Bytes8 *)second.bytes;
    int32_t shift = __builtin_ctzg(left ^ right, 64) & -8;
    if (LIKELY(left != right && shift / 8 < common))
        return done_int((uint8_t)(left >> shift) - (uint8_t)(right >> shift));
    return common <= 8 ? done_int(first.length - second.length) : compare_in_full(arguments);
}

INTRINSIC(starts_with)
{
    StringView prefix;
    return argument_view(arguments, 1, &prefix) ? done_int(occurs_at(receiver_view(arguments), 0, prefix))
                                                : INTRINSIC_DECLINED;
}

INTRINSIC(starts_with_at)
{
    StringView prefix;
    if (!argument_view(arguments, 1, &prefix))
        return INTRINSIC_DECLINED;
    return done_int(occurs_at(receiver_view(arguments), argument_int(arguments, 2), prefix));
}

INTRINSIC(ends_with)
{
    StringView text = receiver_view(arguments), suffix;
    return argument_view(arguments, 1, &suffix) ? done_int(occurs_at(text, text.length - suffix.length, suffix))
                                                : INTRINSIC_DECLINED;
}

/* regionMatches(int start, String other, int otherStart, int count) */
INTRINSIC(region_matches)
{
    StringView other;
    int32_t other_start = argument_int(arguments, 3), count = argument_int(arguments, 4);
    if (!argument_view(arguments, 2, &other) || !range_is_within(other_start, count, other.length))
        return INTRINSIC_DECLINED;
    return done_int(
        occurs_at(receiver_view(arguments), argument_int(arguments, 1), view_slice(other, other_start, count)));
}

static uint16_t ascii_to_lower(uint16_t unit)
{
    return unit | ((uint16_t)(unit - 'A') <= 'Z' - 'A') << 5;
}

/* The length of the whole vectors of Latin-1 that differ at most in the case of ASCII letters. */
static int32_t skip_equal_ignoring_case(const Bytes16 *first, const Bytes16 *second, int32_t count)
{
    int32_t i = 0;
    for (; i < count / (int32_t)sizeof(Bytes16); i++) {
        Bytes16 case_bits = (Bytes16)((first[i] | 0x20) - 'a' <= 'z' - 'a') & 0x20;
        if ((unsigned __int128)((first[i] ^ second[i]) & ~case_bits))
            break;
    }
    return i * (int32_t)sizeof(Bytes16);
}

/* Declines at a difference that involves anything but ASCII. */
INTRINSIC(equals_ignore_case)
{
    StringView first = receiver_view(arguments), second;
    if (!argument_view(arguments, 1, &second))
        return INTRINSIC_DECLINED;
    if (first.length != second.length)
        return done_int(false);
    int32_t i =
        (first.coder | second.coder) == CODER_LATIN1
            ? skip_equal_ignoring_case((const Bytes16 *)first.bytes, (const Bytes16 *)second.bytes, first.length)
            : 0;
    for (; i < first.length; i++) {
        uint16_t left = view_unit(first, i), right = view_unit(second, i);
        if (ascii_to_lower(left) != ascii_to_lower(right))
            return (left | right) > INT8_MAX ? INTRINSIC_DECLINED : done_int(false);
    }
    return done_int(true);
}

/* An empty result is the literal "", which Java supplies. */
static IntrinsicResult slice(Thread *t, Arguments arguments, int32_t start, int32_t end)
{
    StringView view = receiver_view(arguments);
    if (start == 0 && end == view.length)
        return INTRINSIC_DONE(argument(arguments, 0));
    if (start < 0 || start >= end || end > view.length || end - start > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    return done_string(t, view_slice(view, start, end - start));
}

INTRINSIC(substring)
{
    return slice(t, arguments, argument_int(arguments, 1), argument_int(arguments, 2));
}

INTRINSIC(substring_to_end)
{
    return slice(t, arguments, argument_int(arguments, 1), receiver_view(arguments).length);
}

INTRINSIC(trim)
{
    StringView view;
    if (!argument_view(arguments, 0, &view))
        return INTRINSIC_DECLINED;
    int32_t start = 0, end = view.length;
    while (start < end && view_unit(view, start) <= ' ')
        start++;
    while (start < end && view_unit(view, end - 1) <= ' ')
        end--;
    return slice(t, arguments, start, end);
}

INTRINSIC(replace_char)
{
    StringView view;
    int32_t old = argument_int(arguments, 1), replacement = argument_int(arguments, 2);
    if (!argument_view(arguments, 0, &view) || view.coder != CODER_LATIN1 || (old | replacement) > UINT8_MAX)
        return INTRINSIC_DECLINED;
    if (old == replacement || !memchr(view.bytes, old, (size_t)view.length))
        return INTRINSIC_DONE(argument(arguments, 0));
    Object *value = array_try_new(t, known.array_of[TYPE_BYTE], view.length);
    if (!value)
        return INTRINSIC_DECLINED;
    for (int32_t i = 0; i < view.length; i++)
        ARRAY_ELEMENTS(value, uint8_t)[i] = view.bytes[i] == old ? (uint8_t)replacement : view.bytes[i];
    return done_object(object_try_both(t, value, string_try_wrap(t, value, CODER_LATIN1)));
}

/* getChars(int start, int end, char[] target, int targetStart) */
INTRINSIC(get_chars)
{
    StringView view = receiver_view(arguments);
    int32_t start = argument_int(arguments, 1), count = argument_int(arguments, 2) - start;
    void *target = argument_range(arguments, 3, CODER_UTF16, count);
    if (!target || !range_is_within(start, count, view.length))
        return INTRINSIC_DECLINED;
    view_copy(view_slice(view, start, count), CODER_UTF16, target);
    return done_void();
}

INTRINSIC(to_char_array)
{
    StringView view = receiver_view(arguments);
    Object *array = array_try_new(t, known.array_of[TYPE_CHAR], view.length);
    if (array)
        view_copy(view, CODER_UTF16, ARRAY_ELEMENTS(array, uint16_t));
    return done_object(array);
}

BUILTINS("java/lang/StringLatin1", {"hashCode", "([B)I", nullptr, hash_latin1});
BUILTINS("java/lang/StringUTF16", {"hashCode", "([B)I", nullptr, hash_utf16});
BUILTINS("java/lang/String", {"length", "()I", nullptr, length}, {"isEmpty", "()Z", nullptr, is_empty},
         {"charAt", "(I)C", nullptr, char_at}, {"codePointAt", "(I)I", nullptr, code_point_at},
         {"equals", "(Ljava/lang/Object;)Z", nullptr, equals}, {"hashCode", "()I", nullptr, hash_code},
         {"compareTo", "(" STRING ")I", nullptr, compare_to}, {"startsWith", "(" STRING ")Z", nullptr, starts_with},
         {"startsWith", "(" STRING "I)Z", nullptr, starts_with_at}, {"endsWith", "(" STRING ")Z", nullptr, ends_with},
         {"regionMatches", "(I" STRING "II)Z", nullptr, region_matches},
         {"equalsIgnoreCase", "(" STRING ")Z", nullptr, equals_ignore_case},
         {"substring", "(II)" STRING, nullptr, substring}, {"substring", "(I)" STRING, nullptr, substring_to_end},
         {"trim", "()" STRING, nullptr, trim}, {"replace", "(CC)" STRING, nullptr, replace_char},
         {"getChars", "(II[CI)V", nullptr, get_chars}, {"toCharArray", "()[C", nullptr, to_char_array});
