/* box.h: java.lang.Integer and its like. */
#ifndef TENURE_RUNTIME_BOX_H
#define TENURE_RUNTIME_BOX_H
#include "classfile/descriptor.h"
#include "linker/initialize.h"
#include "object/known.h"

MAY_GC THROWS Object *box_new(Thread *t, BasicType type, Slot value);

/* Of a primitive type other than void, as in "java/lang/Integer". */
const char *box_class_name(BasicType type);

/* The array in which valueOf keeps the boxes of an int, a long or a char; NULL until it has been filled. */
static inline Object *box_cache(BasicType type)
{
    const Class *holder = type == TYPE_INT    ? known.IntegerCache
                          : type == TYPE_LONG ? known.LongCache
                                              : known.CharacterCache;
    uint32_t offset = type == TYPE_INT    ? offset_of.IntegerCache_cache
                      : type == TYPE_LONG ? offset_of.LongCache_cache
                                          : offset_of.CharacterCache_cache;
    return holder && class_is_initialized(holder) ? object_load_ref(ref_decode_nonnull(*holder->mirror), offset)
                                                  : nullptr;
}

/* The value of its first element. */
static inline int box_cache_least(BasicType type)
{
    return type == TYPE_CHAR ? 0 : INT8_MIN;
}

/* NULL if the value is beyond the cache. */
static inline Object *box_in_cache(const Object *cache, BasicType type, int64_t value)
{
    uint64_t index = value - box_cache_least(type);
    return index < (uint64_t)array_length(cache) ? array_load_ref(cache, (int32_t)index) : nullptr;
}

/* Returns the primitive type and stores the value; TYPE_REFERENCE if the object is no box. */
BasicType box_open(const Object *box, Slot *value);

/* JLS 5.1.2, or the identity. False, with the value unchanged, if there is no such conversion. */
bool primitive_widen(BasicType from, BasicType to, Slot *value);

static inline Slot primitive_load(const void *place, BasicType type)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return slot_of_int(*(const uint8_t *)place);
    case TYPE_BYTE:
        return slot_of_int(*(const int8_t *)place);
    case TYPE_CHAR:
        return slot_of_int(*(const uint16_t *)place);
    case TYPE_SHORT:
        return slot_of_int(*(const int16_t *)place);
    case TYPE_INT:
    case TYPE_FLOAT:
        return slot_of_int(*(const int32_t *)place);
    default:
        return slot_of_long(*(const int64_t *)place);
    }
}
#endif
