/* lookup.c: finds members in the class hierarchy (JVMS 5.4.3.2 to 5.4.3.4) and selects methods (JVMS 5.4.6).
 * Callers cache the answers, so there are no tables but each class's index of its own members. */
#include "linker/lookup.h"
#include "base/vector.h"
#include "linker/access.h"
#include "linker/call_link.h"
#include "linker/describe.h"
#include "linker/resolve.h"
#include "linker/supertypes.h"
#include "object/known.h"
#include "runtime/exception.h"

typedef VECTOR(const Class *) Classes;

static bool leads_to_any(const Class *cls, const Classes *goals)
{
    VECTOR_FOR_EACH (goal, goals)
        if (*goal && class_is_subtype(cls, *goal))
            return true;
    return false;
}

/* Steering by the subtype tables finds what a depth-first search would, with no recursion and no class seen twice. */
static const Class *first_interface_towards(const Class *cls, const Classes *goals)
{
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (leads_to_any(cls->interfaces[i], goals))
            return cls->interfaces[i];
    return nullptr;
}

Field *class_lookup_field(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Field *field = class_declared_field(cls, name, descriptor);
    if (field)
        return field;
    Classes holders = {};
    SECONDARY_SUPERTYPES_FOR_EACH (super, cls)
        if (class_is_interface(super) && class_declared_field(super, name, descriptor))
            VECTOR_PUSH(&holders, super);
    while (!field && (cls = first_interface_towards(cls, &holders) ?: cls->super))
        field = class_declared_field(cls, name, descriptor);
    VECTOR_FREE(&holders);
    return field;
}

static Method *declared_overridable(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Method *method = class_declared_method(cls, name, descriptor);
    return method && method_is_overridable(method) ? method : nullptr;
}

Method *class_find_overridable(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Method *method = nullptr;
    for (; cls && !method; cls = cls->super)
        method = declared_overridable(cls, name, descriptor);
    return method;
}

typedef VECTOR(Method *) Methods;

/* JVMS 5.4.3.3: the superinterface methods that no other superinterface's method overrides. The caller frees them. */
static Methods maximally_specific(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Methods found = {};
    SECONDARY_SUPERTYPES_FOR_EACH (super, cls) {
        Method *candidate = class_is_interface(super) ? declared_overridable(super, name, descriptor) : nullptr;
        for (uint32_t i = found.count; candidate && i--;) {
            if (class_is_subtype(found.items[i]->holder, super)) {
                candidate = nullptr;
            } else if (class_is_subtype(super, found.items[i]->holder)) {
                Method *last = VECTOR_POP(&found);
                found.items[i] = last;
            }
        }
        if (candidate)
            VECTOR_PUSH(&found, candidate);
    }
    return found;
}

typedef struct {
    Method *method; /* a default if there is one, else an abstract method, else NULL */
    uint32_t default_count;
} Inherited;

static Inherited find_in_superinterfaces(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Methods found = maximally_specific(cls, name, descriptor);
    Inherited inherited = {found.count ? found.items[0] : nullptr, 0};
    VECTOR_FOR_EACH (method, &found) {
        if (!((*method)->access & ACC_ABSTRACT))
            inherited = (Inherited){*method, inherited.default_count + 1};
    }
    VECTOR_FREE(&found);
    return inherited;
}

/* An interface inherits only the public instance methods of Object. */
static bool is_inherited_by_interfaces(const Method *method)
{
    return (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC;
}

Method *class_lookup_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    if (name->chars[0] == '<')
        return class_declared_method(cls, name, descriptor);
    for (const Class *holder = cls; holder; holder = holder->super) {
        Method *method = nullptr;
        if (holder == known.MethodHandle || holder == known.VarHandle)
            method = polymorphic_method_find(holder, name, descriptor);
        if (!method)
            method = class_declared_method(holder, name, descriptor);
        if (method && (holder == cls || !class_is_interface(cls) || is_inherited_by_interfaces(method)))
            return method;
    }
    return find_in_superinterfaces(cls, name, descriptor).method;
}

/* JVMS 5.4.5 comes to this: a package-private method is overridden from its own package only, unless some class of
 * that package on the way has made it public or protected. */
static Method *find_overrider(const Method *resolved, const Class *receiver)
{
    Method *lowest = class_find_overridable(receiver, resolved->name, resolved->descriptor);
    if (method_is_visible_to_subclasses(resolved))
        return lowest;
    Method *lowest_in_package = nullptr;
    for (Method *method = lowest; method;
         method = class_find_overridable(method->holder->super, resolved->name, resolved->descriptor)) {
        if (!class_same_package(method->holder, resolved->holder))
            continue;
        if (method_is_visible_to_subclasses(method))
            return lowest;
        if (!lowest_in_package)
            lowest_in_package = method;
        if (method == resolved)
            break;
    }
    return lowest_in_package;
}

