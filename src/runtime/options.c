/* options.c: the options that reach the VM, in the form that libjli gives them: each is one word, and `-cp`, `-jar`
 * and `-m` have become properties. A later option overrides an earlier one. */
#include "runtime/options.h"
#include "base/log.h"
#include "base/spelling.h"
#include "runtime/flag_option.h"
#include "runtime/option_words.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Options options;

/* An option on its way through a rule. */
typedef struct {
    Word word;
    const char *value;  /* what follows the rule's name */
    const char *detail; /* the rule's */
    Text *problem;
} Option;

typedef enum { WHOLE, PREFIX, COLON } Match; /* COLON: the name alone, or with a colon and a value */

typedef struct {
    const char *name;
    Match match;
    bool (*apply)(const Option *option);
    const char *detail;
} Rule;

static bool reject(const Option *option, const char *reason)
{
    text_printf(option->problem, "%s: %s", reason, option->word.text);
    return false;
}

static bool accept(const Option *option)
{
    (void)option;
    return true;
}

static bool refuse(const Option *option)
{
    return reject(option, option->detail);
}

static bool refuse_unless_empty(const Option *option)
{
    return !*option->value || refuse(option);
}

static bool warn(const Option *option)
{
    fprintf(stderr, "Tenure warning: Ignoring option %s; %s\n", option->word.text, option->detail);
    return true;
}

/* ---- Flags */

static bool set_flag(const Option *option)
{
    return flag_option_apply(option->value, option->word.origin, option->problem);
}

/* The detail is the flags that the option stands for. */
static bool set_alias(const Option *option)
{
    AUTO_FREE char *copy = mem_copy_string(option->detail);
    for (char *rest = copy, *setting; (setting = strsep(&rest, " "));)
        GUARANTEE(flag_option_apply(setting, option->word.origin, option->problem));
    return true;
}

/* The detail is a flag that takes a percentage, which the option gives as a fraction. */
static bool set_fraction(const Option *option)
{
    char *end;
    double fraction = strtod(option->value, &end);
    if (end == option->value || *end || !(fraction >= 0 && fraction <= 1))
        return reject(option, "Invalid fraction, which must be from 0 to 1");
    TEXT(setting);
    text_printf(&setting, "%s=%.0f", option->detail, fraction * 100);
    return flag_option_apply(setting.chars, option->word.origin, option->problem);
}

/* The detail is the flag that takes the option's value. */
static bool set_synonym(const Option *option)
{
    TEXT(setting);
    text_printf(&setting, "%s=%s", option->detail, option->value);
    return flag_option_apply(setting.chars, option->word.origin, option->problem);
}

/* HotSpot's levels 1 to 3 are those of its quick compiler. */
static bool set_highest_tier(const Option *option)
{
    size_t level;
    if (!parse_size(option->value, &level) || level > 4)
        return reject(option, "Invalid level, which must be from 0 to 4");
    const char *setting = level == 0 ? "-UseCompiler" : level < 4 ? "-UseFullBudget" : "+UseFullBudget";
    return flag_option_apply(setting, option->word.origin, option->problem);
}

static bool set_max_heap(const Option *option)
{
    return (flag_set(FLAG_MaxHeapSize, option->value, option->word.origin) && flags.MaxHeapSize) ||
           reject(option, "Invalid maximum heap size");
}

static bool set_initial_heap(const Option *option)
{
    return flag_set(FLAG_InitialHeapSize, option->value, option->word.origin) ||
           reject(option, "Invalid initial heap size");
}

static bool set_young_size(const Option *option)
{
    return (flag_set(FLAG_NewSize, option->value, option->word.origin) &&
            flag_set(FLAG_MaxNewSize, option->value, option->word.origin) && flags.NewSize) ||
           reject(option, "Invalid initial young generation size");
}

static bool set_stack_size(const Option *option)
{
    size_t size_bytes;
    if (!parse_size(option->value, &size_bytes))
        return reject(option, "Invalid thread stack size");
    TEXT(kilobytes);
    text_printf(&kilobytes, "%zu", size_bytes / KB + (size_bytes % KB != 0));
    return flag_set(FLAG_ThreadStackSize, kilobytes.chars, option->word.origin);
}

/* ---- Logging */

static bool configure_log(const Option *option, const char *setting)
{
    TEXT(reason);
    if (log_configure(setting, &reason))
        return true;
    text_printf(option->problem, "Invalid -Xlog option '%s': %s", option->word.text, reason.chars);
    return false;
}

static bool set_log(const Option *option)
{
    return configure_log(option, option->detail ? option->detail : option->value);
}

static bool set_gc_log_file(const Option *option)
{
    TEXT(setting);
    text_printf(&setting, "gc:file=\"%s\"", option->value);
    return configure_log(option, setting.chars);
}

