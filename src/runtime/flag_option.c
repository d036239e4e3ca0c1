/* flag_option.c: sets a flag from its option, or passes over one that tunes something Tenure does not have. */
#include "runtime/flag_option.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/spelling.h"
#include <stdio.h>
#include <string.h>

enum { MIN_STACK_KB = 64, MAX_STACK_KB = 1 << 20, MIN_CODE_CACHE_KB = 64 };

/* The names of the flags of the JDK's own VM, one after another, and then an empty one. */
static const char hotspot_flags[] =
#include "hotspot_flags.h"
    ;

#define HOTSPOT_FLAGS_FOR_EACH(name) for (const char *name = hotspot_flags; *name; name += strlen(name) + 1)

static Text ignored_names;

static bool apply_unknown(const char *name, Text *problem)
{
    /* No flag here is locked, so these have done their job. */
    if (strcmp(name, "UnlockDiagnosticVMOptions") == 0 || strcmp(name, "UnlockExperimentalVMOptions") == 0)
        return true;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): it does not see the empty name at the end */
    HOTSPOT_FLAGS_FOR_EACH (known_name) {
        if (strcmp(known_name, name) == 0) {
            text_printf(&ignored_names, "%s%s", ignored_names.length ? ", " : "", name);
            return true;
        }
    }
    if (flags.IgnoreUnrecognizedVMOptions)
        return true;
    Spelling spelling = {.typed = name, .typed_length = strlen(name)};
    for (FlagId id = 0; id < FLAG_COUNT; id++)
        spelling_consider(&spelling, flag_info[id].name);
    HOTSPOT_FLAGS_FOR_EACH (known_name)
        spelling_consider(&spelling, known_name);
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

void flag_option_report_ignored(void)
{
    if (ignored_names.length && flags.PrintWarnings)
        fprintf(stderr, "Tenure warning: Ignoring HotSpot flags that have no meaning here: %s\n", ignored_names.chars);
    ignored_names.length = 0;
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
    else if (flags.MinRAMPercentage > 100)
        text_append(problem, "MinRAMPercentage must be between 0 and 100");
    else if (flags.InitialRAMPercentage > 100)
        text_append(problem, "InitialRAMPercentage must be between 0 and 100");
    else if (flags.ReservedCodeCacheSize < MIN_CODE_CACHE_KB * KB)
        text_printf(problem, "ReservedCodeCacheSize is too small. Specify at least %dk", MIN_CODE_CACHE_KB);
    /* Compiled code keeps no dead locals. */
    flags.UseCompiler &= !flags.KeepDeadLocals;
    if (flags.KeepDeadLocals && (flags.ProfileDeadSlots || log_is_named(LOG_GC_DEAD_SLOTS)))
        text_append(problem, "ProfileDeadSlots would find nothing, since KeepDeadLocals makes every local a root");
    return !problem->length;
}
