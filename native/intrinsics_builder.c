/* intrinsics_builder.c: building strings: StringBuilder and concatenation.
 * Threads may race on a builder, so its fields are read once and checked against each other. */
#include "gc/barrier.h"
#include "native/decimal.h"
#include "native/intrinsic_string.h"
#include <float.h>

typedef struct {
    Object *object;
    uint8_t *bytes;
    int32_t count, capacity; /* in characters */
    uint8_t coder;
} Builder;

/* False if a race has left the fields inconsistent. */
static inline bool builder_open(Arguments arguments, Builder *builder)
{
    Object *object = argument_receiver(arguments);
    Object *value = ref_decode(OBJECT_FIELD(object, volatile Ref, offset_of.AbstractStringBuilder_value));
    uint8_t coder = OBJECT_FIELD(object, volatile uint8_t, offset_of.AbstractStringBuilder_coder);
    int32_t count = OBJECT_FIELD(object, volatile int32_t, offset_of.AbstractStringBuilder_count);
    if (!value)
        return false;
    *builder = (Builder){object, ARRAY_ELEMENTS(value, uint8_t), count, array_length(value) >> coder, coder};
    return (uint32_t)count <= (uint32_t)builder->capacity;
}

static inline StringView builder_view(const Builder *builder)
{
    return (StringView){builder->bytes, builder->count, builder->coder};
}

static inline void builder_set_count(const Builder *builder, int32_t count)
{
    OBJECT_FIELD(builder->object, int32_t, offset_of.AbstractStringBuilder_count) = count;
}

/* To the capacity that ensureCapacity specifies. */
static NOINLINE bool builder_grow(Thread *t, Builder *builder, int32_t extra)
{
    if (builder->capacity > INTRINSIC_MAX_ELEMENTS)
        return false;
    int32_t capacity = MAX(builder->count + extra, 2 * builder->capacity + 2);
    Object *value = array_try_new(t, known.array_of[TYPE_BYTE], capacity << builder->coder);
    if (!value)
        return false;
    builder->bytes =
        memcpy(ARRAY_ELEMENTS(value, uint8_t), builder->bytes, (size_t)builder->capacity << builder->coder);
    object_store_ref(builder->object, offset_of.AbstractStringBuilder_value, value);
    return true;
}

/* Inflating a builder is left to Java. */
static NOINLINE IntrinsicResult append_any(Thread *t, Arguments arguments, StringView part)
{
    Builder builder;
    if (!builder_open(arguments, &builder) || part.length > INTRINSIC_MAX_ELEMENTS ||
        (part.coder > builder.coder && view_narrowest_coder(part) != CODER_LATIN1))
        return INTRINSIC_DECLINED;
    if (part.length > builder.capacity - builder.count && !builder_grow(t, &builder, part.length))
        return INTRINSIC_DECLINED;
    view_copy(part, builder.coder, builder.bytes + ((size_t)builder.count << builder.coder));
    builder_set_count(&builder, builder.count + part.length);
    return INTRINSIC_DONE(argument(arguments, 0));
}

/* The usual case calls nothing, and so saves no registers. */
static ALWAYS_INLINE IntrinsicResult append(Thread *t, Arguments arguments, StringView part)
{
    Builder builder;
    if (!builder_open(arguments, &builder) || (builder.coder | part.coder) != CODER_LATIN1 ||
        part.length > MIN(SHORT_MOVE_BYTES, builder.capacity - builder.count))
        return append_any(t, arguments, part);
    builder_set_count(&builder, builder.count + part.length);
    bytes_move_short((char *)builder.bytes + builder.count, (const char *)part.bytes, (size_t)part.length);
    return INTRINSIC_DONE(argument(arguments, 0));
}

static NOINLINE IntrinsicResult append_unit(Thread *t, Arguments arguments, uint16_t unit)
{
    return append_any(t, arguments, (StringView){(const uint8_t *)&unit, 1, CODER_UTF16});
}

INTRINSIC(append_char)
{
    Builder builder;
    uint16_t unit = (uint16_t)argument_int(arguments, 1);
    if (!builder_open(arguments, &builder) || (builder.coder == CODER_LATIN1 && unit > UINT8_MAX) ||
        builder.count == builder.capacity)
        return append_unit(t, arguments, unit);
    if (builder.coder == CODER_LATIN1)
        builder.bytes[builder.count] = (uint8_t)unit;
    else
        ((uint16_t *)builder.bytes)[builder.count] = unit;
    builder_set_count(&builder, builder.count + 1);
    return INTRINSIC_DONE(argument(arguments, 0));
}

static inline bool is_string(const Object *object)
{
    return object && object_class(object) == known.String;
}

/* For append(String), and for append(Object) and append(CharSequence) of a String. */
INTRINSIC(append_string)
{
    const Object *string = argument_object(arguments, 1);
    return is_string(string) ? append(t, arguments, string_view(string)) : INTRINSIC_DECLINED;
}

