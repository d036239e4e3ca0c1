/* handlers_table.c: makes a handler of each step and of each fusion of steps. */
#include "interp/interpreter.h"
#include "interp/steps_arithmetic.h"
#include "interp/steps_call.h"

#define AS_RUN(name, results, sources, immediates, effects)                                            \
    enum { LENGTH_##name = 1 + (results) + (sources) + (immediates) + ((effects)&FX_TARGET ? 2 : 0) }; \
    static ALWAYS_INLINE void run_##name(void)                                                         \
    {                                                                                                  \
        step_##name(dispatch, LENGTH_##name);                                                          \
    }                                                                                                  \
    static void handle_##name(void)                                                                    \
    {                                                                                                  \
        run_##name();                                                                                  \
    }
OPS(AS_RUN)

#define AS_FUSED_RUN(first, second)                         \
    static ALWAYS_INLINE void run_##first##__##second(void) \
    {                                                       \
        step_##first(run_##second, LENGTH_##first);         \
    }                                                       \
    static void handle_##first##__##second(void)            \
    {                                                       \
        run_##first##__##second();                          \
    }
FUSIONS(AS_FUSED_RUN)

#define AS_HANDLER(name, results, sources, immediates, effects) handle_##name,
#define AS_FUSED_HANDLER(first, second) handle_##first##__##second,
static Handler *const handler_table[OP_COUNT] = {OPS(AS_HANDLER) FUSIONS(AS_FUSED_HANDLER)};

MAY_GC THROWS void interpreter_run(Thread *t)
{
    /* The compiler does not save pinned registers for our caller. */
    const Unit *volatile outer_ip = ip;
    Frame *volatile outer_frame = frame;
    char *volatile outer_heap = heap;
    Handler *const *volatile outer_handlers = handlers;
    Thread *volatile outer_self = self;
    ip = t->anchor.ip;
    frame = t->anchor.frame;
    heap = heap_base;
    handlers = handler_table;
    self = t;
    dispatch();
    ip = outer_ip;
    frame = outer_frame;
    heap = outer_heap;
    handlers = outer_handlers;
    self = outer_self;
}
