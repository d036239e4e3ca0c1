/* log.h: -Xlog, in HotSpot's line format. */
#ifndef TENURE_BASE_LOG_H
#define TENURE_BASE_LOG_H
#include "base/text.h"

/*  name    tags */
#define LOG_TAG_SETS(X)              \
    X(GC, "gc")                      \
    X(GC_INIT, "gc,init")            \
    X(GC_TASK, "gc,task")            \
    X(GC_START, "gc,start")          \
    X(GC_HEAP, "gc,heap")            \
    X(GC_PHASES, "gc,phases")        \
    X(GC_AGE, "gc,age")              \
    X(GC_CPU, "gc,cpu")              \
    X(GC_VERIFY, "gc,verify")        \
    X(GC_SITES, "gc,sites")          \
    X(GC_DEAD_SLOTS, "gc,deadslots") \
    X(GC_JSON, "gc,json")            \
    X(SAFEPOINT, "safepoint")        \
    X(REDEFINE, "redefine,class")    \
    X(CLASS_LOAD, "class,load")      \
    X(CLASS_INIT, "class,init")      \
    X(CLASS_UNLOAD, "class,unload")  \
    X(EXCEPTIONS, "exceptions")

#define AS_LOG_TAGS(name, tags) LOG_##name,
typedef enum { LOG_TAG_SETS(AS_LOG_TAGS) LOG_TAG_SET_COUNT } LogTags;
typedef enum { LEVEL_OFF, LEVEL_ERROR, LEVEL_WARNING, LEVEL_INFO, LEVEL_DEBUG, LEVEL_TRACE } LogLevel;

/* The most detailed level that any output takes, by tag set. */
extern uint8_t log_levels[LOG_TAG_SET_COUNT];

static inline bool log_is_enabled(LogTags tags, LogLevel level)
{
    return UNLIKELY(log_levels[tags] >= level);
}

PRINTF_LIKE(3) void log_write(LogTags tags, LogLevel level, const char *format, ...);

/* Applies what follows "-Xlog:", as in "gc*=debug:file=gc.log:time,tags:filecount=3,filesize=10M".
 * False appends the reason to `problem`. */
bool log_configure(const char *setting, Text *problem);

/* Whether a selection has switched the tag set on by all its tags, rather than through a wildcard. */
bool log_is_named(LogTags tags);

/* Sends the tag set's info lines to standard output, unless some output takes them. */
void log_require(LogTags tags);

/* Logs each line of the text at the info level. */
void log_write_lines(LogTags tags, Text *text);

/* Appends the answer to -Xlog:help. */
void log_print_help(Text *text);

/* Appends each output, with its number, selections and decorators. */
void log_print_configuration(Text *text);

/* Archives each file that rotates, and starts a new one. */
void log_rotate(void);

/* Appends the time as the decorator `time` gives it. */
void log_print_local_time(Text *text);

/* Replaces %p with the process id and %t with the time. The caller frees the result. */
char *log_expand_path(const char *name);

/* Evaluates its arguments only when the line is wanted. */
#define LOG(tags, level, ...) (log_is_enabled(tags, level) ? log_write(tags, level, __VA_ARGS__) : (void)0)
#endif