INTRINSIC(append_chars)
{
    int32_t count = argument_int(arguments, 3);
    const uint8_t *units = argument_range(arguments, 1, CODER_UTF16, count);
    return units ? append_any(t, arguments, (StringView){units, count, CODER_UTF16}) : INTRINSIC_DECLINED;
}

static NOINLINE IntrinsicResult append_decimal_copy(Thread *t, Arguments arguments, int64_t value, int32_t length)
{
    uint8_t digits[MOST_DECIMAL_CHARS];
    decimal_write(value, digits + length);
    return append_any(t, arguments, (StringView){digits, length, CODER_LATIN1});
}

static inline IntrinsicResult append_decimal(Thread *t, Arguments arguments, int64_t value)
{
    Builder builder;
    int32_t length = decimal_length(value);
    if (!builder_open(arguments, &builder) || builder.coder != CODER_LATIN1 ||
        length > builder.capacity - builder.count)
        return append_decimal_copy(t, arguments, value, length);
    decimal_write(value, builder.bytes + builder.count + length);
    builder_set_count(&builder, builder.count + length);
    return INTRINSIC_DONE(argument(arguments, 0));
}

INTRINSIC(append_int)
{
    return append_decimal(t, arguments, argument_int(arguments, 1));
}

INTRINSIC(append_long)
{
    return append_decimal(t, arguments, argument(arguments, 1).j);
}

static IntrinsicResult append_real(Thread *t, Arguments arguments, double value, int precision)
{
    uint8_t text[MOST_DECIMAL_CHARS];
    int32_t length = decimal_write_real(value, precision, text);
    return length ? append(t, arguments, (StringView){text, length, CODER_LATIN1}) : INTRINSIC_DECLINED;
}

INTRINSIC(append_double)
{
    return append_real(t, arguments, argument(arguments, 1).d, DBL_MANT_DIG);
}

INTRINSIC(append_float)
{
    return append_real(t, arguments, argument(arguments, 1).f, FLT_MANT_DIG);
}

INTRINSIC_VALUE(length,
                slot_of_int(OBJECT_FIELD(argument_receiver(arguments), int32_t, offset_of.AbstractStringBuilder_count)))

INTRINSIC(char_at)
{
    Builder builder;
    int32_t index = argument_int(arguments, 1);
    if (!builder_open(arguments, &builder) || (uint32_t)index >= (uint32_t)builder.count)
        return INTRINSIC_DECLINED;
    return done_int(view_unit(builder_view(&builder), index));
}

INTRINSIC(shorten)
{
    Builder builder;
    int32_t count = argument_int(arguments, 1);
    if (!builder_open(arguments, &builder) || (uint32_t)count > (uint32_t)builder.count)
        return INTRINSIC_DECLINED;
    builder_set_count(&builder, count);
    return done_void();
}

