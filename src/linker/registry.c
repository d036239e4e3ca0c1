/* registry.c: see registry.h. Also unloads classes and loaders. */
#include "linker/registry.h"
#include "base/atomics.h"
#include "base/lock.h"
#include "base/log.h"
#include "gc/barrier.h"
#include "linker/constraint.h"
#include "linker/describe.h"
#include "linker/known_binding.h"
#include "object/known.h"
#include "object/revision.h"
#include "runtime/exception.h"
#include <inttypes.h>

static Loader *boot;
static Loader *loaders;
static ClassCounts counts;

static Loader *loader_new(LoaderKind kind, Object *object)
{
    Domain *domain = domain_new(kind <= LOADER_APPLICATION);
    Loader *loader = ARENA_NEW(&domain->arena, Loader, 1);
    *loader = (Loader){.domain = domain,
                       .object = domain_add_root(domain, object),
                       .kind = kind,
                       .unnamed = {.loader = loader, .is_open = true},
                       .next = loaders};
    loaders = loader;
    return loader;
}

void registry_start(void)
{
    boot = loader_new(LOADER_BOOT, nullptr);
    java_base.loader = boot;
    java_base.name = SYMBOL("java.base");
}

Loader *loader_boot(void)
{
    return boot;
}

bool class_extends_boot_class(const Class *cls, const Symbol *name)
{
    while (cls && (cls->name != name || cls->loader != boot))
        cls = cls->super;
    return cls;
}

