/* builtin_lambda.c: the class of a lambda or method reference, with the name and the members that LambdaMetafactory
 * would give it. It takes the conversions that javac commonly asks for. The class is verified like any other. */
#include "base/atomics.h"
#include "linker/access.h"
#include "linker/builtin_site.h"
#include "linker/resolve.h"
#include "object/domain.h"
#include "runtime/box.h"
#include "runtime/call.h"

#define SERIALIZED "java/lang/invoke/SerializedLambda"

/* The static arguments, and altMetafactory's flags. */
enum { INTERFACE_TYPE, IMPLEMENTATION, DYNAMIC_TYPE, ALT_FLAGS };
enum { FLAG_SERIALIZABLE = 1, FLAG_BRIDGES = 4 };

typedef struct {
    const BuiltinSite *site;    /* its parameters are the captured values */
    MethodType erased, dynamic; /* of the interface's method */
    ReferenceKind kind;
    Class *named;
    const Method *method;
    MethodType implementation; /* without the receiver */
    Text name;
    ClassWriter w;
} Lambda;

static void lambda_free(Lambda *lambda)
{
    text_free(&lambda->name);
    class_writer_free(&lambda->w);
}

static bool has_receiver(const Lambda *lambda)
{
    return lambda->kind != REF_INVOKE_STATIC && lambda->kind != REF_NEW_INVOKE_SPECIAL;
}

static bool is_own_private_method(const Lambda *lambda)
{
    return lambda->method->holder == lambda->site->pool->holder && lambda->named == lambda->method->holder &&
           lambda->method->access & ACC_PRIVATE;
}

/* ---- The static arguments */

MAY_GC THROWS static bool resolve_type_argument(Thread *t, const BuiltinSite *site, uint32_t number, MethodType *type)
{
    uint32_t index = site_argument(site, number, CONSTANT_METHOD_TYPE);
    return index && site_resolve_type(t, site, constant_text(site->pool->file, index), type);
}

/* Whether one plain instruction in a nestmate does what the method handle would. */
static bool can_call_directly(const Lambda *lambda, ConstantTag tag)
{
    const Method *method = lambda->method;
    const Class *holder = method->holder, *named = lambda->named;
    if (class_is_array(named) || class_is_interface(named) != (tag == CONSTANT_INTERFACE_METHODREF) ||
        (class_is_interface(named) && !class_is_interface(holder)) || holder == known.MethodHandle ||
        holder == known.VarHandle || method->vm_annotations & VM_CALLER_SENSITIVE ||
        method_is_static(method) != (lambda->kind == REF_INVOKE_STATIC) ||
        (method->access & ACC_PROTECTED && !class_same_package(holder, lambda->site->pool->holder)) ||
        !class_is_accessible(lambda->site->pool->holder, holder))
        return false;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL)
        return holder == named && !(holder->access & ACC_ABSTRACT);
    return lambda->kind != REF_INVOKE_SPECIAL || is_own_private_method(lambda);
}

MAY_GC THROWS static bool resolve_implementation(Thread *t, Lambda *lambda)
{
    ConstantPool *pool = lambda->site->pool;
    const ClassFile *file = pool->file;
    uint32_t index = site_argument(lambda->site, IMPLEMENTATION, CONSTANT_METHOD_HANDLE);
    if (!index || file->constants[index].first < REF_INVOKE_VIRTUAL)
        return false;
    uint32_t member = file->constants[index].second;
    const Symbol *descriptor = constant_member_descriptor(file, member);
    lambda->kind = file->constants[index].first;
    lambda->named = resolve_class(t, pool, file->constants[member].first);
    const Method *method = lambda->method =
        lambda->named ? class_lookup_method(lambda->named, constant_member_name(file, member), descriptor) : nullptr;
    TEXT(culprit);
    return method && can_call_directly(lambda, file->tags[member]) &&
           site_resolve_type(t, lambda->site, descriptor, &lambda->implementation) &&
           member_is_accessible(t, pool->holder, lambda->named, method->holder, method->access) &&
           loaders_constrain(pool->holder->loader, method->holder->loader, descriptor, &culprit);
}

