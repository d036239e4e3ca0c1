/* parse_class_attributes.c: the attributes of a class itself (JVMS 4.7). */
#include "base/map.h"
#include "base/memory.h"
#include "classfile/parser.h"
#include <string.h>

/* Whether following the outer classes from some entry goes round for ever. `by_name` maps a class to its entry. */
static bool has_nesting_cycle(const ClassFile *file, const Map *by_name)
{
    AUTO_FREE uint16_t *reached_by = mem_alloc_zeroed(file->inner_class_count, sizeof(uint16_t));
    for (uint32_t walk = 1; walk <= file->inner_class_count; walk++) {
        const InnerClass *entry = &file->inner_classes[walk - 1];
        while (entry && !reached_by[entry - file->inner_classes]) {
            reached_by[entry - file->inner_classes] = (uint16_t)walk;
            entry = entry->outer_class ? map_get(by_name, constant_text(file, entry->outer_class)) : nullptr;
        }
        if (entry && reached_by[entry - file->inner_classes] == walk)
            return true;
    }
    return false;
}

/* As in HotSpot, a repeated entry is an error, while entries that contradict each other make the attribute void. */
static void check_nesting(Parser *parser)
{
    ClassFile *file = parser->file;
    Map by_name __attribute__((cleanup(map_free))) = {};
    bool is_void = false;
    for (uint32_t i = 0; i < file->inner_class_count && !is_void; i++) {
        const InnerClass *entry = &file->inner_classes[i];
        const Symbol *name = constant_text(file, entry->inner_class);
        const InnerClass *earlier = map_get(&by_name, name);
        if (earlier && file->major_version >= VERSION_5 && memcmp(earlier, entry, sizeof *entry) == 0)
            parser_fail(parser, "Duplicate entry in InnerClasses attribute");
        is_void = earlier;
        map_put(&by_name, name, (void *)entry);
    }
    if (is_void || has_nesting_cycle(file, &by_name))
        file->inner_class_count = 0;
}

static void parse_inner_classes(Parser *parser)
{
    ClassFile *file = parser->file;
    file->inner_class_count = parse_count(parser, 8);
    InnerClass *entries = ARENA_NEW(parser->arena, InnerClass, file->inner_class_count);
    file->inner_classes = entries;
    for (uint32_t i = 0; i < file->inner_class_count; i++) {
        InnerClass *entry = &entries[i];
        entry->inner_class = parse_index(parser, CONSTANT_CLASS, "inner_class_info_index");
        entry->outer_class = parse_optional_index(parser, CONSTANT_CLASS, "outer_class_info_index");
        if (entry->outer_class && constant_text(file, entry->outer_class)->chars[0] == '[')
            parser_fail(parser, "Outer class is an array class");
        entry->name = parse_optional_index(parser, CONSTANT_UTF8, "inner_name_index");
        if (entry->inner_class == entry->outer_class)
            parser_fail(parser, "Class is both outer and inner class");
        entry->access = parse_class_access(parser, true);
    }
    if (file->inner_class_count && !parser->options.is_trusted && parser_is_ok(parser))
        check_nesting(parser);
}

/* JVMS table 4.4-C. */
static bool is_loadable(const ClassFile *file, uint16_t index)
{
    ConstantTag tag = index < file->constant_count ? file->tags[index] : CONSTANT_NONE;
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static void parse_bootstrap_methods(Parser *parser)
{
    ClassFile *file = parser->file;
    file->bootstrap_method_count = parse_count(parser, 4);
    if (file->bootstrap_method_count < parser->bootstrap_methods_needed)
        parser_fail(parser, "Short length on BootstrapMethods");
    BootstrapMethod *methods = ARENA_NEW(parser->arena, BootstrapMethod, file->bootstrap_method_count);
    file->bootstrap_methods = methods;
    for (uint32_t i = 0; i < file->bootstrap_method_count && parser_is_ok(parser); i++) {
        methods[i].method_handle = parse_index(parser, CONSTANT_METHOD_HANDLE, "bootstrap method");
        methods[i].argument_count = parse_count(parser, 2);
        uint16_t *arguments = ARENA_NEW(parser->arena, uint16_t, methods[i].argument_count);
        methods[i].arguments = arguments;
        for (uint32_t j = 0; j < methods[i].argument_count; j++) {
            arguments[j] = parse_u16(parser);
            if (!is_loadable(file, arguments[j]))
                parser_fail(parser, "argument_index %u has bad constant type", arguments[j]);
        }
    }
}

static bool parse_class_attribute(Parser *parser, AttributeKind kind, void *owner)
{
    ClassFile *file = owner;
    switch (kind) {
    case ATTRIBUTE_SourceFile:
        file->source_file = parse_utf8(parser, "SourceFile attribute");
        return true;
    case ATTRIBUTE_InnerClasses:
        parse_inner_classes(parser);
        /* Old compilers padded this attribute. */
        return file->major_version >= VERSION_5;
    case ATTRIBUTE_EnclosingMethod:
        file->enclosing_class = parse_index(parser, CONSTANT_CLASS, "enclosing class");
        file->enclosing_method = parse_optional_index(parser, CONSTANT_NAME_AND_TYPE, "enclosing method");
        return true;
    case ATTRIBUTE_BootstrapMethods:
        parse_bootstrap_methods(parser);
        return true;
    case ATTRIBUTE_NestHost:
        file->nest_host = parse_index(parser, CONSTANT_CLASS, "nest host");
        return true;
    case ATTRIBUTE_NestMembers:
        file->nest_members = parse_class_list(parser, "nest member");
        return true;
    case ATTRIBUTE_Record:
        parse_record_components(parser);
        return true;
    case ATTRIBUTE_PermittedSubclasses:
        if (file->access & ACC_FINAL)
            parser_raise(parser, CLASS_FORMAT_ERROR, "PermittedSubclasses attribute in final class file %s",
                         parser->class_name);
        file->permitted_subclasses = parse_class_list(parser, "permitted subclass");
        return true;
    default:
        return false;
    }
}

bool parse_class_attributes(Parser *parser)
{
    ClassFile *file = parser->file;
    file->attributes = parse_attributes(parser, IN_CLASS, parse_class_attribute, file, &file->vm_annotations).data;
    if (file->nest_host && file->nest_members.items)
        return parser_fail(parser, "Conflicting NestHost and NestMembers attributes");
    if (file->bootstrap_method_count < parser->bootstrap_methods_needed)
        return parser_fail(parser, "Missing BootstrapMethods attribute");
    return parser_is_ok(parser);
}
