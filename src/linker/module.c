/* module.c: see module.h. */
#include "linker/module.h"
#include "base/lock.h"
#include "linker/registry.h"
#include "object/known.h"
#include <string.h>

Module java_base;

size_t package_name_length(const Symbol *class_name)
{
    const char *slash = memrchr(class_name->chars, '/', class_name->length);
    return slash ? (size_t)(slash - class_name->chars) : 0;
}

static Package *package_new(Module *module, const Symbol *name)
{
    Package *package = ARENA_NEW(&module->loader->domain->arena, Package, 1);
    package->name = symbol_retain(name);
    package->module = module;
    map_put(&module->loader->packages, name, package);
    return package;
}

Package *package_find(Loader *loader, const Symbol *name)
{
    LOCK_SCOPE(LOCK_MODULES);
    return map_get(&loader->packages, name);
}

Package *package_find_of_class(Loader *loader, const Symbol *class_name)
{
    AUTO_RELEASE const Symbol *name = symbol_acquire(class_name->chars, package_name_length(class_name));
    return package_find(loader, name);
}

Package *package_of_class(Loader *loader, const Symbol *class_name)
{
    AUTO_RELEASE const Symbol *name = symbol_acquire(class_name->chars, package_name_length(class_name));
    LOCK_SCOPE(LOCK_MODULES);
    Package *package = map_get(&loader->packages, name);
    if (package)
        return package;
    return package_new(loader == java_base.loader && !java_base.object ? &java_base : &loader->unnamed, name);
}

Module *module_of(const Object *object)
{
    if (object_load_ref(object, offset_of.Module_name))
        return OBJECT_FIELD(object, Module *, offset_of.Module_vm_module);
    return &loader_of(object_load_ref(object, offset_of.Module_loader))->unnamed;
}

Object *module_object(const Module *module)
{
    if (module->object)
        return ref_decode(*module->object);
    const Object *class_loader = loader_object(module->loader);
    return class_loader ? object_load_ref(class_loader, offset_of.ClassLoader_unnamedModule) : nullptr;
}

const Symbol *class_module_name(const Class *cls)
{
    return cls->package->module->name;
}

const Symbol *class_module_version(const Class *cls)
{
    return cls->package->module->version;
}

static bool check_is_new(const Loader *loader, const Module *early, const ModuleDeclaration *declaration, Text *problem)
{
    const char *name = declaration->name->chars;
    if (map_get(&loader->modules, declaration->name)) {
        text_printf(problem, "Module %s is already defined", name);
        return false;
    }
    for (uint32_t i = 0; i < declaration->package_count; i++) {
        const Package *package = map_get(&loader->packages, declaration->packages[i]);
        if (!package || package->module == early)
            continue;
        text_printf(problem, "Package %s for module %s is already in ", package->name->chars, name);
        if (package->module->name)
            text_printf(problem, "another module, %s, defined to the class loader", package->module->name->chars);
        else
            text_append(problem, "the unnamed module defined to the class loader");
        return false;
    }
    return true;
}

bool module_define(Loader *loader, Object *object, const ModuleDeclaration *declaration, Text *problem)
{
    Module *early = loader == java_base.loader && declaration->name == java_base.name ? &java_base : nullptr;
    {
        LOCK_SCOPE(LOCK_MODULES);
        if (!check_is_new(loader, early, declaration, problem))
            return false;
        Arena *arena = &loader->domain->arena;
        Module *module = early ? early : ARENA_NEW(arena, Module, 1);
        module->name = symbol_retain(declaration->name);
        module->version = declaration->version ? symbol_retain(declaration->version) : nullptr;
        if (declaration->location)
            module->location = arena_copy(arena, declaration->location, strlen(declaration->location) + 1);
        module->loader = loader;
        module->is_open = declaration->is_open;
        for (uint32_t i = 0; i < declaration->package_count; i++) {
            if (!map_get(&loader->packages, declaration->packages[i]))
                package_new(module, declaration->packages[i]);
        }
        module->object = domain_add_root(loader->domain, object);
        OBJECT_FIELD(object, Module *, offset_of.Module_vm_module) = module;
        map_put(&loader->modules, module->name, module);
    }
    if (early)
        registry_adopt_classes(early);
    return true;
}

void module_define_boot_unnamed(Object *object)
{
    Loader *boot = loader_boot();
    boot->unnamed.object = domain_add_root(boot->domain, object);
    registry_adopt_classes(&boot->unnamed);
}

void module_add_reads(Module *module, Module *other)
{
    if (!module->name || other == module || other == &java_base)
        return;
    LOCK_SCOPE(LOCK_MODULES);
    if (other)
        map_put(&module->reads, other, other);
    else
        module->reads_all_unnamed = true;
}

void package_export(Package *package, Module *target)
{
    LOCK_SCOPE(LOCK_MODULES);
    if (target)
        map_put(&package->exported_to, target, target);
    else
        package->is_exported_to_all_unnamed = true;
}

static bool set_contains(const Map *set, const Module *module)
{
    LOCK_SCOPE(LOCK_MODULES);
    return map_get(set, module);
}

bool module_reads(const Module *module, const Module *other)
{
    return !module->name || other == module || other == &java_base || (module->reads_all_unnamed && !other->name) ||
           set_contains(&module->reads, other);
}

bool package_is_exported_to(const Package *package, const Module *target)
{
    return package->module == target || package->is_exported_to_all || package->module->is_open ||
           (package->is_exported_to_all_unnamed && !target->name) || set_contains(&package->exported_to, target);
}

void modules_free(Loader *loader)
{
    MAP_FOR_EACH (entry, &loader->packages) {
        Package *package = entry->value;
        map_free(&package->exported_to);
        symbol_release(package->name);
    }
    MAP_FOR_EACH (entry, &loader->modules) {
        Module *module = entry->value;
        map_free(&module->reads);
        symbol_release(module->name);
        symbol_release_indirect(&module->version);
    }
    map_free(&loader->packages);
    map_free(&loader->modules);
}

static bool is_dead_module(MapEntry *entry, void *context)
{
    (void)context;
    return loader_is_dead(((const Module *)entry->value)->loader);
}

void modules_forget_dead(Loader *loader)
{
    MAP_FOR_EACH (entry, &loader->packages)
        map_remove_if(&((Package *)entry->value)->exported_to, is_dead_module, nullptr);
    MAP_FOR_EACH (entry, &loader->modules)
        map_remove_if(&((Module *)entry->value)->reads, is_dead_module, nullptr);
}
