/* unsafe.h: how jdk.internal.misc.Unsafe names memory: an object and a plain byte offset, or null and an address. */
#ifndef TENURE_NATIVE_UNSAFE_H
#define TENURE_NATIVE_UNSAFE_H
#include "native/builtin.h"

#define UNSAFE_CLASS "jdk/internal/misc/Unsafe"
#define UNSAFE_PLACE "Ljava/lang/Object;J"

/* The place that the object in `slot` and the long after it name. */
static inline char *unsafe_address(Arguments arguments, int slot)
{
    return (char *)((uintptr_t)argument_object(arguments, slot) + argument(arguments, slot + 1).bits);
}
#endif
