/* handlers_table.c: makes a handler of each step and of each fusion of steps. */
#include "interp/interpreter.h"
#include "interp/steps_arithmetic.h"
#include "interp/steps_call.h"
#include "interp/steps_profile.h"

#define AS_RUN(name, results, sources, immediates, effects)                                              \
    enum { LENGTH_##name = 1 + (results) + (sources) + (immediates) + ((effects) & FX_TARGET ? 2 : 0) }; \
    static ALWAYS_INLINE void run_##name(void)                                                           \
    {                                                                                                    \
        step_##name(dispatch, LENGTH_##name);                                                            \
    }                                                                                                    \
    static void handle_##name(void)                                                                      \
    {                                                                                                    \
        run_##name();                                                                                    \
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

/* For interpreter_run. */
MAY_GC THROWS void interpreter_start(Thread *t)
{
    ip = t->anchor.ip;
    frame = t->anchor.frame;
    heap = heap_base;
    handlers = handler_table;
    self = t;
    dispatch();
}
