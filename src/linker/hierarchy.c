/* hierarchy.c: see hierarchy.h. */
#include "linker/hierarchy.h"
#include "base/lock.h"
#include "linker/access.h"
#include "linker/describe.h"
#include "linker/lookup.h"
#include "linker/registry.h"
#include "runtime/exception.h"

#define INCOMPATIBLE_CHANGE JAVA_LANG "IncompatibleClassChangeError"

/* A definition that is waiting for a supertype to load. */
typedef struct Wait {
    const Thread *thread;
    const Loader *loader;
    const Symbol *name, *super_name;
    struct Wait *next;
} Wait;

/* Guarded by LOCK_LOADERS. */
static Wait *waits;

/* A cycle within one loader is found whichever threads are in it, before they can deadlock on the loader's locks. One
 * that crosses loaders is found when a thread comes round to a class again. */
static const Symbol *find_cycle(const Wait *newest)
{
    uint32_t count = 0;
    for (const Wait *wait = waits; wait; wait = wait->next, count++) {
        if (wait->thread == newest->thread && wait->loader == newest->loader && wait->name == newest->name)
            return newest->name;
    }
    for (const Symbol *needed = newest->super_name; needed != newest->name; count--) {
        const Wait *wait = waits;
        while (wait && (wait->loader != newest->loader || wait->name != needed))
            wait = wait->next;
        if (!wait || !count)
            return nullptr;
        needed = wait->super_name;
    }
    return newest->super_name;
}

/* Returns the class that would be its own supertype; or NULL, having listed the wait. */
static const Symbol *begin_wait(Wait *wait)
{
    LOCK_SCOPE(LOCK_LOADERS);
    const Symbol *circular = find_cycle(wait);
    if (!circular) {
        wait->next = waits;
        waits = wait;
    }
    return circular;
}

static void end_wait(const Wait *wait)
{
    LOCK_SCOPE(LOCK_LOADERS);
    Wait **link = &waits;
    while (*link != wait)
        link = &(*link)->next;
    *link = wait->next;
}

MAY_GC THROWS static Class *load_supertype(Thread *t, const Class *draft, uint32_t index)
{
    const Symbol *name = constant_text(draft->file, index);
    Class *super = loader_find(draft->loader, name);
    if (super)
        return super;
    Wait wait = {t, draft->loader, draft->name, name, nullptr};
    const Symbol *circular = begin_wait(&wait);
    if (circular) {
        exception_raise(t, JAVA_LANG "ClassCircularityError", "%s", circular->chars);
        return nullptr;
    }
    super = loader_load(t, draft->loader, name);
    end_wait(&wait);
    return super;
}

static bool permits(const Class *super, const Class *draft, bool is_hidden)
{
    const IndexList *permitted = &super->file->permitted_subclasses;
    if (!permitted->items)
        return true;
    if (is_hidden || super->package->module != draft->package->module ||
        (!(draft->access & ACC_PUBLIC) && !class_same_package(super, draft)))
        return false;
    for (uint32_t i = 0; i < permitted->count; i++) {
        if (constant_text(super->file, permitted->items[i]) == draft->name)
            return true;
    }
    return false;
}

MAY_GC THROWS static bool check_super_access(Thread *t, const Class *draft, const Class *super)
{
    if (class_is_accessible(draft, super))
        return true;
    SCRATCH_ARENA(words);
    const char *role = super->access & ACC_ABSTRACT ? "abstract superclass" : "superclass";
    if (class_is_interface(super))
        role = "superinterface";
    const char *name = describe_class(&words, draft);
    if (super->access & ACC_PUBLIC) {
        TEXT(reason);
        class_print_module_barrier(&reason, draft, super);
        exception_raise(t, JAVA_LANG "IllegalAccessError", "%s check failed: %s",
                        class_is_interface(super) ? "superinterface" : "superclass access", reason.chars);
    } else {
        exception_raise(t, JAVA_LANG "IllegalAccessError", "class %s cannot access its %s %s (%s)", name, role,
                        describe_class(&words, super), describe_origins(&words, draft, super));
    }
    return false;
}

MAY_GC THROWS static bool check_superclass(Thread *t, const Class *draft, bool is_hidden)
{
    const Class *super = draft->super;
    const char *error = INCOMPATIBLE_CHANGE, *complaint;
    SCRATCH_ARENA(words);
    if (class_is_interface(super)) {
        exception_raise(t, error, "class %s has interface %s as super class", describe_class(&words, draft),
                        describe_class(&words, super));
        return false;
    }
    if (super->access & ACC_FINAL) {
        complaint = "cannot inherit from final class";
    } else if (!permits(super, draft, is_hidden)) {
        complaint = "cannot inherit from sealed class";
    } else if (class_is_magic_accessor(draft) && draft->loader->kind != LOADER_BOOT &&
               draft->loader->kind != LOADER_REFLECTION) {
        exception_raise(
            t, JAVA_LANG "IllegalAccessError", "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
            describe_class(&words, draft), describe_loader(&words, draft->loader), describe_class(&words, super));
        return false;
    } else {
        return check_super_access(t, draft, super);
    }
    exception_raise(t, error, "class %s %s %s", describe_class(&words, draft), complaint,
                    describe_class(&words, super));
    return false;
}

