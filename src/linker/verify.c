/* verify.c: shows the verifier the classes that a loader sees, and turns its verdict into an exception. */
#include "linker/verify.h"
#include "base/flags.h"
#include "classfile/verifier.h"
#include "linker/access.h"
#include "linker/class_builder.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "object/revision.h"
#include "runtime/exception.h"

typedef struct {
    Thread *thread;
    Class *current;
} Verification;

/* The current class's loader keeps the result alive. */
MAY_GC THROWS static VerifierClass *host_load(void *context, const Symbol *name)
{
    const Verification *verification = context;
    return (VerifierClass *)loader_load(verification->thread, verification->current->loader, name);
}

static VerifierClass *host_super(VerifierClass *cls)
{
    return (VerifierClass *)((Class *)cls)->super;
}

static const Symbol *host_name(VerifierClass *cls)
{
    return ((Class *)cls)->name;
}

static bool host_is_interface(VerifierClass *cls)
{
    return class_is_interface((Class *)cls);
}

static bool host_is_protected_elsewhere(void *context, VerifierClass *cls, const Symbol *name, const Symbol *descriptor)
{
    const Class *current = ((const Verification *)context)->current;
    if (descriptor->chars[0] == '(') {
        const Method *method = class_lookup_method((Class *)cls, name, descriptor);
        return method && method->access & ACC_PROTECTED && !class_same_package(current, method->holder);
    }
    const Field *field = class_lookup_field((Class *)cls, name, descriptor);
    return field && field->info->access & ACC_PROTECTED && !class_same_package(current, field->holder);
}

/* Reflection's generated accessors break the rules on purpose. */
static bool needs_verification(const Class *cls)
{
    bool is_local = cls->is_trusted || cls->loader == loader_boot();
    bool is_wanted = is_local ? flags.BytecodeVerificationLocal : flags.BytecodeVerificationRemote;
    return is_wanted && !class_is_magic_accessor(cls);
}

/* libverify reads a file through its class's mirror, so a version that is not installed needs a stand-in. */
MAY_GC THROWS static bool verify_by_inference(Thread *t, const ConstantPool *version, const char *complaint)
{
    Class *cls = version->holder;
    if (version == cls->pool)
        return native_verify_by_inference(t, cls, complaint);
    Class draft = *cls;
    draft.domain = pool_domain(version);
    draft.file = version->file;
    Class *stand_in = class_place(&draft);
    bool is_sound = class_make_mirror(t, stand_in, NULL_HANDLE) && native_verify_by_inference(t, stand_in, complaint);
    domain_set_root(stand_in->mirror, nullptr);
    return is_sound;
}

MAY_GC THROWS static bool verify(Thread *t, const ConstantPool *version)
{
    Class *cls = version->holder;
    const ClassFile *file = version->file;
    if (file->major_version < VERSION_6)
        return verify_by_inference(t, version, nullptr);
    VerifierHost host = {.context = &(Verification){t, cls},
                         .load = host_load,
                         .super = host_super,
                         .name = host_name,
                         .is_interface = host_is_interface,
                         .is_protected_elsewhere = host_is_protected_elsewhere,
                         .current = (VerifierClass *)cls};
    ClassError error = {};
    bool is_sound = verify_class_file(file, &host, &error);
    /* JVMS 4.10 allows this one version to fall back. */
    if (error.error_class && !error.is_unreadable && file->major_version == VERSION_6)
        is_sound = verify_by_inference(t, version, text_chars(&error.message));
    else if (error.error_class)
        exception_raise(t, error.error_class, "%s", text_chars(&error.message));
    text_free(&error.message);
    return is_sound;
}

MAY_GC THROWS bool class_verify(Thread *t, Class *cls)
{
    return !needs_verification(cls) || verify(t, class_first_pool(cls));
}

MAY_GC THROWS bool class_verify_revision(Thread *t, const ConstantPool *version)
{
    return class_is_magic_accessor(version->holder) || verify(t, version);
}
