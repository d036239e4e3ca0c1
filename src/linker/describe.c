/* describe.c: see describe.h. */
#include "linker/describe.h"
#include "base/memory.h"
#include "linker/registry.h"
#include "object/known.h"
#include "runtime/java_string.h"
#include <string.h>

static const char *keep(Arena *words, const Text *text)
{
    return arena_copy(words, text_chars(text), text->length + 1);
}

const char *describe_class(Arena *words, const Class *cls)
{
    TEXT(text);
    class_print_name(&text, cls);
    return keep(words, &text);
}

const char *describe_name(Arena *words, const char *internal_name)
{
    TEXT(text);
    descriptor_print_class_name(&text, internal_name);
    return keep(words, &text);
}

const char *describe_kind(const Class *cls)
{
    if (class_is_interface(cls))
        return "interface";
    return cls->access & ACC_ABSTRACT ? "abstract class" : "class";
}

const char *describe_restriction(uint16_t access)
{
    if (access & ACC_PRIVATE)
        return "private ";
    return access & ACC_PROTECTED ? "protected " : "";
}

const char *describe_method_reference(Arena *words, const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    TEXT(text);
    method_print_reference(&text, cls, name, descriptor);
    return keep(words, &text);
}

const char *describe_method(Arena *words, const Method *method)
{
    return describe_method_reference(words, method->holder, method->name, method->descriptor);
}

const char *describe_unqualified_method(Arena *words, const Symbol *name, const Symbol *descriptor)
{
    TEXT(text);
    descriptor_print_type(&text, descriptor_result(descriptor->chars));
    text_printf(&text, " %s(", name->chars);
    descriptor_print_parameters(&text, descriptor->chars);
    text_append(&text, ")");
    return keep(words, &text);
}

static void print_loader(Text *text, const Object *class_loader)
{
    if (!class_loader) {
        text_append(text, "'bootstrap'");
        return;
    }
    AUTO_FREE char *name = string_to_utf8(object_load_ref(class_loader, offset_of.ClassLoader_nameAndId));
    if (name)
        text_append(text, name);
    else
        class_print_name(text, object_class(class_loader));
}

const char *describe_loader(Arena *words, const Loader *loader)
{
    TEXT(text);
    print_loader(&text, loader_object(loader));
    return keep(words, &text);
}

static bool is_located_at(const Module *module, const char *prefix)
{
    return module->location && has_prefix(module->location, prefix);
}

/* The versions of the JDK's own modules would say nothing. */
static bool shows_version(const Module *module)
{
    return module->version && !(loader_is_jdk(module->loader) && is_located_at(module, "jrt:/java.")) &&
           !(loader_is_builtin(module->loader) && is_located_at(module, "jrt:/jdk."));
}

static void print_module_and_loader(Text *text, const Module *module)
{
    if (module->name)
        text_printf(text, "module %s", module->name->chars);
    else
        text_append(text, "unnamed module");
    if (shows_version(module))
        text_printf(text, "@%s", module->version->chars);
    text_append(text, " of loader ");
    print_loader(text, loader_object(module->loader));
}

void class_print_origin(Text *text, const Class *cls)
{
    class_print_name(text, cls);
    text_append(text, " is in ");
    print_module_and_loader(text, cls->package->module);
}

void class_print_origins(Text *text, const Class *first, const Class *second)
{
    if (first->package->module != second->package->module) {
        class_print_origin(text, first);
        text_append(text, "; ");
        class_print_origin(text, second);
        return;
    }
    class_print_name(text, first);
    text_append(text, " and ");
    class_print_name(text, second);
    text_append(text, " are in ");
    print_module_and_loader(text, first->package->module);
}

const char *describe_origins(Arena *words, const Class *first, const Class *second)
{
    TEXT(text);
    class_print_origins(&text, first, second);
    return keep(words, &text);
}

const char *describe_origin_with_parent(Arena *words, const Class *cls)
{
    TEXT(text);
    class_print_origin(&text, cls);
    if (!loader_is_builtin(cls->loader)) {
        text_append(&text, ", parent loader ");
        print_loader(&text, object_load_ref(loader_object(cls->loader), offset_of.ClassLoader_parent));
    }
    return keep(words, &text);
}
