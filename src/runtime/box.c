/* box.c: makes and opens the boxes of primitive values. A new box never comes from valueOf's cache. */
#include "runtime/box.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include <string.h>

#define BOX(name)                                                \
    {                                                            \
        "java/lang/" #name, &known.name, &offset_of.name##_value \
    }

static const struct {
    const char *name;
    Class *const *cls; /* NULL until loaded */
    const uint32_t *value_offset;
} boxes[] = {
    [TYPE_BOOLEAN] = BOX(Boolean), [TYPE_CHAR] = BOX(Character), [TYPE_FLOAT] = BOX(Float), [TYPE_DOUBLE] = BOX(Double),
    [TYPE_BYTE] = BOX(Byte),       [TYPE_SHORT] = BOX(Short),    [TYPE_INT] = BOX(Integer), [TYPE_LONG] = BOX(Long),
};

MAY_GC THROWS Object *box_new(Thread *t, BasicType type, Slot value)
{
    ASSERT(type >= TYPE_BOOLEAN && type <= TYPE_LONG);
    Class *cls = *boxes[type].cls ?: loader_load(t, loader_boot(), symbol_intern(boxes[type].name));
    Object *box = cls && class_initialize(t, cls) ? object_new(t, cls) : NULL;
    if (box)
        memcpy((char *)box + *boxes[type].value_offset, &value, (size_t)1 << basic_type_info[type].size_log2);
    return box;
}

static Slot load_primitive(const void *place, BasicType type)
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

BasicType box_open(const Object *box, Slot *value)
{
    if (!box)
        return TYPE_REFERENCE;
    for (BasicType type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (object_class(box) == *boxes[type].cls) {
            *value = load_primitive((const char *)box + *boxes[type].value_offset, type);
            return type;
        }
    }
    return TYPE_REFERENCE;
}
