/* call_link.c: gathers what the constant pool says, and lets MethodHandleNatives make the constant or link the call.
 * The `resolved` word of an InvokeDynamic entry heads a list of the outcomes of the instructions that use it. Threads
 * may race to link one; the first to publish wins (JVMS 5.4.3.6). */
#include "linker/call_link.h"
#include "base/atomics.h"
#include "gc/barrier.h"
#include "linker/access.h"
#include "linker/builtin_site.h"
#include "linker/initialize.h"
#include "linker/link_failure.h"
#include "linker/loader.h"
#include "linker/member_name.h"
#include "linker/resolve.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include "runtime/box.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "threads/thread.h"

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

typedef struct DynamicSite {
    const MethodBody *user;
    uint32_t pc;
    const CallLink *link; /* NULL if linking failed */
    const LinkFailure *failure;
    const struct DynamicSite *next;
} DynamicSite;

/* The arguments of a bootstrap method, less the Lookup. */
typedef struct {
    Handle method, name, type, arguments;
} Bootstrap;

static Handle mirror_handle(const Class *cls)
{
    return (Handle){cls->mirror};
}

/* The result of an upcall, or NULL if it threw. */
static Object *result_of(Thread *t, Slot result)
{
    return exception_pending(t) ? nullptr : ref_decode(result.ref);
}

MAY_GC THROWS static Class *natives_class(Thread *t)
{
    return loader_load(t, loader_boot(), SYMBOL("java/lang/invoke/MethodHandleNatives"));
}

MAY_GC THROWS static Object *resolve_type(Thread *t, Class *user, const char *descriptor)
{
    const Class *cls = class_resolve_descriptor(t, user, descriptor);
    return cls ? class_mirror(cls) : nullptr;
}

MAY_GC THROWS static Object *resolve_method_type(Thread *t, Class *user, const char *descriptor)
{
    HANDLE_SCOPE(t);
    Handle parameters = handle_new(t, array_new_of(t, known.Class, (int32_t)descriptor_parameter_count(descriptor)));
    if (exception_pending(t))
        return nullptr;
    const char *type = descriptor + 1;
    for (int32_t i = 0; *type != ')'; type = descriptor_skip(type), i++) {
        Object *mirror = resolve_type(t, user, type);
        if (!mirror)
            return nullptr;
        array_store_ref(handle_get(parameters), i, mirror);
    }
    Handle result = handle_new(t, resolve_type(t, user, type + 1));
    Class *natives = exception_pending(t) ? nullptr : natives_class(t);
    if (!natives)
        return nullptr;
    return result_of(t, call_named(t, natives, SYMBOL("findMethodHandleType"),
                                   SYMBOL("(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;"), result, parameters));
}

/* The name, and the Class or MethodType, of a member or dynamic entry; in the caller's handle scope. */
MAY_GC THROWS static bool resolve_name_and_type(Thread *t, ConstantPool *pool, uint32_t index, Handle *name,
                                                Handle *type)
{
    const char *descriptor = constant_member_descriptor(pool->file, index)->chars;
    *name = handle_new(t, string_intern_symbol(t, constant_member_name(pool->file, index)));
    if (exception_pending(t))
        return false;
    *type = handle_new(t, descriptor[0] == '(' ? resolve_method_type(t, pool->holder, descriptor)
                                               : resolve_type(t, pool->holder, descriptor));
    return !exception_pending(t);
}

MAY_GC THROWS static bool check_entry_kind(Thread *t, const ConstantPool *pool, uint32_t member, const Class *named)
{
    uint8_t tag = pool->file->tags[member];
    if (tag == CONSTANT_FIELDREF || (tag == CONSTANT_INTERFACE_METHODREF) == class_is_interface(named))
        return true;
    static const char *const tag_names[] = {"CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"};
    exception_raise(
        t, JAVA_LANG "IncompatibleClassChangeError",
        "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %u is %s and should be %s",
        named->name->chars, constant_member_name(pool->file, member)->chars, member,
        tag_names[!class_is_interface(named)], tag_names[class_is_interface(named)]);
    return false;
}