INTRINSIC(to_string)
{
    Builder builder;
    if (!builder_open(arguments, &builder) || !builder.count || builder.count > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    return done_string(t, builder_view(&builder));
}

#define BUILDER_METHODS(self)                                                                              \
    {"append", "(C)" self, nullptr, append_char}, {"append", "(" STRING ")" self, nullptr, append_string}, \
        {"append", "(Ljava/lang/Object;)" self, nullptr, append_string},                                   \
        {"append", "(Ljava/lang/CharSequence;)" self, nullptr, append_string},                             \
        {"append", "([CII)" self, nullptr, append_chars}, {"append", "(I)" self, nullptr, append_int},     \
        {"append", "(J)" self, nullptr, append_long}, {"append", "(D)" self, nullptr, append_double},      \
        {"append", "(F)" self, nullptr, append_float}, {"length", "()I", nullptr, length},                 \
        {"charAt", "(I)C", nullptr, char_at},                                                              \
    {                                                                                                      \
        "setLength", "(I)V", nullptr, shorten                                                              \
    }

/* StringBuffer calls the first set with its monitor held. */
BUILTINS("java/lang/AbstractStringBuilder", BUILDER_METHODS("Ljava/lang/AbstractStringBuilder;"));
BUILTINS("java/lang/StringBuilder", BUILDER_METHODS("Ljava/lang/StringBuilder;"),
         {"toString", "()" STRING, nullptr, to_string});

INTRINSIC(simple_concat)
{
    if (!is_string(argument_object(arguments, 0)) || !is_string(argument_object(arguments, 1)))
        return INTRINSIC_DECLINED;
    StringView first = string_view(argument_object(arguments, 0)), second = string_view(argument_object(arguments, 1));
    if (!range_is_within(first.length, second.length, INTRINSIC_MAX_ELEMENTS))
        return INTRINSIC_DECLINED;
    Coder coder = first.coder | second.coder;
    Object *value = array_try_new(t, known.array_of[TYPE_BYTE], (first.length + second.length) << coder);
    if (!value)
        return INTRINSIC_DECLINED;
    view_copy(first, coder, ARRAY_ELEMENTS(value, uint8_t));
    view_copy(second, coder, ARRAY_ELEMENTS(value, uint8_t) + ((size_t)first.length << coder));
    return done_object(object_try_both(t, value, string_try_wrap(t, value, coder)));
}

INTRINSIC(string_of)
{
    return is_string(argument_object(arguments, 0)) ? INTRINSIC_DONE(argument(arguments, 0)) : INTRINSIC_DECLINED;
}

/* A longer concatenation passes along a long that holds a length or an index, and above it the coder. */
static inline Coder coder_of(int64_t cursor)
{
    return cursor >> 32 & CODER_UTF16;
}

INTRINSIC(mix_string)
{
    if (!argument(arguments, 2).ref)
        return INTRINSIC_DECLINED;
    StringView part = string_view(argument_object(arguments, 2));
    int64_t cursor = (argument(arguments, 0).j + part.length) | (int64_t)part.coder << 32;
    return (int32_t)cursor < 0 ? INTRINSIC_DECLINED : done_long(cursor);
}

INTRINSIC(new_array)
{
    int64_t cursor = argument(arguments, 0).j;
    if ((uint32_t)cursor > INTRINSIC_MAX_ELEMENTS)
        return INTRINSIC_DECLINED;
    return done_object(array_try_new(t, known.array_of[TYPE_BYTE], (int32_t)cursor << coder_of(cursor)));
}

/* prepend(long cursor, byte[] buffer, value, String prefix) writes the prefix and the value to end at the cursor.
 * A part with no bytes stands for `number`. */
static ALWAYS_INLINE IntrinsicResult prepend(Arguments arguments, StringView part, int64_t number,
                                             const Object *prefix_string)
{
    int64_t cursor = argument(arguments, 0).j;
    Coder coder = coder_of(cursor);
    StringView prefix = prefix_string ? string_view(prefix_string) : (StringView){};
    if (!range_is_within(prefix.length, part.length, INTRINSIC_MAX_ELEMENTS) || (prefix.coder | part.coder) > coder ||
        (uint32_t)cursor > INT32_MAX / 2)
        return INTRINSIC_DECLINED;
    int32_t count = prefix.length + part.length;
    uint8_t *target =
        array_range(argument_object(arguments, 2), 0, ((int32_t)cursor - count) * (1 << coder), count << coder);
    if (!target)
        return INTRINSIC_DECLINED;
    uint8_t digits[MOST_DECIMAL_CHARS];
    if (!part.bytes && coder != CODER_LATIN1) {
        decimal_write(number, digits + part.length);
        part.bytes = digits;
    }
    view_copy(prefix, coder, target);
    if (part.bytes)
        view_copy(part, coder, target + ((size_t)prefix.length << coder));
    else
        decimal_write(number, target + count);
    return done_long(cursor - count);
}

INTRINSIC(prepend_string)
{
    const Object *string = argument_object(arguments, 3);
    return string ? prepend(arguments, string_view(string), 0, argument_object(arguments, 4)) : INTRINSIC_DECLINED;
}

static IntrinsicResult prepend_decimal(Arguments arguments, int64_t value, const Object *prefix)
{
    return prepend(arguments, (StringView){.length = decimal_length(value)}, value, prefix);
}

INTRINSIC(prepend_int)
{
    return prepend_decimal(arguments, argument_int(arguments, 3), argument_object(arguments, 4));
}

INTRINSIC(prepend_long)
{
    return prepend_decimal(arguments, argument(arguments, 3).j, argument_object(arguments, 5));
}

INTRINSIC(new_string)
{
    const Object *value = argument_object(arguments, 0);
    int64_t cursor = argument(arguments, 1).j;
    return !value || (int32_t)cursor ? INTRINSIC_DECLINED : done_object(string_try_wrap(t, value, coder_of(cursor)));
}

BUILTINS("java/lang/StringConcatHelper",
         {"simpleConcat", "(Ljava/lang/Object;Ljava/lang/Object;)" STRING, nullptr, simple_concat},
         {"stringOf", "(Ljava/lang/Object;)" STRING, nullptr, string_of},
         {"mix", "(J" STRING ")J", nullptr, mix_string}, {"newArray", "(J)[B", nullptr, new_array},
         {"prepend", "(J[B" STRING STRING ")J", nullptr, prepend_string},
         {"prepend", "(J[BI" STRING ")J", nullptr, prepend_int},
         {"prepend", "(J[BJ" STRING ")J", nullptr, prepend_long}, {"newString", "([BJ)" STRING, nullptr, new_string});
