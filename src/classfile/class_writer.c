/* class_writer.c: see class_writer.h. */
#include "classfile/class_writer.h"

enum { SAME_FRAME_EXTENDED = 251 };

/* Big-endian. */
static void put(Text *text, uint64_t value, size_t size_bytes)
{
    uint64_t swapped = __builtin_bswap64(value);
    text_append_bytes(text, (const char *)(&swapped + 1) - size_bytes, size_bytes);
}

static void put_u16(ClassWriter *w, Text *text, size_t value)
{
    w->is_too_large |= value > UINT16_MAX;
    put(text, value, 2);
}

static void put_text(Text *text, const Text *part)
{
    text_append_bytes(text, text_chars(part), part->length);
}

static void put_list(ClassWriter *w, Text *text, const WrittenList *list)
{
    put_u16(w, text, list->count);
    put_text(text, &list->bytes);
}

void class_writer_free(ClassWriter *w)
{
    Text *texts[] = {&w->constants.bytes, &w->fields.bytes, &w->methods.bytes, &w->code, &w->frames.bytes, &w->file};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
}

/* ---- Constants. Each function returns the index. */

static uint32_t add_constant(ClassWriter *w, ConstantTag tag, uint64_t contents, size_t size_bytes)
{
    put(&w->constants.bytes, tag, 1);
    put(&w->constants.bytes, contents, size_bytes);
    return ++w->constants.count;
}

static uint32_t add_utf8(ClassWriter *w, const char *chars)
{
    size_t length = strlen(chars);
    w->is_too_large |= length > UINT16_MAX;
    uint32_t index = add_constant(w, CONSTANT_UTF8, length, 2);
    text_append(&w->constants.bytes, chars);
    return index;
}

static uint32_t add_named(ClassWriter *w, ConstantTag tag, const char *chars)
{
    return add_constant(w, tag, add_utf8(w, chars), 2);
}

static uint32_t add_member(ClassWriter *w, ConstantTag tag, const char *class_name, const char *name,
                           const char *descriptor)
{
    uint32_t holder = add_named(w, CONSTANT_CLASS, class_name), name_index = add_utf8(w, name);
    uint32_t name_and_type = add_constant(w, CONSTANT_NAME_AND_TYPE, name_index << 16 | add_utf8(w, descriptor), 4);
    return add_constant(w, tag, holder << 16 | name_and_type, 4);
}

/* ---- Instructions */

static void write_with_operand(ClassWriter *w, Opcode opcode, uint64_t operand)
{
    put(&w->code, opcode, 1);
    put(&w->code, operand, bytecode_info[opcode].length - 1U);
}

/* The opcodes of a family stand in the order int, long, float, double, reference, and then void for return. */
static Opcode of_type(Opcode for_int, BasicType type)
{
    static const uint8_t distances[TYPE_COUNT] = {
        [TYPE_LONG] = 1, [TYPE_FLOAT] = 2, [TYPE_DOUBLE] = 3, [TYPE_REFERENCE] = 4, [TYPE_VOID] = 5};
    return for_int + distances[type];
}

void write_op(ClassWriter *w, Opcode opcode)
{
    put(&w->code, opcode, 1);
}

void write_load(ClassWriter *w, BasicType type, uint32_t slot)
{
    write_with_operand(w, of_type(BC_ILOAD, type), slot);
}

void write_store(ClassWriter *w, BasicType type, uint32_t slot)
{
    write_with_operand(w, of_type(BC_ISTORE, type), slot);
}

void write_return(ClassWriter *w, BasicType type)
{
    write_op(w, of_type(BC_IRETURN, type));
}

void write_short(ClassWriter *w, int16_t value)
{
    write_with_operand(w, BC_SIPUSH, (uint16_t)value);
}

void write_long(ClassWriter *w, int64_t value)
{
    write_with_operand(w, BC_LDC2_W, add_constant(w, CONSTANT_LONG, (uint64_t)value, 8));
    w->constants.count++;
}

void write_string(ClassWriter *w, const char *chars)
{
    write_with_operand(w, BC_LDC_W, add_named(w, CONSTANT_STRING, chars));
}

void write_class_op(ClassWriter *w, Opcode opcode, const char *class_name)
{
    write_with_operand(w, opcode, add_named(w, CONSTANT_CLASS, class_name));
}

void write_member_op(ClassWriter *w, Opcode opcode, const char *class_name, const char *name, const char *descriptor,
                     ...)
{
    TEXT(formatted);
    va_list arguments;
    va_start(arguments, descriptor);
    text_vprintf(&formatted, descriptor, arguments);
    va_end(arguments);
    ConstantTag tag = opcode <= BC_PUTFIELD ? CONSTANT_FIELDREF : CONSTANT_METHODREF;
    write_with_operand(w, opcode, add_member(w, tag, class_name, name, text_chars(&formatted)));
}

void write_interface_call(ClassWriter *w, Opcode opcode, const char *class_name, const char *name,
                          const char *descriptor)
{
    uint32_t index = add_member(w, CONSTANT_INTERFACE_METHODREF, class_name, name, descriptor);
    uint32_t slots = descriptor_parameter_slots(descriptor) + 1;
    write_with_operand(w, opcode, opcode == BC_INVOKEINTERFACE ? index << 16 | slots << 8 : index);
}

