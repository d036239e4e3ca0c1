/* access.c: see access.h. */
#include "linker/access.h"
#include "base/atomics.h"
#include "linker/describe.h"
#include "linker/registry.h"
#include "linker/resolve.h"
#include "object/known.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "threads/thread.h"

#define ILLEGAL_ACCESS JAVA_LANG "IllegalAccessError"

/* Asks the superclass, so that it works for a draft. */
bool class_is_magic_accessor(const Class *cls)
{
    return known.MagicAccessorImpl && cls->super && class_is_subtype(cls->super, known.MagicAccessorImpl);
}

bool class_is_accessible(const Class *user, const Class *target)
{
    target = class_element(target);
    if (class_same_package(user, target) || class_is_primitive(target) || class_is_magic_accessor(user))
        return true;
    const Module *module = user->package->module;
    return target->access & ACC_PUBLIC && module_reads(module, target->package->module) &&
           package_is_exported_to(target->package, module);
}

static void print_module(Text *text, const Module *module)
{
    if (module->name)
        text_printf(text, "module %s", module->name->chars);
    else
        text_printf(text, "unnamed module @0x%x", thread_identity_hash(thread_current(), module_object(module)));
}

void class_print_module_barrier(Text *text, const Class *user, const Class *target)
{
    SCRATCH_ARENA(words);
    TEXT(from);
    TEXT(to);
    print_module(&from, user->package->module);
    print_module(&to, target->package->module);
    text_printf(text, "class %s (in %s) cannot access class %s (in %s) because ", describe_class(&words, user),
                from.chars, describe_class(&words, target), to.chars);
    if (module_reads(user->package->module, target->package->module))
        text_printf(text, "%s does not export %s to %s", to.chars, describe_name(&words, target->package->name->chars),
                    from.chars);
    else
        text_printf(text, "%s does not read %s", from.chars, to.chars);
}

MAY_GC THROWS bool class_check_access(Thread *t, const Class *user, const Class *target)
{
    if (LIKELY(class_is_accessible(user, target)))
        return true;
    target = class_element(target);
    SCRATCH_ARENA(words);
    TEXT(message);
    if (target->access & ACC_PUBLIC)
        class_print_module_barrier(&message, user, target);
    else
        text_printf(&message, "failed to access class %s from class %s (%s)", describe_class(&words, target),
                    describe_class(&words, user), describe_origins(&words, target, user));
    exception_raise(t, ILLEGAL_ACCESS, "%s", message.chars);
    return false;
}

MAY_GC THROWS Class *class_resolve_descriptor(Thread *t, Class *user, const char *descriptor)
{
    Class *cls = loader_load_descriptor(t, user, descriptor);
    return cls && class_check_access(t, user, cls) ? cls : nullptr;
}

bool has_security_manager(void)
{
    return object_load_ref(class_mirror(known.System), offset_of.System_security);
}

MAY_GC THROWS bool class_check_package_access(Thread *t, const Loader *loader, const Class *user, const Class *target)
{
    target = class_element(target);
    if (loader == loader_boot() || class_is_primitive(target) || !has_security_manager())
        return true;
    HANDLE_SCOPE(t);
    Handle protection_domain = handle_new(t, object_load_ref(class_mirror(user), offset_of.Class_protection_domain));
    if (handle_get(protection_domain))
        call_named(t, known.ClassLoader, SYMBOL("checkPackageAccess"),
                   SYMBOL("(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"), (Handle){loader->object},
                   (Handle){target->mirror}, protection_domain);
    return !exception_pending(t);
}

static bool lists_as_nest_member(const Class *host, const Class *cls)
{
    for (uint32_t i = 0; host->file && i < host->file->nest_members.count; i++) {
        if (constant_text(host->file, host->file->nest_members.items[i]) == cls->name)
            return true;
    }
    return false;
}

/* NULL, with nothing pending, if the NestHost attribute cannot be resolved. */
MAY_GC THROWS static Class *resolve_claimed_host(Thread *t, const Class *cls)
{
    Class *host = resolve_class(t, cls->pool, cls->file->nest_host);
    if (!host && !exception_is_vm_error(exception_peek(t)))
        exception_take(t);
    return host;
}

static bool claims_nest_host(const Class *cls)
{
    return cls->file && cls->file->nest_host && !cls->is_hidden;
}

MAY_GC THROWS Class *class_nest_host(Thread *t, Class *cls)
{
    Class *host = atomic_load_pointer(&cls->nest_host);
    if (host)
        return host;
    host = claims_nest_host(cls) ? resolve_claimed_host(t, cls) : nullptr;
    if (!host && exception_pending(t))
        return nullptr;
    bool is_valid = host && class_same_package(host, cls) && lists_as_nest_member(host, cls);
    atomic_cas_pointer(&cls->nest_host, nullptr, is_valid ? host : cls);
    return cls->nest_host;
}

MAY_GC THROWS bool class_are_nestmates(Thread *t, Class *first, Class *second)
{
    const Class *host = class_nest_host(t, first);
    return host && host == class_nest_host(t, second);
}

