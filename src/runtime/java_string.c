/* java_string.c: builds compact Strings, and converts them to and from UTF-16 and modified UTF-8 (JVMS 4.4.7). */
#include "runtime/java_string.h"
#include "base/memory.h"
#include "gc/barrier.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include <emmintrin.h>
#include <string.h>

enum { UNITS_PER_VECTOR = 8 };

int32_t view_count_narrow(StringView view, uint16_t greatest)
{
    const uint16_t *units = (const uint16_t *)view.bytes;
    int32_t i = 0;
    for (; view.length - i >= 2 * UNITS_PER_VECTOR; i += 2 * UNITS_PER_VECTOR) {
        __m128i both = _mm_loadu_si128((const __m128i *)(units + i)) |
                       _mm_loadu_si128((const __m128i *)(units + i + UNITS_PER_VECTOR));
        if (_mm_movemask_epi8(_mm_adds_epu16(both, _mm_set1_epi16((short)(INT16_MAX - greatest)))) & 0xAAAA)
            break;
    }
    uint64_t excess = (uint16_t)~greatest * UINT64_C(0x0001000100010001);
    while (view.length >= 4 && i < view.length && !(*(const Bytes8 *)(units + MIN(i, view.length - 4)) & excess))
        i = MIN(i + 4, view.length);
    while (i < view.length && units[i] <= greatest)
        i++;
    return i;
}

/* The `count` characters from index `at`, in the form `coder`, which they do not have. The count is 4 or 8. */
static ALWAYS_INLINE __m128i converted(StringView view, Coder coder, int32_t at, int32_t count)
{
    const uint8_t *start = view.bytes + ((size_t)at << !coder);
    int32_t size_bytes = count << !coder;
    __m128i units = size_bytes == 4   ? _mm_loadu_si32(start)
                    : size_bytes == 8 ? _mm_loadu_si64(start)
                                      : _mm_loadu_si128((const __m128i *)start);
    return coder == CODER_UTF16 ? _mm_unpacklo_epi8(units, _mm_setzero_si128()) : _mm_packus_epi16(units, units);
}

/* The last step overlaps the one before, so it is read first. */
static ALWAYS_INLINE void convert_in_steps(StringView view, Coder coder, uint8_t *target, int32_t step)
{
    int32_t last = view.length - step;
    __m128i tail = converted(view, coder, last, step);
    for (int32_t at = 0; at < last; at += step)
        memcpy(target + ((size_t)at << coder), (__m128i[]){converted(view, coder, at, step)}, (size_t)step << coder);
    memcpy(target + ((size_t)last << coder), &tail, (size_t)step << coder);
}

static ALWAYS_INLINE void convert(StringView view, Coder coder, uint8_t *target)
{
    if (view.length >= UNITS_PER_VECTOR) {
        convert_in_steps(view, coder, target, UNITS_PER_VECTOR);
    } else if (view.length >= UNITS_PER_VECTOR / 2) {
        convert_in_steps(view, coder, target, UNITS_PER_VECTOR / 2);
    } else {
        for (int32_t at = 0; at < view.length; at++)
            memcpy(target + (at << coder), &(uint16_t){view.bytes[at << !coder]}, (size_t)1 << coder);
    }
}

void view_copy_any(StringView view, Coder coder, void *target)
{
    if (!view.length)
        return;
    if (view.coder == coder)
        memmove(target, view.bytes, view_size_bytes(view));
    else if (coder == CODER_UTF16)
        convert(view, CODER_UTF16, target);
    else
        convert(view, CODER_LATIN1, target);
}

static bool is_ascii(const uint8_t *bytes, size_t count)
{
    uint8_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= bytes[i];
    return all < 0x80;
}

/* The size of the well-formed sequence at `bytes`, or 1. */
static size_t sequence_bytes(const uint8_t *bytes, size_t available)
{
    size_t size = bytes[0] >= 0xF5 ? 1 : bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : bytes[0] >= 0xC0 ? 2 : 1;
    for (size_t i = 1; i < size; i++) {
        if (i >= available || (bytes[i] & 0xC0) != 0x80)
            return 1;
    }
    return size;
}

/* No library reads modified UTF-8, with its two-byte NUL and encoded surrogates. Native code also passes the four-byte
 * sequences of the standard form. A stray byte stands for itself. */
static int32_t decode_utf8(const uint8_t *bytes, size_t size_bytes, uint16_t *units)
{
    int32_t length = 0;
    for (size_t at = 0; at < size_bytes;) {
        size_t size = sequence_bytes(bytes + at, size_bytes - at);
        uint32_t point = size == 1 ? bytes[at] : bytes[at] & (0x7FU >> size);
        for (size_t i = 1; i < size; i++)
            point = point << 6 | (bytes[at + i] & 0x3F);
        at += size;
        if (point > UINT16_MAX) {
            units[length++] = (uint16_t)(0xD800 + ((point - 0x10000) >> 10));
            point = 0xDC00 + (point & 0x3FF);
        }
        units[length++] = (uint16_t)point;
    }
    return length;
}

