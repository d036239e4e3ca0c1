/* builtin_concat.c: a concatenation as straight code over java.lang.StringConcatHelper: turn objects into strings, add
 * up the length, allocate once, and fill from the end. A cursor is a long with a length or index, and a coder above. */
#include "base/memory.h"
#include "linker/builtin_site.h"
#include "runtime/java_string.h"

#define HELPER "java/lang/StringConcatHelper"

enum { RECIPE_ARGUMENT = 1, RECIPE_CONSTANT = 2, MAX_STACK = 7 };

/* An argument, and the constant text before it. The last part has only text. */
typedef struct {
    const char *text;
    BasicType type;
    uint32_t slot;
} Part;

typedef struct {
    Text texts; /* each part's, with a NUL after it */
    Text descriptor;
    uint32_t argument_count, slot_count;
    Part parts[MAX_SITE_SLOTS + 1];
} Recipe;

static void recipe_free(Recipe *recipe)
{
    text_free(&recipe->texts);
    text_free(&recipe->descriptor);
}

/* The two tags are bytes of their own in modified UTF-8, and NUL never is. */
static bool split_texts(const BuiltinSite *site, Text *texts)
{
    const ClassFile *file = site->pool->file;
    uint32_t index = site_argument(site, 0, CONSTANT_STRING), used_count = 1, argument_count = 0;
    if (!index)
        return false;
    for (const char *at = constant_text(file, index)->chars; *at; at++) {
        argument_count += *at == RECIPE_ARGUMENT;
        if (*at != RECIPE_CONSTANT)
            text_append_bytes(texts, *at == RECIPE_ARGUMENT ? "" : at, 1);
        else if ((index = site_argument(site, used_count++, CONSTANT_STRING)))
            text_append(texts, constant_text(file, index)->chars);
        else
            return false;
    }
    return used_count == site->arguments.count && argument_count == site->type.count;
}

/* References are erased, since the class is the boot loader's. */
static void list_parts(const MethodType *type, Recipe *recipe)
{
    const char *text = text_chars(&recipe->texts);
    text_append(&recipe->descriptor, "(");
    for (uint32_t i = 0; i < type->count; i++, text += strlen(text) + 1) {
        BasicType erased = type->parameters[i]->basic_type;
        erased = erased == TYPE_BYTE || erased == TYPE_SHORT ? TYPE_INT : erased;
        recipe->parts[i] = (Part){text, erased, recipe->slot_count};
        recipe->slot_count += basic_type_info[erased].slots;
        if (erased == TYPE_REFERENCE)
            text_append(&recipe->descriptor, OBJECT_TYPE);
        else
            text_append_bytes(&recipe->descriptor, &basic_type_info[erased].letter, 1);
    }
    text_append(&recipe->descriptor, ")" STRING_TYPE);
    recipe->parts[type->count] = (Part){.text = text};
    recipe->argument_count = type->count;
}

static void write_string_of(ClassWriter *w, const Part *part)
{
    write_load(w, part->type, part->slot);
    if (part->type == TYPE_REFERENCE)
        write_member_op(w, BC_INVOKESTATIC, HELPER, "stringOf", "(" OBJECT_TYPE ")" STRING_TYPE);
    else
        write_member_op(w, BC_INVOKESTATIC, "java/lang/String", "valueOf", "(%c)" STRING_TYPE,
                        basic_type_info[part->type].letter);
}

/* A lone primitive, and two pieces that are strings or objects, each take one call. */
static bool write_short_form(ClassWriter *w, const Recipe *recipe)
{
    const Part *parts = recipe->parts;
    uint32_t pieces = recipe->argument_count, primitives = 0;
    for (uint32_t i = 0; i <= recipe->argument_count; i++) {
        pieces += *parts[i].text != '\0';
        primitives += i < recipe->argument_count && parts[i].type != TYPE_REFERENCE;
    }
    if (pieces == 1 && primitives == 1) {
        write_string_of(w, parts);
        return true;
    }
    if (pieces != 2 || primitives)
        return false;
    for (uint32_t i = 0; i <= recipe->argument_count; i++) {
        if (*parts[i].text)
            write_string(w, parts[i].text);
        if (i < recipe->argument_count)
            write_load(w, TYPE_REFERENCE, parts[i].slot);
    }
    write_member_op(w, BC_INVOKESTATIC, HELPER, "simpleConcat", "(" OBJECT_TYPE OBJECT_TYPE ")" STRING_TYPE);
    return true;
}

