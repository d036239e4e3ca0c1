/* array_class.c: makes array classes (JVMS 5.3.3); see loader.h. One lies in its element's domain, and is made after
 * the array classes that are its supertypes. */
#include "base/atomics.h"
#include "base/lock.h"
#include "base/vector.h"
#include "classfile/syntax.h"
#include "linker/class_builder.h"
#include "linker/registry.h"
#include "linker/supertypes.h"
#include "object/known.h"
#include "runtime/exception.h"

/* The nearest supertype of an array of `component` that is neither an interface nor an array of them. */
MAY_GC THROWS static Class *parent_of_array(Thread *t, const Class *component)
{
    if (!component->super)
        return known.Object;
    Class *parent = class_is_array(component) ? parent_of_array(t, component->component) : component->super;
    return parent ? class_array_of(t, parent) : nullptr;
}

static const Symbol *acquire_name(const Class *component)
{
    TEXT(name);
    if (class_is_primitive(component))
        text_printf(&name, "[%c", basic_type_info[component->basic_type].letter);
    else
        text_printf(&name, class_is_array(component) ? "[%s" : "[L%s;", component->name->chars);
    return symbol_acquire(name.chars, name.length);
}

static Class *place_array(Class *component)
{
    Class *interfaces[] = {known.Cloneable, known.Serializable};
    return class_place(&(Class){
        .shape = class_is_primitive(component) ? SHAPE_PRIMITIVE_ARRAY : SHAPE_REFERENCE_ARRAY,
        .element_size_log2 = basic_type_info[component->basic_type].size_log2,
        .domain = component->domain,
        .component = component,
        .state = CLASS_INITIALIZED,
        .basic_type = TYPE_REFERENCE,
        .dimensions = component->dimensions + 1,
        .is_cloneable = true,
        .access = (component->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT,
        .interface_count = COUNT_OF(interfaces),
        .vtable_length = known.Object->vtable_length,
        .name = acquire_name(component),
        .super = known.Object,
        .interfaces = arena_copy(&component->domain->arena, interfaces, sizeof(interfaces)),
        .loader = component->loader,
        .package = component->package,
        .mirror_bytes = known.Class->instance_bytes,
    });
}

/* Without its mirror. */
MAY_GC THROWS static Class *build_array(Thread *t, Class *component)
{
    const Class *parent = parent_of_array(t, component);
    if (!parent)
        return nullptr;
    AUTO_FREE Class **others = mem_alloc_zeroed(component->secondary_mask + 2, sizeof(Class *));
    uint32_t count = 0;
    others[count++] = known.Cloneable;
    others[count++] = known.Serializable;
    SECONDARY_SUPERTYPES_FOR_EACH (super, component) {
        others[count] = class_array_of(t, super);
        if (!others[count++])
            return nullptr;
    }
    Class *cls = place_array(component);
    supertypes_build_array(cls, parent, others, count, &cls->domain->arena);
    return cls;
}

/* False if another thread was first. */
static bool publish(Class *cls)
{
    LOCK_SCOPE(LOCK_LOADERS);
    if (cls->component->array_class)
        return false;
    registry_publish(cls);
    atomic_store_pointer(&cls->component->array_class, cls);
    return true;
}

MAY_GC THROWS Class *class_array_of(Thread *t, Class *component)
{
    Class *cls = atomic_load_pointer(&component->array_class);
    if (LIKELY(cls))
        return cls;
    if (component->basic_type == TYPE_VOID || component->dimensions == MAX_ARRAY_DIMENSIONS) {
        exception_raise(t, JAVA_LANG "IllegalArgumentException", nullptr);
        return nullptr;
    }
    HANDLE_SCOPE(t);
    handle_new(t, class_mirror(component)); /* keeps the domain alive */
    cls = build_array(t, component);
    if (!cls)
        return nullptr;
    if (class_make_mirror(t, cls, NULL_HANDLE) && publish(cls))
        return cls;
    domain_set_root(cls->mirror, nullptr);
    class_release_symbols(cls);
    return exception_pending(t) ? nullptr : component->array_class;
}
