/* yield_point.h: the places in Java code at which -XX:ScheduleSeed may switch threads, and -XX:+ChaosScheduling may
 * delay one. The translator puts them in only under those flags: see interp/yield_points.h. */
#ifndef TENURE_THREADS_YIELD_POINT_H
#define TENURE_THREADS_YIELD_POINT_H
#include "object/class.h"
#include "threads/thread.h"

typedef enum {
    POINT_LOOP,
    POINT_NEW, /* comes after its instruction */
    POINT_READ,
    POINT_WRITE,
    POINT_VOLATILE_READ,
    POINT_VOLATILE_WRITE,
    POINT_COMPARE_AND_SET,
    POINT_LOCK,
    POINT_OTHER, /* a park, an unpark, or the start of a class's initialiser */
    POINT_SPIN,  /* Thread.onSpinWait */
} PointKind;

/* Points below the floor are only counted. */
typedef enum { POINT_COUNTED, POINT_IN_JDK, POINT_IN_PROGRAM } PointLevel;

enum {
    HOT_VISITS = 1024, /* after which a point is looked at only once in HOT_STRIDE visits, until a thread starts */
    HOT_STRIDE = 61,
};

/* The immediates of a YIELD_POINT instruction. */
typedef struct __attribute__((packed, aligned(2), may_alias)) {
    uint8_t kind;              /* PointKind */
    uint8_t level : 7;         /* PointLevel */
    uint8_t leads_to_wait : 1; /* it enters a monitor, and may wait before it leaves */
    uint16_t slot;             /* of POINT_NEW's object */
    uint16_t era, visits, skips;
    uint32_t site;     /* names it in any run; 0 until its first visit */
    MetaAddress field; /* from then on, if a field is accessed */
} YieldPoint;

typedef struct {
    bool are_on;
    bool has_begun; /* the boot is over */
    uint8_t floor;  /* PointLevel */
    uint16_t era;   /* counts the threads that have started */
} YieldPoints;

extern YieldPoints yield_points;

void yield_points_initialize(void);

/* `t` has started a thread. */
void yield_points_note_start(Thread *t);

void yield_points_begin_long_slice(Thread *t);

/* The JDK's points are looked at only while the program has several threads. */
void yield_points_note_threads(uint32_t count);

static inline bool yield_point_is_muted(const Thread *t, const YieldPoint *point)
{
    return point->level < yield_points.floor || (point->level == POINT_IN_JDK && t->is_linking);
}

/* Counts a visit. False if it needs yield_point_visit. */
static inline bool yield_point_passes(Thread *t, YieldPoint *point)
{
    if (--t->points_left <= 0)
        return false;
    if (yield_point_is_muted(t, point))
        return true;
    return point->skips && point->era == yield_points.era && point->skips--;
}

/* What the instruction at a point is about to do. */
typedef struct {
    Object *object;       /* a static field's is the mirror; NULL if there is none */
    uint64_t position;    /* an offset or an index */
    const Object *stored; /* the reference that it writes, or NULL */
} PendingAccess;

MAY_GC void yield_point_visit(Thread *t, YieldPoint *point, PendingAccess access);

/* The same, under the seeded scheduler, for a point that is not muted; and for the end of a count of points. */
MAY_GC void schedule_visit_point(Thread *t, const YieldPoint *point, PendingAccess access);
MAY_GC void schedule_end_long_slice(Thread *t);

typedef struct {
    Thread *thread;
    bool was_linking;
} LinkingScope;

static inline LinkingScope linking_scope_open(Thread *t, bool is_linking)
{
    LinkingScope scope = {t, t->is_linking};
    t->is_linking = is_linking;
    return scope;
}

static inline void linking_scope_close(const LinkingScope *scope)
{
    scope->thread->is_linking = scope->was_linking;
}

/* Until the C scope closes, the JDK code that `t` runs is, or is not, the VM's own work of loading and linking.
 * Neither switches nor injected failures are spent on that. */
#define LINKING_SCOPE(t, is_linking)                                                                      \
    LinkingScope CONCAT(linking_scope_, __LINE__) __attribute__((cleanup(linking_scope_close), unused)) = \
        linking_scope_open(t, is_linking)
#endif
