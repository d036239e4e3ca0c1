/* intrinsics_string.c: String's comparisons, searches and slices. */
#include "native/intrinsic.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"

#define STRING "Ljava/lang/String;"

enum { NOT_FOUND = -1 };

static inline StringView receiver_view(Arguments arguments)
{
    return string_view(argument_receiver(arguments));
}

/* False if the String in `slot` is null or too long. */
static inline bool argument_view(Arguments arguments, int slot, StringView *view)
{
    if (!argument(arguments, slot).ref)
        return false;
    *view = string_view(argument_object(arguments, slot));
    return view->length <= INTRINSIC_MAX_ELEMENTS;
}

/* The index of the first unit that differs, or the length of the shorter. */
static inline int32_t first_difference(StringView first, StringView second)
{
    int32_t count = MIN(first.length, second.length), index = 0;
    if (LIKELY(first.coder == second.coder))
        return (int32_t)(bytes_mismatch(first.bytes, second.bytes, (size_t)count << first.coder) >> first.coder);
    while (index < count && view_unit(first, index) == view_unit(second, index))
        index++;
    return index;
}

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

static NOINLINE IntrinsicResult compute_hash(Object *string)
{
    StringView view = string_view(string);
    if (OBJECT_FIELD(string, bool, offset_of.String_hashIsZero))
        return done_int(0);
    if (view.length > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    int32_t hash = view.coder == CODER_LATIN1 ? POLYNOMIAL_HASH(0, view.bytes, view.length)
                                              : POLYNOMIAL_HASH(0, (const uint16_t *)view.bytes, view.length);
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

INTRINSIC(compare_to)
{
    StringView first = receiver_view(arguments), second;
    if (!argument_view(arguments, 1, &second))
        return INTRINSIC_DECLINED;
    int32_t index = first_difference(first, second);
    if (index == MIN(first.length, second.length))
        return done_int(first.length - second.length);
    return done_int(view_unit(first, index) - view_unit(second, index));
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
    return unit >= 'A' && unit <= 'Z' ? unit | 0x20 : unit;
}

/* Declines at a difference that involves anything but ASCII. */
INTRINSIC(equals_ignore_case)
{
    StringView first = receiver_view(arguments), second;
    if (!argument_view(arguments, 1, &second))
        return INTRINSIC_DECLINED;
    if (first.length != second.length)
        return done_int(false);
    for (int32_t i = 0; i < first.length; i++) {
        uint16_t left = view_unit(first, i), right = view_unit(second, i);
        if (ascii_to_lower(left) != ascii_to_lower(right))
            return (left | right) > INT8_MAX ? INTRINSIC_DECLINED : done_int(false);
    }
    return done_int(true);
}

/* Supplementary code points are left to Java. */
static inline IntrinsicResult find_unit(StringView text, int32_t unit, int32_t start)
{
    start = MAX(start, 0);
    if (start >= text.length || (text.coder == CODER_LATIN1 && (uint32_t)unit > UINT8_MAX))
        return done_int(NOT_FOUND);
    int32_t end = start + MIN(text.length - start, INTRINSIC_MAX_ELEMENTS);
    if (text.coder == CODER_LATIN1) {
        const uint8_t *found = memchr(text.bytes + start, unit, (size_t)(end - start));
        if (found)
            return done_int((int32_t)(found - text.bytes));
    } else {
        for (int32_t i = start; i < end; i++) {
            if (view_unit(text, i) == unit)
                return done_int(i);
        }
    }
    return end < text.length || unit > UINT16_MAX ? INTRINSIC_DECLINED : done_int(NOT_FOUND);
}

static inline IntrinsicResult find_last_unit(StringView text, int32_t unit, int32_t start)
{
    start = MIN(start, text.length - 1);
    if (unit > UINT16_MAX || start > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    while (start >= 0 && view_unit(text, start) != unit)
        start--;
    return done_int(MAX(start, NOT_FOUND));
}

/* Tries each index from `start` in the direction `step`. Declines rather than take quadratic time. */
static IntrinsicResult scan(StringView text, StringView part, int32_t start, int32_t step)
{
    int32_t budget = INTRINSIC_MAX_ELEMENTS;
    for (int32_t index = start; index >= 0 && index <= text.length - part.length; index += step) {
        int32_t matched = first_difference(view_slice(text, index, part.length), part);
        if (matched == part.length)
            return done_int(index);
        budget -= matched + 1;
        if (budget < 0)
            return INTRINSIC_DECLINED;
    }
    return done_int(NOT_FOUND);
}

static IntrinsicResult find_part(Arguments arguments, int32_t start)
{
    StringView text = receiver_view(arguments), part;
    if (!argument_view(arguments, 1, &part))
        return INTRINSIC_DECLINED;
    start = MIN(MAX(start, 0), text.length);
    if (text.coder != CODER_LATIN1 || part.coder != CODER_LATIN1 || text.length - start > INTRINSIC_MAX_ELEMENTS)
        return scan(text, part, start, 1);
    const uint8_t *found = memmem(text.bytes + start, (size_t)(text.length - start), part.bytes, (size_t)part.length);
    return done_int(found ? (int32_t)(found - text.bytes) : NOT_FOUND);
}

static IntrinsicResult find_last_part(Arguments arguments, int32_t start)
{
    StringView text = receiver_view(arguments), part;
    return argument_view(arguments, 1, &part) ? scan(text, part, MIN(start, text.length - part.length), -1)
                                              : INTRINSIC_DECLINED;
}

INTRINSIC(index_of_char)
{
    return find_unit(receiver_view(arguments), argument_int(arguments, 1), 0);
}

INTRINSIC(index_of_char_from)
{
    return find_unit(receiver_view(arguments), argument_int(arguments, 1), argument_int(arguments, 2));
}

INTRINSIC(last_index_of_char)
{
    return find_last_unit(receiver_view(arguments), argument_int(arguments, 1), INT32_MAX);
}

INTRINSIC(last_index_of_char_from)
{
    return find_last_unit(receiver_view(arguments), argument_int(arguments, 1), argument_int(arguments, 2));
}

INTRINSIC(index_of_string)
{
    return find_part(arguments, 0);
}

INTRINSIC(index_of_string_from)
{
    return find_part(arguments, argument_int(arguments, 2));
}

INTRINSIC(last_index_of_string)
{
    return find_last_part(arguments, INT32_MAX);
}

INTRINSIC(last_index_of_string_from)
{
    return find_last_part(arguments, argument_int(arguments, 2));
}

/* An empty result is the literal "", which Java supplies. */
static IntrinsicResult slice(Thread *t, Arguments arguments, int32_t start, int32_t end)
{
    StringView view = receiver_view(arguments);
    if (start == 0 && end == view.length)
        return INTRINSIC_DONE(argument(arguments, 0));
    if (start < 0 || start >= end || end > view.length || end - start > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    return done_object(string_try_from_view(t, view_slice(view, start, end - start)));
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

/* (this, String symbol, char otherwise): its first character that is not of the category Cf. Each number that
 * String.format prints has Java build three streams for this. */
INTRINSIC(first_visible_char)
{
    enum { PER_MILLE_SIGN = 0x2030 };
    StringView symbol;
    if (!argument_view(arguments, 1, &symbol) || !symbol.length)
        return INTRINSIC_DECLINED;
    int32_t first = view_unit(symbol, 0);
    return first <= INT8_MAX || first == PER_MILLE_SIGN ? done_int(first) : INTRINSIC_DECLINED;
}

BUILTINS("java/text/DecimalFormatSymbols", {"findNonFormatChar", "(" STRING "C)C", nullptr, first_visible_char});
BUILTINS("java/lang/String", {"length", "()I", nullptr, length}, {"isEmpty", "()Z", nullptr, is_empty},
         {"charAt", "(I)C", nullptr, char_at}, {"codePointAt", "(I)I", nullptr, code_point_at},
         {"equals", "(Ljava/lang/Object;)Z", nullptr, equals}, {"hashCode", "()I", nullptr, hash_code},
         {"compareTo", "(" STRING ")I", nullptr, compare_to}, {"startsWith", "(" STRING ")Z", nullptr, starts_with},
         {"startsWith", "(" STRING "I)Z", nullptr, starts_with_at}, {"endsWith", "(" STRING ")Z", nullptr, ends_with},
         {"regionMatches", "(I" STRING "II)Z", nullptr, region_matches},
         {"equalsIgnoreCase", "(" STRING ")Z", nullptr, equals_ignore_case},
         {"indexOf", "(I)I", nullptr, index_of_char}, {"indexOf", "(II)I", nullptr, index_of_char_from},
         {"lastIndexOf", "(I)I", nullptr, last_index_of_char},
         {"lastIndexOf", "(II)I", nullptr, last_index_of_char_from},
         {"indexOf", "(" STRING ")I", nullptr, index_of_string},
         {"indexOf", "(" STRING "I)I", nullptr, index_of_string_from},
         {"lastIndexOf", "(" STRING ")I", nullptr, last_index_of_string},
         {"lastIndexOf", "(" STRING "I)I", nullptr, last_index_of_string_from},
         {"substring", "(II)" STRING, nullptr, substring}, {"substring", "(I)" STRING, nullptr, substring_to_end},
         {"trim", "()" STRING, nullptr, trim}, {"replace", "(CC)" STRING, nullptr, replace_char},
         {"getChars", "(II[CI)V", nullptr, get_chars}, {"toCharArray", "()[C", nullptr, to_char_array});
