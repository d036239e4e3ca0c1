/* member_name.c: resolves MemberNames as the matching instruction would resolve a pool entry (JVMS 5.4.3.5).
 * MethodHandles.Lookup has already checked the class, and checks fields and protected receivers afterwards. */
#include "linker/member_name.h"
#include "base/memory.h"
#include "gc/barrier.h"
#include "linker/access.h"
#include "linker/call_link.h"
#include "linker/describe.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

/* MemberName.flags, above the modifiers: see MethodHandleNatives.Constants. */
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    IS_CALLER_SENSITIVE = 0x100000,
    IS_TRUSTED_FINAL = 0x200000,
    KIND_SHIFT = 24,
    KIND_MASK = 0xF,
};

/* What an unresolved MemberName asks for. */
typedef struct {
    Class *named;
    const Symbol *name, *descriptor;
    ReferenceKind kind;
    MemberLookup lookup;
} Request;

static uint32_t flags_of(const Object *member_name)
{
    return OBJECT_FIELD(member_name, uint32_t, offset_of.MemberName_flags);
}

ReferenceKind member_name_kind(const Object *member_name)
{
    return flags_of(member_name) >> KIND_SHIFT & KIND_MASK;
}

Field *member_name_field(const Object *member_name)
{
    return flags_of(member_name) & IS_FIELD ? OBJECT_FIELD(member_name, Field *, offset_of.MemberName_vm_target)
                                            : nullptr;
}

static void set_target(Object *member_name, void *target, const Class *cls, ReferenceKind kind, uint32_t flags)
{
    object_store_ref(member_name, offset_of.MemberName_clazz, class_mirror(cls));
    OBJECT_FIELD(member_name, uint32_t, offset_of.MemberName_flags) = flags | (uint32_t)kind << KIND_SHIFT;
    OBJECT_FIELD(member_name, void *, offset_of.MemberName_vm_target) = target;
}

void member_name_set_method(Object *member_name, Method *method, const Class *named, bool dispatches)
{
    const Class *cls = method->holder;
    bool is_constructor = method->name == SYMBOL("<init>");
    ReferenceKind kind = REF_INVOKE_VIRTUAL;
    if (method_is_static(method))
        kind = REF_INVOKE_STATIC;
    else if (!dispatches || is_constructor || (method->access & (ACC_PRIVATE | ACC_FINAL)) || (cls->access & ACC_FINAL))
        kind = REF_INVOKE_SPECIAL;
    else if (class_is_interface(cls) && class_is_interface(named))
        kind = REF_INVOKE_INTERFACE;
    else if (class_is_interface(cls))
        cls = named; /* the JDK wants a virtual call's class to be no interface */
    set_target(member_name, method, cls, kind,
               (method->access & METHOD_FLAGS) | (is_constructor ? IS_CONSTRUCTOR : IS_METHOD) |
                   (method->vm_annotations & VM_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0));
}

void member_name_set_field(Object *member_name, Field *field, bool is_setter)
{
    const Class *cls = field->holder;
    bool is_static = field_is_static(field);
    ReferenceKind kind =
        is_static ? (is_setter ? REF_PUT_STATIC : REF_GET_STATIC) : (is_setter ? REF_PUT_FIELD : REF_GET_FIELD);
    set_target(member_name, field, cls, kind,
               (field->info->access & FIELD_FLAGS) | IS_FIELD | (field_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0));
}

static void append_descriptor(Text *text, const Object *mirror)
{
    const Class *cls = mirror_class(mirror);
    if (class_is_primitive(cls)) {
        text_append_bytes(text, &basic_type_info[cls->basic_type].letter, 1);
        return;
    }
    text_append(text, class_is_array(cls) ? "" : "L");
    text_append_bytes(text, cls->name->chars, cls->name->length);
    text_append(text, class_is_array(cls) ? "" : ";");
}

/* `type` is a Class, a MethodType or a descriptor. The caller releases the result, which is NULL for anything else. */
static const Symbol *descriptor_of(const Object *type)
{
    if (object_class(type) == known.String)
        return string_to_symbol(type);
    TEXT(text);
    if (object_class(type) == known.Class) {
        append_descriptor(&text, type);
    } else if (object_class(type) == known.MethodType) {
        const Object *parameters = object_load_ref(type, offset_of.MethodType_ptypes);
        text_append(&text, "(");
        for (int32_t i = 0; i < array_length(parameters); i++)
            append_descriptor(&text, array_load_ref(parameters, i));
        text_append(&text, ")");
        append_descriptor(&text, object_load_ref(type, offset_of.MethodType_rtype));
    }
    return text.length ? symbol_acquire(text_chars(&text), text.length) : nullptr;
}