MAY_GC THROWS static bool resolve_arguments(Thread *t, Lambda *lambda)
{
    const BuiltinSite *site = lambda->site;
    const Class *interface = site->type.result;
    return class_is_interface(interface) && !interface->file->permitted_subclasses.items &&
           site->name->chars[0] != '<' && resolve_type_argument(t, site, INTERFACE_TYPE, &lambda->erased) &&
           resolve_implementation(t, lambda) && resolve_type_argument(t, site, DYNAMIC_TYPE, &lambda->dynamic) &&
           lambda->dynamic.count == lambda->erased.count &&
           site->type.count + lambda->erased.count == has_receiver(lambda) + lambda->implementation.count;
}

/* ---- Conversions. False declines the site. */

static bool is_assignable(const Class *from, const Class *to)
{
    return from == to || (!class_is_primitive(from) && !class_is_primitive(to) && class_is_subtype(from, to));
}

static bool is_box_of(const Class *cls, const Class *primitive)
{
    return primitive->basic_type != TYPE_VOID && strcmp(cls->name->chars, box_class_name(primitive->basic_type)) == 0;
}

static void write_cast(ClassWriter *w, const Class *from, const Class *to)
{
    if (from != to && to != known.Object)
        write_class_op(w, BC_CHECKCAST, to->name->chars);
}

static void write_box(ClassWriter *w, BasicType type)
{
    const char *box = box_class_name(type);
    write_member_op(w, BC_INVOKESTATIC, box, "valueOf", "(%c)L%s;", basic_type_info[type].letter, box);
}

static bool write_conversion(ClassWriter *w, const Class *from, const Class *to)
{
    BasicType source = from->basic_type, target = to->basic_type;
    if (is_assignable(from, to))
        return true;
    if (source == TYPE_INT && (target == TYPE_LONG || target == TYPE_DOUBLE)) {
        write_op(w, target == TYPE_LONG ? BC_I2L : BC_I2D);
    } else if (source < TYPE_REFERENCE && (to == known.Object || is_box_of(to, from))) {
        write_box(w, source);
    } else if (target < TYPE_REFERENCE && is_box_of(from, to)) {
        TEXT(name);
        text_printf(&name, "%sValue", basic_type_info[target].name);
        write_member_op(w, BC_INVOKEVIRTUAL, from->name->chars, name.chars, "()%c", basic_type_info[target].letter);
    } else {
        return false;
    }
    return true;
}

/* ---- The members */

/* Reads a captured value from this; or declares its field, which the constructor then sets. */
static void write_capture_op(Lambda *lambda, Opcode opcode, uint32_t number)
{
    TEXT(name);
    TEXT(descriptor);
    text_printf(&name, "arg$%u", number + 1);
    const char *type = lambda->site->type.descriptor + 1;
    while (number--)
        type = descriptor_skip(type);
    text_append_bytes(&descriptor, type, (size_t)(descriptor_skip(type) - type));
    if (opcode == BC_PUTFIELD)
        class_writer_add_field(&lambda->w, ACC_PRIVATE | ACC_FINAL, name.chars, descriptor.chars);
    else
        write_load(&lambda->w, TYPE_REFERENCE, 0);
    write_member_op(&lambda->w, opcode, lambda->name.chars, name.chars, "%s", descriptor.chars);
}

/* Returns the next slot. */
static uint32_t write_parameter(ClassWriter *w, const Class *type, uint32_t slot)
{
    write_load(w, type->basic_type, slot);
    return slot + basic_type_info[type->basic_type].slots;
}

static void print_with_result(Text *text, const char *descriptor, const char *result)
{
    text_printf(text, "%.*s%s", (int)(descriptor_result(descriptor) - descriptor), descriptor, result);
}