Method *method_find_selected(const Method *resolved, const Class *receiver)
{
    Method *method = find_overrider(resolved, receiver);
    if (method)
        return method;
    Inherited inherited = find_in_superinterfaces(receiver, resolved->name, resolved->descriptor);
    return inherited.default_count == 1 ? inherited.method : nullptr;
}

/* Prints the defaults among `methods` in the order in which the hierarchy names their interfaces. */
static void print_defaults(Text *text, const Class *cls, const Methods *methods)
{
    Classes holders = {};
    VECTOR_FOR_EACH (method, methods)
        if (!((*method)->access & ACC_ABSTRACT))
            VECTOR_PUSH(&holders, (*method)->holder);
    while (leads_to_any(cls, &holders)) {
        const Class *found = cls;
        while (leads_to_any(found->super, &holders))
            found = found->super;
        for (const Class *next; (next = first_interface_towards(found, &holders));)
            found = next;
        text_printf(text, " %s.%s", found->name->chars, methods->items[0]->name->chars);
        VECTOR_FOR_EACH (holder, &holders)
            if (*holder == found)
                *holder = nullptr;
    }
    VECTOR_FREE(&holders);
}

/* Throws, and returns true, if `cls` inherits several defaults for the method. */
MAY_GC static bool raise_if_conflicting(Thread *t, const Method *resolved, const Class *cls)
{
    if (find_in_superinterfaces(cls, resolved->name, resolved->descriptor).default_count < 2)
        return false;
    Methods methods = maximally_specific(cls, resolved->name, resolved->descriptor);
    TEXT(list);
    print_defaults(&list, cls, &methods);
    VECTOR_FREE(&methods);
    exception_raise(t, JAVA_LANG "IncompatibleClassChangeError", "Conflicting default methods:%s", list.chars);
    return true;
}

COLD MAY_GC static void raise_abstract(Thread *t, const Method *resolved, const Method *selected, const Class *receiver)
{
    SCRATCH_ARENA(words);
    TEXT(detail);
    if (selected && selected != resolved)
        text_printf(&detail, " Selected method is 'abstract %s'.", describe_method(&words, selected));
    exception_raise(t, JAVA_LANG "AbstractMethodError",
                    "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of "
                    "%s %s.%s",
                    describe_class(&words, receiver), resolved->access & ACC_ABSTRACT ? "abstract " : "",
                    describe_unqualified_method(&words, resolved->name, resolved->descriptor),
                    describe_kind(resolved->holder), describe_class(&words, resolved->holder), text_chars(&detail));
}

MAY_GC THROWS Method *method_select(Thread *t, Method *resolved, Class *receiver)
{
    SCRATCH_ARENA(words);
    bool is_through_interface = class_is_interface(resolved->holder);
    if (is_through_interface && !class_is_subtype(receiver, resolved->holder)) {
        exception_raise(t, JAVA_LANG "IncompatibleClassChangeError",
                        "Class %s does not implement the requested interface %s", describe_class(&words, receiver),
                        describe_class(&words, resolved->holder));
        return nullptr;
    }
    if (!method_is_overridable(resolved) || resolved->access & ACC_FINAL)
        return resolved;
    Method *selected = method_find_selected(resolved, receiver);
    if (selected && is_through_interface && !(selected->access & ACC_PUBLIC))
        exception_raise(t, JAVA_LANG "IllegalAccessError", "'%s'",
                        describe_method_reference(&words, receiver, selected->name, selected->descriptor));
    else if (selected && !(selected->access & ACC_ABSTRACT))
        return selected;
    else if (selected || !raise_if_conflicting(t, resolved, receiver))
        raise_abstract(t, resolved, selected, receiver);
    return nullptr;
}

static Method *find_special_in_classes(const Method *resolved, const Class *cls)
{
    for (const Class *holder = cls; holder; holder = holder->super) {
        if (holder == resolved->holder)
            return (Method *)resolved;
        Method *method = class_declared_method(holder, resolved->name, resolved->descriptor);
        if (method && !method_is_static(method) &&
            (holder == cls || !class_is_interface(cls) || is_inherited_by_interfaces(method)))
            return method;
    }
    return nullptr;
}

MAY_GC THROWS Method *method_select_special(Thread *t, Method *resolved, const Class *cls)
{
    Method *selected = find_special_in_classes(resolved, cls);
    if (!selected) {
        if (raise_if_conflicting(t, resolved, cls))
            return nullptr;
        selected = find_in_superinterfaces(cls, resolved->name, resolved->descriptor).method;
    }
    if (selected && !(selected->access & ACC_ABSTRACT))
        return selected;
    SCRATCH_ARENA(words);
    exception_raise(t, JAVA_LANG "AbstractMethodError", "'%s'",
                    describe_method(&words, selected ? selected : resolved));
    return nullptr;
}
