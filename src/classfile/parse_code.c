/* parse_code.c: the Code attribute and its debug tables (JVMS 4.7.3, 4.7.12 to 4.7.14). The instructions and the
 * StackMapTable are the verifier's to check. */
#include "base/map.h"
#include "classfile/parser.h"

static void parse_handlers(Parser *parser, Bytecode *bytecode)
{
    bytecode->handler_count = parse_count(parser, 8);
    if (!bytecode->handler_count)
        return;
    ExceptionHandler *handlers = ARENA_NEW(parser->arena, ExceptionHandler, bytecode->handler_count);
    bytecode->handlers = handlers;
    for (ExceptionHandler *handler = handlers; handler < handlers + bytecode->handler_count; handler++) {
        handler->start_pc = parse_u16(parser);
        handler->end_pc = parse_u16(parser);
        handler->handler_pc = parse_u16(parser);
        handler->catch_type = parse_u16(parser);
        if (handler->start_pc >= handler->end_pc || handler->end_pc > bytecode->length)
            parser_fail(parser, "Illegal exception table range");
        if (handler->handler_pc >= bytecode->length)
            parser_fail(parser, "Illegal exception table handler");
        if (handler->catch_type && !constant_is(parser->file, handler->catch_type, CONSTANT_CLASS))
            parser_fail(parser, "Catch type in exception table has bad constant type");
    }
}

static bool parse_code_attribute(Parser *parser, AttributeKind kind, void *owner)
{
    if (kind == ATTRIBUTE_StackMapTable) {
        ((Bytecode *)owner)->stack_map = parser->at - sizeof(uint32_t);
        return false;
    }
    size_t row_bytes = kind == ATTRIBUTE_LineNumberTable ? LINE_ROW_BYTES : VARIABLE_ROW_BYTES;
    parse_bytes(parser, parse_u16(parser) * row_bytes);
    return true;
}

static bool check_lines(Parser *parser, const Bytecode *bytecode)
{
    DebugRows rows = debug_rows(parser->file, bytecode, ATTRIBUTE_LineNumberTable);
    for (const uint8_t *row; (row = debug_rows_next(&rows));) {
        if (read_u16(row) >= bytecode->length)
            return parser_fail(parser, "Invalid pc in LineNumberTable");
    }
    return true;
}

static bool check_variable(Parser *parser, const Bytecode *bytecode, AttributeKind kind, LocalVariable variable)
{
    const ClassFile *file = parser->file;
    const char *table = attribute_rules[kind].name;
    if (variable.start_pc >= bytecode->length)
        return parser_fail(parser, "Invalid start_pc %u in %s", variable.start_pc, table);
    if (variable.length > bytecode->length - variable.start_pc)
        return parser_fail(parser, "Invalid length %u in %s", variable.length, table);
    if (!constant_is(file, variable.name, CONSTANT_UTF8))
        return parser_fail(parser, "Name index %u in %s has bad constant type", variable.name, table);
    if (!constant_is(file, variable.descriptor, CONSTANT_UTF8))
        return parser_fail(parser, "Signature index %u in %s has bad constant type", variable.descriptor, table);
    const Symbol *descriptor =
        kind == ATTRIBUTE_LocalVariableTable ? constant_utf8(file, variable.descriptor) : nullptr;
    if (!check_field_syntax(parser, constant_utf8(file, variable.name), descriptor))
        return false;
    bool is_wide = descriptor && (descriptor->chars[0] == 'J' || descriptor->chars[0] == 'D');
    return variable.index + is_wide < bytecode->max_locals ||
           parser_fail(parser, "Invalid index %u in %s", variable.index, table);
}

/* `seen` maps each variable to the rule of the last kind of table that described it. */
static bool check_variables(Parser *parser, const Bytecode *bytecode, AttributeKind kind, Map *seen)
{
    DebugRows rows = debug_rows(parser->file, bytecode, kind);
    for (const uint8_t *row; (row = debug_rows_next(&rows));) {
        LocalVariable variable = local_variable_of(row);
        if (!check_variable(parser, bytecode, kind, variable))
            return false;
        bool is_type_table = kind == ATTRIBUTE_LocalVariableTypeTable;
        if (parser->file->major_version < VERSION_5 || (is_type_table && !seen->count))
            continue;
        const char *name = constant_utf8(parser->file, variable.name)->chars;
        const void *key = (void *)((uintptr_t)read_u32(row) << 32 | (uintptr_t)variable.name << 16 | variable.index);
        const AttributeRule *earlier = map_get(seen, key), *rule = &attribute_rules[kind];
        if (earlier == rule)
            return parser_fail(parser, "Duplicated %s attribute entry for '%s'", rule->name, name);
        if (is_type_table && !earlier)
            return parser_raise(parser, CLASS_FORMAT_ERROR,
                                "LVTT entry for '%s' in class file %s does not match any LVT entry", name,
                                parser->class_name);
        map_put(seen, key, (void *)rule);
    }
    return true;
}

static bool check_debug_tables(Parser *parser, const Bytecode *bytecode)
{
    Map seen __attribute__((cleanup(map_free))) = {};
    return check_lines(parser, bytecode) && check_variables(parser, bytecode, ATTRIBUTE_LocalVariableTable, &seen) &&
           check_variables(parser, bytecode, ATTRIBUTE_LocalVariableTypeTable, &seen);
}

const Bytecode *parse_code(Parser *parser, uint32_t argument_slots)
{
    Bytecode *bytecode = ARENA_NEW(parser->arena, Bytecode, 1);
    bytecode->max_stack = parse_u16(parser);
    bytecode->max_locals = parse_u16(parser);
    bytecode->length = parse_u32(parser);
    if (argument_slots > bytecode->max_locals)
        parser_fail(parser, "Arguments can't fit into locals");
    if (!bytecode->length || bytecode->length > UINT16_MAX)
        parser_fail(parser, "Invalid method Code length %u", bytecode->length);
    bytecode->code = parse_bytes(parser, bytecode->length);
    parse_handlers(parser, bytecode);
    uint16_t no_annotations = 0;
    bytecode->attributes = parse_attributes(parser, IN_CODE, parse_code_attribute, bytecode, &no_annotations);
    if (!parser->options.is_trusted && parser_is_ok(parser))
        check_debug_tables(parser, bytecode);
    return bytecode;
}
