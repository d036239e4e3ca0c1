/* resolve_member.c: resolves fields and methods, and makes each instruction's own checks; see resolve.h.
 * A pool's word holds the member once it is resolved. A failure needs no record: the class entry's is sticky, and all
 * else that can fail depends only on facts that never change. */
#include "base/atomics.h"
#include "linker/access.h"
#include "linker/describe.h"
#include "linker/lookup.h"
#include "linker/resolve.h"
#include "runtime/exception.h"

#define INCOMPATIBLE_CHANGE JAVA_LANG "IncompatibleClassChangeError"

/* From this class file version on, only initialisers may assign final fields. */
enum { STRICT_FINAL_VERSION = 53 };

/* A field or method entry whose class is resolved. */
typedef struct {
    Class *user, *named;
    const Symbol *name, *descriptor;
    MetaAddress *word;
} Reference;

MAY_GC THROWS static bool open_reference(Thread *t, ConstantPool *pool, uint32_t index, Reference *reference)
{
    *reference = (Reference){
        .user = pool->holder,
        .named = resolve_class(t, pool, pool->file->constants[index].first),
        .name = constant_member_name(pool->file, index),
        .descriptor = constant_member_descriptor(pool->file, index),
        .word = pool_word(pool, index),
    };
    return reference->named;
}

/* JVMS 5.4.3.2. */
MAY_GC THROWS static Field *find_field(Thread *t, const Reference *reference)
{
    Field *field = pool_word_load(reference->word);
    if (field)
        return field;
    field = class_lookup_field(reference->named, reference->name, reference->descriptor);
    if (!field) {
        exception_raise(t, JAVA_LANG "NoSuchFieldError", "%s", reference->name->chars);
        return nullptr;
    }
    if (!field_check_access(t, reference->user, reference->named, field) ||
        !field_check_constraints(t, reference->user, field))
        return nullptr;
    atomic_store_u32(reference->word, meta_address(field));
    return field;
}

static const char *describe_staticness(bool is_static)
{
    return is_static ? "static" : "non-static";
}

MAY_GC THROWS static bool check_final_store(Thread *t, const Reference *reference, const Field *field,
                                            const Method *writer)
{
    bool is_static = field_is_static(field);
    const Symbol *initializer = is_static ? SYMBOL("<clinit>") : SYMBOL("<init>");
    const Class *user = reference->user;
    if (user == field->holder && (writer->name == initializer || user->file->major_version < STRICT_FINAL_VERSION))
        return true;
    SCRATCH_ARENA(words);
    TEXT(culprit);
    if (user != field->holder)
        text_printf(&culprit, "class (%s) than the field's declaring class", describe_class(&words, user));
    else
        text_printf(&culprit, "method (%s) than the initializer method %s ", writer->name->chars, initializer->chars);
    exception_raise(t, JAVA_LANG "IllegalAccessError", "Update to %s final field %s.%s attempted from a different %s",
                    describe_staticness(is_static), describe_class(&words, reference->named), reference->name->chars,
                    culprit.chars);
    return false;
}

MAY_GC THROWS Field *resolve_field(Thread *t, const MethodBody *user, uint32_t index, Opcode opcode)
{
    Reference reference;
    Field *field = open_reference(t, user->pool, index, &reference) ? find_field(t, &reference) : nullptr;
    if (!field)
        return nullptr;
    bool wants_static = opcode == BC_GETSTATIC || opcode == BC_PUTSTATIC;
    if (field_is_static(field) != wants_static) {
        SCRATCH_ARENA(words);
        exception_raise(t, INCOMPATIBLE_CHANGE, "Expected %s field %s.%s", describe_staticness(wants_static),
                        describe_class(&words, reference.named), reference.name->chars);
        return nullptr;
    }
    bool is_final_store = (opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD) && field->info->access & ACC_FINAL;
    return !is_final_store || check_final_store(t, &reference, field, user->method) ? field : nullptr;
}

/* Throws `before`, the method as the entry names it in quotes, and `after`. */
COLD MAY_GC static void raise_about_method(Thread *t, const char *error, const char *before, const Reference *reference,
                                           const char *after)
{
    SCRATCH_ARENA(words);
    exception_raise(t, error, "%s'%s'%s", before,
                    describe_method_reference(&words, reference->named, reference->name, reference->descriptor), after);
}

/* Step 1 of JVMS 5.4.3.3 and 5.4.3.4. */
MAY_GC THROWS static bool check_kind_of_class(Thread *t, const Reference *reference, ConstantTag tag, Opcode opcode)
{
    bool is_interface = class_is_interface(reference->named);
    if (is_interface == (tag == CONSTANT_INTERFACE_METHODREF))
        return true;
    SCRATCH_ARENA(words);
    if (opcode == BC_INVOKEVIRTUAL || opcode == BC_INVOKEINTERFACE)
        exception_raise(t, INCOMPATIBLE_CHANGE, "Found %s %s, but %s was expected",
                        is_interface ? "interface" : "class", describe_class(&words, reference->named),
                        is_interface ? "class" : "interface");
    else
        raise_about_method(t, INCOMPATIBLE_CHANGE, "Method ", reference,
                           is_interface ? " must be InterfaceMethodref constant" : " must be Methodref constant");
    return false;
}

