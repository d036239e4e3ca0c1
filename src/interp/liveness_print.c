/* liveness_print.c: shows a method's maps by PC and source line. */
#include "base/flags.h"
#include "classfile/bytecodes.h"
#include "interp/liveness.h"
#include "linker/loader.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>

static void print_map(Text *text, const Code *code, const Site *site, RootMap map)
{
    const MethodBody *body = code->body;
    bool slots_are_locals = code->local_count == body->bytecode->max_locals;
    const char *separator = "";
    text_append(text, "{");
    for (uint32_t slot = 0; slot < code->slot_count; slot++) {
        if (!code_map_has(code, map, slot))
            continue;
        const Symbol *name =
            slots_are_locals ? bytecode_local_name(body->pool->file, body->bytecode, site->pc, slot) : nullptr;
        if (slot >= code->local_count)
            text_printf(text, "%sstack%u", separator, slot - code->local_count);
        else if (name)
            text_printf(text, "%s%s", separator, name->chars);
        else
            text_printf(text, "%slocal%u", separator, slot);
        separator = ", ";
    }
    text_append(text, "}");
}

static void print_site(Text *text, const Code *code, const Site *site)
{
    const MethodBody *body = code->body;
    int line = bytecode_line_number(body->pool->file, body->bytecode, site->pc);
    text_printf(text, "  pc %4u  ", (unsigned)site->pc);
    if (line >= 0)
        text_printf(text, "line %4d  ", line);
    size_t name_start = text->length;
    text_printf(text, "%-15s  roots ", bytecode_info[body->bytecode->code[site->pc]].name);
    for (char *letter = text->chars + name_start; *letter; letter++)
        *letter = (char)tolower(*letter);
    print_map(text, code, site, site->entry_map);
    if (op_info[op_unfused(code->instructions[site->offset])].effects & FX_PUSHES) {
        text_append(text, "  during the call ");
        print_map(text, code, site, site->suspended_map);
    }
    text_append(text, "\n");
}

void liveness_print(const Code *code)
{
    const Method *method = code->body->method;
    const Symbol *module = class_module_name(method->holder);
    bool is_jdk = loader_is_jdk(method->holder->loader) || (module && !fnmatch("jdk.*", module->chars, 0));
    TEXT(name);
    class_print_name(&name, method->holder);
    text_printf(&name, ".%s", method->name->chars);
    bool is_wanted = flags.LivenessMapsFilter ? !fnmatch(flags.LivenessMapsFilter, text_chars(&name), 0) : !is_jdk;
    if (!is_wanted || !code->body->bytecode)
        return;
    TEXT(text);
    text_printf(&text, "Liveness maps of %s%s: %u locals, %u operand slots\n", text_chars(&name),
                method->descriptor->chars, code->local_count, code->slot_count - code->local_count);
    for (uint32_t i = 0; i < code->site_count; i++)
        if (op_unfused(code->instructions[code->sites[i].offset]) < OP_COUNT_ENTRY)
            print_site(&text, code, &code->sites[i]);
    fputs(text_chars(&text), stdout);
    fflush(stdout);
}
