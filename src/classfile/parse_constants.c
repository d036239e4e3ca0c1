/* parse_constants.c: the constant pool (JVMS 4.4), in three passes: read it, check which entries refer to which, and
 * check the text that they refer to. */
#include "classfile/descriptor.h"
#include "classfile/parser.h"
#include "classfile/syntax.h"

static bool fail_descriptor(Parser *parser, const char *kind, const Symbol *name, const Symbol *descriptor)
{
    return parser_raise(parser, CLASS_FORMAT_ERROR, "%s \"%s\" in class %s has illegal signature \"%s\"", kind,
                        name->chars, parser->class_name, descriptor->chars);
}

static bool fail_name(Parser *parser, const char *kind, const Symbol *name)
{
    return parser_raise(parser, CLASS_FORMAT_ERROR, "Illegal %s name \"%s\" in class %s", kind, name->chars,
                        parser->class_name);
}

bool check_field_syntax(Parser *parser, const Symbol *name, const Symbol *descriptor)
{
    if (parser->options.is_trusted)
        return true;
    if (!syntax_is_field_name(name->chars))
        return fail_name(parser, "field", name);
    return !descriptor || syntax_is_field_descriptor(descriptor->chars) ||
           fail_descriptor(parser, "Field", name, descriptor);
}

bool check_method_syntax(Parser *parser, const Symbol *name, const Symbol *descriptor)
{
    if (parser->options.is_trusted)
        return true;
    if (!syntax_is_method_name(name->chars))
        return fail_name(parser, "method", name);
    bool is_legal = syntax_is_method_descriptor(descriptor->chars);
    if (is_legal && name->chars[0] == '<') {
        bool takes_nothing = name == SYMBOL("<clinit>") && parser->file->major_version >= VERSION_7;
        is_legal = takes_nothing ? descriptor == SYMBOL("()V") : *descriptor_result(descriptor->chars) == 'V';
    }
    return is_legal || fail_descriptor(parser, "Method", name, descriptor);
}

static bool read_utf8(Parser *parser, Constant *constant, SymbolBatch *batch)
{
    uint16_t length = parse_u16(parser);
    const uint8_t *bytes = parse_bytes(parser, length);
    if (!parser_is_ok(parser))
        return false;
    if (!parser->options.is_trusted && !syntax_is_utf8(bytes, length, parser->file->major_version < VERSION_1_4))
        return parser_fail(parser, "Illegal UTF8 string in constant pool");
    symbol_batch_add(batch, (const char *)bytes, length, &constant->symbol);
    return true;
}

static bool read_constant(Parser *parser, uint8_t tag, Constant *constant, SymbolBatch *batch)
{
    uint16_t version = parser->file->major_version;
    if (UNLIKELY(tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_INVOKE_DYNAMIC &&
                 version < (tag == CONSTANT_DYNAMIC ? VERSION_11 : VERSION_7)))
        return parser_fail(parser, "Class file version does not support constant tag %u", tag);
    switch (tag) {
    case CONSTANT_UTF8:
        return read_utf8(parser, constant, batch);
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        constant[1].bits = parse_u32(parser);
        /* fall through */
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT:
        constant->bits = parse_u32(parser);
        break;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        constant->first = parse_u16(parser);
        break;
    case CONSTANT_METHOD_HANDLE:
        constant->first = parse_u8(parser);
        constant->second = parse_u16(parser);
        break;
    case CONSTANT_FIELDREF ... CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        constant->first = parse_u16(parser);
        constant->second = parse_u16(parser);
        break;
    default:
        if ((tag != CONSTANT_MODULE && tag != CONSTANT_PACKAGE) || version < VERSION_9)
            return parser_fail(parser, "Unknown constant tag %u", tag);
        constant->first = parse_u16(parser);
        parser->module_tag = tag;
        break;
    }
    return parser_is_ok(parser);
}

static bool read_constants(Parser *parser, Constant *constants, uint8_t *tags, uint32_t count, SymbolBatch *batch)
{
    for (uint32_t i = 1; i < count; i++) {
        uint8_t tag = parse_u8(parser);
        if (constant_tag_is_wide(tag) && i + 1 == count)
            return parser_fail(parser, "Invalid constant pool entry %u", i);
        if (!read_constant(parser, tag, &constants[i], batch))
            return false;
        tags[i] = tag;
        i += constant_tag_is_wide(tag);
    }
    return true;
}

static bool check_link(Parser *parser, uint16_t index, ConstantTag tag)
{
    return constant_is(parser->file, index, tag) || parser_fail(parser, "Invalid constant pool index %u", index);
}

static bool check_method_handle_link(Parser *parser, uint32_t index, Constant handle)
{
    const ClassFile *file = parser->file;
    if (handle.first < REF_GET_FIELD || handle.first > REF_INVOKE_INTERFACE)
        return parser_fail(parser, "Bad method handle kind at constant pool index %u", index);
    if (handle.first <= REF_PUT_STATIC)
        return check_link(parser, handle.second, CONSTANT_FIELDREF);
    bool takes_either =
        (handle.first == REF_INVOKE_STATIC || handle.first == REF_INVOKE_SPECIAL) && file->major_version >= VERSION_8;
    bool is_interface = takes_either ? constant_is(file, handle.second, CONSTANT_INTERFACE_METHODREF)
                                     : handle.first == REF_INVOKE_INTERFACE;
    return check_link(parser, handle.second, is_interface ? CONSTANT_INTERFACE_METHODREF : CONSTANT_METHODREF);
}

