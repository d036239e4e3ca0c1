/* reflected.h: the member behind a java.lang.reflect.Method, Constructor or Field. Its `slot` is the member's index in
 * the `methods` or `fields` of its `clazz`. */
#ifndef TENURE_NATIVE_REFLECTED_H
#define TENURE_NATIVE_REFLECTED_H
#include "object/method.h"

Method *reflected_method(const Object *method_or_constructor);
Field *reflected_field(const Object *field);
#endif