MAY_GC THROWS static bool resolve_as_field(Thread *t, Handle member_name, const Request *request)
{
    Field *field = class_lookup_field(request->named, request->name, request->descriptor);
    if (!field) {
        if (!request->lookup.is_speculative)
            exception_raise(t, JAVA_LANG "NoSuchFieldError", "%s", request->name->chars);
        return false;
    }
    if (request->lookup.checks_constraints && !field_check_constraints(t, request->lookup.caller, field))
        return false;
    member_name_set_field(handle_get(member_name), field, request->kind >= REF_PUT_FIELD);
    return true;
}

/* Throws with the message `prefix` 'void a.B.name(int)'. */
MAY_GC static bool refuse_method(Thread *t, const Request *request, const char *error_class, const char *prefix)
{
    if (request->lookup.is_speculative)
        return false;
    SCRATCH_ARENA(words);
    exception_raise(t, error_class, "%s'%s'", prefix,
                    describe_method_reference(&words, request->named, request->name, request->descriptor));
    return false;
}

MAY_GC THROWS static bool check_class_kind(Thread *t, const Request *request)
{
    bool is_interface = class_is_interface(request->named);
    if (request->kind != (is_interface ? REF_INVOKE_VIRTUAL : REF_INVOKE_INTERFACE))
        return true;
    TEXT(name);
    class_print_name(&name, request->named);
    exception_raise(t, JAVA_LANG "IncompatibleClassChangeError", "Found %s %s, but %s was expected",
                    is_interface ? "interface" : "class", text_chars(&name), is_interface ? "class" : "interface");
    return false;
}

MAY_GC THROWS static bool resolve_as_method(Thread *t, Handle member_name, const Request *request)
{
    if (!check_class_kind(t, request))
        return false;
    Method *method = class_lookup_method(request->named, request->name, request->descriptor);
    if (!method || method_needs_call_link(method) || method->name == SYMBOL("<clinit>") ||
        (method->name == SYMBOL("<init>") && method->holder != request->named))
        return refuse_method(t, request, JAVA_LANG "NoSuchMethodError", "");
    if (request->lookup.caller && !method_check_access(t, request->lookup.caller, request->named, method))
        return false;
    if (request->lookup.checks_constraints && !method_check_constraints(t, request->lookup.caller, method))
        return false;
    if (method_is_static(method) != (request->kind == REF_INVOKE_STATIC))
        return refuse_method(t, request, JAVA_LANG "IncompatibleClassChangeError",
                             method_is_static(method) ? "Expecting non-static method " : "Expected static method ");
    if (request->kind == REF_INVOKE_SPECIAL && (method->access & ACC_ABSTRACT))
        return refuse_method(t, request, JAVA_LANG "AbstractMethodError", "");
    member_name_set_method(handle_get(member_name), method, request->named, request->kind != REF_INVOKE_SPECIAL);
    return true;
}

MAY_GC THROWS bool member_name_resolve(Thread *t, Handle member_name, MemberLookup lookup)
{
    const Object *raw = handle_get(member_name);
    if (!(flags_of(raw) & IS_FIELD) && member_name_method(raw))
        return true;
    const Object *mirror = object_load_ref(raw, offset_of.MemberName_clazz);
    const Object *type = object_load_ref(raw, offset_of.MemberName_type);
    AUTO_RELEASE const Symbol *name = string_to_symbol(object_load_ref(raw, offset_of.MemberName_name));
    AUTO_RELEASE const Symbol *descriptor = type ? descriptor_of(type) : nullptr;
    ReferenceKind kind = member_name_kind(raw);
    bool is_field = kind <= REF_PUT_STATIC;
    if (!mirror || !name || !descriptor || is_field == (descriptor->chars[0] == '(')) {
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "nothing to resolve");
        return false;
    }
    Request request = {mirror_class(mirror), name, descriptor, kind, lookup};

    /* The handle keeps the class alive only until its `clazz` becomes a supertype. */
    HANDLE_SCOPE(t);
    handle_new(t, mirror);
    if (request.named->file && !class_link(t, request.named))
        return false;
    return is_field ? resolve_as_field(t, member_name, &request) : resolve_as_method(t, member_name, &request);
}

MAY_GC THROWS static bool fill_if_null(Thread *t, Handle member_name, uint32_t offset, const Symbol *text)
{
    if (object_load_ref(handle_get(member_name), offset))
        return true;
    Object *string = string_intern_symbol(t, text);
    object_store_ref(handle_get(member_name), offset, string);
    return string != nullptr;
}

MAY_GC THROWS bool member_name_expand(Thread *t, Handle member_name)
{
    const Field *field = member_name_field(handle_get(member_name));
    const Method *method = member_name_method(handle_get(member_name));
    if (!method) {
        exception_raise(t, JAVA_LANG "InternalError", "nothing to expand");
        return false;
    }
    const MemberInfo *info = field ? field->info : method->info;
    const Symbol *descriptor = info->descriptor; /* outlives `info`: see revision.h */
    return fill_if_null(t, member_name, offset_of.MemberName_name, info->name) &&
           fill_if_null(t, member_name, offset_of.MemberName_type, descriptor);
}