MAY_GC THROWS bool member_is_accessible(Thread *t, Class *user, Class *named, Class *holder, uint16_t access)
{
    if (access & ACC_PUBLIC || user == holder || class_is_magic_accessor(user))
        return true;
    if (access & ACC_PRIVATE)
        return class_are_nestmates(t, user, holder);
    if (class_same_package(user, holder))
        return true;
    return access & ACC_PROTECTED && class_is_subtype(user, holder) &&
           (access & ACC_STATIC || class_is_subtype(user, named) || class_is_subtype(named, user));
}

/* Appends why a class that claims a nest host is not in its nest. */
static void print_nest_problem(Text *text, const Class *cls)
{
    if (!claims_nest_host(cls) || cls->nest_host != cls)
        return;
    SCRATCH_ARENA(words);
    const Class *host = resolved_class(cls->pool, cls->file->nest_host);
    if (host)
        text_printf(text, ", (Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s)",
                    describe_class(&words, cls), describe_loader(&words, cls->loader), describe_class(&words, host),
                    describe_loader(&words, host->loader),
                    class_same_package(host, cls) ? "current type is not listed as a nest member"
                                                  : "types are in different packages");
    else
        text_printf(text, ", (Nest host resolution of %s with host %s failed)", describe_class(&words, cls),
                    describe_name(&words, constant_text(cls->file, cls->file->nest_host)->chars));
}

COLD MAY_GC static void raise_member_access(Thread *t, const Class *user, const Class *holder, uint16_t access,
                                            const char *member)
{
    if (exception_pending(t))
        return;
    SCRATCH_ARENA(words);
    TEXT(nest_problems);
    if (access & ACC_PRIVATE) {
        print_nest_problem(&nest_problems, user);
        print_nest_problem(&nest_problems, holder);
    }
    exception_raise(t, ILLEGAL_ACCESS, "class %s tried to access %s%s%s (%s)%s", describe_class(&words, user),
                    access & ACC_ABSTRACT ? "abstract " : "", describe_restriction(access), member,
                    describe_origins(&words, user, holder), text_chars(&nest_problems));
}

MAY_GC THROWS bool field_check_access(Thread *t, Class *user, Class *named, const Field *field)
{
    if (LIKELY(member_is_accessible(t, user, named, field->holder, field->info->access)))
        return true;
    SCRATCH_ARENA(words);
    TEXT(member);
    text_printf(&member, "field %s.%s", describe_class(&words, field->holder), field->info->name->chars);
    raise_member_access(t, user, field->holder, field->info->access, member.chars);
    return false;
}

MAY_GC THROWS bool method_check_access(Thread *t, Class *user, Class *named, const Method *method)
{
    if ((class_is_array(named) && method->name == SYMBOL("clone")) ||
        LIKELY(member_is_accessible(t, user, named, method->holder, method->access)))
        return true;
    SCRATCH_ARENA(words);
    TEXT(member);
    text_printf(&member, "method '%s'", describe_method(&words, method));
    raise_member_access(t, user, method->holder, method->access, member.chars);
    return false;
}

MAY_GC THROWS bool field_check_constraints(Thread *t, const Class *user, const Field *field)
{
    const Class *holder = field->holder;
    TEXT(culprit);
    if (LIKELY(loaders_constrain(user->loader, holder->loader, field->info->descriptor, &culprit)))
        return true;
    SCRATCH_ARENA(words);
    const char *type = describe_name(&words, culprit.chars);
    exception_raise(t, JAVA_LANG "LinkageError",
                    "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
                    "current class, %s, and the class loader %s for the field's defining %s, %s, have different Class "
                    "objects for type %s (%s; %s)",
                    field->info->name->chars, type, describe_loader(&words, user->loader), describe_class(&words, user),
                    describe_loader(&words, holder->loader), describe_kind(holder), describe_class(&words, holder),
                    type, describe_origin_with_parent(&words, user), describe_origin_with_parent(&words, holder));
    return false;
}

MAY_GC THROWS bool method_check_constraints(Thread *t, const Class *user, const Method *method)
{
    const Class *holder = method->holder;
    TEXT(culprit);
    if (LIKELY(loaders_constrain(user->loader, holder->loader, method->descriptor, &culprit)))
        return true;
    SCRATCH_ARENA(words);
    exception_raise(t, JAVA_LANG "LinkageError",
                    "loader constraint violation: when resolving %s '%s' the class loader %s of the current class, %s, "
                    "and the class loader %s for the method's defining class, %s, have different Class objects for the "
                    "type %s used in the signature (%s; %s)",
                    class_is_interface(holder) ? "interface method" : "method", describe_method(&words, method),
                    describe_loader(&words, user->loader), user->name->chars, describe_loader(&words, holder->loader),
                    holder->name->chars, culprit.chars, describe_origin_with_parent(&words, user),
                    describe_origin_with_parent(&words, holder));
    return false;
}
