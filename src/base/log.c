/* log.c: the grammar of -Xlog[:[selections][:[output][:[decorators][:output-options]]]], and the list of outputs.
 * Locking: LOCK_LOG guards the outputs. */
#include "base/log.h"
#include "base/flags.h"
#include "base/lock.h"
#include "base/log_output.h"
#include "base/memory.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_DECORATORS = 1 << DECORATOR_UPTIME | 1 << DECORATOR_LEVEL | 1 << DECORATOR_TAGS,
    DEFAULT_FILE_COUNT = 5,
    DEFAULT_FILE_BYTES = 20 << 20,
    MAX_FILE_COUNT = 1000,
};

/* The tags that JDK 17 documents. A start script may select any of them, whether or not Tenure logs under it. */
static const char jdk_tags[] =
    "add,age,alloc,annotation,arguments,attach,barrier,biasedlocking,blocks,bot,breakpoint,bytecode,cds,census,"
    "class,classhisto,cleanup,codecache,compaction,compilation,condy,constantpool,constraints,container,coops,cpu,"
    "cset,data,datacreation,dcmd,decoder,defaultmethods,director,dump,dynamic,ergo,event,exceptions,exit,"
    "fingerprint,free,freelist,gc,handshake,hashtables,heap,humongous,ihop,iklass,indy,init,inlining,install,"
    "interpreter,itables,jfr,jit,jni,jvmci,jvmti,lambda,library,liveness,load,loader,logging,malloc,map,mark,"
    "marking,membername,memops,metadata,metaspace,methodcomparator,methodhandles,mirror,mmu,module,monitorinflation,"
    "monitormismatch,nestmates,nmethod,nmt,normalize,numa,objecttagging,obsolete,oldobject,oom,oopmap,oops,"
    "oopstorage,os,owner,pagesize,parser,patch,path,perf,periodic,phases,plab,placeholders,preorder,preview,"
    "promotion,protectiondomain,ptrqueue,purge,record,redefine,ref,refine,region,reloc,remset,resolve,safepoint,"
    "sampling,scavenge,sealed,setting,smr,stackbarrier,stackmap,stacktrace,stackwalk,start,startup,startuptime,"
    "state,stats,streaming,stringdedup,stringtable,subclass,survivor,suspend,sweep,symboltable,system,table,task,"
    "thread,throttle,time,timer,tlab,tracking,trimnative,unload,unshareable,update,valuebasedclasses,verification,"
    "verify,vmmutex,vmoperation,vmthread,vtables,vtablestubs,workgang"
    ",sites,deadslots,json"; /* and Tenure's own */

#define AS_TAGS(name, tags) tags,
#define AS_DECORATOR_NAMES(id, name, abbreviation) {name, abbreviation},
static const char *const tag_sets[LOG_TAG_SET_COUNT] = {LOG_TAG_SETS(AS_TAGS)};
static const char *const decorator_names[DECORATOR_COUNT][2] = {LOG_DECORATORS(AS_DECORATOR_NAMES)};
static const char *const level_names[] = {"off", "error", "warning", "info", "debug", "trace"};

#define ALL_WARNINGS {[0 ... LOG_TAG_SET_COUNT - 1] = LEVEL_WARNING}
uint8_t log_levels[LOG_TAG_SET_COUNT] = ALL_WARNINGS;
static bool is_named[LOG_TAG_SET_COUNT];

static LogOutput standard_error = {.name = "stderr", .descriptor = STDERR_FILENO, .decorators = DEFAULT_DECORATORS};
static LogOutput standard_output = {.name = "stdout",
                                    .descriptor = STDOUT_FILENO,
                                    .decorators = DEFAULT_DECORATORS,
                                    .levels = ALL_WARNINGS,
                                    .next = &standard_error};

void log_write(LogTags tags, LogLevel level, const char *format, ...)
{
    TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    LOCK_SCOPE(LOCK_LOG);
    for (LogOutput *output = &standard_output; output; output = output->next)
        if (output->levels[tags] >= level)
            log_output_write(output, level_names[level], tag_sets[tags], message.chars);
}

void log_write_lines(LogTags tags, Text *text)
{
    for (const char *line = text_chars(text), *end; (end = strchr(line, '\n')); line = end + 1)
        log_write(tags, LEVEL_INFO, "%.*s", (int)(end - line), line);
}

bool log_is_named(LogTags tags)
{
    return is_named[tags] && log_is_enabled(tags, LEVEL_INFO);
}

