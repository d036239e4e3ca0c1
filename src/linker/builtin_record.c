/* builtin_record.c: a record's equals, hashCode and toString, which read the fields in the order that
 * java.lang.runtime.ObjectMethods does. */
#include "base/memory.h"
#include "linker/access.h"
#include "linker/builtin_site.h"
#include "linker/resolve.h"
#include "runtime/box.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

#define BUILDER "java/lang/StringBuilder"
#define OBJECTS "java/util/Objects"

enum { FIRST_GETTER = 2, MAX_STACK = 4, USUAL_VALUE_CHARS = 12 };

typedef struct {
    const Class *cls;
    const char *names; /* with semicolons between them */
    uint32_t count;
    const Field *fields[MAX_SITE_SLOTS];
} Record;

MAY_GC THROWS static bool is_own_class(Thread *t, const BuiltinSite *site, uint32_t index)
{
    return index && resolve_class(t, site->pool, index) == site->pool->holder;
}

MAY_GC THROWS static const Field *resolve_getter(Thread *t, const BuiltinSite *site, uint32_t index)
{
    const ClassFile *file = site->pool->file;
    Constant handle = file->constants[index];
    if (!index || handle.first != REF_GET_FIELD || !is_own_class(t, site, file->constants[handle.second].first))
        return nullptr;
    const Symbol *descriptor = constant_member_descriptor(file, handle.second);
    const Field *field =
        class_declared_field(site->pool->holder, constant_member_name(file, handle.second), descriptor);
    return field && !field_is_static(field) && class_resolve_descriptor(t, site->pool->holder, descriptor->chars)
               ? field
               : nullptr;
}

MAY_GC THROWS static bool read_record(Thread *t, const BuiltinSite *site, Record *record)
{
    uint32_t names = site_argument(site, 1, CONSTANT_STRING);
    if (!names || site->arguments.count > FIRST_GETTER + MAX_SITE_SLOTS ||
        !is_own_class(t, site, site_argument(site, 0, CONSTANT_CLASS)))
        return false;
    record->cls = site->pool->holder;
    record->names = constant_text(site->pool->file, names)->chars;
    record->count = site->arguments.count - FIRST_GETTER;
    for (uint32_t i = 0; i < record->count; i++)
        if (!(record->fields[i] =
                  resolve_getter(t, site, site_argument(site, FIRST_GETTER + i, CONSTANT_METHOD_HANDLE))))
            return false;
    return true;
}

/* Of the first argument, or of the second, which is only an Object to the verifier. */
static void write_field(ClassWriter *w, const Field *field, uint32_t slot)
{
    write_load(w, TYPE_REFERENCE, slot);
    if (slot)
        write_class_op(w, BC_CHECKCAST, field->holder->name->chars);
    write_member_op(w, BC_GETFIELD, field->holder->name->chars, field->info->name->chars, "%s",
                    field->info->descriptor->chars);
}

/* Calls the static method that the type's box, or Objects, has for one value or for two. */
static void write_library_call(ClassWriter *w, const Field *field, const char *name, bool takes_two, const char *result)
{
    bool is_reference = field->type == TYPE_REFERENCE;
    const char *type = is_reference ? OBJECT_TYPE : field->info->descriptor->chars;
    write_member_op(w, BC_INVOKESTATIC, is_reference ? OBJECTS : box_class_name(field->type), name, "(%s%s)%s", type,
                    takes_two ? type : "", result);
}

static void write_equals(ClassWriter *w, const Record *record)
{
    write_load(w, TYPE_REFERENCE, 0);
    write_load(w, TYPE_REFERENCE, 1);
    write_return_unless(w, BC_IF_ACMPNE, true);
    write_load(w, TYPE_REFERENCE, 1);
    write_class_op(w, BC_INSTANCEOF, record->cls->name->chars);
    write_return_unless(w, BC_IFNE, false);
    for (uint32_t i = record->count; i--;) {
        const Field *field = record->fields[i];
        write_field(w, field, 0);
        write_field(w, field, 1);
        Opcode when_equal = BC_IFEQ;
        if (field->type == TYPE_REFERENCE) {
            write_library_call(w, field, "equals", true, "Z");
            when_equal = BC_IFNE;
        } else if (field->type == TYPE_FLOAT || field->type == TYPE_DOUBLE) {
            write_library_call(w, field, "compare", true, "I");
        } else if (field->type == TYPE_LONG) {
            write_op(w, BC_LCMP);
        } else {
            when_equal = BC_IF_ICMPEQ;
        }
        write_return_unless(w, when_equal, false);
    }
    write_short(w, true);
}