static void write_constructor(Lambda *lambda, const char *descriptor)
{
    ClassWriter *w = &lambda->w;
    const MethodType *captured = &lambda->site->type;
    write_load(w, TYPE_REFERENCE, 0);
    write_member_op(w, BC_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    for (uint32_t i = 0, slot = 1; i < captured->count; i++) {
        write_load(w, TYPE_REFERENCE, 0);
        slot = write_parameter(w, captured->parameters[i], slot);
        write_capture_op(lambda, BC_PUTFIELD, i);
    }
    write_return(w, TYPE_VOID);
    class_writer_end_method(w, ACC_PRIVATE, "<init>", descriptor, 3);
}

static bool write_operands(Lambda *lambda)
{
    const MethodType *captured = &lambda->site->type;
    uint32_t receivers = has_receiver(lambda);
    for (uint32_t i = 0, slot = 1; i < receivers + lambda->implementation.count; i++) {
        const Class *wanted = i < receivers ? lambda->named : lambda->implementation.parameters[i - receivers];
        bool is_captured = i < captured->count;
        const Class *given = is_captured ? captured->parameters[i] : lambda->dynamic.parameters[i - captured->count];
        if (i < receivers ? !is_assignable(given, wanted) : is_captured && given != wanted)
            return false;
        if (is_captured) {
            write_capture_op(lambda, BC_GETFIELD, i);
            continue;
        }
        const Class *erased = lambda->erased.parameters[i - captured->count];
        slot = write_parameter(&lambda->w, erased, slot);
        if (!is_assignable(given, erased))
            return false;
        write_cast(&lambda->w, erased, given);
        if (!write_conversion(&lambda->w, given, wanted))
            return false;
    }
    return true;
}

static void write_call(Lambda *lambda)
{
    const char *named = lambda->named->name->chars, *name = lambda->method->name->chars;
    const char *descriptor = lambda->implementation.descriptor;
    bool is_static = lambda->kind == REF_INVOKE_STATIC;
    Opcode of_class = has_receiver(lambda) ? BC_INVOKEVIRTUAL : is_static ? BC_INVOKESTATIC : BC_INVOKESPECIAL;
    if (class_is_interface(lambda->named))
        write_interface_call(&lambda->w, is_static ? BC_INVOKESTATIC : BC_INVOKEINTERFACE, named, name, descriptor);
    else
        write_member_op(&lambda->w, of_class, named, name, "%s", descriptor);
}

static bool write_result(Lambda *lambda)
{
    const Class *given = lambda->kind == REF_NEW_INVOKE_SPECIAL ? lambda->named : lambda->implementation.result;
    const Class *dynamic = lambda->dynamic.result, *erased = lambda->erased.result;
    if (!is_assignable(dynamic, erased))
        return false;
    if (!class_is_primitive(given) && !class_is_primitive(erased))
        write_cast(&lambda->w, given, erased);
    else if (erased->basic_type != TYPE_VOID && !write_conversion(&lambda->w, given, dynamic))
        return false;
    write_return(&lambda->w, erased->basic_type);
    return true;
}

static bool write_interface_method(Lambda *lambda)
{
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) {
        write_class_op(&lambda->w, BC_NEW, lambda->named->name->chars);
        write_op(&lambda->w, BC_DUP);
    }
    if (!write_operands(lambda))
        return false;
    write_call(lambda);
    if (!write_result(lambda))
        return false;
    class_writer_end_method(&lambda->w, ACC_PUBLIC, lambda->site->name->chars, lambda->erased.descriptor,
                            lambda->method->argument_slots + 3U);
    return true;
}

static void write_serialized_form(Lambda *lambda)
{
    ClassWriter *w = &lambda->w;
    const BuiltinSite *site = lambda->site;
    write_class_op(w, BC_NEW, SERIALIZED);
    write_op(w, BC_DUP);
    write_class_op(w, BC_LDC_W, site->pool->holder->name->chars);
    write_string(w, site->type.result->name->chars);
    write_string(w, site->name->chars);
    write_string(w, lambda->erased.descriptor);
    write_short(w, (int16_t)lambda->kind);
    write_string(w, lambda->named->name->chars);
    write_string(w, lambda->method->name->chars);
    write_string(w, lambda->implementation.descriptor);
    write_string(w, lambda->dynamic.descriptor);
    write_short(w, (int16_t)site->type.count);
    write_class_op(w, BC_ANEWARRAY, "java/lang/Object");
    for (uint32_t i = 0; i < site->type.count; i++) {
        write_op(w, BC_DUP);
        write_short(w, (int16_t)i);
        write_capture_op(lambda, BC_GETFIELD, i);
        if (class_is_primitive(site->type.parameters[i]))
            write_box(w, site->type.parameters[i]->basic_type);
        write_op(w, BC_AASTORE);
    }
    write_member_op(w, BC_INVOKESPECIAL, SERIALIZED, "<init>",
                    "(Ljava/lang/Class;" STRING_TYPE STRING_TYPE STRING_TYPE
                    "I" STRING_TYPE STRING_TYPE STRING_TYPE STRING_TYPE "[" OBJECT_TYPE ")V");
    write_return(w, TYPE_REFERENCE);
    class_writer_end_method(w, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT_TYPE, 16);
}

