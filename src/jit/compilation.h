/* compilation.h: the three stages of compiling one method. */
#ifndef TENURE_JIT_COMPILATION_H
#define TENURE_JIT_COMPILATION_H
#include "base/vector.h"
#include "jit/ir.h"

/* That `method` is what a call of `resolved` selects in every subtype of `context` that can have instances. */
typedef struct {
    Class *context;
    Method *resolved, *method;
} Assumption;

/* A set of classes in few bytes: it may seem to have others too. */
typedef struct {
    uint8_t bits[32];
} ClassSummary;

static inline uint8_t class_summary_bit(const Class *cls)
{
    return (uint8_t)(meta_address(cls) * UINT32_C(0x9E3779B1) >> 24);
}

static inline void class_summary_add(ClassSummary *summary, const Class *cls)
{
    summary->bits[class_summary_bit(cls) / 8] |= 1 << class_summary_bit(cls) % 8;
}

static inline bool class_summary_may_have(const ClassSummary *summary, const Class *cls)
{
    return summary->bits[class_summary_bit(cls) / 8] >> class_summary_bit(cls) % 8 & 1;
}

typedef struct {
    Thread *thread; /* attached; the graph's handles are in its area */
    Code *code;
    int32_t osr_offset;
    Budget budget;
    Arena arena;
    Graph *graph;
    VECTOR(Assumption) assumptions;
    ClassSummary relied_on; /* the classes whose redefinition would make the code wrong */
    uint32_t inlined_bytes; /* of bytecode, the method's own included */
    uint32_t busy_bytes;    /* of those, the ones at sites in busy loops */
    const char *failure;    /* why a stage gave up */
    uint32_t unloadings;    /* how often classes had been unloaded when it began */
    int64_t start_nanos;
} Compilation;

/* Reads register form, profiles and the heap, as a RUNNING thread, and inlines as it goes. Runs no Java code. */
MAY_GC bool graph_build(Compilation *compilation);

/* These two read only the graph, so the thread may be SAFE, and classes may be unloaded meanwhile. */
void graph_optimize(Compilation *compilation);

/* Returns a block in the compilation's arena, with its objects still 0; or NULL. */
CompiledMethod *graph_generate_code(Compilation *compilation);

/* For the builder, while RUNNING. */

/* Waits out a pause, if one is wanted. False if classes were unloaded in it: the builder must then give up at once. */
MAY_GC bool compilation_poll(Compilation *compilation);

/* The only method that a call of `resolved` can select among the loaded subtypes of `context`, a class or an
 * interface; or NULL. */
Method *hierarchy_unique_target(Class *context, Method *resolved);

/* Whether the user's options keep the method from being compiled or inlined. */
bool compilation_is_excluded(const Method *method);
#endif
