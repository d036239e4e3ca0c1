/* intrinsics_format.c: String.format, for the everyday specifiers: %s, %d, %x, %f, %n and %%, with a
 * width, a precision for %f, and the flag '-' or '0'. Java takes all else, and every mistake. */
#include "native/intrinsic_string.h"
#include <math.h>

enum { OUTPUT_UNITS = 1024, NUMBER_UNITS = 32, DEFAULT_PRECISION = 6, MOST_PRECISION = 9, NONE = -1 };

typedef struct {
    uint16_t flag, conversion; /* the flag is 0 if there is none */
    int32_t width, precision;
} Specifier;

typedef struct {
    StringView format;
    int32_t at;
    const Object *values;
    uint16_t *output;
    int32_t output_length, value_count; /* so far */
    uint16_t decimal_point;             /* 0 if numbers are left to Java */
} Formatter;

static const Object *static_object(const Class *cls, uint32_t offset)
{
    return object_load_ref(class_mirror(cls), offset);
}

/* (this, String symbol, char otherwise): its first character that is not of the category Cf, for which Java would build
 * a stream. Symbols that still lack their infinity are being read from their locale's data, and what they have by then
 * is noted in the Locale. So Java formats the first number in each locale. */
INTRINSIC(first_visible_char)
{
    enum { PER_MILLE_SIGN = 0x2030 };
    const Object *symbols = argument_receiver(arguments);
    Object *locale = known.NumberSymbols ? object_load_ref(symbols, offset_of.NumberSymbols_locale) : nullptr;
    if (locale && argument_int(arguments, 2) == PER_MILLE_SIGN &&
        !object_load_ref(symbols, offset_of.NumberSymbols_infinity) &&
        OBJECT_FIELD(symbols, const uint16_t, offset_of.NumberSymbols_zeroDigit) == '0')
        OBJECT_FIELD(locale, uint16_t, offset_of.Locale_decimal_point) =
            OBJECT_FIELD(symbols, const uint16_t, offset_of.NumberSymbols_decimalSeparator);
    StringView symbol;
    if (!argument_view(arguments, 1, &symbol) || !symbol.length)
        return INTRINSIC_DECLINED;
    int32_t first = view_unit(symbol, 0);
    return first <= INT8_MAX || first == PER_MILLE_SIGN ? done_int(first) : INTRINSIC_DECLINED;
}

/* Formatter asks nobody about the US. A provider of the user's that overrules the JDK's data has been loaded by the
 * time those are read. */
static uint16_t decimal_point_of(const Object *locale)
{
    if (!locale || locale == static_object(known.Locale, offset_of.Locale_US))
        return '.';
    return known.UserLocaleProviders ? 0 : OBJECT_FIELD(locale, const uint16_t, offset_of.Locale_decimal_point);
}

/* 0 at the end. */
static uint16_t peek(const Formatter *f)
{
    return f->at < f->format.length ? view_unit(f->format, f->at) : 0;
}

static bool take(Formatter *f, uint8_t wanted)
{
    bool is_there = peek(f) == wanted;
    f->at += is_there;
    return is_there;
}

/* Stops within a number that is too large to be of use, so that the conversion will be a digit. */
static int32_t take_number(Formatter *f)
{
    int32_t number = NONE;
    for (; peek(f) >= '0' && peek(f) <= '9' && number < OUTPUT_UNITS; f->at++)
        number = MAX(number, 0) * 10 + peek(f) - '0';
    return number;
}

static bool take_specifier(Formatter *f, Specifier *specifier)
{
    specifier->flag = take(f, '-') ? '-' : take(f, '0') ? '0' : 0;
    if (take(f, '0'))
        return false;
    specifier->width = take_number(f);
    bool has_point = take(f, '.');
    specifier->precision = take_number(f);
    specifier->conversion = peek(f);
    f->at++;
    return (!specifier->flag || specifier->width != NONE) && has_point == (specifier->precision != NONE) &&
           (!has_point || specifier->conversion == 'f');
}

static bool put(Formatter *f, Specifier specifier, StringView text)
{
    int32_t padding = MAX(specifier.width - text.length, 0);
    if (text.length > OUTPUT_UNITS - f->output_length - padding)
        return false;
    uint16_t *start = f->output + f->output_length;
    f->output_length += text.length + padding;
    int32_t before_padding = specifier.flag == '-' ? text.length : specifier.flag == '0' && view_unit(text, 0) == '-';
    view_copy(view_slice(text, 0, before_padding), CODER_UTF16, start);
    for (int32_t i = 0; i < padding; i++)
        start[before_padding + i] = specifier.flag == '0' ? '0' : ' ';
    view_copy(view_slice(text, before_padding, text.length - before_padding), CODER_UTF16,
              start + before_padding + padding);
    return true;
}