bool view_of_utf8(const char *chars, size_t size_bytes, StringView *view, uint16_t **buffer)
{
    const uint8_t *bytes = (const uint8_t *)chars;
    if (size_bytes > INT32_MAX)
        return false;
    if (is_ascii(bytes, size_bytes)) {
        *view = (StringView){bytes, (int32_t)size_bytes, CODER_LATIN1};
        return true;
    }
    *buffer = mem_try_alloc(size_bytes * sizeof(uint16_t));
    if (!*buffer)
        return false;
    *view = (StringView){(const uint8_t *)*buffer, decode_utf8(bytes, size_bytes, *buffer), CODER_UTF16};
    return true;
}

MAY_GC THROWS Object *string_from_view(Thread *t, StringView view)
{
    Coder coder = view_narrowest_coder(view);
    Object *array = array_new(t, known.array_of[TYPE_BYTE], (int32_t)MIN((int64_t)view.length << coder, INT32_MAX));
    if (!array)
        return nullptr;
    view_copy(view, coder, ARRAY_ELEMENTS(array, uint8_t));
    HANDLE_SCOPE(t);
    Handle value = handle_new(t, array);
    Object *string = object_new(t, known.String);
    if (string) {
        OBJECT_FIELD(string, uint8_t, offset_of.String_coder) = coder;
        object_store_ref(string, offset_of.String_value, handle_get(value));
    }
    return string;
}

MAY_GC THROWS Object *string_from_utf8(Thread *t, const char *chars)
{
    AUTO_FREE uint16_t *buffer = nullptr;
    StringView view;
    if (view_of_utf8(chars, strlen(chars), &view, &buffer))
        return string_from_view(t, view);
    exception_raise_out_of_memory(t, "No native memory to decode a string");
    return nullptr;
}

MAY_GC THROWS Object *string_from_utf16(Thread *t, const uint16_t *units, int32_t length)
{
    return string_from_view(t, (StringView){(const uint8_t *)units, length, CODER_UTF16});
}

int32_t string_length(const Object *string)
{
    return string_view(string).length;
}

void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units)
{
    view_copy(view_slice(string_view(string), start, count), CODER_UTF16, units);
}

static size_t encoded_bytes(uint16_t unit)
{
    return unit >= 0x800 ? 3 : unit >= 0x80 || !unit ? 2 : 1;
}

/* Whether the bytes are their own modified UTF-8: ASCII without NUL. */
static ALWAYS_INLINE bool view_is_own_utf8(StringView view)
{
    if (view.coder != CODER_LATIN1)
        return false;
    /* Subtracting 1 from a byte that is 0 sets its high bit. */
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t all = 0;
    for (int64_t i = 0; view.length >= 8 && i < view.length; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, view.bytes + MIN(i, view.length - 8), sizeof bytes);
        all |= bytes | (bytes - ones);
    }
    for (int32_t i = 0; view.length < 8 && i < view.length; i++)
        all |= view.bytes[i] | (view.bytes[i] - 1);
    return !(all & ones << 7);
}

size_t string_utf8_bytes(const Object *string, int32_t start, int32_t count)
{
    StringView view = view_slice(string_view(string), start, count);
    if (view_is_own_utf8(view))
        return (size_t)count;
    size_t size_bytes = 0;
    for (int32_t i = 0; i < count; i++)
        size_bytes += encoded_bytes(view_unit(view, i));
    return size_bytes;
}

void string_copy_utf8(const Object *string, int32_t start, int32_t count, char *chars)
{
    StringView view = view_slice(string_view(string), start, count);
    if (view_is_own_utf8(view)) {
        *(char *)mempcpy(chars, view.bytes, (size_t)count) = '\0';
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        uint16_t unit = view_unit(view, i);
        size_t size = encoded_bytes(unit);
        if (size == 1) {
            *chars++ = (char)unit;
            continue;
        }
        if (size == 2) {
            *chars++ = (char)(0xC0 | unit >> 6);
        } else {
            *chars++ = (char)(0xE0 | unit >> 12);
            *chars++ = (char)(0x80 | (unit >> 6 & 0x3F));
        }
        *chars++ = (char)(0x80 | (unit & 0x3F));
    }
    *chars = '\0';
}

char *string_to_utf8(const Object *string)
{
    if (!string)
        return nullptr;
    int32_t length = string_length(string);
    char *chars = mem_alloc(string_utf8_bytes(string, 0, length) + 1);
    string_copy_utf8(string, 0, length, chars);
    return chars;
}

const Symbol *string_to_symbol(const Object *string)
{
    AUTO_FREE char *chars = string_to_utf8(string);
    return chars ? symbol_acquire_string(chars) : nullptr;
}

const Symbol *string_to_internal_name(const Object *string)
{
    AUTO_FREE char *chars = string_to_utf8(string);
    if (!chars)
        return nullptr;
    for (char *dot = chars; (dot = strchr(dot, '.'));)
        *dot = '/';
    return symbol_acquire_string(chars);
}
