/* native_plan.h: where a JNI function takes each of its method's parameters.
 * The System V ABI fills six integer and eight floating registers independently, and passes the remaining arguments in
 * order on the stack, a word each, which the caller pops. So one C signature, with all those registers and a struct of
 * words, calls any function. */
#ifndef TENURE_RUNTIME_NATIVE_PLAN_H
#define TENURE_RUNTIME_NATIVE_PLAN_H
#include "object/method.h"

enum {
    INTEGER_WORDS = 4, /* the registers after the JNIEnv and the receiver or class */
    FLOATING_WORDS = 8,
    REGISTER_WORDS = INTEGER_WORDS + FLOATING_WORDS,
    FEW_STACK_WORDS = 8,
};

typedef struct {
    uint16_t word; /* integer registers, floating registers, then the stack */
    uint8_t type;  /* BasicType */
} NativeMove;

typedef struct {
    void *function; /* NULL until bound */
    bool is_simple; /* every argument goes in an integer register */
    uint8_t move_count, stack_words;
    NativeMove moves[];
} NativePlan;

typedef struct {
    uint64_t words[FEW_STACK_WORDS];
} FewWords;

/* The plan of a native method, made at the first request. Thread-safe. */
NativePlan *native_plan(Method *method);

#define NATIVE_REGISTER_PARAMETERS                                                                             \
    uint64_t i0, uint64_t i1, uint64_t i2, uint64_t i3, double f0, double f1, double f2, double f3, double f4, \
        double f5, double f6, double f7

/* From native/, for generated stubs: native_call_jni for the thread's newest frame, whose parameters already lie where
 * the plan says. A reference is the address of its slot, or 0. */
MAY_GC THROWS Slot native_call_placed(Thread *t, Method *method, NATIVE_REGISTER_PARAMETERS);
MAY_GC THROWS Slot native_call_placed_with_stack(Thread *t, Method *method, NATIVE_REGISTER_PARAMETERS, FewWords stack);
#endif
