/* flag_option.c: sets a flag from its option, or passes over one that tunes something Tenure does not have. */
#include "runtime/flag_option.h"
#include "base/memory.h"
#include "base/spelling.h"
#include <string.h>

enum { MIN_STACK_KB = 64, MAX_STACK_KB = 1 << 20, MIN_CODE_CACHE_KB = 64 };

/* HotSpot's tuning flags that start scripts pass. None changes what a program does, and here none has any effect. */
static const char *const inert_flags[] = {
    "CICompilerCount",
    "CompressedClassSpaceSize",
    "ConcGCThreads",
    "ExplicitGCInvokesConcurrent",
    "G1HeapRegionSize",
    "G1ReservePercent",
    "InitiatingHeapOccupancyPercent",
    "MaxInlineLevel",
    "MetaspaceSize",
    "OmitStackTraceInFastThrow",
    "ParallelRefProcEnabled",
    "PerfDisableSharedMem",
    "TieredCompilation",
    "TieredStopAtLevel",
    "UnlockDiagnosticVMOptions",
    "UnlockExperimentalVMOptions",
    "UseBiasedLocking",
    "UseCompressedOops",
    "UseG1GC",
    "UseNUMA",
    "UseParallelGC",
    "UsePerfData",
    "UseSerialGC",
    "UseStringDeduplication",
};

static bool apply_unknown(const char *name, Text *problem)
{
    for (size_t i = 0; i < COUNT_OF(inert_flags); i++)
        if (strcmp(inert_flags[i], name) == 0)
            return true;
    if (flags.IgnoreUnrecognizedVMOptions)
        return true;
    Spelling spelling = {.typed = name, .typed_length = strlen(name)};
    for (FlagId id = 0; id < FLAG_COUNT; id++)
        spelling_consider(&spelling, flag_info[id].name);
    for (size_t i = 0; i < COUNT_OF(inert_flags); i++)
        spelling_consider(&spelling, inert_flags[i]);
    text_printf(problem, "Unrecognized VM option '%s'", name);
    if (spelling.nearest)
        text_printf(problem, "\nDid you mean '%s'?", spelling.nearest);
    return false;
}

bool flag_option_apply(const char *setting, FlagOrigin origin, Text *problem)
{
    static const char *const expected[] = {
        [FLAG_KIND_INT] = "a whole number",
        [FLAG_KIND_SIZE] = "a size such as 512m",
        [FLAG_KIND_DOUBLE] = "a number",
        [FLAG_KIND_STRING] = "a string",
    };
    bool has_sign = *setting == '+' || *setting == '-';
    AUTO_FREE char *copy = mem_copy_string(setting + has_sign);
    char *value = copy;
    const char *name = strsep(&value, "=");
    FlagId id = flag_find(name);
    if (id == FLAG_COUNT)
        return apply_unknown(name, problem);

    FlagKind kind = flag_info[id].kind;
    if (kind == FLAG_KIND_BOOL) {
        if (has_sign && !value)
            return flag_set(id, *setting == '+' ? "true" : "false", origin);
        text_printf(problem, "Improperly specified VM option '%s': write -XX:+%s or -XX:-%s", setting, name, name);
        return false;
    }
    bool is_negative = kind != FLAG_KIND_STRING && value && *value == '-';
    if (!has_sign && value && (!is_negative || id == FLAG_ActiveProcessorCount) && flag_set(id, value, origin))
        return true;
    text_printf(problem, "Improperly specified VM option '%s': -XX:%s= takes %s%s", setting, name, expected[kind],
                is_negative ? " that is not negative" : "");
    return false;
}

bool flag_option_check_ranges(Text *problem)
{
    if (flags.ThreadStackSize == 0)
        flag_reset(FLAG_ThreadStackSize);
    if (flags.ThreadStackSize < MIN_STACK_KB)
        text_printf(problem, "The Java thread stack size specified is too small. Specify at least %dk", MIN_STACK_KB);
    else if (flags.ThreadStackSize > MAX_STACK_KB)
        text_printf(problem, "The Java thread stack size specified is too large. Specify at most %dk", MAX_STACK_KB);
    else if (flags.MaxRAMPercentage > 100)
        text_append(problem, "MaxRAMPercentage must be between 0 and 100");
    else if (flags.ReservedCodeCacheSize < MIN_CODE_CACHE_KB * KB)
        text_printf(problem, "ReservedCodeCacheSize is too small. Specify at least %dk", MIN_CODE_CACHE_KB);
    /* Compiled code keeps no dead locals. */
    flags.UseCompiler &= !flags.KeepDeadLocals;
    return !problem->length;
}
