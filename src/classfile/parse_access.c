/* parse_access.c: the legal combinations of access flags (JVMS 4.1, 4.5, 4.6). Old versions get the leeway that
 * HotSpot gives them, since the compilers of their day needed it. */
#include "classfile/parser.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_FLAGS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    INNER_CLASS_FLAGS = CLASS_FLAGS | VISIBILITY | ACC_STATIC,
};

/* `bits` if the file is of that version or later. */
static uint32_t since(const Parser *parser, uint32_t version, uint32_t bits)
{
    return parser->file->major_version >= version ? bits : 0;
}

/* ACC_STRICT while it has a meaning. */
static uint32_t strict_flag(const Parser *parser)
{
    return parser->file->major_version < VERSION_17 ? ACC_STRICT : 0;
}

static bool has_only(uint32_t access, uint32_t required, uint32_t forbidden)
{
    return (access & (required | forbidden)) == required;
}

static bool at_most_one(uint32_t bits)
{
    return !(bits & (bits - 1));
}

uint16_t parse_class_access(Parser *parser, bool is_inner)
{
    uint16_t access =
        parse_u16(parser) & ((is_inner ? INNER_CLASS_FLAGS : CLASS_FLAGS) | since(parser, VERSION_9, ACC_MODULE));
    if (access & ACC_INTERFACE && parser->file->major_version < VERSION_6)
        access |= ACC_ABSTRACT;
    if (access & ACC_MODULE)
        parser_raise(parser, "java/lang/NoClassDefFoundError",
                     "%s is not a class because access_flag ACC_MODULE is set", parser->class_name);
    bool is_legal = access & ACC_INTERFACE
                        ? has_only(access, ACC_ABSTRACT, since(parser, VERSION_5, ACC_SUPER | ACC_ENUM))
                        : has_only(access, 0, since(parser, VERSION_5, ACC_ANNOTATION));
    if (!parser->options.is_trusted && !(is_legal && at_most_one(access & (ACC_ABSTRACT | ACC_FINAL))))
        parser_raise(parser, CLASS_FORMAT_ERROR, "Illegal class modifiers in class %s: 0x%X", parser->class_name,
                     access);
    return access;
}

uint16_t check_field_access(Parser *parser, uint16_t access)
{
    access &= FIELD_FLAGS;
    bool is_legal = at_most_one(access & VISIBILITY) && at_most_one(access & (ACC_FINAL | ACC_VOLATILE));
    if (parser->file->access & ACC_INTERFACE)
        is_legal &=
            has_only(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL, ACC_TRANSIENT | since(parser, VERSION_5, ACC_ENUM));
    if (!is_legal && !parser->options.is_trusted)
        parser_raise(parser, CLASS_FORMAT_ERROR, "Illegal field modifiers in class %s: 0x%X", parser->class_name,
                     access);
    return access;
}

static bool is_legal_in_interface(const Parser *parser, uint32_t access)
{
    if (parser->file->major_version < VERSION_8)
        return has_only(access, ACC_PUBLIC | ACC_ABSTRACT,
                        ACC_STATIC | ACC_FINAL | ACC_NATIVE |
                            since(parser, VERSION_5, ACC_PRIVATE | ACC_PROTECTED | ACC_SYNCHRONIZED | ACC_STRICT));
    uint32_t forbidden = ACC_PROTECTED | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE;
    if (access & ACC_ABSTRACT)
        forbidden |= ACC_PRIVATE | ACC_STATIC | strict_flag(parser);
    return !(access & forbidden) && !(access & ACC_PUBLIC) != !(access & ACC_PRIVATE);
}

static bool is_legal_in_class(const Parser *parser, uint32_t access, bool is_constructor)
{
    uint32_t forbidden = 0;
    if (is_constructor)
        forbidden = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                    since(parser, VERSION_5, ACC_BRIDGE);
    else if (access & ACC_ABSTRACT)
        forbidden = ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE |
                    since(parser, VERSION_5, ACC_SYNCHRONIZED | strict_flag(parser));
    return !(access & forbidden) && at_most_one(access & VISIBILITY);
}

uint16_t check_method_access(Parser *parser, uint16_t access, const Symbol *name)
{
    if (name == SYMBOL("<clinit>")) {
        if (!has_only(access, since(parser, VERSION_7, ACC_STATIC), 0))
            parser_fail(parser, "Method <clinit> is not static");
        return (uint16_t)(ACC_STATIC | (access & since(parser, VERSION_7, strict_flag(parser))));
    }
    if (!parser->options.is_trusted) {
        bool is_interface = parser->file->access & ACC_INTERFACE, is_constructor = name == SYMBOL("<init>");
        if (!(is_interface ? is_legal_in_interface(parser, access) : is_legal_in_class(parser, access, is_constructor)))
            parser_raise(parser, CLASS_FORMAT_ERROR, "Method %s in class %s has illegal modifiers: 0x%X", name->chars,
                         parser->class_name, access);
        if (is_interface && is_constructor)
            parser_raise(parser, CLASS_FORMAT_ERROR, "Interface cannot have a method named <init>, class file %s",
                         parser->class_name);
    }
    return access & METHOD_FLAGS;
}
