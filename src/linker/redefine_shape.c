/* redefine_shape.c: compares two versions of a class file. */
#include "base/map.h"
#include "linker/redefine.h"

/* Index 0 names no class. */
static const Symbol *class_named(const ClassFile *file, uint32_t index)
{
    return index ? constant_text(file, index) : nullptr;
}

static bool has_same_hierarchy(const ClassFile *older, const ClassFile *newer)
{
    bool is_same = class_named(older, older->super_class) == class_named(newer, newer->super_class) &&
                   older->interfaces.count == newer->interfaces.count;
    for (uint32_t i = 0; is_same && i < older->interfaces.count; i++)
        is_same = class_named(older, older->interfaces.items[i]) == class_named(newer, newer->interfaces.items[i]);
    return is_same;
}

static bool is_same_set(const ClassFile *older, IndexList old_list, const ClassFile *newer, IndexList new_list)
{
    if (old_list.count != new_list.count)
        return false;
    Map counts = {}; /* of the older less the newer; a map holds no zeros */
    for (uint32_t i = 0; i < 2 * old_list.count; i++) {
        const Symbol *name =
            i % 2 ? class_named(newer, new_list.items[i / 2]) : class_named(older, old_list.items[i / 2]);
        intptr_t count = (intptr_t)map_get(&counts, name) + (i % 2 ? -1 : 1);
        if (count)
            map_put(&counts, name, (void *)count);
        else
            map_remove(&counts, name);
    }
    bool is_same = !counts.count;
    map_free(&counts);
    return is_same;
}

static bool are_same_members(const MemberInfo *older, const MemberInfo *newer, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (older[i].name != newer[i].name || older[i].descriptor != newer[i].descriptor ||
            ((older[i].access ^ newer[i].access) & FIELD_FLAGS))
            return false;
    return true;
}

static bool has_same_attributes(const ClassFile *older, const ClassFile *newer)
{
    return class_named(older, older->nest_host) == class_named(newer, newer->nest_host) &&
           is_same_set(older, older->nest_members, newer, newer->nest_members) &&
           is_same_set(older, older->permitted_subclasses, newer, newer->permitted_subclasses) &&
           older->is_record == newer->is_record && older->record_component_count == newer->record_component_count &&
           are_same_members(older->record_components, newer->record_components, older->record_component_count);
}

static RedefineVerdict check_methods(const Class *cls, const ClassFile *file)
{
    for (const MemberInfo *info = file->methods; info < file->methods + file->method_count; info++) {
        const Method *method = class_declared_method(cls, info->name, info->descriptor);
        if (!method)
            return REDEFINE_METHOD_ADDED;
        if ((method->info->access ^ info->access) & METHOD_FLAGS)
            return REDEFINE_METHOD_MODIFIERS_CHANGED;
    }
    return file->method_count == cls->method_count ? REDEFINE_OK : REDEFINE_METHOD_DELETED;
}

RedefineVerdict redefine_check_shape(const Class *cls, const ClassFile *file)
{
    const ClassFile *older = cls->file;
    if (file->name != older->name)
        return REDEFINE_NAME_CHANGED;
    if (!has_same_hierarchy(older, file))
        return REDEFINE_HIERARCHY_CHANGED;
    if (file->access != older->access)
        return REDEFINE_MODIFIERS_CHANGED;
    if (!has_same_attributes(older, file))
        return REDEFINE_ATTRIBUTE_CHANGED;
    if (file->field_count != older->field_count || !are_same_members(older->fields, file->fields, file->field_count))
        return REDEFINE_FIELDS_CHANGED;
    return check_methods(cls, file);
}

bool redefine_keeps_constants(const ClassFile *older, const ClassFile *newer)
{
    if (older->major_version != newer->major_version || older->constant_count > newer->constant_count ||
        older->bootstrap_method_count > newer->bootstrap_method_count)
        return false;
    for (uint32_t i = 1; i < older->constant_count; i++)
        if (older->tags[i] != newer->tags[i] || older->constants[i].bits != newer->constants[i].bits)
            return false;
    for (uint32_t i = 0; i < older->bootstrap_method_count; i++) {
        const BootstrapMethod *was = &older->bootstrap_methods[i], *is = &newer->bootstrap_methods[i];
        if (was->method_handle != is->method_handle || was->argument_count != is->argument_count ||
            (is->argument_count && memcmp(was->arguments, is->arguments, is->argument_count * sizeof(uint16_t)) != 0))
            return false;
    }
    return true;
}
