/* parser.c: errors, pool indexes and attribute tables, as every part of a class file has them. */
#include "classfile/parser.h"

/* Whether this is the first error. */
static bool record_error(Parser *parser, const char *error_class, const char *format, va_list arguments)
{
    if (!parser_is_ok(parser))
        return false;
    parser->error->error_class = error_class;
    text_vprintf(&parser->error->message, format, arguments);
    return true;
}

bool parser_raise(Parser *parser, const char *error_class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, error_class, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_fail(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (record_error(parser, CLASS_FORMAT_ERROR, format, arguments))
        text_printf(&parser->error->message, " in class file %s", parser->class_name);
    va_end(arguments);
    return false;
}

bool parser_fail_length(Parser *parser)
{
    parser->at = parser->limit;
    if (parser->attribute == ATTRIBUTE_UNKNOWN)
        return parser_raise(parser, CLASS_FORMAT_ERROR, "Truncated class file");
    return parser_fail(parser, "Wrong %s attribute length", attribute_rules[parser->attribute].name);
}

static uint16_t check_index(Parser *parser, uint16_t index, ConstantTag tag, const char *role)
{
    if (LIKELY(constant_is(parser->file, index, tag)))
        return index;
    parser_fail(parser, "Invalid constant pool index %u for %s", index, role);
    return 0;
}

uint16_t parse_index(Parser *parser, ConstantTag tag, const char *role)
{
    return check_index(parser, parse_u16(parser), tag, role);
}

uint16_t parse_optional_index(Parser *parser, ConstantTag tag, const char *role)
{
    uint16_t index = parse_u16(parser);
    return index ? check_index(parser, index, tag, role) : 0;
}

const Symbol *parse_utf8(Parser *parser, const char *role)
{
    return constant_utf8(parser->file, parse_index(parser, CONSTANT_UTF8, role));
}

IndexList parse_class_list(Parser *parser, const char *role)
{
    static const uint16_t empty[1];
    uint16_t count = parse_count(parser, 2);
    if (!count)
        return (IndexList){empty, 0};
    uint16_t *items = ARENA_NEW(parser->arena, uint16_t, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = parse_index(parser, CONSTANT_CLASS, role);
    return (IndexList){items, count};
}

/* The attributes that several places share. */
static bool parse_common_attribute(Parser *parser, AttributeKind kind, uint16_t *vm_annotations)
{
    if (kind == ATTRIBUTE_Signature)
        parse_index(parser, CONSTANT_UTF8, "Signature attribute");
    if (kind == ATTRIBUTE_RuntimeVisibleAnnotations && parser->options.is_privileged)
        *vm_annotations |=
            annotations_for_vm(parser->file, (Bytes){parser->at, (uint32_t)(parser->limit - parser->at)});
    return kind == ATTRIBUTE_Signature || kind == ATTRIBUTE_Synthetic || kind == ATTRIBUTE_Deprecated;
}

static const char *place_phrase(AttributePlace place)
{
    if (place == IN_FIELD)
        return " for field";
    if (place == IN_COMPONENT)
        return " for Record component";
    return "";
}

Bytes parse_attributes(Parser *parser, AttributePlace place, AttributeParser parse_one, void *owner,
                       uint16_t *vm_annotations)
{
    const uint8_t *start = parser->at, *outer_limit = parser->limit;
    AttributeKind outer = parser->attribute;
    uint32_t seen = 0;
    for (uint32_t left = parse_u16(parser); left; left--) {
        const Symbol *name = parse_utf8(parser, "attribute name");
        uint32_t length = parse_u32(parser);
        if (!parser_has(parser, length) || !parser_is_ok(parser))
            break;
        const uint8_t *end = parser->at + length;
        AttributeKind kind = attribute_kind(parser->file, name);
        if (kind != ATTRIBUTE_UNKNOWN && attribute_rules[kind].places & place) {
            if (seen & 1U << kind && !attribute_rules[kind].may_repeat)
                parser_fail(parser, "Multiple %s attributes%s", name->chars, place_phrase(place));
            seen |= 1U << kind;
            parser->limit = end;
            parser->attribute = kind;
            bool is_read =
                parse_common_attribute(parser, kind, vm_annotations) || (parse_one && parse_one(parser, kind, owner));
            if (is_read && parser->at != end)
                parser_fail_length(parser);
            parser->limit = outer_limit;
            parser->attribute = outer;
        }
        parser->at = end;
    }
    /* Most members have nothing that is read later, and reflection then need not touch the file's bytes. */
    bool is_all_parsed = place != IN_CODE && !(seen & ~(1U << ATTRIBUTE_Code | 1U << ATTRIBUTE_ConstantValue));
    return is_all_parsed ? (Bytes){} : (Bytes){start, (uint32_t)(parser->at - start)};
}
