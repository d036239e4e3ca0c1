/* link.c: links a class (JVMS 5.4): verifies it, and imposes the loader constraints of overriding (JVMS 5.4.2).
 * Both steps give the same answer each time, so threads that race simply do them twice. */
#include "base/atomics.h"
#include "linker/access.h"
#include "linker/constraint.h"
#include "linker/describe.h"
#include "linker/initialize.h"
#include "linker/lookup.h"
#include "linker/registry.h"
#include "linker/supertypes.h"
#include "linker/verify.h"
#include "runtime/exception.h"

COLD MAY_GC static void raise_violation(Thread *t, const Class *cls, const Method *selected, const Method *overridden,
                                        const char *culprit)
{
    SCRATCH_ARENA(words);
    const Class *lower = selected->holder, *upper = overridden->holder;
    const char *type = describe_name(&words, culprit);
    if (class_is_interface(upper))
        exception_raise(t, JAVA_LANG "LinkageError",
                        "loader constraint violation in interface itable initialization for class %s: when selecting "
                        "method '%s' the class loader %s for super interface %s, and the class loader %s of the "
                        "selected method's %s, %s have different Class objects for the type %s used in the signature "
                        "(%s; %s)",
                        describe_class(&words, cls), describe_method(&words, overridden),
                        describe_loader(&words, upper->loader), describe_class(&words, upper),
                        describe_loader(&words, lower->loader), describe_kind(lower), describe_class(&words, lower),
                        type, describe_origin_with_parent(&words, upper), describe_origin_with_parent(&words, lower));
    else
        exception_raise(t, JAVA_LANG "LinkageError",
                        "loader constraint violation for class %s: when selecting overriding method '%s' the class "
                        "loader %s of the selected method's type %s, and the class loader %s for its super type %s "
                        "have different Class objects for the type %s used in the signature (%s; %s)",
                        describe_class(&words, cls), describe_method(&words, selected),
                        describe_loader(&words, lower->loader), describe_class(&words, lower),
                        describe_loader(&words, upper->loader), describe_class(&words, upper), type,
                        describe_origin_with_parent(&words, lower), describe_origin_with_parent(&words, upper));
}

MAY_GC THROWS static bool constrain(Thread *t, const Class *cls, const Method *selected, const Method *overridden)
{
    TEXT(culprit);
    if (loaders_constrain(selected->holder->loader, overridden->holder->loader, selected->descriptor, &culprit))
        return true;
    raise_violation(t, cls, selected, overridden, culprit.chars);
    return false;
}

MAY_GC THROWS static bool constrain_overriding(Thread *t, const Class *cls, const Method *method)
{
    for (const Method *above = class_find_overridable(cls->super, method->name, method->descriptor); above;
         above = class_find_overridable(above->holder->super, method->name, method->descriptor)) {
        if (above->holder->loader != cls->loader && method_find_selected(above, cls) == method &&
            !constrain(t, cls, method, above))
            return false;
    }
    return true;
}

MAY_GC THROWS static bool constrain_implementation(Thread *t, const Class *cls, const Class *interface)
{
    for (const Method *method = interface->methods; method < interface->methods + interface->method_count; method++) {
        if (!method_is_overridable(method) || !descriptor_needs_constraints(method->descriptor))
            continue;
        const Method *selected = method_find_selected(method, cls);
        if (selected && !constrain(t, cls, selected, method))
            return false;
    }
    return true;
}

MAY_GC THROWS static bool impose_constraints(Thread *t, const Class *cls)
{
    if (cls->loader == loader_boot() || class_is_interface(cls) || !cls->spans_loaders)
        return true;
    for (const Method *method = cls->methods; method < cls->methods + cls->method_count; method++) {
        if (method_is_overridable(method) && descriptor_needs_constraints(method->descriptor) &&
            !constrain_overriding(t, cls, method))
            return false;
    }
    SECONDARY_SUPERTYPES_FOR_EACH (super, cls) {
        if (class_is_interface(super) && !constrain_implementation(t, cls, super))
            return false;
    }
    return true;
}

MAY_GC THROWS bool class_link(Thread *t, Class *cls)
{
    if (atomic_load_u8(&cls->state) != CLASS_LOADED)
        return true;
    if (!native_stack_check(t) || (cls->super && !class_link(t, cls->super)))
        return false;
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        if (!class_link(t, cls->interfaces[i]))
            return false;
    }
    if (!class_verify(t, cls) || !impose_constraints(t, cls))
        return false;
    atomic_cas_u8(&cls->state, CLASS_LOADED, CLASS_LINKED);
    return true;
}