static bool print_log_help(const Option *option)
{
    (void)option;
    TEXT(help);
    log_print_help(&help);
    fputs(help.chars, stdout);
    exit(0);
}

/* ---- Properties, paths and modules */

static bool define_property(const Option *option)
{
    AUTO_FREE char *copy = mem_copy_string(option->value);
    char *value = copy;
    const char *key = strsep(&value, "=");
    options_set_property(key, value ? value : "");
    return true;
}

static bool set_property(const Option *option)
{
    options_set_property(option->detail, option->value);
    return true;
}

static bool set_number_property(const Option *option)
{
    size_t number;
    if (!parse_size(option->value, &number) || number > INT32_MAX)
        return reject(option, "Invalid number");
    TEXT(digits);
    text_printf(&digits, "%zu", number);
    options_set_property(option->detail, digits.chars);
    return true;
}

/* ModuleBootstrap reads a repeatable option from the properties DETAIL.0, DETAIL.1 and so on. */
static bool add_numbered_property(const Option *option)
{
    TEXT(key);
    for (uint32_t number = 0; !number || options_property(key.chars); number++) {
        key.length = 0;
        text_printf(&key, "%s.%u", option->detail, number);
    }
    options_set_property(key.chars, option->value);
    return true;
}

static bool patch_module(const Option *option)
{
    if (!strchr(option->value, '='))
        return reject(option, "Missing '=' after module name");
    char *path = mem_copy_string(option->value);
    const char *module = strsep(&path, "=");
    VECTOR_PUSH(&options.patches, (ModulePatch){module, path});
    return add_numbered_property(option);
}

static bool append_boot_class_path(const Option *option)
{
    static Text path;
    text_printf(&path, "%s%s", path.length ? ":" : "", option->value);
    options.boot_class_path = path.chars;
    return true;
}

/* Takes java.lang.String::indexOf, java/lang/String.indexOf and java/lang/String,indexOf. */
static bool exclude_methods(const Option *option)
{
    const char *colons = strstr(option->value, "::");
    const char *separator = colons ?: strrchr(option->value, ',') ?: strrchr(option->value, '.');
    if (!separator)
        return reject(option, "Name the methods to exclude as Class::method");
    Text pattern = {};
    text_printf(&pattern, "%.*s::%s", (int)(separator - option->value), option->value, separator + (colons ? 2 : 1));
    for (char *slash = pattern.chars; (slash = strchr(slash, '/'));)
        *slash = '.';
    VECTOR_PUSH(&options.excluded_methods, pattern.chars);
    return true;
}

static bool enable_preview(const Option *option)
{
    (void)option;
    options.enable_preview = true;
    return true;
}

static bool set_share_mode(const Option *option)
{
    static const char *const names[] = {
        [SHARE_AUTO] = "auto", [SHARE_OFF] = "off", [SHARE_ON] = "on", [SHARE_DUMP] = "dump"};
    for (ShareMode mode = 0; mode < COUNT_OF(names); mode++) {
        if (strcmp(option->value, names[mode]) == 0) {
            options.share = mode;
            return true;
        }
    }
    return reject(option, "The mode must be auto, off, on or dump");
}

/* ---- Assertions. The detail is "+" or "-". */

static bool set_assertions(const Option *option)
{
    bool is_enabled = *option->detail == '+';
    if (!*option->value) {
        options.assert_in_user_classes = is_enabled;
        return true;
    }
    char *name = mem_copy_string(option->value);
    char *last_three = name + MAX(strlen(name), strlen("...")) - strlen("...");
    bool is_package = strcmp(last_three, "...") == 0;
    if (is_package)
        *last_three = '\0';
    VECTOR_PUSH(&options.assertion_rules, (AssertionRule){name, is_package, is_enabled});
    return true;
}

static bool set_system_assertions(const Option *option)
{
    options.assert_in_system_classes = *option->detail == '+';
    return true;
}

/* ---- Agents */

static bool add_agent(const Option *option)
{
    char *arguments = mem_copy_string(option->value);
    const char *library = strsep(&arguments, "=");
    VECTOR_PUSH(&options.agents, (AgentOption){library, arguments, has_prefix(option->word.text, "-agentpath")});
    return true;
}

static bool add_java_agent(const Option *option)
{
    VECTOR_PUSH(&options.agents, (AgentOption){"instrument", mem_copy_string(option->value), false});
    return add_numbered_property(&(Option){.value = "java.instrument", .detail = "jdk.module.addmods"});
}

static bool set_management_property(const Option *option)
{
    return flag_set(FLAG_ManagementServer, "true", option->word.origin) &&
           define_property(&(Option){.value = option->word.text + strlen("-D")});
}

