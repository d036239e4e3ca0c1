/* box.h: java.lang.Integer and its like. */
#ifndef TENURE_RUNTIME_BOX_H
#define TENURE_RUNTIME_BOX_H
#include "classfile/descriptor.h"
#include "object/object.h"

MAY_GC THROWS Object *box_new(Thread *t, BasicType type, Slot value);

/* Returns the primitive type and stores the value; TYPE_REFERENCE if the object is no box. */
BasicType box_open(const Object *box, Slot *value);
#endif