MAY_GC THROWS static Object *make_method_handle(Thread *t, ConstantPool *pool, uint32_t index)
{
    HANDLE_SCOPE(t);
    Constant entry = pool->file->constants[index];
    Class *named = resolve_class(t, pool, pool->file->constants[entry.second].first);
    Handle name, type;
    /* JVMS 5.4.3.5: the member is resolved before the classes that its descriptor names. */
    if (!named || !check_entry_kind(t, pool, entry.second, named) ||
        !resolve_check_handle_member(t, pool, entry.second, entry.first) ||
        !resolve_name_and_type(t, pool, entry.second, &name, &type))
        return nullptr;
    Class *natives = natives_class(t);
    if (!natives)
        return nullptr;
    return result_of(t, call_named(t, natives, SYMBOL("linkMethodHandleConstant"),
                                   SYMBOL("(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;"),
                                   mirror_handle(pool->holder), (int)entry.first, mirror_handle(named), name, type));
}

MAY_GC THROWS static Object *resolve_boxed(Thread *t, ConstantPool *pool, uint32_t index)
{
    static const BasicType number_types[] = {TYPE_INT, TYPE_FLOAT, TYPE_LONG, TYPE_DOUBLE};
    uint8_t tag = pool->file->tags[index];
    if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE)
        return box_new(t, number_types[tag - CONSTANT_INTEGER], (Slot){.bits = constant_number(pool->file, index)});
    const Ref *root = resolve_constant(t, pool, index);
    return root ? ref_decode(*root) : nullptr;
}

/* As BootstrapMethodInvoker takes them: null for none; one by itself, unless it is null or an array; else Object[]. */
MAY_GC THROWS static Object *resolve_static_arguments(Thread *t, ConstantPool *pool, const BootstrapMethod *specifier)
{
    if (!specifier->argument_count)
        return nullptr;
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new(t, known.array_of[TYPE_REFERENCE], specifier->argument_count));
    Object *value = nullptr;
    for (int32_t i = 0; i < specifier->argument_count && !exception_pending(t); i++) {
        value = resolve_boxed(t, pool, specifier->arguments[i]);
        array_store_ref(handle_get(array), i, value);
    }
    return specifier->argument_count == 1 && value && !class_is_array(object_class(value)) ? value : handle_get(array);
}

/* Makes handles in the caller's scope. */
MAY_GC THROWS static bool resolve_bootstrap(Thread *t, ConstantPool *pool, uint32_t index, Bootstrap *bootstrap)
{
    /* A dynamic constant may be among its own arguments, and that recursion passes through no Java frame. */
    if (!native_stack_check(t))
        return false;
    const BootstrapMethod *specifier = &pool->file->bootstrap_methods[pool->file->constants[index].first];
    bootstrap->method = (Handle){resolve_constant(t, pool, specifier->method_handle)};
    if (exception_pending(t) || !resolve_name_and_type(t, pool, index, &bootstrap->name, &bootstrap->type))
        return false;
    bootstrap->arguments = handle_new(t, resolve_static_arguments(t, pool, specifier));
    return !exception_pending(t);
}

