/* stubs.h: the register form of methods that have no bytecode. Their frames hold the arguments, mapped by the
 * descriptor like any other method's. */
#ifndef TENURE_INTERP_STUBS_H
#define TENURE_INTERP_STUBS_H
#include "interp/code.h"

Code *stub_for_native_method(MethodBody *body, bool has_intrinsic);
#endif
