/* intrinsic_string.h: what the intrinsics of String share. */
#ifndef TENURE_NATIVE_INTRINSIC_STRING_H
#define TENURE_NATIVE_INTRINSIC_STRING_H
#include "native/intrinsic.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"

#define STRING "Ljava/lang/String;"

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

/* A String that takes over a byte[], from the thread's buffer or NULL. Being young, it needs no card mark. */
static inline Object *string_try_wrap(Thread *t, const Object *value, Coder coder)
{
    Object *string = object_try_new(t, known.String);
    if (string) {
        OBJECT_FIELD(string, uint8_t, offset_of.String_coder) = coder;
        OBJECT_FIELD(string, Ref, offset_of.String_value) = ref_encode(value);
    }
    return string;
}

/* A new String of at most INTRINSIC_MAX_ELEMENTS characters. Declines if the thread's buffer has no room. */
static ALWAYS_INLINE IntrinsicResult done_string(Thread *t, StringView view)
{
    Coder coder = view_narrowest_coder(view);
    Object *value = array_try_new(t, known.array_of[TYPE_BYTE], view.length << coder);
    if (!value)
        return INTRINSIC_DECLINED;
    view_copy(view, coder, ARRAY_ELEMENTS(value, uint8_t));
    return done_object(object_try_both(t, value, string_try_wrap(t, value, coder)));
}
#endif