MAY_GC THROWS static Object *make_dynamic_constant(Thread *t, ConstantPool *pool, uint32_t index)
{
    HANDLE_SCOPE(t);
    Bootstrap bootstrap;
    Class *natives = natives_class(t);
    if (!natives || !resolve_bootstrap(t, pool, index, &bootstrap))
        return nullptr;
    return result_of(t, call_named(t, natives, SYMBOL("linkDynamicConstant"),
                                   SYMBOL("(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT),
                                   mirror_handle(pool->holder), (int)index, bootstrap.method, bootstrap.name,
                                   bootstrap.type, bootstrap.arguments));
}

MAY_GC THROWS Object *call_link_make_constant(Thread *t, ConstantPool *pool, uint32_t index)
{
    switch (pool->file->tags[index]) {
    case CONSTANT_METHOD_TYPE:
        return resolve_method_type(t, pool->holder, constant_text(pool->file, index)->chars);
    case CONSTANT_METHOD_HANDLE:
        return make_method_handle(t, pool, index);
    default:
        return make_dynamic_constant(t, pool, index);
    }
}

/* Makes the link from an upcall's result, and the one-element array in which it left the appendix. */
MAY_GC THROWS static const CallLink *new_link(Thread *t, Domain *domain, Slot result, Handle appendix_box)
{
    Object *member_name = result_of(t, result);
    if (!member_name)
        return nullptr;
    Method *target = member_name_method(member_name);
    Handle mirror = handle_new(t, class_mirror(target->holder));
    if (!class_initialize(t, target->holder))
        return nullptr;
    if (!target->holder->domain->is_permanent)
        domain_add_root(domain, handle_get(mirror));
    Object *appendix = array_load_ref(handle_get(appendix_box), 0);
    CallLink link = {target, appendix ? domain_add_root(domain, appendix) : nullptr};
    return arena_copy(&domain->arena, &link, sizeof link);
}

MAY_GC THROWS const CallLink *call_link_polymorphic(Thread *t, ConstantPool *pool, uint32_t index)
{
    HANDLE_SCOPE(t);
    Class *natives = natives_class(t);
    Class *named = natives ? resolve_class(t, pool, pool->file->constants[index].first) : nullptr;
    Handle name, type;
    if (!named || !resolve_name_and_type(t, pool, index, &name, &type))
        return nullptr;
    Handle appendix_box = handle_new(t, array_new(t, known.array_of[TYPE_REFERENCE], 1));
    if (exception_pending(t))
        return nullptr;
    named = class_is_subtype(named, known.MethodHandle) ? known.MethodHandle : known.VarHandle;
    Slot result = call_named(
        t, natives, SYMBOL("linkMethod"), SYMBOL("(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME),
        mirror_handle(pool->holder), (int)REF_INVOKE_VIRTUAL, mirror_handle(named), name, type, appendix_box);
    return new_link(t, pool_domain(pool), result, appendix_box);
}

MAY_GC THROWS static const CallLink *link_call_site(Thread *t, ConstantPool *pool, uint32_t index)
{
    const CallLink *builtin = builtin_site_link(t, pool, index);
    if (builtin || exception_pending(t))
        return builtin;
    HANDLE_SCOPE(t);
    Bootstrap bootstrap;
    Class *natives = natives_class(t);
    if (!natives || !resolve_bootstrap(t, pool, index, &bootstrap))
        return nullptr;
    Handle appendix_box = handle_new(t, array_new(t, known.array_of[TYPE_REFERENCE], 1));
    if (exception_pending(t))
        return nullptr;
    Slot result = call_named(t, natives, SYMBOL("linkCallSite"),
                             SYMBOL("(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME),
                             mirror_handle(pool->holder), (int)index, bootstrap.method, bootstrap.name, bootstrap.type,
                             bootstrap.arguments, appendix_box);
    return new_link(t, pool_domain(pool), result, appendix_box);
}

static const DynamicSite *find_site(const DynamicSite *site, const MethodBody *user, uint32_t pc)
{
    while (site && (site->user != user || site->pc != pc))
        site = site->next;
    return site;
}

/* Returns the outcome that stands, which is another thread's if that came first. */
static const DynamicSite *publish_site(MetaAddress *list, DynamicSite *site)
{
    for (;;) {
        site->next = pool_word_load(list);
        const DynamicSite *rival = find_site(site->next, site->user, site->pc);
        if (rival)
            return rival;
        if (atomic_cas_u32(list, meta_address(site->next), meta_address(site)))
            return site;
    }
}

MAY_GC THROWS const CallLink *call_link_dynamic(Thread *t, const MethodBody *user, uint32_t pc, uint32_t index)
{
    MetaAddress *list = pool_word(user->pool, index);
    const DynamicSite *site = find_site(pool_word_load(list), user, pc);
    if (!site) {
        Domain *domain = pool_domain(user->pool);
        DynamicSite outcome = {.user = user, .pc = pc, .link = link_call_site(t, user->pool, index)};
        if (!outcome.link && !(outcome.failure = link_failure_record(t, domain)))
            return nullptr;
        DynamicSite *own = arena_copy(&domain->arena, &outcome, sizeof outcome);
        site = publish_site(list, own);
        if (site == own)
            return site->link;
        exception_take(t);
    }
    if (!site->link)
        link_failure_raise(t, site->failure);
    return site->link;
}