/* A lambda that captures nothing has one instance, which comes as the link's appendix. */
static void write_factory(Lambda *lambda, const char *constructor)
{
    ClassWriter *w = &lambda->w;
    const MethodType *captured = &lambda->site->type;
    uint32_t slot = 0;
    if (captured->count) {
        write_class_op(w, BC_NEW, lambda->name.chars);
        write_op(w, BC_DUP);
        for (uint32_t i = 0; i < captured->count; i++)
            slot = write_parameter(w, captured->parameters[i], slot);
        write_member_op(w, BC_INVOKESPECIAL, lambda->name.chars, "<init>", "%s", constructor);
    } else {
        write_load(w, TYPE_REFERENCE, 0);
    }
    write_return(w, TYPE_REFERENCE);
    TEXT(descriptor);
    print_with_result(&descriptor, captured->count ? captured->descriptor : "(" OBJECT_TYPE ")V", OBJECT_TYPE);
    site_end_target(w, descriptor.chars, slot + 2);
}

MAY_GC THROWS static const CallLink *link_lambda(Thread *t, const BuiltinSite *site, bool is_serializable)
{
    static volatile uint32_t lambda_count;
    Lambda lambda __attribute__((cleanup(lambda_free))) = {.site = site};
    bool inherits_serializable = class_is_subtype(site->type.result, known.Serializable);
    /* A serialized form names the method as the library's Lookup would reveal it, which is plain for a lambda's body.
     */
    if (!resolve_arguments(t, &lambda) || (is_serializable ? !is_own_private_method(&lambda) : inherits_serializable))
        return nullptr;
    Class *user = site->pool->holder;
    text_printf(&lambda.name, "%s$$Lambda$%u", user->name->chars, atomic_add_u32(&lambda_count, 1) + 1);
    TEXT(constructor);
    print_with_result(&constructor, site->type.descriptor, "V");
    write_constructor(&lambda, constructor.chars);
    if (!write_interface_method(&lambda))
        return nullptr;
    if (is_serializable)
        write_serialized_form(&lambda);
    write_factory(&lambda, constructor.chars);
    const char *interfaces[] = {site->type.result->name->chars,
                                is_serializable && !inherits_serializable ? "java/io/Serializable" : nullptr, nullptr};
    CallLink *link =
        site_define(t, site, lambda.name.chars, class_writer_finish(&lambda.w, lambda.name.chars, interfaces), true);
    if (!link || site->type.count)
        return link;
    Object *instance = call_constructor(t, link->target->holder, SYMBOL("()V"));
    link->appendix = instance ? domain_add_root(user->domain, instance) : nullptr;
    return instance ? link : nullptr;
}

MAY_GC THROWS const CallLink *builtin_lambda_link(Thread *t, const BuiltinSite *site)
{
    return site->arguments.count == ALT_FLAGS ? link_lambda(t, site, false) : nullptr;
}

static bool is_int_argument(const BuiltinSite *site, uint32_t number, uint32_t value)
{
    uint32_t index = site_argument(site, number, CONSTANT_INTEGER);
    return index && constant_number(site->pool->file, index) == value;
}

/* javac always announces bridges, and then counts them. */
MAY_GC THROWS const CallLink *builtin_serializable_lambda_link(Thread *t, const BuiltinSite *site)
{
    bool is_plain = site->arguments.count == ALT_FLAGS + 2 &&
                    is_int_argument(site, ALT_FLAGS, FLAG_SERIALIZABLE | FLAG_BRIDGES) &&
                    is_int_argument(site, ALT_FLAGS + 1, 0);
    return is_plain ? link_lambda(t, site, true) : nullptr;
}
