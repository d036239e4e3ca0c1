/* module.h: run-time packages and modules (JVMS 5.3.6), as java.lang.Module declares them to the VM.
 * Both lie in their loader's domain. Reading a module or exporting to it does not keep it alive.
 * Locking: LOCK_MODULES guards the maps here, and each loader's `packages` and `modules`. */
#ifndef TENURE_LINKER_MODULE_H
#define TENURE_LINKER_MODULE_H
#include "base/map.h"
#include "object/class.h"

typedef struct Module {
    const Symbol *name;    /* NULL for a loader's unnamed module */
    const Symbol *version; /* may be NULL */
    const char *location;  /* as in "jrt:/java.base"; may be NULL */
    Loader *loader;
    Ref *object; /* NULL until Java has defined it. Other loaders than the boot loader hold their unnamed module */
    Map reads;
    bool is_open, reads_all_unnamed;
    bool reads_agents; /* since one transformed a class of it */
} Module;

struct Package {
    const Symbol *name; /* internal form; empty for the unnamed package */
    Module *module;
    Map exported_to;
    bool is_exported_to_all, is_exported_to_all_unnamed;
    const char *boot_source; /* where the boot loader last found a class of it, or NULL */
};

/* Until Java defines it, every package of the boot loader is taken to be in it. */
extern Module java_base;

/* The length of the package's part in an internal class name. */
size_t package_name_length(const Symbol *class_name);

/* The run-time package that `loader` would define a class of this name in. The first makes it if need be. */
Package *package_of_class(Loader *loader, const Symbol *class_name);
Package *package_find_of_class(Loader *loader, const Symbol *class_name);
Package *package_find(Loader *loader, const Symbol *name);

/* Between a java.lang.Module and its Module. Either gives NULL for one that is not defined yet. */
Module *module_of(const Object *object);
Object *module_object(const Module *module);

typedef struct {
    const Symbol *name, *version;
    const char *location;
    const Symbol *const *packages;
    uint32_t package_count;
    bool is_open;
} ModuleDeclaration;

/* False, with nothing defined, appends to `problem` which module or package the loader has already. */
bool module_define(Loader *loader, Object *object, const ModuleDeclaration *declaration, Text *problem);
void module_define_boot_unnamed(Object *object);

/* NULL for `other` stands for all unnamed modules, and for `target` likewise. */
void module_add_reads(Module *module, Module *other);
void package_export(Package *package, Module *target);

bool module_reads(const Module *module, const Module *other);
bool package_is_exported_to(const Package *package, const Module *target);

/* While the world is stopped: frees what a dead loader has here, and makes a live one forget dead modules. */
void modules_free(Loader *loader);
void modules_forget_dead(Loader *loader);
#endif
