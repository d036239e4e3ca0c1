/* domain.h: the unit of class unloading: metadata, and the references that it holds. Each loader has a domain, and
 * so has each hidden class that is not strongly tied to its loader.
 * Invariant: a domain lives while it is permanent, or an instance or mirror of one of its classes, or its loader's
 * object, is reachable. Its roots are strong while it lives, and in every young collection.
 * Locking: LOCK_DOMAINS guards the list of domains and the growth of their roots. */
#ifndef TENURE_OBJECT_DOMAIN_H
#define TENURE_OBJECT_DOMAIN_H
#include "object/object.h"

typedef struct RootChunk RootChunk;

typedef struct Domain {
    Arena arena;    /* a metadata arena */
    Class *classes; /* linked by next_in_domain; guarded by LOCK_LOADERS */
    RootChunk *roots;
    struct Domain *next;
    uint8_t is_marked; /* by a full collection; always set if permanent */
    bool is_permanent;
    bool is_held;
    bool is_in_profiles; /* one of its classes has been a profiled receiver */
} Domain;

/* A new domain is held alive, so that a class can be defined in it, until domain_unhold. A permanent one stays held. */
Domain *domain_new(bool is_permanent);
void domain_unhold(Domain *domain);

/* Returns a place in metadata that holds `object`, which may be null, and that the collector keeps up to date. */
Ref *domain_add_root(Domain *domain, Object *object);

/* The only way to change such a place. */
void domain_set_root(Ref *root, Object *object);

/* The head of the list of all domains. Walk it while the world is stopped, or under LOCK_DOMAINS. */
Domain *domain_list(void);

/* While the world is stopped, or under LOCK_LOADERS and LOCK_DOMAINS. */
#define CLASSES_FOR_EACH(cls)                                             \
    for (const Domain *owner = domain_list(); owner; owner = owner->next) \
        for (Class *cls = owner->classes; cls; cls = cls->next_in_domain)

/* The rest is for the collector, while the world is stopped. */
void domain_visit_roots(Domain *domain, RefVisitor *visitor);

/* Shows the roots that may hold young objects: those set since the last call, and those that `is_young` then kept. */
void domain_visit_recent_roots(RefVisitor *visitor, bool (*is_young)(Ref ref));

/* For when no young object is left. */
void domain_forget_recent_roots(void);

/* Frees the unmarked domains. No root may be recent. */
void domain_free_unmarked(void);
#endif
