/* box.h: java.lang.Integer and its like. */
#ifndef TENURE_RUNTIME_BOX_H
#define TENURE_RUNTIME_BOX_H
#include "classfile/descriptor.h"
#include "object/object.h"

MAY_GC THROWS Object *box_new(Thread *t, BasicType type, Slot value);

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
