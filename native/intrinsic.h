/* intrinsic.h: what intrinsics share. An intrinsic declines wherever its Java method would throw, so the exception and
 * its stack trace are Java's own. It cannot stop for a pause, so it also declines work that would take long. */
#ifndef TENURE_NATIVE_INTRINSIC_H
#define TENURE_NATIVE_INTRINSIC_H
#include "base/bytes.h"
#include "native/builtin.h"
#include "object/known.h"
#include <string.h>

/* The most elements that an intrinsic visits in one call. */
enum { INTRINSIC_MAX_ELEMENTS = 1 << 22 };

/* Starts the definition of an Intrinsic, whose parameters are `t` and `arguments`. */
#define INTRINSIC(name) static IntrinsicResult name(Thread *t, Arguments arguments)

/* Defines an Intrinsic that never declines, from an expression that makes its Slot. */
#define INTRINSIC_VALUE(name, slot)  \
    INTRINSIC(name)                  \
    {                                \
        return INTRINSIC_DONE(slot); \
    }

static inline int32_t argument_int(Arguments arguments, int slot)
{
    return argument(arguments, slot).i;
}

static inline Object *argument_receiver(Arguments arguments)
{
    return ref_decode_nonnull(argument(arguments, 0).ref);
}

static inline IntrinsicResult done_void(void)
{
    return INTRINSIC_DONE(SLOT_VOID);
}

static inline IntrinsicResult done_int(int32_t value)
{
    return INTRINSIC_DONE(slot_of_int(value));
}

static inline IntrinsicResult done_long(int64_t value)
{
    return INTRINSIC_DONE(slot_of_long(value));
}

static inline IntrinsicResult done_double(double value)
{
    return INTRINSIC_DONE(slot_of_double(value));
}

/* Declines for NULL. */
static inline IntrinsicResult done_object(const Object *object)
{
    return (IntrinsicResult){slot_of_object(object), object != nullptr};
}

/* Whether [start, start + count) lies within [0, length). */
static inline bool range_is_within(int32_t start, int32_t count, int32_t length)
{
    return (uint64_t)(uint32_t)start + (uint32_t)count <= (uint32_t)length;
}

/* The address of element `start`, if the array has `count` elements from there and they are not too many; or NULL. */
static inline void *array_range(const Object *array, int size_log2, int32_t start, int32_t count)
{
    if (!array || (uint32_t)count > INTRINSIC_MAX_ELEMENTS || !range_is_within(start, count, array_length(array)))
        return nullptr;
    return ARRAY_ELEMENTS(array, uint8_t) + ((size_t)start << size_log2);
}

/* The same for the array in argument `slot`, from the index in the argument after it. */
static inline void *argument_range(Arguments arguments, int slot, int size_log2, int32_t count)
{
    return array_range(argument_object(arguments, slot), size_log2, argument_int(arguments, slot + 1), count);
}

/* The offset of the first byte that differs, or `size_bytes`. Both lie in arrays, whose headers make it safe to read
 * the last few as the end of a word. */
static inline size_t bytes_mismatch(const void *first, const void *second, size_t size_bytes)
{
    const uint8_t *left = first, *right = second;
    size_t at = 0;
    for (uint64_t a, b; size_bytes - at >= sizeof a; at += sizeof a) {
        memcpy(&a, left + at, sizeof a);
        memcpy(&b, right + at, sizeof b);
        if (a != b)
            return at + (size_t)__builtin_ctzll(a ^ b) / 8;
    }
    if (at == size_bytes)
        return at;
    uint64_t last = *(const Bytes8 *)(left + size_bytes - 8) ^ *(const Bytes8 *)(right + size_bytes - 8);
    last >>= 8 * (8 - (size_bytes - at));
    return last ? at + (size_t)__builtin_ctzll(last) / 8 : size_bytes;
}
#endif
