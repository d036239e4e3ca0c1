/* array_copy.h: copies fields and array elements so that a racing thread never sees half of one (JLS 17.6, 17.7). */
#ifndef TENURE_NATIVE_ARRAY_COPY_H
#define TENURE_NATIVE_ARRAY_COPY_H
#include "object/class.h"

/* Like memmove. Any element size, up to 8, that divides both addresses and `size_bytes` is moved whole. */
void elements_move(void *target, const void *source, size_t size_bytes);

/* Copies a valid range between arrays whose elements need no check, and marks the cards. */
void array_copy_unchecked(const Object *source, int32_t from, Object *target, int32_t to, int32_t count);
#endif
