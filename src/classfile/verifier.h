/* verifier.h: type-checks methods against their StackMapTable (JVMS 4.9, 4.10.1). */
#ifndef TENURE_CLASSFILE_VERIFIER_H
#define TENURE_CLASSFILE_VERIFIER_H
#include "classfile/class_file.h"

/* What the verifier asks about a class. */
typedef struct VerifierClass VerifierClass;

/* The verifier's view of other classes, as the loader of the class under test sees them. */
typedef struct {
    void *context;
    /* Loads the class. NULL stops the verification, and the reason stays with the caller. */
    VerifierClass *(*load)(void *context, const Symbol *name);
    VerifierClass *(*super)(VerifierClass *cls);
    const Symbol *(*name)(VerifierClass *cls);
    bool (*is_interface)(VerifierClass *cls);
    /* Whether the member, looked up from `cls`, is protected and declared in another run-time package. */
    bool (*is_protected_elsewhere)(void *context, VerifierClass *cls, const Symbol *name, const Symbol *descriptor);
    VerifierClass *current;
} VerifierHost;

/* The file was parsed as untrusted. On failure `error` is filled in, unless host->load failed: then error_class is
 * NULL. */
bool verify_class_file(const ClassFile *file, const VerifierHost *host, ClassError *error);
#endif
