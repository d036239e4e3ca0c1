/* verify.h: decides whether a class is verified, and by which verifier (JVMS 4.10, 5.4.1). */
#ifndef TENURE_LINKER_VERIFY_H
#define TENURE_LINKER_VERIFY_H
#include "object/class.h"

/* For a class with a file. It may load other classes, and so run Java code; several threads may be at one class. */
MAY_GC THROWS bool class_verify(Thread *t, Class *cls);

/* What the core asks of native/: verification by type inference (JVMS 4.10.2), in the JDK's libverify.
 * `complaint`, unless NULL, replaces its message. */
MAY_GC THROWS bool native_verify_by_inference(Thread *t, Class *cls, const char *complaint);

/* Verifies what an agent gives for a class, whatever its loader and the flags. */
MAY_GC THROWS bool class_verify_revision(Thread *t, const ConstantPool *version);
#endif