static LoaderKind kind_of(const Class *cls)
{
    if (class_extends_boot_class(cls, SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader")))
        return LOADER_PLATFORM;
    if (class_extends_boot_class(cls, SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader")))
        return LOADER_APPLICATION;
    if (class_extends_boot_class(cls, SYMBOL("jdk/internal/reflect/DelegatingClassLoader")))
        return LOADER_REFLECTION;
    return LOADER_CUSTOM;
}

Loader *loader_of(Object *class_loader)
{
    if (!class_loader)
        return boot;
    Loader **place = &OBJECT_FIELD(class_loader, Loader *, offset_of.ClassLoader_vm_loader);
    Loader *loader = atomic_load_pointer(place);
    if (loader)
        return loader;
    LOCK_SCOPE(LOCK_LOADERS);
    if (!*place) {
        loader = loader_new(kind_of(object_class(class_loader)), class_loader);
        OBJECT_FIELD(class_loader, Domain *, offset_of.ClassLoader_vm_domain) = loader->domain;
        atomic_store_pointer(place, loader);
        if (!loader_is_builtin(loader))
            domain_unhold(loader->domain);
    }
    return *place;
}

Object *loader_object(const Loader *loader)
{
    return ref_decode(*loader->object);
}

bool loader_is_jdk(const Loader *loader)
{
    return loader == boot || loader->kind == LOADER_PLATFORM;
}

Class *loader_find(Loader *loader, const Symbol *name)
{
    LOCK_SCOPE(LOCK_LOADERS);
    return map_get(&loader->classes, name);
}

static void set_module(const Class *cls)
{
    Object *mirror = class_mirror(cls);
    if (mirror)
        object_store_ref(mirror, offset_of.Class_module, module_object(cls->package->module));
}

void registry_publish(Class *cls)
{
    set_module(cls);
    cls->next_in_domain = cls->domain->classes;
    atomic_store_pointer(&cls->domain->classes, cls);
    counts.loaded += cls->file != nullptr;
    counts.loaded_bytes += cls->file ? cls->file->size_bytes : 0;
}

void registry_adopt_classes(const Module *module)
{
    LOCK_SCOPE(LOCK_LOADERS);
    LOCK_SCOPE(LOCK_DOMAINS);
    CLASSES_FOR_EACH (cls)
        if (cls->package->module == module)
            set_module(cls);
}

static void keep_alive(Loader *loader, const Class *cls)
{
    if (cls->domain->is_permanent || cls->domain == loader->domain || map_get(&loader->kept_domains, cls->domain))
        return;
    map_put(&loader->kept_domains, cls->domain, domain_add_root(loader->domain, class_mirror(cls)));
}

COLD MAY_GC static void raise_constraint_violation(Thread *t, const Loader *loader, const Class *cls,
                                                   const Class *required)
{
    SCRATCH_ARENA(words);
    exception_raise(t, JAVA_LANG "LinkageError",
                    "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name "
                    "was previously loaded by %s. (%s)",
                    describe_loader(&words, loader), describe_kind(cls), describe_class(&words, cls),
                    describe_kind(required), describe_loader(&words, required->loader),
                    describe_origin_with_parent(&words, required));
}

MAY_GC THROWS static Class *add(Thread *t, Loader *loader, Class *cls, bool is_new)
{
    const Class *required;
    {
        LOCK_SCOPE(LOCK_LOADERS);
        Class *existing = map_get(&loader->classes, cls->name);
        if (existing)
            return existing;
        required = constraint_settle(loader, cls);
        if (required == cls) {
            if (is_new && loader_is_jdk(loader))
                known_bind(cls);
            if (is_new)
                registry_publish(cls);
            keep_alive(loader, cls);
            map_put(&loader->classes, cls->name, cls);
            return cls;
        }
    }
    raise_constraint_violation(t, loader, cls, required);
    return nullptr;
}

MAY_GC THROWS Class *registry_add_initiated(Thread *t, Loader *loader, Class *cls)
{
    return add(t, loader, cls, false);
}

MAY_GC THROWS Class *registry_add_defined(Thread *t, Class *cls)
{
    if (!cls->is_hidden)
        return add(t, cls->loader, cls, true);
    LOCK_SCOPE(LOCK_LOADERS);
    registry_publish(cls);
    return cls;
}

void class_release_symbols(const Class *cls)
{
    symbol_release(cls->name);
    for (const ConstantPool *pool = cls->pool; pool; pool = pool_older(pool))
        class_file_release(pool->file);
}

static void unload_class(const Class *cls)
{
    if (cls->file) {
        SCRATCH_ARENA(words);
        LOG(LOG_CLASS_UNLOAD, LEVEL_INFO, "unloading class %s 0x%016" PRIxPTR, describe_class(&words, cls),
            (uintptr_t)cls);
        counts.unloaded++;
        counts.unloaded_bytes += cls->file->size_bytes;
    }
    class_release_symbols(cls);
}

/* The newest version lives as long as its class, and so does the first. */
static void unload_dead_versions(const Class *cls)
{
    LATER_VERSIONS_FOR_EACH (version, cls) {
        Revision *revision = version->revision;
        for (; !pool_domain(revision->older)->is_marked; revision->older = pool_older(revision->older))
            class_file_release(revision->older->file);
    }
}

static void loader_free(Loader *loader)
{
    constraints_free(loader);
    modules_free(loader);
    map_free(&loader->classes);
    map_free(&loader->kept_domains);
}

void loader_unload_classes(void)
{
    LOCK_SCOPE(LOCK_LOADERS);
    for (Domain *domain = domain_list(); domain; domain = domain->next) {
        for (; !domain->is_marked && domain->classes; domain->classes = domain->classes->next_in_domain)
            unload_class(domain->classes);
    }
    CLASSES_FOR_EACH (cls)
        unload_dead_versions(cls);
    bool has_loader_died = false;
    for (Loader **link = &loaders; *link;) {
        if (loader_is_dead(*link)) {
            loader_free(*link);
            *link = (*link)->next;
            has_loader_died = true;
        } else {
            link = &(*link)->next;
        }
    }
    for (Loader *loader = loaders; has_loader_died && loader; loader = loader->next) {
        constraints_forget_dead(loader);
        modules_forget_dead(loader);
    }
}

ClassCounts loader_class_counts(void)
{
    LOCK_SCOPE(LOCK_LOADERS);
    return counts;
}
