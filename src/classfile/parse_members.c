/* parse_members.c: fields, methods and record components (JVMS 4.5, 4.6, 4.7.30). */
#include "base/memory.h"
#include "classfile/descriptor.h"
#include "classfile/parser.h"
#include "classfile/syntax.h"

enum { MEMBER_BYTES = 8, COMPONENT_BYTES = 6 };

static ConstantTag constant_value_tag(const Symbol *descriptor)
{
    switch (descriptor_type(descriptor->chars)) {
    case TYPE_LONG:
        return CONSTANT_LONG;
    case TYPE_FLOAT:
        return CONSTANT_FLOAT;
    case TYPE_DOUBLE:
        return CONSTANT_DOUBLE;
    case TYPE_REFERENCE:
        return CONSTANT_STRING;
    default:
        return CONSTANT_INTEGER;
    }
}

static bool parse_field_attribute(Parser *parser, AttributeKind kind, void *owner)
{
    MemberInfo *field = owner;
    if (kind != ATTRIBUTE_ConstantValue || !(field->access & ACC_STATIC))
        return false;
    field->constant_value = parse_u16(parser);
    ConstantTag tag = constant_value_tag(field->descriptor);
    if (!field->constant_value || field->constant_value >= parser->file->constant_count)
        parser_fail(parser, "Bad initial value index %u in ConstantValue attribute", field->constant_value);
    else if (!constant_is(parser->file, field->constant_value, tag) ||
             (tag == CONSTANT_STRING && field->descriptor != SYMBOL("Ljava/lang/String;")))
        parser_fail(parser, tag == CONSTANT_STRING ? "Bad string initial value" : "Inconsistent constant value type");
    return true;
}

/* Reads what a field and a record component have in common. */
static void parse_variable(Parser *parser, MemberInfo *variable, AttributePlace place)
{
    variable->name = parse_utf8(parser, "field name");
    variable->descriptor = parse_utf8(parser, "field signature");
    if (parser_is_ok(parser) && check_field_syntax(parser, variable->name, variable->descriptor))
        variable->attributes =
            parse_attributes(parser, place, parse_field_attribute, variable, &variable->vm_annotations).data;
}

static bool parse_method_attribute(Parser *parser, AttributeKind kind, void *owner)
{
    MemberInfo *method = owner;
    switch (kind) {
    case ATTRIBUTE_Code:
        if (method->access & (ACC_NATIVE | ACC_ABSTRACT))
            parser_fail(parser, "Code attribute in native or abstract methods");
        method->bytecode = parse_code(parser, method->argument_slots);
        return true;
    case ATTRIBUTE_Exceptions:
        for (uint32_t left = parse_count(parser, 2); left; left--)
            parse_index(parser, CONSTANT_CLASS, "exception name");
        return true;
    case ATTRIBUTE_MethodParameters:
        /* Reflection checks the rows, and throws MalformedParametersException. */
        parse_bytes(parser, (size_t)parse_u8(parser) * 4);
        return true;
    default:
        return false;
    }
}

static void parse_method(Parser *parser, MemberInfo *method)
{
    uint16_t access = parse_u16(parser);
    method->name = parse_utf8(parser, "method name");
    method->descriptor = parse_utf8(parser, "method signature");
    if (!parser_is_ok(parser) || !check_method_syntax(parser, method->name, method->descriptor))
        return;
    if (parser->options.is_trusted && !syntax_is_method_descriptor(method->descriptor->chars)) {
        parser_fail(parser, "Illegal method signature"); /* it is walked below */
        return;
    }
    method->access = check_method_access(parser, access, method->name);
    uint32_t argument_slots = descriptor_parameter_slots(method->descriptor->chars) + !(method->access & ACC_STATIC);
    if (argument_slots > MAX_ARGUMENT_SLOTS)
        parser_fail(parser, "Too many arguments in method signature");
    method->argument_slots = (uint16_t)argument_slots;
    method->result_type = descriptor_type(descriptor_result(method->descriptor->chars));
    method->attributes =
        parse_attributes(parser, IN_METHOD, parse_method_attribute, method, &method->vm_annotations).data;
    if (!method->bytecode && !(method->access & (ACC_NATIVE | ACC_ABSTRACT)))
        parser_fail(parser, "Absent Code attribute in method that is not native or abstract");
}

/* HotSpot shows the descriptor with dots here. */
static bool fail_duplicate(Parser *parser, const MemberInfo *member, const char *kind)
{
    TEXT(descriptor);
    descriptor_print_class_name(&descriptor, member->descriptor->chars);
    return parser_fail(parser, "Duplicate %s name \"%s\" with signature \"%s\"", kind, member->name->chars,
                       descriptor.chars);
}

static bool check_unique(Parser *parser, const MemberInfo *members, uint32_t count, const char *kind)
{
    if (count < 2 || parser->options.is_trusted || !parser_is_ok(parser))
        return parser_is_ok(parser);
    /* An open-addressed set of member numbers, from 1. Addresses are hashed because a file cannot choose them. */
    int size_log2 = 33 - __builtin_clz(count);
    AUTO_FREE uint16_t *table = mem_alloc_zeroed((size_t)1 << size_log2, sizeof(uint16_t));
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
        const MemberInfo *member = &members[i];
        size_t probe =
            ((uintptr_t)member->name * golden_ratio + (uintptr_t)member->descriptor) * golden_ratio >> (64 - size_log2);
        for (; table[probe]; probe = (probe + 1) & (((size_t)1 << size_log2) - 1)) {
            const MemberInfo *other = &members[table[probe] - 1];
            if (other->name == member->name && other->descriptor == member->descriptor)
                return fail_duplicate(parser, member, kind);
        }
        table[probe] = (uint16_t)(i + 1);
    }
    return true;
}

bool parse_fields(Parser *parser)
{
    ClassFile *file = parser->file;
    file->field_count = parse_count(parser, MEMBER_BYTES);
    MemberInfo *fields = ARENA_NEW(parser->arena, MemberInfo, file->field_count);
    file->fields = fields;
    for (uint32_t i = 0; i < file->field_count && parser_is_ok(parser); i++) {
        fields[i].access = check_field_access(parser, parse_u16(parser));
        parse_variable(parser, &fields[i], IN_FIELD);
    }
    return check_unique(parser, fields, file->field_count, "field");
}

bool parse_methods(Parser *parser)
{
    ClassFile *file = parser->file;
    file->method_count = parse_count(parser, MEMBER_BYTES);
    MemberInfo *methods = ARENA_NEW(parser->arena, MemberInfo, file->method_count);
    file->methods = methods;
    for (uint32_t i = 0; i < file->method_count && parser_is_ok(parser); i++)
        parse_method(parser, &methods[i]);
    return check_unique(parser, methods, file->method_count, "method");
}

void parse_record_components(Parser *parser)
{
    ClassFile *file = parser->file;
    file->is_record = file->access & ACC_FINAL && file->super_class &&
                      constant_text(file, file->super_class) == SYMBOL("java/lang/Record");
    file->record_component_count = parse_count(parser, COMPONENT_BYTES);
    MemberInfo *components = ARENA_NEW(parser->arena, MemberInfo, file->record_component_count);
    file->record_components = components;
    for (uint32_t i = 0; i < file->record_component_count && parser_is_ok(parser); i++)
        parse_variable(parser, &components[i], IN_COMPONENT);
}
