/* redefine.h: gives loaded classes new method bodies, as JVMTI's RedefineClasses describes. Frames that are running
 * keep the old ones. See object/revision.h. */
#ifndef TENURE_LINKER_REDEFINE_H
#define TENURE_LINKER_REDEFINE_H
#include "object/handle.h"
#include "object/revision.h"

typedef enum {
    REDEFINE_OK,
    REDEFINE_INVALID_CLASS, /* it cannot be linked */
    REDEFINE_OUT_OF_MEMORY,
    REDEFINE_BAD_FORMAT,
    REDEFINE_BAD_VERSION,
    REDEFINE_UNSOUND,
    REDEFINE_NAME_CHANGED,
    REDEFINE_HIERARCHY_CHANGED,
    REDEFINE_MODIFIERS_CHANGED,
    REDEFINE_ATTRIBUTE_CHANGED, /* its nest, record components or permitted subclasses */
    REDEFINE_FIELDS_CHANGED,
    REDEFINE_METHOD_ADDED,
    REDEFINE_METHOD_DELETED,
    REDEFINE_METHOD_MODIFIERS_CHANGED,
} RedefineVerdict;

typedef struct {
    Class *cls; /* modifiable; the caller keeps it alive */
    Bytes bytes, basis;
} Redefinition;

static inline bool class_is_modifiable(const Class *cls)
{
    return cls->file && !cls->is_hidden;
}

/* Changes all of the classes at one moment, or none. Leaves nothing pending. */
MAY_GC RedefineVerdict classes_redefine(Thread *t, const Redefinition *requests, uint32_t count);

/* Whether `file` differs from the class's only as a redefinition may. */
RedefineVerdict redefine_check_shape(const Class *cls, const ClassFile *file);

/* Whether each constant and bootstrap method of `older` has the same index in `newer`. */
bool redefine_keeps_constants(const ClassFile *older, const ClassFile *newer);
#endif
