/* verify_type.c: types from descriptors, and assignability by name. */
#include "classfile/verify_type.h"
#include "classfile/descriptor.h"

void type_system_free(TypeSystem *types)
{
    VECTOR_FOR_EACH (symbol, &types->acquired)
        symbol_release(*symbol);
    VECTOR_FREE(&types->acquired);
    map_free(&types->classes);
    map_free(&types->method_types);
    map_free(&types->field_types);
    arena_release(&types->arena);
}

static VerifyType type_from_chars(TypeSystem *types, const char *chars, size_t length)
{
    const Symbol *name = symbol_acquire(chars, length);
    VECTOR_PUSH(&types->acquired, name);
    return type_named(name);
}

VerifyType type_of_letter(char letter)
{
    switch (letter) {
    case 'F':
        return VERIFY_FLOAT;
    case 'J':
        return VERIFY_LONG;
    case 'D':
        return VERIFY_DOUBLE;
    case 'V':
        return VERIFY_TOP;
    default:
        return VERIFY_INT;
    }
}

static VerifyType type_at(TypeSystem *types, const char *descriptor)
{
    if (descriptor_type(descriptor) != TYPE_REFERENCE)
        return type_of_letter(*descriptor);
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    return *descriptor == '[' ? type_from_chars(types, descriptor, length)
                              : type_from_chars(types, descriptor + 1, length - 2);
}

/* `descriptor` lies inside a symbol that outlives the verification, so its address identifies it. */
static VerifyType cached_type_at(TypeSystem *types, const char *descriptor)
{
    VerifyType type = (VerifyType)map_get(&types->field_types, descriptor);
    if (!type) {
        type = type_at(types, descriptor);
        map_put(&types->field_types, descriptor, (void *)type);
    }
    return type;
}

VerifyType type_of_field(TypeSystem *types, const Symbol *descriptor)
{
    return descriptor->length == 1 ? type_of_letter(descriptor->chars[0]) : cached_type_at(types, descriptor->chars);
}

VerifyType type_component(TypeSystem *types, VerifyType array)
{
    return cached_type_at(types, ((const Symbol *)array)->chars + 1);
}

const MethodTypes *types_of_method(TypeSystem *types, const Symbol *descriptor)
{
    MethodTypes *method = map_get(&types->method_types, descriptor);
    if (method)
        return method;
    method =
        arena_alloc(&types->arena, sizeof *method + descriptor_parameter_count(descriptor->chars) * sizeof(VerifyType));
    const char *at = descriptor->chars + 1;
    for (; *at != ')'; at = descriptor_skip(at)) {
        VerifyType type = type_at(types, at);
        method->parameters[method->parameter_count++] = type;
        method->parameter_slots += type_is_wide(type) ? 2 : 1;
    }
    method->result = type_at(types, at + 1);
    map_put(&types->method_types, descriptor, method);
    return method;
}

VerifyType type_array_of(TypeSystem *types, const Symbol *component)
{
    TEXT(name);
    text_printf(&name, component->chars[0] == '[' ? "[%s" : "[L%s;", component->chars);
    return type_from_chars(types, name.chars, name.length);
}

/* A hidden class cannot be loaded by the name in its file, yet that name means the class itself. */
static VerifierClass *load(TypeSystem *types, const Symbol *name)
{
    if (name == types->file->name)
        return types->host->current;
    VerifierClass *cls = map_get(&types->classes, name);
    if (cls || types->has_failed_to_load)
        return cls;
    cls = types->host->load(types->host->context, name);
    if (cls)
        map_put(&types->classes, name, cls);
    types->has_failed_to_load = !cls;
    return cls;
}

static bool is_subclass(const VerifierHost *host, VerifierClass *cls, const VerifierClass *super)
{
    while (cls && cls != super)
        cls = host->super(cls);
    return cls;
}

static bool has_reference_elements(const Symbol *array_name)
{
    return descriptor_type(array_name->chars + 1) == TYPE_REFERENCE;
}

bool type_is_assignable(TypeSystem *types, VerifyType from, VerifyType to)
{
    if (from == to || to == VERIFY_TOP)
        return true;
    const Symbol *from_name = type_name(from), *to_name = type_name(to);
    if (!to_name || !from_name)
        return to_name && from == VERIFY_NULL;
    if (to_name == SYMBOL("java/lang/Object"))
        return true;
    if (type_is_array(to))
        return type_is_array(from) && has_reference_elements(from_name) && has_reference_elements(to_name) &&
               type_is_assignable(types, type_component(types, from), type_component(types, to));
    VerifierClass *target = load(types, to_name);
    if (!target)
        return false;
    if (type_is_array(from))
        return to_name == SYMBOL("java/lang/Cloneable") || to_name == SYMBOL("java/io/Serializable");
    return types->host->is_interface(target) || is_subclass(types->host, load(types, from_name), target);
}

static bool names_a_superclass(const VerifierHost *host, const Symbol *name)
{
    VerifierClass *super = host->super(host->current);
    while (super && host->name(super) != name)
        super = host->super(super);
    return super;
}

bool type_passes_protected_check(TypeSystem *types, VerifyType receiver, const Symbol *class_name, const Symbol *name,
                                 const Symbol *descriptor)
{
    const VerifierHost *host = types->host;
    VerifyType current = type_named(types->file->name);
    if (receiver == current || !names_a_superclass(host, class_name))
        return true;
    VerifierClass *named = load(types, class_name);
    if (!named)
        return false;
    if (!is_subclass(host, host->current, named) ||
        !host->is_protected_elsewhere(host->context, named, name, descriptor))
        return true;
    /* Any class passes for an interface, but that must not open Object's protected methods to it. */
    if (type_name(receiver) == SYMBOL("java/lang/Object"))
        return false;
    /* Old compilers called an array's public clone through Object. */
    if (type_is_array(receiver) && class_name == SYMBOL("java/lang/Object") && name == SYMBOL("clone"))
        return true;
    return type_is_assignable(types, receiver, current);
}

void type_print(Text *text, VerifyType type)
{
    static const char *const names[] = {
        [VERIFY_TOP] = "top",
        [VERIFY_INT] = "integer",
        [VERIFY_FLOAT] = "float",
        [VERIFY_LONG] = "long",
        [VERIFY_DOUBLE] = "double",
        [VERIFY_SECOND_HALF] = "half of a long or double",
        [VERIFY_NULL] = "null",
        [VERIFY_UNINITIALIZED_THIS] = "uninitializedThis",
        [WANTED_REFERENCE] = "reference type",
        [WANTED_ARRAY] = "the array type that the instruction takes",
    };
    if (type_name(type))
        text_printf(text, "'%s'", type_name(type)->chars);
    else if (type_is_uninitialized(type))
        text_printf(text, "uninitialized %u", type_new_pc(type));
    else
        text_append(text, names[type]);
}