MAY_GC THROWS static bool check_superinterface(Thread *t, const Class *draft, const Class *super, bool is_hidden)
{
    SCRATCH_ARENA(words);
    if (!class_is_interface(super)) {
        TEXT(origin);
        class_print_origin(&origin, super);
        exception_raise(t, INCOMPATIBLE_CHANGE, "class %s can not implement %s, because it is not an interface (%s)",
                        describe_class(&words, draft), describe_class(&words, super), origin.chars);
        return false;
    }
    if (!permits(super, draft, is_hidden)) {
        exception_raise(t, INCOMPATIBLE_CHANGE, "class %s cannot %s sealed interface %s", describe_class(&words, draft),
                        class_is_interface(draft) ? "extend" : "implement", describe_class(&words, super));
        return false;
    }
    return check_super_access(t, draft, super);
}

static bool is_inherited_by(const Method *method, const Class *draft)
{
    return method_is_visible_to_subclasses(method) || class_same_package(method->holder, draft);
}

/* Whether no class can override one of the two without overriding the other (JVMS 5.4.5). */
static bool is_overridden_alike(const Method *method, const Method *nearest, const Class *draft)
{
    return is_inherited_by(nearest, draft) &&
           method_is_visible_to_subclasses(method) == method_is_visible_to_subclasses(nearest);
}

/* For a method that may override another. */
MAY_GC THROWS static bool place_in_vtable(Thread *t, Class *draft, Method *method)
{
    const Method *nearest = class_find_overridable(draft->super, method->name, method->descriptor);
    for (const Method *above = nearest; above;
         above = class_find_overridable(above->holder->super, method->name, method->descriptor)) {
        if (above->access & ACC_FINAL && is_inherited_by(above, draft)) {
            SCRATCH_ARENA(words);
            exception_raise(t, INCOMPATIBLE_CHANGE, "class %s overrides final method %s.%s%s",
                            describe_class(&words, draft), describe_class(&words, above->holder), method->name->chars,
                            method->descriptor->chars);
            return false;
        }
    }
    if (class_is_interface(draft) || (draft->access | method->access) & ACC_FINAL)
        return true;
    bool shares_index = nearest && is_overridden_alike(method, nearest, draft);
    method->vtable_index = shares_index ? nearest->vtable_index : (int32_t)draft->vtable_length++;
    return true;
}

MAY_GC THROWS static bool derive_methods(Thread *t, Class *draft, Arena *arena)
{
    draft->vtable_length = draft->super && !class_is_interface(draft) ? draft->super->vtable_length : 0;
    draft->method_count = draft->file->method_count;
    draft->methods = ARENA_NEW(arena, Method, draft->method_count);
    for (uint32_t i = 0; i < draft->method_count; i++) {
        const MemberInfo *info = &draft->file->methods[i];
        Method *method = &draft->methods[i];
        *method = (Method){
            .name = info->name,
            .descriptor = info->descriptor,
            .info = info,
            .vtable_index = NO_VTABLE_INDEX,
            .access = info->access,
            .vm_annotations = info->vm_annotations,
            .argument_slots = info->argument_slots,
            .result_type = info->result_type,
        };
        if (method_is_overridable(method) && !place_in_vtable(t, draft, method))
            return false;
    }
    return true;
}

MAY_GC THROWS bool hierarchy_derive(Thread *t, Class *draft, bool is_hidden, Arena *arena)
{
    const ClassFile *file = draft->file;
    draft->interface_count = file->interfaces.count;
    draft->interfaces = ARENA_NEW(arena, Class *, draft->interface_count);
    for (uint32_t i = 0; i < draft->interface_count; i++) {
        draft->interfaces[i] = load_supertype(t, draft, file->interfaces.items[i]);
        if (!draft->interfaces[i])
            return false;
    }
    if (file->super_class) {
        draft->super = load_supertype(t, draft, file->super_class);
        if (!draft->super || !check_superclass(t, draft, is_hidden))
            return false;
    }
    for (uint32_t i = 0; i < draft->interface_count; i++) {
        if (!check_superinterface(t, draft, draft->interfaces[i], is_hidden))
            return false;
    }
    return derive_methods(t, draft, arena);
}
