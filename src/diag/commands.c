/* commands.c: the table of diagnostic commands, and the short ones. */
#include "diag/commands.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/log.h"
#include "diag/heap_dump.h"
#include "diag/histogram.h"
#include "diag/management_agent.h"
#include "diag/memory_report.h"
#include "diag/profiler.h"
#include "diag/thread_dump.h"
#include "diag/vm_option.h"
#include "gc/heap.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/allocation_sites.h"
#include "runtime/call.h"
#include "runtime/dead_variables.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include <stdlib.h>

#define COMMAND(name) MAY_GC THROWS static void name(Thread *t, const char *const *values, Text *output)
#define PARAMETERS(...) ((const Parameter[]){__VA_ARGS__, {0}})
#define SWITCH(name, description) {name, PARAMETER_BOOLEAN, PARAMETER_OPTION, description}
#define SETTING(name, description) {name, PARAMETER_STRING, PARAMETER_OPTION, description}
#define NUMBER(name, description) {name, PARAMETER_INT, PARAMETER_OPTION, description}

COMMAND(collect)
{
    heap_collect_fully(t, "Diagnostic Command", false);
}

static void print_heap_profile(Text *output, bool is_on, const char *flag, void (*print)(Text *text))
{
    if (is_on)
        print(output);
    else
        text_printf(output, "This profile is off. Start the VM with -XX:+%s.\n", flag);
}

COMMAND(print_allocation_sites)
{
    print_heap_profile(output, flags.ProfileAllocationSites, "ProfileAllocationSites", allocation_sites_print);
}

COMMAND(print_dead_slots)
{
    if (flags.ProfileDeadSlots)
        heap_collect_fully(t, "Diagnostic Command", false);
    print_heap_profile(output, flags.ProfileDeadSlots, "ProfileDeadSlots", dead_variables_print);
}

COMMAND(run_finalization)
{
    call_named(t, known.System, SYMBOL("runFinalization"), SYMBOL("()V"));
}

COMMAND(print_histogram)
{
    histogram_print(t, !value_is_true(values[0]), output);
}

COMMAND(dump_heap)
{
    AUTO_FREE char *path = log_expand_path(values[0]);
    HeapDumpRequest request = {.path = path,
                               .collects_first = !value_is_true(values[1]),
                               .gzip_level =
                                   values[2] ? (int)MIN(strtoul(values[2], nullptr, 10), (unsigned long)INT32_MAX) : 0,
                               .overwrites = value_is_true(values[3])};
    text_printf(output, "Dumping heap to %s ...\n", path);
    TEXT(report);
    if (heap_dump_and_report(t, &request, &report))
        text_append(output, report.chars);
    else
        exception_raise(t, "java/io/IOException", "%.*s", (int)report.length - 1, report.chars);
}

COMMAND(print_heap)
{
    memory_report_heap(output);
}

COMMAND(print_native_memory)
{
    static const struct {
        const char *name;
        size_t bytes;
    } units[] = {{"KB", KB}, {"MB", MB}, {"GB", GB}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(values[2] ?: "KB", units[i].name) == 0) {
            memory_report_native(output, units[i].name, units[i].bytes, value_is_true(values[1]));
            return;
        }
    }
    exception_raise(t, JAVA_LANG "IllegalArgumentException", "The scale is KB, MB or GB, not '%s'.", values[2]);
}

COMMAND(print_code_cache)
{
    memory_report_code(output);
}

COMMAND(print_threads)
{
    thread_dump_print(t, (ThreadDumpDetail){value_is_true(values[0]), value_is_true(values[1]), nullptr}, output);
}

COMMAND(print_profile)
{
    if (flags.CPUProfile)
        profiler_print(output);
    else
        exception_raise(t, JAVA_LANG "IllegalStateException", "Start the VM with -XX:CPUProfile=FILE to profile it.");
}

COMMAND(print_flags)
{
    if (value_is_true(values[0]))
        vm_options_print_table(output);
    else
        vm_options_print_changed(output);
}

COMMAND(set_flag)
{
    vm_option_set(t, values[0], values[1] ?: "", ORIGIN_ATTACH);
}

COMMAND(print_uptime)
{
    if (value_is_true(values[0])) {
        log_print_local_time(output);
        text_append(output, ": ");
    }
    text_printf(output, "%.3f s\n", (double)clock_uptime_nanos() / NANOS_PER_SECOND);
}

COMMAND(print_version)
{
    const char *version = options_property("java.vm.version");
    text_printf(output, "%s version %s\nJDK %.*s\n", options_property("java.vm.name"), version,
                (int)strspn(version, "0123456789."), version);
}

