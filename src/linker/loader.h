/* loader.h: loading and defining classes (JVMS 5.3). Names are in internal form, and may name arrays. */
#ifndef TENURE_LINKER_LOADER_H
#define TENURE_LINKER_LOADER_H
#include "object/class.h"
#include "object/handle.h"

/* Opens lib/modules and the boot path, and loads the EAGER known classes, the primitive classes and their arrays,
 * with mirrors. Runs no Java code. */
MAY_GC void linker_bootstrap(Thread *t, const char *java_home);

Loader *loader_boot(void);

/* The Loader of a java.lang.ClassLoader, made on first use; the boot loader for null. */
Loader *loader_of(Object *class_loader);
Object *loader_object(const Loader *loader);

/* Whether the loader is the boot or the platform loader. */
bool loader_is_jdk(const Loader *loader);

/* Adds a folder or a jar to the boot class path. False if the path is neither. */
bool loader_append_boot_path(const char *path);

/* The class, which is no array, that the loader has defined or initiated under this name; or NULL. */
Class *loader_find(Loader *loader, const Symbol *name);

/* Whether the class is, or extends, the boot loader's class of this name, which need not be loaded. */
bool class_extends_boot_class(const Class *cls, const Symbol *name);

/* Loads as resolution does: a missing class is a NoClassDefFoundError. */
MAY_GC THROWS Class *loader_load(Thread *t, Loader *loader, const Symbol *name);

/* Loads as Class.forName does: the loader's own exception stays pending. The boot loader gives NULL with nothing
 * pending when it has no such class. */
MAY_GC THROWS Class *loader_try_load(Thread *t, Loader *loader, const Symbol *name);

/* The class of the field descriptor, or V, that starts at `descriptor`, as code in `context` sees it. */
MAY_GC THROWS Class *loader_load_descriptor(Thread *t, Class *context, const char *descriptor);

/* Copies `bytes`. `name` and `source` may be NULL. */
MAY_GC THROWS Class *loader_define(Thread *t, Loader *loader, const Symbol *name, Bytes bytes, Handle protection_domain,
                                   const char *source);

/* IllegalArgumentException for void, and past MAX_ARRAY_DIMENSIONS. */
MAY_GC THROWS Class *class_array_of(Thread *t, Class *component);

/* The name of the class's module, or NULL if that is unnamed; and its version, or NULL. */
const Symbol *class_module_name(const Class *cls);
const Symbol *class_module_version(const Class *cls);

/* Append "X is in module java.base of loader 'bootstrap'", or that of two classes, as HotSpot's messages do. */
void class_print_origin(Text *text, const Class *cls);
void class_print_origins(Text *text, const Class *first, const Class *second);

/* Forgets the classes of unmarked domains, while the world is stopped. */
void loader_unload_classes(void);

/* Since the start; arrays and primitives do not count. */
typedef struct {
    uint64_t loaded, unloaded;
    uint64_t loaded_bytes, unloaded_bytes; /* of their files */
} ClassCounts;

ClassCounts loader_class_counts(void);
#endif
