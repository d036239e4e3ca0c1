/* jni_stubs.h: machine code that takes a call from compiled code straight to a JNI function. One stub serves all native
 * methods whose parameters travel alike, and lasts for good, so none is ever freed under a thread in native code. */
#ifndef TENURE_JIT_JNI_STUBS_H
#define TENURE_JIT_JNI_STUBS_H
#include "interp/code.h"

/* Makes a stub the method's machine entry. Does nothing unless it is a plain JNI method with few parameters; the
 * interpreter goes on calling the rest. */
void jni_stub_install(Code *code);
#endif
