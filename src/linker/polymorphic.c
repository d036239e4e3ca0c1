/* polymorphic.c: the signature-polymorphic methods of MethodHandle and VarHandle (JVMS 2.9.3).
 * invokeBasic and the linkTo* methods get one Method for each descriptor, erased to the five basic types. Those live
 * for ever, in the boot domain. Locking: LOCK_CALL_LINKS guards their tables. */
#include "base/lock.h"
#include "base/map.h"
#include "linker/call_link.h"
#include "object/domain.h"
#include "object/known.h"
#include <string.h>

static const char *const kind_names[] = {
    [POLYMORPHIC_INVOKE_BASIC] = "invokeBasic",          [POLYMORPHIC_LINK_TO_STATIC] = "linkToStatic",
    [POLYMORPHIC_LINK_TO_SPECIAL] = "linkToSpecial",     [POLYMORPHIC_LINK_TO_VIRTUAL] = "linkToVirtual",
    [POLYMORPHIC_LINK_TO_INTERFACE] = "linkToInterface",
};

static Map methods_by_descriptor[COUNT_OF(kind_names)];

static bool is_handle_class(const Class *cls)
{
    return cls == known.MethodHandle || cls == known.VarHandle;
}

static bool is_declared_polymorphic(const Method *method)
{
    return (method->access & ACC_NATIVE) && (method->access & ACC_VARARGS) && is_handle_class(method->holder);
}

bool method_needs_call_link(const Method *method)
{
    return is_declared_polymorphic(method) && (method->access & ACC_PUBLIC);
}

static void append_erased(Text *text, const char *type)
{
    switch (descriptor_type(type)) {
    case TYPE_REFERENCE:
        text_append(text, "Ljava/lang/Object;");
        break;
    case TYPE_LONG:
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
    case TYPE_VOID:
        text_append_bytes(text, type, 1);
        break;
    default:
        text_append(text, "I");
    }
}

static const Symbol *erase(const Symbol *descriptor)
{
    TEXT(text);
    text_append(&text, "(");
    const char *type = descriptor->chars + 1;
    for (; *type != ')'; type = descriptor_skip(type))
        append_erased(&text, type);
    text_append(&text, ")");
    append_erased(&text, type + 1);
    return symbol_intern(text_chars(&text));
}

static Method *specialize(const Method *declared, PolymorphicKind kind, const Symbol *descriptor)
{
    Arena *arena = &declared->holder->domain->arena;
    ConstantPool *pool = declared->body->pool; /* a native method's is the first version's, which lasts */
    MemberInfo *info = arena_copy(arena, &pool->file->methods[declared - declared->holder->methods], sizeof *info);
    info->descriptor = descriptor;
    info->access = (declared->access & ~ACC_VARARGS) | ACC_FINAL | ACC_SYNTHETIC;
    info->vm_annotations = VM_HIDDEN;
    Method *method = ARENA_NEW(arena, Method, 1);
    MethodBody *body = ARENA_NEW(arena, MethodBody, 1);
    *body = (MethodBody){.method = method, .pool = pool};
    *method = (Method){
        .holder = declared->holder,
        .name = declared->name,
        .descriptor = descriptor,
        .info = info,
        .body = body,
        .vtable_index = NO_VTABLE_INDEX,
        .access = info->access,
        .vm_annotations = info->vm_annotations,
        .argument_slots = (uint16_t)(descriptor_parameter_slots(descriptor->chars) + !method_is_static(declared)),
        .result_type = descriptor_type(descriptor_result(descriptor->chars)),
        .polymorphic = kind,
    };
    return method;
}

static Method *find_specialized(const Method *declared, PolymorphicKind kind, const Symbol *descriptor)
{
    LOCK_SCOPE(LOCK_CALL_LINKS);
    Method *method = map_get(&methods_by_descriptor[kind], descriptor);
    if (!method) {
        method = specialize(declared, kind, descriptor);
        map_put(&methods_by_descriptor[kind], descriptor, method);
    }
    return method;
}

Method *polymorphic_method_find(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    if (!is_handle_class(cls))
        return nullptr;
    for (Method *declared = cls->methods; declared < cls->methods + cls->method_count; declared++) {
        if (declared->name != name || !is_declared_polymorphic(declared))
            continue;
        if (method_needs_call_link(declared))
            return declared;
        for (PolymorphicKind kind = POLYMORPHIC_INVOKE_BASIC; kind < COUNT_OF(kind_names); kind++) {
            if (strcmp(name->chars, kind_names[kind]) == 0)
                return find_specialized(declared, kind, erase(descriptor));
        }
    }
    return nullptr;
}
