/* class_file.c: the ClassFile structure from its magic number to its last byte (JVMS 4.1, 4.8). */
#include "base/map.h"
#include "classfile/parser.h"

#define UNSUPPORTED_VERSION "java/lang/UnsupportedClassVersionError"

enum { PREVIEW_MINOR_VERSION = UINT16_MAX };

static bool check_version(Parser *parser, uint32_t major, uint32_t minor)
{
    const char *name = parser->class_name;
    if (major < VERSION_OLDEST)
        return parser_raise(parser, UNSUPPORTED_VERSION,
                            "%s (class file version %u.%u) was compiled with an invalid major version", name, major,
                            minor);
    if (major > VERSION_NEWEST)
        return parser_raise(parser, UNSUPPORTED_VERSION,
                            "%s has been compiled by a more recent version of the Java Runtime (class file version "
                            "%u.%u), this version of the Java Runtime only recognizes class file versions up to %d.0",
                            name, major, minor, VERSION_NEWEST);
    if (major < VERSION_12 || !minor)
        return true;
    if (minor != PREVIEW_MINOR_VERSION)
        return parser_raise(parser, UNSUPPORTED_VERSION,
                            "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name,
                            major, minor);
    if (major != VERSION_NEWEST)
        return parser_raise(parser, UNSUPPORTED_VERSION,
                            "%s (class file version %u.%u) was compiled with preview features that are unsupported. "
                            "This version of the Java Runtime only recognizes preview features for class file version "
                            "%d.%u",
                            name, major, minor, VERSION_NEWEST, minor);
    return parser->options.allows_preview ||
           parser_raise(parser, UNSUPPORTED_VERSION,
                        "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                        "'--enable-preview'",
                        name, major, minor);
}

static bool parse_header(Parser *parser)
{
    ClassFile *file = parser->file;
    uint32_t magic = parse_u32(parser);
    file->minor_version = parse_u16(parser);
    file->major_version = parse_u16(parser);
    if (magic != 0xCAFEBABE)
        return parser_fail(parser, "Incompatible magic value %u", magic);
    return parser_is_ok(parser) && check_version(parser, file->major_version, file->minor_version);
}

/* The pool is over half of most files, and class_file_bytes can write it again. */
static bool keep_rest(Parser *parser)
{
    uint32_t length = (uint32_t)(parser->limit - parser->at);
    if (parser->options.copies_rest) {
        parser->at = arena_copy(parser->arena, parser->at, length);
        parser->limit = parser->at + length;
    }
    parser->file->rest = (Bytes){parser->at, length};
    return true;
}

static bool parse_this_class(Parser *parser)
{
    ClassFile *file = parser->file;
    file->access = parse_class_access(parser, false);
    if (parser->module_tag)
        return parser_fail(parser, "Unknown constant tag %u", parser->module_tag);
    file->this_class = parse_u16(parser);
    if (!constant_is(file, file->this_class, CONSTANT_CLASS))
        return parser_fail(parser, "Invalid this class index %u in constant pool", file->this_class);
    file->name = constant_text(file, file->this_class);
    if (file->name->chars[0] == '[')
        return parser_fail(parser, "Bad class name");
    if (!parser->options.expected_name)
        parser->class_name = file->name->chars;
    return parser_is_ok(parser);
}

static bool parse_superclass(Parser *parser)
{
    ClassFile *file = parser->file;
    const Symbol *object = SYMBOL("java/lang/Object");
    file->super_class = parse_u16(parser);
    if (!file->super_class && file->name == object)
        return parser_is_ok(parser);
    if (!constant_is(file, file->super_class, CONSTANT_CLASS))
        return parser_fail(parser, "Invalid superclass index %u", file->super_class);
    const Symbol *super = constant_text(file, file->super_class);
    if (super->chars[0] == '[')
        return parser_fail(parser, "Bad superclass name");
    return !(file->access & ACC_INTERFACE) || super == object ||
           parser_fail(parser, "Interfaces must have java.lang.Object as superclass");
}

static bool parse_interfaces(Parser *parser)
{
    ClassFile *file = parser->file;
    file->interfaces = parse_class_list(parser, "interface name");
    if (!file->super_class && file->interfaces.count)
        return parser_fail(parser, "java.lang.Object cannot implement an interface");
    if (!parser_is_ok(parser) || parser->options.is_trusted)
        return parser_is_ok(parser);
    Map seen __attribute__((cleanup(map_free))) = {};
    for (uint32_t i = 0; i < file->interfaces.count; i++) {
        const Symbol *name = constant_text(file, file->interfaces.items[i]);
        if (name->chars[0] == '[')
            return parser_fail(parser, "Bad interface name");
        if (map_get(&seen, name))
            return parser_fail(parser, "Duplicate interface name \"%s\"", name->chars);
        map_put(&seen, name, file);
    }
    return true;
}

static bool parse_end(Parser *parser)
{
    return parser->at == parser->limit ||
           parser_raise(parser, CLASS_FORMAT_ERROR, "Extra bytes at the end of class file %s", parser->class_name);
}

const ClassFile *class_file_parse(Arena *arena, Bytes bytes, ParseOptions options, ClassError *error)
{
    ClassFile *file = ARENA_NEW(arena, ClassFile, 1);
    file->size_bytes = bytes.length;
    error->error_class = nullptr;
    Parser parser = {.at = bytes.data,
                     .limit = bytes.data + bytes.length,
                     .attribute = ATTRIBUTE_UNKNOWN,
                     .file = file,
                     .arena = arena,
                     .options = options,
                     .class_name = options.expected_name ? options.expected_name : "<Unknown>",
                     .error = error};
    if (parse_header(&parser) && parse_constants(&parser) && keep_rest(&parser) && parse_this_class(&parser) &&
        parse_superclass(&parser) && parse_interfaces(&parser) && parse_fields(&parser) && parse_methods(&parser) &&
        parse_class_attributes(&parser) && parse_end(&parser))
        return file;
    class_file_release(file);
    return nullptr;
}

void class_file_release(const ClassFile *file)
{
    for (uint32_t i = 1; i < file->constant_count; i++) {
        if (file->tags[i] == CONSTANT_UTF8)
            symbol_release(constant_utf8(file, i));
    }
}
