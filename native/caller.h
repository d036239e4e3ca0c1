/* caller.h: which frames count as callers. */
#ifndef TENURE_NATIVE_CALLER_H
#define TENURE_NATIVE_CALLER_H
#include "object/method.h"

/* Whether the method only passes a call on: Method.invoke, one of its accessors, or a lambda form. */
bool method_is_call_plumbing(const Method *method);
#endif