static void write_hash_code(ClassWriter *w, const Record *record)
{
    write_short(w, 0);
    for (uint32_t i = 0; i < record->count; i++) {
        write_short(w, 31);
        write_op(w, BC_IMUL);
        write_field(w, record->fields[i], 0);
        write_library_call(w, record->fields[i], "hashCode", false, "I");
        write_op(w, BC_IADD);
    }
}

static void write_append(ClassWriter *w, const char *type)
{
    write_member_op(w, BC_INVOKEVIRTUAL, BUILDER, "append", "(%s)L" BUILDER ";", type);
}

/* Appends the text that has gathered, and empties it. */
static void write_text(ClassWriter *w, Text *text)
{
    write_string(w, text->chars);
    write_append(w, STRING_TYPE);
    text_free(text);
}

MAY_GC THROWS static bool write_to_string(Thread *t, ClassWriter *w, const Record *record)
{
    Slot name =
        call_named(t, known.Class, SYMBOL("getSimpleName"), SYMBOL("()" STRING_TYPE), (Handle){record->cls->mirror});
    if (exception_pending(t))
        return false;
    AUTO_FREE char *simple_name = string_to_utf8(ref_decode(name.ref));
    TEXT(text);
    text_printf(&text, "%s[", simple_name);
    write_class_op(w, BC_NEW, BUILDER);
    write_op(w, BC_DUP);
    write_short(w, (int16_t)MIN(text.length + strlen(record->names) + USUAL_VALUE_CHARS * record->count, INT16_MAX));
    write_member_op(w, BC_INVOKESPECIAL, BUILDER, "<init>", "(I)V");
    const char *names = record->names;
    for (uint32_t i = 0; i < record->count; i++) {
        int length = (int)strcspn(names, ";");
        if (!length)
            return false;
        text_printf(&text, "%s%.*s=", i ? ", " : "", length, names);
        names += length + (names[length] == ';');
        write_text(w, &text);
        const Field *field = record->fields[i];
        write_field(w, field, 0);
        write_append(w, field->type == TYPE_REFERENCE                           ? OBJECT_TYPE
                        : field->type == TYPE_BYTE || field->type == TYPE_SHORT ? "I"
                                                                                : field->info->descriptor->chars);
    }
    text_append(&text, "]");
    write_text(w, &text);
    write_member_op(w, BC_INVOKEVIRTUAL, BUILDER, "toString", "()" STRING_TYPE);
    return !*names;
}

static bool site_is(const BuiltinSite *site, const char *name, const Class *other_parameter, const Class *result)
{
    const MethodType *type = &site->type;
    return strcmp(site->name->chars, name) == 0 && type->result == result && type->count == 1U + !!other_parameter &&
           type->parameters[0] == site->pool->holder && (!other_parameter || type->parameters[1] == other_parameter);
}

MAY_GC THROWS const CallLink *builtin_record_link(Thread *t, const BuiltinSite *site)
{
    Record record;
    if (!read_record(t, site, &record))
        return nullptr;
    CLASS_WRITER(w);
    if (site_is(site, "equals", known.Object, known.primitive[TYPE_BOOLEAN]))
        write_equals(&w, &record);
    else if (site_is(site, "hashCode", nullptr, known.primitive[TYPE_INT]))
        write_hash_code(&w, &record);
    else if (!site_is(site, "toString", nullptr, known.String) || !write_to_string(t, &w, &record))
        return nullptr;
    write_return(&w, site->type.result->basic_type);
    site_end_target(&w, site->type.descriptor, MAX_STACK);
    TEXT(name);
    text_printf(&name, "%s$$Record", record.cls->name->chars);
    return site_define(t, site, name.chars, class_writer_finish(&w, name.chars, (const char *[]){nullptr}), true);
}