static bool check_links(Parser *parser, uint32_t index)
{
    Constant constant = parser->file->constants[index];
    switch (parser->file->tags[index]) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        return check_link(parser, constant.first, CONSTANT_UTF8);
    case CONSTANT_FIELDREF ... CONSTANT_INTERFACE_METHODREF:
        return check_link(parser, constant.first, CONSTANT_CLASS) &&
               check_link(parser, constant.second, CONSTANT_NAME_AND_TYPE);
    case CONSTANT_NAME_AND_TYPE:
        return check_link(parser, constant.first, CONSTANT_UTF8) && check_link(parser, constant.second, CONSTANT_UTF8);
    case CONSTANT_METHOD_HANDLE:
        return check_method_handle_link(parser, index, constant);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        parser->bootstrap_methods_needed = MAX(parser->bootstrap_methods_needed, constant.first + 1U);
        return check_link(parser, constant.second, CONSTANT_NAME_AND_TYPE);
    default:
        return true;
    }
}

/* The NameAndType entry has its own turn, which leaves only its kind to check. */
static bool check_member_text(Parser *parser, uint32_t index)
{
    const ClassFile *file = parser->file;
    ConstantTag tag = file->tags[index];
    const Symbol *name = constant_member_name(file, index), *descriptor = constant_member_descriptor(file, index);
    bool is_field = tag == CONSTANT_FIELDREF || tag == CONSTANT_DYNAMIC;
    if (is_field == (descriptor->chars[0] == '('))
        return fail_descriptor(parser, is_field ? "Field" : "Method", name, descriptor);
    if (tag == CONSTANT_METHODREF && name->chars[0] == '<' && name != SYMBOL("<init>"))
        return parser_fail(parser, "Bad method name at constant pool index %u",
                           file->constants[file->constants[index].second].first);
    return true;
}

static bool check_method_handle_text(Parser *parser, Constant handle)
{
    if (handle.first <= REF_PUT_STATIC)
        return true;
    const ClassFile *file = parser->file;
    const Symbol *name = constant_member_name(file, handle.second);
    bool is_new = handle.first == REF_NEW_INVOKE_SPECIAL;
    return (is_new ? name == SYMBOL("<init>") : name->chars[0] != '<') ||
           parser_fail(parser, "Bad %s name at constant pool index %u", is_new ? "constructor" : "method",
                       file->constants[file->constants[handle.second].second].first);
}

static bool check_text(Parser *parser, uint32_t index)
{
    const ClassFile *file = parser->file;
    switch (file->tags[index]) {
    case CONSTANT_CLASS:
        return syntax_is_class_name(constant_text(file, index)->chars) ||
               parser_fail(parser, "Illegal class name \"%s\"", constant_text(file, index)->chars);
    case CONSTANT_NAME_AND_TYPE: {
        const Symbol *name = constant_text(file, index);
        const Symbol *descriptor = constant_utf8(file, file->constants[index].second);
        return (descriptor->chars[0] == '(' ? check_method_syntax : check_field_syntax)(parser, name, descriptor);
    }
    case CONSTANT_FIELDREF ... CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return check_member_text(parser, index);
    case CONSTANT_METHOD_HANDLE:
        return check_method_handle_text(parser, file->constants[index]);
    case CONSTANT_METHOD_TYPE:
        return syntax_is_method_descriptor(constant_text(file, index)->chars) ||
               fail_descriptor(parser, "Method", SYMBOL(""), constant_text(file, index));
    default:
        return true;
    }
}

bool parse_constants(Parser *parser)
{
    enum { SHORTEST_ENTRY_BYTES = 3 };
    ClassFile *file = parser->file;
    uint32_t count = parse_u16(parser);
    if (!count)
        return parser_fail(parser, "Illegal constant pool size 0");
    if (!parser_has(parser, (size_t)(count - 1) * SHORTEST_ENTRY_BYTES))
        return false;
    Constant *constants = ARENA_NEW(parser->arena, Constant, count);
    uint8_t *tags = ARENA_NEW(parser->arena, uint8_t, count);
    file->constants = constants;
    file->tags = tags;
    file->constant_count = (uint16_t)count;
    SymbolBatch batch;
    batch.count = 0;
    bool is_read = read_constants(parser, constants, tags, count, &batch);
    symbol_batch_flush(&batch); /* after a failure too: class_file_release expects a symbol for each tag */
    if (!is_read)
        return false;
    for (uint32_t i = 1; i < count; i++) {
        if (!check_links(parser, i))
            return false;
    }
    for (uint32_t i = 1; i < count && !parser->options.is_trusted; i++) {
        if (!check_text(parser, i))
            return false;
    }
    return true;
}
