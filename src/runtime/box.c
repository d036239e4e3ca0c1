/* box.c: makes and opens the boxes of primitive values. A new box never comes from valueOf's cache. */
#include "runtime/box.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include <string.h>

#define BOX(name) {"java/lang/" #name, &known.name, &offset_of.name##_value}

static const struct {
    const char *name;
    Class *const *cls; /* NULL until loaded */
    const uint32_t *value_offset;
} boxes[] = {
    [TYPE_BOOLEAN] = BOX(Boolean), [TYPE_CHAR] = BOX(Character), [TYPE_FLOAT] = BOX(Float), [TYPE_DOUBLE] = BOX(Double),
    [TYPE_BYTE] = BOX(Byte),       [TYPE_SHORT] = BOX(Short),    [TYPE_INT] = BOX(Integer), [TYPE_LONG] = BOX(Long),
};

const char *box_class_name(BasicType type)
{
    return boxes[type].name;
}

MAY_GC THROWS Object *box_new(Thread *t, BasicType type, Slot value)
{
    ASSERT(type >= TYPE_BOOLEAN && type <= TYPE_LONG);
    Class *cls = *boxes[type].cls ?: loader_load(t, loader_boot(), symbol_intern(boxes[type].name));
    Object *box = cls && class_initialize(t, cls) ? object_new(t, cls) : nullptr;
    if (box)
        memcpy((char *)box + *boxes[type].value_offset, &value, (size_t)1 << basic_type_info[type].size_log2);
    return box;
}

BasicType box_open(const Object *box, Slot *value)
{
    if (!box)
        return TYPE_REFERENCE;
    for (BasicType type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (object_class(box) == *boxes[type].cls) {
            *value = primitive_load((const char *)box + *boxes[type].value_offset, type);
            return type;
        }
    }
    return TYPE_REFERENCE;
}

#define BIT(type) (1 << TYPE_##type)

bool primitive_widen(BasicType from, BasicType to, Slot *value)
{
    enum { FROM_INT = BIT(INT) | BIT(LONG) | BIT(FLOAT) | BIT(DOUBLE) };
    static const uint16_t targets[TYPE_COUNT] = {
        [TYPE_BYTE] = BIT(SHORT) | FROM_INT,
        [TYPE_SHORT] = FROM_INT,
        [TYPE_CHAR] = FROM_INT,
        [TYPE_INT] = FROM_INT,
        [TYPE_LONG] = BIT(FLOAT) | BIT(DOUBLE),
        [TYPE_FLOAT] = BIT(DOUBLE),
    };
    if (from == to)
        return true;
    if (!(targets[from] & 1 << to))
        return false;
    int64_t whole = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_DOUBLE)
        *value = slot_of_double(from == TYPE_FLOAT ? (double)value->f : (double)whole);
    else
        *value = to == TYPE_FLOAT ? slot_of_float((float)whole) : slot_of_long(whole);
    return true;
}