void log_require(LogTags tags)
{
    LOCK_SCOPE(LOCK_LOG);
    if (!log_is_enabled(tags, LEVEL_INFO))
        log_levels[tags] = standard_output.levels[tags] = LEVEL_INFO;
}

/* Whether a list separated by `separator` has the word. */
static bool list_has(const char *list, char separator, const char *word, size_t length)
{
    for (;;) {
        const char *end = strchrnul(list, separator);
        if ((size_t)(end - list) == length && strncasecmp(list, word, length) == 0)
            return true;
        if (!*end)
            return false;
        list = end + 1;
    }
}

/* The first word of `list` that `other` lacks, or NULL. */
static const char *first_missing(const char *list, char separator, const char *other, char other_separator)
{
    for (;;) {
        const char *end = strchrnul(list, separator);
        if (!list_has(other, other_separator, list, (size_t)(end - list)))
            return list;
        if (!*end)
            return nullptr;
        list = end + 1;
    }
}

/* Applies tag[+tag...][*][=level] to `levels`. */
static bool parse_selection(char *selection, uint8_t *levels, Text *problem)
{
    char *tags = strsep(&selection, "=");
    size_t level = selection ? 0 : LEVEL_INFO;
    while (selection && strcasecmp(selection, level_names[level]) != 0) {
        if (++level == COUNT_OF(level_names)) {
            text_printf(problem, "Invalid level '%s' in log selection.", selection);
            return false;
        }
    }
    size_t length = strlen(tags);
    bool is_wildcard = length && tags[length - 1] == '*';
    tags[length - is_wildcard] = '\0';
    bool is_all = strcasecmp(tags, "all") == 0;
    const char *unknown = is_all ? nullptr : first_missing(tags, '+', jdk_tags, ',');
    if (unknown) {
        text_printf(problem, "Invalid tag '%.*s' in log selection.", (int)strcspn(unknown, "+"), unknown);
        return false;
    }
    for (LogTags set = 0; set < LOG_TAG_SET_COUNT; set++) {
        bool includes = is_all || !first_missing(tags, '+', tag_sets[set], ',');
        bool names = includes && !first_missing(tag_sets[set], ',', tags, '+');
        /* JSON among the other lines would trip the tools that read those. */
        if (names || (includes && (is_all || is_wildcard) && (set != LOG_GC_JSON || level < LEVEL_INFO)))
            levels[set] = (uint8_t)level;
        is_named[set] |= names;
    }
    return true;
}

static bool parse_decorators(char *list, uint32_t *decorators, Text *problem)
{
    *decorators = *list ? 0 : DEFAULT_DECORATORS;
    if (!*list || strcasecmp(list, "none") == 0)
        return true;
    for (const char *name; (name = strsep(&list, ","));) {
        LogDecorator found = 0;
        while (strcasecmp(name, decorator_names[found][0]) != 0 && strcasecmp(name, decorator_names[found][1]) != 0) {
            if (++found == DECORATOR_COUNT) {
                text_printf(problem, "Invalid decorator '%s'.", name);
                return false;
            }
        }
        *decorators |= 1U << found;
    }
    return true;
}

static bool parse_file_options(char *list, LogOutput *output, Text *problem)
{
    output->file_count = DEFAULT_FILE_COUNT;
    output->file_limit_bytes = DEFAULT_FILE_BYTES;
    for (char *value; list && *list && (value = strsep(&list, ","));) {
        const char *key = strsep(&value, "=");
        bool is_count = strcmp(key, "filecount") == 0;
        if (!is_count && strcmp(key, "filesize") != 0) {
            text_printf(problem, "Invalid option '%s' for log file output.", key);
            return false;
        }
        if (!value || !parse_size(value, is_count ? &output->file_count : &output->file_limit_bytes) ||
            output->file_count > MAX_FILE_COUNT) {
            text_printf(problem, "Invalid value '%s' for %s.", value ? value : "", key);
            return false;
        }
    }
    return true;
}

/* Cuts the next field off at a colon that is outside quotes; empty past the last. */
static char *next_field(char **rest)
{
    char *field = *rest, *end = field;
    for (bool is_quoted = false; *end && (is_quoted || *end != ':'); end++)
        is_quoted ^= *end == '"';
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return field;
}

