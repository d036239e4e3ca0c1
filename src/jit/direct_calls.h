/* direct_calls.h: points the calls of known methods straight at their machine code, and keeps them so. Once a program
 * outgrows the branch predictor, an indirect call costs several times as much as a direct one.
 * Locking: the caller holds LOCK_COMPILER. Other threads may be running the calls. */
#ifndef TENURE_JIT_DIRECT_CALLS_H
#define TENURE_JIT_DIRECT_CALLS_H
#include "runtime/compiled.h"

/* For a method in the code cache: before it first runs, and before it is freed. */
void direct_calls_link(CompiledMethod *method);
void direct_calls_unlink(const CompiledMethod *method);

/* After the callee's machine_entry has changed. */
void direct_calls_redirect(const Code *callee);
#endif
