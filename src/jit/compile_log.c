/* compile_log.c: a line of PrintCompilation begins with the uptime in milliseconds, the compilation's number, its
 * budget and its method; on-stack replacement adds "@" and the loop's offset in the register form. */
#include "jit/compile_log.h"
#include "base/clock.h"
#include "base/flags.h"
#include "jit/disassemble.h"
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const char *const budget_names[] = {[BUDGET_QUICK] = "quick", [BUDGET_FULL] = "full"};

static const char *const trap_names[] = {
    [TRAP_THROWS] = "throws",       [TRAP_SLOW_CASE] = "slow-case", [TRAP_UNLINKED] = "unlinked",
    [TRAP_UNREACHED] = "unreached", [TRAP_CLASS] = "class",         [TRAP_CALL_SITE] = "call-site",
    [TRAP_HOISTED] = "hoisted",
};

void method_print_short_name(Text *text, const Method *method)
{
    class_print_name(text, method->holder);
    text_printf(text, "::%s", method->name->chars);
}

static void print_subject(Text *text, const Code *code, int32_t osr_offset, Budget budget)
{
    text_printf(text, "%-5s ", budget_names[budget]);
    method_print_short_name(text, code->body->method);
    if (osr_offset != NO_OSR)
        text_printf(text, " @%d", osr_offset);
}

static void begin_line(Text *line, uint32_t number, const Code *code, int32_t osr_offset, Budget budget)
{
    text_printf(line, "%7" PRId64 " %5u ", clock_uptime_nanos() / NANOS_PER_MILLI, number);
    print_subject(line, code, osr_offset, budget);
}

static void end_line(Text *line)
{
    text_append(line, "\n");
    fputs(line->chars, stdout);
    fflush(stdout);
}

/* The name and the format are perf's: tools/perf/Documentation/jit-interface.txt in Linux. */
static void add_to_perf_map(const CompiledMethod *method)
{
    static int map = -1;
    if (map < 0) {
        TEXT(path);
        text_printf(&path, "/tmp/perf-%d.map", getpid());
        unlink(path.chars);
        map = open(path.chars, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (map < 0) {
            perror(path.chars);
            flags.WritePerfMap = false;
            return;
        }
    }
    TEXT(name);
    print_subject(&name, method->code, method->osr_offset, method->budget);
    dprintf(map, "%x %x %s\n", meta_address(compiled_link(method, method->instructions)), method->instruction_bytes,
            name.chars);
}

static void print_traps(Text *line, const Installed *installed)
{
    if (installed->is_condemned)
        text_printf(line, " after %u traps:", installed->trap_count);
    for (size_t reason = 0; installed->is_condemned && reason < COUNT_OF(trap_names); reason++)
        if (installed->trap_reasons >> reason & 1)
            text_printf(line, " %s", trap_names[reason]);
}

void compile_log_installed(const Installed *installed, const Compilation *compilation, const Installed *replaced)
{
    const CompiledMethod *method = installed->method;
    if (flags.WritePerfMap)
        add_to_perf_map(method);
    if (!flags.PrintCompilation && !flags.PrintAssembly)
        return;
    TEXT(line);
    begin_line(&line, installed->number, method->code, method->osr_offset, method->budget);
    text_printf(&line, " (%u bytes, %u with inlining) -> %u bytes, %u with tables, in %" PRId64 " us",
                method->code->body->bytecode->length, compilation->inlined_bytes, method->instruction_bytes,
                method->size_bytes, (clock_monotonic_nanos() - compilation->start_nanos) / 1000);
    if (replaced) {
        text_printf(&line, ", replaces %u", replaced->number);
        print_traps(&line, replaced);
    }
    if (flags.PrintAssembly)
        disassemble(&line, method);
    end_line(&line);
}

void compile_log_stub(const Method *method)
{
    if (!flags.PrintCompilation)
        return;
    TEXT(line);
    text_printf(&line, "%7" PRId64 "     - stub  ", clock_uptime_nanos() / NANOS_PER_MILLI);
    method_print_short_name(&line, method);
    end_line(&line);
}

void compile_log_failure(const Compilation *compilation, uint32_t number, const char *reason)
{
    if (!flags.PrintCompilation)
        return;
    TEXT(line);
    begin_line(&line, number, compilation->code, compilation->osr_offset, compilation->budget);
    text_printf(&line, " not compiled: %s", reason);
    end_line(&line);
}

void compile_log_fate(const Installed *installed, const char *fate, const char *reason)
{
    if (!flags.PrintCompilation)
        return;
    const CompiledMethod *method = installed->method;
    TEXT(line);
    begin_line(&line, installed->number, method->code, method->osr_offset, method->budget);
    text_printf(&line, " %s: %s", fate, reason);
    if (installed->entrance->installed == installed)
        print_traps(&line, installed);
    end_line(&line);
}