#define VERIFY_ALL "+BytecodeVerificationLocal +BytecodeVerificationRemote"
#define VERIFY_NONE "-BytecodeVerificationLocal -BytecodeVerificationRemote"

/* The first that matches applies. */
static const Rule rules[] = {
    {"-Djava.ext.dirs=", PREFIX, refuse_unless_empty, "Java 17 has no extension folders; use the class path"},
    {"-Djava.endorsed.dirs=", PREFIX, refuse_unless_empty,
     "Java 17 has no endorsed folders; use --upgrade-module-path"},
    {"-Dcom.sun.management.", PREFIX, set_management_property, nullptr},
    {"-D", PREFIX, define_property, nullptr},
    {"-XX:CompileCommand=exclude,", PREFIX, exclude_methods, nullptr},
    {"-XX:CompileCommand=quiet", WHOLE, accept, nullptr},
    {"-XX:CompileCommand=", PREFIX, warn, "the only command that Tenure has is exclude,Class::method"},
    {"-XX:StartFlightRecording", PREFIX, refuse, "Tenure does not support JFR, the flight recorder"},
    {"-XX:Flags=", PREFIX, accept, nullptr},
    {"-XX:+PrintGC", WHOLE, set_log, "gc"},
    {"-XX:+PrintGCDetails", WHOLE, set_log, "gc*"},
    {"-XX:TieredStopAtLevel=", PREFIX, set_highest_tier, nullptr},
    {"-XX:AutoBoxCacheMax=", PREFIX, set_number_property, "java.lang.Integer.IntegerCache.high"},
    {"-XX:+AlwaysTenure", WHOLE, set_alias, "MaxTenuringThreshold=0"},
    {"-XX:", PREFIX, set_flag, nullptr},
    {"-Xmx", PREFIX, set_max_heap, nullptr},
    {"-Xms", PREFIX, set_initial_heap, nullptr},
    {"-Xmn", PREFIX, set_young_size, nullptr},
    {"-Xss", PREFIX, set_stack_size, nullptr},
    {"-Xminf", PREFIX, set_fraction, "MinHeapFreeRatio"},
    {"-Xmaxf", PREFIX, set_fraction, "MaxHeapFreeRatio"},
    {"-Xmaxjitcodesize", PREFIX, set_synonym, "ReservedCodeCacheSize"},
    {"-Xint", WHOLE, set_alias, "-UseCompiler"},
    {"-Xmixed", WHOLE, set_alias, "+UseCompiler -CompileEagerly"},
    {"-Xcomp", WHOLE, set_alias, "+UseCompiler +CompileEagerly -BackgroundCompilation"},
    {"-Xrs", WHOLE, set_alias, "+ReduceSignalUsage"},
    {"-Xverify", WHOLE, set_alias, VERIFY_ALL},
    {"-Xfuture", WHOLE, set_alias, VERIFY_ALL},
    {"-Xverify:all", WHOLE, set_alias, VERIFY_ALL},
    {"-Xverify:remote", WHOLE, set_alias, "-BytecodeVerificationLocal +BytecodeVerificationRemote"},
    {"-Xverify:none", WHOLE, set_alias, VERIFY_NONE},
    {"-Xlog:help", WHOLE, print_log_help, nullptr},
    {"-Xlog", COLON, set_log, nullptr},
    {"-Xloggc:", PREFIX, set_gc_log_file, nullptr},
    {"-verbose", WHOLE, set_log, "class+load,class+unload"},
    {"-verbose:class", WHOLE, set_log, "class+load,class+unload"},
    {"-verbose:gc", WHOLE, set_log, "gc"},
    {"-verbose:jni", WHOLE, set_log, "jni+resolve=debug"},
    {"-verbose:module", WHOLE, set_log, "module+load,module+unload"},
    {"-ea", COLON, set_assertions, "+"},
    {"-da", COLON, set_assertions, "-"},
    {"-enableassertions", COLON, set_assertions, "+"},
    {"-disableassertions", COLON, set_assertions, "-"},
    {"-esa", WHOLE, set_system_assertions, "+"},
    {"-dsa", WHOLE, set_system_assertions, "-"},
    {"-enablesystemassertions", WHOLE, set_system_assertions, "+"},
    {"-disablesystemassertions", WHOLE, set_system_assertions, "-"},
    {"--add-modules=", PREFIX, add_numbered_property, "jdk.module.addmods"},
    {"--add-reads=", PREFIX, add_numbered_property, "jdk.module.addreads"},
    {"--add-exports=", PREFIX, add_numbered_property, "jdk.module.addexports"},
    {"--add-opens=", PREFIX, add_numbered_property, "jdk.module.addopens"},
    {"--enable-native-access=", PREFIX, add_numbered_property, "jdk.module.enable.native.access"},
    {"--patch-module=", PREFIX, patch_module, "jdk.module.patch"},
    {"--module-path=", PREFIX, set_property, "jdk.module.path"},
    {"--upgrade-module-path=", PREFIX, set_property, "jdk.module.upgrade.path"},
    {"--limit-modules=", PREFIX, set_property, "jdk.module.limitmods"},
    {"--enable-preview", WHOLE, enable_preview, nullptr},
    {"--illegal-access=", PREFIX, warn, "support was removed in 17.0"},
    {"-Xbootclasspath/a:", PREFIX, append_boot_class_path, nullptr},
    {"-Xshare:", PREFIX, set_share_mode, nullptr},
    {"-server", WHOLE, accept, nullptr},
    {"-Xbatch", WHOLE, set_alias, "-BackgroundCompilation"},
    {"-Xdebug", WHOLE, accept, nullptr},
    {"-Xnoagent", WHOLE, accept, nullptr},
    {"-Xnoclassgc", WHOLE, warn, "Tenure always unloads unreachable classes"},
    {"-Xprof", WHOLE, warn, "use -XX:CPUProfile=PATH"},
    {"-Xinternalversion", WHOLE, warn, "use -version"},
    {"-Xcheck:jni", WHOLE, set_alias, "+CheckJNICalls"},
    {"-javaagent:", PREFIX, add_java_agent, nullptr},
    {"-agentlib:", PREFIX, add_agent, nullptr},
    {"-agentpath:", PREFIX, add_agent, nullptr},
    {"-Xrunjdwp", COLON, refuse, "Tenure does not support JDWP, so no debugger can be attached"},
    {"-Xrun", PREFIX, refuse, "Tenure does not have the interface of JVM_OnLoad; use -agentlib"},
};