/* The link that holds the output, or the one at the end of the list. Outputs are also named #0, #1 and so on. */
static LogOutput **find_output(LogOutput **link, char **name)
{
    bool is_file = has_prefix(*name, "file=");
    if (is_file)
        *name += strlen("file=");
    size_t length = strlen(*name), wanted = length || is_file ? SIZE_MAX : 0;
    if (length > 1 && **name == '"' && (*name)[length - 1] == '"') {
        (*name)[length - 1] = '\0';
        ++*name;
    } else if (**name == '#' && !is_file) {
        parse_size(*name + 1, &wanted);
    }
    for (size_t index = 0; *link && index != wanted; index++, link = &(*link)->next)
        if (strcmp((*link)->name, *name) == 0 && (!is_file || (*link)->path))
            break;
    return link;
}

static bool configure_output(char *rest, Text *problem)
{
    char all[] = "all";
    char *selections = next_field(&rest), *name = next_field(&rest), *decorators = next_field(&rest);
    LogOutput *first = &standard_output, **link = find_output(&first, &name);
    LogOutput changed = *link ? **link : (LogOutput){};
    if (!*selections)
        selections = all;
    for (char *selection; (selection = strsep(&selections, ","));)
        if (!parse_selection(selection, changed.levels, problem))
            return false;
    if (!parse_decorators(decorators, &changed.decorators, problem))
        return false;
    if (!*link) {
        changed.name = name;
        if (!parse_file_options(rest, &changed, problem))
            return false;
        if (!log_output_open_file(&changed)) {
            text_printf(problem, "Error opening log file '%s': %s", changed.path, strerror(errno));
            mem_free(changed.path);
            return false;
        }
        changed.name = mem_copy_string(name);
        *link = mem_alloc(sizeof changed);
    }
    **link = changed;
    return true;
}

bool log_configure(const char *setting, Text *problem)
{
    LOCK_SCOPE(LOCK_LOG);
    AUTO_FREE char *copy = mem_copy_string(setting);
    if (strcmp(setting, "disable") == 0) {
        for (LogOutput *output = &standard_output; output; output = output->next)
            memset(output->levels, LEVEL_OFF, sizeof output->levels);
    } else if (strcmp(setting, "async") != 0 && !configure_output(copy, problem)) {
        return false;
    }
    for (LogTags set = 0; set < LOG_TAG_SET_COUNT; set++) {
        uint8_t level = LEVEL_OFF;
        for (const LogOutput *output = &standard_output; output; output = output->next)
            level = MAX(level, output->levels[set]);
        log_levels[set] = level;
    }
    return true;
}

void log_print_help(Text *text)
{
    text_append(text, "-Xlog[:[selections][:[output][:[decorators][:output-options]]]]\n"
                      "  selections      tag[+tag...][*][=level], separated by commas; or all\n"
                      "  output          stdout, stderr or file=PATH, where %p is the process id and %t the time\n"
                      "  output-options  filecount=N,filesize=SIZE\n"
                      "Levels:");
    for (size_t level = 0; level < COUNT_OF(level_names); level++)
        text_printf(text, " %s", level_names[level]);
    text_append(text, "\nDecorators: none");
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++)
        text_printf(text, " %s", decorator_names[decorator][0]);
    text_append(text, "\nTag sets:\n");
    for (LogTags set = 0; set < LOG_TAG_SET_COUNT; set++)
        text_printf(text, "  %s\n", tag_sets[set]);
}

static void print_output(Text *text, const LogOutput *output)
{
    text_printf(text, "%s%s all=off", output->path ? "file=" : "", output->name);
    for (LogTags set = 0; set < LOG_TAG_SET_COUNT; set++) {
        if (output->levels[set] == LEVEL_OFF)
            continue;
        text_append(text, ",");
        for (const char *at = tag_sets[set]; *at; at++)
            text_append_bytes(text, *at == ',' ? "+" : at, 1);
        text_printf(text, "=%s", level_names[output->levels[set]]);
    }
    text_append(text, output->decorators ? "" : " none");
    for (uint32_t bits = output->decorators; bits; bits &= bits - 1)
        text_printf(text, "%c%s", bits == output->decorators ? ' ' : ',', decorator_names[__builtin_ctz(bits)][0]);
    if (output->path)
        text_printf(text, " filecount=%zu,filesize=%zu", output->file_count, output->file_limit_bytes);
}

void log_print_configuration(Text *text)
{
    text_append(text, "Log output configuration:\n");
    LOCK_SCOPE(LOCK_LOG);
    int number = 0;
    for (const LogOutput *output = &standard_output; output; output = output->next) {
        text_printf(text, " #%d: ", number++);
        print_output(text, output);
        text_append(text, "\n");
    }
}

void log_rotate(void)
{
    LOCK_SCOPE(LOCK_LOG);
    for (LogOutput *output = &standard_output; output; output = output->next)
        if (output->file_count)
            log_output_start_file(output);
}
