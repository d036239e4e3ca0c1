/* revision.h: what an agent has made of a class. Each version of a class has its own file and constant pool.
 * The first version lies in the class's domain. Each later one, with its method bodies and all that they resolve, has a
 * domain of its own, which lives while its keeper is reachable: from the class, as long as that uses the version's pool
 * or one of its bodies, or from a frame, a stack trace or a handle. The names and descriptors of members outlive it.
 * Invariant: Class.file, Class.pool, Method.body and the members' `info` change together, while the world is stopped.
 * So what is read from them is good past a MAY_GC call only after pool_keep, and its indexes are that pool's alone. */
#ifndef TENURE_OBJECT_REVISION_H
#define TENURE_OBJECT_REVISION_H
#include "object/domain.h"
#include "object/handle.h"
#include "object/method.h"

/* What the versions of a redefined class share. */
typedef struct {
    ConstantPool *first;
    MethodBody *first_bodies; /* by method */
    Ref *holds[];             /* the class's roots for keepers: one for each method's body, then one for the pool */
} Lineage;

struct Revision {
    Bytes basis; /* where a retransformation starts from */
    Domain *domain;
    Ref *keeper; /* a root of that domain */

    /* These are NULL if the class was only transformed as it was loaded. */
    Lineage *lineage;
    ConstantPool *older; /* the next version that is still alive */
    MethodBody *bodies;  /* by method; all zeros where an older version's body stayed */
};

static inline Bytes pool_basis(const ConstantPool *pool, Arena *scratch)
{
    return pool->revision ? pool->revision->basis : class_file_bytes(scratch, pool->file);
}

static inline ConstantPool *pool_older(const ConstantPool *pool)
{
    return pool->revision ? pool->revision->older : nullptr;
}

/* The class's versions but the first, newest first. */
#define LATER_VERSIONS_FOR_EACH(version, cls) \
    for (const ConstantPool *version = (cls)->pool; version && pool_older(version); version = pool_older(version))

/* NULL unless the class has been redefined. */
static inline Lineage *class_lineage(const Class *cls)
{
    return cls->pool && cls->pool->revision ? cls->pool->revision->lineage : nullptr;
}

/* The pool that reflection sees, and that the annotations of every version refer to. */
static inline ConstantPool *class_first_pool(const Class *cls)
{
    return class_lineage(cls) ? class_lineage(cls)->first : cls->pool;
}

/* Where all that belongs to the version lies. */
static inline Domain *pool_domain(const ConstantPool *pool)
{
    return pool->revision ? pool->revision->domain : pool->holder->domain;
}

/* An object that keeps the version, and its class, alive. */
static inline Object *pool_keeper(const ConstantPool *pool)
{
    return pool->revision ? ref_decode(*pool->revision->keeper) : class_mirror(pool->holder);
}

/* Keeps a version of a live class until the handle scope closes. `pool` may be NULL, as an array class's is. */
static inline void pool_keep(Thread *t, const ConstantPool *pool)
{
    if (pool && pool->revision)
        handle_new(t, pool_keeper(pool));
}

/* Whether an agent may have written the bytecode, so that no intrinsic can stand in for it. */
static inline bool body_is_revised(const MethodBody *body)
{
    return body->pool->revision && body->bytecode;
}
#endif