/* The option's value if the rule matches, or else NULL. */
static const char *match_rule(const Rule *rule, const char *text)
{
    if (!has_prefix(text, rule->name))
        return nullptr;
    const char *rest = text + strlen(rule->name);
    if (rule->match == COLON && *rest == ':')
        return rest + 1;
    return rule->match == PREFIX || !*rest ? rest : nullptr;
}

static bool apply_word(Word word, bool ignore_unrecognized, Text *problem)
{
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        const char *value = match_rule(rule, word.text);
        if (value)
            return rule->apply(&(Option){word, value, rule->detail, problem});
    }
    /* The JNI specification lets an embedder pass over options that begin with -X or _. */
    if (flags.IgnoreUnrecognizedVMOptions ||
        (ignore_unrecognized && (has_prefix(word.text, "-X") || *word.text == '_')))
        return true;
    Spelling spelling = {.typed = word.text, .typed_length = strcspn(word.text, "=0123456789")};
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        spelling_consider(&spelling, rule->name);
    text_printf(problem, "Unrecognized option: %s", word.text);
    if (spelling.nearest)
        text_printf(problem, "\nDid you mean '%s'?", spelling.nearest);
    return false;
}

static bool is_launcher_property(const char *text)
{
    return has_prefix(text, "-Djava.class.path") || has_prefix(text, "-Dsun.java.command") ||
           has_prefix(text, "-Dsun.java.launcher");
}

static bool apply_words(const Words *words, bool ignore_unrecognized, Text *problem)
{
    /* This flag covers the options before it too. */
    VECTOR_FOR_EACH (word, words)
        if (has_prefix(word->text, "-XX:") && strstr(word->text, "IgnoreUnrecognizedVMOptions"))
            flags.IgnoreUnrecognizedVMOptions = strcmp(word->text, "-XX:+IgnoreUnrecognizedVMOptions") == 0;
    VECTOR_FOR_EACH (word, words) {
        if (!apply_word(*word, ignore_unrecognized, problem))
            return false;
        if (!is_launcher_property(word->text))
            VECTOR_PUSH(&options.vm_arguments, mem_copy_string(word->text));
    }
    return flag_option_check_ranges(problem);
}

bool options_parse(const char *const *arguments, size_t count, bool ignore_unrecognized)
{
    TEXT(problem);
    Words words = {};
    bool is_good =
        option_words_gather(&words, arguments, count, &problem) && apply_words(&words, ignore_unrecognized, &problem);
    option_words_free(&words);
    if (is_good)
        flag_option_report_ignored();
    else
        fprintf(stderr, "%s\n", text_chars(&problem));
    return is_good;
}

void options_print_vm_arguments(Text *text)
{
    for (uint32_t i = 0; i < options.vm_arguments.count; i++)
        text_printf(text, "%s%s", i ? " " : "", options.vm_arguments.items[i]);
}
