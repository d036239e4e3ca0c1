/* log_line.h: reads one line of a unified GC log (-Xlog), with any decorators, amid any other output. */
#ifndef TENURE_TOOLS_LAB_LOG_LINE_H
#define TENURE_TOOLS_LAB_LOG_LINE_H
#include <glib.h>

typedef enum { PAUSE_YOUNG, PAUSE_MIXED, PAUSE_FULL, PAUSE_MARKING, PAUSE_KIND_COUNT } PauseKind;

/* Every name is interned, and valid UTF-8. */
typedef struct {
    const char *name; /* such as "Young (Allocation Failure)" */
    PauseKind kind;
    double seconds, before_bytes, after_bytes, capacity_bytes;
} PauseLine;

typedef struct {
    const char *class_name, *place;
    double allocated_bytes, survived_bytes, promoted_bytes;
} AllocationSite;

typedef struct {
    const char *variable, *place;
    double bytes;
} DeadSlot;

typedef enum {
    EVENT_START, /* `text` names the collector */
    EVENT_VERSION,
    EVENT_MAX_HEAP,
    EVENT_REGION_SIZE,
    EVENT_EXIT,
    EVENT_SITE,
    EVENT_DEAD_SLOT,
    EVENT_JAVA_8_FORMAT,
    /* These carry the number of a collection. */
    EVENT_PAUSE,
    EVENT_AGE,
    EVENT_OLD_BYTES,
    EVENT_OLD_REGIONS,
    EVENT_HUMONGOUS_REGIONS,
} LogEventKind;

enum { MAX_AGE = 15 };

typedef struct {
    LogEventKind kind;
    bool is_uptime; /* `seconds` counts from the VM's start */
    bool is_json;
    guint16 file;   /* for the caller's use */
    gint64 id;      /* the N of GC(N), or -1 */
    double seconds; /* NaN without a decorator of time */
    union {
        const char *text;
        double bytes;
        PauseLine pause;
        AllocationSite site;
        DeadSlot dead_slot;
        struct {
            int age;
            double bytes;
        } cohort;
        struct {
            double before, after;
        } change;
    };
} LogEvent;

/* Returns false for a line that says nothing we use, or is cut off before it has. */
bool log_line_parse(const char *line, LogEvent *event);
#endif
