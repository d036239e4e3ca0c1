/* registry.h: the loaders, and the classes that each has defined or initiated (JVMS 5.3).
 * Invariant: a loader's domain keeps every class in its `classes` alive, and a name's class never changes.
 * Locking: LOCK_LOADERS guards the list of loaders and their `classes`, `constraints` and `kept_domains`. */
#ifndef TENURE_LINKER_REGISTRY_H
#define TENURE_LINKER_REGISTRY_H
#include "linker/loader.h"
#include "linker/module.h"
#include "object/domain.h"

typedef enum { LOADER_BOOT, LOADER_PLATFORM, LOADER_APPLICATION, LOADER_REFLECTION, LOADER_CUSTOM } LoaderKind;

struct Loader {
    Domain *domain;
    Ref *object; /* holds null for the boot loader */
    LoaderKind kind;
    Map classes, constraints; /* by name */
    Map kept_domains;         /* of the classes that it has initiated */
    Map packages, modules;    /* by name */
    Module unnamed;
    uint64_t wasted_bytes; /* of class files whose definition failed */
    Loader *next;
};

/* Makes the boot loader. */
void registry_start(void);

/* Whether the loader is one of the three that the JDK starts with, which live for ever. */
static inline bool loader_is_builtin(const Loader *loader)
{
    return loader->kind <= LOADER_APPLICATION;
}

static inline bool loader_is_dead(const Loader *loader)
{
    return !loader->domain->is_marked;
}

/* Makes `loader` an initiating loader of `cls`, and returns the class that it now has under that name, which another
 * thread may have put there first. NULL if a loader constraint forbids it. */
MAY_GC THROWS Class *registry_add_initiated(Thread *t, Loader *loader, Class *cls);

/* The same for a class that was just built, mirror included, and its defining loader. If the result is `cls`, every
 * thread can now see it. A hidden class gets no entry under its name. */
MAY_GC THROWS Class *registry_add_defined(Thread *t, Class *cls);

/* Lists a finished class in its domain, and gives its mirror its module. The caller holds LOCK_LOADERS. */
void registry_publish(Class *cls);

/* Gives the module's object to the mirrors of the boot loader's classes that are older than it. */
void registry_adopt_classes(const Module *module);

/* Releases the symbols of a class that is unloaded, or was never published. */
void class_release_symbols(const Class *cls);
#endif
