/* call_plumbing.h: which frames count as callers. */
#ifndef TENURE_RUNTIME_CALL_PLUMBING_H
#define TENURE_RUNTIME_CALL_PLUMBING_H
#include "object/method.h"

/* Whether the method only passes a call on: Method.invoke, one of its accessors, or a lambda form. */
bool method_is_call_plumbing(const Method *method);

/* Whether reflection calls a method or a constructor through the class. */
bool class_is_reflective_accessor(const Class *cls);
#endif
