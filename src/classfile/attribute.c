/* attribute.c: reads the attributes that stay in a parsed file's bytes. */
#include "classfile/attribute.h"
#include "base/atomics.h"

#define AS_ATTRIBUTE_RULE(name, version, places, may_repeat) {#name, version, places, may_repeat},
const AttributeRule attribute_rules[ATTRIBUTE_UNKNOWN] = {ATTRIBUTES(AS_ATTRIBUTE_RULE)};

enum { ATTRIBUTE_HEADER_BYTES = 6 };

static const Symbol *attribute_name(AttributeKind kind)
{
    static const Symbol *names[ATTRIBUTE_UNKNOWN];
    const Symbol *name = atomic_load_pointer(&names[kind]);
    if (UNLIKELY(!name)) {
        name = symbol_intern(attribute_rules[kind].name);
        atomic_store_pointer(&names[kind], name);
    }
    return name;
}

AttributeKind attribute_kind(const ClassFile *file, const Symbol *name)
{
    for (AttributeKind kind = 0; kind < ATTRIBUTE_UNKNOWN; kind++) {
        if (attribute_name(kind) == name)
            return file->major_version >= attribute_rules[kind].first_version ? kind : ATTRIBUTE_UNKNOWN;
    }
    return ATTRIBUTE_UNKNOWN;
}

/* The next attribute of this name from `*at` on, which moves past it. */
static Bytes find_next(const ClassFile *file, const uint8_t **at, const uint8_t *end, const Symbol *name)
{
    while (*at < end) {
        const uint8_t *header = *at;
        Bytes contents = {header + ATTRIBUTE_HEADER_BYTES, read_u32(header + 2)};
        *at = contents.data + contents.length;
        if (constant_utf8(file, read_u16(header)) == name)
            return contents;
    }
    return (Bytes){};
}

/* An attribute that the file's version does not know was never checked, and so counts as absent. */
Bytes attribute_find(const ClassFile *file, const uint8_t *attributes, const Symbol *name)
{
    if (!attributes || attribute_kind(file, name) == ATTRIBUTE_UNKNOWN)
        return (Bytes){};
    const uint8_t *at = attributes + 2, *end = at;
    for (uint32_t left = read_u16(attributes); left; left--)
        end += ATTRIBUTE_HEADER_BYTES + read_u32(end + 2);
    return find_next(file, &at, end, name);
}

DebugRows debug_rows(const ClassFile *file, const Bytecode *bytecode, AttributeKind kind)
{
    DebugRows rows = {.file = file,
                      .name = attribute_name(kind),
                      .row_bytes = kind == ATTRIBUTE_LineNumberTable ? LINE_ROW_BYTES : VARIABLE_ROW_BYTES};
    if (bytecode->attributes.data && file->major_version >= attribute_rules[kind].first_version) {
        rows.next_attribute = bytecode->attributes.data + 2;
        rows.attributes_end = bytecode->attributes.data + bytecode->attributes.length;
    }
    return rows;
}

const uint8_t *debug_rows_next(DebugRows *rows)
{
    while (rows->row == rows->rows_end) {
        Bytes table = find_next(rows->file, &rows->next_attribute, rows->attributes_end, rows->name);
        if (!table.data)
            return nullptr;
        rows->row = table.data + 2;
        rows->rows_end = table.data + table.length;
    }
    rows->row += rows->row_bytes;
    return rows->row - rows->row_bytes;
}

/* Rows come in any order. As in HotSpot, the first that starts at the PC wins, or else the last of the nearest. */
int bytecode_line_number(const ClassFile *file, const Bytecode *bytecode, uint32_t pc)
{
    int line = -1;
    uint32_t nearest = 0;
    DebugRows rows = debug_rows(file, bytecode, ATTRIBUTE_LineNumberTable);
    for (const uint8_t *row; (row = debug_rows_next(&rows));) {
        uint32_t start_pc = read_u16(row);
        if (start_pc == pc)
            return read_u16(row + 2);
        if (start_pc < pc && start_pc >= nearest) {
            nearest = start_pc;
            line = read_u16(row + 2);
        }
    }
    return line;
}

const Symbol *bytecode_local_name(const ClassFile *file, const Bytecode *bytecode, uint32_t pc, uint32_t local)
{
    DebugRows rows = debug_rows(file, bytecode, ATTRIBUTE_LocalVariableTable);
    for (const uint8_t *row; (row = debug_rows_next(&rows));) {
        LocalVariable variable = local_variable_of(row);
        if (variable.index == local && pc - variable.start_pc < variable.length &&
            constant_is(file, variable.name, CONSTANT_UTF8))
            return constant_utf8(file, variable.name);
    }
    return nullptr;
}

static uint16_t vm_mark(const Symbol *type)
{
    const struct {
        const Symbol *type;
        uint16_t mark;
    } marks[] = {
        {SYMBOL("Ljdk/internal/reflect/CallerSensitive;"), VM_CALLER_SENSITIVE},
        {SYMBOL("Ljdk/internal/vm/annotation/Hidden;"), VM_HIDDEN},
        {SYMBOL("Ljdk/internal/vm/annotation/Stable;"), VM_STABLE},
        {SYMBOL("Ljdk/internal/vm/annotation/ForceInline;"), VM_FORCE_INLINE},
        {SYMBOL("Ljdk/internal/vm/annotation/DontInline;"), VM_DONT_INLINE},
        {SYMBOL("Ljdk/internal/vm/annotation/Contended;"), VM_CONTENDED},
        {SYMBOL("Ljdk/internal/vm/annotation/ReservedStackAccess;"), VM_RESERVED_STACK_ACCESS},
        {SYMBOL("Ljava/lang/invoke/LambdaForm$Compiled;"), VM_COMPILED_LAMBDA_FORM},
        {SYMBOL("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"), VM_SCOPED},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (marks[i].type == type)
            return marks[i].mark;
    }
    return 0;
}

/* Skips the counted list of element values at `offset`, each after a name if `are_named` (JVMS 4.7.16.1). A list that
 * is malformed, or nested absurdly deep, ends beyond the bytes. */
static size_t skip_values(Bytes bytes, size_t offset, bool are_named, int depth)
{
    const size_t beyond = (size_t)bytes.length + 1;
    if (offset + 2 > bytes.length || depth > 64)
        return beyond;
    uint32_t count = read_u16(bytes.data + offset);
    for (offset += 2; count; count--) {
        offset += are_named ? 2 : 0;
        if (offset >= bytes.length)
            return beyond;
        uint8_t tag = bytes.data[offset++];
        if (tag == '@')
            offset = skip_values(bytes, offset + 2, true, depth + 1);
        else if (tag == '[')
            offset = skip_values(bytes, offset, false, depth + 1);
        else
            offset += tag == 'e' ? 4 : 2;
    }
    return offset;
}

uint16_t annotations_for_vm(const ClassFile *file, Bytes annotations)
{
    uint16_t marks = 0;
    uint32_t count = annotations.length >= 2 ? read_u16(annotations.data) : 0;
    for (size_t offset = 2; count && offset + 4 <= annotations.length; count--) {
        uint16_t type = read_u16(annotations.data + offset);
        if (constant_is(file, type, CONSTANT_UTF8))
            marks |= vm_mark(constant_utf8(file, type));
        offset = skip_values(annotations, offset + 2, true, 0);
    }
    return marks;
}
