/* handlers_table.c: makes a handler of each step and of each fusion of steps. */
#include "interp/interpreter.h"
#include "interp/steps_arithmetic.h"
#include "interp/steps_call.h"
#include "interp/steps_profile.h"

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

MAY_GC THROWS __attribute__((used)) static void run_pinned(Thread *t)
{
    ip = t->anchor.ip;
    frame = t->anchor.frame;
    heap = heap_base;
    handlers = handler_table;
    self = t;
    dispatch();
}

/* The compiler does not save pinned registers for our caller. Here unwinders can see them saved, too. */
__asm__(".pushsection .text\n"
        ".globl interpreter_run; .hidden interpreter_run; .type interpreter_run, @function\n"
        "interpreter_run: .cfi_startproc\n"
        ".irp name, rbx, rbp, r12, r14, r15\n"
        "push %\\name; .cfi_adjust_cfa_offset 8; .cfi_rel_offset \\name, 0\n"
        ".endr\n"
        "call run_pinned\n"
        ".irp name, r15, r14, r12, rbp, rbx\n"
        "pop %\\name; .cfi_adjust_cfa_offset -8; .cfi_restore \\name\n"
        ".endr\n"
        "ret; .cfi_endproc\n"
        ".size interpreter_run, . - interpreter_run\n"
        ".popsection");
