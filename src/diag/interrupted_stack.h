/* interrupted_stack.h: finds the Java frames of a thread that a signal has stopped at any instruction at all.
 * Between two instructions a frame may be half built, so each step is checked, and the walk may still fault: the
 * caller must be ready for that. It allocates nothing and takes no lock. */
#ifndef TENURE_DIAG_INTERRUPTED_STACK_H
#define TENURE_DIAG_INTERRUPTED_STACK_H
#include "object/method.h"
#include <ucontext.h>

typedef enum { TIER_INTERPRETED, TIER_COMPILED, TIER_INLINED } Tier;

enum { UNKNOWN_PC = -1 };

/* Is shown the frames, newest first: the C functions above the newest Java frame, then the Java ones. */
typedef struct StackVisitor {
    void (*visit_function)(struct StackVisitor *self, uintptr_t start); /* may be NULL */
    /* False ends the walk. */
    bool (*visit_method)(struct StackVisitor *self, const MethodBody *body, Tier tier, int32_t pc);
} StackVisitor;

/* For a signal handler, with its context. False if the Java frames make no sense from some point on. */
bool interrupted_stack_walk(const ucontext_t *context, StackVisitor *visitor);
#endif
