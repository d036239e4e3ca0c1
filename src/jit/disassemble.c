/* disassemble.c: see disassemble.h. */
#include "jit/disassemble.h"
#include "jit/compile_log.h"
#include "runtime/compiled_frame.h"
#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <string.h>

#define ZYDIS_LIBRARY "libZydis.so.4.0"

enum { SITE_PREFIX_BYTES = 4, SITE_BYTES = 8 };

static const char *const site_names[] = {
    [SITE_TRAP] = "trap",
    [SITE_POLL] = "poll",
    [SITE_HOT] = "hot",
    [SITE_CALL] = "call",
    [SITE_NEW] = "new",
    [SITE_NEW_ARRAY] = "new array",
    [SITE_LOCK] = "lock",
    [SITE_UNLOCK] = "unlock",
    [SITE_THROW] = "throw",
    [SITE_NEW_EXCEPTION] = "new exception",
    [SITE_NEW_MULTI_ARRAY] = "new arrays",
    [SITE_REGISTER_FINALIZER] = "finalizer",
};
static_assert(COUNT_OF(site_names) == SITE_KIND_COUNT, "each kind has a name");

/* The site whose word follows the instruction at `at`, in either of the forms that runtime/compiled.h gives; or NULL.
 */
static const CompiledSite *site_at(const CompiledMethod *method, const uint8_t *at, const uint8_t *end)
{
    if (end - at < SITE_BYTES || !site_word_follows(at))
        return nullptr;
    int32_t distance;
    memcpy(&distance, at + SITE_PREFIX_BYTES, sizeof distance);
    const char *site = (const char *)at + SITE_PREFIX_BYTES + distance;
    bool is_inside = site > (const char *)method && site < (const char *)method + method->size_bytes;
    return distance && is_inside ? (const CompiledSite *)site : nullptr; /* padding is the same nop, with 0 */
}

static void print_site(Text *text, const CompiledMethod *method, const CompiledSite *site)
{
    text_printf(text, "; %s site", site_names[site->kind]);
    for (uint32_t link = site->scope; link;) {
        const Scope *scope = compiled_link(method, link);
        text_append(text, link == site->scope ? " in " : " < ");
        method_print_short_name(text, code_at_entry(scope->entry)->body->method);
        text_printf(text, " @%u", scope->offset);
        link = scope->caller;
    }
}

void disassemble(Text *text, const CompiledMethod *method)
{
    static typeof(ZydisDisassembleIntel) *decode;
    if (!decode) {
        void *library = dlopen(ZYDIS_LIBRARY, RTLD_NOW);
        decode = library ? dlsym(library, "ZydisDisassembleIntel") : nullptr;
    }
    if (!decode) {
        text_printf(text, "\nPrintAssembly needs Zydis: %s", dlerror());
        return;
    }
    const uint8_t *at = compiled_link(method, method->instructions), *end = at + method->instruction_bytes;
    while (at < end) {
        text_printf(text, "\n    %08x  ", meta_address(at));
        const CompiledSite *site = site_at(method, at, end);
        ZydisDisassembledInstruction instruction;
        if (site) {
            print_site(text, method, site);
            at += SITE_BYTES;
        } else if (ZYAN_SUCCESS(decode(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)at, at, end - at, &instruction))) {
            text_append(text, instruction.text);
            at += instruction.info.length;
        } else {
            text_printf(text, "db 0x%02X", *at++);
        }
    }
}
