/* reflective_value.h: the conversions of values that Method.invoke and java.lang.reflect.Array share. Each says whether
 * it succeeded, and collects only in order to throw IllegalArgumentException. */
#ifndef TENURE_NATIVE_REFLECTIVE_VALUE_H
#define TENURE_NATIVE_REFLECTIVE_VALUE_H
#include "runtime/box.h"
#include "runtime/exception.h"

/* `message` may be NULL. Returns false. */
MAY_GC static inline bool refuse_argument(Thread *t, const char *message)
{
    exception_raise(t, JAVA_LANG "IllegalArgumentException", message ? "%s" : nullptr, message);
    return false;
}

MAY_GC THROWS static inline bool value_widen(Thread *t, BasicType from, BasicType to, Slot *value)
{
    return LIKELY(from == to) || primitive_widen(from, to, value) || refuse_argument(t, "argument type mismatch");
}

/* `to` is primitive. */
MAY_GC THROWS static inline bool value_unbox(Thread *t, const Object *box, BasicType to, Slot *value)
{
    return box ? value_widen(t, box_open(box, value), to, value) : refuse_argument(t, nullptr);
}
#endif