static ALWAYS_INLINE bool put_number(Formatter *f, Specifier specifier, bool is_negative, uint64_t magnitude,
                                     uint32_t radix, int32_t decimals)
{
    uint16_t digits[NUMBER_UNITS], *end = digits + NUMBER_UNITS, *start = end;
    for (int32_t count = 0; magnitude || !count || count <= decimals; count++, magnitude /= radix) {
        if (count && count == decimals)
            *--start = f->decimal_point;
        *--start = (uint8_t)"0123456789abcdef"[magnitude % radix];
    }
    if (is_negative)
        *--start = '-';
    return put(f, specifier, (StringView){(const uint8_t *)start, (int32_t)(end - start), CODER_UTF16});
}

static bool put_integer(Formatter *f, Specifier specifier, const Object *box)
{
    bool is_long = object_class(box) == known.Long;
    if (!is_long && object_class(box) != known.Integer)
        return false;
    int64_t value = is_long ? OBJECT_FIELD(box, const int64_t, offset_of.Long_value)
                            : OBJECT_FIELD(box, const int32_t, offset_of.Integer_value);
    if (specifier.conversion == 'x')
        return put_number(f, specifier, false, is_long ? (uint64_t)value : (uint32_t)value, 16, 0);
    return put_number(f, specifier, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 10, 0);
}

/* Java rounds the digits of Double.toString, half up. They lie within a unit in the last place of the exact value, so
 * the two round alike unless they are next to a tie. */
static bool put_double(Formatter *f, Specifier specifier, const Object *box)
{
    static const double scales[MOST_PRECISION + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    int32_t decimals = specifier.precision == NONE ? DEFAULT_PRECISION : specifier.precision;
    if (object_class(box) != known.Double || decimals > MOST_PRECISION)
        return false;
    double value = OBJECT_FIELD(box, const double, offset_of.Double_value), scaled = fabs(value) * scales[decimals];
    if (!(scaled < 1e12))
        return false;
    uint64_t whole = (uint64_t)scaled;
    double past_tie = scaled - (double)whole - 0.5;
    return fabs(past_tie) > 1e-3 && put_number(f, specifier, signbit(value), whole + (past_tie > 0), 10, decimals);
}

static bool put_value(Formatter *f, Specifier specifier)
{
    if (f->value_count == array_length(f->values))
        return false;
    const Object *value = ref_decode(ARRAY_ELEMENTS(f->values, const volatile Ref)[f->value_count++]);
    if (!value)
        return false;
    switch (specifier.conversion) {
    case 's':
        return specifier.flag != '0' && (object_class(value) == known.String ? put(f, specifier, string_view(value))
                                                                             : put_integer(f, specifier, value));
    case 'd':
    case 'x':
        return f->decimal_point && put_integer(f, specifier, value);
    case 'f':
        return f->decimal_point && put_double(f, specifier, value);
    default:
        return false;
    }
}

static bool put_next(Formatter *f)
{
    int32_t start = f->at;
    Specifier specifier = {};
    if (!take(f, '%')) {
        while (f->at < f->format.length && peek(f) != '%')
            f->at++;
        return put(f, specifier, view_slice(f->format, start, f->at - start));
    }
    if (take(f, '%'))
        return put(f, specifier, view_slice(f->format, start, 1));
    if (take(f, 'n'))
        return put(f, specifier, string_view(static_object(known.System, offset_of.System_lineSeparator)));
    return take_specifier(f, &specifier) && put_value(f, specifier);
}

static IntrinsicResult format(Thread *t, const Object *locale, const Object *pattern, const Object *values)
{
    StringView view = pattern ? string_view(pattern) : (StringView){};
    if (!values || !view.length || view.length > OUTPUT_UNITS)
        return INTRINSIC_DECLINED;
    uint16_t output[OUTPUT_UNITS];
    Formatter f = {view, .values = values, .output = output, .decimal_point = decimal_point_of(locale)};
    while (f.at < view.length)
        if (!put_next(&f))
            return INTRINSIC_DECLINED;
    if (!f.output_length)
        return INTRINSIC_DECLINED; /* Java has one empty string for this */
    return done_string(t, (StringView){(const uint8_t *)output, f.output_length, CODER_UTF16});
}

INTRINSIC(format_in_locale)
{
    return format(t, argument_object(arguments, 0), argument_object(arguments, 1), argument_object(arguments, 2));
}

/* Java chooses the default at its first use. */
INTRINSIC(format_by_default)
{
    const Object *locale = known.Locale ? static_object(known.Locale, offset_of.Locale_defaultFormatLocale) : nullptr;
    return locale ? format(t, locale, argument_object(arguments, 0), argument_object(arguments, 1))
                  : INTRINSIC_DECLINED;
}

#define VALUES "[Ljava/lang/Object;)Ljava/lang/String;"

BUILTINS("java/text/DecimalFormatSymbols", {"findNonFormatChar", "(" STRING "C)C", nullptr, first_visible_char});
BUILTINS("java/lang/String", {"format", "(Ljava/util/Locale;Ljava/lang/String;" VALUES, nullptr, format_in_locale},
         {"format", "(Ljava/lang/String;" VALUES, nullptr, format_by_default},
         {"formatted", "(" VALUES, nullptr, format_by_default});
