/* java_string.h: between java.lang.String and modified UTF-8 (JVMS 4.4.7) or UTF-16. */
#ifndef TENURE_RUNTIME_JAVA_STRING_H
#define TENURE_RUNTIME_JAVA_STRING_H
#include "base/bytes.h"
#include "base/symbol.h"
#include "base/text.h"
#include "object/handle.h"
#include "object/known.h"

/* A String's bytes are Latin-1 whenever they can be, so equal strings have equal coders and bytes. */
typedef enum { CODER_LATIN1, CODER_UTF16 } Coder;

/* Characters in either form. A view of the heap dies at the next MAY_GC call. */
typedef struct {
    const uint8_t *bytes;
    int32_t length; /* in UTF-16 units */
    uint32_t coder; /* Coder, which is also log2 of a unit's size; wide so as to leave no padding */
} StringView;

static inline StringView string_view(const Object *string)
{
    const Object *value = ref_decode_nonnull(OBJECT_FIELD(string, const Ref, offset_of.String_value));
    uint8_t coder = OBJECT_FIELD(string, const uint8_t, offset_of.String_coder);
    return (StringView){ARRAY_ELEMENTS(value, const uint8_t), array_length(value) >> coder, coder};
}

static inline size_t view_size_bytes(StringView view)
{
    return (size_t)view.length << view.coder;
}

static inline uint16_t view_unit(StringView view, int32_t index)
{
    return view.coder == CODER_LATIN1 ? view.bytes[index] : ((const uint16_t *)view.bytes)[index];
}

static inline StringView view_slice(StringView view, int32_t start, int32_t count)
{
    return (StringView){view.bytes + ((size_t)start << view.coder), count, view.coder};
}

/* The number of leading units of a UTF-16 view that are at most `greatest`, which is one less than a power of two. */
int32_t view_count_narrow(StringView view, uint16_t greatest);

/* The coder that a String of these characters has. */
static inline Coder view_narrowest_coder(StringView view)
{
    return view.coder == CODER_LATIN1 || view_count_narrow(view, UINT8_MAX) == view.length ? CODER_LATIN1 : CODER_UTF16;
}

/* Writes the characters in the form `coder`, which must be able to hold them. They may be narrowed in place. */
void view_copy_any(StringView view, Coder coder, void *target);

static ALWAYS_INLINE void view_copy(StringView view, Coder coder, void *target)
{
    if (view.coder == coder && view_size_bytes(view) <= SHORT_MOVE_BYTES)
        bytes_move_short(target, (const char *)view.bytes, view_size_bytes(view));
    else
        view_copy_any(view, coder, target);
}

/* Decodes modified UTF-8. ASCII is viewed in place; anything else goes in `*buffer`, which the caller frees.
 * False if that cannot be had. */
bool view_of_utf8(const char *chars, size_t size_bytes, StringView *view, uint16_t **buffer);

/* `view` lies outside the heap. */
MAY_GC THROWS Object *string_from_view(Thread *t, StringView view);
MAY_GC THROWS Object *string_from_utf8(Thread *t, const char *chars);
MAY_GC THROWS Object *string_from_utf16(Thread *t, const uint16_t *units, int32_t length);

int32_t string_length(const Object *string);
void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units);

/* The bytes that `count` units from `start` take; and writes them, with a NUL. */
size_t string_utf8_bytes(const Object *string, int32_t start, int32_t count);
void string_copy_utf8(const Object *string, int32_t start, int32_t count, char *chars);

/* The caller frees the result; NULL for null. */
char *string_to_utf8(const Object *string);

/* The caller releases the result. The second turns dots into slashes. */
const Symbol *string_to_symbol(const Object *string);
const Symbol *string_to_internal_name(const Object *string);

/* The canonical string with these contents (JVMS 5.1). */
MAY_GC THROWS Object *string_intern(Thread *t, Handle string);
MAY_GC THROWS Object *string_intern_symbol(Thread *t, const Symbol *symbol);

/* What Class.getName returns: interned, and kept in the mirror. */
MAY_GC THROWS Object *string_of_class_name(Thread *t, const Class *cls);
#endif
