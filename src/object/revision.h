/* revision.h: what an agent has made of a class. Each version of a class has its own file and constant pool, and all
 * of them last as long as the class, since frames and stack traces may still name their method bodies.
 * Invariant: Class.file, Class.pool, Method.body and the members' `info` change together, while the world is stopped.
 * Code that reads indexes from one version must not look them up in the class's after a MAY_GC call. */
#ifndef TENURE_OBJECT_REVISION_H
#define TENURE_OBJECT_REVISION_H
#include "object/method.h"

struct Revision {
    ConstantPool *older;   /* NULL if the class was only transformed as it was loaded */
    Bytes basis;           /* where a retransformation starts from */
    MethodBody **replaced; /* the bodies that this version made obsolete */
    uint32_t replaced_count;
};

static inline Bytes class_basis(const Class *cls)
{
    return cls->pool->revision ? cls->pool->revision->basis : cls->file->bytes;
}

static inline ConstantPool *pool_older(const ConstantPool *pool)
{
    return pool->revision ? pool->revision->older : nullptr;
}

/* The pool that reflection sees, and that the annotations of every version refer to. */
static inline ConstantPool *class_first_pool(const Class *cls)
{
    ConstantPool *pool = cls->pool;
    while (pool_older(pool))
        pool = pool_older(pool);
    return pool;
}

/* Whether an agent may have written the bytecode, so that no intrinsic can stand in for it. */
static inline bool body_is_revised(const MethodBody *body)
{
    return body->pool->revision && body->bytecode;
}
#endif
