/* subclasses.c: see subclasses.h. */
#include "jit/subclasses.h"
#include "base/lock.h"
#include "linker/lookup.h"
#include "object/domain.h"

enum { MAX_CLASSES_SEARCHED = 512 };

void subclasses_add(Class *cls)
{
    cls->next_sibling = cls->super->first_subclass;
    cls->super->first_subclass = meta_address(cls);
}

static Class *class_at(const MetaAddress *link)
{
    return meta_pointer(*link);
}

void subclasses_remove(const Class *cls)
{
    MetaAddress *link = &cls->super->first_subclass;
    while (class_at(link) != cls)
        link = &class_at(link)->next_sibling;
    *link = cls->next_sibling;
}

void subclasses_forget_dead(Class *cls)
{
    for (MetaAddress *link = &cls->first_subclass; *link;) {
        if (class_at(link)->domain->is_marked)
            link = &class_at(link)->next_sibling;
        else
            *link = class_at(link)->next_sibling;
    }
}

/* Preorder. NULL after the last. */
static const Class *next_below(const Class *context, const Class *cls)
{
    if (cls->first_subclass)
        return class_at(&cls->first_subclass);
    while (cls != context && !cls->next_sibling)
        cls = cls->super;
    return cls == context ? nullptr : class_at(&cls->next_sibling);
}

static bool can_have_instances(const Class *cls)
{
    return !(cls->access & ACC_ABSTRACT);
}

/* Whether a subclass of a class that can have instances is sure to select what that one does, which is `selected`. */
static bool selects_as_superclass(const Class *cls, const Method *selected)
{
    return can_have_instances(cls->super) && !class_is_interface(selected->holder) &&
           !class_declared_method(cls, selected->name, selected->descriptor);
}

static Method *find_unique_target(const Class *context, const Method *resolved)
{
    if (class_is_interface(context) || class_is_array(context) || class_is_interface(resolved->holder) ||
        !method_is_overridable(resolved))
        return nullptr;
    Method *unique = nullptr;
    uint32_t searched = 0;
    for (const Class *cls = context; cls; cls = next_below(context, cls)) {
        if (++searched > MAX_CLASSES_SEARCHED)
            return nullptr;
        if (!can_have_instances(cls) || (unique && selects_as_superclass(cls, unique)))
            continue;
        Method *selected = method_find_selected(resolved, cls);
        if (!selected || (selected->access & ACC_ABSTRACT) || (unique && selected != unique))
            return nullptr;
        unique = selected;
    }
    return unique;
}

Method *hierarchy_unique_target(Class *context, Method *resolved)
{
    LOCK_SCOPE(LOCK_COMPILER);
    return find_unique_target(context, resolved);
}

static Claim *find_claim(const Assumption *assumption)
{
    Claim *claim = meta_pointer(assumption->context->claims);
    while (claim && claim->assumption.resolved != assumption->resolved)
        claim = meta_pointer(claim->next);
    return claim;
}

/* A claim with users proves nothing: the class that breaks it may be waiting for its pause. */
bool assumption_holds(const Assumption *assumption)
{
    return find_unique_target(assumption->context, assumption->resolved) == assumption->method;
}

Claim *claim_stake(const Assumption *assumption)
{
    Class *context = assumption->context;
    Claim *claim = find_claim(assumption);
    if (!claim) {
        claim = ARENA_NEW(&context->domain->arena, Claim, 1);
        claim->next = context->claims;
        context->claims = meta_address(claim);
    }
    claim->assumption = *assumption;
    claim->user_count++;
    return claim;
}

void claim_release(Claim *claim)
{
    claim->user_count--;
}

bool claim_is_broken_by(const Claim *claim, const Class *cls)
{
    const Assumption *assumption = &claim->assumption;
    if (!class_is_subtype(cls, assumption->context))
        return false;
    return can_have_instances(cls) && method_find_selected(assumption->resolved, cls) != assumption->method;
}

bool claims_are_broken_by(const Class *cls)
{
    for (const Class *context = cls->super; context; context = context->super)
        for (const Claim *claim = meta_pointer(context->claims); claim; claim = meta_pointer(claim->next))
            if (claim->user_count && claim_is_broken_by(claim, cls))
                return true;
    return false;
}