/* The coder of all the texts, and the length of all but the last. */
static bool measure_texts(const Recipe *recipe, int64_t *cursor)
{
    for (uint32_t i = 0; i <= recipe->argument_count; i++) {
        StringView view;
        AUTO_FREE uint16_t *buffer = nullptr;
        size_t size_bytes = strlen(recipe->parts[i].text);
        if (size_bytes > UINT16_MAX || !view_of_utf8(recipe->parts[i].text, size_bytes, &view, &buffer))
            return false;
        *cursor += i < recipe->argument_count ? view.length : 0;
        *cursor |= (int64_t)view_narrowest_coder(view) << 32;
    }
    return true;
}

/* The overload for the part's type, between the other parameters. */
static void write_helper_call(ClassWriter *w, const Part *part, const char *name, const char *before, const char *after)
{
    const char letter[] = {basic_type_info[part->type].letter, '\0'};
    write_member_op(w, BC_INVOKESTATIC, HELPER, name, "(J%s%s%s)J", before,
                    part->type == TYPE_REFERENCE ? STRING_TYPE : letter, after);
}

static bool write_long_form(ClassWriter *w, Recipe *recipe)
{
    Part *first = recipe->parts, *last = first + recipe->argument_count;
    uint32_t cursor_slot = recipe->slot_count, buffer_slot = cursor_slot + 2;
    int64_t cursor = 0;
    if (!measure_texts(recipe, &cursor))
        return false;
    for (Part *part = first; part < last; part++) {
        if (part->type == TYPE_REFERENCE || part->type == TYPE_FLOAT || part->type == TYPE_DOUBLE) {
            write_string_of(w, part);
            part->type = TYPE_REFERENCE;
            write_store(w, part->type, part->slot);
        }
    }
    write_long(w, cursor);
    for (const Part *part = first; part < last; part++) {
        write_load(w, part->type, part->slot);
        write_helper_call(w, part, "mix", "", "");
    }
    write_store(w, TYPE_LONG, cursor_slot);

    if (*last->text)
        write_string(w, last->text);
    write_load(w, TYPE_LONG, cursor_slot);
    write_member_op(w, BC_INVOKESTATIC, HELPER, *last->text ? "newArrayWithSuffix" : "newArray", "(%sJ)[B",
                    *last->text ? STRING_TYPE : "");
    write_store(w, TYPE_REFERENCE, buffer_slot);

    write_load(w, TYPE_REFERENCE, buffer_slot);
    write_load(w, TYPE_LONG, cursor_slot);
    for (uint32_t i = recipe->argument_count; i--;) {
        write_load(w, TYPE_REFERENCE, buffer_slot);
        write_load(w, first[i].type, first[i].slot);
        if (*first[i].text)
            write_string(w, first[i].text);
        else
            write_op(w, BC_ACONST_NULL);
        write_helper_call(w, &first[i], "prepend", "[B", STRING_TYPE);
    }
    write_member_op(w, BC_INVOKESTATIC, HELPER, "newString", "([BJ)" STRING_TYPE);
    return true;
}

MAY_GC THROWS const CallLink *builtin_concat_link(Thread *t, const BuiltinSite *site)
{
    Recipe recipe __attribute__((cleanup(recipe_free))) = {};
    if (site->type.result != known.String || !split_texts(site, &recipe.texts))
        return nullptr;
    list_parts(&site->type, &recipe);
    CLASS_WRITER(w);
    if (!write_short_form(&w, &recipe) && !write_long_form(&w, &recipe))
        return nullptr;
    write_return(&w, TYPE_REFERENCE);
    site_end_target(&w, recipe.descriptor.chars, MAX_STACK);
    const char *name = "java/lang/String$$Concat";
    return site_define(t, site, name, class_writer_finish(&w, name, (const char *[]){nullptr}), false);
}
