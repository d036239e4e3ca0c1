/* attach_operations.c: the names and arguments are those of sun.tools.attach.HotSpotVirtualMachine and of jmap. */
#include "diag/attach_operations.h"
#include "diag/commands.h"
#include "diag/heap_dump.h"
#include "diag/histogram.h"
#include "diag/signals.h"
#include "diag/thread_dump.h"
#include "diag/vm_option.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <errno.h>
#include <stdio.h>

/* False has said why, in `output` or with an exception. */
#define OPERATION(name) MAY_GC THROWS static bool name(Thread *t, const char *const *arguments, Text *output)

OPERATION(print_properties)
{
    return commands_print_properties(t, false, output);
}

OPERATION(print_agent_properties)
{
    return commands_print_properties(t, true, output);
}

OPERATION(dump_to_standard_output)
{
    signals_dump_threads(t);
    return true;
}

OPERATION(print_threads)
{
    thread_dump_print(t, (ThreadDumpDetail){strchr(arguments[0], 'l'), strchr(arguments[0], 'e'), nullptr}, output);
    return true;
}

/* The file, -live or -all, and the level of compression. */
OPERATION(dump_heap)
{
    size_t level = 0;
    if (*arguments[2] && !(parse_size(arguments[2], &level) && level <= INT32_MAX)) {
        text_printf(output, "Invalid compression level: %s\n", arguments[2]);
        return false;
    }
    HeapDumpRequest request = {
        .path = arguments[0], .collects_first = strcmp(arguments[1], "-all") != 0, .gzip_level = (int)level};
    text_printf(output, "Dumping heap to %s ...\n", request.path);
    return heap_dump_and_report(t, &request, output);
}

/* -live or -all, and a file to write in place of the reply. */
OPERATION(print_histogram)
{
    const char *path = arguments[1];
    TEXT(table);
    histogram_print(t, strcmp(arguments[0], "-all") != 0, *path ? &table : output);
    if (!*path)
        return true;
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(table.chars, file) >= 0;
    if ((file && fclose(file) != 0) || !is_written) {
        text_printf(output, "Unable to write %s: %s\n", path, strerror(errno));
        return false;
    }
    text_printf(output, "Heap inspection file created: %s\n", path);
    return true;
}

OPERATION(set_flag)
{
    return vm_option_set(t, arguments[0], arguments[1], ORIGIN_ATTACH);
}

OPERATION(print_flag)
{
    int index = vm_option_find(arguments[0]);
    if (index < 0)
        text_printf(output, "no such flag '%s'", arguments[0]);
    else
        vm_option_print(output, index);
    text_append(output, "\n");
    return true;
}

/* The library, whether that is a path, and its arguments. */
OPERATION(load_agent)
{
    AgentOption agent = {arguments[0], arguments[2], strcmp(arguments[1], "true") == 0};
    int status;
    if (!agent_attach(t, &agent, &status, output))
        return false;
    text_printf(output, "return code: %d\n", status);
    return true;
}

OPERATION(run_commands)
{
    return commands_execute(t, arguments[0], true, output);
}

static const struct {
    const char *name;
    MAY_GC THROWS bool (*run)(Thread *t, const char *const *arguments, Text *output);
} operations[] = {
    {"agentProperties", print_agent_properties},
    {"datadump", dump_to_standard_output},
    {"dumpheap", dump_heap},
    {"inspectheap", print_histogram},
    {"jcmd", run_commands},
    {"load", load_agent},
    {"printflag", print_flag},
    {"properties", print_properties},
    {"setflag", set_flag},
    {"threaddump", print_threads},
};

MAY_GC bool attach_operation_run(Thread *t, const char *name, const char *const *arguments, Text *output)
{
    HANDLE_SCOPE(t);
    size_t index = 0;
    while (index < COUNT_OF(operations) && strcmp(operations[index].name, name) != 0)
        index++;
    if (index == COUNT_OF(operations)) {
        text_printf(output, "Operation %s not recognized!", name);
        return false;
    }
    bool is_done = operations[index].run(t, arguments, output);
    const Object *exception = exception_take(t);
    if (exception) {
        AUTO_FREE char *message = string_to_utf8(object_load_ref(exception, offset_of.Throwable_detailMessage));
        output->length = 0;
        class_print_name(output, object_class(exception));
        text_printf(output, "%s%s\n", message ? ": " : "", message ?: "");
    }
    return is_done && !exception;
}
