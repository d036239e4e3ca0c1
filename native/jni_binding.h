/* jni_binding.h: which C function a native method runs. */
#ifndef TENURE_NATIVE_JNI_BINDING_H
#define TENURE_NATIVE_JNI_BINDING_H
#include "object/method.h"

/* Searches the libraries of the method's loader, by the short name and then the long one (JNI specification,
 * "Resolving Native Method Names"). NULL leaves an UnsatisfiedLinkError pending. */
MAY_GC THROWS void *binding_search(Thread *t, const Method *method);

/* NULL makes the next call search. Thread-safe. */
void binding_set(Method *method, void *function);
#endif