void write_return_unless(ClassWriter *w, Opcode branch, bool result)
{
    write_with_operand(w, branch, bytecode_info[branch].length + 2U);
    write_op(w, BC_ICONST_0 + result);
    write_op(w, BC_IRETURN);
    put(&w->frames.bytes, SAME_FRAME_EXTENDED, 1);
    put_u16(w, &w->frames.bytes, w->code.length - w->after_last_frame);
    w->frames.count++;
    w->after_last_frame = w->code.length + 1;
}

/* ---- Members, and the class */

static void add_declaration(ClassWriter *w, WrittenList *list, uint16_t access, const char *name,
                            const char *descriptor, uint32_t attribute_count)
{
    put(&list->bytes, access, 2);
    put(&list->bytes, add_utf8(w, name), 2);
    put(&list->bytes, add_utf8(w, descriptor), 2);
    put(&list->bytes, attribute_count, 2);
    list->count++;
}

static void put_attribute(ClassWriter *w, Text *text, const char *name, const Text *contents)
{
    put(text, add_utf8(w, name), 2);
    put(text, contents->length, 4);
    put_text(text, contents);
}

void class_writer_end_method(ClassWriter *w, uint16_t access, const char *name, const char *descriptor,
                             uint32_t max_stack)
{
    TEXT(code);
    put(&code, max_stack, 2);
    put(&code, descriptor_parameter_slots(descriptor) + !(access & ACC_STATIC) + SPARE_LOCALS, 2);
    put(&code, 0, 2); /* the top of the code's length */
    put_u16(w, &code, w->code.length);
    put_text(&code, &w->code);
    put(&code, 0, 2); /* handlers */
    put(&code, w->frames.count > 0, 2);
    if (w->frames.count) {
        TEXT(table);
        put_list(w, &table, &w->frames);
        put_attribute(w, &code, "StackMapTable", &table);
    }
    add_declaration(w, &w->methods, access, name, descriptor, 1);
    put_attribute(w, &w->methods.bytes, "Code", &code);
    text_free(&w->code);
    text_free(&w->frames.bytes);
    w->frames.count = w->after_last_frame = 0;
}

void class_writer_add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor)
{
    add_declaration(w, &w->fields, access, name, descriptor, 0);
}

Bytes class_writer_finish(ClassWriter *w, const char *name, const char *const *interfaces)
{
    TEXT(rest);
    put(&rest, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC, 2);
    put(&rest, add_named(w, CONSTANT_CLASS, name), 2);
    put(&rest, add_named(w, CONSTANT_CLASS, "java/lang/Object"), 2);
    uint32_t interface_count = 0;
    while (interfaces[interface_count])
        interface_count++;
    put(&rest, interface_count, 2);
    for (uint32_t i = 0; i < interface_count; i++)
        put(&rest, add_named(w, CONSTANT_CLASS, interfaces[i]), 2);
    put_list(w, &rest, &w->fields);
    put_list(w, &rest, &w->methods);
    put(&rest, 0, 2); /* attributes */

    put(&w->file, 0xCAFEBABE, 4);
    put(&w->file, VERSION_17, 4);
    put_u16(w, &w->file, w->constants.count + 1);
    put_text(&w->file, &w->constants.bytes);
    put_text(&w->file, &rest);
    return w->is_too_large ? (Bytes){} : (Bytes){(const uint8_t *)w->file.chars, (uint32_t)w->file.length};
}

/* ---- A parsed file, as it was */

static void put_constant(Text *text, const ClassFile *file, uint32_t index)
{
    ConstantTag tag = file->tags[index];
    put(text, tag, 1);
    if (tag == CONSTANT_UTF8) {
        const Symbol *symbol = constant_utf8(file, index);
        put(text, symbol->length, 2);
        text_append_bytes(text, symbol->chars, symbol->length);
    } else if (tag <= CONSTANT_DOUBLE) {
        put(text, constant_number(file, index), 4 << constant_tag_is_wide(tag));
    } else {
        put(text, file->constants[index].first, tag == CONSTANT_METHOD_HANDLE ? 1 : 2);
        if (tag != CONSTANT_CLASS && tag != CONSTANT_STRING && tag != CONSTANT_METHOD_TYPE)
            put(text, file->constants[index].second, 2);
    }
}

Bytes class_file_bytes(Arena *arena, const ClassFile *file)
{
    TEXT(text);
    put(&text, 0xCAFEBABE, 4);
    put(&text, file->minor_version, 2);
    put(&text, file->major_version, 2);
    put(&text, file->constant_count, 2);
    for (uint32_t i = 1; i < file->constant_count; i += 1 + constant_tag_is_wide(file->tags[i]))
        put_constant(&text, file, i);
    text_append_bytes(&text, (const char *)file->rest.data, file->rest.length);
    return (Bytes){arena_copy(arena, text.chars, text.length), (uint32_t)text.length};
}