COMMAND(print_command_line)
{
    text_append(output, "VM Arguments:\njvm_args: ");
    options_print_vm_arguments(output);
    text_printf(output, "\njava_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
                options_property("sun.java.command") ?: "<unknown>", options_property("java.class.path"),
                options_property("sun.java.launcher") ?: "generic");
}

MAY_GC THROWS bool commands_print_properties(Thread *t, bool of_agents, Text *output)
{
    Class *support = loader_load(t, loader_boot(), SYMBOL("jdk/internal/vm/VMSupport"));
    if (!support)
        return false;
    const Symbol *name =
        of_agents ? SYMBOL("serializeAgentPropertiesToByteArray") : SYMBOL("serializePropertiesToByteArray");
    Slot result = call_named(t, support, name, SYMBOL("()[B"));
    if (exception_pending(t))
        return false;
    const Object *bytes = ref_decode_nonnull(result.ref);
    text_append_bytes(output, ARRAY_ELEMENTS(bytes, char), (size_t)array_length(bytes));
    return true;
}

COMMAND(print_properties)
{
    commands_print_properties(t, false, output);
}

COMMAND(configure_log)
{
    enum { OUTPUT, OUTPUT_OPTIONS, WHAT, DECORATORS, DISABLE, LIST, ROTATE };
    TEXT(setting);
    TEXT(problem);
    if (value_is_true(values[DISABLE]))
        text_append(&setting, "disable");
    else if (values[OUTPUT] || values[WHAT] || values[DECORATORS])
        text_printf(&setting, "%s:%s:%s:%s", values[WHAT] ?: "", values[OUTPUT] ?: "", values[DECORATORS] ?: "",
                    values[OUTPUT_OPTIONS] ?: "");
    if (setting.length && !log_configure(setting.chars, &problem))
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "%s", problem.chars);
    if (value_is_true(values[ROTATE]))
        log_rotate();
    else if (value_is_true(values[LIST]) || !setting.length)
        log_print_configuration(output);
}

COMMAND(print_help)
{
    const Command *command = values[0] ? command_find(values[0]) : nullptr;
    if (command) {
        command_print_help(output, command);
    } else if (values[0]) {
        text_printf(output, "Help unavailable : '%s' : No such command\n", values[0]);
    } else {
        text_append(output, "The following commands are available:\n");
        for (command = commands; command != commands + command_count; command++)
            text_printf(output, value_is_true(values[1]) ? "%s\n\t%s\n" : "%s\n", command->name, command->description);
        text_append(output, "\nFor more information about a specific command use 'help <command>'.\n");
    }
}

#define LOW "Low"
#define WALKS_HEAP "High: stops the world, for a time that grows with the live objects."
#define SKIPS_COLLECTION SWITCH("-all", "Do not collect first, and so keep what is only weakly reachable")

