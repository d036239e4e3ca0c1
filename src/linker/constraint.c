/* constraint.c: see constraint.h. Groups form a union-find forest, with counted references. */
#include "linker/constraint.h"
#include "base/lock.h"
#include "base/memory.h"
#include "linker/access.h"
#include "linker/registry.h"
#include <string.h>

typedef struct Group {
    struct Group *merged_into; /* NULL in the group that stands for all that were merged */
    const Class *required;     /* there: what one member has loaded, or NULL */
    uint32_t references, rank;
} Group;

static void group_release(Group *group)
{
    while (group && !--group->references) {
        Group *parent = group->merged_into;
        mem_free(group);
        group = parent;
    }
}

static Group *representative(Group *group)
{
    while (group && group->merged_into)
        group = group->merged_into;
    return group;
}

static Group *group_of(Loader *loader, const Symbol *name)
{
    Group *group = map_get(&loader->constraints, name);
    if (!group) {
        group = mem_alloc_zeroed(1, sizeof(Group));
        group->references = 1;
        map_put(&loader->constraints, symbol_retain(name), group);
    }
    return representative(group);
}

static bool group_require(Group *group, const Class *cls)
{
    if (!group->required)
        group->required = cls;
    return group->required == cls;
}

static bool group_merge(Group *first, Group *second)
{
    if (first == second)
        return true;
    Group *kept = first->rank >= second->rank ? first : second;
    Group *merged = kept == first ? second : first;
    if (merged->required && !group_require(kept, merged->required))
        return false;
    merged->merged_into = kept;
    kept->references++;
    kept->rank += kept->rank == merged->rank;
    return true;
}

static bool constrain_name(Loader *first, Loader *second, const Symbol *name)
{
    LOCK_SCOPE(LOCK_LOADERS);
    const Class *in_first = map_get(&first->classes, name);
    const Class *in_second = map_get(&second->classes, name);
    if (in_first && in_second)
        return in_first == in_second;
    if (in_first)
        return group_require(group_of(second, name), in_first);
    if (in_second)
        return group_require(group_of(first, name), in_second);
    return group_merge(group_of(first, name), group_of(second, name));
}

/* The next class name in a descriptor that loaders could disagree on, or NULL. They cannot in java.*: only the boot and
 * platform loaders may define classes there, and no package is in both. */
static const char *next_name(const char *descriptor)
{
    for (const char *at = strchr(descriptor, 'L'); at; at = strchr(strchr(at, ';'), 'L')) {
        if (!has_prefix(at + 1, "java/"))
            return at + 1;
    }
    return nullptr;
}

bool descriptor_needs_constraints(const Symbol *descriptor)
{
    return next_name(descriptor->chars);
}

bool loaders_constrain(Loader *first, Loader *second, const Symbol *descriptor, Text *culprit)
{
    if (first == second)
        return true;
    for (const char *start = next_name(descriptor->chars); start; start = next_name(strchr(start, ';'))) {
        AUTO_RELEASE const Symbol *name = symbol_acquire(start, strcspn(start, ";"));
        if (!constrain_name(first, second, name)) {
            text_append(culprit, name->chars);
            return false;
        }
    }
    return true;
}

const Class *constraint_settle(Loader *loader, const Class *cls)
{
    Group *group = map_get(&loader->constraints, cls->name);
    if (!group)
        return cls;
    if (!group_require(representative(group), cls))
        return representative(group)->required;
    map_remove(&loader->constraints, cls->name);
    symbol_release(cls->name);
    group_release(group);
    return cls;
}

void constraints_free(Loader *loader)
{
    MAP_FOR_EACH (entry, &loader->constraints) {
        symbol_release(entry->key);
        group_release(entry->value);
    }
    map_free(&loader->constraints);
}

void constraints_forget_dead(Loader *loader)
{
    MAP_FOR_EACH (entry, &loader->constraints) {
        Group *group = representative(entry->value);
        if (group->required && !group->required->domain->is_marked)
            group->required = nullptr;
    }
}
