/* lookup.h: the searches of the class hierarchy that definition, linking and resolution share. resolve.h declares the
 * ones that other rooms use. */
#ifndef TENURE_LINKER_LOOKUP_H
#define TENURE_LINKER_LOOKUP_H
#include "object/method.h"

/* Whether the method takes part in overriding at all (JVMS 5.4.5). */
static inline bool method_is_overridable(const Method *method)
{
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && method->name != SYMBOL("<init>");
}

static inline bool method_is_visible_to_subclasses(const Method *method)
{
    return method->access & (ACC_PUBLIC | ACC_PROTECTED);
}

/* The nearest such method in `cls`, which may be NULL, and its superclasses; or NULL. */
Method *class_find_overridable(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* What JVMS 5.4.6 selects for a method that is not private, abstract or not. NULL if it selects nothing. */
Method *method_find_selected(const Method *resolved, const Class *receiver);

/* What invokespecial runs (JVMS 6.5), when it starts its search at `cls`. */
MAY_GC THROWS Method *method_select_special(Thread *t, Method *resolved, const Class *cls);
#endif