const Command commands[] = {
    {"Compiler.codecache", "Prints the size and use of the code cache.", LOW, ACCESS_MONITOR, print_code_cache,
     nullptr},
    {"GC.allocation_sites", "Prints what each site has allocated, and how much of it lasted.", LOW, ACCESS_MONITOR,
     print_allocation_sites, nullptr},
    {"GC.class_histogram", "Counts the objects and bytes of each class.", WALKS_HEAP, ACCESS_MONITOR, print_histogram,
     PARAMETERS(SKIPS_COLLECTION, NUMBER("-parallel", "No effect: the collector's workers count"))},
    {"GC.dead_slots", "Collects, and prints the most that only each dead variable has pointed to.", WALKS_HEAP,
     ACCESS_MONITOR, print_dead_slots, nullptr},
    {"GC.heap_dump", "Writes the heap to a file, in HPROF format.", WALKS_HEAP, ACCESS_ATTACH_ONLY, dump_heap,
     PARAMETERS({"filename", PARAMETER_STRING, PARAMETER_MANDATORY_ARGUMENT, "The file; %p is the process id"},
                SKIPS_COLLECTION, NUMBER("-gz", "Compress with gzip, at a level from 1, the fastest, to 9"),
                SWITCH("-overwrite", "Replace the file if it exists"))},
    {"GC.heap_info", "Prints the sizes of the generations.", LOW, ACCESS_MONITOR, print_heap, nullptr},
    {"GC.run", "Runs a full collection.", WALKS_HEAP, ACCESS_MONITOR, collect, nullptr},
    {"GC.run_finalization", "Calls System.runFinalization.", "Medium: runs the pending finalizers.", ACCESS_MONITOR,
     run_finalization, nullptr},
    {"ManagementAgent.start", "Starts the remote JMX agent.", LOW, ACCESS_ATTACH_ONLY, management_agent_start_remote,
     management_agent_parameters},
    {"ManagementAgent.start_local", "Starts the local JMX agent.", LOW, ACCESS_ATTACH_ONLY,
     management_agent_start_local, nullptr},
    {"ManagementAgent.status", "Describes the JMX agents.", LOW, ACCESS_ATTACH_ONLY, management_agent_print_status,
     nullptr},
    {"ManagementAgent.stop", "Stops the remote JMX agent.", LOW, ACCESS_ATTACH_ONLY, management_agent_stop_remote,
     nullptr},
    {"Profiler.print", "Prints the collapsed stacks that -XX:CPUProfile has sampled so far.", LOW, ACCESS_MONITOR,
     print_profile, nullptr},
    {"Thread.print", "Prints each thread's stack and locks.", "Medium: grows with the threads.", ACCESS_MONITOR,
     print_threads,
     PARAMETERS(SWITCH("-l", "List the java.util.concurrent locks that each thread holds"),
                SWITCH("-e", "Add the bytes that each thread has allocated"))},
    {"VM.command_line", "Prints what the VM was started with.", LOW, ACCESS_MONITOR, print_command_line, nullptr},
    {"VM.flags", "Prints the flags that differ from their defaults.", LOW, ACCESS_MONITOR, print_flags,
     PARAMETERS(SWITCH("-all", "Print every flag"))},
    {"VM.log", "Lists, changes or rotates the logs.", LOW, ACCESS_CONTROL, configure_log,
     PARAMETERS(SETTING("output", "The output's name, or # and its number"),
                SETTING("output_options", "For a new file: filecount and filesize"),
                SETTING("what", "The selections, as in -Xlog"), SETTING("decorators", "The decorators, as in -Xlog"),
                SWITCH("disable", "Turn all logging off"), SWITCH("list", "Print the configuration"),
                SWITCH("rotate", "Start a new file for each log that rotates"))},
    {"VM.native_memory", "Prints what the process's memory is used for.", LOW, ACCESS_MONITOR, print_native_memory,
     PARAMETERS(SWITCH("summary", "Print the totals, which is the default"),
                SWITCH("detail", "Add jemalloc's own report"), SETTING("scale", "KB, MB or GB"))},
    {"VM.set_flag", "Changes a flag that can be changed at run time.", LOW, ACCESS_CONTROL, set_flag,
     PARAMETERS({"flag name", PARAMETER_STRING, PARAMETER_MANDATORY_ARGUMENT, "The flag"},
                {"string value", PARAMETER_STRING, PARAMETER_ARGUMENT, "Its new value"})},
    {"VM.system_properties", "Prints the system properties.", LOW, ACCESS_PROPERTIES, print_properties, nullptr},
    {"VM.uptime", "Prints the time since the VM started.", LOW, ACCESS_MONITOR, print_uptime,
     PARAMETERS(SWITCH("-date", "Put the date before it"))},
    {"VM.version", "Prints the versions of the VM and the JDK.", LOW, ACCESS_PROPERTIES, print_version, nullptr},
    {"help", "Lists the commands, or describes one.", LOW, ACCESS_MONITOR, print_help,
     PARAMETERS({"command name", PARAMETER_STRING, PARAMETER_ARGUMENT, "The command to describe"},
                SWITCH("-all", "Say what each command does"))},
};

const int command_count = COUNT_OF(commands);

const Command *command_find(const char *name)
{
    for (const Command *command = commands; command != commands + command_count; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
    }
    return nullptr;
}

MAY_GC THROWS bool commands_execute(Thread *t, const char *lines, bool is_from_attach, Text *output)
{
    AUTO_FREE char *copy = mem_copy_string(lines);
    for (char *rest = copy, *words; !exception_pending(t) && (words = strsep(&rest, "\n"));) {
        words += strspn(words, " \t\r");
        const char *name = strsep(&words, " \t\r");
        if (!*name || *name == '#')
            continue;
        const Command *command = command_find(name);
        if (command && (is_from_attach || command->access != ACCESS_ATTACH_ONLY))
            command_run(t, command, words ?: "", output);
        else
            exception_raise(t, JAVA_LANG "IllegalArgumentException", "Unknown diagnostic command '%s'", name);
    }
    return !exception_pending(t);
}
