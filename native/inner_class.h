/* inner_class.h: what a class's InnerClasses attribute (JVMS 4.7.6) says about the class itself. */
#ifndef TENURE_NATIVE_INNER_CLASS_H
#define TENURE_NATIVE_INNER_CLASS_H
#include "object/class.h"

/* NULL for a top-level class, an array or a primitive class. */
const InnerClass *inner_class_entry(const Class *cls);
#endif
