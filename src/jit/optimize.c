/* optimize.c: the pipeline of passes, and the options that print, check and disable them. */
#include "jit/optimize.h"
#include "base/flags.h"
#include "base/memory.h"
#include "jit/compilation.h"
#include "jit/passes.h"
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum {
    REQUIRED = 1 << 0,
    FULL_ONLY = 1 << 1,
    TIDIES = 1 << 2,  /* runs only if a pass without this mark has changed the graph since the last one with it */
    REPEATS = 1 << 3, /* runs only if the last pass that tidies had something to tidy */
};

typedef struct {
    const char *name;
    bool (*run)(Graph *graph);
    uint8_t marks;
} Pass;

/* clang-format off */
static const Pass passes[] = {
    {"booleans",  pass_booleans,  0},
    {"clean",     pass_clean,     REQUIRED},
    {"number",    pass_number,    TIDIES},
    {"flatten",   pass_flatten,   FULL_ONLY},
    {"number",    pass_number,    TIDIES},
    {"thread",    pass_thread,    FULL_ONLY},
    {"escape",    pass_escape,    FULL_ONLY},
    {"number",    pass_number,    TIDIES},
    {"thread",    pass_thread,    FULL_ONLY | REPEATS},
    {"escape",    pass_escape,    FULL_ONLY | REPEATS},
    {"number",    pass_number,    TIDIES},
    {"escape",    pass_escape,    FULL_ONLY | REPEATS},
    {"number",    pass_number,    TIDIES},
    {"select",    pass_select,    FULL_ONLY},
    {"hoist",     pass_hoist,     FULL_ONLY},
    {"predicate", pass_predicate, FULL_ONLY},
    {"number",    pass_number,    TIDIES},
    {"vectorize", pass_vectorize, FULL_ONLY},
    {"unroll",    pass_unroll,    FULL_ONLY},
    {"number",    pass_number,    TIDIES},
    {"boxes",     pass_boxes,     FULL_ONLY | REQUIRED},
    {"finish",    pass_finish,    REQUIRED},
    {"cards",     pass_cards,     0},
    {"fences",    pass_fences,    0},
};
/* clang-format on */

static bool has_word(const char *list, const char *name)
{
    while (list && *list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && !strncmp(list, name, length))
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

static bool is_listed(const char *list, const char *name)
{
    return has_word(list, name) || has_word(list, "all");
}

/* Whether the pass is the first of its name, and is one that the flag applies to. */
static bool is_choice(const Pass *pass, bool takes_required)
{
    const Pass *first = passes;
    while (strcmp(first->name, pass->name) != 0)
        first++;
    return first == pass && (takes_required || !(pass->marks & REQUIRED));
}

static bool check_names(const char *flag, const char *list, bool takes_required)
{
    TEXT(choices);
    text_append(&choices, takes_required ? "all,build" : "all");
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
        if (is_choice(pass, takes_required))
            text_printf(&choices, ",%s", pass->name);
    AUTO_FREE char *copy = mem_copy_string(list ?: "");
    for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
        if (*name && !has_word(choices.chars, name)) {
            fprintf(stderr, "Improperly specified VM option '%s=%s': '%s' is not one of %s\n", flag, list, name,
                    choices.chars);
            return false;
        }
    }
    return true;
}

bool passes_check_flags(void)
{
    return check_names("PrintIR", flags.PrintIR, true) && check_names("DisablePasses", flags.DisablePasses, false);
}

static void print_name(Text *text, const Compilation *compilation)
{
    const Method *method = compilation->code->body->method;
    class_print_name(text, method->holder);
    text_printf(text, ".%s", method->name->chars);
}

static void print_graph(const Compilation *compilation, const char *pass, FILE *stream)
{
    TEXT(text);
    print_name(&text, compilation);
    if (stream == stdout && flags.PrintIRFilter && fnmatch(flags.PrintIRFilter, text_chars(&text), 0))
        return;
    text_printf(&text, " (%s%s) after %s\n", compilation->budget == BUDGET_FULL ? "full" : "quick",
                compilation->osr_offset == NO_OSR ? "" : ", on-stack replacement", pass);
    graph_print(&text, compilation->graph);
    fputs(text_chars(&text), stream);
    fflush(stream);
}

static void inspect(const Compilation *compilation, const char *pass)
{
    if (is_listed(flags.PrintIR, pass))
        print_graph(compilation, pass, stdout);
    TEXT(complaint);
    if (flags.VerifyIR && !graph_verify(compilation->graph, &complaint)) {
        print_graph(compilation, pass, stderr);
        fatal("the graph is broken after %s: %s", pass, text_chars(&complaint));
    }
}

void graph_optimize(Compilation *compilation)
{
    Graph *graph = compilation->graph;
    graph_analyze(graph);
    inspect(compilation, "build");
    bool is_untidy = false;
    bool was_untidy = false;
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (pass->marks & TIDIES) {
            was_untidy = is_untidy;
            is_untidy = false;
        }
        bool is_useful = was_untidy || !(pass->marks & (TIDIES | REPEATS));
        bool is_affordable = graph->budget == BUDGET_FULL || !(pass->marks & FULL_ONLY);
        bool is_allowed = (pass->marks & REQUIRED) || !is_listed(flags.DisablePasses, pass->name);
        if (is_useful && is_affordable && is_allowed && pass->run(graph)) {
            is_untidy |= !(pass->marks & TIDIES);
            inspect(compilation, pass->name);
        }
        arena_release(&graph->scratch);
    }
}
