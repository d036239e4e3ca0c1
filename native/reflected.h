/* reflected.h: between members and the java.lang.reflect.Method, Constructor and Field objects that stand for them.
 * Such an object's `slot` is the member's index in the `methods` or `fields` of its `clazz`. */
#ifndef TENURE_NATIVE_REFLECTED_H
#define TENURE_NATIVE_REFLECTED_H
#include "object/method.h"

Method *reflected_method(const Object *executable);
Field *reflected_field(const Object *field);

/* New objects. The first gives a Constructor for <init>. */
MAY_GC THROWS Object *reflect_method(Thread *t, Method *method);
MAY_GC THROWS Object *reflect_field(Thread *t, const Field *field);

/* What Class.getDeclaredFields0 and its like return. */
typedef enum { MEMBER_FIELD, MEMBER_METHOD, MEMBER_CONSTRUCTOR, MEMBER_RECORD_COMPONENT } MemberKind;
MAY_GC THROWS Object *reflect_members(Thread *t, Class *cls, MemberKind kind, bool public_only);

/* The contents of an attribute as a byte[], and the Signature attribute as a String. NULL if it is absent. */
MAY_GC THROWS Object *reflect_attribute(Thread *t, const ClassFile *file, const uint8_t *attributes,
                                        const Symbol *name);
MAY_GC THROWS Object *reflect_signature(Thread *t, const ClassFile *file, const uint8_t *attributes);

/* A Class[]. */
MAY_GC THROWS Object *reflect_classes(Thread *t, Class *const *classes, uint32_t count);

/* Whether the entry has this tag; IllegalArgumentException if not. */
MAY_GC THROWS bool reflect_check_constant(Thread *t, const ClassFile *file, int32_t index, ConstantTag tag);

static inline Class *reflected_superclass(const Class *cls)
{
    return class_is_interface(cls) ? nullptr : cls->super;
}

#endif
