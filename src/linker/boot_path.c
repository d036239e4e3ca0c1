/* boot_path.c: see boot_path.h. */
#include "linker/boot_path.h"
#include "base/atomics.h"
#include "classfile/class_source.h"
#include "linker/registry.h"
#include "linker/snapshot.h"
#include "runtime/options.h"
#include <string.h>

typedef struct Entry {
    const Symbol *patched_module; /* NULL on the boot class path */
    ClassSource *source;
    struct Entry *next; /* set once, by CAS */
} Entry;

static Image *image;
static Entry *entries;

static bool append(const Symbol *patched_module, const char *path)
{
    ClassSource *source = class_source_open(path);
    if (!source)
        return false;
    Entry *entry = mem_alloc(sizeof(Entry));
    *entry = (Entry){patched_module, source, nullptr};
    Entry **link = &entries;
    while (!atomic_cas_pointer(link, nullptr, entry))
        link = &(*link)->next;
    return true;
}

bool loader_append_boot_path(const char *path)
{
    return append(nullptr, path);
}

/* As on a class path, an element that does not exist is no error. */
static void append_all(const Symbol *patched_module, const char *paths)
{
    AUTO_FREE char *copy = mem_copy_string(paths);
    char *rest;
    for (const char *path = strtok_r(copy, ":", &rest); path; path = strtok_r(nullptr, ":", &rest))
        append(patched_module, path);
}

void boot_path_open(const char *java_home)
{
    TEXT(path);
    TEXT(problem);
    text_printf(&path, "%s/lib/modules", java_home);
    image = image_open(path.chars, &problem);
    if (!image)
        fail_startup("Cannot open the class library %s: %s", path.chars, text_chars(&problem));
    VECTOR_FOR_EACH (patch, &options.patches)
        append_all(symbol_intern(patch->module), patch->path);
    if (options.boot_class_path)
        append_all(nullptr, options.boot_class_path);
}

/* Fills in the definition's bytes and source. Bytes that had to be read or inflated lie in `scratch`. */
static bool find(const Module *module, Definition *definition, Arena *scratch)
{
    const char *name = definition->name->chars;
    for (const Entry *entry = atomic_load_pointer(&entries); entry; entry = atomic_load_pointer(&entry->next)) {
        if (entry->patched_module != module->name)
            continue;
        definition->bytes = class_source_find_class(entry->source, name, scratch);
        definition->source = class_source_path(entry->source);
        if (definition->bytes.data)
            return true;
    }
    if (!module->name)
        return false;
    definition->parsed = snapshot_find_class(module->name, definition->name);
    if (!definition->parsed)
        definition->bytes = image_find_class(image, module->name->chars, name, scratch);
    definition->source = module == &java_base ? "jrt:/java.base" : module->location;
    definition->is_in_image = true;
    return definition->parsed || definition->bytes.data;
}

MAY_GC THROWS Class *boot_path_load(Thread *t, const Symbol *name)
{
    Loader *boot = loader_boot();
    const Module *module = &java_base;
    if (java_base.object) {
        const Package *package = package_find_of_class(boot, name);
        module = package ? package->module : &boot->unnamed;
    }
    SCRATCH_ARENA(scratch);
    Definition definition = {.loader = boot, .name = name, .is_boot_load = true};
    Class *cls = find(module, &definition, &scratch) ? class_define(t, &definition) : nullptr;
    if (cls)
        atomic_store_pointer(&cls->package->boot_source, definition.source);
    return cls;
}

/* The library defines classes straight from our mapping of the image, whose pages then need not be touched. */
static bool are_same_bytes(Bytes first, Bytes second)
{
    return first.length == second.length &&
           (first.data == second.data || memcmp(first.data, second.data, first.length) == 0);
}

bool boot_path_find_original(Definition *definition)
{
    Loader *loader = definition->loader;
    const Symbol *name = definition->name;
    const Package *package = package_find_of_class(loader, name);
    if (!package || !package->module->name)
        return false;
    SCRATCH_ARENA(scratch);
    Bytes original = image_find_class(image, package->module->name->chars, name->chars, &scratch);
    if (!original.data || !are_same_bytes(original, definition->bytes))
        return false;
    definition->parsed = snapshot_find_class(package->module->name, name);
    return true;
}

void boot_path_release(Bytes bytes)
{
    image_release(image, bytes);
}

Bytes boot_path_image_bytes(void)
{
    return image_bytes(image);
}
