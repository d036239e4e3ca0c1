/* annotation_pool.h: makes the annotations of one class file refer to the constants of another. Reflection hands out
 * annotations as bytes and parses them later, so their indexes must keep their meaning when a class is redefined. */
#ifndef TENURE_CLASSFILE_ANNOTATION_POOL_H
#define TENURE_CLASSFILE_ANNOTATION_POOL_H
#include "classfile/class_file.h"

/* Overwrites the indexes in the bytes of `file`. Returns `target`, or a copy with more constants at the end, which
 * then owns its symbols. */
const ClassFile *annotations_move_to_pool(Arena *arena, const ClassFile *file, const ClassFile *target);
#endif
