/* parser.h: what the parts of class_file_parse share.
 * The first error is the one reported. Reading past the limit is an error that yields zeros, so a run of reads needs
 * no check of its own: zero is never a valid index. */
#ifndef TENURE_CLASSFILE_PARSER_H
#define TENURE_CLASSFILE_PARSER_H
#include "classfile/attribute.h"

typedef struct {
    const uint8_t *at, *limit; /* the limit is the end of the innermost attribute, or of the file */
    AttributeKind attribute;   /* that attribute */
    ClassFile *file;
    Arena *arena;
    ParseOptions options;
    const char *class_name; /* for messages */
    ClassError *error;
    uint32_t bootstrap_methods_needed;
    uint8_t module_tag; /* the last CONSTANT_MODULE or CONSTANT_PACKAGE seen */
} Parser;

/* All return false. The second raises a ClassFormatError that ends in "in class file NAME". */
COLD PRINTF_LIKE(3) bool parser_raise(Parser *parser, const char *error_class, const char *format, ...);
COLD PRINTF_LIKE(2) bool parser_fail(Parser *parser, const char *format, ...);
COLD bool parser_fail_length(Parser *parser);

static inline bool parser_is_ok(const Parser *parser)
{
    return LIKELY(!parser->error->error_class);
}

static inline bool parser_has(Parser *parser, size_t length)
{
    return LIKELY(length <= (size_t)(parser->limit - parser->at)) || parser_fail_length(parser);
}

/* NULL if that many bytes are not left. */
static inline const uint8_t *parse_bytes(Parser *parser, size_t length)
{
    if (!parser_has(parser, length))
        return nullptr;
    parser->at += length;
    return parser->at - length;
}

static inline uint8_t parse_u8(Parser *parser)
{
    const uint8_t *bytes = parse_bytes(parser, 1);
    return bytes ? *bytes : 0;
}

static inline uint16_t parse_u16(Parser *parser)
{
    const uint8_t *bytes = parse_bytes(parser, 2);
    return bytes ? read_u16(bytes) : 0;
}

static inline uint32_t parse_u32(Parser *parser)
{
    const uint8_t *bytes = parse_bytes(parser, 4);
    return bytes ? read_u32(bytes) : 0;
}

/* Reads the count of a table whose rows take at least `row_bytes`; 0 if they cannot all be there. */
static inline uint16_t parse_count(Parser *parser, size_t row_bytes)
{
    uint16_t count = parse_u16(parser);
    return parser_has(parser, count * row_bytes) ? count : 0;
}

/* Read a pool index that must name an entry with this tag; the second allows 0. `role` names it in the message. */
uint16_t parse_index(Parser *parser, ConstantTag tag, const char *role);
uint16_t parse_optional_index(Parser *parser, ConstantTag tag, const char *role);

/* NULL on failure. */
const Symbol *parse_utf8(Parser *parser, const char *role);

/* A counted list of Class entries. */
IndexList parse_class_list(Parser *parser, const char *role);

/* Reads the contents of one attribute of `owner`, up to the limit. False leaves them unread. */
typedef bool (*AttributeParser)(Parser *parser, AttributeKind kind, void *owner);

/* Reads an attributes table, and adds its VM_* marks to `vm_annotations`. `parse_one` may be NULL. */
Bytes parse_attributes(Parser *parser, AttributePlace place, AttributeParser parse_one, void *owner,
                       uint16_t *vm_annotations);

bool parse_constants(Parser *parser);
bool parse_fields(Parser *parser);
bool parse_methods(Parser *parser);
void parse_record_components(Parser *parser);
const Bytecode *parse_code(Parser *parser, uint32_t argument_slots);
bool parse_class_attributes(Parser *parser);

/* The name and descriptor of a declaration or a reference; a field's may be NULL. Trusted files pass unseen. */
bool check_field_syntax(Parser *parser, const Symbol *name, const Symbol *descriptor);
bool check_method_syntax(Parser *parser, const Symbol *name, const Symbol *descriptor);

/* Each reads or takes access flags, drops the bits that mean nothing, and checks the rest. */
uint16_t parse_class_access(Parser *parser, bool is_inner);
uint16_t check_field_access(Parser *parser, uint16_t access);
uint16_t check_method_access(Parser *parser, uint16_t access, const Symbol *name);
#endif