COLD MAY_GC static void raise_no_such_method(Thread *t, const Reference *reference)
{
    const Class *super = reference->named->super;
    while (super && !class_declared_method(super, reference->name, reference->descriptor))
        super = super->super;
    SCRATCH_ARENA(words);
    if (super && reference->name == SYMBOL("<init>"))
        exception_raise(t, JAVA_LANG "NoSuchMethodError", "%s: method '%s' not found",
                        describe_class(&words, reference->named),
                        describe_unqualified_method(&words, reference->name, reference->descriptor));
    else
        raise_about_method(t, JAVA_LANG "NoSuchMethodError", "", reference, "");
}

MAY_GC THROWS static Method *find_method(Thread *t, const Reference *reference, ConstantTag tag, Opcode opcode)
{
    Method *method = pool_word_load(reference->word);
    if (method)
        return method;
    if (!check_kind_of_class(t, reference, tag, opcode))
        return nullptr;
    method = class_lookup_method(reference->named, reference->name, reference->descriptor);
    if (!method) {
        raise_no_such_method(t, reference);
        return nullptr;
    }
    if (!method_check_access(t, reference->user, reference->named, method) ||
        !method_check_constraints(t, reference->user, method))
        return nullptr;
    atomic_store_u32(reference->word, meta_address(method));
    return method;
}

static bool is_self_or_direct_superinterface(const Class *interface, const Class *cls)
{
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        if (cls->interfaces[i] == interface)
            return true;
    }
    return interface == cls;
}

/* JVMS 6.5 invokespecial. */
MAY_GC THROWS static Method *select_special(Thread *t, const Reference *reference, Method *resolved)
{
    const Class *user = reference->user, *start = reference->named;
    if (resolved->name == SYMBOL("<init>"))
        return resolved;
    if (!class_is_interface(start)) {
        if (start != user && class_is_subtype(user, start))
            start = user->super;
    } else if (!is_self_or_direct_superinterface(start, user) && !class_is_magic_accessor(user)) {
        SCRATCH_ARENA(words);
        TEXT(rest);
        text_printf(&rest, ", is in an indirect superinterface of %s", describe_class(&words, user));
        raise_about_method(t, INCOMPATIBLE_CHANGE, "Interface method reference: ", reference, rest.chars);
        return nullptr;
    }
    return method_select_special(t, resolved, start);
}

MAY_GC THROWS static bool check_staticness(Thread *t, const Reference *reference, const Method *method, Opcode opcode)
{
    if (method_is_static(method) == (opcode == BC_INVOKESTATIC))
        return true;
    const char *complaint = "Expected instance not static method ";
    if (opcode == BC_INVOKESTATIC)
        complaint = "Expected static method ";
    else if (opcode == BC_INVOKEVIRTUAL)
        complaint = "Expecting non-static method ";
    raise_about_method(t, INCOMPATIBLE_CHANGE, complaint, reference, "");
    return false;
}

MAY_GC THROWS Method *resolve_method(Thread *t, const MethodBody *user, uint32_t index, Opcode opcode)
{
    Reference reference;
    if (!open_reference(t, user->pool, index, &reference))
        return nullptr;
    Method *method = find_method(t, &reference, user->pool->file->tags[index], opcode);
    if (!method || !check_staticness(t, &reference, method, opcode))
        return nullptr;
    return opcode == BC_INVOKESPECIAL ? select_special(t, &reference, method) : method;
}

MAY_GC THROWS bool resolve_check_handle_member(Thread *t, ConstantPool *pool, uint32_t index, ReferenceKind kind)
{
    Reference reference;
    if (!open_reference(t, pool, index, &reference))
        return false;
    if (pool->file->tags[index] == CONSTANT_FIELDREF)
        return class_lookup_field(reference.named, reference.name, reference.descriptor) || find_field(t, &reference);
    const Method *method = class_lookup_method(reference.named, reference.name, reference.descriptor);
    if (!method) {
        raise_no_such_method(t, &reference);
        return false;
    }
    static const Opcode opcodes[] = {
        [REF_INVOKE_VIRTUAL] = BC_INVOKEVIRTUAL,     [REF_INVOKE_STATIC] = BC_INVOKESTATIC,
        [REF_INVOKE_SPECIAL] = BC_INVOKESPECIAL,     [REF_NEW_INVOKE_SPECIAL] = BC_INVOKESPECIAL,
        [REF_INVOKE_INTERFACE] = BC_INVOKEINTERFACE,
    };
    return check_staticness(t, &reference, method, opcodes[kind]);
}
