/* commands.c: the table of diagnostic commands. */
#include "diag/commands.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/memory.h"
#include "diag/thread_dump.h"
#include "gc/heap.h"
#include "runtime/exception.h"
#include <string.h>

MAY_GC static void collect(Thread *t, Text *output)
{
    (void)output;
    heap_collect_fully(t, "Diagnostic Command", false);
}

static void print_changed_flags(Thread *t, Text *output)
{
    (void)t;
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        if (flag_origin(id) == ORIGIN_DEFAULT)
            continue;
        TEXT(value);
        flag_print_value(&value, id);
        if (flag_info[id].kind == FLAG_KIND_BOOL)
            text_printf(output, "-XX:%c%s ", strcmp(text_chars(&value), "true") == 0 ? '+' : '-', flag_info[id].name);
        else
            text_printf(output, "-XX:%s=%s ", flag_info[id].name, text_chars(&value));
    }
    text_append(output, "\n");
}

static void print_uptime(Thread *t, Text *output)
{
    (void)t;
    text_printf(output, "%.3f s\n", (double)clock_uptime_nanos() / NANOS_PER_SECOND);
}

const Command commands[] = {
    {"GC.run", "Runs a full collection.", "Medium: grows with the live objects.", collect},
    {"Thread.print", "Prints each thread's stack and locks.", "Medium: grows with the threads.", thread_dump_print},
    {"VM.flags", "Prints the flags that differ from their defaults.", "Low", print_changed_flags},
    {"VM.uptime", "Prints the time since the VM started.", "Low", print_uptime},
};

const int command_count = COUNT_OF(commands);

const Command *command_find(const char *name)
{
    for (const Command *command = commands; command != commands + command_count; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
    }
    return NULL;
}

MAY_GC THROWS bool command_execute(Thread *t, const char *line, Text *output)
{
    AUTO_FREE char *words = mem_copy_string(line);
    char *rest;
    const char *name = strtok_r(words, " ", &rest);
    bool is_help = name && strcmp(name, "help") == 0;
    if (is_help)
        name = strtok_r(NULL, " ", &rest);
    const Command *command = name ? command_find(name) : NULL;
    const char *argument = command ? strtok_r(NULL, " ", &rest) : NULL;
    if (!command)
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "Unknown diagnostic command");
    else if (argument)
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "Unknown argument '%s' in diagnostic command.",
                        argument);
    else if (is_help)
        text_printf(output, "%s\n%s\n\nImpact: %s\n\nSyntax: %s\n", name, command->description, command->impact, name);
    else
        command->run(t, output);
    return !exception_pending(t);
}
