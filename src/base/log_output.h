/* log_output.h: one destination of log lines, with its decorations and its rotation.
 * Locking: the caller holds LOCK_LOG. */
#ifndef TENURE_BASE_LOG_OUTPUT_H
#define TENURE_BASE_LOG_OUTPUT_H
#include "base/log.h"

/* In the order in which they are printed. */
#define LOG_DECORATORS(X)                  \
    X(TIME, "time", "t")                   \
    X(UTC_TIME, "utctime", "utc")          \
    X(UPTIME, "uptime", "u")               \
    X(TIME_MILLIS, "timemillis", "tm")     \
    X(UPTIME_MILLIS, "uptimemillis", "um") \
    X(TIME_NANOS, "timenanos", "tn")       \
    X(UPTIME_NANOS, "uptimenanos", "un")   \
    X(HOST_NAME, "hostname", "hn")         \
    X(PROCESS_ID, "pid", "p")              \
    X(THREAD_ID, "tid", "ti")              \
    X(LEVEL, "level", "l")                 \
    X(TAGS, "tags", "tg")

#define AS_DECORATOR(id, name, abbreviation) DECORATOR_##id,
typedef enum { LOG_DECORATORS(AS_DECORATOR) DECORATOR_COUNT } LogDecorator;

typedef struct LogOutput {
    const char *name; /* "stdout", "stderr" or a path as the user wrote it */
    int descriptor;
    uint8_t levels[LOG_TAG_SET_COUNT];
    uint32_t decorators;                 /* a bit for each LogDecorator */
    uint8_t widths[DECORATOR_COUNT];     /* the widest so far, so that columns line up */
    char *path;                          /* of a file */
    size_t file_count, file_limit_bytes; /* the file is rotated unless either is 0 */
    size_t next_archive, written_bytes;
    struct LogOutput *next;
} LogOutput;

/* Opens the file `name`, with %p and %t expanded, after archiving an older one. False leaves the reason in errno. */
bool log_output_open_file(LogOutput *output);

/* Archives the file, if there is one, and starts an empty one. */
bool log_output_start_file(LogOutput *output);

void log_output_write(LogOutput *output, const char *level, const char *tags, const char *message);
#endif
