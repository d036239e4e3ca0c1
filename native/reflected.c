/* reflected.c: reads `clazz` and `slot`, which each of the three classes declares for itself. */
#include "native/reflected.h"
#include "object/known.h"

static Class *holder_of(const Object *member)
{
    const Field *clazz = class_declared_field(object_class(member), SYMBOL("clazz"), SYMBOL("Ljava/lang/Class;"));
    return mirror_class(object_load_ref(member, clazz->offset));
}

static int32_t slot_of(const Object *member)
{
    return OBJECT_FIELD(member, int32_t,
                        class_declared_field(object_class(member), SYMBOL("slot"), SYMBOL("I"))->offset);
}

Method *reflected_method(const Object *method_or_constructor)
{
    return &holder_of(method_or_constructor)->methods[slot_of(method_or_constructor)];
}

Field *reflected_field(const Object *field)
{
    return &holder_of(field)->fields[slot_of(field)];
}
